import { failed } from "../../base/errors.ts";

export const USAGE = `usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`;

/** `-q` and `-U` have long done nothing in tmux, which still takes them. */
const [SWITCHES, WITH_VALUES] = ["2CDhlNquUVv", "cfLST"];

export interface CommandLine {
  /** By letter, a value for each time that the flag was given. */
  flags: Readonly<Record<string, string[] | undefined>>;
  words: readonly string[];
}

/** Reads the flags that come before the command, as getopt does. */
export function readCommandLine(all: readonly string[]): CommandLine {
  const flags: Record<string, string[]> = {};
  let next = 0;
  while (all[next]?.startsWith("-") && all[next] !== "-") {
    const word = all[next++]!;
    if (word === "--") break;
    for (let at = 1; at < word.length; at++) {
      const letter = word[at]!;
      const takesValue = WITH_VALUES.includes(letter);
      if (!takesValue && !SWITCHES.includes(letter)) throw failed(`tmux: unknown option -- ${letter}`, USAGE);
      const value = takesValue ? word.slice(at + 1) || all[next++] : "";
      if (value === undefined) throw failed(`tmux: option requires an argument -- ${letter}`, USAGE);
      flags[letter] = [...(flags[letter] ?? []), value];
      if (takesValue) break;
    }
  }
  return { flags, words: all.slice(next) };
}
