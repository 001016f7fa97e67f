import type { ActionCall } from "../../protocol/action-call.ts";
import type { KeyName } from "./keymap.ts";

type CopyBinding = readonly [keys: readonly KeyName[], ...actions: ActionCall[]];

const move = (motion: string): ActionCall => ({ name: "copy-move", args: { motion } });
const select = (shape: string): ActionCall => ({ name: "copy-select", args: { shape } });
const selection = (change: string): ActionCall => ({ name: "copy-selection", args: { change } });
const prefix = (command: string): ActionCall => ({ name: "copy-prefix", args: { command } });
const digits = (modifier: string): CopyBinding[] =>
  [..."0123456789"].map((key, digit) => [[modifier + key], { name: "copy-count", args: { digit } }]);

const COMMON_KEYS: readonly CopyBinding[] = [
  [["f"], move("find-forward")],
  [["Shift f"], move("find-backward")],
  [["t"], move("till-forward")],
  [["Shift t"], move("till-backward")],
  [[";"], move("repeat-find")],
  [[","], move("reverse-find")],
  [["n"], move("repeat-search")],
  [["Shift n"], move("reverse-search")],
  [["Esc", "q", "Ctrl c"], { name: "copy-cancel" }],
];

/** After vi's. With no count before it, 0 goes to the start of the line. */
export const COPY_KEYS: readonly CopyBinding[] = [
  [["h", "Left"], move("left")],
  [["j", "Down"], move("down")],
  [["k", "Up"], move("up")],
  [["l", "Right"], move("right")],
  [["w"], move("next-word")],
  [["b"], move("previous-word")],
  [["e"], move("word-end")],
  [["Shift w"], move("next-big-word")],
  [["Shift b"], move("previous-big-word")],
  [["Shift e"], move("big-word-end")],
  [["Home"], move("line-start")],
  [["^"], move("first-non-blank")],
  [["$", "End"], move("line-end")],
  [["+"], move("next-line")],
  [["-"], move("previous-line")],
  [["}"], move("next-paragraph")],
  [["{"], move("previous-paragraph")],
  [["%"], move("matching-bracket")],
  [["g"], move("top")],
  [["Shift g"], move("bottom")],
  [["Shift h"], move("view-top")],
  [["Shift m"], move("view-middle")],
  [["Shift l"], move("view-bottom")],
  [["Ctrl b", "PageUp"], move("page-up")],
  [["Ctrl f", "PageDown"], move("page-down")],
  [["Ctrl u", "u"], move("half-page-up")],
  [["Ctrl d", "d"], move("half-page-down")],
  [["Ctrl y"], move("scroll-up")],
  [["Ctrl e"], move("scroll-down")],
  [["/"], move("search-forward")],
  [["?"], move("search-backward")],
  [["*"], move("search-word-forward")],
  [["#"], move("search-word-backward")],
  ...digits(""),
  [["i"], prefix("inner-object")],
  [["a"], prefix("outer-object")],
  [["m"], prefix("set-mark")],
  [["`"], prefix("go-to-mark")],
  [["'"], prefix("go-to-mark-line")],
  [["z"], prefix("align-view")],
  [['"'], prefix("register")],
  [["v"], select("characters")],
  [["Shift v"], select("lines")],
  [["Ctrl v"], select("block")],
  [["Space"], selection("begin")],
  [["o"], selection("other-end")],
  [["Shift o"], selection("other-side")],
  [["y"], { name: "copy-yank-motion" }],
  [["Enter", "Shift y"], { name: "copy-yank" }],
  ...COMMON_KEYS,
];

/** For `copy_mode_keys "emacs"`. */
export const EMACS_COPY_KEYS: readonly CopyBinding[] = [
  [["Ctrl b", "Left"], move("left")],
  [["Ctrl n", "Down"], move("down")],
  [["Ctrl p", "Up"], move("up")],
  [["Ctrl f", "Right"], move("right")],
  [["Alt b", "Ctrl Left"], move("previous-word")],
  [["Alt f", "Ctrl Right"], move("word-end")],
  [["Ctrl a", "Home"], move("line-start")],
  [["Alt m"], move("first-non-blank")],
  [["Ctrl e", "End"], move("line-end")],
  [["Alt }"], move("next-paragraph")],
  [["Alt {"], move("previous-paragraph")],
  [["Ctrl Alt f", "Ctrl Alt b"], move("matching-bracket")],
  [["Alt <"], move("top")],
  [["Alt >"], move("bottom")],
  [["Alt r"], move("view-middle")],
  [["Alt v", "PageUp"], move("page-up")],
  [["Ctrl v", "PageDown", "Space"], move("page-down")],
  [["Ctrl Up"], move("scroll-up")],
  [["Ctrl Down"], move("scroll-down")],
  [["Ctrl s"], move("search-forward")],
  [["Ctrl r"], move("search-backward")],
  ...digits("Alt "),
  [["Ctrl Space"], selection("begin")],
  [["Ctrl g"], selection("clear")],
  [["Alt x"], selection("other-end")],
  [["Shift r"], select("block")],
  [["Alt w", "Ctrl w", "Enter"], { name: "copy-yank" }],
  [["Ctrl k"], selection("clear"), { name: "copy-yank-motion" }, move("line-end")],
  ...COMMON_KEYS,
];
