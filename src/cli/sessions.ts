import { existsSync, readSync, rmSync } from "node:fs";
import type { ArgValues } from "../actions/arg.ts";
import { logPath } from "../os/log.ts";
import { isSameSession, socketPaths } from "../os/paths.ts";
import { isSaved, listSaves, removeSave } from "../os/saves.ts";
import { failed, messageOf, UserError } from "../protocol/errors.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { liveSessions, noSession, oldestFirst, requireAnswer, requireLink, unknownSession } from "./find-session.ts";
import { Link } from "./link.ts";
import { printError, printLine } from "./output.ts";
import type { LIST_ARGS } from "./session-commands.ts";

const STDIN = 0;
const MAX_ANSWER_BYTES = 256;

const AGE_UNITS = [
  ["days", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

function age(createdAt: string): string {
  let seconds = Math.max(0, Math.floor((Date.now() - Date.parse(createdAt)) / 1000));
  const parts: string[] = [];
  for (const [unit, size] of AGE_UNITS) {
    const count = Math.floor(seconds / size);
    if (count > 0) parts.push(count === 1 && unit === "days" ? "1day" : `${count}${unit}`);
    seconds %= size;
  }
  return parts.join(" ") || "0s";
}

function describe({ name, created_at, exited }: SessionInfo, colored: boolean): string {
  const paint = (code: string, text: string): string => (colored ? `\x1b[${code}m${text}\x1b[m` : text);
  const start = `${paint("32;1", name)} [Created ${paint("35;1", age(created_at))} ago] `;
  if (exited) return `${start}(${paint("31;1", "EXITED")} - attach to resurrect)`;
  return isSameSession(name, process.env.ZELLIJ_SESSION_NAME) ? `${start}(current)` : start;
}

async function allSessions(): Promise<SessionInfo[]> {
  const live = await liveSessions();
  const names = new Set(live.map(({ name }) => name));
  const exited = listSaves().flatMap(({ name, createdAt }): SessionInfo[] => {
    const created_at = new Date(createdAt).toISOString();
    return names.has(name) ? [] : [{ name, exited: true, created_at, clients: 0, server_pid: null, version: null }];
  });
  return [...live, ...exited].sort(oldestFirst);
}

export async function listSessions(args: ArgValues<typeof LIST_ARGS>): Promise<void> {
  const { noFormatting, short, reverse, live, json } = args;
  const sessions = await (live ? liveSessions() : allSessions());
  if (reverse) sessions.reverse();
  if (json) printLine(JSON.stringify(short ? sessions.map(({ name }) => name) : sessions, undefined, 2));
  else if (sessions.length === 0) throw noneActive();
  else printLine(sessions.map((session) => (short ? session.name : describe(session, !noFormatting))).join("\n"));
}

function noneActive(): UserError {
  // Scripts written for Zellij look for these very words.
  return noSession("No active zellij sessions found.");
}

async function end(link: Link): Promise<void> {
  await link.request({ name: "quit" });
  await link.gone;
}

export async function killSession(name: string): Promise<void> {
  const link = await requireLink(name);
  const session = await requireAnswer(link);
  // Former names are kept for the session's own panes. Anyone else means a session that is no longer there.
  if (link.isFormerName && !isSameSession(name, process.env.ZELLIJ_SESSION_NAME)) {
    link.close();
    throw noSession(`Session "${name}" has been renamed to "${session.name}".`, "To end it, give that name.");
  }
  // The server saves as it ends, but by then could not tell us that it has failed to.
  await link.request({ name: "save-session" }).catch((error: unknown) => {
    if (error instanceof UserError && error.code === "failed") printError(error.message);
  });
  await end(link);
}

export async function deleteSession(name: string, force: boolean): Promise<void> {
  const answering = await Link.open(name);
  const link = answering?.isFormerName ? undefined : answering;
  if (link && !force) throw failed(`Session "${name}" is running.`, "Use --force to end it and delete it.");
  if (link) {
    await requireAnswer(link);
    // Ending a session hangs up on whatever runs in it, and we may be running in it.
    process.on("SIGHUP", () => {});
    await end(link);
  }
  const remains = [...(answering ? [] : socketPaths(name)), logPath(name)].filter((path) => existsSync(path));
  if (!link && remains.length === 0 && !isSaved(name)) throw unknownSession(name);
  removeSave(name);
  for (const path of remains) rmSync(path, { force: true });
  printLine(`Session: "${name}" successfully deleted.`);
}

function readAnswer(): string {
  const answer = Buffer.alloc(MAX_ANSWER_BYTES);
  try {
    return answer.toString("utf8", 0, readSync(STDIN, answer));
  } catch {
    return "";
  }
}

/** One failure does not spare the rest. The caller's own session comes last, since the caller may end with it. */
async function forAll(
  sessions: readonly SessionInfo[],
  question: string | undefined,
  act: (name: string) => Promise<void>,
): Promise<void> {
  const names = sessions.map(({ name }) => name);
  if (question !== undefined) {
    printLine(`${question} ${names.join(", ")}? [y/N]`);
    if (!/^y(es)?$/i.test(readAnswer().trim())) throw failed("Nothing was done.", "Answer y, or give --yes.");
  }
  const own = names.find((name) => isSameSession(name, process.env.ZELLIJ_SESSION_NAME));
  const failures: string[] = [];
  for (const name of names.toSorted((a, b) => Number(a === own) - Number(b === own))) {
    await act(name).catch((error: unknown) => {
      if (!(error instanceof UserError && error.code === "no_session")) failures.push(messageOf(error));
    });
  }
  if (failures.length > 0) throw failed(failures.join("\n"));
}

export async function killAllSessions(yes: boolean): Promise<void> {
  const sessions = await liveSessions();
  if (sessions.length === 0) throw noneActive();
  await forAll(sessions, yes ? undefined : "End", killSession);
}

export async function deleteAllSessions(yes: boolean, force: boolean): Promise<void> {
  const sessions = (await allSessions()).filter(({ exited }) => exited || force);
  if (sessions.length > 0) await forAll(sessions, yes ? undefined : "Delete", (name) => deleteSession(name, force));
}
