import { close } from "../../os/descriptor.ts";
import { replaceProcess } from "../../os/exec.ts";
import { reasonOf } from "../../os/files.ts";
import type { Descriptors } from "../../os/passing.ts";
import { serverEnvironment } from "../../os/self.ts";
import { socketPair } from "../../os/socket.ts";
import { failed, UserError } from "../../protocol/errors.ts";
import type { Connection } from "../connection.ts";
import type { Server } from "../server.ts";
import { CONNECTION_PREFIX, KEEPER_LINK, REHEARSED, type Succession } from "./messages.ts";
import { sendParcel } from "./parcels.ts";
import { createJournal, journalDescriptors } from "./recovery.ts";

const REHEARSAL_LIMIT_MS = 30_000;
const MAX_REHEARSAL_OUTPUT = 64 * 1024;
const MAX_REASON_LENGTH = 500;

/** Returns a socket from which a new server can read all of this. */
function pack(succession: Succession, descriptors: Descriptors): number {
  const [ours, theirs] = socketPair();
  const sent = sendParcel(ours, succession, descriptors);
  close(ours);
  if (sent) return theirs;
  close(theirs);
  throw failed("Its descriptors could not be handed over.");
}

/** Has the new executable read a copy of the whole session, while the session goes on. */
async function rehearse(server: Server, executable: string): Promise<void> {
  const journal = createJournal();
  let socket: number | undefined;
  let trial: Bun.Subprocess<number, "pipe", "pipe">;
  try {
    server.recovery.writeAll(journal);
    socket = pack({ type: "rehearsal" }, new Map(journalDescriptors(journal)));
    trial = Bun.spawn([executable, "--resume"], {
      stdio: [socket, "pipe", "pipe"],
      cwd: "/",
      env: serverEnvironment(),
      detached: true,
      maxBuffer: MAX_REHEARSAL_OUTPUT,
    });
  } finally {
    for (const fd of socket === undefined ? journal.files : [socket, ...journal.files]) close(fd);
  }
  const tooSlow = Promise.withResolvers<never>();
  const limit = server.loop.timer(() => {
    trial.kill("SIGKILL");
    tooSlow.reject(failed(`It did not start within ${REHEARSAL_LIMIT_MS / 1000} s.`));
  });
  limit.setIn(REHEARSAL_LIMIT_MS);
  const [status, said, complaint] = await Promise.race([
    Promise.all([trial.exited, trial.stdout.text(), trial.stderr.text()]),
    tooSlow.promise,
  ]);
  limit.cancel();
  if (status !== 0 || said !== REHEARSED)
    throw failed(
      complaint.trim().slice(0, MAX_REASON_LENGTH) || `It ended with status ${status} and took nothing over.`,
    );
}

/**
 * The new executable takes this very process over, so the panes' programs stay its children and their exit statuses
 * stay known. Should it die before it has replaced the keeper, that keeper starts this version again.
 */
function handOver(server: Server, executable: string, asker: Connection, requestId: number): never {
  const { recovery, runtime } = server;
  const { keeper } = recovery.keeper;
  recovery.commit();
  recovery.writeAll(recovery.journal);
  const descriptors = new Map(recovery.descriptors());
  if (keeper) descriptors.set(KEEPER_LINK, keeper.link);
  // Attached clients come back by themselves. A script's connection goes along, so that it notices nothing.
  for (const { fd, isAtRest } of server.connections) if (isAtRest) descriptors.set(CONNECTION_PREFIX + fd, fd);
  const children = [...runtime.children.pids, ...(keeper ? [keeper.pid] : [])];
  const socket = pack(
    { type: "upgrade", keeperPid: keeper?.pid, children, connection: CONNECTION_PREFIX + asker.fd, requestId },
    descriptors,
  );
  try {
    return replaceProcess(executable, ["girih", "--resume"], serverEnvironment(), socket);
  } finally {
    close(socket);
  }
}

const underWay = new WeakSet<Server>();

/** Does not return if it works: the new server answers the request. */
export async function upgrade(
  server: Server,
  executable: string,
  asker: Connection,
  requestId: number,
): Promise<never> {
  const { name } = server.session;
  if (underWay.has(server))
    throw new UserError({ code: "conflict", message: `Session "${name}" is being upgraded already.` });
  underWay.add(server);
  try {
    await rehearse(server, executable);
    await server.saver.save().catch(() => {});
    server.refuseIfEnding();
    return handOver(server, executable, asker, requestId);
  } catch (error) {
    throw failed(
      `${executable} could not take session "${name}" over: ${reasonOf(error)}`,
      "The session goes on as it was.",
    );
  } finally {
    underWay.delete(server);
  }
}
