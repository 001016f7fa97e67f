import type { Keymap } from "../../config/keys/keymap.ts";
import { MODES, type Mode } from "../../config/keys/modes.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { encodedAction, readAction } from "../zellij/action.ts";
import { ANY_SDK, inputMode, readKey, wireKey, wireKeyOf } from "./key.ts";
import { bytes, converted, list, message, type Shape, type ValueOf } from "./shape.ts";

export type Keybinds = readonly { mode: Mode; bindings: readonly { key: string; actions: readonly ActionCall[] }[] }[];

const wireKeybinds = list(
  message({
    mode: [1, inputMode],
    bindings: [2, list(message({ key: [1, wireKey], actions: [2, list(bytes)] }))],
  }),
);
type WireKeybinds = ValueOf<typeof wireKeybinds>;

/** The highest number of an action, by the minor version of the SDK. */
const LAST_ACTION: Readonly<Record<number, number>> = { 38: 79, 39: 81, 40: 84, 41: 84, 42: 86, 43: 89, 44: 103 };

/**
 * A binding that a plugin could not read is left out whole. A plugin drops all of a mode for one key that it does not
 * know, and with an action missing it would take the rest for the binding.
 */
function knownTo(minor: number, all: Keybinds): WireKeybinds {
  const known = ({
    key: name,
    actions: calls,
  }: Keybinds[number]["bindings"][number]): WireKeybinds[number]["bindings"] => {
    const key = wireKeyOf(name, minor, true);
    const actions = calls.flatMap((call) => encodedAction(call, LAST_ACTION[minor]) ?? []);
    return key && actions.length === calls.length ? [{ key, actions }] : [];
  };
  return all
    .filter(({ mode }) => mode !== "copy")
    .map(({ mode, bindings }) => ({ mode, bindings: bindings.flatMap(known) }));
}

/** Keybindings, for an SDK of that minor version. */
export function keybindsFor(minor: number): Shape<Keybinds> {
  const written = new WeakMap<Keybinds, WireKeybinds>();
  return converted(
    wireKeybinds,
    (all): Keybinds =>
      all.map(({ mode, bindings }) => ({
        mode,
        bindings: bindings.map(({ key, actions }) => ({ key: readKey(key), actions: actions.map(readAction) })),
      })),
    (all) => written.getOrInsertComputed(all, () => knownTo(minor, all)),
  );
}

export const keybinds: Shape<Keybinds> = keybindsFor(ANY_SDK);

const listed = new WeakMap<Keymap, Keybinds>();

/** One keymap always gives the same object. */
export function keybindsOf(keymap: Keymap): Keybinds {
  return listed.getOrInsertComputed(keymap, () =>
    MODES.map((mode) => ({ mode, bindings: [...keymap[mode]].map(([key, actions]) => ({ key, actions })) })),
  );
}
