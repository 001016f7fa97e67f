import { expect, test } from "bun:test";
import { eventually, expectTabs, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin, writePlugin } from "../../support/plugin.ts";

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

test("a plugin follows a pane's purpose and state, and knows its uid", async () => {
  const shown = `data[0].panes.filter(({ paneId }) => paneId === "terminal_0")
    .map((pane) => [pane.uid, pane.purpose, pane.state, pane.stateSource, pane.stateMessage].join(" "))[0]`;
  await using mux = await startWith(["PaneUpdate"], shown);
  const { uid } = JSON.parse(await mux.action("list-panes", "--json")).find((pane) => !pane.is_plugin);
  await mux.action("set-pane-purpose", "--pane-id", "0", "tests");
  await mux.waitFor(`${uid} tests`);
  await mux.action("set-pane-state", "--pane-id", "0", "blocked", "--message", "approve");
  await mux.waitFor(`${uid} tests blocked report approve`);
});

test("a script can be a bar: it gets the keys, the theme, the tabs' labels, notices and questions", async () => {
  const shown = `type === "ClientUpdate" ? [data.keys[0].mode, data.keys[0].bindings.length > 0, data.theme.ribbon_selected.length]
    : type === "TabUpdate" ? "label " + data[0].label : data && type + " " + data.text`;
  const events = ["ClientUpdate", "TabUpdate", "NoticeUpdate", "QuestionUpdate"];
  await using mux = await startWith(events, shown, "girih.setNoticeRank(9)");
  await mux.waitFor('["normal",true,6]');
  await mux.action("rename-tab", "cedar");
  await mux.waitFor("label cedar");
  await mux.action("new-pane", "--", "sleep", "1000");
  mux.press("Ctrl q");
  await mux.waitFor("QuestionUpdate Still running");
});

test("a script's failed actions are shown to the client, as a key's are", async () => {
  const start = `girih.runActions([{ name: "rename-tab", args: { name: "oak" } }, { name: "go-to-tab-by-id", args: { tabId: 99 } }]);
    girih.setNoticeRank(9)`;
  await using mux = await startWith(["NoticeUpdate"], `data && "told " + data.level`, start);
  await mux.waitFor("told error");
  await expectTabs(mux, ["oak *"]);
});

test("a script in the background can be an overlay, with keys of its own", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  const source = `import * as girih from "girih/plugin";
    let text = "waiting";
    export const load = () => girih.requestPluginPermissions(["ChangeApplicationState", "InterceptInput"]);
    export function update({ type, data }) {
      if (type === "PermissionRequestResult") {
        girih.subscribe(["Key", "OverlayRoom"]);
        girih.setOverlayKeys({ keys: ["F5", "F6"] });
      } else if (type === "OverlayRoom") {
        girih.setOverlayBox({ title: "Mine", side: "right", columns: 20, rows: 1 });
      } else if (data === "F6") girih.setOverlayBox();
      else text = "took " + data;
      return true;
    }
    export const render = () => text;`;
  const url = writePlugin(mux.home, source, { permissions: ["ChangeApplicationState", "InterceptInput"] });
  await mux.action("launch-plugin", "--background", url);
  await mux.waitFor("waiting");
  mux.press("F5");
  await mux.waitFor("took F5");
  expect(mux.text()).toContain("Mine");
  mux.type("echo $((6 * 7))x\r");
  await mux.waitFor("42x");
  mux.press("F6");
  await eventually(() => !mux.text().includes("Mine"));
});
