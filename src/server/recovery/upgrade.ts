import { failed, UserError } from "../../base/errors.ts";
import { reasonOf } from "../../os/files/files.ts";
import { isThreadInFuse } from "../../os/files/stuck-threads.ts";
import { close } from "../../os/ipc/descriptor.ts";
import { replaceProcess } from "../../os/process/exec.ts";
import { serverEnvironment } from "../../os/process/self.ts";
import { ownFoldersAnswer } from "../../storage/own-folders.ts";
import type { Connection } from "../connection.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { afterDraining } from "./drain.ts";
import { writeHandoff } from "./handoff.ts";
import { CONNECTION_PREFIX, DRY_RUN_PASSED, KEEPER_LINK, NO_HANDOFF } from "./messages.ts";
import { createJournal, journalDescriptors } from "./recovery.ts";

const DRY_RUN_LIMIT_MS = 30_000;
const MAX_DRY_RUN_OUTPUT = 64 * 1024;
const MAX_REASON_LENGTH = 500;
/** The number that a child gives to the first descriptor after its standard streams. */
const FIRST_EXTRA_FD = 3;

/** Has the new executable read a copy of the whole session, while the session goes on. */
async function dryRun(runtime: SessionRuntime, executable: string): Promise<void> {
  const journal = createJournal();
  let handoff: number | undefined;
  let trial: Bun.Subprocess<number, "pipe", "pipe">;
  try {
    runtime.recovery.writeAll(journal);
    const inherited = journalDescriptors(journal).map(([name], index) => [name, FIRST_EXTRA_FD + index] as const);
    handoff = writeHandoff({ type: "rehearsal" }, new Map(inherited));
    trial = Bun.spawn([executable, "--resume"], {
      stdio: [handoff, "pipe", "pipe", ...journal.files],
      cwd: "/",
      env: serverEnvironment(),
      detached: true,
      maxBuffer: MAX_DRY_RUN_OUTPUT,
    });
  } finally {
    for (const fd of handoff === undefined ? journal.files : [handoff, ...journal.files]) close(fd);
  }
  const tooSlow = Promise.withResolvers<never>();
  const limit = runtime.loop.timer(() => {
    trial.kill("SIGKILL");
    tooSlow.reject(failed(`It did not start within ${DRY_RUN_LIMIT_MS / 1000} s.`));
  });
  limit.setIn(DRY_RUN_LIMIT_MS);
  const [status, said, complaint] = await Promise.race([
    Promise.all([trial.exited, trial.stdout.text(), trial.stderr.text()]),
    tooSlow.promise,
  ]);
  limit.cancel();
  if (complaint.trim() === NO_HANDOFF) throw failed("It is an older version, and a session cannot be downgraded.");
  if (status !== 0 || said !== DRY_RUN_PASSED)
    throw failed(
      complaint.trim().slice(0, MAX_REASON_LENGTH) || `It ended with status ${status} and took nothing over.`,
    );
}

/**
 * The new executable takes this very process over, so the panes' programs stay its children and their exit statuses
 * stay known. Should it die before it has replaced the keeper, that keeper starts this version again.
 */
function handOver(runtime: SessionRuntime, executable: string, asker: Connection, requestId: number): never {
  const { recovery, panes } = runtime;
  const { keeper } = recovery.keeper;
  // All is written anew, so whatever has damaged the journal does no harm.
  if (!recovery.journal.isIntact()) recovery.journal.clear();
  recovery.commit();
  recovery.writeAll(recovery.journal);
  const descriptors = new Map(recovery.descriptors());
  if (keeper) descriptors.set(KEEPER_LINK, keeper.link);
  // Attached clients come back by themselves. A script's connection goes along, so that it notices nothing.
  for (const { fd, isAtRest } of runtime.connections) if (isAtRest) descriptors.set(CONNECTION_PREFIX + fd, fd);
  const children = [...panes.children.pids, ...runtime.filePool.pids];
  const handoff = writeHandoff(
    {
      type: "upgrade",
      name: runtime.session.name,
      keeperPid: keeper?.pid,
      children,
      connection: CONNECTION_PREFIX + asker.fd,
      requestId,
    },
    descriptors,
  );
  try {
    return replaceProcess(executable, ["girih", "--resume"], serverEnvironment(), handoff, [...descriptors.values()]);
  } finally {
    close(handoff);
  }
}

const underWay = new WeakSet<SessionRuntime>();

/** Does not return if it works: the new server answers the request. */
export async function upgrade(
  runtime: SessionRuntime,
  executable: string,
  asker: Connection,
  requestId: number,
): Promise<never> {
  const { name } = runtime.session;
  if (underWay.has(runtime))
    throw new UserError({ code: "conflict", message: `Session "${name}" is being upgraded already.` });
  underWay.add(runtime);
  try {
    // The new server takes the session's locks over as it starts, and could not while their folder has hung.
    await ownFoldersAnswer(runtime.files);
    await dryRun(runtime, executable);
    await runtime.saver.save().catch(() => {});
    return await afterDraining(runtime, () => {
      runtime.refuseIfEnding();
      if (isThreadInFuse()) throw failed("A plugin is waiting for a mount that has not answered.");
      return handOver(runtime, executable, asker, requestId);
    });
  } catch (error) {
    throw failed(
      `${executable} could not take session "${name}" over: ${reasonOf(error)}`,
      "The session goes on as it was.",
    );
  } finally {
    underWay.delete(runtime);
  }
}
