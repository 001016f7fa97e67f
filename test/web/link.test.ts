import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { Chromium, screenRows, visit } from "../support/browser.ts";
import { FlakyLink } from "../support/flaky-link.ts";
import { eventually, needs, SESSION_NAME, startHeadless } from "../support/index.ts";
import { crash } from "../support/recovery.ts";
import { startWeb, Web } from "../support/web.ts";

let browser: Chromium;

/** A page that reaches its session through a link which the test can break. */
async function start() {
  const session = await startHeadless({ config: 'web_sharing "on"', allowLoggedErrors: true });
  const { home } = session;
  const web = await startWeb(home);
  const link = await FlakyLink.to(web.port);
  const tab = await browser.openTab();
  const { page } = tab;
  const text = async () => (await screenRows(page)).join("\n");
  const waitFor = (wanted) => eventually(async () => expect(await text()).toMatch(wanted));
  const waitForState = (state) => eventually(async () => expect(await page.evaluate("girih.state")).toBe(state));
  await visit(page, new Web(home, `http://127.0.0.1:${link.port}`), SESSION_NAME);
  await waitFor(/\$/);
  const it = {
    session,
    home,
    link,
    page,
    text,
    waitFor,
    waitForState,
    async run(command) {
      await page.keyboard.insertText(command);
      await page.keyboard.press("Enter");
    },
    async stopWeb() {
      await home.run(["web", "--stop"]);
      await waitForState("reconnecting");
    },
    async startWeb() {
      await startWeb(home, { port: web.port });
      await it.retry();
    },
    retry: () => page.evaluate("girih.connection.status.retryAt && girih.connection.tryNow()"),
    /** From now on, what the pane is given goes to a file. */
    async record() {
      await it.run("stty raw -echo; echo ready$?; cat > got");
      await waitFor("ready0");
      await eventually(() => existsSync(`${home.path}/got`));
    },
    expectGot: (wanted) => eventually(() => expect(home.read("got")).toBe(wanted)),
    running: async () =>
      JSON.parse((await home.run(["list-sessions", "--json"])).stdout).flatMap(({ name, exited }) =>
        exited ? [] : name,
      ),
    async [Symbol.asyncDispose]() {
      await tab[Symbol.asyncDispose]();
      link.close();
      await session[Symbol.asyncDispose]();
    },
  };
  return it;
}

function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

describe.if(needs("chromium"))("a page on a bad link", () => {
  beforeAll(async () => {
    browser = await Chromium.launch();
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  test("runs the whole of a command that was typed across a restart of the web server", async () => {
    await using it = await start();
    it.home.mkdir("tmpd/cache");
    await it.page.keyboard.type("rm -r tmpd");
    await it.stopWeb();
    await it.page.keyboard.type("/cache");
    await it.startWeb();
    await it.page.keyboard.press("Enter");
    await eventually(() => !existsSync(`${it.home.path}/tmpd/cache`));
    expect(existsSync(`${it.home.path}/tmpd`)).toBe(true);
  });

  test("says so when typing that waited is left behind by a visit to the list", async () => {
    await using it = await start();
    await it.stopWeb();
    await it.page.keyboard.type("/cache");
    await it.page.evaluate("girih.goToSessionList()");
    await it.startWeb();
    await it.page.getByRole("link", { name: SESSION_NAME }).first().click();
    await it.page.getByRole("button", { name: "Continue" }).click();
    await it.run("echo back$?");
    await it.waitFor("back0");
  });

  test("delivers 10,000 characters exactly through 100 cuts, stalls and restarts", async () => {
    await using it = await start();
    await it.record();
    const random = seeded(18);
    const letters = [..."abcdefghijklmnopqrstuvwxyz0123456789 é漢😀"];
    let typed = "";
    const type = (count) => {
      const keys = Array.from({ length: count }, () => letters[random(letters.length)]);
      typed += keys.join("");
      return it.page.evaluate(`for (const key of ${JSON.stringify(keys)}) girih.terminal.input(key)`);
    };
    await it.page.evaluate(
      `girih.onControl(({ type }) => { if (type === "InputResumed") window.resumes++; }), window.resumes = 0`,
    );
    for (let round = 0; round < 100; round++) {
      const fault = round % 10 === 9 ? "restart" : ["cut", "lose input", "lose answers", "stall", "linger"][random(5)];
      const before = await it.page.evaluate("resumes");
      await type(30);
      if (fault !== "cut" && fault !== "restart")
        it.link.stall(fault === "lose answers" ? "down" : fault === "lose input" ? "up" : "both");
      await type(40);
      if (fault === "stall") it.link.flow();
      else if (fault === "restart") await it.home.run(["web", "--stop"]);
      else it.link.cut({ isServerTold: fault !== "linger" });
      await type(30);
      if (fault === "restart") await it.startWeb();
      if (fault !== "stall") await eventually(() => it.retry().then(() => it.page.evaluate(`resumes > ${before}`)));
      // What the dead connection still held reaches the server after the new one has taken over.
      it.link.flow();
    }
    expect([...typed].length).toBe(10_000);
    await it.expectGot(typed);
  }, 120_000);

  test("delivers once what was typed through an upgrade and a crash of the session's server", async () => {
    await using it = await start();
    await it.record();
    await it.page.evaluate(
      "window.count = 0; window.typing = setInterval(() => girih.terminal.input(count++ + ' '), 2)",
    );
    expect(await it.home.run(["upgrade-session", SESSION_NAME])).toMatchObject({ status: 0 });
    const count = await it.page.evaluate<number>("clearInterval(typing), count");
    const numbers = Array.from({ length: count }, (_, index) => `${index} `).join("");
    await it.expectGot(numbers);

    it.link.stall("down");
    await it.page.keyboard.type("unanswered ");
    await it.expectGot(`${numbers}unanswered `);
    const pid = await it.session.serverPid();
    process.kill(pid, "SIGSTOP");
    await it.page.keyboard.type("unread");
    it.link.cut();
    process.kill(pid, "SIGKILL");
    await it.expectGot(`${numbers}unanswered unread`);
  });

  test("goes on with a paste that was cut in two, as a paste", async () => {
    await using it = await start();
    await it.record();
    await it.page.evaluate(`girih.sendInput("\\x1b[200~one ")`);
    await it.expectGot("one ");
    await it.stopWeb();
    await crash(it.session);
    // As keys, these would open a pane.
    await it.page.evaluate(`girih.sendInput("\\x10n two\\x1b[201~"); girih.sendInput("\\x1b"); girih.sendInput("n")`);
    await it.startWeb();
    await it.expectGot("one \x10n two\x1bn");
  });

  test("drops old typing, and takes no more until the user has been told", async () => {
    await using it = await start();
    await it.record();
    await it.stopWeb();
    await it.page.keyboard.type("old");
    await it.page.evaluate("{ const now = Date.now; Date.now = () => now() + 61_000; }");
    await it.startWeb();
    await it.page.getByText("too old to run").waitFor();
    await it.page.keyboard.type("blind");
    for (const key of ["Tab", "Space", "Enter"]) await it.page.keyboard.press(key);
    await it.page.evaluate(`girih.sendInput("blind")`);
    await it.page.getByRole("button", { name: "Continue" }).click();
    await it.page.keyboard.type("new");
    await it.expectGot("new");
  });

  test("does not type into another pane when its own has closed meanwhile", async () => {
    await using it = await start();
    await it.record();
    await it.page.keyboard.press("Alt+n");
    await it.waitFor("Pane #2");
    await it.stopWeb();
    await it.page.keyboard.type("astray");
    await it.session.action("close-pane", "--pane-id", "1");
    await it.startWeb();
    await it.page.getByRole("button", { name: "Continue" }).click();
    await it.page.keyboard.type("meant");
    await it.expectGot("meant");
  });

  test("keeps its tab, focus and mode while a terminal is on another tab", async () => {
    await using it = await start();
    const terminal = await it.session.attach();
    await it.page.keyboard.press("Control+t");
    await it.page.keyboard.press("n");
    await it.waitFor("Tab #2");
    await it.page.keyboard.press("Alt+n");
    await it.waitFor("Pane #2");
    await it.page.keyboard.press("Control+g");
    await it.run("here=mine; echo set$?");
    await it.waitFor("set0");
    const comebacks = { reload: () => it.page.reload(), restart: () => it.stopWeb().then(it.startWeb) };
    for (const [name, comeBack] of Object.entries(comebacks)) {
      terminal.type(`echo ${name}$?\r`);
      await terminal.waitFor(`${name}0`);
      await comeBack();
      await it.waitForState("connected");
      await it.waitFor("set0");
      // Only in locked mode does this key go to the shell.
      await it.page.keyboard.press("Control+b");
      await it.page.keyboard.press("Backspace");
      await it.run(`echo ${name}-$here`);
      await it.waitFor(`${name}-mine`);
    }
  });

  test("notices within 5 s that the link has gone silent", async () => {
    await using it = await start();
    it.link.stall("both");
    const started = performance.now();
    const notice = await it.page.evaluate(`new Promise((resolve) =>
      girih.onState(() => resolve(document.querySelector(".notice").textContent)))`);
    expect(performance.now() - started).toBeLessThan(5000);
    expect(notice).toContain("Connection lost");
  });

  test("follows a rename during an outage, even if the old name has been taken", async () => {
    await using it = await start();
    await it.run("kept=same; echo set$?");
    await it.waitFor("set0");
    await it.stopWeb();
    await it.session.action("rename-session", "renamed");
    await it.home.run(["attach", "-b", SESSION_NAME]);
    await it.run("echo $kept-session");
    await it.startWeb();
    await it.waitFor("same-session");
    expect(it.page.url()).toEndWith("/renamed");
  });

  test("does not bring back a session that was quit, by Back or by a reload", async () => {
    await using it = await start();
    await it.home.run(["attach", "-b", "other"]);
    await it.home.run(["kill-session", SESSION_NAME]);
    await it.page.getByText("The session has ended").waitFor();
    expect(await it.page.getByRole("button", { name: "Reconnect" }).count()).toBe(0);
    await it.page.getByRole("button", { name: "All sessions" }).click();
    await it.page.goBack();
    await it.page.getByText("no longer running").waitFor();
    await it.page.reload();
    await it.page.getByText("no longer running").waitFor();
    expect(await it.running()).toEqual(["other"]);
  });
});
