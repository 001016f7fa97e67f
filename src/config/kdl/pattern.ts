// Regular expressions in users' files.

import { messageOf } from "../../base/errors.ts";
import { kdlError } from "./errors.ts";
import { type KdlValue, stringOf } from "./nodes.ts";

/** The cost of each character matched grows with the size of the compiled expression. */
const MAX_REGEX_INSTRUCTIONS = 500;

/** A regular expression in which `^` and `$` match at each line. A user's runs in RE2, and girih's own is a RegExp. */
export interface Pattern {
  readonly source: string;
  readonly flags: string;
  test(text: string): boolean;
  /** Each match, and then its groups. */
  [Symbol.matchAll](text: string): Iterable<readonly (string | undefined)[]>;
}

export function readPattern(given: KdlValue): Pattern {
  const source = stringOf(given);
  if (source === undefined) throw kdlError(given.at, "This takes a regular expression, in quotes.");
  // RE2 takes time in proportion to the text. JavaScript's own engine can take minutes, and cannot be interrupted.
  // Loading it takes 0.5 ms, which a session with no rules is spared.
  const { RE2JS }: typeof import("re2js") = require("re2js");
  let expression: InstanceType<typeof RE2JS>;
  try {
    expression = RE2JS.compile(source, RE2JS.MULTILINE);
  } catch (error) {
    const reason = messageOf(error).replace("error parsing regexp: ", "").slice(0, 200);
    const hint = "Rules use RE2's syntax, which has no lookaround or backreferences.";
    throw kdlError(given.at, `This is not a regular expression: ${reason}.`, hint);
  }
  if (expression.programSize() > MAX_REGEX_INSTRUCTIONS)
    throw kdlError(given.at, "This regular expression is too large.", "Split it into several rules.");
  return {
    source,
    flags: "",
    test: (text) => expression.test(text),
    *[Symbol.matchAll](text): Generator<(string | undefined)[]> {
      const matcher = expression.matcher(text);
      const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, index) => index);
      while (matcher.find()) yield groups.map((index) => matcher.group(index) ?? undefined);
    },
  };
}

/** How RE2 spells what JavaScript spells otherwise. */
const RE2_SPELLINGS: Readonly<Record<string, string>> = {
  "(?![^])": "\\z",
  "(?<![^])": "\\A",
  "[^]": "(?s:.)",
  "\\/": "/",
};
const TOKEN = /\(\?<?!\[\^\]\)|\[\^\]|\\u\{[\da-f]+\}|(?:\\u[\da-f]{4})+|\\./gi;

function spelledInRe2(token: string): string {
  if (!token.startsWith("\\u")) return RE2_SPELLINGS[token] ?? token;
  const codes = token.match(/[\da-f]+/gi)!.map((digits) => Number.parseInt(digits, 16));
  return String.fromCodePoint(...codes).replace(/[\p{C}\p{Z}\0-\x7f]/gu, (unseen) => {
    return `\\x{${unseen.codePointAt(0)!.toString(16)}}`;
  });
}

/** A pattern as a user would write it. */
export function patternText(pattern: Pattern): string {
  if (!(pattern instanceof RegExp)) return pattern.source;
  return (pattern.ignoreCase ? "(?i)" : "") + pattern.source.replace(TOKEN, spelledInRe2);
}
