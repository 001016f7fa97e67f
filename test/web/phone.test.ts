import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Chromium } from "../support/browser.ts";
import { eventually, needs, SESSION_NAME, type Session, startHeadless, startSession } from "../support/index.ts";
import { launchPhoneBrowser, openPhone, type Phone, PORTRAIT } from "../support/phone.ts";
import { openPlugin, showingPlugin } from "../support/plugin.ts";
import { startWeb } from "../support/web.ts";

const config = 'web_sharing "on"';

describe.if(needs("chromium"))("on a phone", () => {
  let browser: Chromium;
  beforeAll(async () => {
    browser = await launchPhoneBrowser();
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  async function pickUp(session: Session, readOnly = false): Promise<Phone> {
    const web = await startWeb(session.home);
    const phone = await openPhone(browser, web, SESSION_NAME, { readOnly });
    await phone.waitFor(/^\$/m);
    return phone;
  }

  function run(session: Session, command: string, paneId = "0") {
    return session.action("write-chars", "--pane-id", paneId, `${command}\r`);
  }

  async function paneSize(session: Session) {
    await run(session, "clear; stty size");
    const [, rows, columns] = await eventually(async () =>
      /^(\d+) (\d+)/m.exec(await session.action("dump-screen", "--pane-id", "0")),
    );
    return { columns: Number(columns), rows: Number(rows) };
  }

  async function expectFitted(session: Session, phone: Phone): Promise<void> {
    await eventually(async () => expect(await paneSize(session)).toEqual(await phone.size()));
  }

  const ASK = 'girih action set-pane-state blocked --message "$1"; read answer; echo "answered $answer"; read end';
  const files = { ask: `#!/bin/sh\n${ASK}\n` };

  test("a blocked pane comes first, and is answered with two taps", async () => {
    await using session = await startHeadless({ config, files });
    await session.action("rename-pane", "--pane-id", "0", "shell");
    await using phone = await pickUp(session);
    await session.action("new-pane", "--name", "agent", "--", "./ask", "Delete the branch?");
    await session.action("focus-pane-id", "0");

    await phone.tap("Panes: shell, 1 waiting for you");
    expect(await phone.listed()).toEqual(["agent", "shell"]);
    await phone.tap(/^agent .*blocked Delete the branch\?$/);
    // The choice and the keys go by different sockets.
    await phone.button("Panes: agent").waitFor();
    await phone.commit("yes");
    await phone.page.keyboard.press("Enter");

    await phone.waitFor("answered yes");
  });

  test("the pane switcher searches, and makes panes and tabs", async () => {
    await using session = await startHeadless({ config });
    await session.action("rename-pane", "--pane-id", "0", "builder");
    await using phone = await pickUp(session);

    await phone.tap(/^Panes/, "New Pane");
    await phone.button(/^Panes: (?!builder)/).waitFor();
    await phone.tap(/^Panes/, "New Tab");
    await eventually(async () => expect(await session.tabs()).toHaveLength(2));
    await phone.tap(/^Panes/);
    await eventually(async () => expect(await phone.listed()).toHaveLength(3));
    await phone.page.getByLabel("Search panes").fill("bldr");
    expect(await phone.listed()).toEqual(["builder"]);
    await phone.page.keyboard.press("Enter");

    await phone.button("Panes: builder").waitFor();
  });

  test("the session switcher leads to another session's blocked pane, and makes sessions", async () => {
    await using session = await startHeadless({ config, files });
    const inWork = (...args: string[]) => session.home.run(["--session", "work", "action", ...args]);
    await session.home.run(["attach", "-b", "work"]);
    await inWork("new-pane", "--name", "agent", "--", "./ask", "Go on?");
    await inWork("focus-pane-id", "0");
    // The page asks about other sessions only now and then.
    await eventually(async () => expect((await inWork("list-panes", "--json")).stdout).toContain('"blocked"'));
    await using phone = await pickUp(session);

    await phone.tap("Sessions: test, 1 waiting for you");
    expect(await phone.listed()).toEqual(["work", "test"]);
    const opened: string[] = [];
    phone.page.on("websocket", (socket) => opened.push(socket.url()));
    await phone.tap(/^work.*1 blocked$/);
    await phone.button("Panes: agent").waitFor();
    expect(phone.page.url()).toEndWith("/work");
    expect(opened).toEqual([]);
    expect(await phone.isTyping()).toBe(true);

    await phone.tap(/^Sessions/);
    await phone.page.getByLabel("Search sessions").fill("notes");
    await phone.tap("New Session");
    await phone.button(/^Sessions: notes/).waitFor();
    expect(phone.page.url()).toEndWith("/notes");
  });

  test("Ctrl and then c interrupts, and the key bar leaves the focus in the terminal", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await run(session, "sh -c 'echo asleep$?; exec sleep 1000'");
    await phone.waitFor("asleep0");

    await phone.tap("Keyboard", "Ctrl");
    expect(await phone.isTyping()).toBe(true);
    await phone.compose("c");
    await phone.waitFor(/\^C\n\$$/m);
    expect(await phone.button("Ctrl").getAttribute("aria-pressed")).toBe("false");

    await run(session, "cat -vT");
    await phone.tap("Esc", "Tab", "-", "Up", "Ctrl", "Right", "Alt");
    await phone.page.keyboard.type("xY z\n");
    await phone.waitFor("^[^I-^[[A^[[1;5C^[xY z");
  });

  test("an arrow repeats while it is held", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    const { x, y } = (await phone.button("Left").boundingBox())!;

    await phone.touch("touchStart", [[x + 20, y + 20]]);
    await phone.waitFor("^[[D".repeat(4));
    await phone.touch("touchEnd", []);
  });

  test("a composing keyboard's letters arrive at once, and its corrections only once", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await run(session, "stty iutf8; echo ready$?; sed 's/.*/<&>/'");
    await phone.waitFor("ready0");
    await phone.tap("Keyboard");

    for (const word of ["t", "te", "teh"]) await phone.compose(word);
    await phone.waitFor(/^teh$/m);
    await phone.commit("the ");
    for (const word of ["c", "ca", "cat", "ca", "café"]) await phone.compose(word);
    await phone.commit("cafe");
    await phone.page.keyboard.press("Enter");

    await phone.waitFor("<the cafe>");
  });

  test("a drag scrolls into the history with the finger, and a flick glides on", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await expectFitted(session, phone);
    await run(session, "clear; seq 1000");
    await phone.waitFor(/^1000\n\$/m);
    const top = async () => Number(/^\d+/m.exec(await phone.text())![0]);
    const [start, { rows }] = [await top(), await phone.size()];

    await phone.drag([
      [200, 100],
      [200, 500],
    ]);
    await eventually(async () => expect(await top()).toBeLessThan(start - rows / 2));
    expect(await top()).toBeGreaterThan(start - rows);
    expect(await phone.isTyping()).toBe(false);

    await phone.flick([
      [200, 100],
      [200, 500],
    ]);
    await eventually(async () => expect(await top()).toBeLessThan(start - 2 * rows));
  });

  test("a program that wants the mouse gets a tap as a click and a drag as the wheel", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await run(session, String.raw`printf '\033[?1049h\033[?1000h\033[?1006h\033[Hready\n'; cat`);
    await phone.waitFor(/^ready$/m);

    // Just above the cursor, where a hidden field must not draw the tap to itself.
    const field = phone.page.locator(".screen textarea");
    const { y: top } = (await phone.page.locator(".xterm-screen").boundingBox())!;
    await eventually(async () => expect((await field.boundingBox())?.y).toBeGreaterThan(top));
    await phone.page.touchscreen.tap(8, top + 11);
    await phone.waitFor("^[[<0;1;1M^[[<0;1;1m");
    expect(await phone.isTyping()).toBe(true);
    await phone.drag([
      [200, 400],
      [200, 300],
    ]);
    await phone.waitFor(/\[<65;\d+;\d+M/);
  });

  test("the pane follows the screen as the keyboard comes and as the text is pinched", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await expectFitted(session, phone);
    const before = await phone.size();

    await phone.drag(
      [
        [100, 300],
        [150, 300],
      ],
      [
        [300, 300],
        [250, 300],
      ],
    );
    await eventually(async () => expect((await phone.size()).columns).toBeGreaterThan(before.columns * 1.5));
    await expectFitted(session, phone);

    await phone.tap("Keyboard");
    // As Safari does it: the window stays as it is, and only the visual viewport shrinks.
    await phone.page.evaluate(`Object.defineProperty(visualViewport, "height", { value: 400 });
      visualViewport.dispatchEvent(new Event("resize"))`);
    const { y, height } = (await phone.button("Esc").boundingBox())!;
    expect(y + height).toBeWithin(395, 401);
    await expectFitted(session, phone);
  });

  test("a large client on the same tab is undisturbed, and the phone pans until it asks to fit", async () => {
    await using session = await startSession({ config, columns: 120, rows: 40 });
    const large = await paneSize(session);
    await using phone = await pickUp(session);
    expect(await paneSize(session)).toEqual(large);

    await run(session, "clear; printf 'near%60s\\n' far");
    await phone.waitFor(/^near\n\$$/m);
    await phone.drag([
      [380, 300],
      [20, 300],
    ]);
    await phone.waitFor(/ far$/m);
    await session.waitFor(/near +far/);

    await phone.tap("Menu", /^Fit to my screen/);
    await eventually(async () => expect((await paneSize(session)).columns).toBe((await phone.size()).columns));
  });

  test("the choice of the desktop view is remembered, and has a way back", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);

    await phone.tap("Menu", "Light mode", "Switch to Desktop");
    await phone.waitFor("Tab #1");
    await phone.page.reload();
    await phone.tap("Switch to Mobile", "Menu");
    expect(await phone.button("Light mode").isChecked()).toBe(true);

    await phone.tap(/^Single pane/);
    await phone.waitFor("Tab #1");
  });

  test("a plugin brings the keyboard out, and hears that it has come", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    const source = showingPlugin(`
      function start() { girih.subscribe(["Key", "SoftKeyboardVisibilityChanged"]); show("ready"); }
      export function update({ type, data }) {
        if (type === "Key") girih.setSoftKeyboard(true);
        if (type === "SoftKeyboardVisibilityChanged") show("visible " + data);
      }`);
    await openPlugin(session, source);
    await phone.waitFor("ready");

    await phone.tap("-");
    await eventually(() => phone.isTyping());
    await phone.page.setViewportSize({ ...PORTRAIT, height: 450 });
    await phone.waitFor("visible true");
    await phone.page.setViewportSize(PORTRAIT);
    await phone.waitFor("visible false");
  });

  test("what was chosen in the menu holds after a lost connection", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await phone.tap("Menu", /^Single pane/, "Close");
    await phone.waitFor("Tab #1");

    await session.home.run(["web", "--stop"]);
    await phone.button("Try now").waitFor();
    await session.action("rename-tab", "--tab-id", "0", "later");
    await startWeb(session.home, { port: Number(new URL(phone.page.url()).port) });

    await phone.waitFor("later");
  });

  test("HTML in a title, a message and a tab's name is shown as text", async () => {
    const html = '<img src=x onerror="document.title=1"><b>bold';
    await using session = await startHeadless({ config, files });
    await using phone = await pickUp(session);
    await session.action("rename-tab", html);
    await session.action("new-pane", "--name", html, "--", "./ask", html);

    await phone.tap(`Panes: ${html}`);
    await eventually(async () => expect((await phone.button(/ blocked /).textContent())?.split(html)).toHaveLength(4));
    expect(await phone.page.locator(".frame :is(img, b)").count()).toBe(0);
  });

  test("a read-only token is offered nothing that changes anything", async () => {
    await using session = await startSession({ config });
    await using phone = await pickUp(session, true);
    const offered = async () => {
      const buttons = await phone.page.locator(".frame button:enabled:visible").all();
      return Promise.all(buttons.map(async (each) => (await each.getAttribute("aria-label")) ?? each.innerText()));
    };

    await phone.button("Sessions: test").waitFor();
    expect(await offered()).toEqual(["Sessions: test", "Menu"]);
    await phone.tap("Sessions: test");
    expect(await phone.button("New Session").count()).toBe(0);
    await phone.tap("Close", "Menu");
    expect((await offered()).slice(2)).toEqual([
      "Close",
      "Copy text or open a link",
      "Light mode",
      "Smaller text",
      "Larger text",
      "Switch to Desktop",
      "All sessions",
      "Detach",
      "Log out",
    ]);
  });

  test("every button is at least 44 pixels each way and in sight, in portrait and in landscape", async () => {
    await using session = await startHeadless({ config });
    await session.action("rename-pane", "--pane-id", "0", "a long name ".repeat(20));
    await using phone = await pickUp(session);

    for (const viewport of [
      { ...PORTRAIT, width: 400 },
      { width: 760, height: 360 },
    ]) {
      await phone.page.setViewportSize(viewport);
      for (const opener of [/^Panes/, /^Sessions/, "Menu"]) {
        await phone.tap(opener);
        // All at once, since a list is drawn again whenever the session's state comes.
        const boxes = await phone.page
          .locator(".frame button:visible")
          .evaluateAll((buttons) => buttons.map((button) => button.getBoundingClientRect().toJSON()));
        for (const { x, width, height } of boxes) {
          expect(Math.round(Math.min(width, height))).toBeGreaterThanOrEqual(44);
          expect(x + width).toBeLessThanOrEqual(viewport.width + 1);
        }
        await phone.tap("Close");
      }
    }
  });
});
