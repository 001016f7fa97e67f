import { createConnection, type Socket } from "node:net";
import { socketNames, socketPaths } from "../os/paths.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { notRunning, onlySession } from "../roster/refusals.ts";
import { toGirihError } from "./error.ts";

function dialPath(path: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = createConnection(path, () => resolve(socket));
    // A later error also closes the socket, which is what its user watches for.
    socket.on("error", () => resolve(undefined));
  });
}

async function tryDial(session: string): Promise<Socket | undefined> {
  let socket: Socket | undefined;
  for (const path of socketPaths(session)) socket ??= await dialPath(path);
  return socket;
}

export async function dial(session: string): Promise<Socket> {
  try {
    const socket = await tryDial(session);
    if (socket) return socket;
    throw await notRunning(session);
  } catch (error) {
    throw toGirihError(error);
  }
}

/** The session that the caller is in, else the only one. */
export async function usualSession(): Promise<string> {
  if (process.env.ZELLIJ_SESSION_NAME) return process.env.ZELLIJ_SESSION_NAME;
  try {
    const live: Pick<SessionInfo, "name">[] = [];
    for (const name of socketNames()) if ((await tryDial(name))?.destroy()) live.push({ name });
    return onlySession(live as SessionInfo[], "Choose one with `session`.");
  } catch (error) {
    throw toGirihError(error);
  }
}
