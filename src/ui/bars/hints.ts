import type { ModeKeys } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo } from "../../plugins/api/api.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { findShortcuts, type Shortcut, switchTo } from "../kit/shortcuts.ts";

/** A label for the keys of some actions. It is shown only while at least one of them is bound. */
export interface Hint {
  label: string;
  short: string;
  actions: readonly ActionCall[];
}

export interface BoundHint extends Hint {
  shortcuts: readonly Shortcut[];
}

/** A label with its short form after a bar, if it has one. */
function hint(labels: string, ...actions: (ActionCall | string)[]): Hint {
  const [label = "", short = label] = labels.split("|");
  return { label, short, actions: actions.map((action) => (typeof action === "string" ? { name: action } : action)) };
}

function call(name: string, args: NonNullable<ActionCall["args"]>): ActionCall {
  return { name, args };
}

function everyWay(name: string, args?: ActionCall["args"]): ActionCall[] {
  return ["left", "down", "up", "right"].map((direction) => call(name, { ...args, direction }));
}

function newPane(args?: ActionCall["args"]): ActionCall {
  return call("new-pane", { direction: undefined, stacked: undefined, floating: undefined, ...args });
}

function plugin(url: string): ActionCall {
  return call("launch-or-focus-plugin", { url });
}

function resizeAllRound(): ActionCall[] {
  return ["increase", "decrease"].map((change) => call("resize", { change, direction: undefined }));
}

/** What the bar calls each mode while the client is in it. */
export const MODE_TITLES: Readonly<Record<Mode, string>> = {
  normal: "NORMAL",
  locked: "LOCKED",
  pane: "PANE",
  tab: "TAB",
  resize: "RESIZE",
  move: "MOVE",
  scroll: "SEARCH",
  search: "SEARCHING",
  entersearch: "ENTERING SEARCH TERM",
  renametab: "RENAMING TAB",
  renamepane: "RENAMING PANE",
  session: "SESSION",
  tmux: "TMUX",
  prompt: "PROMPT",
  copy: "COPY",
};

const MENU_MODES: readonly Mode[] = ["pane", "tab", "resize", "move", "scroll", "session"];

/** The ways out of normal or locked mode. Tmux mode is listed only where it is the way to manage panes. */
export function menuHints(keys: ModeKeys): Hint[] {
  const withTmux = findShortcuts(keys, [switchTo("pane")]).length === 0;
  const modes: readonly Mode[] = withTmux ? [...MENU_MODES, "tmux"] : MENU_MODES;
  return [...modes.map((mode) => hint(MODE_TITLES[mode], switchTo(mode))), hint("QUIT", "quit")];
}

export function newPaneHint(): Hint {
  return hint("New Pane", newPane());
}

/** What works without entering a mode, as shown at the right end. */
export function quickHints(): Hint[] {
  const focus = everyWay("move-focus").flatMap((action) => [action, { ...action, name: "move-focus-or-tab" }]);
  return [
    newPaneHint(),
    hint("Change Focus", ...focus),
    hint("Resize", ...resizeAllRound()),
    hint("Floating", "toggle-floating-panes"),
  ];
}

/** What adds panes to the group. It takes the place of the quick hints while there is one. */
export function groupHints(): Hint[] {
  return [hint("Toggle", "toggle-pane-in-group"), hint("Follow Focus", "toggle-group-marking")];
}

function motions(...names: string[]): ActionCall[] {
  return names.map((motion) => call("copy-move", { motion }));
}

function splitHints(): Hint[] {
  return [
    hint("Split Right|Right", newPane({ direction: "right" })),
    hint("Split Down|Down", newPane({ direction: "down" })),
  ];
}

function scrollHints(): Hint[] {
  return [
    hint("Enter search term|Search", "search-input", switchTo("entersearch")),
    hint("Scroll", "scroll-down", "scroll-up"),
    hint("Scroll page|Page", "page-scroll-down", "page-scroll-up"),
    hint("Scroll half page|Half", "half-page-scroll-down", "half-page-scroll-up"),
  ];
}

/** Each mode's hints, most useful first. `leave` is the action that leaves the mode. */
const MODE_HINTS: Readonly<Record<Exclude<Mode, "normal" | "locked">, (leave: ActionCall) => Hint[]>> = {
  pane: (leave) => [
    hint("New", newPane()),
    hint("Change Focus|Move", ...everyWay("move-focus")),
    hint("Close", "close-pane"),
    hint("Rename", "pane-name-input", switchTo("renamepane")),
    hint("Toggle Fullscreen|Fullscreen", "toggle-fullscreen"),
    hint("Toggle Floating|Floating", "toggle-floating-panes"),
    hint("Toggle Embed|Embed", "toggle-pane-embed-or-floating"),
    ...splitHints(),
    hint("Stack", newPane({ stacked: true })),
    hint("Select pane|Select", leave),
  ],
  tab: (leave) => [
    hint("New", "new-tab"),
    hint("Change focus|Move", "go-to-previous-tab", "go-to-next-tab"),
    hint("Close", "close-tab"),
    hint("Rename", "tab-name-input", switchTo("renametab")),
    hint("Sync", "toggle-active-sync-tab"),
    hint("Break pane to new tab|Break out", "break-pane"),
    hint("Break pane left/right|Break", "break-pane-left", "break-pane-right"),
    hint("Toggle", "toggle-tab"),
    hint("Select pane|Select", leave),
  ],
  resize: (leave) => [
    hint("Increase/Decrease size|Size", ...resizeAllRound()),
    hint("Increase to|Increase", ...everyWay("resize", { change: "increase" })),
    hint("Decrease from|Decrease", ...everyWay("resize", { change: "decrease" })),
    hint("Select pane|Select", leave),
  ],
  move: (leave) => [
    hint("Switch Location|Move", ...everyWay("move-pane")),
    hint("Next place|Next", call("move-pane", { direction: undefined })),
    hint("Previous place|Previous", "move-pane-backwards"),
    hint("When done|Back", leave),
  ],
  scroll: (leave) => [
    ...scrollHints(),
    hint("Edit scrollback|Edit", "edit-scrollback"),
    hint("Select text|Copy", switchTo("copy")),
    hint("Scroll commands|Commands", "scroll-to-previous-prompt", "scroll-to-next-prompt"),
    hint("Select pane|Select", leave),
  ],
  search: () => [
    hint("Search down|Down", call("search", { direction: "down" })),
    hint("Search up|Up", call("search", { direction: "up" })),
    hint("Case sensitive|Case", call("search-toggle-option", { option: "case-sensitivity" })),
    hint("Wrap", call("search-toggle-option", { option: "wrap" })),
    hint("Whole words|Whole", call("search-toggle-option", { option: "whole-word" })),
    hint("Regex", call("search-toggle-option", { option: "regex" })),
    hint("Select text|Copy", switchTo("copy")),
    hint("Copy match|Match", "copy-match"),
    ...scrollHints(),
  ],
  copy: () => [
    hint("Select", call("copy-select", { shape: "characters" })),
    hint("Copy", "copy-yank"),
    hint("Cancel", "copy-cancel"),
    hint("Move", ...motions("left", "down", "up", "right")),
    hint("Select lines|Lines", call("copy-select", { shape: "lines" })),
    hint("Select block|Block", call("copy-select", { shape: "block" })),
    hint("Start selection|Start", call("copy-selection", { change: "begin" })),
    hint("Search", ...motions("search-forward", "search-backward")),
    hint("By word|Word", ...motions("next-word", "previous-word", "word-end")),
    hint("Line start/end|Line", ...motions("first-non-blank", "line-end")),
    hint("Top/Bottom|Ends", ...motions("top", "bottom")),
    hint("By page|Page", ...motions("page-down", "page-up")),
  ],
  entersearch: () => [hint("When done|Done", switchTo("search")), hint("Cancel", switchTo("scroll"), "search-input")],
  renametab: (leave) => [hint("When done|Done", leave), hint("Cancel", "undo-rename-tab")],
  renamepane: (leave) => [hint("When done|Done", leave), hint("Cancel", "undo-rename-pane")],
  session: (leave) => [
    hint("Detach", "detach"),
    hint("Session Manager|Manager", plugin("session-manager")),
    hint("Share", plugin("share")),
    hint("Configure|Config", plugin("configuration")),
    hint("Layout Manager|Layouts", plugin("layout-manager")),
    hint("Plugin Manager|Plugins", plugin("plugin-manager")),
    hint("About", plugin("about")),
    hint("Commands", plugin("command-palette")),
    hint("Hide bars|Bars", "toggle-bars"),
    hint("Select pane|Select", leave),
  ],
  tmux: (leave) => [
    // The table is far too long for a row, so the way to all of it comes first.
    hint("Help", plugin("key-list")),
    ...splitHints(),
    hint("New tab|Tab", "new-tab"),
    hint("Detach", "detach"),
    hint("Move focus|Move", ...everyWay("move-focus")),
    hint("Fullscreen", "toggle-fullscreen"),
    hint("Close", "close-pane"),
    hint("Menu", "open-pane-menu"),
    hint("Rename tab|Rename", "tab-name-input", switchTo("renametab")),
    hint("Previous tab|Previous", "go-to-previous-tab"),
    hint("Next tab|Next", "go-to-next-tab"),
    hint("Select pane|Select", leave),
  ],
  prompt: (leave) => [hint("Yes", "confirm"), hint("No", "deny"), hint("Cancel", leave)],
};

/** The hints that have keys, with those keys. */
export function bindHints(keys: ModeKeys, hints: readonly Hint[]): BoundHint[] {
  return hints
    .map((each) => ({ ...each, shortcuts: findShortcuts(keys, each.actions) }))
    .filter(({ shortcuts }) => shortcuts.length > 0);
}

export function modeHints({ keys, baseMode }: ModeInfo, mode: keyof typeof MODE_HINTS): BoundHint[] {
  // A keymap need not lead back to the mode that the session starts in.
  const exits = [baseMode, "normal", "locked"] as const;
  const leave = exits.find((exit) => findShortcuts(keys[mode], [switchTo(exit)]).length > 0) ?? baseMode;
  return bindHints(keys[mode], MODE_HINTS[mode](switchTo(leave)));
}
