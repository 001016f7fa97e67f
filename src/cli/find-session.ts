import { socketNames, socketPath, statsOf } from "../os/paths.ts";
import { failed, UserError } from "../protocol/errors.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { Link } from "./link.ts";

/** A server that takes longer to describe itself is stopped or stuck, and must not hold up the listing. */
const STATUS_TIMEOUT_MS = 2000;
/** Longer, since the command fails. */
const ANSWER_TIMEOUT_MS = 5000;

export function noSession(message: string, hint?: string): UserError {
  return new UserError({ code: "no_session", message, hint });
}

export function unknownSession(name: string): UserError {
  return noSession(`There is no session named ${JSON.stringify(name)}.`, "Run `girih list-sessions` to see them.");
}

export async function notRunning(name: string): Promise<UserError> {
  if (!(await import("../os/saves.ts")).isSaved(name)) return unknownSession(name);
  return noSession(`Session ${JSON.stringify(name)} has exited.`, `\`girih attach ${name}\` resurrects it.`);
}

/** Undefined if the server is silent for that long. */
async function statusWithin(link: Link, limitMs: number): Promise<SessionInfo | undefined> {
  const silent = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => silent.resolve(undefined), limitMs);
  try {
    return await Promise.race([link.status(), silent.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** A request sent to a stopped server would wait for ever, and then take effect when nobody expects it. */
export async function requireAnswer(link: Link): Promise<SessionInfo> {
  const session = await statusWithin(link, ANSWER_TIMEOUT_MS);
  if (session) return session;
  link.close();
  throw failed(
    `Session "${link.name}" has not answered for ${ANSWER_TIMEOUT_MS / 1000} s, and is left as it is.`,
    "If its server is stuck, end that process with `kill -9`: another takes the session over.",
  );
}

/** Its socket was made when it started, and nothing more is known. */
function describeSilent(name: string): SessionInfo {
  const created = statsOf(socketPath(name))?.mtime ?? new Date();
  return { name, exited: false, created_at: created.toISOString(), clients: 0, server_pid: null, version: null };
}

export async function describeSession(name: string): Promise<SessionInfo | undefined> {
  const link = await Link.open(name);
  if (!link) return undefined;
  try {
    return (await statusWithin(link, STATUS_TIMEOUT_MS)) ?? describeSilent(name);
  } catch {
    return undefined;
  } finally {
    link.close();
  }
}

export function oldestFirst(a: SessionInfo, b: SessionInfo): number {
  return Date.parse(a.created_at) - Date.parse(b.created_at);
}

/** Oldest first. */
export async function liveSessions(): Promise<SessionInfo[]> {
  const sessions = await Promise.all(socketNames().map(describeSession));
  return sessions.filter((session) => session !== undefined).sort(oldestFirst);
}

export function onlySession(sessions: readonly SessionInfo[], remedy: string): string {
  if (sessions.length === 1) return sessions[0]!.name;
  if (sessions.length === 0) throw noSession("There is no active session!", "Start one with `girih`.");
  throw noSession(`There are several sessions: ${sessions.map(({ name }) => name).join(", ")}.`, remedy);
}

export async function requireLink(name: string): Promise<Link> {
  const link = await Link.open(name);
  if (link) return link;
  throw await notRunning(name);
}

/** The session that is named, else the one that the caller is in, else the only one. Never another in its place. */
export async function linkToTarget(named: string | undefined): Promise<Link> {
  const name =
    named ?? (process.env.ZELLIJ_SESSION_NAME || onlySession(await liveSessions(), "Choose one with --session."));
  return requireLink(name);
}
