// girih as the `tmux` command. The server parses and runs the words, so an ordinary call loads next to nothing.

import { failed, messageOf, UserError } from "../../base/errors.ts";
import { BlockingSocket } from "../../os/ipc/blocking-socket.ts";
import { type Departure, TMUX_VERSION } from "../../protocol/tmux.ts";
import { printError, printLine } from "../output.ts";
import { call, featuresOf, isListening, type Open } from "./call.ts";
import { Exchange } from "./exchange.ts";
import { type CommandLine, readCommandLine, USAGE } from "./flags.ts";
import { connect, socketPathFor } from "./socket.ts";

const LOST: Departure = { status: 1, reason: "server exited unexpectedly" };

/** For `-c` and `-D`, which run a command of their own. Gives what it prints. */
async function ask(path: string, flags: CommandLine["flags"], ...words: string[]): Promise<string> {
  const printed: Uint8Array[] = [];
  class Asking extends Exchange {
    protected override print(bytes: Uint8Array): void {
      printed.push(bytes);
    }
  }
  const outcome = await call(path, { flags: { ...flags, C: undefined }, words }, (socket) => new Asking(socket));
  if (outcome.type !== "exit") throw failed(LOST.reason!);
  if (outcome.status) process.exit(outcome.status);
  return Buffer.concat(printed).toString().trimEnd();
}

/** The server is a process of its own, so that it can be replaced. This one stands for it until it has gone. */
async function stayInForeground(path: string, flags: CommandLine["flags"]): Promise<number> {
  if (isListening(path)) throw failed(`a server is running on ${path} already`);
  await ask(path, flags, "start-server", ";", "set-option", "-s", "exit-empty", "off");
  for (const signal of ["SIGTERM", "SIGINT"] as const)
    process.on(signal, () => void ask(path, flags, "kill-server").catch(() => {}));
  for (let socket = connect(path); socket instanceof BlockingSocket; socket = connect(path)) {
    await Bun.file(socket.fd)
      .stream()
      .getReader()
      .read()
      .catch(() => {});
    socket.close();
    await Bun.sleep(20);
  }
  return 0;
}

async function run(line: CommandLine): Promise<number> {
  const { flags, words } = line;
  if (flags.V || flags.h) {
    printLine(flags.V ? `tmux ${TMUX_VERSION}` : USAGE);
    return 0;
  }
  if ((flags.c || flags.D) && words.length > 0) throw failed(USAGE);
  const path = socketPathFor(flags);
  if (flags.D) return stayInForeground(path, flags);
  const isLogin = flags.l !== undefined || process.argv0.startsWith("-");
  if (flags.c) {
    const shell = await ask(path, flags, "start-server", ";", "show-options", "-gv", "default-shell");
    return (await import("./terminal.ts")).becomeShell(shell, flags.c.at(-1)!, isLogin);
  }
  const control = flags.C && new (await import("./control.ts")).ControlClient(flags.C.length > 1);
  const open: Open = (socket) => control?.open(socket) ?? new Exchange(socket);
  let outcome = await call(path, line, open);
  // After a crash or an upgrade the socket is still there, and the next server answers at it.
  while (outcome.type === "lost" && control?.wordsToResume)
    outcome = await call(path, { flags, words: control.wordsToResume }, open, { isResuming: true }).catch(() => ({
      type: "gone",
    }));
  let departure = outcome.type === "exit" ? outcome : LOST;
  if (outcome.type === "attach")
    departure = await (await import("./terminal.ts")).attachTerminal(path, outcome.ticket, featuresOf(flags));
  const { status = 0, reason, exec, hangsUp } = departure;
  if (control) control.end(departure);
  else if (reason && outcome.type === "attach" && !exec) printLine(`[${reason}]`);
  else if (reason && !exec) printError(reason);
  if (exec) (await import("./terminal.ts")).becomeShell(exec.shell, exec.command, isLogin);
  if (hangsUp && process.ppid > 1) process.kill(process.ppid, "SIGHUP");
  return status;
}

export async function runTmux(words: readonly string[]): Promise<never> {
  delete process.env.GIRIH_CALLED_AS;
  try {
    process.exit(await run(readCommandLine(words)));
  } catch (error) {
    const hint = error instanceof UserError ? error.hint : undefined;
    printError(hint ? `${messageOf(error)}\n${hint}` : messageOf(error));
    process.exit(1);
  }
}
