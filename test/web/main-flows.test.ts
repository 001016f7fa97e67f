// What everyone does first, in each browser. Links open for real, past the pop-up blocker.

import { describe, expect, test } from "bun:test";
import { chromium } from "playwright-core";
import { cellOf, type Driven, dragOver, screenRows } from "../support/browser.ts";
import { launchFirefox } from "../support/firefox.ts";
import { createHome, eventually, needs } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

async function launchChromium() {
  const options = { args: ["--disable-3d-apis"], ignoreDefaultArgs: ["--disable-popup-blocking"] };
  const browser = await chromium.launch({ executablePath: Bun.which("chromium")!, ...options });
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 }, deviceScaleFactor: 2 });
  const addresses = async () =>
    page
      .context()
      .pages()
      .map((each) => each.url());
  return { page, addresses, [Symbol.asyncDispose]: () => browser.close() };
}

const BROWSERS = { "firefox-esr": launchFirefox, chromium: launchChromium };

for (const [program, launch] of Object.entries(BROWSERS)) {
  describe.if(needs(program))(`${program}, with a pixel ratio of 2`, () => {
    test("logs in, creates, types, splits, copies, pastes, opens a link and reloads", async () => {
      await using home = createHome();
      home.write(".config/girih/config.kdl", "show_startup_tips false");
      const web = await startWeb(home);
      const link = `${web.url}/info/version?${"0123456789".repeat(6)}=end`;
      home.write("left", `apple pear\n${link}\n`);
      await using browser = await launch(home);
      const page: Driven = browser.page;
      const { keyboard, mouse } = page;
      const waitFor = (wanted) => eventually(async () => expect((await screenRows(page)).join("\n")).toMatch(wanted));

      const fill = async (label, text) => {
        const field = `[...document.querySelectorAll("input")].find((input) =>
          (input.ariaLabel ?? input.labels[0]?.textContent ?? "").includes("${label}"))`;
        await eventually(() => page.evaluate(`${field}.focus() ?? document.activeElement === ${field}`));
        await keyboard.type(`${text}\n`);
      };

      await page.goto(web.url);
      await fill("Login token", await web.token());
      await fill("Session name", "work");
      await waitFor(/\$/);
      expect(await page.evaluate("devicePixelRatio")).toBe(2);
      await keyboard.type("clear; cat ~/left\n");
      await waitFor("=end");
      await keyboard.press("Control+p");
      await keyboard.press("r");
      await waitFor(/apple pear.*\$/);
      await keyboard.type("cat -v\n");

      await keyboard.down("Shift");
      await dragOver(page, await cellOf(page, "apple"), await cellOf(page, "e pear"));
      await keyboard.up("Shift");
      await page.evaluate(`addEventListener("copy", () => (window.hasCopied = true))`);
      await keyboard.press("Control+Shift+C");
      await eventually(() => page.evaluate("window.hasCopied === true"));
      await keyboard.press("Control+Shift+V");
      await waitFor(/│apple/);

      const pear = await cellOf(page, "pear");
      await mouse.click(pear.x, pear.y + 200);
      await mouse.dblclick(pear.x, pear.y);
      await waitFor(/copied/i);
      await keyboard.press("Control+Shift+C");
      await keyboard.press("Control+Shift+V");
      await waitFor(/\$ pear/);

      const end = await cellOf(page, "=end");
      await keyboard.down("Shift");
      await mouse.click(end.x, end.y);
      await keyboard.up("Shift");
      await eventually(async () => expect(await browser.addresses()).toContain(link));

      await page.bringToFront();
      await page.reload();
      await waitFor(/\$ pear/);
      await keyboard.type("-again");
      await waitFor(/\$ pear-again/);
    });
  });
}
