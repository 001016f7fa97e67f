// The commands that end and delete sessions.

import { failed } from "../base/errors.ts";
import { endSession, forEachSession, removeSession } from "../directory/removal.ts";
import { liveSessions } from "../directory/sessions.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { ownSessionName } from "../rpc/own-session.ts";
import { confirm } from "./confirm.ts";
import { allSessions, noneActive } from "./list-sessions.ts";
import { printError, printLine } from "./output.ts";

export function killSession(name: string): Promise<void> {
  return endSession(name, { own: process.env.ZELLIJ_SESSION_NAME, warn: printError });
}

export async function deleteSession(name: string, force: boolean): Promise<void> {
  await removeSession(name, () => {
    if (!force) throw failed(`Session "${name}" is running.`, "Use --force to end it and delete it.");
    // Ending a session hangs up on whatever runs in it, and we may be running in it.
    process.on("SIGHUP", () => {});
  });
  printLine(`Session: "${name}" successfully deleted.`);
}

async function forAll(
  sessions: readonly SessionInfo[],
  question: string | undefined,
  act: (name: string) => Promise<void>,
): Promise<void> {
  const names = sessions.map(({ name }) => name);
  if (question !== undefined) confirm(`${question} ${names.join(", ")}?`);
  await forEachSession(names, await ownSessionName(BunChannel.open), act);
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
