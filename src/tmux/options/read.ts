// The value that an option has somewhere: its own, or else the one that it inherits.

import type { OptionStore, OptionValue, Scope, TmuxPane, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import type { OptionScope } from "./declaration.ts";
import { OPTIONS, type OptionName, type ValueOf } from "./table.ts";

/** Where an option is set. With none, it is the global one. */
export type Holder = TmuxSession | TmuxWindow | TmuxPane;

/** An array's items by index. */
export type Items = Readonly<Record<number, string>>;

export function globalStore(server: TmuxServer, scope: OptionScope): OptionStore {
  return server.options[scope === "pane" ? "window" : scope];
}

/** One set of options: a holder's, or a global one. */
export interface Place {
  store: OptionStore;
  holder?: Holder | undefined;
}

function defaultOf(name: string): OptionValue | undefined {
  const value = OPTIONS.get(name)?.default;
  return typeof value === "object" ? { ...value } : value;
}

/** Every declared option counts as set in its global place. */
export function ownValue({ store, holder }: Place, name: string): OptionValue | undefined {
  return store[name] ?? (holder ? undefined : defaultOf(name));
}

export function inheritedValue(server: TmuxServer, place: Place, name: string): OptionValue | undefined {
  const { holder } = place;
  if (!holder) return ownValue(place, name);
  return stored(server, name, "current" in holder ? "session" : "window", holder) ?? defaultOf(name);
}

/** A declared option is only ever stored in holders of its scope, so those of another fall through to the global one. */
function stored(server: TmuxServer, name: string, scope: OptionScope, holder?: Holder): OptionValue | undefined {
  const own = holder && (holder.options[name] ?? ("window" in holder ? holder.window.options[name] : undefined));
  return own ?? globalStore(server, scope)[name];
}

export function option<Name extends OptionName>(server: TmuxServer, name: Name, holder?: Holder): ValueOf<Name> {
  const declaration = OPTIONS.get(name)!;
  const value = stored(server, name, declaration.scope, holder) ?? declaration.default;
  return (typeof value === "object" && !Array.isArray(value) ? Object.values(value) : value) as ValueOf<Name>;
}

/** An array with its indexes, for those where they mean something. It is the same object until the option is set. */
export function optionItems(server: TmuxServer, name: OptionName, holder?: Holder): Items {
  const declaration = OPTIONS.get(name)!;
  return (stored(server, name, declaration.scope, holder) ?? declaration.default) as Items;
}

/** Nine digits keep an index among the keys that an object lists in order. */
const INDEXED = /^([^[]+)\[(\d{1,9})\]$/;

/** Takes `name[3]` apart. It is undefined if the brackets are malformed. */
export function splitIndex(text: string): { name: string; index?: number } | undefined {
  if (!text.includes("[")) return text === "" ? undefined : { name: text };
  const match = INDEXED.exec(text);
  return match ? { name: match[1]!, index: Number(match[2]) } : undefined;
}

/** What `#{name}` gives, or undefined if that is no option. The scope has to be complete. */
export function optionText(server: TmuxServer, text: string, { session, window, pane }: Scope): string | undefined {
  const { name, index } = splitIndex(text) ?? {};
  if (name === undefined) return undefined;
  const declaration = OPTIONS.get(name);
  if (!declaration && !name.startsWith("@")) return undefined;
  const { options } = server;
  const value =
    options.server[name] ??
    pane?.options[name] ??
    (pane?.window ?? window)?.options[name] ??
    options.window[name] ??
    session?.options[name] ??
    options.session[name] ??
    declaration?.default;
  if (value === undefined) return undefined;
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value !== "object") return String(value);
  return index === undefined ? Object.values(value).join(" ") : (value[index] ?? "");
}
