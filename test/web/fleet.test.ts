// The first page and its notifications, in real Chromium.

import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Chromium, screenRows, visit } from "../support/browser.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { STAND_IN_FILES, standInPath } from "../support/stand-in-agent.ts";
import { startWeb } from "../support/web.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
let browser: Chromium;

async function start() {
  const home = createHome();
  home.write(".config/girih/config.kdl", 'show_startup_tips false\nweb_sharing "on"');
  const web = await startWeb(home);
  const tab = await browser.openTab();
  const { page, problems } = tab;
  const run = async (...words: string[]) => {
    const result = await home.run(words);
    expect(result).toMatchObject({ status: 0 });
    return result.stdout;
  };
  const act = (session: string, ...words: string[]) => run("-s", session, "action", ...words);
  const needsYou = page.getByRole("list", { name: "Needs you" });
  const worker = () =>
    eventually(
      () =>
        page
          .context()
          .serviceWorkers()
          .find((one) => one.url().startsWith(web.url)) ?? null,
    );
  return {
    ...{ home, web, page, problems, run, act, needsYou, worker },
    report: (session: string, pane: number, state: string, message?: string) =>
      act(session, "set-pane-state", state, "--pane-id", `${pane}`, ...(message ? ["--message", message] : [])),
    /** Its second tab has pane 1, and its first has the focus. */
    async create(name: string, ...options: string[]) {
      await run("attach", "-b", name, ...options);
      await act(name, "new-tab", "--name", "second");
      await act(name, "go-to-tab", "1");
    },
    async expectPane(session: string, id: number) {
      await page.waitForURL(`${web.url}/${session}`);
      await eventually(async () =>
        expect((await screenRows(page)).join("\n")).toMatch(new RegExp(`\\(${session}\\).*\\n\\$`)),
      );
      await page.keyboard.type("echo $ZELLIJ_SESSION_NAME-$ZELLIJ_PANE_ID\n");
      await eventually(async () => expect((await screenRows(page)).join("\n")).toContain(`${session}-${id}`));
    },
    expectNeeds: (wanted: string[]) =>
      eventually(async () => expect(await needsYou.locator(".subject .muted").allTextContents()).toEqual(wanted)),
    async expectNotifications(wanted: string[]) {
      // Listing them while one is being shown can make Chromium forget it.
      await eventually(async () => expect(await page.evaluate("calls")).toEqual(expect.arrayContaining(wanted)));
      const read = "registration.getNotifications().then((all) => all.map(({ body }) => body).sort())";
      await eventually(async () => expect(await (await worker()).evaluate(read)).toEqual(wanted));
    },
    async [Symbol.asyncDispose]() {
      await tab[Symbol.asyncDispose]();
      await home[Symbol.asyncDispose]();
    },
  };
}

describe.if(needs("chromium"))("the first page", () => {
  beforeAll(async () => {
    browser = await Chromium.launch({ permissions: ["notifications"], deviceScaleFactor: 2 });
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  test("follows the sessions with no further request, puts the blocked first, and a tap goes to the pane", async () => {
    await using it = await start();
    await visit(it.page, it.web, "");
    await it.page.getByText("There are no sessions yet.").waitFor();
    const requests: string[] = [];
    it.page.on("request", (request) => request.resourceType() === "fetch" && requests.push(request.url()));
    await it.create("one");
    await it.create("two");
    await it.report("one", 1, "working");
    await it.page.getByText("1 working").waitFor();
    await it.report("one", 1, "idle");
    const question = `${MARKUP} ${"May I go on? ".repeat(13)}The end.`;
    await it.report("two", 1, "blocked", question);
    await it.expectNeeds(["two › second", "one › second"]);
    expect(await it.page.locator(".question").textContent()).toBe(question);
    expect(await it.page.locator("img[src=x]").count()).toBe(0);
    expect(requests).toEqual([]);

    await it.needsYou.getByRole("link").first().click();
    await it.expectPane("two", 1);
    expect(it.problems).toEqual([]);
  });

  test("a tap on one pane does not count as a look at the pane that had the focus", async () => {
    await using it = await start();
    await it.create("one");
    await it.report("one", 0, "working");
    await it.report("one", 0, "idle");
    await it.report("one", 1, "blocked");
    await visit(it.page, it.web, "");
    await it.needsYou.getByRole("link", { name: "blocked" }).click();
    await it.expectPane("one", 1);
    await it.page.goBack();
    await it.needsYou.getByRole("link", { name: "done" }).waitFor();
  });

  test("shows an agent's dialog until it is answered", async () => {
    await using it = await start();
    for (const [path, text] of Object.entries(STAND_IN_FILES)) it.home.write(path, text);
    await it.home.run(["+x", standInPath(it.home)], { program: "chmod" });
    await it.create("one");
    await it.act("one", "new-pane", "--", standInPath(it.home), "ASK");
    await visit(it.page, it.web, "");
    await it.page.locator(".dialog", { hasText: "(y/n, Enter for yes)" }).waitFor();
    await it.act("one", "write-chars", "--pane-id", "2", "y");
    await it.page.locator(".dialog").waitFor({ state: "detached" });
  });

  test("does not break a dialog's line where the pane has wrapped it", async () => {
    await using it = await start();
    await it.create("one");
    const command = `rm -r ${"/deep".repeat(60)}`;
    await it.act("one", "new-pane", "--", "sh", "-c", `echo '${command}'; echo Sure?; cat`);
    await eventually(async () => expect(await it.act("one", "dump-screen", "--pane-id", "2")).toContain("Sure?"));
    await it.report("one", 2, "blocked", "Sure?");
    await visit(it.page, it.web, "");
    expect(await it.page.locator(".dialog").textContent()).toBe(`${command}\nSure?\n`);
  });

  test("sends nothing of the panes of a session that is not shared, and a watcher nothing of any", async () => {
    await using it = await start();
    await it.create("open");
    await it.create("closed", "options", "--web-sharing", "off");
    await it.report("open", 1, "blocked", "public question");
    await it.report("closed", 1, "blocked", "secret question");
    let frames = "";
    it.page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => (frames += payload)));
    await visit(it.page, it.web, "");
    await it.expectNeeds(["open › second"]);
    expect(await it.page.locator(".session", { hasText: "closed" }).textContent()).toContain("1 blockedNot shared");
    expect(frames).toContain("public question");
    expect(frames).not.toContain("secret");

    await it.page.getByRole("button", { name: "Log out" }).click();
    await it.page.getByLabel("Login token").waitFor();
    frames = "";
    await visit(it.page, it.web, "", { readOnly: true });
    await it.page.getByRole("heading", { name: "Sessions" }).waitFor();
    expect(frames).toContain("is_read_only");
    expect(frames).not.toMatch(/question|closed|blocked/);
  });

  test("is not sent without a login or to another site's page, and ends with its token", async () => {
    await using it = await start();
    expect((await it.web.fetch("/ws/fleet")).status).toBe(401);
    const headers = { cookie: await it.web.login(), Origin: "https://other.test", Upgrade: "websocket" };
    expect((await it.web.fetch("/ws/fleet", { headers })).status).toBe(403);
    await visit(it.page, it.web, "", { name: "mine" });
    await it.page.getByText("There are no sessions yet.").waitFor();
    await it.run("web", "--revoke-token", "mine");
    await it.page.getByLabel("Login token").waitFor();
  });

  test("says while a session is being watched", async () => {
    await using it = await start();
    await it.create("one");
    await visit(it.page, it.web, "");
    await it.page.getByText("watchable").waitFor();
    const watcher = await it.web.connect("one", { readOnly: true });
    await it.page.getByText("1 watching").waitFor();
    watcher.close();
    await it.page.getByText("1 watching").waitFor({ state: "detached" });
  });

  test("says that a name is taken, and does not attach", async () => {
    await using it = await start();
    await it.create("one");
    await visit(it.page, it.web, "");
    await it.page.getByLabel("Session name").fill("one");
    await it.page.keyboard.press("Enter");
    await it.page.getByText('There is already a session named "one".').waitFor();
    expect(it.page.url()).toBe(`${it.web.url}/`);
  });

  test("says when its link is silent or cut, and catches up", async () => {
    await using it = await start();
    await it.create("one");
    let isSilent = false;
    await it.page.routeWebSocket(/fleet/, (socket) => {
      let isDead = false;
      socket.connectToServer().onMessage((message) => {
        isDead ||= isSilent;
        if (!isDead) socket.send(message);
      });
    });
    await visit(it.page, it.web, "");
    await it.page.getByRole("link", { name: "one" }).waitFor();
    const outage = it.page.getByText("This list may be out of date.");
    isSilent = true;
    await outage.waitFor();
    isSilent = false;
    await outage.waitFor({ state: "hidden" });

    await it.run("web", "--stop");
    await outage.waitFor();
    await it.report("one", 1, "blocked");
    await startWeb(it.home, { port: it.web.port });
    await it.expectNeeds(["one › second"]);
    expect(await outage.count()).toBe(0);
  });

  test("notifies once of each event, on the list and in a session, and a tap goes to the pane", async () => {
    await using it = await start();
    await it.create("one");
    await it.create("two");
    await it.report("one", 0, "blocked", "Old?");
    await it.page.addInitScript(`{
      window.calls = [];
      for (const [owner, name] of [[Notification, "requestPermission"], [ServiceWorkerRegistration.prototype, "showNotification"]]) {
        const original = owner[name];
        owner[name] = function (...args) {
          return original.apply(this, args).finally(() => calls.push(args[1]?.body ?? name));
        };
      }
    }`);
    await visit(it.page, it.web, "");
    await it.expectNeeds(["one › Tab #1"]);
    expect(await it.page.evaluate("calls")).toEqual([]);
    await it.page.getByRole("button", { name: "Notify me" }).click();
    await it.page.getByRole("button", { name: "Mute" }).waitFor();
    await it.report("one", 1, "blocked", "First?");
    await it.expectNotifications(["one › second: First?"]);

    await it.run("web", "--stop");
    await startWeb(it.home, { port: it.web.port });
    await it.report("one", 1, "blocked", "First?");
    await it.page.locator(".fleet:not([inert]) .session", { hasText: "one" }).click();
    await it.expectPane("one", 0);
    await it.report("one", 1, "working");
    await it.report("two", 1, "working");
    await it.report("two", 1, "idle");
    await it.expectNotifications(["two › second"]);
    expect(await it.page.evaluate("calls")).toEqual(["requestPermission", "one › second: First?", "two › second"]);

    await (await it.worker()).evaluate(`registration.getNotifications().then(([notification]) => {
      const tap = new NotificationEvent("notificationclick", { notification });
      // Only a real tap may keep the worker awake, or focus a window.
      tap.waitUntil = (work) => work.catch(() => {});
      dispatchEvent(tap);
    })`);
    await it.expectPane("two", 1);
  });

  test("follows the address of a pane, or says that it has gone", async () => {
    await using it = await start();
    await it.create("one");
    await it.report("one", 1, "blocked");
    await visit(it.page, it.web, "");
    const address = await it.needsYou.getByRole("link").getAttribute("href");
    await it.page.goto("about:blank");
    await it.page.goto(address);
    await it.expectPane("one", 1);
    await it.act("one", "close-pane", "--pane-id", "1");
    await it.page.goto(address);
    await it.page.getByText("That pane has gone").waitFor();
  });
});
