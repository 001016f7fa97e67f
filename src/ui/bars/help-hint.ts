import type { Keymap } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo } from "../../plugins/api/api.ts";
import { type Route, routesOf } from "../kit/routes.ts";
import { keyLabel, type Shortcut } from "../kit/shortcuts.ts";

const KEY_LIST = /^(?:zellij:|girih:)?key-list$/;
const PALETTE = /^(?:zellij:|girih:)?command-palette$/;

/** Finding it goes through every binding, and a bar is drawn often. */
const found = new WeakMap<Keymap, Map<Mode, Shortcut[]>>();

function opens({ actions, keys }: Route, plugin: RegExp): boolean {
  return keys !== undefined && actions.some(({ args }) => typeof args?.url === "string" && plugin.test(args.url));
}

function findHelp(keys: Keymap, mode: Mode): Shortcut[] {
  const routes = routesOf({ keys, baseMode: mode });
  const route = routes.find((each) => opens(each, KEY_LIST)) ?? routes.find((each) => opens(each, PALETTE));
  if (!route?.keys) return [];
  return [
    { name: route.keys.at(-1)!, modifiers: [], symbol: route.keys.map(keyLabel).join(" "), actions: route.actions },
  ];
}

/** The fewest keys from the client's mode to the list of keys, or else to the palette. They count as one shortcut. */
export function helpShortcuts({ keys, mode }: ModeInfo): Shortcut[] {
  return found.getOrInsertComputed(keys, () => new Map()).getOrInsertComputed(mode, () => findHelp(keys, mode));
}
