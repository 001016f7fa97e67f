import type { Journal } from "../../os/ipc/journal.ts";
import { scoped } from "./messages.ts";

export type Records = Pick<Journal, "get" | "has" | "put">;

/** One session's records in the journal that all of a server's sessions share. */
export function journalScope(journal: Records, sessionKey: string): Records {
  return {
    get: (name) => journal.get(scoped(sessionKey, name)),
    has: (name) => journal.has(scoped(sessionKey, name)),
    put: (name, value) => journal.put(scoped(sessionKey, name), value),
  };
}
