// The server's side of a launcher: see launcher-main.ts.

import { close } from "./descriptor.ts";
import { LEAN_HEAP } from "./jit.ts";
import { LAUNCH_VERSION, type Launch, type LaunchFailure, type LaunchRequest } from "./launch-request.ts";
import { bind, cString, SystemError, stringTable } from "./libc.ts";
import type { Loop } from "./loop.ts";
import { socketPair } from "./socket.ts";
import { Stream } from "./stream.ts";

const libc = bind({
  posix_spawn: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  posix_spawnattr_init: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_setflags: { args: ["ptr", "i16"], returns: "i32" },
  posix_spawnattr_setsigdefault: { args: ["ptr", "ptr"], returns: "i32" },
  posix_spawn_file_actions_init: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_adddup2: { args: ["ptr", "i32", "i32"], returns: "i32" },
});

const POSIX_SPAWN_SETSIGDEF = 0x04;
/** More than any of the opaque structures takes. */
const OPAQUE_BYTES = 512;
const ALL_SIGNALS = new Uint8Array(128).fill(0xff);
/** Linux's link runs this very program even if it has been replaced, and involves none of the user's paths. */
const EXECUTABLE = process.platform === "linux" ? "/proc/self/exe" : process.execPath;
const MAX_REPORT_BYTES = 64 * 1024;

/** These functions return their error. */
function succeed(code: number): void {
  if (code !== 0) throw new SystemError(code);
}

/** Not `Bun.spawn`, whose children the runtime reaps itself. */
function spawnLauncher(socket: number): number {
  const [attributes, actions] = [new Uint8Array(OPAQUE_BYTES), new Uint8Array(OPAQUE_BYTES)];
  succeed(libc.posix_spawnattr_init(attributes));
  succeed(libc.posix_spawn_file_actions_init(actions));
  try {
    succeed(libc.posix_spawnattr_setsigdefault(attributes, ALL_SIGNALS));
    succeed(libc.posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF));
    succeed(libc.posix_spawn_file_actions_adddup2(actions, socket, 0));
    const argv = stringTable(["girih", "--launcher"]);
    const env = stringTable(Object.entries({ ...process.env, ...LEAN_HEAP }).map((pair) => pair.join("=")));
    const pid = new Int32Array(1);
    succeed(libc.posix_spawn(pid, cString(EXECUTABLE), actions, attributes, argv, env));
    return pid[0]!;
  } finally {
    libc.posix_spawn_file_actions_destroy(actions);
    libc.posix_spawnattr_destroy(attributes);
  }
}

/** A child process that waits to be told which program to become. The caller reaps it. */
export class Launcher {
  readonly pid: number;
  private readonly socket: number;
  private stream: Stream | undefined;

  constructor() {
    const [ours, theirs] = socketPair();
    try {
      this.pid = spawnLauncher(theirs);
    } catch (error) {
      close(ours);
      throw error;
    } finally {
      close(theirs);
    }
    this.socket = ours;
  }

  /** Calls back once, when the program has started or the launcher has given up. */
  launch(loop: Loop, launch: Launch, terminal: string, done: (failure: LaunchFailure | undefined) => void): void {
    const report: Uint8Array[] = [];
    this.stream = new Stream(loop, this.socket, {
      data: (buffer, length) => report.push(buffer.slice(0, length)),
      ended: () => {
        this.close();
        const text = Buffer.concat(report).toString();
        done(text.endsWith("\n") ? (JSON.parse(text) as LaunchFailure) : undefined);
      },
    });
    const request: LaunchRequest = { ...launch, version: LAUNCH_VERSION, terminal };
    this.stream.write(Buffer.from(`${JSON.stringify(request)}\n`));
  }

  /** For when the process has ended, which may be noticed before what it said. */
  readReport(): void {
    this.stream?.readWaiting(MAX_REPORT_BYTES);
  }

  /** One that has been told nothing exits. */
  close(): void {
    if (this.stream) this.stream.close();
    else close(this.socket);
  }
}
