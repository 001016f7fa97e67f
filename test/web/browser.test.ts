import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Chromium, logIn, screenRows, visit } from "../support/browser.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
let browser: Chromium;

/** A web server, and a tab that has not been there yet. */
async function start({ config = "", allowLoggedErrors = false, using = browser } = {}) {
  const home = createHome({ allowLoggedErrors });
  home.write(".config/girih/config.kdl", `show_startup_tips false\n${config}`);
  const web = await startWeb(home);
  const tab = await using.openTab();
  const { page, problems } = tab;
  const text = async () => (await screenRows(page)).join("\n");
  const waitFor = (wanted) => eventually(async () => expect(await text()).toMatch(wanted));
  return {
    home,
    web,
    page,
    problems,
    text,
    waitFor,
    async open(path = "work", options = {}) {
      await visit(page, web, path, options);
      await waitFor(/\$/);
    },
    async run(command) {
      await page.keyboard.insertText(command);
      await page.keyboard.press("Enter");
    },
    act: (...words) => home.run(["-s", "work", "action", ...words]),
    async [Symbol.asyncDispose]() {
      await tab[Symbol.asyncDispose]();
      await home[Symbol.asyncDispose]();
    },
  };
}

describe.if(needs("chromium"))("the page", () => {
  beforeAll(async () => {
    browser = await Chromium.launch({ permissions: ["clipboard-read", "clipboard-write"] });
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  test("logs in, types, splits, resizes, and shows the same screen after a reload", async () => {
    await using it = await start();
    await logIn(it.page, `${it.web.url}/work`, await it.web.token());
    await it.waitFor(/\$/);
    await it.page.keyboard.type("echo left$((40+2))\n");
    await it.waitFor("left42");
    await it.page.keyboard.press("Control+p");
    await it.page.keyboard.press("r");
    await it.waitFor(/left\$.*\$/);

    const { length } = await screenRows(it.page);
    await it.page.setViewportSize({ width: 1200, height: 800 });
    await eventually(async () => expect((await screenRows(it.page)).slice(length).at(-1)).toContain("Ctrl"));
    await it.run("echo right$((40+3))");
    await it.waitFor(/right43.*\n.*│\$/);
    const before = await screenRows(it.page);

    await it.page.reload();
    await eventually(async () => expect(await screenRows(it.page)).toEqual(before));

    await it.page.mouse.click(100, 300);
    await it.run("echo click$((1+1))");
    await it.waitFor(/^.?click2/m);
    expect(it.problems).toEqual([]);
  });

  test("says why a login failed, and counts down when there have been too many", async () => {
    await using it = await start();
    await logIn(it.page, it.web.url, "wrong");
    await it.page.getByText("That token is not valid").waitFor();

    await eventually(async () => (await it.web.tryLogin("wrong")).status === 429);
    await it.page.getByRole("button", { name: "Log in" }).click();
    expect(await it.page.getByRole("button", { name: /Try again in \d+ s/ }).isDisabled()).toBe(true);
  });

  test("lists sessions, creates one, and follows a rename", async () => {
    await using it = await start();
    await it.home.run(["attach", "-b", "private"]);
    for (const name of ["calm", "work"]) await (await it.web.connect(name)).waitForPrompt();
    await it.act("set-pane-state", "blocked", "--pane-id", "0");
    await logIn(it.page, it.web.url, await it.web.token());
    const tags = it.page.locator(".session .tag");
    await eventually(async () => expect(await tags.allTextContents()).toEqual(["1 blocked", "Not shared"]));

    await it.page.getByLabel("Session name").fill("new one");
    await it.page.keyboard.press("Enter");
    await it.waitFor(/\$/);
    expect(it.page.url()).toBe(`${it.web.url}/new%20one`);

    await it.home.run(["-s", "new one", "action", "rename-session", "other"]);
    await it.page.waitForURL(`${it.web.url}/other`);
    await eventually(async () => expect(await it.page.title()).toContain("other"));
    await it.page.goBack();
    await it.page.getByRole("link", { name: "other" }).waitFor();
    expect(it.problems).toEqual([]);
  });

  test("comes back after a restart of the web server, and after a crash of the session's", async () => {
    await using it = await start({ allowLoggedErrors: true });
    await it.open();
    await it.run("kept=still; echo set$?");
    await it.waitFor("set0");

    await it.home.run(["web", "--stop"]);
    await it.page.getByRole("button", { name: "Try now" }).click();
    await startWeb(it.home, { port: it.web.port });
    await it.page.getByText("Connection lost").waitFor({ state: "hidden" });
    await it.waitFor("set0");
    await it.run("echo $kept-here");
    await it.waitFor("still-here");

    const serverPid = async () => JSON.parse((await it.home.run(["list-sessions", "--json"])).stdout)[0].server_pid;
    const pid = await serverPid();
    process.kill(pid, "SIGKILL");
    await eventually(async () => ![pid, null].includes(await serverPid()));
    await it.run("echo $kept-alive");
    await it.waitFor("still-alive");
  });

  test("stays away after a detach, and asks for a login once its token is revoked", async () => {
    await using it = await start();
    await it.open("work", { name: "mine" });
    await it.page.keyboard.press("Control+o");
    await it.page.keyboard.press("d");
    await it.page.getByText("You are detached").waitFor();
    await it.page.getByRole("button", { name: "Reconnect" }).click();
    await eventually(async () => expect(await it.page.evaluate("girih.state")).toBe("connected"));
    await it.waitFor(/\$/);

    await it.home.run(["web", "--revoke-token", "mine"]);
    await it.page.getByText("The token has been revoked").waitFor();
    await it.page.getByRole("button", { name: "Reconnect" }).click();
    expect(await it.page.getByText("Your login has ended").textContent()).toContain("Log in");
  });

  test("shows markup in a session's name and a pane's title as text", async () => {
    await using it = await start();
    await it.open(encodeURIComponent(MARKUP));
    await it.run("printf '\\033]2;<b>%s</b>\\007' bold");
    await it.waitFor("<b>bold</b>");
    await eventually(async () => expect(await it.page.title()).toContain(MARKUP));
    expect(await it.page.locator("b, img[src=x]").count()).toBe(0);

    await it.page.goto(it.web.url);
    expect(await it.page.locator(".session strong").textContent()).toBe(MARKUP);
    expect(it.problems).toEqual([]);
  });

  test("marks a read-only login, whose keys do nothing and which is offered no new session", async () => {
    await using it = await start();
    const owner = await it.web.connect("work");
    await owner.waitForPrompt();
    await it.web.home.run(["-s", "work", "action", "share-session"]);
    await it.open("work", { readOnly: true });
    await it.page.getByText("Read-only", { exact: true }).waitFor();
    await it.run("echo watcher");
    owner.type("echo owner$?\r");
    await it.waitFor("owner0");
    expect(await it.text()).not.toContain("watcher");

    await it.page.goto(it.web.url);
    await it.page.getByRole("link", { name: "work" }).waitFor();
    expect(await it.page.getByRole("button", { name: "New session" }).count()).toBe(0);
    expect(it.problems).toEqual([]);
  });

  test("turns the terminal light with the page, and tells a program that asks", async () => {
    await using it = await start();
    await it.open();
    const background = () => it.page.evaluate("girih.terminal.options.theme.background");
    expect(await background()).toBe("#101418");
    await it.page.emulateMedia({ colorScheme: "light" });
    await eventually(async () => expect(await background()).toBe("#fbfcfc"));
    expect(await it.page.evaluate("girih.terminal.options.minimumContrastRatio")).toBeGreaterThan(1);
    // A page that is slow to answer is answered for, so the program keeps asking.
    await it.run("stty -icanon -echo; while printf '\\n\\033]11;?\\007'; do sleep 0.5; done & cat -v");
    await it.waitFor("rgb:fbfb/fcfc/fcfc");
  });

  test("draws the focused frame dark enough for a light page", async () => {
    await using it = await start({ config: 'pane_frame_style "full"' });
    await it.page.emulateMedia({ colorScheme: "light" });
    await it.open();
    const corner = it.page.locator(".xterm-rows span", { hasText: "┌" }).first();
    const color = () => corner.evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
    await eventually(async () => expect(await color()).toBe("rgb(95, 154, 0)"));
  });

  test("opens a session that has the name of a route, and still lists it", async () => {
    await using it = await start();
    await it.open("session-list");
    expect(await it.web.sessions(await it.web.login())).toMatchObject([{ name: "session-list" }]);
    expect(it.problems).toEqual([]);
  });

  test("sends keys that the old encoding cannot tell apart", async () => {
    await using it = await start();
    await it.open();
    await it.run("printf '\\033[>1u'; stty -icanon -echo; echo ready$?; cat -v");
    await it.waitFor("ready0");
    for (const key of ["Shift+Enter", "Control+Enter", "Control+;", "Alt+x", "Escape"])
      await it.page.keyboard.press(key);
    await it.waitFor("^[[13;2u^[[13;5u^[[59;5u^[[120;3u^[[27u");
  });

  test("types only what an input method settles on", async () => {
    await using it = await start();
    await it.open();
    const devtools = await it.page.context().newCDPSession(it.page);
    await devtools.send("Input.imeSetComposition", { text: "kanji", selectionStart: 5, selectionEnd: 5 });
    await devtools.send("Input.insertText", { text: "漢字" });
    await it.waitFor(/\$ 漢字$/m);
  });

  test("follows a switch to another session, where keys still work", async () => {
    await using it = await start();
    await it.open();
    await it.act("switch-session", "second");
    await it.page.waitForURL(`${it.web.url}/second`);
    await it.waitFor(/\(second\).*\n\$/);
    await it.page.keyboard.press("Control+q");
    await it.page.getByText("The session has ended").waitFor();
    expect(it.problems).toEqual([]);
  });

  test("copies to the clipboard but never reads it, and pastes more than a frame holds", async () => {
    await using it = await start();
    await it.open();
    await it.run("printf '\\033]52;c;Z2lyaWg=\\007'");
    await eventually(async () => expect(await it.page.evaluate("navigator.clipboard.readText()")).toBe("girih"));
    const answer = `new Promise((resolve) => {
      const stop = girih.filterInput((text) => (stop(), resolve(text), ""));
      girih.terminal.write("\\x1b]52;c;?\\x07");
    })`;
    expect(await it.page.evaluate(answer)).toBe("\x1b]52;c;\x1b\\");

    await it.run("stty -icanon -echo; echo ready$?; head -c 3000000 | wc -m");
    await it.waitFor("ready0");
    await it.page.evaluate(`navigator.clipboard.writeText("é".repeat(1_500_000))`);
    await it.page.keyboard.press("Control+Shift+V");
    await it.waitFor("1500000");
  });

  test("takes the escapes out of a paste, so that it cannot close its own bracket", async () => {
    await using it = await start();
    await it.open();
    await it.run("printf '\\033[?2004h'; stty -icanon -echo; echo ready$?; cat -v");
    await it.waitFor("ready0");
    await it.page.evaluate(`navigator.clipboard.writeText("one\\x1b[201~two")`);
    await it.page.keyboard.press("Control+Shift+V");
    await it.waitFor("^[[200~one[201~two^[[201~");
  });

  test("opens an http link without an opener, and no other kind", async () => {
    await using it = await start();
    await it.open();
    await it.page.evaluate("window.opened = []; window.open = (...given) => void opened.push(given)");
    const target = `${it.web.url}/info/version`;
    await it.run(`clear; printf '\\033]8;;%s\\007%s\\033]8;;\\007\\n' javascript:1 first ${target} second`);
    await it.waitFor(/^.?second\n\$/m);
    for (const word of ["first", "second"]) {
      const link = it.page.locator(".xterm-rows span", { hasText: word });
      await link.click({ modifiers: ["Shift"], position: { x: 20, y: 5 }, force: true });
    }
    const wanted = [[target, "_blank", "noopener,noreferrer"]];
    await eventually(async () => expect(await it.page.evaluate("opened")).toEqual(wanted));
  });

  test("gives wide characters and clusters the cells that the session gave them", async () => {
    await using it = await start();
    await it.open();
    await it.run("clear; echo '漢🦀e\u0301❤\ufe0f|'");
    await it.waitFor(/^.?漢🦀e\u0301❤\ufe0f ?\|/mu);
  });

  test("lets go of a session that floods it faster than it can parse, and comes back", async () => {
    await using it = await start();
    await it.open();
    await it.page.evaluate(`window.states = []; girih.onState((state) => states.push(state));
      for (let piece = 0; piece < 17; piece++) girih.connection.draw("\\0".repeat(1 << 20));`);
    await eventually(async () => expect(await it.page.evaluate("states.at(-1)")).toBe("connected"));
    await it.run("echo back$?");
    await it.waitFor("back0");
  });

  test("works under a base URL, with the configured font and colours, and can be installed", async () => {
    const config = 'web_client { base_url "/in/side"; font "3270 Mono"; theme { background 250 250 240; }; }';
    await using it = await start({ config });
    await it.open("in/side/work");
    const { fontFamily, theme } = await it.page.evaluate("({ ...girih.terminal.options })");
    expect(fontFamily).toContain('"3270 Mono"');
    expect(theme).toMatchObject({ background: "#fafaf0", red: "#c3322a" });

    const devtools = await it.page.context().newCDPSession(it.page);
    const { errors, manifest } = await devtools.send("Page.getAppManifest");
    expect(errors).toEqual([]);
    expect(manifest.startUrl).toBe(`${it.web.url}/in/side/`);
    for (const { url } of manifest.icons) expect((await fetch(url)).status).toBe(200);
    expect(it.problems).toEqual([]);
  });

  test("draws a Sixel picture, with WebGL", async () => {
    await using withWebGl = await Chromium.launch({}, ["--enable-unsafe-swiftshader"]);
    await using it = await start({ using: withWebGl });
    await it.open();
    await it.run("printf '\\033Pq#1;2;100;0;0#1!60~-!60~-!60~-!60~\\033\\\\'; echo");
    const countRed = `(() => {
      const layer = document.querySelector(".xterm-image-layer");
      const pixels = layer?.getContext("2d").getImageData(0, 0, layer.width, layer.height).data ?? [];
      return new Uint32Array(pixels.buffer).filter((pixel) => pixel === 0xff0000ff).length;
    })()`;
    await eventually(async () => expect(await it.page.evaluate(countRed)).toBe(60 * 24));
    expect(await it.page.locator(".xterm-rows").count()).toBe(0);
    expect(it.problems).toEqual([]);
  });
});
