// What all who ask several sessions have in common. `girih/client` uses it too, so nothing here may need Bun.

import type { SessionInfo } from "../protocol/info.ts";

/** The sessions of a server that takes longer to list them are asked one by one. */
export const SERVER_TIMEOUT_MS = 250;
/** A server that takes longer to describe a session is stopped or stuck, and must not hold up a list. */
export const STATUS_TIMEOUT_MS = 2000;
/** Longer, since the command fails. */
export const ANSWER_TIMEOUT_MS = 5000;

export function oldestFirst(a: SessionInfo, b: SessionInfo): number {
  return Date.parse(a.created_at) - Date.parse(b.created_at);
}
