import type { SessionEntry } from "../../protocol/directory.ts";
import type { Session } from "../../session/state.ts";

/** Just after a rename, the directory still has the session under its old name. */
export function othersThan(session: Session, live: readonly SessionEntry[]): SessionEntry[] {
  const isOwn = ({ server_pid, created_at }: SessionEntry): boolean =>
    server_pid === process.pid && Date.parse(created_at) === session.createdAt;
  const own = live.find(({ name }) => name === session.name) ?? live.find(isOwn);
  return live.filter((entry) => entry !== own);
}
