import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { expectTabs, needs, startSession } from "../../support/index.ts";
import { grant } from "../../support/plugin.ts";

// Zellij's own plugins, as its executable writes them out. They ask for no permission, so they are granted all.
describe.if(needs("zellij"))("a real plugin of Zellij's", () => {
  /** Opens it in a tab of its own: a bar under a shell, or anything else alone. */
  async function startWith(name, { isBar = false, files, permissions } = {}) {
    const mux = await startSession({ columns: 160, files });
    const folder = mux.home.mkdir(".zellij");
    const env = { PATH: process.env.PATH, HOME: folder };
    expect(Bun.spawnSync(["zellij", "setup", "--dump-plugins", folder], { env }).exitCode).toBe(0);
    const path = join(folder, "plugins", `${name}.wasm`);
    grant(mux.home, path, permissions);
    const plugin = `{ plugin location="file:${path}"; }`;
    const panes = isBar ? `pane; pane size=1 borderless=true ${plugin}` : `pane ${plugin}`;
    await mux.action("new-tab", "--name", "real", "--layout-string", `layout { ${panes}; }`);
    return mux;
  }

  test("tab-bar shows the session and its tabs, and takes a click", async () => {
    await using mux = await startWith("tab-bar", { isBar: true });
    await mux.waitFor(/Zellij \(test\).*Tab #1.*real/);
    await mux.action("rename-tab", "renamed");
    await mux.waitFor(/Zellij \(test\).*renamed/);
    mux.screen.click(mux.screen.find("Tab #1"));
    await expectTabs(mux, ["Tab #1 *", "renamed"]);
  });

  test("status-bar shows the keys of each mode", async () => {
    await using mux = await startWith("status-bar", { isBar: true });
    await mux.waitFor(/Ctrl \+.*<g> LOCK.*<p> PANE.*<t> TAB.*<q> QUIT/);
    mux.press("Ctrl t");
    await mux.waitFor(/<t> TAB.* n .*New.* x .*Close.* r .*Rename/);
  });

  test("status-bar, which never asks, is asked for", async () => {
    await using mux = await startWith("status-bar", { isBar: true, permissions: [] });
    await mux.waitFor("Click to answer.");
    mux.screen.click(mux.screen.find("Click to answer."));
    await mux.waitForGone("Click to answer.");
    mux.press("y");
    await mux.waitFor("<g> LOCK");
  });

  test("strider lists files and goes into a folder", async () => {
    await using mux = await startWith("strider", { files: { "orchard/quince.txt": "" } });
    await mux.waitFor("orchard");
    mux.type("orch");
    await mux.waitFor("FIND: orch");
    mux.press("Tab");
    await mux.waitFor("quince.txt");
  });

  test("session-manager lists the session and renames it", async () => {
    await using mux = await startWith("session-manager");
    await mux.waitFor(/test \(2 tabs/);
    mux.press("Ctrl r");
    mux.type("second");
    mux.press("Enter");
    await mux.waitFor(/second \(2 tabs/);
  });
});
