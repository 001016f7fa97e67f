import { failed } from "../base/errors.ts";
import { MainLoop } from "../os/loop/loop.ts";
import { identifyTty, isTerminal, openTty, windowSize } from "../os/process/tty.ts";
import type { Attach, Window } from "../protocol/messages.ts";

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

/** The signals that make a client leave. */
export const STOP_SIGNALS = ["SIGTERM", "SIGINT", "SIGQUIT", "SIGHUP"] as const;

const TERMINAL_VARIABLES = ["TERM", "COLORTERM", "TERM_PROGRAM", "KITTY_WINDOW_ID", "WT_SESSION"];

/** Undefined unless this process's input and output are both a terminal. */
export function ownWindow(): Window | undefined {
  return isTerminal(STDIN) && isTerminal(STDOUT) ? windowSize(STDIN) : undefined;
}

/** A non-blocking descriptor of this process's terminal, which leaves the shell's own as it is. */
export function openOwnTerminal(): number {
  const tty = identifyTty(STDIN);
  // After `su` the terminal belongs to another user, and can be opened only as the controlling one.
  const fd = (tty && openTty(tty.path)) ?? openTty("/dev/tty");
  if (fd === undefined) throw failed("This terminal cannot be opened.");
  return fd;
}

/** The only environment variables that are sent to another machine. */
export function terminalVariables(): Attach["env"] {
  return Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, process.env[name]]));
}

let loop: MainLoop | undefined;

/** The client's one event loop. With two, each would block while the other had work. */
export function clientLoop(): MainLoop {
  loop ??= new MainLoop((error) => {
    throw error;
  });
  return loop;
}
