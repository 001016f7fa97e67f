// What a command does with its terminal: attaches it, lends it to a lock command, and hands it to another program.

import { constants, openSync } from "node:fs";
import { basename } from "node:path";
import { attachThrough } from "../../client/attach.ts";
import type { Transport } from "../../client/transport.ts";
import { BlockingSocket } from "../../os/ipc/blocking-socket.ts";
import { adopt, close, duplicate, redirect } from "../../os/ipc/descriptor.ts";
import { callersDefaults } from "../../os/process/caller-defaults.ts";
import { replaceProcess } from "../../os/process/exec.ts";
import { identifyTty, isTerminal } from "../../os/process/tty.ts";
import type { Departure } from "../../protocol/tmux.ts";
import { STDIN, STDOUT } from "./exchange.ts";
import { connect } from "./socket.ts";

class ServerLost extends Error {}

function transportTo(path: string): Transport {
  return {
    label: `the server at ${path}`,
    isLocal: true,
    // The ticket leads to whichever session the client is in.
    follow(): void {},
    async connect(): Promise<number> {
      const socket = connect(path);
      if (socket instanceof BlockingSocket) return adopt(socket.fd);
      throw new ServerLost();
    },
  };
}

/** Features are told to the server by the variables that a terminal which had them would set. */
function declareColours(features: readonly string[]): void {
  if (features.some((name) => name.toLowerCase() === "rgb")) process.env.COLORTERM = "truecolor";
  else if (features.includes("256")) process.env.COLORTERM ||= "256";
}

/** Standard output may have been redirected, and the terminal is put in order through it. */
function outputToTerminal(): Disposable | undefined {
  if (isTerminal(STDOUT)) return undefined;
  const before = duplicate(STDOUT);
  const terminal = openSync(identifyTty(STDIN)?.path ?? "/dev/tty", constants.O_WRONLY | constants.O_NOCTTY);
  redirect(STDOUT, terminal);
  close(terminal);
  return { [Symbol.dispose]: () => redirect(STDOUT, before) };
}

export async function attachTerminal(path: string, ticket: string, features: readonly string[]): Promise<Departure> {
  declareColours(features);
  using _ = outputToTerminal();
  let signalled: string | undefined;
  process.on("SIGTERM", () => (signalled = "terminated"));
  process.on("SIGHUP", () => (signalled = "lost tty"));
  try {
    for (;;) {
      const ended = await attachThrough(transportTo(path), { ticket });
      if (signalled) return { status: 1, reason: signalled };
      if (ended.reason === "switch") {
        await (await import("../start.ts")).followSwitches(ended, ended.session ?? "", {});
        return {};
      }
      const { suspends, lockCommand } = ended.tmux ?? {};
      if (suspends) process.kill(process.pid, "SIGSTOP");
      else if (lockCommand !== undefined) runLock(lockCommand);
      else
        return (
          ended.tmux ?? { reason: ended.reason === "quit" ? "exited" : `detached (from session ${ended.session})` }
        );
    }
  } catch (error) {
    if (error instanceof ServerLost) return { status: 1, reason: "server exited unexpectedly" };
    throw error;
  }
}

/** As with `system`, the keys that signal are the command's alone. */
function runLock(command: string): void {
  for (const signal of ["SIGINT", "SIGQUIT"] as const)
    if (process.listenerCount(signal) === 0) process.on(signal, () => {});
  Bun.spawnSync(["/bin/sh", "-c", command], {
    stdio: ["inherit", "inherit", "inherit"],
    env: callersDefaults().variables,
  });
}

export function becomeShell(shell: string, command: string, isLogin: boolean): never {
  const name = `${isLogin ? "-" : ""}${basename(shell)}`;
  return replaceProcess(shell, [name, "-c", command], { ...callersDefaults().variables, SHELL: shell }, STDIN, []);
}
