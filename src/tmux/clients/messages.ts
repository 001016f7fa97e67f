// The log that `show-messages` prints.

import type { TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";

const MAX_MESSAGE_LENGTH = 1024;

interface Message {
  at: number;
  text: string;
}

const logs = new WeakMap<TmuxServer, Set<Message>>();

/** Oldest first. */
export function messagesOf(server: TmuxServer): Set<Message> {
  return logs.getOrInsertComputed(server, () => new Set());
}

export function logMessage(server: TmuxServer, text: string): void {
  const log = messagesOf(server).add({ at: Date.now(), text: text.slice(0, MAX_MESSAGE_LENGTH) });
  const limit = option(server, "message-limit");
  for (const message of log) {
    if (log.size <= limit) break;
    log.delete(message);
  }
}
