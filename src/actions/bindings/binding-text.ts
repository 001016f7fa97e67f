import { failed, UserError } from "../../base/errors.ts";
import type { ActionScope } from "../../config/context.ts";
import type { BindingText } from "../../config/edit/keys.ts";
import { parseKdl } from "../../config/kdl/parse.ts";
import { quoteKdl } from "../../config/kdl/strings.ts";
import { Warnings } from "../../config/kdl/warnings.ts";
import { isSameBinding } from "../../config/keys/key-changes.ts";
import { type Mode, modeTitle } from "../../config/keys/modes.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import { ACTIONS } from "../registry.ts";
import { pascalCase, settingName } from "./names.ts";
import { readAction } from "./read.ts";
import { zellijActions } from "./zellij.ts";

type Entry = [name: string, value: Json | undefined];

function writeValue(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(writeValue).join(" ");
  if (typeof value === "object" && value !== null) return block(asPairs(value));
  return typeof value === "string" ? quoteKdl(value) : String(value);
}

function block(settings: readonly string[]): string {
  return settings.length > 0 ? `{ ${settings.map((setting) => `${setting};`).join(" ")} }` : "";
}

function asSettings(entries: readonly Entry[]): string[] {
  return entries.map(([name, value]) => `${settingName(name)} ${writeValue(value)}`);
}

function asPairs(pairs: object): string[] {
  return Object.entries(pairs).map(([name, value]) => `${quoteKdl(name)} ${writeValue(value)}`);
}

/** A choice or a flag as Zellij spells it: `"Left"`, `"stacked"`. */
function asWord([name, value]: Entry): string {
  if (typeof value === "string") return quoteKdl(name === "mode" ? modeTitle(value as Mode) : pascalCase(value));
  return value === true ? quoteKdl(name) : writeValue(value);
}

/** The ways in which a binding might give these arguments, the most usual first. */
function spellings(entries: readonly Entry[]): string[] {
  const words = entries.map(asWord).join(" ");
  const byPlace = entries.map((first) => {
    // Zellij has a plugin's settings among those of the action.
    const rest = entries.flatMap((entry) =>
      entry === first ? [] : entry[0] === "configuration" ? asPairs(entry[1] as object) : asSettings([entry]),
    );
    return `${writeValue(first[1])} ${block(rest)}`;
  });
  const properties = asSettings(entries).map((setting) => setting.replace(" ", "="));
  // Zellij's Resize takes its words in one string.
  return [words.replace('" "', " "), words, ...byPlace, block(asSettings(entries)), properties.join(" ")];
}

function readsAs(text: string, call: ActionCall, extended: boolean): boolean {
  const warnings = new Warnings();
  const scope: ActionScope = { extended, warnings, cwd: "/", defaultLayout: "default", checkTabLayout: () => {} };
  try {
    return isSameBinding([readAction(parseKdl(text, "binding").nodes[0]!, scope)], [call]);
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** The modes of a keymap share most of their calls. */
const writtenCalls = new WeakMap<ActionCall, BindingText>();

/** An action as a binding has it, in Zellij's form if there is one. It is known to read back the same. */
export function writeCall(call: ActionCall): BindingText {
  return writtenCalls.getOrInsertComputed(call, findSpelling);
}

function findSpelling(call: ActionCall): BindingText {
  const isGiven = ([name, value]: Entry): boolean =>
    value !== undefined &&
    writeValue(value) !== "" &&
    (value !== false || ACTIONS.get(call.name)?.args[name]?.arity !== "flag");
  const forms = spellings(Object.entries(call.args ?? {}).filter(isGiven));
  const titles = [...zellijActions()].filter(([, { action }]) => action === call.name).map(([title]) => title);
  for (const own of [false, true]) {
    for (const title of own ? [...titles, pascalCase(call.name)] : titles) {
      const text = forms.map((form) => `${`${title} ${form}`.trim()};`).find((each) => readsAs(each, call, own));
      if (text) return { text, own };
    }
  }
  throw failed(`The action ${call.name} cannot be written in a config with these arguments.`);
}

export function writeBinding(actions: readonly ActionCall[]): BindingText {
  const written = actions.map(writeCall);
  return { text: written.map(({ text }) => text).join(" "), own: written.some(({ own }) => own) };
}
