import { expect, test } from "bun:test";
import { resolvePlugin } from "../../../src/session/panes/programs.ts";
import { describeTab } from "../../../src/session/view/describe.ts";
import { fakeSession } from "../support.ts";

const BAR = 'pane size=1 borderless=true { plugin location="tab-bar"; }';
const swapOf = ({ session }, position = 0) => {
  const tab = describeTab(session, session.headlessClient, session.tabs[position]);
  return `${tab.active_swap_layout_name}${tab.is_swap_layout_dirty ? " dirty" : ""}`;
};
const folders = ({ session }) => Object.values(session.panes).map((pane) => pane.cwd);
const ids = ({ session }) => Object.keys(session.panes);

test("directories join from the start to the pane, and --cwd replaces only the layout's", () => {
  const text = 'layout cwd="l" { tab cwd="t" { pane cwd="p"; pane cwd="/abs"; }; }';
  const mux = fakeSession(text);
  mux.act("new-tab", { layoutString: text, cwd: "/other" });
  expect(folders(mux)).toEqual(["/start/l/t/p", "/abs", "/other/t/p", "/abs"]);
});

test("later tabs start in the layout's directory, unless they are given another", () => {
  const mux = fakeSession('layout cwd="/l" { tab cwd="t"; new_tab_template { pane cwd="n"; }; }');
  mux.act("new-tab");
  mux.act("new-tab", { cwd: "/other" });
  mux.act("new-tab");
  expect(folders(mux)).toEqual(["/l/t", "/l/n", "/other/n", "/l/n"]);
});

test("an alias is resolved with its configuration under that of its use", () => {
  const { config } = fakeSession().session;
  expect(resolvePlugin(config, "filepicker", { a: "1" })).toEqual({
    url: "zellij:strider",
    configuration: { cwd: "/", a: "1" },
  });
  expect(resolvePlugin(config, "constructor", {})).toEqual({ url: "constructor", configuration: {} });
});

test("a tab keeps the swap layouts that it came with, whose slots claim a plugin under any of its names", () => {
  const mux = fakeSession();
  const swap =
    'swap_tiled_layout name="own" { tab { pane; pane; pane size=1 { plugin location="girih:tab-bar"; }; }; }';
  mux.act("new-tab", { layoutString: `layout { ${BAR}; pane; ${swap}; }` });
  mux.act("new-pane");
  expect(swapOf(mux, 1)).toBe("own");
  expect(mux.places().slice(1)).toEqual(["1 0,0 120x20", "2 0,20 120x19 *"]);
  mux.act("new-tab");
  mux.act("new-pane");
  expect(swapOf(mux, 2)).toBe("vertical");
});

test("swapping into a stack leaves the focus where it was, and so does stacking without focus", () => {
  const mux = fakeSession();
  mux.act("new-pane");
  mux.act("focus-pane-id", { paneId: 0 });
  while (swapOf(mux) !== "stacked") mux.act("next-swap-layout");
  mux.act("new-pane", { stacked: true, noFocus: true });
  expect(mux.places().filter((place) => place.endsWith("*"))).toEqual(["0 0,4 120x35 *"]);
});

test("floating panes have swap layouts of their own, which end when one is moved by hand", () => {
  const mux = fakeSession();
  mux.act("toggle-floating-panes");
  mux.act("new-pane");
  expect([swapOf(mux), ...mux.places().slice(1)]).toEqual(["staggered", "1 30,11 60x19", "2 32,13 60x19 *"]);
  mux.act("previous-swap-layout");
  expect([swapOf(mux), ...mux.places().slice(1)]).toEqual(["spread", "1 1,9 54x19", "2 60,9 54x19 *"]);
  mux.act("close-pane");
  expect(mux.places()[1]).toBe("1 60,19 60x19 *");
  mux.act("move-pane", { direction: "left" });
  mux.act("new-pane");
  expect([swapOf(mux), mux.places()[1]]).toEqual(["spread dirty", "1 50,19 60x19"]);
  mux.act("next-swap-layout");
  expect(swapOf(mux)).toBe("spread");
  mux.act("hide-floating-panes");
  expect(swapOf(mux)).toBe("null");
});

test("a layout started in a tiny window has its proportions once there is room", () => {
  const text = `layout { ${BAR}; pane size="25%"; pane stacked=true { pane; pane; }; floating_panes { pane width="80%"; }; }`;
  const mux = fakeSession(text, { columns: 2, rows: 1 });
  mux.resize(120, 40);
  expect(mux.places()).toEqual(fakeSession(text).places());
});

test("a tab that has only bars gives a new pane the room between them", () => {
  const mux = fakeSession(`layout { ${BAR}; ${BAR}; }`);
  mux.act("new-pane");
  expect(mux.places()).toEqual(["0 0,1 120x38 *"]);
});

test("breaking a pane out starts none of the template's commands", () => {
  const mux = fakeSession(`layout { ${BAR}; pane command="one"; pane command="two"; }`);
  mux.act("break-pane");
  expect(ids(mux)).toEqual(["plugin_0", "terminal_0", "terminal_1", "plugin_1"]);
  expect(mux.places()).toEqual(["1 0,1 120x39 *", "0 0,1 120x39 *"]);
});

test("a pane that moves to another tab does not repeat a number there", () => {
  const mux = fakeSession("layout { tab { pane; pane; }; tab; }");
  mux.act("break-pane-right");
  expect(Object.values(mux.session.panes).map((pane) => pane.number)).toEqual([2, 2, 1]);
});

test("while a client is marking, the panes that it focuses join its group", () => {
  const mux = fakeSession("layout { pane; pane; pane; }");
  mux.session.headlessClient.marking = true;
  for (const paneId of [2, 1, 2]) mux.act("focus-pane-id", { paneId });
  expect(mux.act("list-panes").map((pane) => pane.index_in_pane_group)).toEqual([{}, { 0: 1 }, { 0: 0 }]);
});

const BUSY =
  'layout { tab { pane command="top"; pane; pane command="old"; pane { plugin location="about"; }; }; tab; }';
const OVER = 'layout { tab name="over" split_direction="vertical" { pane; pane command="new"; pane command="top"; }; }';

test.each([
  [{}, ["terminal_0", "terminal_1", "terminal_4"], 1],
  [{ applyOnlyToActiveTab: true }, ["terminal_0", "terminal_1", "terminal_3", "terminal_4"], 2],
  [{ retainExistingPluginPanes: true }, ["terminal_0", "terminal_1", "plugin_0", "terminal_4"], 1],
  [{ retainExistingTerminalPanes: true }, ["terminal_0", "terminal_1", "terminal_2", "terminal_3", "terminal_4"], 2],
])("override-layout with %j keeps what it asks for or retains", (flags, left, tabs) => {
  const mux = fakeSession(BUSY);
  mux.act("override-layout", { layoutString: OVER, ...flags });
  expect(ids(mux)).toEqual(left);
  expect(mux.places()).toHaveLength(left.length);
  expect(mux.act("query-tab-names")).toEqual(["over", "Tab #2"].slice(0, tabs));
});

test("overriding a session with its own dump starts and closes nothing", () => {
  const mux = fakeSession(BUSY);
  mux.act("new-pane", { floating: true, pinned: true, cwd: "/elsewhere" });
  const before = [ids(mux), mux.places(), mux.act("dump-layout")];
  mux.act("override-layout", { layoutString: before[2] });
  expect([ids(mux), mux.places(), mux.act("dump-layout")]).toEqual(before);
});
