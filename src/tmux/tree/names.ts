// The names of sessions and windows, as tmux stores them.

import { basename } from "node:path";
import { escapeControls } from "../language/quote.ts";

function octal(character: string): string {
  return [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** Control characters become escapes, so a name is always one line of text. */
export function visibleName(name: string): string {
  return escapeControls(name).replace(/[\x80-\x9f]/g, octal);
}

/** A colon or a full stop would be read as part of a target. */
export function sessionName(name: string): string {
  return visibleName(name.replace(/[:.]/g, "_"));
}

/** What a window is called for the command line that it runs. */
export function nameForCommand(line: string): string {
  const [program = ""] = line
    .replace(/^exec /, "")
    .replace(/^[ -]+/, "")
    .split(/\s/);
  return visibleName(program.startsWith("/") ? basename(program) : program);
}
