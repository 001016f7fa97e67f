import { basename } from "node:path";
import type { Config } from "../../config/config.ts";
import type { Launch } from "../../os/process/launch-request.ts";

type FileToEdit = { file: string; line?: number };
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
  return command.match(WORD)!.map((word) => word.replace(QUOTED, "$1$2$3"));
}

function withFile(command: readonly string[], { file, line }: FileToEdit): string[] {
  const path = /^[-+]/.test(file) ? `./${file}` : file;
  // The editor need not be the first word: `env TERM=xterm vim`.
  const style = LINE_STYLES.find(([names]) => command.some((word) => names.test(basename(word))));
  return [...command, ...(style && line !== undefined ? style[1](path, line) : [path])];
}

/** The command that opens a file in the user's editor. A full path with spaces in it needs no quotes. */
export function editorCommand(
  config: Config,
  target: FileToEdit,
  env: Readonly<Record<string, string | undefined>>,
): Pick<Launch, "argv" | "preferredArgv"> {
  const chosen = [config.options.scrollback_editor, env.EDITOR, env.VISUAL].find((value) => value?.trim()) ?? "vi";
  const argv = withFile(splitCommand(chosen), target);
  return { argv, preferredArgv: chosen.startsWith("/") ? withFile([chosen], target) : undefined };
}
