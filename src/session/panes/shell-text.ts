// What can be told from the text of a shell's command line, without running it. Bash, zsh and fish agree on this much.

import { basename } from "node:path";

const SINGLE_QUOTED = /\\.|"(?:[^"\\]|\\.)*"|('[^']*')/gs;
const QUOTED = /\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs;
/** A word in which no shell expands anything. */
const PLAIN_WORD = /(?:[^\s'"\\$`!*?[\]{}()<>|&;#~^]|'[^'\\]*'|"[^"\\$`!]*")+/g;
const LEADING_CD = /^(?:cd +(?:[^\s;&|'"\\]|\\.|'[^']*'|"[^"]*")+ *(?:;|&&) *)+/;
const LEADING_ASSIGNMENTS = /^(?:\w+=[^\s'"\\;&|<>()]* +)+/;
const ASSIGNS_ONLY = /^(?:\w+(?:\[\S*\])?\+?=\S* +)+$|^\w+\+?=\S*`/;
const LEADING_KEYWORDS = /^(?:(?:if|then|else|elif|while|until|do|begin|and|or|not|builtin|command|time|!) +)+/;
/** Builtins that change the shell, then the functions by which version and credential managers do. */
const CHANGES_SHELL = new RegExp(
  "^(?:export|declare|typeset|readonly|let|unset|set|setenv|setopt|unsetopt|shopt|alias|unalias|abbr|function|" +
    "source|\\.|eval|exec|hash|umask|ulimit|read|vared|mapfile|fish_add_path|" +
    "nvm|fnm|rvm|chruby|sdk|module|ml|workon|deactivate|assume|asp|envsource|bass) |" +
    "^\\S+ +(?:activate|deactivate|use|shell|load) ",
);
const VARIABLE = /\$\{?([A-Za-z_]\w*|[\d@*#?!])/g;
/** An assignment that is a statement of its own, a loop's variable, and fish's `set`. */
const SETS_VARIABLE =
  /(?:^|[;&\n]|\b(?:do|export) ) *(\w+)=[^\s;&]* *(?:;|&&|\n)|\b(?:for|read|set)(?: +-\w+)* +(\w+)[^;&\n]*[;&\n]/g;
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

/** The variables that it reads before it has set them itself. Those such as `$1` and `$?` count too. */
export function variablesNeeded(line: string): string[] {
  const text = outsideSingleQuotes(line);
  return Array.from(text.matchAll(VARIABLE)).flatMap(({ 1: name = "", index }) => {
    const statements = text.slice(0, index).matchAll(SETS_VARIABLE);
    const isSet = statements.some(([, assigned, named]) => (assigned ?? named) === name);
    return isSet || SHELL_VARIABLES.has(name) ? [] : name;
  });
}

/** Whether its programs' arguments may hold the value of a variable or the output of a command. */
export function expandsValues(line: string): boolean {
  return /[$`]/.test(outsideSingleQuotes(line));
}

/** Whether it may leave a variable, an alias, a function or an option changed in the shell. */
export function changesShell(line: string): boolean {
  const bare = line.replace(QUOTED, "_");
  return (
    /\(\)/.test(bare) ||
    bare.split(/[;&|\n(){}]/).some((step) => {
      const command = step.trim().replace(LEADING_KEYWORDS, "");
      return ASSIGNS_ONLY.test(`${command} `) || CHANGES_SHELL.test(`${command} `.replace(LEADING_ASSIGNMENTS, ""));
    })
  );
}

/** Whether it goes back to a directory that only this shell remembers. */
export function returnsToFolder(line: string): boolean {
  return /(?:^|[\s;&|(])(?:cd +-\d*|popd|prevd|nextd)(?![^\s;&|)])/.test(line.replace(QUOTED, "_"));
}

/** Whether it may leave a job running behind the prompt. */
export function startsBackgroundJob(line: string): boolean {
  return /(?<![&<>|])&(?![&>])|\b(?:bg|coproc)\b/.test(line.replace(QUOTED, "_"));
}

/** Whether a blank at the end of one of its rows could be part of a word. The screen does not show such a blank. */
export function mayEndInQuotedBlank(line: string): boolean {
  return /['"]|\\$/.test(line.replace(QUOTED, (quoted) => (/^['"].*\n|^\\ $/s.test(quoted) ? '"' : "_")).trimEnd());
}

/** Whether it is one plain command, and the one that has these arguments. Undefined if it is not plain. */
export function isCommandOf(line: string, argv: readonly string[]): boolean | undefined {
  const words = plainWords(withoutLeadingCd(line).replace(LEADING_ASSIGNMENTS, ""));
  return words && areArgumentsOf(words, argv);
}

/** A script has its interpreter and its full path in front, and a program may have joined its words into a title. */
export function areArgumentsOf(words: readonly string[], argv: readonly string[]): boolean {
  const [typed, running] = [words.join(" ").trimEnd(), argv.join(" ").trimEnd()];
  return running.endsWith(typed) && /(?:^|[ /])$/.test(running.slice(0, running.length - typed.length));
}

/** Whether a program has overwritten its arguments with a title, as npm does. What is left is padded with NULs. */
export function looksRetitled(argv: readonly string[]): boolean {
  return /^[^/]*\s/.test(argv[0] ?? "") || (argv.length > 1 && argv.at(-1) === "");
}
