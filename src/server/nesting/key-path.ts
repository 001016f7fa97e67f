import type { KeyName } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { Client } from "../../session/state.ts";

/** The fewest keys that run an action from the client's base mode. Empty if none do. */
export function keysTo(action: string, { config }: Client): KeyName[] {
  const paths = new Map<Mode, KeyName[]>([[config.baseMode, []]]);
  // A map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const [mode, path] of paths) {
    for (const [key, calls] of config.keys[mode]) {
      if (calls.some(({ name }) => name === action)) return [...path, key];
      const next = calls.length === 1 && calls[0]!.name === "switch-mode" && (calls[0]!.args?.mode as Mode);
      if (next && next in config.keys && !paths.has(next)) paths.set(next, [...path, key]);
    }
  }
  return [];
}
