import { parse, patch } from "@decimalturn/toml-patch";
import { messageOf } from "../../../base/errors.ts";
import type { Format } from "./format.ts";

/** Tables this deep and deeper are written inline, so that a server is `[servers.name]`, as people write it. */
const INLINE_DEPTH = 2;

function read(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    // The message also quotes the line, which may hold a secret.
    const lines = messageOf(error).split("\n");
    const line = /\((\d+), \d+\)/.exec(lines[0]!)?.[1];
    throw new Error(`it is not valid TOML${line ? ` on line ${line}` : ""}`);
  }
}

function write(text: string, result: unknown): string {
  return patch(text, result, { inlineTableStart: INLINE_DEPTH, ...(text === "" && { trailingNewline: 1 }) });
}

export const toml: Format = {
  read,
  add: (text, _path, _value, result) => write(text, result),
  remove: (text, _path, result) => write(text, result),
};
