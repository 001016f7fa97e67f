import { invalid } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import type { Caller } from "../../protocol/messages.ts";
import { type Arg, type Args, checkArgs, flagName } from "./arg.ts";
import type { ArgRecord } from "./define.ts";
import { withOwnPaneId } from "./own-pane.ts";

export interface Parsed {
  values: ArgRecord;
  /** `-h` or `--help` was given, and the values have not been checked. */
  help: boolean;
  /** With `untilCommand`, the words from the first that is no flag. */
  rest: string[];
}

type Entry = readonly [name: string, declared: Arg];

function isFlagWord(word: string): boolean {
  return word.length > 1 && word.startsWith("-");
}

/** Reads `--long V`, `--long=V`, `-xV`, clustered short flags, and places; `--` ends the flags. */
export function parseWords(declared: Args, words: readonly string[], untilCommand = false, caller?: Caller): Parsed {
  const entries = Object.entries(declared);
  const flags = entries.filter(([, each]) => !each.positional && each.arity !== "trailing");
  const places = entries.filter(([, each]) => each.positional);
  const trailing = entries.find(([, each]) => each.arity === "trailing");
  const given: Record<string, unknown> = {};
  const rest = [...words];

  const store = ([name, { arity }]: Entry, value: string): void => {
    given[name] = arity === "one" ? value : [...((given[name] as string[] | undefined) ?? []), value];
  };
  const takeFlag = (entry: Entry, spelling: string, attached: string | undefined): void => {
    const isList = entry[1].arity !== "flag" && entry[1].arity !== "one";
    if (!isList && entry[0] in given) throw invalid(`--${flagName(entry[0])} was given more than once.`);
    if (entry[1].arity === "flag") {
      if (attached !== undefined) throw invalid(`${spelling} takes no value.`);
      given[entry[0]] = true;
      return;
    }
    const hasValue = (): boolean => rest[0] !== undefined && !isFlagWord(rest[0]);
    const value = attached ?? (hasValue() ? rest.shift() : entry[1].bare);
    if (value === undefined)
      throw invalid(`${spelling} needs a value.`, `If the value starts with "-", write ${spelling}=VALUE.`);
    store(entry, value);
    while (entry[1].greedy && hasValue()) store(entry, rest.shift()!);
  };
  const takePlace = (word: string): void => {
    const entry = places[0];
    if (!entry) {
      const last = entries.findLast(([, each]) => each.positional);
      const quoting = last && `If it is part of the ${flagName(last[0])}, put quotes around the whole of that.`;
      throw invalid(`Unexpected argument ${JSON.stringify(word)}.`, trailing ? 'Put "--" before a command.' : quoting);
    }
    store(entry, word);
    if (entry[1].arity === "one") places.shift();
  };
  const unknown = (spelling: string): never => {
    if (spelling === "--session" || spelling === "-s")
      throw invalid(`Unknown flag ${spelling}.`, `To choose a session, put it first: girih ${spelling} NAME ...`);
    const hint = nearestHint(
      spelling,
      flags.map(([name]) => `--${flagName(name)}`),
    );
    throw invalid(`Unknown flag ${spelling}.`, hint ?? 'Try --help. Put "--" before text that starts with "-".');
  };

  while (rest.length > 0 && !(untilCommand && !isFlagWord(rest[0]!))) {
    const word = rest.shift()!;
    if (word === "-h" || word === "--help") return { values: {}, help: true, rest: [] };
    if (word === "--") {
      if (trailing) given[trailing[0]] = rest.splice(0);
      else if (!untilCommand) for (const each of rest.splice(0)) takePlace(each);
    } else if (word.startsWith("--")) {
      const equals = word.indexOf("=");
      const [spelling, attached] = equals < 0 ? [word] : [word.slice(0, equals), word.slice(equals + 1)];
      takeFlag(flags.find(([name]) => `--${flagName(name)}` === spelling) ?? unknown(spelling), spelling, attached);
    } else if (isFlagWord(word)) {
      const entry = flags.find(([, each]) => each.short === word[1]) ?? unknown(word.slice(0, 2));
      const more = word.slice(2);
      if (entry[1].arity === "flag" && more) rest.unshift(`-${more}`);
      takeFlag(entry, word.slice(0, 2), entry[1].arity === "flag" || !more ? undefined : more.replace(/^=/, ""));
    } else {
      takePlace(word);
    }
  }
  return { values: checkArgs(declared, withOwnPaneId(declared, given, caller)), help: false, rest };
}
