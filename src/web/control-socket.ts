// The web server's end of the local socket through which it is asked about and stopped.

import { mkdirSync, rmSync } from "node:fs";
import { createLastingFolder } from "../os/lasting-folder.ts";
import { NameLock } from "../os/name-lock.ts";
import { lastingFolder, socketAddress } from "../os/paths.ts";
import { failed, UserError } from "../protocol/errors.ts";
import { encodeMessage, FrameReader } from "../protocol/frames.ts";
import { MAX_CONTROL_BYTES } from "../protocol/web.ts";
import { CONTROL_FILE, controlFolder, type WebStatus, webServerStatus } from "../roster/web/control.ts";

/** Makes this process the user's one web server, until it exits. Returns the address for `answerLocally`. */
export async function claimControl(): Promise<string> {
  if (!createLastingFolder()) throw failed(`${lastingFolder()} must be a folder that belongs to you, with mode 700.`);
  const folder = controlFolder();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    NameLock.take(folder, CONTROL_FILE);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const other = await webServerStatus();
    throw new UserError({
      code: "conflict",
      message: `A web server is already running${other ? ` at ${other.url}` : ""}.`,
      hint: "`girih web --stop` stops it.",
    });
  }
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
