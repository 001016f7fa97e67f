// Usage: npm run compile && sh scripts/bun.sh test/tools/phone-screenshot.ts
// Opens a session of dist/girih on a phone-sized Chromium, and saves three views of it as docs/web-phone.png.

import { join } from "node:path";
import { Chromium } from "../support/browser.ts";
import { eventually, PROJECT_ROOT, startHeadless } from "../support/index.ts";
import { launchPhoneBrowser, openPhone } from "../support/phone.ts";
import { startWeb } from "../support/web.ts";

const [WIDTH, HEIGHT, GAP] = [360, 560, 16];

const DEPLOY = String.raw`#!/bin/sh
printf '\033[1mRelease 2.4.0\033[0m\n\n'
for step in 'Build' '412 tests' 'Upload' 'Staging is healthy'; do printf '  \033[32m✓\033[0m %s\n' "$step"; done
printf '\nChanges:\n  \033[33m3f2a91c\033[0m Retry failed payments\n  \033[33m8be04d7\033[0m Index orders by date\n\n'
girih action set-pane-state blocked --message 'Deploy 2.4.0 to production?'
printf '\033[1mDeploy to production?\033[0m [y/N] '
read -r answer
`;

const LAYOUT = `layout {
  tab name="code" focus=true {
    pane name="shell" focus=true
    pane name="tests" command="sh" { args "-c" "girih action set-pane-state working; cat"; }
  }
  tab name="release" {
    pane name="deploy" command="./deploy"
    pane name="logs"
  }
}`;

await using session = await startHeadless({
  config: 'web_sharing "on"; default_layout "shop"',
  files: { deploy: DEPLOY, ".config/girih/layouts/shop.kdl": LAYOUT },
});
await session.action("rename-session", "shop");
const web = await startWeb(session.home);
await using browser = await launchPhoneBrowser({ width: WIDTH, height: HEIGHT });
await using phone = await openPhone(browser, web, "shop");

const pictures: string[] = [];
async function shoot(): Promise<void> {
  pictures.push(`<img src="data:image/png;base64,${(await phone.page.screenshot()).toString("base64")}">`);
}

await phone.tap(/^Panes.*waiting/);
await shoot();
await phone.tap(/^deploy/);
await phone.waitFor("[y/N]");
await phone.button("Panes: deploy").waitFor();
await shoot();
const background = () => phone.page.evaluate("girih.terminal.options.theme.background");
const dark = await background();
await phone.tap("Menu", "Light mode");
await eventually(async () => (await background()) !== dark);
await shoot();

await using desktop = await Chromium.launch({
  viewport: { width: 3 * WIDTH + 2 * GAP, height: HEIGHT },
  colorScheme: "light",
});
const { page: sheet } = await desktop.openTab();
const style = `body { margin: 0; display: flex; gap: ${GAP}px } img { border-radius: 14px; outline: 1px solid #8886; outline-offset: -1px }`;
await sheet.setContent(`<style>${style}</style>${pictures.join("")}`);
await sheet.screenshot({ path: join(PROJECT_ROOT, "docs/web-phone.png"), omitBackground: true });
