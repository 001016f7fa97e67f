// `list-sessions`. Tools call it in a loop, so it loads nothing that ends or deletes a session.

import type { ArgValues } from "../actions/core/arg.ts";
import type { UserError } from "../base/errors.ts";
import { oldestFirst } from "../directory/asking.ts";
import { noSession } from "../directory/refusals.ts";
import { liveSessions, savedSessions } from "../directory/sessions.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { ownSessionName } from "../rpc/own-session.ts";
import { isSameSession } from "../storage/paths.ts";
import { printLine } from "./output.ts";
import type { LIST_ARGS } from "./session-args.ts";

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

function describe(session: SessionInfo, colored: boolean, current: string | undefined): string {
  const { name, created_at, exited, web_watchers: watchers } = session;
  const paint = (code: string, text: string): string => (colored ? `\x1b[${code}m${text}\x1b[m` : text);
  const watched = watchers ? `(${paint("31;1", `${watchers} watching`)}) ` : "";
  const start = `${paint("32;1", name)} [Created ${paint("35;1", age(created_at))} ago] ${watched}`;
  if (exited) return `${start}(${paint("31;1", "EXITED")} - attach to resurrect)`;
  return name === current ? `${start}(current)` : start;
}

/** Running and exited, oldest first. */
export async function allSessions(isBrief = false): Promise<SessionInfo[]> {
  const live = await liveSessions(isBrief);
  return [...live, ...savedSessions(live.map(({ name }) => name))].sort(oldestFirst);
}

export async function listSessions(args: ArgValues<typeof LIST_ARGS>): Promise<void> {
  const { noFormatting, short, reverse, live, json } = args;
  const sessions = await (live ? liveSessions(true) : allSessions(true));
  if (reverse) sessions.reverse();
  if (json) printLine(JSON.stringify(short ? sessions.map(({ name }) => name) : sessions, undefined, 2));
  else if (sessions.length === 0) throw noneActive();
  else {
    const names = sessions.map(({ name }) => name);
    const current = short ? undefined : currentAmong(sessions, await ownSessionName(BunChannel.open));
    printLine((short ? names : sessions.map((session) => describe(session, !noFormatting, current))).join("\n"));
  }
}

/** The files are looked at only if the caller's session has been renamed since its pane started. */
function currentAmong(sessions: readonly SessionInfo[], own: string | undefined): string | undefined {
  const live = sessions.flatMap(({ name, exited }) => (exited ? [] : name));
  return live.find((name) => name === own) ?? live.find((name) => isSameSession(name, own));
}

export function noneActive(): UserError {
  // Scripts written for Zellij look for these very words.
  return noSession("No active zellij sessions found.");
}
