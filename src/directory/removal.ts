import { existsSync, rmSync } from "node:fs";
import { failed, messageOf, UserError } from "../base/errors.ts";
import type { After } from "../base/timeout.ts";
import type { RpcClient } from "../rpc/client.ts";
import { connectLocally } from "../rpc/local.ts";
import { logPath } from "../storage/log.ts";
import { isSameSession, socketPaths } from "../storage/paths.ts";
import { isSaved, removeSave } from "../storage/saves.ts";
import { noSession, unknownSession } from "./refusals.ts";
import { forceAnswer, requireAnswer, requireLink } from "./sessions.ts";

/** The process that ends a session. */
export interface Remover {
  /** The session that it runs in. */
  own: string | undefined;
  /** Reports a stuck server or a failed last save. The session is ended all the same. */
  warn(message: string): void;
  after?: After;
}

async function end(link: RpcClient): Promise<void> {
  await link.request({ name: "quit" });
  await link.disconnected();
}

export async function endSession(name: string, { own, warn, after }: Remover): Promise<void> {
  const link = await requireLink(name);
  // A former name is accepted only from the session's own panes. Another caller may mean a different session.
  if (link.isFormerName && !isSameSession(name, own)) {
    const session = await requireAnswer(link, after);
    link.close();
    throw noSession(`Session "${name}" has been renamed to "${session.name}".`, "To end it, give that name.");
  }
  await forceAnswer(link, warn, after);
  // The server saves as it ends, but by then could not tell us that it has failed to.
  await link.request({ name: "save-session" }).catch((error: unknown) => {
    if (error instanceof UserError && error.code === "failed") warn(error.message);
  });
  await end(link);
}

/** Deletes all that a session has left. One that is running is ended first, unless `ifRunning` throws. */
export async function removeSession(name: string, ifRunning: () => void): Promise<void> {
  const answering = await connectLocally(name);
  const link = answering?.isFormerName ? undefined : answering;
  try {
    if (link) {
      ifRunning();
      await forceAnswer(link, () => {});
      await end(link);
    }
  } finally {
    answering?.close();
  }
  const remains = [...(answering ? [] : socketPaths(name)), logPath(name)].filter((path) => existsSync(path));
  if (!link && remains.length === 0 && !isSaved(name)) throw unknownSession(name);
  removeSave(name);
  for (const path of remains) rmSync(path, { force: true });
}

/** It goes on after a failure, and reports them all at the end. The caller's own session comes last, since the caller may end with it. */
export async function forEachSession(
  names: readonly string[],
  ownName: string | undefined,
  act: (name: string) => Promise<void>,
): Promise<void> {
  const own = names.find((name) => isSameSession(name, ownName));
  const failures: string[] = [];
  for (const name of names.toSorted((a, b) => Number(a === own) - Number(b === own))) {
    await act(name).catch((error: unknown) => {
      if (!(error instanceof UserError && error.code === "no_session")) failures.push(messageOf(error));
    });
  }
  if (failures.length > 0) throw failed(failures.join("\n"));
}
