// The command that a shell pane is running, as a save and a dumped layout are to have it.

import type { PaneSpec } from "../../config/layouts/layout.ts";
import { isAtPrompt } from "../activity/foreground.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Pane, Session, TypedLine } from "../state.ts";
import { areArgumentsOf, looksRetitled, plainWords, withoutLeadingCd } from "./shell-text.ts";

export interface FoundCommand extends Omit<TypedLine, "isPrivate"> {
  /** The process's arguments, if the line is not known. */
  argv?: readonly string[];
  /** Past any `cd` at its start, the line is just a program and its arguments: no alias, variable or operator. */
  isPlain?: boolean;
}

/** Undefined at a prompt with no line on offer, and for a line that was typed with a leading space. */
export function foundCommand(session: Session, pane: Pane, process: ProcessInfo | undefined): FoundCommand | undefined {
  if (pane.program.kind !== "shell") return undefined;
  const line = process?.typedLine?.();
  if (pane.offer && line?.text === undefined) {
    const { stage, ...offered } = pane.offer;
    return { ...offered, cwd: pane.cwd };
  }
  if (!process || !line || line.isPrivate) return undefined;
  const { text, shell, cwd, isSure } = line;
  const argv = process.foreground ?? [];
  if (text === undefined) return argv[0] && !isAtPrompt(session, process) ? { argv } : undefined;
  const words = plainWords(withoutLeadingCd(text));
  return { text, shell, cwd, isSure, isPlain: (words && areArgumentsOf(words, argv)) || undefined };
}

/** How a layout, which has no way to type a line, says the same command. `cwd` is where the shell is now. */
export function asCommandPane(
  { text, shell = "sh", cwd: typedIn, argv, isPlain }: FoundCommand,
  cwd: string | undefined,
): Pick<PaneSpec, "program" | "cwd" | "suspended"> {
  const command = (words: readonly string[], folder: string | undefined): ReturnType<typeof asCommandPane> => ({
    program: { kind: "command", argv: words },
    cwd: folder,
    suspended: true,
  });
  if (text === undefined)
    return argv && !looksRetitled(argv) ? command(argv, cwd) : { program: { kind: "shell" }, cwd, suspended: false };
  // A `cd` that has not happened yet cannot be left out.
  const words = isPlain ? plainWords(cwd === typedIn ? text : withoutLeadingCd(text)) : undefined;
  return words ? command(words, cwd) : command([shell, "-ic", text], typedIn ?? cwd);
}
