import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import type { Page } from "playwright-core";
import { Chromium, screenRows, visit } from "../support/browser.ts";
import { eventually, needs, SESSION_NAME, type Session, startHeadless, startSession } from "../support/index.ts";
import { launchPhoneBrowser, openPhone, type Phone } from "../support/phone.ts";
import { STAND_IN_FILES, standInPath } from "../support/stand-in-agent.ts";
import { createTmux } from "../support/tmux.ts";
import { startWeb } from "../support/web.ts";

const config = 'web_sharing "on"';
const LARGE = { config, columns: 160, rows: 60 };

function shows(page: Page, wanted: string | RegExp): Promise<unknown> {
  return eventually(async () => expect((await screenRows(page)).join("\n")).toMatch(wanted));
}

test("a terminal that watches a larger tab follows the cursor, pans by itself, and leaves with Esc", async () => {
  await using session = await startSession(LARGE);
  const open = () => session.home.open(["watch", SESSION_NAME], { columns: 70, rows: 20 });
  const [watcher, other] = [open(), open()];
  session.type("clear; printf '%130s\\n' far''away; seq 50\r");
  for (const each of [watcher, other]) await each.waitFor(/^50\n\$/m);

  watcher.press("PageUp", "PageUp", "End");
  await watcher.waitFor("faraway");
  watcher.press("Left", "Left", "Home", "Down");
  await watcher.waitFor((screen) => screen.lines()[0] === "1");
  expect(other.text()).toMatch(/^50\n\$/m);

  session.type(`echo ${"x".repeat(100)} the-end`);
  for (const each of [watcher, other]) await each.waitFor("the-end");
  watcher.press("Esc");
  await watcher.waitFor("Detached");
});

test("a watcher sees the question of a full-screen program that hides its cursor", async () => {
  const draw = String.raw`printf '\033[?1049h\033[?25l\033[50HGo on?\033[H'`;
  const files = { ask: `#!/bin/sh\n${draw}; girih action set-pane-state blocked; read answer\n` };
  await using session = await startSession({ ...LARGE, files });
  session.type("./ask\r");
  await session.waitFor("Go on?");
  await session.home.open(["watch", SESSION_NAME], { columns: 70, rows: 20 }).waitFor("Go on?");
});

test("a watcher of a session that tmux made follows a hidden cursor too, and pans", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "open", "-x", "100", "-y", "50", "printf '\\033[?25l'; echo first; seq 45; cat");
  await tmux.ok("set", "-g", "window-size", "manual");
  await tmux.home.run(["-s", "open", "action", "share-session"]);
  const watcher = await (await startWeb(tmux.home)).connect("open", { readOnly: true, columns: 70, rows: 20 });
  await watcher.waitFor(/^45/m);
  watcher.press("PageUp", "PageUp");
  await watcher.waitFor(/^first/m);
  await tmux.ok("send", "-t", "open", "typed");
  await tmux.ok("send", "-t", "open", "Enter");
  await watcher.waitFor("typed");
});

describe.if(needs("chromium"))("with a mouse", () => {
  let browser: Chromium;
  beforeAll(async () => {
    browser = await Chromium.launch();
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  async function open(session: Session, readOnly = false) {
    const tab = await browser.openTab();
    await visit(tab.page, await startWeb(session.home), SESSION_NAME, { readOnly });
    await shows(tab.page, /^\$/m);
    return tab;
  }

  test("a watcher follows the cursor, pans with the wheel and the keys, and stays after Esc", async () => {
    await using session = await startSession(LARGE);
    await using tab = await open(session, true);
    const { page } = tab;
    session.type("clear; printf '%150s\\n' far''away; seq 55\r");
    await shows(page, /^55\n\$/m);

    for (const key of ["Escape", "Control+c"]) await page.keyboard.press(key);
    await page.mouse.move(300, 300);
    await page.mouse.wheel(1000, -1000);
    await shows(page, "faraway");
    for (const key of ["Home", "PageDown"]) await page.keyboard.press(key);
    await shows(page, /^55\n\$/m);
    expect(tab.problems).toEqual([]);
  });

  test("a wide window has the desktop view however short it is, and gets it back after being narrow", async () => {
    await using session = await startHeadless({ config });
    await using tab = await open(session);
    const { page } = tab;
    const menu = page.getByRole("button", { name: "Menu", exact: true });
    // The first is a window of 1366x650 at 125%.
    for (const height of [520, 200, 650]) {
      await page.setViewportSize({ width: 1093, height });
      await session.action("rename-tab", `high-${height}`);
      await shows(page, `high-${height}`);
      expect(await menu.isVisible()).toBe(false);
    }
    await page.setViewportSize({ width: 400, height: 520 });
    await menu.waitFor();
    await page.setViewportSize({ width: 683, height: 520 });
    await shows(page, "high-650");
  });

  test("the drawer has a label, covers no text, and is worked by the keyboard", async () => {
    await using session = await startHeadless({ config });
    await using tab = await open(session);
    const { page } = tab;
    const handle = page.getByRole("button", { name: "Page menu" });
    const [box, cells] = [(await handle.boundingBox())!, (await page.locator(".xterm-screen").boundingBox())!];
    expect(await handle.innerText()).toBe("Menu");
    expect(box.width).toBeGreaterThanOrEqual(24);
    expect(box.x).toBeGreaterThanOrEqual(cells.x + cells.width);

    for (const key of ["Control+Shift+M", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    expect(await page.locator("html").getAttribute("data-theme")).toBe("light");
    await handle.click();
    expect(await handle.getAttribute("aria-expanded")).toBe("true");
    await page.keyboard.press("Escape");
    await page.keyboard.type("echo back$?\n");
    await shows(page, /^\$ echo back\$\?\nback0/m);

    for (const key of ["Control+Shift+M", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await page.getByLabel("Login token").waitFor();
  });
});

describe.if(needs("chromium"))("on a phone", () => {
  let browser: Chromium;
  beforeAll(async () => {
    browser = await launchPhoneBrowser();
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  async function pickUp(session: Session): Promise<Phone> {
    return openPhone(browser, await startWeb(session.home), SESSION_NAME);
  }

  test("the whole of a question is in the list, and above the pane until it is answered", async () => {
    const question = `${"May I drop the table that holds the orders of last year? ".repeat(6)}Say yes or no.`;
    const files = { ask: '#!/bin/sh\ngirih action set-pane-state blocked --message "$1"; read answer\n' };
    await using session = await startHeadless({ config, files });
    await using phone = await pickUp(session);
    await session.action("new-pane", "--name", "agent", "--", "./ask", question);
    const expectWhole = async (within: string) => {
      const message = phone.page.locator(within).getByText(question);
      await message.waitFor();
      const isWhole = (shown) => [shown, shown.parentElement].every((box) => box.scrollHeight <= box.clientHeight);
      expect(await message.evaluate(isWhole)).toBe(true);
    };

    await phone.tap(/^Panes/);
    await expectWhole("dialog[open]");
    await phone.tap(/^agent .*blocked/);
    await phone.commit("yes");
    await phone.waitFor(/^yes/m);
    await expectWhole(".phone-question");
    await phone.page.keyboard.press("Enter");
    await phone.page.getByRole("region", { name: "Question" }).waitFor({ state: "hidden" });
  });

  test("an agent's dialog is in the list, and above a pane that is wider than the phone", async () => {
    await using session = await startSession({ ...LARGE, files: STAND_IN_FILES });
    await session.action("new-pane", "--", standInPath(session.home), "ASK");
    await using phone = await pickUp(session);

    await phone.page.getByRole("region", { name: "Question" }).getByText("(y/n, Enter for yes)").last().waitFor();
    await phone.tap(/^Panes/);
    await phone.page.locator("dialog[open] .phone-dialog", { hasText: "(y/n, Enter for yes)" }).waitFor();
  });

  test("the menu closes a pane after asking, detaches, and leads to the list", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await session.action("new-pane", "--name", "busy", "--", "sleep", "1000");
    await phone.button("Panes: busy").waitFor();
    const terminals = async () => (await session.panes()).filter(({ is_plugin }) => !is_plugin).map(({ id }) => id);

    await phone.tap("Menu", "Close pane", "Keep it", "Menu", "Close pane");
    expect(await terminals()).toEqual([0, 1]);
    await session.action("focus-pane-id", "0");
    await phone.tap("Close it");
    await eventually(async () => expect(await terminals()).toEqual([0]));

    await phone.tap("Menu", "Detach");
    await phone.page.getByText("You are detached").waitFor();
    await phone.tap("Reconnect", "Menu", "All sessions");
    await phone.page.getByRole("link", { name: SESSION_NAME }).first().waitFor();
  });

  test("the question about closing a pane does not follow the phone to another session", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await session.home.run(["attach", "--create-background", "other"]);
    await phone.tap("Menu", "Close pane");
    await phone.button("Close it").waitFor();
    await session.action("switch-session", "other");
    await phone.page.waitForURL(/other$/);
    await phone.button("Close it").waitFor({ state: "hidden" });
  });

  test("the bar says when someone is watching", async () => {
    await using session = await startHeadless({ config });
    const web = await startWeb(session.home);
    await using phone = await openPhone(browser, web, SESSION_NAME);
    await web.connect(SESSION_NAME, { readOnly: true });
    await phone.page.locator(".phone-top-bar").getByText("1 watching").waitFor();
  });

  test("the menu logs out", async () => {
    await using session = await startHeadless({ config });
    await using phone = await pickUp(session);
    await phone.tap("Menu", "Log out");
    await phone.page.getByLabel("Login token").waitFor();
  });

  test("New Session says so when the name is taken", async () => {
    await using session = await startHeadless({ config });
    await session.home.run(["attach", "-b", "notes"]);
    await using phone = await pickUp(session);

    await phone.tap(/^Sessions/);
    await eventually(async () => expect(await phone.listed()).toContain("notes"));
    await phone.page.getByLabel("Search sessions").fill("notes");
    await phone.tap("New Session");

    await phone.page.getByRole("alert").getByText('There is already a session named "notes"').waitFor();
    expect(phone.page.url()).toEndWith(`/${SESSION_NAME}`);
  });
});

test.if(needs("chromium"))("a tablet with a mouse has the desktop view while its window is wide", async () => {
  await using session = await startHeadless({ config });
  await using browser = await Chromium.launch({ userAgent: "Mozilla/5.0 (Linux; Android 15) Chrome/140.0.0.0" });
  await using tab = await browser.openTab();
  await visit(tab.page, await startWeb(session.home), SESSION_NAME);
  await tab.page.getByRole("button", { name: "Switch to Mobile" }).waitFor();
  await shows(tab.page, "Tab #1");

  await tab.page.setViewportSize({ width: 590, height: 700 });
  await tab.page.getByRole("button", { name: "Menu", exact: true }).waitFor();
});
