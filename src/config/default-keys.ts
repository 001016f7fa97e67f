import type { Direction } from "../layout/rect.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { Keymap, KeyName } from "./keymap.ts";
import { MODES, type Mode } from "./modes.ts";

type Binding = readonly [keys: readonly KeyName[], ...actions: ActionCall[]];

const call = (name: string, args?: ActionCall["args"]): ActionCall => (args ? { name, args } : { name });
const to = (mode: Mode): ActionCall => call("switch-mode", { mode });
const done = to("normal");

const DIRECTION_KEYS: readonly (readonly [Direction, letter: string, arrow: string])[] = [
  ["left", "h", "Left"],
  ["down", "j", "Down"],
  ["up", "k", "Up"],
  ["right", "l", "Right"],
];

function directions(actions: (direction: Direction) => ActionCall[]): Binding[] {
  return DIRECTION_KEYS.map(([direction, letter, arrow]) => [[letter, arrow], ...actions(direction)]);
}

const MODE_KEYS: readonly (readonly [KeyName, Mode])[] = [
  ["Ctrl p", "pane"],
  ["Ctrl n", "resize"],
  ["Ctrl h", "move"],
  ["Ctrl t", "tab"],
  ["Ctrl s", "scroll"],
  ["Ctrl o", "session"],
  ["Ctrl b", "tmux"],
];

const UNLOCKED: readonly Binding[] = [
  [["Ctrl g"], to("locked")],
  [["Ctrl q"], call("quit")],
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
];

const SCROLLING: readonly Binding[] = [
  [["j", "Down"], call("scroll-down")],
  [["k", "Up"], call("scroll-up")],
  [["Ctrl f", "PageDown", "Right", "l"], call("page-scroll-down")],
  [["Ctrl b", "PageUp", "Left", "h"], call("page-scroll-up")],
  [["d"], call("half-page-scroll-down")],
  [["u"], call("half-page-scroll-up")],
  [["Ctrl c"], call("scroll-to-bottom"), done],
  [["Ctrl s"], done],
];

const OWN_KEYS: Partial<Record<Mode, readonly Binding[]>> = {
  locked: [[["Ctrl g"], done]],
  pane: [
    ...directions((direction) => [call("move-focus", { direction })]),
    [["p"], call("switch-focus")],
    [[";"], call("focus-last-pane")],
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
    [["["], call("break-pane-left"), done],
    [["]"], call("break-pane-right"), done],
    ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((index): Binding => [[`${index}`], call("go-to-tab", { index }), done]),
  ],
  scroll: SCROLLING,
  search: SCROLLING,
  renametab: [
    [["Ctrl c"], done],
    [["Esc"], call("undo-rename-tab"), to("tab")],
  ],
  renamepane: [
    [["Ctrl c"], done],
    [["Esc"], call("undo-rename-pane"), to("pane")],
  ],
  session: [[["d"], call("detach")]],
  tmux: [
    [["["], to("scroll")],
    [[","], to("renametab")],
    [["o"], call("focus-next-pane")],
    [["d"], call("detach")],
    [["Space"], call("next-swap-layout")],
    [["Ctrl b"], call("write", { bytes: [2] }), done],
    [['"'], call("new-pane", { direction: "down" }), done],
    [["%"], call("new-pane", { direction: "right" }), done],
    [["z"], call("toggle-fullscreen"), done],
    [["c"], call("new-tab"), done],
    [["p"], call("go-to-previous-tab"), done],
    [["n"], call("go-to-next-tab"), done],
    ...directions((direction) => [call("move-focus", { direction }), done]),
    [["x"], call("close-pane"), done],
  ],
};

function sharedKeys(mode: Mode): Binding[] {
  if (mode === "locked") return [];
  const modeKeys = MODE_KEYS.map(([key, target]): Binding => [[key], target === mode ? done : to(target)]);
  const leaving: Binding[] = mode === "normal" ? [] : [[["Enter", "Esc"], done]];
  return [...UNLOCKED, ...modeKeys, ...leaving];
}

/** Zellij's default keys. They are typed data so that starting needs no KDL parser. */
export function defaultKeymap(): Keymap {
  const entries = MODES.map((mode) => {
    const keys = new Map<KeyName, ActionCall[]>();
    for (const [names, ...actions] of [...sharedKeys(mode), ...(OWN_KEYS[mode] ?? [])]) {
      for (const name of names) keys.set(name, actions);
    }
    return [mode, keys];
  });
  return Object.fromEntries(entries) as Keymap;
}
