// Keys and keybindings as each version of Zellij's SDK has them.

import { invalid } from "../../base/errors.ts";
import { ALT, CTRL, isCharacter, parseKey, SHIFT, SUPER } from "../../input/key.ts";
import {
  bytes,
  choice,
  converted,
  list,
  message,
  optional,
  type Shape,
  uint,
  type ValueOf,
} from "../../protocol/shape.ts";
import { checkKey, inputMode } from "../api/key.ts";
import type { Keybinds } from "../api/keybinds.ts";
import { encodedAction, readAction } from "./action.ts";

const MODIFIERS = { Ctrl: CTRL, Alt: ALT, Shift: SHIFT, Super: SUPER } as const;
type Modifier = keyof typeof MODIFIERS;
const MODIFIER_NAMES = Object.keys(MODIFIERS) as Modifier[];

/** In the order of their numbers on the wire. */
const NAMED_KEYS = (
  "PageDown PageUp Left Down Up Right Home End Backspace Delete Insert F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 " +
  "Tab Esc CapsLock ScrollLock NumLock PrintScreen Pause Menu Enter"
).split(" ");
const FIRST_KITTY_KEY = NAMED_KEYS.indexOf("CapsLock");
const LAST_CODE_POINT = 0x10ffff;
const LINE_FEED = 10;
const TAB = 9;
const LAST_BYTE = 0xff;
/** The first SDK that has any key with any modifiers. */
const MODERN_KEYS = 41;

const wireKey = message({
  modifier: [1, optional(choice(MODIFIER_NAMES))],
  named: [2, optional(choice(NAMED_KEYS))],
  character: [3, optional(uint)],
  otherModifiers: [4, list(choice(MODIFIER_NAMES))],
});
type WireKey = ValueOf<typeof wireKey>;

function characterName(code: number | undefined): string {
  if (code === undefined || code > LAST_CODE_POINT) throw invalid("A key has neither a name nor a character.");
  return { " ": "Space", "\n": "Enter", "\t": "Tab" }[String.fromCodePoint(code)] ?? String.fromCodePoint(code);
}

function readKey({ modifier, named, character, otherModifiers }: WireKey): string {
  return checkKey([modifier ?? "", ...otherModifiers, named ?? characterName(character)].join(" "));
}

/** Before 0.41, Enter is a line feed, the named Tab is Shift Tab, and few keys take a modifier. */
function olderKey(name: string, wire: WireKey): WireKey | undefined {
  const { modifier, named, otherModifiers } = wire;
  if (name === "Enter" || name === "Tab") return { character: name === "Tab" ? TAB : LINE_FEED, otherModifiers };
  if (name === "Shift Tab") return { named, otherModifiers };
  const isArrow = /^(Left|Down|Up|Right)$/.test(named ?? "");
  const isKnown =
    named === undefined
      ? modifier !== "Shift" && modifier !== "Super"
      : NAMED_KEYS.indexOf(named) < FIRST_KITTY_KEY && (modifier === undefined || (modifier === "Alt" && isArrow));
  return isKnown && otherModifiers.length === 0 ? wire : undefined;
}

/** A key for an SDK of that minor version, if it has the key. A typed capital is itself; a bound one has Shift. */
function wireKeyOf(name: string, minor: number, isBound = false): WireKey | undefined {
  const parsed = parseKey(name);
  if (!parsed) return undefined;
  const isOlder = minor < MODERN_KEYS;
  const isCapital = parsed.modifiers === SHIFT && parsed.name.toUpperCase() !== parsed.name && isCharacter(parsed.name);
  const asCapital = isCapital && (isOlder || !isBound);
  const otherModifiers = asCapital ? [] : MODIFIER_NAMES.filter((each) => parsed.modifiers & MODIFIERS[each]);
  const modifier = otherModifiers.pop();
  const wire = isCharacter(parsed.name)
    ? { modifier, otherModifiers, character: (asCapital ? parsed.name.toUpperCase() : parsed.name).codePointAt(0) }
    : { modifier, otherModifiers, named: parsed.name };
  // Rust plugins keep only the low byte of a character, and would take it for another key.
  if ((wire.character ?? 0) > LAST_BYTE) return undefined;
  return isOlder ? olderKey(name, wire) : wire;
}

/** Keys, for an SDK of that minor version. */
export function keyFor(minor: number, isBound = false): Shape<string> {
  const write = (name: string): WireKey => {
    const wire = wireKeyOf(name, minor, isBound);
    if (wire) return wire;
    throw invalid(`This plugin cannot be told of the key ${name}.`);
  };
  return converted(wireKey, readKey, write);
}

const wireKeybinds = list(
  message({
    mode: [1, inputMode],
    bindings: [2, list(message({ key: [1, wireKey], actions: [2, list(bytes)] }))],
  }),
);
type WireKeybinds = ValueOf<typeof wireKeybinds>;

/** The highest number of an action, by the minor version of the SDK. */
const LAST_ACTION: Readonly<Record<number, number>> = { 38: 79, 39: 81, 40: 84, 41: 84, 42: 86, 43: 89, 44: 103 };

/**
 * A binding that a plugin could not read is left out whole. A plugin drops all of a mode for one key that it does not
 * know, and with an action missing it would take the rest for the binding.
 */
function knownTo(minor: number, all: Keybinds): WireKeybinds {
  const known = ({
    key: name,
    actions: calls,
  }: Keybinds[number]["bindings"][number]): WireKeybinds[number]["bindings"] => {
    const key = wireKeyOf(name, minor, true);
    const actions = calls.flatMap((call) => encodedAction(call, LAST_ACTION[minor]) ?? []);
    return key && actions.length === calls.length ? [{ key, actions }] : [];
  };
  return all
    .filter(({ mode }) => mode !== "copy")
    .map(({ mode, bindings }) => ({ mode, bindings: bindings.flatMap(known) }));
}

/** Keybindings, for an SDK of that minor version. */
export function keybindsFor(minor: number): Shape<Keybinds> {
  const written = new WeakMap<Keybinds, WireKeybinds>();
  return converted(
    wireKeybinds,
    (all): Keybinds =>
      all.map(({ mode, bindings }) => ({
        mode,
        bindings: bindings.map(({ key, actions }) => ({ key: readKey(key), actions: actions.map(readAction) })),
      })),
    (all) => written.getOrInsertComputed(all, () => knownTo(minor, all)),
  );
}
