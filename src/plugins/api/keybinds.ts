import type { Keymap } from "../../config/keys/keymap.ts";
import { MODES, type Mode } from "../../config/keys/modes.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { json, type Shape } from "../../protocol/shape.ts";

export type Keybinds = readonly { mode: Mode; bindings: readonly { key: string; actions: readonly ActionCall[] }[] }[];

export const keybinds: Shape<Keybinds> = json();

const listed = new WeakMap<Keymap, Keybinds>();

/** One keymap always gives the same object. */
export function keybindsOf(keymap: Keymap): Keybinds {
  return listed.getOrInsertComputed(keymap, () =>
    MODES.map((mode) => ({ mode, bindings: [...keymap[mode]].map(([key, actions]) => ({ key, actions })) })),
  );
}
