// What can be told from the text of a shell's command line, without running it. Bash, zsh and fish agree on this much.

import { basename } from "node:path";

const SINGLE_QUOTED = /\\.|"(?:[^"\\]|\\.)*"|('[^']*')/gs;
const QUOTED = /\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs;
/** A word in which no shell expands anything. */
const PLAIN_WORD = /(?:[^\s'"\\$`!*?[\]{}()<>|&;#~^]|'[^'\\]*'|"[^"\\$`!]*")+/g;
const LEADING_CD = /^(?:cd +(?:[^\s;&|'"\\]|\\.|'[^']*'|"[^"]*")+ *(?:;|&&) *)+/;
/** Variables that every shell sets by itself. */
const SHELL_VARIABLES = new Set(["PWD", "RANDOM", "UID", "HOSTNAME", "HOST", "SECONDS"]);

function outsideSingleQuotes(line: string): string {
  return line.replace(SINGLE_QUOTED, (whole, single: string | undefined) => (single || whole[0] === "\\" ? "" : whole));
}

/** The arguments of a line that is one command, with no variable, expansion or operator. */
export function plainWords(line: string): string[] | undefined {
  if (/[^ ]/.test(line.replace(PLAIN_WORD, ""))) return undefined;
  const words = line.match(PLAIN_WORD)?.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  return words?.[0]?.includes("=") ? undefined : words;
}

export function withoutLeadingCd(line: string): string {
  return line.replace(LEADING_CD, "");
}

/** Arguments as a line that gives them back. */
export function quoteWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}

/** The base name of each word, whatever its place. */
export function namesIn(line: string): string[] {
  return line.split(/[\s;&|()<>'"`]+/).flatMap((word) => basename(word) || []);
}

/** Whether it has several steps, of which an early one may have changed the shell's directory. */
export function hasSteps(line: string): boolean {
  return /;|&&|\|\||\n/.test(line.replace(QUOTED, ""));
}

/** Whether the shell may ask for more of it, at a continuation prompt. */
export function mayContinue(line: string): boolean {
  const bare = line.replace(QUOTED, "");
  return /(?:\\|\||&&)\s*$|['"`({]|<<|\b(?:if|for|while|until|case)\b/.test(bare);
}

/** Whether it stands for an earlier line or job, as `sudo !!` and `fg` do, and so means nothing in a new shell. */
export function refersBack(line: string): boolean {
  const bare = outsideSingleQuotes(line);
  return /^\^|(?:^|[;&|]\s*)(?:%|(?:fg|fc|r)(?![^\s;&|]))|(?<![[$]|\$\{)![^\s=("]|\$_\b/.test(bare);
}

/** The variables that it reads and does not set itself. */
export function variablesNeeded(line: string): string[] {
  const read = Array.from(outsideSingleQuotes(line).matchAll(/\$\{?([A-Za-z_]\w*)/g), ([, name]) => name!);
  const assignments = line.matchAll(/\b(\w+)=|\b(?:for|read|set)(?: +-\w+)* +(\w+)/g);
  const set = new Set(Array.from(assignments, ([, assigned, named]) => assigned ?? named));
  return read.filter((name) => !set.has(name) && !SHELL_VARIABLES.has(name));
}

/** Whether a program has overwritten its arguments with a title, as npm does. What is left is padded with NULs. */
export function looksRetitled(argv: readonly string[]): boolean {
  return /^[^/]*\s/.test(argv[0] ?? "") || (argv.length > 1 && argv.at(-1) === "");
}
