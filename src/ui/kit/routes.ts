import { branchesOf } from "../../config/keys/branches.ts";
import type { KeyName } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo } from "../../plugins/api/api.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { keyLabel } from "./shortcuts.ts";

/** A binding, and the keys to press for it from the base mode. */
export interface Route {
  mode: Mode;
  actions: readonly ActionCall[];
  /** Undefined if no key leads to its mode. */
  keys: readonly KeyName[] | undefined;
}

export function modeEntered(actions: readonly ActionCall[]): Mode | undefined {
  return actions.findLast(({ name }) => name === "switch-mode")?.args?.mode as Mode | undefined;
}

/** Every binding, or each of its branches, those that take the fewest keys first. */
export function routesOf({ keys, baseMode }: Pick<ModeInfo, "keys" | "baseMode">): Route[] {
  const ways = new Map<Mode, readonly KeyName[]>([[baseMode, []]]);
  // The loop also visits the modes that it adds, nearest first.
  for (const [mode, way] of ways) {
    for (const [key, actions] of keys[mode]) {
      const next = modeEntered(actions);
      if (next && !ways.has(next)) ways.set(next, [...way, key]);
    }
  }
  return [...new Set([...ways.keys(), ...(Object.keys(keys) as Mode[])])].flatMap((mode) => {
    const way = ways.get(mode);
    return [...keys[mode]].flatMap(([key, calls]) =>
      branchesOf(calls).map(({ actions }) => ({ mode, actions, keys: way && [...way, key] })),
    );
  });
}

/** `Ctrl p › n`. */
export function routeLabel({ keys = [] }: Route): string {
  return keys.map(keyLabel).join(" › ");
}
