import { failed } from "../base/errors.ts";
import { type After, within } from "../base/timeout.ts";
import { statsOf } from "../os/files/stats.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { openBriefChannel } from "../rpc/brief-channel.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { RpcClient } from "../rpc/client.ts";
import { connectLocally, type LocalClient } from "../rpc/local.ts";
import { socketNames, socketPath } from "../storage/paths.ts";
import { listSaves } from "../storage/saves.ts";
import { serverSockets } from "../storage/server-sockets.ts";
import { ANSWER_TIMEOUT_MS, oldestFirst, SERVER_TIMEOUT_MS, STATUS_TIMEOUT_MS } from "./asking.ts";
import { notRunning } from "./refusals.ts";

/** A server of many sessions may take seconds to resume them. If it is stuck, its keeper replaces it within this time. */
const SHARED_SERVER_TIMEOUT_MS = 15_000;

/** A request sent to a stopped server would wait for ever, and then take effect when nobody expects it. */
export async function requireAnswer(link: RpcClient, after?: After): Promise<SessionInfo> {
  const session = await within(link.status(), ANSWER_TIMEOUT_MS, after);
  if (session) return session;
  link.close();
  const pid = await serverPidOf(link.name);
  throw failed(
    `Session "${link.name}" has not answered for ${ANSWER_TIMEOUT_MS / 1000} s, and is left as it is.`,
    pid === undefined ? undefined : `Its server is process ${pid}. If that is killed, another takes the session over.`,
  );
}

/** For a session that is to end: a server that stays silent is killed, and the one that replaces it answers. */
export async function forceAnswer(
  link: RpcClient,
  warn: (message: string) => void,
  after?: After,
): Promise<SessionInfo> {
  const status = link.status();
  const prompt = await within(status, STATUS_TIMEOUT_MS, after);
  if (prompt) return prompt;
  const { findServerPid, sharesServer } = await import("./server-pid.ts");
  const silentPid = findServerPid(link.name);
  const say = (pid: number, outcome: string): void =>
    warn(`The server of session "${link.name}", process ${pid}, was not answering and has been ${outcome}.`);
  const late = sharesServer(link.name) && (await within(status, SHARED_SERVER_TIMEOUT_MS - STATUS_TIMEOUT_MS, after));
  if (late) {
    if (silentPid !== undefined && late.server_pid !== silentPid) say(silentPid, "replaced");
    return late;
  }
  const pid = findServerPid(link.name);
  if (pid !== undefined && pid !== process.pid) {
    process.kill(pid, "SIGKILL");
    say(pid, "killed");
  }
  return requireAnswer(link, after);
}

async function serverPidOf(name: string): Promise<number | undefined> {
  return (await import("./server-pid.ts")).findServerPid(name);
}

/** Its socket was made when it started, and its lock has its server's pid. Nothing more is known. */
export async function describeSilent(name: string): Promise<SessionInfo> {
  const created = statsOf(socketPath(name))?.mtime ?? new Date();
  const server_pid = (await serverPidOf(name)) ?? null;
  return { name, exited: false, created_at: created.toISOString(), clients: 0, server_pid, version: null };
}

/** Undefined if no such session is running. */
export async function describeSession(name: string, after?: After): Promise<SessionInfo | undefined> {
  const link = await connectLocally(name);
  if (!link) return undefined;
  try {
    return (await within(link.status(), STATUS_TIMEOUT_MS, after)) ?? (await describeSilent(name));
  } catch {
    return undefined;
  } finally {
    link.close();
  }
}

/** Empty if the server has gone, is failing or is slow. */
async function sessionsAt(path: string, isBrief: boolean): Promise<SessionInfo[]> {
  const client = new RpcClient(
    path,
    async (listener, attempt) =>
      (isBrief && attempt === 0 && openBriefChannel(path, listener)) || BunChannel.open([path], listener),
  );
  const sessions = await within(client.listSessions(), SERVER_TIMEOUT_MS).catch(() => undefined);
  client.close();
  return sessions ?? [];
}

/**
 * Oldest first. It takes one request for each server, and one for each session that no server has listed.
 * `isBrief` is for a process that then exits.
 */
export async function liveSessions(isBrief = false): Promise<SessionInfo[]> {
  const asking = Promise.all(serverSockets().map((path) => sessionsAt(path, isBrief)));
  const names = socketNames();
  const sessions = new Map((await asking).flat().map((session) => [session.name, session]));
  const others = await Promise.all(names.filter((name) => !sessions.has(name)).map((name) => describeSession(name)));
  for (const session of others) if (session) sessions.set(session.name, session);
  return [...sessions.values()].sort(oldestFirst);
}

/** The sessions that have a save, other than those named. */
export function savedSessions(except: readonly string[] = []): SessionInfo[] {
  return listSaves(new Set(except)).map(({ name, createdAt }) => {
    const created_at = new Date(createdAt).toISOString();
    return { name, exited: true, created_at, clients: 0, server_pid: null, version: null };
  });
}

export async function requireLink(name: string, isBrief = false): Promise<LocalClient> {
  const link = await connectLocally(name, isBrief);
  if (link) return link;
  throw await notRunning(name);
}
