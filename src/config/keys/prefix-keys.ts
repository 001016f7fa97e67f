// What the `prefix` option does to a keymap.

import { DIRECTIONS } from "../../layout/rect.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { REPEATABLE } from "./branches.ts";
import { defaultKeymap } from "./default-keys.ts";
import type { KeyName, ModeKeys } from "./keymap.ts";
import { capitalized, type Mode } from "./modes.ts";

const ZELLIJ_PREFIX = "Ctrl b";
/** Here a key such as Ctrl a edits the text. */
const TYPING_MODES: readonly Mode[] = ["entersearch", "renametab", "renamepane"];

/** The keys that mean one thing in Zellij's tmux mode and another in tmux. */
const TMUX_MEANINGS: readonly (readonly [KeyName, ActionCall[]])[] = [
  ["l", [{ name: "toggle-tab" }]],
  ["Ctrl o", [{ name: "rotate-panes" }]],
  ["Alt o", [{ name: "rotate-panes", args: { backwards: true } }]],
  ["Alt n", [{ name: "focus-next-attention" }]],
  ["Alt p", [{ name: "focus-next-attention" }]],
  ...DIRECTIONS.flatMap((direction): [KeyName, ActionCall[]][] => [
    [capitalized(direction), [{ name: "move-focus", args: { direction } }, REPEATABLE]],
    [
      `Alt ${capitalized(direction)}`,
      [{ name: "resize", args: { change: "increase", direction, cells: 5 } }, REPEATABLE],
    ],
  ]),
];

function entersMode(call: ActionCall | undefined, mode: Mode): boolean {
  return call?.name === "switch-mode" && call.args?.mode === mode;
}

/** The keys after the prefix. None switches to normal mode, so that each returns to the mode that it came from. */
export function prefixTable(): ModeKeys {
  const usual = [...defaultKeymap().tmux]
    .filter(([key]) => key !== ZELLIJ_PREFIX)
    .map(([key, calls]) => [key, calls.filter((call) => !entersMode(call, "normal"))] as const);
  return new Map([...usual, ...TMUX_MEANINGS]);
}

/** Binds the prefix in one mode, and gives Ctrl b back to programs. */
export function bindPrefix(keys: Map<KeyName, readonly ActionCall[]>, mode: Mode, prefix: KeyName): void {
  if (entersMode(keys.get(ZELLIJ_PREFIX)?.[0], "tmux")) keys.delete(ZELLIJ_PREFIX);
  if (mode === "tmux") keys.set(prefix, [{ name: "send-keys", args: { keys: [prefix] } }]);
  else if (!TYPING_MODES.includes(mode)) keys.set(prefix, [{ name: "switch-mode", args: { mode: "tmux" } }]);
}
