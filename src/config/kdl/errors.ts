import { invalid, type UserError } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import type { Position } from "./nodes.ts";

/** How much of a long line is shown on each side of the caret. */
const EXCERPT_REACH = 60;
const MAX_QUOTED_LENGTH = 80;

function visible(text: string): string {
  return printable(text.replaceAll("\t", "    "), "\ufffd");
}

/** A word from a file, fit for a message. */
export function quoted(word: string): string {
  return JSON.stringify(word.length > MAX_QUOTED_LENGTH ? `${word.slice(0, MAX_QUOTED_LENGTH)}…` : word);
}

/** `file:line:column`. */
export function placeOf({ source: { name, text }, offset }: Position): string {
  const lines = text.slice(0, offset).split("\n");
  return `${name}:${lines.length}:${[...lines.at(-1)!].length + 1}`;
}

/** `file:line:column: message`, then the line, then a caret. */
export function describeAt(at: Position, message: string): string {
  const {
    source: { text },
    offset,
  } = at;
  const before = text.slice(0, offset).split("\n").at(-1)!;
  const after = text.slice(offset, offset + EXCERPT_REACH).split("\n")[0]!;
  const lead = visible(before.length > EXCERPT_REACH ? `…${before.slice(-EXCERPT_REACH)}` : before);
  return [
    visible(`${placeOf(at)}: ${message}`),
    `  ${lead}${visible(after)}`,
    `  ${" ".repeat(Bun.stringWidth(lead))}^`,
  ].join("\n");
}

export function kdlError(at: Position, message: string, hint?: string): UserError {
  return invalid(describeAt(at, message), hint);
}
