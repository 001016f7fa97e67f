// From the name and the flags that a command was given to an option and the place where it is meant.

import { failed } from "../../base/errors.ts";
import type { Flags } from "../language/syntax.ts";
import type { Target, TmuxServer } from "../model.ts";
import type { OptionDeclaration, OptionScope } from "./declaration.ts";
import { globalStore, type Place, splitIndex } from "./read.ts";
import { OPTIONS } from "./table.ts";

const MAX_NAME_LENGTH = 1000;

export interface NamedOption {
  name: string;
  index: number | undefined;
  /** A user option has none. */
  declaration: OptionDeclaration | undefined;
}

export interface ScopedPlace extends Place {
  scope: OptionScope;
}

/** A name may be cut short, as long as only one starts that way, and may have "color" for "colour". */
export function matchOption(text: string): NamedOption {
  if (text.length > MAX_NAME_LENGTH) throw failed(`option name too long: at most ${MAX_NAME_LENGTH} characters`);
  const { name: given, index } = text === "" ? { name: "" } : (splitIndex(text) ?? {});
  if (given === undefined) throw failed(`invalid option: ${text}`);
  if (given.startsWith("@")) return { name: given, index, declaration: undefined };
  const exact = [given, given.replace(/-color(?=s?$)/, "-colour")].find((name) => OPTIONS.has(name));
  const [name, other] = exact === undefined ? OPTIONS.keys().filter((each) => each.startsWith(given)) : [exact];
  if (name === undefined) throw failed(`invalid option: ${text}`);
  if (other !== undefined) throw failed(`ambiguous option: ${text}`);
  return { name, index, declaration: OPTIONS.get(name) };
}

/** Flags choose the scope of a user option or of a listing. Of a declared option, only between pane and window. */
export function scopeOf(flags: Flags, isForWindow: boolean, declaration?: OptionDeclaration): OptionScope {
  if (declaration) return declaration.scope === "pane" && !flags.has("p") ? "window" : declaration.scope;
  if (flags.has("s")) return "server";
  if (flags.has("p")) return "pane";
  return isForWindow || flags.has("w") ? "window" : "session";
}

export function placeOf(server: TmuxServer, scope: OptionScope, flags: Flags, target: Partial<Target>): ScopedPlace {
  if (scope === "server" || (scope !== "pane" && flags.has("g"))) return { scope, store: globalStore(server, scope) };
  const holder = target[scope];
  if (holder) return { scope, store: holder.options, holder };
  throw failed(flags.has("t") ? `no such ${scope}: ${flags.get("t")}` : `no current ${scope}`);
}
