// Usage: npm run compile && sh scripts/bun.sh test/tools/web-screenshot.ts
// Opens a session in Chromium, does a little work in it, and saves the page as docs/web-desktop.png.

import { match } from "node:assert";
import { join } from "node:path";
import { Chromium, screenRows, visit } from "../support/browser.ts";
import { createHome, eventually, OWN_LOOK, PROJECT_ROOT } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

const LAYOUT = `layout {
  default_tab_template {
    pane size=1 borderless=true { plugin location="tab-bar"; }
    children
    pane size=1 borderless=true { plugin location="status-bar"; }
  }
  tab name="code" split_direction="vertical" cwd=${JSON.stringify(PROJECT_ROOT)} {
    pane name="editor" size="62%" command="vim" { args "-u" "NONE" "-i" "NONE" "-n" "-c" "syntax on | set number nowrap bg=dark" "src/web/page/channels.ts"; }
    pane { pane name="shell" focus=true; pane name="sizes" command="sh" { args "-c" "wc -l src/web/page/*.css"; }; }
  }
  tab name="logs"
}`;

await using home = createHome({ env: OWN_LOOK });
home.write(".config/girih/layouts/default.kdl", LAYOUT);
const web = await startWeb(home);
await using browser = await Chromium.launch({ viewport: { width: 1120, height: 630 }, colorScheme: "dark" }, [
  "--enable-unsafe-swiftshader",
]);
const { page } = await browser.openTab();
const waitFor = (wanted: RegExp) => eventually(async () => match((await screenRows(page)).join("\n"), wanted));

await visit(page, web, "work");
await waitFor(/1 import[\s\S]*EXIT CODE/);
await page.keyboard.type("ls src\n");
await waitFor(/storage[\s\S]*\$\n/);
await page.screenshot({ path: join(PROJECT_ROOT, "docs/web-desktop.png") });
