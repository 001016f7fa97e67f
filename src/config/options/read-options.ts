import { nearestHint } from "../../base/nearest.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { requireStrings, withoutNul } from "../kdl/fields.ts";
import { booleanOf, integerOf, type KdlNode, type KdlValue, stringOf, valuesOf } from "../kdl/nodes.ts";
import { readPattern } from "../kdl/pattern.ts";
import { quoteKdl } from "../kdl/strings.ts";
import type { Warnings } from "../kdl/warnings.ts";
import { requireKey } from "../keys/keybinds.ts";
import { capitalized, modeNamed } from "../keys/modes.ts";
import { NO_WORKERS } from "./option-warnings.ts";
import { OPTIONS, type OptionDeclaration, type OptionName, type Options } from "./options.ts";

const MAX_PORT = 65_535;

/** Zellij's manual spells this option otherwise than its code does. */
export function withUsualSpelling(node: KdlNode): KdlNode {
  return node.name === "enforce_https_on_localhost" ? { ...node, name: "enforce_https_for_localhost" } : node;
}

/** What an option takes, as a phrase for messages and the manual. */
export function describeType({ type, choices = [] }: OptionDeclaration): string {
  const phrases = {
    boolean: "true or false",
    integer: "an integer",
    string: "a string",
    path: "a path",
    address: "an IP address",
    list: "any number of strings",
    choice: `one of ${choices.map(quoted).join(", ")}`,
  };
  return phrases[type];
}

/** What a reader should know of an option besides its meaning. */
export function optionNotes({ own, startOnly, perClient, shared }: OptionDeclaration): string[] {
  const when = `read when a session starts${perClient ? ", or given by a client" : ""}`;
  const notes = [own && "girih's own", startOnly && when, shared && "one for all clients"];
  return notes.filter((note) => note !== false);
}

/** An option's default as KDL, if it has one. */
export function writeDefault(declared: OptionDeclaration): string | undefined {
  const values = [declared.default ?? []].flat();
  return values.map((value) => (typeof value === "string" ? quoteKdl(value) : value)).join(" ") || undefined;
}

function isAddress(text: string): boolean {
  if (text.includes(":")) return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
  const parts = text.split(".");
  return parts.length === 4 && parts.every((part) => /^(?:0|[1-9]\d*)$/.test(part) && Number(part) < 256);
}

/** Zellij has a rule of its own about case for nearly each of these options. */
function isSpelling(name: OptionName, choice: string, word: string): boolean {
  if (name === "default_mode") return modeNamed(word) === choice;
  if (name === "pane_frame_style") return word.trim().toLowerCase() === choice;
  return word === choice || (name !== "on_force_close" && word === capitalized(choice));
}

function convert(name: OptionName, given: KdlValue): string | number | boolean | undefined {
  const { type, choices } = OPTIONS[name];
  if (type === "boolean") return booleanOf(given);
  if (type === "integer") return integerOf(given);
  const text = stringOf(given);
  if (text === undefined) return undefined;
  if (name === "prefix") return requireKey(text, given.at);
  if (choices) return choices.find((choice) => isSpelling(name, choice, text));
  return type !== "address" || isAddress(text) ? withoutNul(text, given.at) : undefined;
}

function wrongValueHint({ type, choices }: OptionDeclaration, { value }: KdlValue): string | undefined {
  if (typeof value !== "string") return type === "string" || type === "path" ? "Put it in quotes." : undefined;
  if (choices) return nearestHint(value, choices);
  const spelling = type === "boolean" ? /^(?:true|false)$/ : /^\d+$/;
  return type !== "address" && spelling.test(value) ? "Leave out the quotes." : undefined;
}

function readOption(name: OptionName, node: KdlNode, warnings: Warnings): unknown {
  const declared: OptionDeclaration = OPTIONS[name];
  if (node.blockAt) warnings.add(node.blockAt, `${name} takes no block, so this is ignored.`);
  if (name === "hint_patterns") return valuesOf(node).map((given) => readPattern(given).source);
  if (declared.type === "list") return requireStrings(node).map(({ text }) => text);
  const [given, extra] = valuesOf(node);
  const takes = `${name} takes ${describeType(declared)}.`;
  if (!given) throw kdlError(node.at, takes);
  const value = convert(name, given);
  if (value === undefined) throw kdlError(given.at, takes, wrongValueHint(declared, given));
  if (extra) warnings.add(extra.at, `${name} takes one value, so the rest are ignored.`);
  if (typeof value === "number" && (value < 0 || (name === "web_server_port" && value > MAX_PORT))) {
    if (name === "client_async_worker_tasks") throw kdlError(given.at, `${name} cannot be negative.`);
    warnings.add(given.at, `This is out of range for ${name}, and is ignored.`);
    return undefined;
  }
  if (name === "client_async_worker_tasks") warnings.add(node.at, NO_WORKERS);
  return value;
}

/** Reads the options among a file's top-level nodes, which are given by name. */
export function readOptions(nodes: ReadonlyMap<string, KdlNode>, warnings: Warnings): Partial<Options> {
  const options: Record<string, unknown> = {};
  for (const [name, node] of nodes) {
    const value = Object.hasOwn(OPTIONS, name) ? readOption(name as OptionName, node, warnings) : undefined;
    if (value !== undefined) options[name] = value;
  }
  return options;
}
