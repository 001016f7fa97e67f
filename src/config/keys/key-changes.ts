import type { ActionCall } from "../../protocol/action-call.ts";
import type { KeyEdit } from "./keybinds.ts";
import type { Keymap, KeyName } from "./keymap.ts";
import { MODES, type Mode } from "./modes.ts";

/** One key of one mode. With no actions, it is unbound. */
export interface KeyChange {
  mode: Mode;
  key: KeyName;
  actions?: readonly ActionCall[] | undefined;
}

/** A call's arguments, without those that are false, empty or absent. */
function meaningOf({ name, args = {} }: ActionCall): unknown {
  const isEmpty = (value: unknown): boolean => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  const given = Object.entries(args).filter(([, value]) => value !== undefined && value !== false && !isEmpty(value));
  return [name, Object.fromEntries(given)];
}

export function isSameBinding(one?: readonly ActionCall[], other?: readonly ActionCall[]): boolean {
  return Bun.deepEquals(one, other) || Bun.deepEquals(one?.map(meaningOf), other?.map(meaningOf));
}

/** The fewest changes that turn one keymap into another. */
export function keyChanges(from: Keymap, to: Keymap): KeyChange[] {
  return MODES.flatMap((mode) =>
    [...new Set([...from[mode].keys(), ...to[mode].keys()])]
      .filter((key) => !isSameBinding(from[mode].get(key), to[mode].get(key)))
      .map((key) => ({ mode, key, actions: to[mode].get(key) })),
  );
}

export function toKeyEdit({ mode, key, actions }: KeyChange): KeyEdit {
  return actions ? { modes: [mode], bind: [[key, actions]] } : { modes: [mode], unbind: [key] };
}
