import { existsSync, rmSync } from "node:fs";
import type { ArgValues } from "../actions/arg.ts";
import { logPath } from "../os/log.ts";
import { socketPath } from "../os/paths.ts";
import { failed } from "../protocol/errors.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { LIST_ARGS } from "./session-commands.ts";
import { liveSessions, noSession, requireLink, unknownSession } from "./find-session.ts";
import { Link } from "./link.ts";
import { printLine } from "./output.ts";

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

function describe({ name, created_at }: SessionInfo, colored: boolean): string {
  const paint = (code: string, text: string): string => (colored ? `\x1b[${code}m${text}\x1b[m` : text);
  const suffix = name === process.env.ZELLIJ_SESSION_NAME ? "(current)" : "";
  return `${paint("32;1", name)} [Created ${paint("35;1", age(created_at))} ago] ${suffix}`;
}

export async function listSessions({ noFormatting, short, reverse, json }: ArgValues<typeof LIST_ARGS>): Promise<void> {
  const sessions = await liveSessions();
  if (reverse) sessions.reverse();
  if (json) printLine(JSON.stringify(sessions, undefined, 2));
  else if (sessions.length === 0) throw noSession("No active girih sessions found.");
  else printLine(sessions.map((session) => (short ? session.name : describe(session, !noFormatting))).join("\n"));
}

async function end(link: Link): Promise<void> {
  await link.request({ name: "quit" });
  await link.gone;
}

export async function killSession(name: string): Promise<void> {
  await end(await requireLink(name));
}

export async function deleteSession(name: string, force: boolean): Promise<void> {
  const link = await Link.open(name);
  if (link && !force) throw failed(`Session "${name}" is running.`, "Use --force to end it and delete it.");
  if (link) await end(link);
  const remains = [socketPath(name), logPath(name)].filter((path) => existsSync(path));
  if (!link && remains.length === 0) throw unknownSession(name);
  for (const path of remains) rmSync(path, { force: true });
  printLine(`Session: "${name}" successfully deleted.`);
}
