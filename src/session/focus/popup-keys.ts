import type { Keymap } from "../../config/keys/keymap.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Client } from "../state.ts";

function worksInPopup({ name, args }: ActionCall): boolean {
  return name === "toggle-popup" || (name === "switch-mode" && args?.mode === "tmux");
}

const inPopup = new WeakMap<Keymap, Keymap>();

/** A client's keys. While it is in a popup, normal mode has only the prefix and the keys that toggle a popup. */
export function keymapOf({ config: { keys }, lastReconciled }: Client): Keymap {
  if (!lastReconciled?.pane?.popup) return keys;
  return inPopup.getOrInsertComputed(keys, () => ({
    ...keys,
    normal: new Map([...keys.normal].filter(([, calls]) => calls.some(worksInPopup))),
  }));
}
