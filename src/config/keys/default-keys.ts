import type { Direction } from "../../layout/rect.ts";
import { ARRANGEMENTS } from "../../layout/template.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Options } from "../options/options.ts";
import { REPEATABLE } from "./branches.ts";
import { COPY_KEYS } from "./copy-keys.ts";
import type { KeyName } from "./keymap.ts";
import { MODES, type Mode } from "./modes.ts";

type Binding = readonly [keys: readonly KeyName[], ...actions: ActionCall[]];
type ModeBindings = Partial<Record<Mode, readonly Binding[]>>;

const call = (name: string, args?: ActionCall["args"]): ActionCall => (args ? { name, args } : { name });
const to = (mode: Mode): ActionCall => call("switch-mode", { mode });

const DIRECTION_KEYS: readonly (readonly [Direction, letter: string, arrow: string])[] = [
  ["left", "h", "Left"],
  ["down", "j", "Down"],
  ["up", "k", "Up"],
  ["right", "l", "Right"],
];

function directions(actions: (direction: Direction) => ActionCall[]): Binding[] {
  return DIRECTION_KEYS.map(([direction, letter, arrow]) => [[letter, arrow], ...actions(direction)]);
}

const ALT_KEYS: readonly Binding[] = [
  [["Alt n"], call("new-pane")],
  [["Alt f"], call("toggle-floating-panes")],
  [["Alt h", "Alt Left"], call("move-focus-or-tab", { direction: "left" })],
  [["Alt l", "Alt Right"], call("move-focus-or-tab", { direction: "right" })],
  [["Alt j", "Alt Down"], call("move-focus", { direction: "down" })],
  [["Alt k", "Alt Up"], call("move-focus", { direction: "up" })],
  [["Alt i"], call("move-tab", { direction: "left" })],
  [["Alt o"], call("move-tab", { direction: "right" })],
  [["Alt =", "Alt +"], call("resize", { change: "increase" })],
  [["Alt -"], call("resize", { change: "decrease" })],
  [["Alt ["], call("previous-swap-layout")],
  [["Alt ]"], call("next-swap-layout")],
  [["Alt p"], call("toggle-pane-in-group")],
  [["Alt Shift p"], call("toggle-group-marking")],
  [["Alt a"], call("focus-next-attention")],
  [["Alt s"], call("toggle-sidebar")],
  [["Alt g"], call("open-finder")],
  [["Alt y"], call("show-hints")],
];

const LOCK_AND_QUIT: readonly Binding[] = [
  [["Ctrl g"], to("locked")],
  [["Ctrl q"], call("quit")],
];

const START_SEARCH = [to("entersearch"), call("search-input", { bytes: [0] })];

function launch(url: string): ActionCall {
  return call("launch-or-focus-plugin", { url, floating: true, moveToFocusedTab: true });
}

function chooseSessionFor(move: "tab" | "pane"): ActionCall {
  return call("launch-plugin", { url: "session-manager", floating: true, configuration: { move } });
}

/** Opens the palette at the question for an action's argument. */
function askFor(action: string): ActionCall {
  return call("launch-plugin", { url: "command-palette", floating: true, configuration: { action } });
}

const PALETTE = launch("command-palette");

/** What both presets bind in each mode. `done` returns to the mode in which keys reach the pane. */
function commonKeys(done: ActionCall): ModeBindings {
  const scrolling: Binding[] = [
    [["j", "Down"], call("scroll-down")],
    [["k", "Up"], call("scroll-up")],
    [["Ctrl f", "PageDown", "Right", "l"], call("page-scroll-down")],
    [["Ctrl b", "PageUp", "Left", "h"], call("page-scroll-up")],
    [["d"], call("half-page-scroll-down")],
    [["u"], call("half-page-scroll-up")],
    [["["], call("scroll-to-previous-prompt")],
    [["]"], call("scroll-to-next-prompt")],
    [["m"], call("select-command-at-scroll-position")],
    [["Ctrl c"], call("scroll-to-bottom"), done],
    [["v"], to("copy")],
  ];
  const toggle = (option: string): ActionCall => call("search-toggle-option", { option });
  return {
    locked: [[["Ctrl g"], to("normal")]],
    pane: [
      ...directions((direction) => [call("move-focus", { direction })]),
      [[";"], call("focus-last-pane")],
      [["q"], call("display-panes"), done],
      [["c"], to("renamepane"), call("pane-name-input", { bytes: [0] })],
      [["n"], call("new-pane"), done],
      [["d"], call("new-pane", { direction: "down" }), done],
      [["r"], call("new-pane", { direction: "right" }), done],
      [["s"], call("new-pane", { stacked: true }), done],
      [["x"], call("close-pane"), done],
      [["f"], call("toggle-fullscreen"), done],
      [["Shift f"], call("toggle-no-ui-fullscreen"), done],
      [["z"], call("toggle-pane-frames"), done],
      [["w"], call("toggle-floating-panes"), done],
      [["e"], call("toggle-pane-embed-or-floating"), done],
      [["i"], call("toggle-pane-pinned"), done],
      [["m"], chooseSessionFor("pane"), done],
    ],
    resize: [
      ...directions((direction) => [call("resize", { change: "increase", direction })]),
      ...DIRECTION_KEYS.map(
        ([direction, letter]): Binding => [[`Shift ${letter}`], call("resize", { change: "decrease", direction })],
      ),
      [["=", "+"], call("resize", { change: "increase" })],
      [["-"], call("resize", { change: "decrease" })],
    ],
    move: [
      ...directions((direction) => [call("move-pane", { direction })]),
      [["n", "Tab"], call("move-pane")],
      [["p"], call("move-pane-backwards")],
    ],
    tab: [
      [["h", "k", "Left", "Up"], call("go-to-previous-tab")],
      [["l", "j", "Right", "Down"], call("go-to-next-tab")],
      [["Tab"], call("toggle-tab")],
      [["r"], to("renametab"), call("tab-name-input", { bytes: [0] })],
      [["n"], call("new-tab"), done],
      [["x"], call("close-tab"), done],
      [["s"], call("toggle-active-sync-tab"), done],
      [["b"], call("break-pane"), done],
      [["m"], chooseSessionFor("tab"), done],
      [["["], call("break-pane-left"), done],
      [["]"], call("break-pane-right"), done],
      ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((index): Binding => [[`${index}`], call("go-to-tab", { index }), done]),
    ],
    scroll: [...scrolling, [["e"], call("edit-scrollback"), done], [["c"], call("copy-last-command-output"), done]],
    search: [
      ...scrolling,
      [["n"], call("search", { direction: "down" })],
      [["p"], call("search", { direction: "up" })],
      [["c"], toggle("case-sensitivity")],
      [["w"], toggle("wrap")],
      [["o"], toggle("whole-word")],
      [["r"], toggle("regex")],
      [["y"], call("copy-match")],
    ],
    entersearch: [
      [["Enter"], to("search")],
      [["Ctrl c", "Esc"], to("scroll")],
      [["Up"], call("search-history", { direction: "up" })],
      [["Down"], call("search-history", { direction: "down" })],
      [["Alt c"], toggle("case-sensitivity")],
      [["Alt r"], toggle("regex")],
    ],
    renametab: [
      [["Ctrl c"], done],
      [["Esc"], call("undo-rename-tab"), to("tab")],
    ],
    renamepane: [
      [["Ctrl c"], done],
      [["Esc"], call("undo-rename-pane"), to("pane")],
    ],
    session: [
      [["d"], call("detach")],
      [["b"], call("toggle-bars"), done],
      [["<"], call("open-tab-menu"), done],
      [[">"], call("open-pane-menu"), done],
      [["]"], call("focus-host-session"), to("normal")],
      [["["], call("focus-guest-session"), to("normal")],
      [["f"], call("toggle-host-fullscreen"), to("normal")],
      [["w"], launch("session-manager"), done],
      [["c"], launch("configuration"), done],
      [["p"], launch("plugin-manager"), done],
      [["a"], launch("zellij:about"), done],
      [["s"], launch("zellij:share"), done],
      [["l"], launch("zellij:layout-manager"), done],
      [["Tab"], done, call("switch-session", { last: true })],
      [[":"], PALETTE, done],
    ],
  };
}

function tmuxKeys(done: ActionCall): Binding[] {
  return [
    [["["], to("copy")],
    [["/"], to("copy"), call("copy-move", { motion: "search-backward" })],
    [[","], to("renametab")],
    [["o"], call("focus-next-pane")],
    [["d"], call("detach")],
    [["Space"], call("next-swap-layout")],
    [["Shift e"], call("equalise-panes"), done],
    ...ARRANGEMENTS.map(
      (arrangement, at): Binding => [[`Alt ${at + 1}`], call("arrange-panes", { arrangement }), done],
    ),
    [["Ctrl b"], call("write", { bytes: [2] }), done],
    [['"'], call("new-pane", { direction: "down" }), done],
    [["%"], call("new-pane", { direction: "right" }), done],
    [["z"], call("toggle-fullscreen"), done],
    [["b"], call("toggle-bars"), done],
    [["<"], call("open-tab-menu"), done],
    [[">"], call("open-pane-menu"), done],
    [["c"], call("new-tab"), done],
    [["p"], call("go-to-previous-tab"), done],
    [["n"], call("go-to-next-tab"), done],
    ...directions((direction) => [call("move-focus", { direction }), done]),
    [["x"], call("close-pane"), done],
    [["]"], call("paste-buffer"), done],
    [["=", "#"], launch("zellij:buffers"), done],
    [["-"], call("delete-buffer"), done],
    [["w"], done, call("open-finder", { scope: "tabs" })],
    [["s"], done, call("open-finder", { scope: "sessions" })],
    [["f"], done, call("open-finder")],
    [["q"], call("display-panes"), done],
    [["Shift l"], done, call("switch-session", { last: true })],
    [["Shift f"], call("show-hints"), done],
    [[":"], PALETTE, done],
    [["`"], call("toggle-popup"), done],
    ...[..."1234567890"].map((digit, place): Binding => [[digit], call("go-to-tab", { index: place + 1 }), done]),
    [["'"], askFor("go-to-tab"), done],
    [["&"], call("close-tab"), done],
    [["."], chooseSessionFor("tab"), done],
    [[";"], call("focus-last-pane"), done],
    [["!"], call("break-pane"), done],
    [["{"], call("move-pane-backwards"), done],
    [["}"], call("move-pane"), done],
    [["m"], call("toggle-pane-in-group"), done],
    [["Shift m"], call("clear-group"), done],
    ...DIRECTION_KEYS.map(
      ([direction, , arrow]): Binding => [
        [`Ctrl ${arrow}`],
        call("resize", { change: "increase", direction, cells: 1 }),
        REPEATABLE,
        done,
      ],
    ),
    [["PageUp"], to("scroll"), call("page-scroll-up")],
    [["$"], askFor("rename-session"), done],
    [["("], call("go-to-previous-session"), done],
    [[")"], call("go-to-next-session"), done],
    [["Shift d"], launch("session-manager"), done],
    [["Shift c"], launch("configuration"), done],
    [["i", "t"], call("display-message"), done],
    [["r"], call("redraw"), done],
    [["?"], launch("zellij:key-list"), done],
  ];
}

/** Each key enters its mode, and in that mode leads back to normal. */
function modeKeys(mode: Mode, keys: Partial<Record<Mode, KeyName>>): Binding[] {
  return Object.entries(keys).map(([target, key]) => [[key], to(target === mode ? "normal" : (target as Mode))]);
}

function usualPreset(): (mode: Mode) => Binding[] {
  const done = to("normal");
  const common = commonKeys(done);
  const entering = {
    pane: "Ctrl p",
    resize: "Ctrl n",
    move: "Ctrl h",
    tab: "Ctrl t",
    scroll: "Ctrl s",
    session: "Ctrl o",
    tmux: "Ctrl b",
  };
  const own: ModeBindings = {
    pane: [[["p"], call("switch-focus")]],
    scroll: [[["s"], ...START_SEARCH]],
    search: [
      [["Ctrl s"], done],
      [["s"], ...START_SEARCH],
    ],
    tmux: tmuxKeys(done),
  };
  return (mode) => {
    const shared: Binding[] = mode === "locked" ? [] : [...LOCK_AND_QUIT, ...ALT_KEYS, ...modeKeys(mode, entering)];
    if (mode !== "locked" && mode !== "normal") shared.push([["Enter", "Esc"], done]);
    return [...shared, ...(common[mode] ?? []), ...(own[mode] ?? [])];
  };
}

/** Only Ctrl g and the Alt keys are taken from programs. */
function unlockFirstPreset(): (mode: Mode) => Binding[] {
  const done = to("locked");
  const common = commonKeys(done);
  const entering = { pane: "p", resize: "r", move: "m", tab: "t", scroll: "s", session: "o" };
  const moving = ALT_KEYS.filter(([, action]) => action?.name.startsWith("move-focus"));
  const own: ModeBindings = {
    normal: ALT_KEYS,
    locked: ALT_KEYS,
    pane: [[["Tab"], call("switch-focus")]],
    scroll: [[["f"], ...START_SEARCH], ...moving.map((binding): Binding => [...binding, done])],
    search: [[["f"], ...START_SEARCH]],
    renametab: [[["Enter"], done]],
    renamepane: [[["Enter"], done]],
  };
  return (mode) => {
    const isUnlocked = mode !== "locked" && mode !== "renametab" && mode !== "renamepane";
    const shared: Binding[] = isUnlocked ? [...LOCK_AND_QUIT, [["Enter", "Esc"], done]] : [];
    if (isUnlocked && mode !== "entersearch") shared.push(...modeKeys(mode, entering));
    return [...shared, ...(common[mode] ?? []), ...(own[mode] ?? [])];
  };
}

/** The keys of a preset, in new maps. They are typed data so that starting needs no KDL parser. */
export function defaultKeymap(
  preset: Options["keybind_preset"] = "default",
): Record<Mode, Map<KeyName, readonly ActionCall[]>> {
  const bindingsOf = preset === "default" ? usualPreset() : unlockFirstPreset();
  const entries = MODES.map((mode) => {
    const keys = new Map<KeyName, readonly ActionCall[]>();
    for (const [names, ...actions] of mode === "copy" ? COPY_KEYS : bindingsOf(mode)) {
      for (const name of names) keys.set(name, actions);
    }
    return [mode, keys];
  });
  return Object.fromEntries(entries);
}
