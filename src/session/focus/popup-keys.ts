import type { Keymap, KeyName, ModeKeys } from "../../config/keys/keymap.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Client, Pane } from "../state.ts";

/** The name of the popup that `toggle-popup` means when it is given none. */
export const SCRATCH = "scratch";

function isPrefix({ name, args }: ActionCall): boolean {
  return name === "switch-mode" && args?.mode === "tmux";
}

function isToggle({ name }: ActionCall): boolean {
  return name === "toggle-popup";
}

const inPopup = new WeakMap<Keymap, Keymap>();

/**
 * A client's keys. While it is in a popup, normal mode has only the prefix and the keys that toggle a popup. Those
 * toggle in locked mode too, or `autolock` would keep an editor's popup from being hidden. Without a prefix, normal
 * mode keeps all its keys, since they are the only way out.
 */
export function keymapOf({ config: { keys }, lastReconciled }: Client): Keymap {
  if (!lastReconciled?.pane?.popup) return keys;
  return inPopup.getOrInsertComputed(keys, () => ({
    ...keys,
    normal: keyFor(keys.normal, isPrefix)
      ? new Map([...keys.normal].filter(([, calls]) => calls.some(isPrefix) || calls.some(isToggle)))
      : keys.normal,
    locked: new Map([...keys.normal.entries().filter(([, calls]) => calls.some(isToggle)), ...keys.locked]),
  }));
}

function keyFor(keys: ModeKeys, isWanted: (call: ActionCall) => boolean): KeyName | undefined {
  return keys.entries().find(([, calls]) => calls.some(isWanted))?.[0];
}

/** The way out of a popup, for its frame, since the usual keys go to its program. A held pane has hints of its own. */
export function popupHint(client: Client, { popup, held }: Pane): string | undefined {
  if (!popup || held) return undefined;
  const keys = keymapOf(client);
  const [resting, isNamed] = [
    keys[client.mode === "locked" ? "locked" : client.config.baseMode],
    popup.name !== undefined,
  ];
  const leaves = ({ name, args }: ActionCall): boolean =>
    isNamed ? name === "toggle-popup" && (args?.name ?? SCRATCH) === popup.name : name === "close-pane";
  const [prefix, after] = [keyFor(resting, isPrefix), keyFor(keys.tmux, leaves)];
  const way = keyFor(resting, leaves) ?? (prefix && after && `${prefix}> <${after}`);
  return way && `<${way}> ${isNamed ? "hide" : "close"}`;
}
