import { kdlError } from "./errors.ts";
import type { KdlSource, Position } from "./nodes.ts";

const MAX_NESTING = 100;

const LINE_COMMENT = /\/\/[^\n\r\f\x85\u2028\u2029]*/;
const RAW_STRING_START = /(?<![^\s{};=()/-])r#*"/;
const HEXADECIMAL = /(?<=(?:[\s=)]|\/-|\*\/)[+-]?)0x[\da-fA-F][\da-fA-F_]*/;
const LANDMARK = new RegExp(
  `${LINE_COMMENT.source}|/\\*|${RAW_STRING_START.source}|${HEXADECIMAL.source}|["{}\\ufeff\\x00-\\x08\\x0e-\\x1f\\x7f]`,
  "g",
);

function blockCommentEnd(text: string, from: number): number | undefined {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  let depth = 1;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}

function stringEnd(text: string, opening: string, from: number): number | undefined {
  if (opening !== '"') {
    const closing = `"${opening.slice(1, -1)}`;
    const index = text.indexOf(closing, from);
    return index < 0 ? undefined : index + closing.length;
  }
  for (let index = from; index < text.length; index += text[index] === "\\" ? 2 : 1) {
    if (text[index] === '"') return index + 1;
  }
  return undefined;
}

export interface Masked {
  text: string;
  /** The innermost `{` that the text leaves open. */
  openBrace: Position | undefined;
  /** The first string or comment that never ends, where `text` stops. */
  endless: Position | undefined;
}

/**
 * Blanks comments and the insides of strings, keeping every offset. The library holds both to the rules of KDL 2,
 * which forbid characters that Zellij takes. Nesting is limited here too, before the library can recurse.
 */
export function mask(source: KdlSource): Masked {
  const { text } = source;
  const at = (offset: number): Position => ({ source, offset, end: offset + 1 });
  const braces: number[] = [];
  let masked = "";
  LANDMARK.lastIndex = 0;
  for (let match = LANDMARK.exec(text); match; match = LANDMARK.exec(text)) {
    const { 0: mark, index } = match;
    if (mark === "{") {
      if (braces.push(index) > MAX_NESTING) throw kdlError(at(index), `Blocks nest at most ${MAX_NESTING} deep.`);
    } else if (mark === "}") {
      braces.pop();
    } else if (mark < " " || mark === "\x7f") {
      throw kdlError(
        at(index),
        "A control character cannot stand outside a string.",
        "Is this a text file, saved as UTF-8?",
      );
    } else if (mark.startsWith("0x")) {
      // The library takes ";" for a hexadecimal digit, which would break `Write 0x1b;`.
      masked += text.slice(masked.length, index) + "0b".padEnd(mark.length, "0");
    } else {
      const isString = mark[0] === '"' || mark[0] === "r";
      let end: number | undefined = LANDMARK.lastIndex;
      if (isString) end = stringEnd(text, mark, end);
      else if (mark === "/*") end = blockCommentEnd(text, end);
      masked += text.slice(masked.length, index);
      if (end === undefined) return { text: masked, openBrace: undefined, endless: at(index) };
      masked += isString ? `"${" ".repeat(end - index - 2)}"` : " ".repeat(end - index);
      LANDMARK.lastIndex = end;
    }
  }
  const open = braces.at(-1);
  return {
    text: masked + text.slice(masked.length),
    openBrace: open === undefined ? undefined : at(open),
    endless: undefined,
  };
}
