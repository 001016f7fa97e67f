// The server's side of a launcher: see launcher-main.ts.

import { close } from "../ipc/descriptor.ts";
import { socketPair } from "../ipc/socket.ts";
import type { Loop } from "../loop/loop.ts";
import { Stream } from "../loop/stream.ts";
import { LAUNCH_VERSION, type Launch, type LaunchFailure, type LaunchRequest } from "./launch-request.ts";
import { RUNNING_EXECUTABLE } from "./self.ts";
import { spawn } from "./spawn.ts";

const STDIN = 0;
const MAX_REPORT_BYTES = 64 * 1024;

/** Takes the socket over. Calls back once, when the program has started or the launcher has given up. */
export function sendLaunch(
  loop: Loop,
  socket: number,
  launch: Omit<LaunchRequest, "version">,
  done: (failure: LaunchFailure | undefined) => void,
): Stream {
  const report: Uint8Array[] = [];
  const stream = new Stream(loop, socket, {
    data: (buffer, length) => report.push(buffer.slice(0, length)),
    ended: () => {
      stream.close();
      const text = Buffer.concat(report).toString();
      done(text.endsWith("\n") ? (JSON.parse(text) as LaunchFailure) : undefined);
    },
  });
  const request: LaunchRequest = { ...launch, version: LAUNCH_VERSION };
  stream.write(Buffer.from(`${JSON.stringify(request)}\n`));
  return stream;
}

/** A child process that waits to be told which program to become. The caller reaps it. */
export class Launcher {
  readonly pid: number;
  private readonly socket: number;
  private stream: Stream | undefined;

  constructor() {
    const [ours, theirs] = socketPair();
    try {
      this.pid = spawn(RUNNING_EXECUTABLE, ["girih", "--launcher"], {
        env: process.env,
        input: { fd: theirs, as: STDIN },
      });
    } catch (error) {
      close(ours);
      throw error;
    } finally {
      close(theirs);
    }
    this.socket = ours;
  }

  launch(loop: Loop, launch: Launch, terminal: string, done: (failure: LaunchFailure | undefined) => void): void {
    this.stream = sendLaunch(loop, this.socket, { ...launch, terminal }, done);
  }

  /** For when the process has ended, which may be noticed before what it said. */
  readReport(): void {
    this.stream?.readWaiting(MAX_REPORT_BYTES);
  }

  /** A launcher that has had no request exits when its socket closes. */
  close(): void {
    if (this.stream) this.stream.close();
    else close(this.socket);
  }
}
