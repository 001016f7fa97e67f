import { basename } from "node:path";
import type { Pane, Session } from "./state.ts";

const SHELLS = new Set("sh ash bash csh dash elvish fish ksh mksh nu oil osh pwsh tcsh xonsh yash ysh zsh".split(" "));

/** Whether the arguments are those of a shell that is waiting for commands, not running a script. */
function isInteractiveShell(session: Session, [program = "", ...args]: readonly string[]): boolean {
  const name = basename(program).replace(/^-/, "");
  const isShell = SHELLS.has(name) || name === basename(session.config.options.default_shell ?? "");
  return isShell && args.every((word) => word.startsWith("-") && !/^-[a-z]*c/.test(word));
}

/** The arguments of what a terminal pane is running, unless that is just a shell at its prompt. */
export function runningCommand(session: Session, pane: Pane): readonly string[] | undefined {
  const foreground = session.host.inspect(pane)?.foreground;
  return foreground && !isInteractiveShell(session, foreground) ? foreground : undefined;
}
