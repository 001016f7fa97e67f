// The two kinds of pattern that users give tmux: globs and POSIX extended regular expressions.

import type { RE2JS } from "re2js";
import { failed } from "../base/errors.ts";

const MAX_PATTERN_LENGTH = 4096;
/** The cost of each character matched grows with the size of the compiled expression. */
const MAX_INSTRUCTIONS = 5000;
const MAX_CACHED = 200;

const BRACKETS = String.raw`\]?(?:\[:[a-z]+:\]|[^\]])*\]`;
const REGEX_TOKEN = new RegExp(String.raw`\[\^?${BRACKETS}|\\.|(?:[*+?]|\{\d*,?\d*\})+|.`, "gsu");
const GLOB_TOKEN = new RegExp(String.raw`\[[!^]?${BRACKETS}|\\.|\*+|.`, "gsu");
const REPETITION = /[*+?]|\{[\d,]*\}/g;
const GNU_ESCAPES: Readonly<Record<string, string>> = { "<": "\\b", ">": "\\b", "`": "\\A", "'": "\\z" };

/** RE2's own classes of these names have only ASCII. */
const UNICODE_CLASSES: Readonly<Record<string, string>> = {
  alnum: "\\pL\\p{Nd}",
  alpha: "\\pL",
  lower: "\\p{Ll}",
  upper: "\\p{Lu}",
};

const cache = new Map<string, RE2JS | undefined>();

function literal(character: string): string {
  return /[!-/:-@[-`{-~]/.test(character) ? `\\${character}` : character;
}

function isBracketed(token: string): boolean {
  return token.length > 2 && token.startsWith("[") && token !== "[^]" && token !== "[!]";
}

function withUnicodeClasses(brackets: string): string {
  return brackets.replace(/(?<!^)\[:([a-z]+):\]/g, (whole, name: string) =>
    Object.hasOwn(UNICODE_CLASSES, name) ? UNICODE_CLASSES[name]! : whole,
  );
}

function escapeInRe2(character: string): string {
  // Matching them takes exponential time, which is why RE2 has none.
  if (/[1-9]/.test(character)) throw failed("back-references in regular expressions are not supported");
  return "wWsSbB".includes(character) ? `\\${character}` : (GNU_ESCAPES[character] ?? literal(character));
}

export function regexInRe2(source: string): string {
  const out: string[] = [];
  const openGroups: number[] = [];
  let atomStart = 0;
  for (const [token] of source.matchAll(REGEX_TOKEN)) {
    const repetitions = /^[*+?{]/.test(token) ? token.match(REPETITION) : null;
    if (repetitions) {
      // `a+?` is `(a+)?`, and not lazy. With nothing to repeat, RE2 is given something that it refuses too.
      if (["(", "|", undefined].includes(out.at(-1))) return "*";
      out[atomStart] = "(?:".repeat(repetitions.length - 1) + out[atomStart];
      out.push(repetitions.join(")").replaceAll("{,", "{0,"));
      continue;
    }
    atomStart = out.length;
    if (token === "(") openGroups.push(out.length);
    if (token === ")" && openGroups.length === 0) out.push("\\)");
    else if (isBracketed(token)) out.push(withUnicodeClasses(token.replaceAll("\\", "\\\\")));
    else if (token.length > 1 && token.startsWith("\\")) out.push(escapeInRe2(token.slice(1)));
    else out.push(token);
    if (token === ")") atomStart = openGroups.pop() ?? atomStart;
  }
  return out.join("");
}

function globInRe2(glob: string): string {
  const translated = glob.replace(GLOB_TOKEN, (token) => {
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    if (isBracketed(token))
      return withUnicodeClasses(
        token.replace(/^\[!/, "[^").replace(/\\(.)/gsu, (_, character: string) => literal(character)),
      );
    // A backslash at the very end matches nothing.
    if (token.startsWith("\\")) return token.length > 1 ? literal(token.slice(1)) : "\\";
    return [...token].map(literal).join("");
  });
  return `^(?:${translated})$`;
}

function compile(source: string, ignoresCase: boolean, translate: (source: string) => string): RE2JS | undefined {
  if (source.length > MAX_PATTERN_LENGTH) throw failed(`pattern is longer than ${MAX_PATTERN_LENGTH} characters`);
  const key = `${Number(ignoresCase)}${Number(translate === globInRe2)}${source}`;
  if (cache.has(key)) return cache.get(key);
  const { RE2JS }: typeof import("re2js") = require("re2js");
  const translated = translate(source);
  let compiled: RE2JS | undefined;
  try {
    compiled = RE2JS.compile(
      translated,
      RE2JS.LONGEST_MATCH | RE2JS.DOTALL | (ignoresCase ? RE2JS.CASE_INSENSITIVE : 0),
    );
  } catch {
    // In tmux, a pattern that is not valid matches nothing.
  }
  if (compiled && compiled.programSize() > MAX_INSTRUCTIONS) throw failed("pattern is too large");
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, compiled);
  return compiled;
}

/** Undefined if it is not valid. Throws for one that is too large, or that has a back-reference. */
export function compileRegex(source: string, ignoresCase = false): RE2JS | undefined {
  return compile(source, ignoresCase, regexInRe2);
}

/** As for fnmatch: it matches the whole text, and `*` matches slashes too. */
export function compileGlob(glob: string, ignoresCase = false): RE2JS | undefined {
  return compile(glob, ignoresCase, globInRe2);
}

export function matchesGlob(glob: string, text: string, ignoresCase = false): boolean {
  // Most globs are plain names, which need not load RE2.
  if (!ignoresCase && !/[*?[\\]/.test(glob)) return glob === text;
  return compileGlob(glob, ignoresCase)?.test(text) ?? false;
}
