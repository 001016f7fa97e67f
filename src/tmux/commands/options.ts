import { failed, UserError } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { type Call, defineCommand } from "../command.ts";
import { expand, expandToStore } from "../formats/expand.ts";
import { hasMarkers, withoutMarkers } from "../formats/pane-text.ts";
import { namedHook } from "../hooks/run.ts";
import type { OptionValue } from "../model.ts";
import { matchOption, type NamedOption, placeOf, type ScopedPlace, scopeOf } from "../options/names.ts";
import { inheritedValue, ownValue } from "../options/read.ts";
import { isSet, set, unset } from "../options/set.ts";
import { optionLines } from "../options/show.ts";
import { OPTIONS } from "../options/table.ts";

/** The options that are only ever read by formats, which know a pane's text by its markers. */
const MAY_HOLD_PANE_TEXT = /^@|-format$|^status-(left|right)$|^set-titles-string$/;

function expanded(call: Call, text: string): string {
  return expand(call.server, text, call.scope);
}

/** With `-q`, an option or a target that does not exist is no error. */
function unlessQuiet<Found>({ flags }: Call, find: () => Found): Found | undefined {
  try {
    return find();
  } catch (error) {
    if (flags.has("q") && error instanceof UserError) return undefined;
    throw error;
  }
}

function locate(call: Call, text: string, isForWindow: boolean): [NamedOption, ScopedPlace] | undefined {
  const { server, flags, target } = call;
  return unlessQuiet(call, () => {
    const named = matchOption(text);
    return [named, placeOf(server, scopeOf(flags, isForWindow, named.declaration), flags, target)];
  });
}

function change(call: Call, isForWindow: boolean): Eventual<void> {
  const { server, flags, operands, target } = call;
  const argument = expanded(call, operands[0]!);
  const [named, place] = locate(call, argument, isForWindow) ?? [];
  if (!named || !place) return;
  if (named.index !== undefined && named.declaration?.separators === undefined)
    throw failed(`not an array: ${argument}`);
  if (flags.has("o") && !flags.has("u") && isSet(place, named)) {
    if (flags.has("q")) return;
    throw failed(`already set: ${argument}`);
  }
  if (flags.has("U") && place.scope === "window")
    for (const pane of target.window?.panes ?? []) unset(server, { store: pane.options, holder: pane }, named);
  if (flags.has("u") || flags.has("U")) return unset(server, place, named);
  const text = operands[1] && flags.has("F") ? expandToStore(server, operands[1], call.scope) : operands[1];
  if (text && hasMarkers(text) && !MAY_HOLD_PANE_TEXT.test(named.name))
    throw failed(`text from a pane can only go in a user option or a format: ${argument}`);
  return set(server, place, named, text, flags.has("a"));
}

function asShown(value: OptionValue): OptionValue {
  if (typeof value !== "object") return typeof value === "string" ? withoutMarkers(value) : value;
  return Object.fromEntries(Object.entries(value).map(([index, item]) => [index, withoutMarkers(item)]));
}

/** False if the option has no value there. */
function print(call: Call, place: ScopedPlace, name: string, index?: number): boolean {
  const { server, flags, operands } = call;
  const own = ownValue(place, name);
  const value = own ?? (flags.has("A") ? inheritedValue(server, place, name) : undefined);
  if (value === undefined) return false;
  const lines = optionLines({ name, index, value: asShown(value), isInherited: own === undefined }, flags.has("v"));
  // tmux marks an empty array as inherited only in a listing.
  if (lines.length === 0 && !flags.has("v")) lines.push(own === undefined && operands.length === 0 ? `${name}*` : name);
  for (const line of lines) call.print(line);
  return true;
}

function show(call: Call, listed: "options" | "window options" | "hooks"): void {
  const { server, flags, operands, target } = call;
  const isForWindow = listed === "window options";
  if (operands[0] !== undefined) {
    const argument = expanded(call, operands[0]);
    const [named, place] = locate(call, argument, isForWindow) ?? [];
    if (named && place && !print(call, place, named.name, named.index) && !named.declaration && !flags.has("q"))
      throw failed(`invalid option: ${argument}`);
    return;
  }
  const place = unlessQuiet(call, () => placeOf(server, scopeOf(flags, isForWindow), flags, target));
  if (!place) return;
  const userNames = listed === "hooks" ? [] : Object.keys(place.store).filter((name) => name.startsWith("@"));
  for (const name of userNames.sort()) print(call, place, name);
  for (const [name, { scope, isHook }] of OPTIONS) {
    const isInScope = scope === place.scope || (scope === "pane" && place.scope === "window");
    if (isInScope && (listed === "hooks" ? isHook : !isHook || flags.has("H"))) print(call, place, name);
  }
}

export const setOption = defineCommand({
  name: "set-option",
  alias: "set",
  summary: "Set or unset an option.",
  flags: "aFgopqst:uUw",
  operands: [1, 2],
  usage: "[-aFgopqsuUw] [-t target-pane] option [value]",
  takesBlock: (index) => index === 1,
  target: { kind: "pane", mayFail: true },
  run: (call) => change(call, false),
});

export const setWindowOption = defineCommand({
  name: "set-window-option",
  alias: "setw",
  summary: "Set or unset a window's option.",
  flags: "aFgoqt:u",
  operands: [1, 2],
  usage: "[-aFgoqu] [-t target-window] option [value]",
  takesBlock: (index) => index === 1,
  target: { kind: "window", mayFail: true },
  run: (call) => change(call, true),
});

export const setHook = defineCommand({
  name: "set-hook",
  summary: "Set or unset the commands of a hook, or run them.",
  flags: "agpRt:uw",
  operands: [1, 2],
  usage: "[-agpRuw] [-t target-pane] hook [command]",
  takesBlock: (index) => index === 1,
  target: { kind: "pane", mayFail: true },
  run(call): Eventual<void> {
    if (!call.flags.has("R")) return change(call, false);
    const hook = namedHook(call.server, expanded(call, call.operands[0]!), call.target, call.origin);
    for (const commands of hook?.lists ?? []) call.insert(commands, hook?.origin);
  },
});

export const showOptions = defineCommand({
  name: "show-options",
  alias: "show",
  summary: "Print options and their values.",
  flags: "AgHpqst:vw",
  operands: [0, 1],
  usage: "[-AgHpqsvw] [-t target-pane] [option]",
  target: { kind: "pane", mayFail: true },
  run: (call) => show(call, "options"),
});

export const showWindowOptions = defineCommand({
  name: "show-window-options",
  alias: "showw",
  summary: "Print a window's options and their values.",
  flags: "gvt:",
  operands: [0, 1],
  usage: "[-gv] [-t target-window] [option]",
  target: { kind: "window", mayFail: true },
  run: (call) => show(call, "window options"),
});

export const showHooks = defineCommand({
  name: "show-hooks",
  summary: "Print hooks and their commands.",
  flags: "gpt:w",
  operands: [0, 1],
  usage: "[-gpw] [-t target-pane] [hook]",
  target: { kind: "pane", mayFail: true },
  run: (call) => show(call, "hooks"),
});
