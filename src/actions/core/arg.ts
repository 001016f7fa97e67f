import { invalid } from "../../base/errors.ts";
import type { Extent } from "../../layout/template.ts";
import type { Json } from "../../protocol/action-call.ts";

export interface ArgOptions {
  help: string;
  short?: string;
  /** Given by its place on the command line, not by a flag. */
  positional?: boolean;
  required?: boolean;
  /** The value of a flag that is given with none. */
  bare?: string;
  /** Takes every word up to the next flag, as in `-p 1 2`. */
  greedy?: boolean;
  /** Another argument that can stand in for a required one. */
  unless?: string;
  /** A required argument that this one makes optional. */
  waives?: string;
  /** It names a pane of another session. */
  isElsewhere?: boolean;
  /** Names of other arguments. */
  excludes?: readonly string[];
  needs?: readonly string[];
}

/** How a value is written as JSON, in the terms of JSON Schema. */
export interface Schema {
  type: string | readonly string[];
  enum?: readonly string[];
  items?: Schema;
  additionalProperties?: Schema;
}

const STRING: Schema = { type: "string" };
const STRING_OR_NUMBER: Schema = { type: ["string", "number"] };
const STRINGS_BY_NAME: Schema = { type: "object", additionalProperties: STRING };

export interface Arg<Value = unknown> extends ArgOptions {
  /** No value; one; any number; or all the words after `--`. */
  arity: "flag" | "one" | "many" | "trailing";
  /** Stands for the value in help. */
  placeholder: string;
  choices?: readonly string[];
  schema: Schema;
  /** Takes the value as JSON, or as words from the command line. Throws what it expected if it is neither. */
  read(value: unknown): Value;
}

export type Args = Readonly<Record<string, Arg>>;
export type ArgValues<Declared extends Args> = {
  [Name in keyof Declared]: Declared[Name] extends Arg<infer Value> ? Value : never;
};

type Declare<Value> = <const Options extends ArgOptions>(
  options: Options,
) => Arg<Options extends { required: true } ? Value : Value | undefined>;

/** Thrown by `read`, with a phrase that follows "takes". */
class Expected extends Error {}

export function expected(what: string): never {
  throw new Expected(what);
}

function kind<Value>(
  arity: Arg["arity"],
  placeholder: string,
  read: (value: unknown) => Value,
  schema: Schema = STRING,
  choices: readonly string[] | undefined = schema.enum,
): Declare<Value> {
  return (options) => ({ ...options, arity, placeholder, schema, choices, read }) as never;
}

function readText(value: unknown): string {
  return typeof value === "string" ? value : expected("text");
}

/** The system would cut a path or an argument short at a NUL. */
function readWord(value: unknown): string {
  return readText(value).includes("\0") ? expected("text with no NUL in it") : readText(value);
}

function readBoolean(value: unknown): boolean {
  if (value === true || value === "true") return true;
  return value === false || value === "false" ? false : expected("true or false");
}

function readInteger(value: unknown, most: number = Number.MAX_SAFE_INTEGER): number {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= 0 && number <= most) return number;
  return expected(most === Number.MAX_SAFE_INTEGER ? "a whole number" : `whole numbers from 0 to ${most}`);
}

function readPaneId(value: unknown): string {
  const match = /^(?:(terminal|plugin)_)?(\d{1,9})$/.exec(typeof value === "number" ? `${value}` : readText(value));
  return match ? `${match[1] ?? "terminal"}_${Number(match[2])}` : expected("terminal_N, plugin_N or a number");
}

function readExtent(value: unknown): string {
  const text = typeof value === "number" ? `${value}` : readText(value);
  return /^(\d{1,5}|(100|\d{1,2})%)$/.test(text) ? text : expected("a number of cells, or a percentage such as 50%");
}

export function toExtent(text: string | undefined): Extent | undefined {
  if (text === undefined) return undefined;
  return text.endsWith("%") ? { percent: Number.parseInt(text, 10) } : { cells: Number(text) };
}

/** `k=v,k2=v2` on the command line, where a value may hold `=` but no comma; as JSON, an object of strings. */
function readPairs(value: unknown): Record<string, string> {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  const split = (pair: string): [string, string] => splitPair(pair, "pairs such as key=value,other=value");
  const entries = isObject ? Object.entries(value) : readText(value).split(",").filter(Boolean).map(split);
  if (new Set(entries.map(([key]) => key)).size < entries.length) expected("pairs with each key only once");
  return Object.fromEntries(entries.map(([key, each]) => [key, readText(each)]));
}

function splitPair(pair: string, form: string): [string, string] {
  const at = pair.indexOf("=");
  return at > 0 ? [pair.slice(0, at), pair.slice(at + 1)] : expected(form);
}

function listOf<Value>(read: (value: unknown) => Value): (value: unknown) => Value[] {
  return (value) => (Array.isArray(value) ? value.map((item) => read(item)) : expected("a list"));
}

/** A flag that may be repeated; as JSON, one value or a list. */
function oneOrMore<Value>(placeholder: string, read: (value: unknown) => Value, items: Schema): Declare<Value[]> {
  return kind("many", placeholder, (value) => [value].flat().map(read), { type: [items.type, "array"].flat(), items });
}

/** Case and hyphens do not matter, and `synonyms` adds other spellings. */
function choice<const Choice extends string>(
  choices: readonly Choice[],
  synonyms: Readonly<Record<string, Choice>> = {},
): Declare<Choice> {
  const plain = (word: string): string => word.toLowerCase().replaceAll("-", "");
  const read = (value: unknown): Choice => {
    const word = readText(value);
    const found = Object.hasOwn(synonyms, word) ? synonyms[word] : choices.find((each) => plain(each) === plain(word));
    return found ?? expected(`one of ${choices.join(", ")}`);
  };
  return kind("one", choices.join("|"), read, { type: "string", enum: choices });
}

/** Several of the choices: `a,b` on the command line, and a list as JSON. */
function choices<const Choice extends string>(all: readonly Choice[]): Declare<Choice[]> {
  const { read, schema } = choice(all)({ help: "", required: true });
  const readAll = (value: unknown): Choice[] => {
    const chosen = listOf(read)(typeof value === "string" ? value.split(",") : value);
    return chosen.length > 0 ? chosen : expected(`at least one of ${all.join(", ")}`);
  };
  return kind("one", `${all.join("|")},...`, readAll, { type: "array", items: schema });
}

const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;

/** It stays text, so that reading it twice changes nothing. */
function readDuration(value: unknown): string {
  const text = typeof value === "number" ? `${value}` : readText(value);
  return /^\d{1,9}(\.\d+)?(ms|s|m|h|d)?$/.test(text) ? text : expected("a time such as 500ms, 10s, 2m or 1h");
}

export function toMilliseconds(duration: string): number {
  const unit = /[a-z]*$/.exec(duration)![0] || "s";
  return Number.parseFloat(duration) * MILLISECONDS[unit as keyof typeof MILLISECONDS];
}

/** Repeated `NAME=VALUE` on the command line; as JSON, an object of strings. */
function readVariables(value: unknown): Record<string, string> {
  const pairs = readPairs(
    Array.isArray(value) ? Object.fromEntries(value.map((each) => splitPair(readText(each), "NAME=VALUE"))) : value,
  );
  for (const [name, text] of Object.entries(pairs))
    if (/^$|=/.test(readWord(name + text) && name)) expected("names with no = in them");
  return pairs;
}

/** The kinds of argument. Each is a function of the options, or makes one. */
export const arg = {
  flag: kind("flag", "", readBoolean, { type: "boolean" }),
  boolean: kind("one", "BOOL", readBoolean, { type: "boolean" }, ["true", "false"]),
  text: kind("one", "TEXT", readText),
  path: kind("one", "PATH", readWord),
  integer: kind("one", "N", (value) => readInteger(value), { type: "integer" }),
  extent: kind("one", "SIZE", readExtent, STRING_OR_NUMBER),
  /** A bare number is seconds. */
  duration: kind("one", "DUR", readDuration, STRING_OR_NUMBER),
  paneId: kind("one", "PANE", readPaneId, STRING_OR_NUMBER),
  paneIds: kind("many", "PANE", listOf(readPaneId), { type: "array", items: STRING_OR_NUMBER }),
  oneOrMorePaneIds: oneOrMore("PANE", readPaneId, STRING_OR_NUMBER),
  oneOrMoreTexts: oneOrMore("TEXT", readText, STRING),
  bytes: kind(
    "many",
    "BYTE",
    listOf((value) => readInteger(value, 255)),
    { type: "array", items: { type: "integer" } },
  ),
  texts: kind("many", "TEXT", listOf(readText), { type: "array", items: STRING }),
  pairs: kind("one", "KV", readPairs, STRINGS_BY_NAME),
  variables: kind("many", "NAME=VALUE", readVariables, STRINGS_BY_NAME),
  command: kind("trailing", "COMMAND", listOf(readWord), { type: "array", items: STRING }),
  choices,
  choice,
  custom: kind,
};

export function flagName(name: string): string {
  // Every command comes through here, and a process's first regular expression is slow.
  let flag = "";
  for (const letter of name) flag += letter >= "A" && letter <= "Z" ? `-${letter.toLowerCase()}` : letter;
  return flag.replaceAll("_", "-");
}

/** How help and errors refer to an argument. */
export function argLabel(name: string, declared: Arg): string {
  const byPlace = declared.positional || declared.arity === "trailing";
  return byPlace ? flagName(name).toUpperCase().replaceAll("-", "_") : `--${flagName(name)}`;
}

function isGiven(declared: Args, values: Readonly<Record<string, unknown>>, name: string): boolean {
  return values[name] !== undefined && (declared[name]!.arity !== "flag" || values[name] === true);
}

/** Whether it is required, and neither it nor one that can stand in for it has been given. */
export function isMissing(declared: Args, values: Readonly<Record<string, unknown>>, name: string): boolean {
  const { required = false, unless } = declared[name]!;
  const serves = (other: string): boolean => other === name || other === unless || declared[other]!.waives === name;
  return required && !Object.keys(values).some((other) => serves(other) && isGiven(declared, values, other));
}

/** Checks values from any source against their declarations, and gives each its proper type. */
export function checkArgs(declared: Args, given: Readonly<Record<string, unknown>>): Record<string, Json | undefined> {
  const label = (name: string): string => argLabel(name, declared[name]!);
  const values: Record<string, Json | undefined> = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null) continue;
    // An empty list is no words at all, except as a single value: there, leaving it out would drop a guard or a target.
    if (Array.isArray(value) && value.length === 0 && declared[name]?.arity !== "one") continue;
    if (!Object.hasOwn(declared, name)) throw invalid(`There is no argument named ${JSON.stringify(name)}.`);
    try {
      values[name] = declared[name]!.read(value) as Json;
    } catch (error) {
      if (!(error instanceof Expected)) throw error;
      throw invalid(`${label(name)} takes ${error.message}, not ${JSON.stringify(value).slice(0, 200)}.`);
    }
  }
  const isSet = (name: string): boolean => isGiven(declared, values, name);
  for (const [name, { unless, excludes, needs }] of Object.entries(declared)) {
    if (isMissing(declared, values, name))
      throw invalid(`${label(name)}${unless ? ` or ${label(unless)}` : ""} is required.`);
    if (!isSet(name)) continue;
    const clash = excludes?.find(isSet);
    if (clash) throw invalid(`${label(name)} cannot be used with ${label(clash)}.`);
    const missing = needs?.find((other) => !isSet(other));
    if (missing) throw invalid(`${label(name)} needs ${label(missing)}.`);
  }
  return values;
}
