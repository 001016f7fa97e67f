import { readSync } from "node:fs";
import { EXIT_STATUS } from "../../base/errors.ts";
import { type AttachOptions, useRemoteTerminal } from "../../client/attach.ts";
import { Bridge } from "../../client/bridge.ts";
import { STDERR, STDIN, STDOUT } from "../../client/terminal.ts";
import { localTransport } from "../../client/transport.ts";
import { ENDED, writeSome } from "../../os/ipc/descriptor.ts";
import { writeAll } from "../../os/ipc/write-all.ts";
import type { Ended } from "../../protocol/messages.ts";
import { decodeRequest, encodeNotice, type RemoteNotice } from "../../protocol/remote.ts";
import { callForRemoteUser } from "../../rpc/caller.ts";

/** ssh sends no signal to a command that has no terminal, so one that waits must find out that its caller has gone. */
const ALIVE_INTERVAL_MS = 2000;

function notify(notice: RemoteNotice): void {
  for (const fd of [STDERR, STDOUT]) writeAll(fd, encodeNotice(notice));
}

/** A command may exit by itself, as a blocking run does with its program's status. */
function notifyExit(status: number): void {
  notify({ type: "exit", status });
}

/** Reads no further than asked, since the rest of standard input belongs to the command. */
function readInput(length: number): Buffer {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(STDIN, bytes, filled, length - filled, null);
    if (count === 0) process.exit(EXIT_STATUS.failed);
    filled += count;
  }
  return bytes;
}

/** Returns only if the client switches session. Otherwise this process exits, and the client reports the outcome. */
async function attachCaller(name: string, visit: AttachOptions): Promise<Ended> {
  const socket = await localTransport(name).connect(0);
  process.off("exit", notifyExit);
  notify({ type: "attach", name, visit });
  const ended = await new Bridge(socket).outcome.promise;
  if (!ended) process.exit(0);
  process.on("exit", notifyExit);
  notify({ type: "ready" });
  return ended;
}

/** The role that ssh starts: runs one command for a caller on another machine, as if the caller's terminal were here. */
export async function serveCaller(
  run: (words: readonly string[]) => Promise<void>,
  report: (error: unknown) => number,
): Promise<void> {
  const alive = setInterval(() => {
    if (writeSome(STDOUT, encodeNotice({ type: "alive" })) === ENDED) process.exit(EXIT_STATUS.failed);
  }, ALIVE_INTERVAL_MS);
  const receiveControl = async (): Promise<void> => {
    const { words = [], rejoin, window, env } = decodeRequest(readInput);
    Object.assign(process.env, env);
    callForRemoteUser();
    useRemoteTerminal({
      window,
      attach(name, visit) {
        clearInterval(alive);
        return attachCaller(name, visit);
      },
    });
    await (rejoin === undefined ? run(words) : (await import("../start.ts")).attachTo(rejoin.name, rejoin.visit));
  };
  notify({ type: "ready" });
  process.on("exit", notifyExit);
  process.exit(await receiveControl().then(() => 0, report));
}
