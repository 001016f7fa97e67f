import { close } from "../ipc/descriptor.ts";
import { socketPair } from "../ipc/socket.ts";
import type { Loop } from "../loop/loop.ts";
import { type Launch, type LaunchFailure, PIPED_SOCKET_FLAG } from "./launch-request.ts";
import { sendLaunch } from "./launcher.ts";
import { RUNNING_EXECUTABLE } from "./self.ts";

export interface PipedProgram<Output extends "pipe" | "ignore"> {
  child: Bun.Subprocess<Uint8Array | "pipe" | "ignore", Output, "pipe">;
  /** Settles when the program has started, or with the reason why it could not. */
  failure: Promise<LaunchFailure | undefined>;
}

/**
 * Starts a program that has no pane, as the leader of a process group. It goes through a launcher, since `Bun.spawn`
 * waits until its child has entered the directory and loaded the program.
 */
export function launchPiped<Output extends "pipe" | "ignore">(
  loop: Loop,
  launch: Launch,
  input: Uint8Array | "pipe" | "ignore",
  output: Output,
): PipedProgram<Output> {
  const [ours, theirs] = socketPair();
  try {
    const child = Bun.spawn([RUNNING_EXECUTABLE, "--launcher", PIPED_SOCKET_FLAG], {
      stdio: [input, output, "pipe", theirs],
      argv0: "girih",
      cwd: "/",
      env: process.env,
      detached: true,
    });
    return { child, failure: new Promise((done) => sendLaunch(loop, ours, launch, done)) };
  } catch (error) {
    close(ours);
    throw error;
  } finally {
    close(theirs);
  }
}
