// The prefix and the user's own modes. Both are `tmux` mode, with different keys, and both lead back to where they
// were entered from.

import type { ModeKeys, UserMode } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import { keyName } from "../../input/key.ts";
import type { Client, Session } from "../state.ts";
import { focusedPane } from "./focus.ts";
import { keymapOf } from "./popup-keys.ts";

function isResting({ config }: Client, mode: Mode): boolean {
  return mode === "normal" || mode === "locked" || mode === config.baseMode;
}

/** Puts a client in `tmux` mode, with the keys of the prefix or else of one of its own modes. */
export function startPrefix(session: Session, client: Client, userMode?: string): void {
  const { mode, config, detour } = client;
  const isLocked = mode === "locked" || detour?.isLocked === true;
  // Zellij's Ctrl b does not lead back to a mode such as `pane`.
  const returns = mode !== "tmux" && (isResting(client, mode) || config.options.prefix !== undefined);
  const from = mode === "tmux" && detour ? detour.from : returns ? mode : config.baseMode;
  const paneId = mode === "tmux" ? detour?.paneId : focusedPane(session, client)?.id;
  client.detour = { from, paneId, isLocked, userMode };
  client.mode = "tmux";
}

/** A mode such as `copy` belongs to its pane, so it is not taken up again once the focus has moved. */
export function endPrefix(session: Session, client: Client): void {
  const { detour, config } = client;
  const returns = detour && (isResting(client, detour.from) || detour.paneId === focusedPane(session, client)?.id);
  client.mode = returns ? detour.from : config.baseMode;
}

/** Locks again when what began with the prefix in locked mode is over, be it one key or a whole search. */
export function settleDetour(client: Client): void {
  const { detour, mode, config, lastReconciled } = client;
  if (!detour) return;
  // Cancelling a rename goes to tab mode, where the next letters typed would be commands.
  if (mode === "tab" && lastReconciled?.mode === "renametab" && config.options.prefix) client.mode = config.baseMode;
  if (!isResting(client, client.mode)) return;
  if (detour.isLocked) client.mode = "locked";
  client.detour = undefined;
}

/** The mode that the prefix only interrupts, and whose search or copy cursor therefore stays. */
export function modeUnderPrefix({ mode, detour }: Client): Mode {
  return mode === "tmux" && detour ? detour.from : mode;
}

export function userModeOf({ mode, detour, config }: Client): UserMode | undefined {
  return mode === "tmux" && detour?.userMode !== undefined ? config.userModes.get(detour.userMode) : undefined;
}

/** The bindings that the client's next key is looked up in. */
export function keysInForce(client: Client): ModeKeys {
  return client.sequence?.keys ?? userModeOf(client)?.keys ?? keymapOf(client)[client.mode];
}

/** Keys that the bars have no hints of their own for: a user's mode, or the rest of a sequence. */
export interface KeyTable {
  title: string;
  keys: ModeKeys;
}

export function keyTableOf(client: Client): KeyTable | undefined {
  const { sequence } = client;
  if (sequence) return { title: sequence.typed.map(keyName).join(" "), keys: sequence.keys };
  const mode = userModeOf(client);
  return mode && { title: mode.name.toUpperCase(), keys: mode.keys };
}
