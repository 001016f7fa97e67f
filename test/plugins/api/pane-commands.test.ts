import { expect, test } from "bun:test";
import { dispatch } from "../../../src/actions/core/dispatch.ts";
import * as arranging from "../../../src/plugins/api/commands/arranging.ts";
import * as opening from "../../../src/plugins/api/commands/opening.ts";
import * as panes from "../../../src/plugins/api/commands/panes.ts";
import * as scrolling from "../../../src/plugins/api/commands/scrolling.ts";
import * as tabs from "../../../src/plugins/api/commands/tabs.ts";
import * as writing from "../../../src/plugins/api/commands/writing.ts";
import { decode, encode } from "../../../src/protocol/protobuf.ts";
import { fakeSession } from "../../session/support.ts";
import { type AttachedSession, crash, eventually, startSession } from "../../support/index.ts";
import { Driver } from "../command-driver.ts";

/** The last word is the name by which girih knows how to pass a line. */
const EDITOR = `sh -c 'echo editing $*; read line' vi`;

/** The session after a command, in the few terms that the tables use. */
async function look(mux: AttachedSession, reply: unknown) {
  const [listed, tabList, clients] = await Promise.all([mux.panes(), mux.tabs(), mux.action("list-clients")]);
  const all = listed.filter((pane) => pane.is_selectable);
  const idOf = (pane: (typeof all)[number]) => `${pane.is_plugin ? "plugin" : "terminal"}_${pane.id}`;
  const terminals = all.filter((pane) => !pane.is_plugin);
  const mark = (pane: (typeof all)[number]) => (pane.is_suppressed ? "h" : pane.is_floating ? "f" : "");
  const byId = Object.fromEntries(all.map((pane) => [idOf(pane), pane]));
  const opened = typeof reply === "string" ? reply : (reply as { paneId?: string } | undefined)?.paneId;
  return {
    ...byId,
    reply,
    opened: byId[opened ?? ""],
    /** Names, with a star on the active one. */
    tabs: tabList.map(({ name, active }) => name.replace("Tab #", "") + (active ? "*" : "")).join(" "),
    tab: tabList.find(({ active }) => active),
    /** The terminals of each tab: f floats, and h is hidden. */
    panes: tabList
      .map(({ tab_id }) => terminals.flatMap((pane) => (pane.tab_id === tab_id ? pane.id + mark(pane) : [])).join(" "))
      .join(" | "),
    focus: /(?:terminal|plugin)_\d+/.exec(clients)?.[0],
    screen: mux.text(),
  };
}

type Step = [command: string, payload: unknown, effect: Record<string, unknown>];

const [T0, T1, T2, T3] = ["terminal_0", "terminal_1", "terminal_2", "terminal_3"];
/** The default layout's two bars come before it. */
const SELF = "plugin_2";
const BAR = "plugin_0";
const shows = (text: string | RegExp) => ({ screen: expect.stringMatching(text) });
const lacks = (text: string | RegExp) => ({ screen: expect.not.stringMatching(text) });
const refused = (reason: string) => ({ reply: expect.stringContaining(reason) });
const HIDE: Step = ["HidePaneWithId", SELF, { [SELF]: { is_suppressed: true }, focus: T0 }];
const SPLIT: Step = ["NewPane", undefined, { panes: "0 1", focus: T1, [T1]: { pane_x: 60 } }];
const file = { path: "notes", line: 7 };
const here = { path: "." };
const command = { path: "sh", args: ["-c", "echo ran; exec cat"] };
const coordinates = { x: "5", y: "4", width: "50%", height: "10" };
const AT_COORDINATES = { is_floating: true, pane_x: 5, pane_y: 4, pane_columns: 60, pane_rows: 10 };

/** Every way to open one kind of pane. The first six commands are named alike, but for the third. */
function openings(names: string[], payload: object, sign: Record<string, unknown>): Step[] {
  const [tiled, floating, inPlace, near, floatingNear, overPlugin, overPane] = names as [string, ...string[]];
  return [
    [floating!, { ...payload, coordinates }, { reply: T1, opened: AT_COORDINATES, focus: T1, ...sign }],
    [tiled, payload, { reply: T2, panes: "0 1f 2", focus: T2 }],
    [inPlace!, payload, { reply: T3, panes: "0 1f 2h 3", focus: T3 }],
    [overPane!, { ...payload, paneId: T3, closeReplaced: true }, { panes: "0 1f 2h 4" }],
    [overPlugin!, payload, { panes: "0 1f 2h 4 5", [SELF]: { is_suppressed: true } }],
    ["CloseTerminalPane", "terminal_5", { [SELF]: { is_suppressed: false } }],
    ["NewTab", undefined, { tabs: "1 2*" }],
    [near!, payload, { panes: "0 1f 2h 4 7 | 6", tabs: "1 2*" }],
    [floatingNear!, { ...payload, coordinates }, { panes: "0 1f 2h 4 7 8f | 6", opened: AT_COORDINATES }],
  ];
}

function family(stem: string, inPlace: string, overPane: string): string[] {
  const more = ["NearPlugin", "FloatingNearPlugin", "InPlaceOfPlugin"].map((ending) => stem + ending);
  return [stem, `${stem}Floating`, inPlace, ...more, overPane];
}

function scrolls(ending: string, payload: unknown): Step[] {
  const last = (row: number) => shows(new RegExp(`row-${row} *\\n(?!row-)`));
  return [
    HIDE,
    ["WriteChars", "seq -f row-%g 200\r", last(200)],
    [`ScrollUp${ending}`, payload, lacks(/^\$/m)],
    [`ScrollUp${ending}`, payload, last(199)],
    [`ScrollDown${ending}`, payload, last(200)],
    [`PageScrollUp${ending}`, payload, lacks("row-190")],
    [`PageScrollDown${ending}`, payload, shows("row-190")],
    [`ScrollToTop${ending}`, payload, shows("seq -f")],
    [`ScrollToBottom${ending}`, payload, last(200)],
    [ending ? "ClearScreenForPaneId" : "ClearScreen", payload, lacks("row-")],
    [ending ? "EditScrollbackForPaneWithId" : "EditScrollback", payload, { panes: "0h 1", ...shows("editing") }],
  ];
}

const SCENARIOS: Record<string, Step[]> = {
  "open, show, name and close tabs": [
    ["NewTab", { name: "a" }, { reply: 1, tabs: "1 a*" }],
    ["NewTabUnfocused", { name: "b", cwd: "/" }, { reply: 2, tabs: "1 a* b", [T2]: { pane_cwd: "/" } }],
    ["FocusOrCreateTab", "c", { reply: 3, tabs: "1 a b c*" }],
    ["FocusOrCreateTab", "Tab #1", { reply: 0, tabs: "1* a b c" }],
    ["SwitchTabTo", 2, { tabs: "1 a* b c" }],
    ["GoToTab", 2, { tabs: "1 a b* c" }],
    ["GoToTab", 9, { tabs: "1 a b* c", ...refused("no tab number 10") }],
    ["SwitchTabToId", 3, { tabs: "1 a b c*" }],
    ["GoToTabWithId", 1, { tabs: "1 a* b c" }],
    ["GoToTabName", "b", { tabs: "1 a b* c" }],
    ["GoToNextTab", undefined, { tabs: "1 a b c*" }],
    ["GoToPreviousTab", undefined, { tabs: "1 a b* c" }],
    ["ToggleTab", undefined, { tabs: "1 a b c*" }],
    ["RenameTab", { index: 2, name: "x" }, { tabs: "1 x b c*" }],
    ["RenameTabWithId", { tabId: 3, name: "y" }, { tabs: "1 x b y*" }],
    ["UndoRenameTab", undefined, { tabs: "1 x b c*" }],
    ["ToggleActiveTabSync", undefined, { tab: { is_sync_panes_active: true } }],
    ["NewTiledPaneInTab", 1, { reply: "terminal_4", panes: "0 | 1 4 | 2 | 3" }],
    ["CloseTabWithIndex", 1, { tabs: "1 b c*" }],
    ["CloseTabWithId", 2, { tabs: "1 c*" }],
    ["CloseFocusedTab", undefined, { tabs: "1*" }],
  ],
  "move panes between tabs": [
    HIDE,
    SPLIT,
    ["NewPane", undefined, { panes: "0 1 2" }],
    ["BreakPanesToNewTab", { paneIds: [BAR] }, refused("is a bar")],
    ["BreakPanesToNewTab", { paneIds: [BAR, T1, T2], name: "a" }, { reply: 1, tabs: "1* a", panes: "0 | 1 2" }],
    ["BreakPanesToTabWithIndex", { paneIds: [T1], position: 0 }, { reply: 0, tabs: "1* a", panes: "0 1 | 2" }],
    ["HidePaneWithId", T1, { panes: "0 1h | 2" }],
    ["BreakPanesToTabWithId", { paneIds: [T1], tabId: 1, focus: true }, { tabs: "1 a*", panes: "0 | 1 2", focus: T1 }],
    ["ReplacePaneWithExistingPane", { paneId: T1, replacement: T0, keepReplaced: true }, { panes: "0 1h 2" }],
    ["ReplacePaneWithExistingPane", { paneId: T0, replacement: T1 }, { panes: "1 2", focus: T1 }],
  ],
  "focus, name, mark and close panes": [
    HIDE,
    SPLIT,
    ["FocusNextPane", undefined, { focus: T0 }],
    ["FocusPreviousPane", undefined, { focus: T1 }],
    ["FocusLastPane", undefined, { focus: T0 }],
    ["MoveFocus", "right", { focus: T1 }],
    ["MoveFocusOrTab", "left", { focus: T0 }],
    ["FocusTerminalPane", { paneId: T1 }, { focus: T1 }],
    ["RenameTerminalPane", { paneId: T1, name: "logs" }, { [T1]: { title: "logs" } }],
    ["UndoRenamePane", undefined, { [T1]: { title: "Pane #2" } }],
    ["RenamePluginPane", { paneId: SELF, name: "mine" }, { [SELF]: { title: "mine" } }],
    ["GroupAndUngroupPanes", { add: [T1, T0] }, { [T0]: { index_in_pane_group: { 1: 1 } } }],
    ["GroupAndUngroupPanes", { remove: [T1], allClients: true }, { [T0]: { index_in_pane_group: { 1: 0 } } }],
    ["HighlightAndUnhighlightPanes", { add: [T0], remove: [T1, "terminal_99"] }, { reply: undefined }],
    ["FocusPluginPane", { paneId: SELF, floating: true }, { focus: SELF, [SELF]: { is_floating: true } }],
    ["OpenPluginPaneFloating", { url: "about", coordinates }, { reply: "plugin_3", opened: AT_COORDINATES }],
    ["ClosePluginPane", "plugin_3", { focus: SELF }],
    ["OpenTerminal", { file: here }, { panes: "0 1 2" }],
    ["CloseFocus", undefined, { panes: "0 1" }],
    ["CloseMultiplePanes", [T2, T1], { panes: "0" }],
    ["CloseTerminalPane", T1, refused("no pane terminal_1")],
    ["SwitchToMode", "locked", lacks(/p>? PANE/)],
  ],
  "hide panes and show them": [
    HIDE,
    ["HidePaneWithId", T0, { panes: "0", ...refused("cannot be hidden") }],
    ["OpenCommandPaneBackground", { command: { path: "stty", args: ["size"] } }, { panes: "0 1h", focus: T0 }],
    ["TogglePaneIdFullscreen", T1, refused("terminal_1 is hidden")],
    ["ShowPaneWithId", { paneId: T1 }, { panes: "0 1", focus: T0, ...shows("38 120") }],
    ["HidePaneWithId", T1, { panes: "0 1h", [T0]: { pane_columns: 120 } }],
    ["FocusTerminalPane", { paneId: T1, inPlace: true }, { panes: "0h 1", focus: T1 }],
    ["ShowPaneWithId", { paneId: T0, floating: true, focus: true }, { panes: "0f 1", focus: T0 }],
    ["HidePaneWithId", T0, { panes: "0h 1" }],
    ["NewTabUnfocused", undefined, { panes: "0h 1 | 2" }],
    ["CloseTerminalPane", T1, { panes: "0h 2", tabs: "2*" }],
    ["CloseTerminalPane", T0, { panes: "2" }],
  ],
  "resize, move and frame panes": [
    HIDE,
    SPLIT,
    ["ResizeWithDirection", { change: "increase", direction: "left" }, { [T1]: { pane_x: 54 } }],
    [
      "ResizePaneIdWithDirection",
      { paneId: T0, resize: { change: "increase", direction: "right" } },
      { [T1]: { pane_x: 60 } },
    ],
    ["MovePane", undefined, { [T1]: { pane_x: 0 } }],
    ["MovePaneWithDirection", "right", { [T0]: { pane_x: 0 } }],
    ["MovePaneWithPaneId", T0, { [T1]: { pane_x: 0 } }],
    ["MovePaneWithPaneIdInDirection", { paneId: T0, direction: "left" }, { [T0]: { pane_x: 0 } }],
    ["ToggleFocusFullscreen", undefined, { [T1]: { is_fullscreen: true, pane_rows: 38 } }],
    ["ToggleFocusNoUiFullscreen", undefined, { [T1]: { pane_rows: 40 } }],
    ["TogglePaneIdFullscreen", T1, { [T1]: { is_fullscreen: false } }],
    ["SetPaneFrameStyle", "none", { [T1]: { pane_content_y: 1 } }],
    ["TogglePaneFrames", undefined, { [T1]: { pane_content_x: 61 } }],
    ["TogglePaneBorderless", T1, { [T1]: { pane_content_x: 60 } }],
    ["SetPaneBorderless", { paneId: T1, borderless: false }, { [T1]: { pane_content_x: 61 } }],
    ["SetPaneColor", { paneId: T1, fg: "#102030" }, { [T1]: { default_fg: "#102030" } }],
    ["SetPaneColor", { paneId: T1, bg: "red" }, { [T1]: { default_fg: "#102030" }, ...refused("#rrggbb") }],
    ["SetPaneColor", { paneId: T1, bg: "#405060" }, { [T1]: { default_fg: null, default_bg: "#405060" } }],
    ["Resize", "increase", { [T1]: { pane_columns: expect.not.closeTo(60) } }],
  ],
  "float, tile and stack panes": [
    HIDE,
    SPLIT,
    ["ShowFloatingPanes", undefined, refused("no floating panes")],
    ["TogglePaneEmbedOrEject", undefined, { panes: "0 1f" }],
    ["ChangeFloatingPanesCoordinates", [T0, T1].map((paneId) => ({ paneId, coordinates })), { [T1]: AT_COORDINATES }],
    ["SetFloatingPanePinned", { paneId: T1, pinned: true }, shows(/PIN \[\+\]/)],
    ["HideFloatingPanes", undefined, { reply: true, focus: T0 }],
    ["HideFloatingPanes", 0, { reply: false }],
    ["ShowFloatingPanes", 0, { reply: true, focus: T1 }],
    ["ToggleFloatingPanes", undefined, { focus: T0 }],
    ["TogglePaneEmbedOrEjectForPaneId", T1, { panes: "0 1" }],
    ["NewPane", undefined, { panes: "0 1 2" }],
    ["FloatMultiplePanes", [BAR, T1, T2], { panes: "0 1f 2f" }],
    ["EmbedMultiplePanes", [T0, T1], { panes: "0 1 2f" }],
    ["StackPanes", [BAR, T0, T1, T2], { panes: "0 1 2", [T2]: { pane_columns: 120 } }],
  ],
  "type into panes and run a command again": [
    HIDE,
    ["WriteChars", "echo a$((1+1))", shows("echo a")],
    ["Write", [13], shows("a2")],
    ["OpenCommandPane", { command: { path: "sh", args: ["-c", "echo >>runs; wc -l runs"] } }, shows("1 runs")],
    ["WriteCharsToPaneId", { paneId: T0, text: "echo b$((1+1))" }, { [T1]: { exited: true }, ...shows("echo b") }],
    ["WriteToPaneId", { paneId: T0, bytes: [13] }, shows("b2")],
    ["RerunCommandPane", T1, shows("2 runs")],
    ["RerunCommandPane", T0, refused("still running")],
  ],
  "scroll the focused pane": scrolls("", undefined),
  "scroll a pane by its id": scrolls("InPaneId", T0),
  "open files": [
    ...openings(
      family("OpenFile", "OpenFileInPlace", "OpenEditPaneInPlaceOfPaneId"),
      { file },
      shows(/editing \+7 \S+notes/),
    ),
    [
      "OpenEditorPaneInNewTab",
      { file },
      { reply: { tabId: 2 }, tabs: "1 2 3*", ...shows(/editing \+7 \S+driver-\d+\/notes/) },
    ],
  ],
  "open terminals and plugins": [
    ...openings(
      family("OpenTerminal", "OpenTerminalInPlace", "OpenTerminalPaneInPlaceOfPaneId"),
      { file: here },
      { [T1]: { pane_cwd: expect.stringContaining("driver") } },
    ),
    [
      "OpenPluginPaneInNewTab",
      { url: "about", configuration: { a: "b" } },
      { tabs: "1 2 3*", opened: { plugin_url: "zellij:about" } },
    ],
  ],
  "open commands": [
    ...openings(
      family("OpenCommandPane", "OpenCommandInPlace", "OpenCommandPaneInPlaceOfPaneId"),
      { command },
      shows(/│ran/),
    ),
    ["OpenCommandPaneInNewTab", { command }, { reply: { tabId: 2 }, tabs: "1 2 3*", ...shows(/^ran/m) }],
  ],
};

test.each(Object.entries(SCENARIOS))(
  "a plugin can %s",
  async (_, steps) => {
    await using mux = await startSession({
      columns: 120,
      rows: 40,
      config: `scrollback_editor "${EDITOR}"`,
    });
    const driver = await new Driver(mux).open();
    for (const [name, payload, effect] of steps) {
      const { value, refusal } = await driver.attempt(name, payload);
      if (!("reply" in effect)) expect(refusal).toBeUndefined();
      await eventually(async () => {
        const seen: Record<string, unknown> = await look(mux, refusal ?? value);
        const asked = Object.fromEntries(Object.keys(effect).map((key) => [key, seen[key]]));
        expect(asked, `after ${name}`).toMatchObject(effect);
      });
    }
  },
  60_000,
);

test("the tables try every command for tabs and panes", () => {
  const tried = new Set(Object.values(SCENARIOS).flatMap((steps) => steps.map(([name]) => name)));
  const declared = { ...arranging, ...opening, ...panes, ...scrolling, ...tabs, ...writing };
  expect(Object.keys(declared).filter((name) => !tried.has(name))).toEqual([]);
});

test("a reply of tab 0 or of no change is not an empty message, which means failure", () => {
  expect([...encode(tabs.NewTab.reply!.value, 0)]).toEqual([8, 0]);
  expect([...encode(arranging.ShowFloatingPanes.reply!.value, false)]).toEqual([8, 0]);
  expect(decode(arranging.Resize.payload!, Uint8Array.of(10, 2, 8, 1))).toBe("decrease");
});

test("a hidden pane stays through a new layout, and focusing it by its id shows it", async () => {
  await using mux = await startSession();
  const paneId = (await mux.action("new-pane")).trim();
  await mux.action("hide-pane", paneId);
  await mux.action("override-layout", "compact");
  expect(await look(mux, undefined)).toMatchObject({ panes: "0 1h" });
  await mux.action("focus-pane-id", paneId);
  expect(await look(mux, undefined)).toMatchObject({ panes: "0 1", focus: paneId });
});

test("a hidden pane runs on through a crash of the server", async () => {
  await using mux = await startSession({ allowLoggedErrors: true });
  const paneId = (await mux.action("run-hidden", "--", command.path, ...command.args)).trim();
  await eventually(async () => (await mux.action("dump-screen", "--pane-id", paneId)).includes("ran"));
  await crash(mux);
  await mux.action("focus-pane-id", paneId);
  await mux.action("write-chars", "again\r");
  await mux.waitFor(/again.*again/s);
  expect(await look(mux, undefined)).toMatchObject({ panes: "0 1", focus: paneId });
});

test("a pane is highlighted until a plugin says otherwise", () => {
  const { session } = fakeSession();
  const highlight = (args: Record<string, string[]>) => {
    dispatch({ session, client: session.headlessClient }, { name: "highlight-panes", args });
    return session.panes[T0]!.highlighted;
  };
  expect([highlight({ add: [T0] }), highlight({}), highlight({ remove: [T0] })]).toEqual([true, true, undefined]);
});
