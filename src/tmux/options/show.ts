// Options as `show-options` and `show-hooks` print them.

import { quoteWord } from "../language/quote.ts";
import type { OptionValue } from "../model.ts";
import { OPTIONS } from "./table.ts";

export interface Shown {
  name: string;
  index?: number | undefined;
  value: OptionValue;
  isInherited: boolean;
}

export function optionLines({ name, index, value, isInherited }: Shown, isBare: boolean): string[] {
  const type = OPTIONS.get(name)?.type ?? "string";
  const line = (at: number | string | undefined, text: string): string => {
    if (isBare) return text;
    const label = `${name}${at === undefined ? "" : `[${at}]`}${isInherited ? "*" : ""}`;
    return `${label} ${type === "string" || type === "style" ? quoteWord(text) : text}`;
  };
  if (typeof value === "boolean") return [line(index, value ? "on" : "off")];
  if (typeof value !== "object") return [line(index, String(value))];
  if (index !== undefined) return [line(index, value[index] ?? "")];
  return Object.entries(value).map(([at, text]) => line(at, text));
}
