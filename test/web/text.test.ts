// Links, selections, copying and pasting in the page.

import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Chromium, cellOf, dragOver, screenRows, visit } from "../support/browser.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { openPhone, PORTRAIT } from "../support/phone.ts";
import { startWeb } from "../support/web.ts";

const LINK = `http://127.0.0.1/start/${"0123456789".repeat(9)}/end`;
const CLIPBOARD = ["clipboard-read", "clipboard-write"];
let browser: Chromium;

/** A session whose left pane has a link that wraps, beside a pane that is full of other text. */
async function startSplit(config = "") {
  const home = createHome();
  home.write(".config/girih/config.kdl", `show_startup_tips false\n${config}`);
  home.write("left", `first line\nsee ${LINK} now\nlast line\n`);
  const web = await startWeb(home);
  const act = (...words) => home.run(["-s", "work", "action", ...words]);
  const owner = await web.connect("work");
  await owner.waitForPrompt();
  await act("share-session");
  await act("new-pane", "--direction", "right", "--", "sh", "-c", "yes PRIVATE | head -9; exec cat");
  await act("focus-pane-id", "0");
  owner.type("clear; cat ~/left; stty -isig; cat -v\r");
  return { home, web, act, [Symbol.asyncDispose]: () => home[Symbol.asyncDispose]() };
}

async function start({ config = "", readOnly = false } = {}) {
  const split = await startSplit(config);
  const tab = await browser.openTab();
  const { page } = tab;
  const text = async () => (await screenRows(page)).join("\n");
  await visit(page, split.web, "work", { readOnly });
  await eventually(async () => expect(await text()).toMatch(/last line.*PRIVATE/));
  await page.evaluate(`window.opened = []; window.open = (address) => void opened.push(address);
    navigator.clipboard.writeText("before")`);
  return {
    ...split,
    page,
    text,
    clipboard: () => page.evaluate("navigator.clipboard.readText()"),
    async shiftClick(word) {
      const { x, y } = await cellOf(page, word);
      await page.keyboard.down("Shift");
      await page.mouse.click(x, y);
      await page.keyboard.up("Shift");
    },
    async [Symbol.asyncDispose]() {
      await tab[Symbol.asyncDispose]();
      await split[Symbol.asyncDispose]();
      expect(tab.problems).toEqual([]);
    },
  };
}

describe.if(needs("chromium"))("text in the page", () => {
  beforeAll(async () => {
    browser = await Chromium.launch({ permissions: CLIPBOARD, deviceScaleFactor: 2 });
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  for (const readOnly of [false, true]) {
    const who = readOnly ? "a watcher" : "a user";

    test(`${who} opens a link that wraps in a split whole, from any of its rows`, async () => {
      await using it = await start({ readOnly });
      for (const word of ["see", "PRIVATE", "/start", "/end"]) await it.shiftClick(word);
      await eventually(async () => expect(await it.page.evaluate("opened")).toEqual([LINK, LINK]));
      await eventually(async () => expect(await it.page.locator(".screen").getAttribute("title")).toContain(LINK));
    });

    test(`${who} selects with Shift from one pane's lines, even if the drag ends in the next`, async () => {
      await using it = await start({ readOnly });
      const [from, last, beyond] = await Promise.all(["see", "last", "PRIVATE"].map((word) => cellOf(it.page, word)));
      await it.page.keyboard.down("Shift");
      await dragOver(it.page, from, { x: beyond.x + 30, y: last.y });
      await it.page.keyboard.up("Shift");
      await it.page.keyboard.press("Control+Shift+C");
      await eventually(async () => expect(await it.clipboard()).toBe(`see ${LINK} now\nlast line`));
      expect(await it.page.locator(".selection-marks > *").count()).toBeGreaterThan(2);
    });
  }

  test("a watcher's double click takes a word across its rows, and the browser's own key copies it", async () => {
    await using it = await start({ readOnly: true });
    const { x, y } = await cellOf(it.page, "/end");
    await it.page.mouse.dblclick(x, y);
    await it.page.locator(".selection-marks > *").first().waitFor();
    await it.page.keyboard.press("Control+Insert");
    await eventually(async () => expect(await it.clipboard()).toEndWith(LINK.slice("http:".length)));
  });

  test("each watcher whose view has followed the cursor gets the link that it sees", async () => {
    await using it = await start({ readOnly: true });
    const second = await it.page.context().newPage();
    await using _ = { [Symbol.asyncDispose]: () => second.close() };
    await second.goto(it.page.url());
    const pages = [it.page, second];
    for (const page of pages) await page.setViewportSize({ width: 1000, height: 200 });
    for (const page of pages) await eventually(() => cellOf(page, "last line"));
    await it.act("write-chars", `${" ".repeat(39 * 30)}${LINK}-low`);
    for (const page of pages) {
      const { x, y } = await eventually(() => cellOf(page, "-low"));
      await page.mouse.move(x, y);
      await eventually(async () =>
        expect(await page.locator(".screen").getAttribute("title")).toContain(`${LINK}-low`),
      );
    }
  });

  test("finds a link after wide characters in history, and none under a floating pane", async () => {
    await using it = await start();
    const script = `echo '漢字 (${LINK}).'; seq 99; exec cat`;
    const place = ["--x", "0", "--y", "1", "--width", "40", "--height", "12"];
    await it.act("new-pane", "--floating", ...place, "--", "sh", "-c", script);
    await eventually(async () => expect(await it.text()).toContain("│99"));
    await it.shiftClick("93");
    await it.act("scroll-to-top");
    await eventually(async () => expect(await it.text()).toContain("漢字"));
    for (const word of ["漢", "/start"]) await it.shiftClick(word);
    await eventually(async () => expect(await it.page.evaluate("opened")).toEqual([LINK]));
  });

  test("a link whose answer comes after the click has lapsed is offered instead", async () => {
    await using it = await start();
    await it.page.evaluate(`Object.defineProperty(navigator, "userActivation", { value: { isActive: false } })`);
    await it.shiftClick("/end");
    expect(await it.page.getByRole("link", { name: /^Open/ }).getAttribute("href")).toBe(LINK);
    expect(await it.page.evaluate("opened")).toEqual([]);
  });

  test("Ctrl Shift c copies an ordinary selection, does nothing without one, and never reaches the program", async () => {
    await using it = await start({ config: "copy_on_select false" });
    const first = await cellOf(it.page, "first");
    await it.page.mouse.click(first.x, first.y + 200);
    await it.page.keyboard.press("Control+Shift+C");
    await it.page.keyboard.type("one\n");
    await eventually(async () => expect(await it.text()).toMatch(/^.?one.*\n.?one/m));
    expect(await it.clipboard()).toBe("before");

    await dragOver(it.page, await cellOf(it.page, "last"), await cellOf(it.page, "t line", "last"));
    await eventually(async () => {
      await it.page.keyboard.press("Control+Shift+C");
      expect(await it.clipboard()).toBe("last");
    });
    await it.page.keyboard.type("two\n");
    await eventually(async () => expect(await it.text()).toMatch(/^.?two.*\n.?two/m));
    expect(await it.text()).not.toMatch(/\^C|\^\[|No text/);
  });
});

describe.if(needs("chromium"))("text on a phone", () => {
  beforeAll(async () => {
    const userAgent = "Mozilla/5.0 (Linux; Android 15) Mobile";
    const phone = { viewport: PORTRAIT, userAgent, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };
    browser = await Chromium.launch({ ...phone, permissions: CLIPBOARD });
  });
  afterAll(() => browser[Symbol.asyncDispose]());

  test("a tap offers a link, and a long press shows the pane's text to copy", async () => {
    await using split = await startSplit();
    await using phone = await openPhone(browser, split.web, "work");
    const { page } = phone;
    await phone.waitFor("last line");
    const { x, y } = await cellOf(page, "/start");
    await page.touchscreen.tap(x, y);
    expect(await page.getByRole("link", { name: /^Open/ }).getAttribute("href")).toBe(LINK);

    await phone.touch("touchStart", [[200, 400]]);
    await phone.button("Copy").waitFor();
    await phone.touch("touchEnd", []);
    expect(await page.getByRole("link", { name: LINK, exact: true }).getAttribute("href")).toBe(LINK);
    await phone.tap("Copy");
    const copied = `first line\nsee ${LINK} now\nlast line`;
    await eventually(async () => expect(await page.evaluate("navigator.clipboard.readText()")).toBe(copied));
  });

  test("a watcher's menu has the focused pane's text, and no way to paste", async () => {
    await using split = await startSplit();
    await using phone = await openPhone(browser, split.web, "work", { readOnly: true });
    await phone.waitFor("last line");
    await phone.tap("Menu");
    expect(await phone.button("Paste").count()).toBe(0);
    await phone.tap("Copy text or open a link");
    await phone.button("Copy").waitFor();
    expect(await phone.page.locator("dialog[open] pre").textContent()).toBe(`first line\nsee ${LINK} now\nlast line`);
    expect(await phone.button("Paste").count()).toBe(0);
  });

  test("pastes from the clipboard, or through a field where the browser refuses that", async () => {
    await using split = await startSplit();
    await using phone = await openPhone(browser, split.web, "work");
    const { page } = phone;
    const paste = () => phone.tap("Menu", "Paste");
    await phone.waitFor("last line");
    await page.evaluate(`navigator.clipboard.writeText("one\\x1b")`);
    await paste();
    await phone.waitFor(/^one$/m);

    await page.evaluate(`void (navigator.clipboard.readText = () => Promise.reject(new Error("Denied")))`);
    await paste();
    await page.getByLabel("Text to paste").fill("two");
    await phone.tap("Send");
    await phone.waitFor(/^onetwo$/m);
  });
});
