import { Loop } from "../os/loop.ts";
import { isTerminal, windowSize } from "../os/tty.ts";
import type { Attach, Window } from "../protocol/messages.ts";

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

const TERMINAL_VARIABLES = ["TERM", "COLORTERM", "TERM_PROGRAM", "KITTY_WINDOW_ID", "WT_SESSION"];

/** Undefined unless this process's input and output are both a terminal. */
export function ownWindow(): Window | undefined {
  return isTerminal(STDIN) && isTerminal(STDOUT) ? windowSize(STDIN) : undefined;
}

/** All that another machine is told of this one's environment. */
export function terminalVariables(): Attach["env"] {
  return Object.fromEntries(TERMINAL_VARIABLES.map((name) => [name, process.env[name]]));
}

let loop: Loop | undefined;

/** A process has only one, because each would block while the other had work. */
export function clientLoop(): Loop {
  loop ??= new Loop((error) => {
    throw error;
  });
  return loop;
}
