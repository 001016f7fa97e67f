import type { ActionCall } from "../../protocol/action-call.ts";
import type { KeyName } from "./keymap.ts";

type CopyBinding = readonly [keys: readonly KeyName[], ...actions: ActionCall[]];

const move = (motion: string): ActionCall => ({ name: "copy-move", args: { motion } });
const select = (shape: string): ActionCall => ({ name: "copy-select", args: { shape } });

/** The keys of copy mode, after vi's. With no count before it, 0 goes to the start of the line. */
export const COPY_KEYS: readonly CopyBinding[] = [
  [["h", "Left"], move("left")],
  [["j", "Down"], move("down")],
  [["k", "Up"], move("up")],
  [["l", "Right"], move("right")],
  [["w"], move("next-word")],
  [["b"], move("previous-word")],
  [["e"], move("word-end")],
  [["Home"], move("line-start")],
  [["^"], move("first-non-blank")],
  [["$", "End"], move("line-end")],
  [["g"], move("top")],
  [["Shift g"], move("bottom")],
  [["Ctrl b", "PageUp"], move("page-up")],
  [["Ctrl f", "PageDown"], move("page-down")],
  [["Ctrl u", "u"], move("half-page-up")],
  [["Ctrl d", "d"], move("half-page-down")],
  ...[..."0123456789"].map((key, digit): CopyBinding => [[key], { name: "copy-count", args: { digit } }]),
  [["v"], select("characters")],
  [["Shift v"], select("lines")],
  [["Ctrl v"], select("block")],
  [["y", "Enter"], { name: "copy-yank" }],
  [["Esc", "q", "Ctrl c"], { name: "copy-cancel" }],
];
