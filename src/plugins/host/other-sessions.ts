import type { After } from "../../base/timeout.ts";
import { exitedSessions } from "../../directory/query.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { Session } from "../../session/state.ts";
import { socketNames } from "../../storage/paths.ts";
import { savesFolder } from "../../storage/saves.ts";
import type { PluginServices } from "./services.ts";

/** How often the other sessions are asked while someone is looking at a list of them. */
export const POLL_MS = 1000;

/** Rejects if a folder of sockets has hung. Otherwise those sockets may be connected to, straight after. */
export async function otherNames(session: Session): Promise<string[]> {
  await session.files.ownFoldersAnswer();
  return socketNames().filter((name) => name !== session.name);
}

export function exitedOthers({ files }: PluginServices, live: readonly { name: string }[]): Promise<SessionInfo[]> {
  return files.run(
    savesFolder(),
    exitedSessions,
    live.map(({ name }) => ({ name })),
  );
}

/** The roster needs the server's timers to give up on a session that does not answer. */
export function timersOf(session: Session): After {
  return (milliseconds, run) => session.scheduler.after(milliseconds, run);
}
