// The web server's end of the local socket through which it is asked about and stopped.

import { mkdirSync, rmSync } from "node:fs";
import { failed, UserError } from "../base/errors.ts";
import { CONTROL_FILE, controlFolder, type WebStatus, webServerStatus } from "../directory/web-server.ts";
import { NameLock } from "../os/ipc/name-lock.ts";
import { encodeMessage, FrameReader } from "../protocol/frames.ts";
import { MAX_CONTROL_BYTES } from "../protocol/web.ts";
import { createLastingFolder } from "../storage/lasting-folder.ts";
import { lastingFolder, socketAddress } from "../storage/paths.ts";

const LOCK_TRIES = 100;
const LOCK_RETRY_MS = 30;

/** A server that is exiting closes its socket before the system frees its lock, so a silent holder is waited for. */
async function takeLock(folder: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      NameLock.take(folder, CONTROL_FILE);
      return;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
    const other = await webServerStatus();
    if (other || tries === LOCK_TRIES) {
      throw new UserError({
        code: "conflict",
        message: `A web server is already running${other ? ` at ${other.url}` : ""}.`,
        hint: "`girih web --stop` stops it.",
      });
    }
    await Bun.sleep(LOCK_RETRY_MS);
  }
}

/** Makes this process the user's one web server, until it exits. Returns the address for `answerLocally`. */
export async function claimControl(): Promise<string> {
  if (!createLastingFolder()) throw failed(`${lastingFolder()} must be a folder that belongs to you, with mode 700.`);
  const folder = controlFolder();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await takeLock(folder);
  const address = socketAddress(folder, CONTROL_FILE);
  if (address === undefined) throw failed(`The path of ${folder} is too long for a socket.`);
  rmSync(address, { force: true });
  return address;
}

/** Whoever asks for a stop stays connected, and so sees the process exit. */
export function answerLocally(unix: string, status: WebStatus, stop: () => void): void {
  Bun.listen<FrameReader>({
    unix,
    socket: {
      open(socket): void {
        socket.data = new FrameReader(MAX_CONTROL_BYTES, {
          message({ type }): void {
            socket.write(encodeMessage(status));
            if (type === "stop") stop();
            else socket.end();
          },
        });
      },
      data: (socket, bytes) => socket.data.feed(bytes),
      error: (socket) => socket.terminate(),
    },
  });
}
