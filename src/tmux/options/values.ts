// Checks the text that an option is given, and works out its new value.

import { failed } from "../../base/errors.ts";
import { parseKeyName } from "../keys/names.ts";
import type { OptionValue, TmuxServer } from "../model.ts";
import { colourName, parseColour } from "../styles/colour.ts";
import { parseStyle } from "../styles/style.ts";
import type { OptionDeclaration } from "./declaration.ts";
import type { Items } from "./read.ts";

/** For one option, with all its items. */
const MAX_LENGTH = 1024 * 1024;
const MAX_ITEMS = 10_000;

export function checkLength(text: string): string {
  if (text.length > MAX_LENGTH) throw failed(`value is too long: at most ${MAX_LENGTH} characters`);
  return text;
}

function parseNumber(text: string, [least, most]: readonly [number, number]): number {
  if (!/^\s*[-+]?\d+$/.test(text)) throw failed(`value is invalid: ${text}`);
  const value = Number(text) + 0;
  if (value < least || value > most) throw failed(`value is too ${value < least ? "small" : "large"}: ${text}`);
  return value;
}

function parseFlag(text: string): boolean {
  if (/^(1|on|yes)$/i.test(text)) return true;
  if (/^(0|off|no)$/i.test(text)) return false;
  throw failed(`bad value: ${text}`);
}

/** In the form in which it is shown. */
function parseText(server: TmuxServer, { type, choices }: OptionDeclaration, text: string): string {
  checkLength(text);
  if (type === "command") return server.commands.print(server.commands.parse(text));
  if (type === "colour") {
    const colour = parseColour(text);
    if (colour === undefined) throw failed(`bad colour: ${text}`);
    return colourName(colour);
  }
  if (type === "key") {
    const key = /^none$/i.test(text) ? "None" : parseKeyName(text);
    if (key === undefined) throw failed(`bad key: ${text}`);
    return key;
  }
  if (choices && !choices.includes(text)) throw failed(`unknown value: ${text}`);
  // A style with a format in it can only be read once that has been expanded.
  if (type === "style" && !text.includes("#{") && !parseStyle(text)) throw failed(`invalid style: ${text}`);
  return text;
}

export interface Change {
  text: string | undefined;
  /** What the text is added to. It is only set for `-a`, and if the option is set in that very place. */
  appendTo: string | undefined;
  /** What the option is now, perhaps by inheritance. */
  current: OptionValue;
}

export function newValue(server: TmuxServer, declaration: OptionDeclaration, change: Change): OptionValue {
  const { type, range, choices } = declaration;
  const { text, appendTo, current } = change;
  if (type === "flag") return text ? parseFlag(text) : !current;
  if (choices && text === undefined) return choices[1 - choices.indexOf(current as string)] ?? current;
  if (text === undefined) throw failed("empty value");
  if (range) return parseNumber(text, range);
  if (appendTo === undefined || (type !== "string" && type !== "style")) return parseText(server, declaration, text);
  return parseText(server, declaration, appendTo + (type === "style" ? "," : "") + text);
}

function checkItems(items: Items): Items {
  const values = Object.values(items);
  if (values.length > MAX_ITEMS) throw failed(`too many items: at most ${MAX_ITEMS}`);
  checkLength(values.join(""));
  return items;
}

export function withItem(
  server: TmuxServer,
  declaration: OptionDeclaration,
  items: Items,
  { index, text, appends }: { index: number; text: string; appends: boolean },
): Items {
  const before = appends && declaration.type === "string" ? (items[index] ?? "") : "";
  return checkItems({ ...items, [index]: parseText(server, declaration, before + text) });
}

/** Cuts text into items, each of which takes the lowest free index. */
export function withItems(server: TmuxServer, declaration: OptionDeclaration, items: Items, text: string): Items {
  const parts = declaration.separators ? checkLength(text).split(new RegExp(`[${declaration.separators}]`)) : [text];
  const result = { ...items };
  let index = 0;
  for (const part of parts.filter((each) => each !== "")) {
    while (index in result) index++;
    result[index] = parseText(server, declaration, part);
  }
  return checkItems(result);
}
