import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Config } from "../config/config.ts";

type LineArguments = (file: string, line: number) => string[];

/** Editors, by the name of their program, and how each is told of a line. Others get only the file. */
const LINE_STYLES: readonly (readonly [RegExp, LineArguments])[] = [
  [
    /^(n?vi|[a-z]?vim(\..+)?|view|vis|emacs.*|r?nano|pico|kak|micro|joe|jed|mg|ne|mcedit|gedit)$/,
    (file, line) => [`+${line}`, file],
  ],
  [/^(hx|helix|subl|zed|zeditor)$/, (file, line) => [`${file}:${line}`]],
  [/^(code|code-insiders|codium|cursor)$/, (file, line) => ["--goto", `${file}:${line}`]],
  [/^(kate|mate|idea)$/, (file, line) => ["--line", `${line}`, file]],
];

const WORD = /(?:"[^"]*"|'[^']*'|\\.|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'|\\(.)/g;

/** Quotes and backslashes hold a word together, as in a shell, but nothing is expanded. */
function splitCommand(command: string): string[] {
  // A path with spaces in it needs no quotes.
  if (command.startsWith("/") && existsSync(command)) return [command];
  return command.match(WORD)!.map((word) => word.replace(QUOTED, "$1$2$3"));
}

/** The command that opens a file in the user's editor. */
export function editorCommand(
  config: Config,
  { file, line }: { file: string; line?: number },
  env: Readonly<Record<string, string | undefined>> = process.env,
): string[] {
  const chosen = [config.options.scrollback_editor, env.EDITOR, env.VISUAL].find((value) => value?.trim());
  const command = splitCommand(chosen ?? "vi");
  const path = /^[-+]/.test(file) ? `./${file}` : file;
  // The editor need not be the first word: `env TERM=xterm vim`.
  const style = LINE_STYLES.find(([names]) => command.some((word) => names.test(basename(word))));
  return [...command, ...(style && line !== undefined ? style[1](path, line) : [path])];
}
