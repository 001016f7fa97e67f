import type { Keymap } from "../../config/keys/keymap.ts";
import { MODES, type Mode } from "../../config/keys/modes.ts";
import { isSequence } from "../../config/keys/sequences.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { json, presented, type Shape } from "../../protocol/shape.ts";
import type { KeyTable } from "../../session/focus/prefix.ts";

export type Keybinds = readonly { mode: Mode; bindings: readonly { key: string; actions: readonly ActionCall[] }[] }[];

export const keybinds: Shape<Keybinds> = json();

export type ShownTable = { title: string; bindings: Keybinds[number]["bindings"] } | null;

export const keyTable: Shape<KeyTable | undefined> = presented(json<ShownTable>(), (table) =>
  table ? { title: table.title, bindings: [...table.keys].map(([key, actions]) => ({ key, actions })) } : null,
);

const listed = new WeakMap<Keymap, Keybinds>();

/** One keymap always gives the same object. Sequences are left out, since plugins take each name for one key. */
export function keybindsOf(keymap: Keymap): Keybinds {
  return listed.getOrInsertComputed(keymap, () =>
    MODES.map((mode) => ({
      mode,
      bindings: [...keymap[mode]].filter(([key]) => !isSequence(key)).map(([key, actions]) => ({ key, actions })),
    })),
  );
}
