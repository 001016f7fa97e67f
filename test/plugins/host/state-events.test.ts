import { expect, test } from "bun:test";
import { expectTabs, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin } from "../../support/plugin.ts";

/** Opens a plugin beside the shell. It shows what `shown` makes of each event, unless that is undefined. */
async function startWith(events, shown, start = "") {
  const mux = await startSession({ columns: 200, rows: 40 });
  const source = `function start() { girih.subscribe(${JSON.stringify(events)}); ${start}; show("started"); }
    export function update({ type, data }) {
      const line = type === "PermissionRequestResult" ? undefined : ${shown};
      if (line !== undefined) show(line);
    }`;
  await openPlugin(mux, showingPlugin(source));
  await mux.waitFor("started");
  return mux;
}

test("a plugin follows the mode, and has the keybindings in it", async () => {
  await using mux = await startWith(["ModeUpdate"], `"mode " + data.mode + " " + (data.keybinds.length > 0)`);
  await mux.waitFor("mode normal true");
  mux.press("Ctrl t");
  await mux.waitFor("mode tab true");
});

test("with InitialKeybinds, the keybindings come apart from the mode", async () => {
  const shown = `type + " " + ((data.keybinds ?? data).length > 0)`;
  await using mux = await startWith(["ModeUpdate", "InitialKeybinds"], shown);
  await mux.waitFor("InitialKeybinds true");
  await mux.waitFor("ModeUpdate false");
});

test("a plugin follows the names of tabs and panes", async () => {
  const shown = `type === "TabUpdate" ? "tab " + data[0].name
    : "pane " + data[0].panes.find((pane) => pane.paneId === "terminal_0").title`;
  await using mux = await startWith(["TabUpdate", "PaneUpdate"], shown);
  await mux.action("rename-tab", "cedar");
  await mux.action("rename-pane", "--pane-id", "0", "juniper");
  await mux.waitFor("tab cedar");
  await mux.waitFor("pane juniper");
});

test("a plugin is told what a pane shows, and how far it is scrolled", async () => {
  const shown = `type === "ActivePaneScroll" ? "scrolled " + data.position
    : data[0].contents.viewport.includes("200") ? "saw the end in " + data[0].paneId : undefined`;
  await using mux = await startWith(["PaneRenderReport", "ActivePaneScroll"], shown);
  await mux.action("focus-pane-id", "0");
  mux.type("seq 200\r");
  await mux.waitFor("saw the end in terminal_0");
  await mux.action("scroll-up");
  await mux.waitFor("scrolled 1");
});

test("a plugin is told of input, and of the actions that keys run", async () => {
  await using mux = await startWith(["InputReceived", "UserAction"], `type + " " + data?.action.args.mode`);
  mux.press("Ctrl p");
  await mux.waitFor("InputReceived");
  await mux.waitFor("UserAction pane");
});

test("an action that a plugin runs is completed, whether or not it succeeds", async () => {
  const start = `girih.runAction({ action: { name: "rename-tab", args: { name: "oak" } } });
    girih.runAction({ action: { name: "close-pane", args: { paneId: 99 } }, context: { step: "bad" } });
    girih.runAction({ action: { name: "new-pane" }, context: { step: "good" } })`;
  await using mux = await startWith(["ActionComplete"], `data.context.step + " " + data.paneId`, start);
  await mux.waitFor("bad undefined");
  await mux.waitFor("good terminal_1");
  await expectTabs(mux, ["oak *"]);
});

test("a plugin can ask about clients, tabs, panes and the environment, and can copy", async () => {
  const start = `girih.listClients();
    girih.copyToClipboard("text");
    show(["tab", girih.getTabInfo(0).name, girih.getTabInfo(9) ?? "none"]);
    show(["pane", girih.getPaneInfo("terminal_0").isPlugin, girih.getPaneInfo("terminal_9") ?? "none"]);
    show(["focus", girih.getFocusedPaneInfo().tabId]);
    show(["rows", girih.getPaneScrollback({ paneId: "terminal_0" }).viewport.length > 0]);
    show(["name", girih.getSessionEnvironmentVariables().ZELLIJ_SESSION_NAME])`;
  await using mux = await startWith(["ListClients", "CopyToClipboard"], "[type, data[0].isCurrent ?? data]", start);
  await mux.waitFor('["ListClients",true]');
  await mux.waitFor('["CopyToClipboard","system"]');
  const answers = ['"tab","Tab #1","none"', '"pane",false,"none"', '"focus",0', '"rows",true', '"name","test"'];
  for (const answer of answers) expect(mux.text()).toContain(answer);
});
