import { failed, UserError } from "../../base/errors.ts";
import type { FileWorkerPool, FileWorkers } from "../../os/files/file-workers.ts";
import { reasonOf } from "../../os/files/files.ts";
import { isThreadInFuse } from "../../os/files/stuck-threads.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import { replaceProcess } from "../../os/process/exec.ts";
import { ownFoldersAnswer } from "../../storage/own-folders.ts";
import type { TmuxPort } from "../tmux/port.ts";
import { afterDraining, type DrainableSession } from "./drain.ts";
import { writeHandoff } from "./handoff.ts";
import { withFullNames } from "./keeper-link.ts";
import { CONNECTION_PREFIX, DRY_RUN_PASSED, KEEPER_LINK, NO_HANDOFF, type SessionNames, scoped } from "./messages.ts";
import { createJournal, journalDescriptors, type Recovery } from "./recovery.ts";

const DRY_RUN_LIMIT_MS = 30_000;
const MAX_DRY_RUN_OUTPUT = 64 * 1024;
const MAX_REASON_LENGTH = 500;
/** The number that a child gives to the first descriptor after its standard streams. */
const FIRST_EXTRA_FD = 3;

interface UpgradableSession extends DrainableSession {
  readonly key: string;
  readonly session: { readonly name: string };
  readonly connections: ReadonlySet<{
    readonly fd: number;
    readonly isAtRest: boolean;
    readonly canHandBack: boolean;
    handBack(): void;
  }>;
  readonly saver: { save(): Promise<void> };
  refuseIfEnding(): void;
}

interface Upgradable {
  readonly loop: Loop;
  readonly files: FileWorkers;
  readonly filePool: FileWorkerPool;
  readonly children: Children;
  readonly recovery: Recovery;
  readonly sessions: ReadonlyMap<string, UpgradableSession>;
  readonly tmux: TmuxPort | undefined;
  isUpgrading: boolean;
  runningSessions(): UpgradableSession[];
}

/** The request that asks for an upgrade, which the next server answers. */
export interface UpgradeAsker {
  readonly runtime: UpgradableSession;
  readonly fd: number;
  readonly requestId: number;
}

function sessionNames(server: Upgradable): SessionNames {
  return Object.fromEntries(server.runningSessions().map(({ key, session }) => [key, session.name]));
}

/** Checks that the new executable can read a copy of the checkpoint. The sessions keep running meanwhile. */
async function dryRun(server: Upgradable, executable: string): Promise<void> {
  const journal = createJournal();
  let handoff: number | undefined;
  let trial: Bun.Subprocess<number, "pipe", "pipe">;
  try {
    server.recovery.writeAll(journal);
    const inherited = journalDescriptors(journal).map(([name], index) => [name, FIRST_EXTRA_FD + index] as const);
    handoff = writeHandoff({ type: "rehearsal", sessions: sessionNames(server) }, new Map(inherited));
    trial = Bun.spawn([executable, "--resume"], {
      stdio: [handoff, "pipe", "pipe", ...journal.files],
      cwd: "/",
      env: process.env,
      detached: true,
      maxBuffer: MAX_DRY_RUN_OUTPUT,
    });
  } finally {
    for (const fd of handoff === undefined ? journal.files : [handoff, ...journal.files]) close(fd);
  }
  const tooSlow = Promise.withResolvers<never>();
  const limit = server.loop.timer(() => {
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
 * Runs the new executable in this process with `exec`, so the panes' programs stay its children and their exit statuses
 * stay known. Should it die before it has replaced the keeper, that keeper starts this version again.
 */
function handOver(server: Upgradable, executable: string, asker: UpgradeAsker): never {
  const { recovery } = server;
  const { keeper } = recovery.keeper;
  // Everything is about to be rewritten, so a damaged journal can simply be cleared.
  if (!recovery.journal.isIntact()) recovery.journal.clear();
  recovery.commit();
  recovery.writeAll(recovery.journal);
  const descriptors = new Map(recovery.holdings().flatMap((holding) => [...withFullNames(holding)]));
  if (keeper) descriptors.set(KEEPER_LINK, keeper.link);
  // Attached clients reconnect by themselves. Scripts' connections are passed to the new server.
  for (const { key, connections } of server.runningSessions())
    for (const { fd, isAtRest } of connections) if (isAtRest) descriptors.set(scoped(key, CONNECTION_PREFIX + fd), fd);
  const children = [...server.children.pids, ...server.filePool.pids];
  const handoff = writeHandoff(
    {
      type: "upgrade",
      sessions: sessionNames(server),
      keeperPid: keeper?.pid,
      children,
      connection: scoped(asker.runtime.key, CONNECTION_PREFIX + asker.fd),
      requestId: asker.requestId,
    },
    descriptors,
  );
  try {
    return replaceProcess(executable, ["girih", "--resume"], process.env, handoff, [...descriptors.values()]);
  } finally {
    close(handoff);
  }
}

/** Upgrades the server with all its sessions. Does not return if it works. */
export async function upgrade(server: Upgradable, executable: string, asker: UpgradeAsker): Promise<never> {
  const { name } = asker.runtime.session;
  if (server.isUpgrading)
    throw new UserError({ code: "conflict", message: `Session "${name}" is being upgraded already.` });
  server.isUpgrading = true;
  try {
    // The new server takes the sessions' locks over as it starts, which would block if their folder is in a hung mount.
    await ownFoldersAnswer(server.files);
    await dryRun(server, executable);
    await Promise.allSettled(server.runningSessions().map(({ saver }) => saver.save()));
    return await afterDraining(server, () => {
      asker.runtime.refuseIfEnding();
      if (isThreadInFuse()) throw failed("A plugin is waiting for a mount that has not answered.");
      return handOver(server, executable, asker);
    });
  } catch (error) {
    throw failed(
      `${executable} could not take session "${name}" over: ${reasonOf(error)}`,
      "The session goes on as it was.",
    );
  } finally {
    server.isUpgrading = false;
  }
}
