import { invalid } from "../../base/errors.ts";
import { MODES, type Mode } from "../../config/keys/modes.ts";
import { ALT, CTRL, isCharacter, keyName, parseKey, SHIFT, SUPER } from "../../input/key.ts";
import { choice, converted, list, message, optional, type Shape, uint, type ValueOf } from "./shape.ts";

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
export const ANY_SDK = Number.POSITIVE_INFINITY;
/** The first SDK that has any key with any modifiers. */
const MODERN_KEYS = 41;

export const wireKey = message({
  modifier: [1, optional(choice(MODIFIER_NAMES))],
  named: [2, optional(choice(NAMED_KEYS))],
  character: [3, optional(uint)],
  otherModifiers: [4, list(choice(MODIFIER_NAMES))],
});
type WireKey = ValueOf<typeof wireKey>;

function checkKey(name: unknown): string {
  const parsed = typeof name === "string" ? parseKey(name) : undefined;
  if (parsed) return keyName(parsed);
  throw invalid(`${JSON.stringify(name)} is not a key, such as "Ctrl a" or "Enter".`);
}

function characterName(code: number | undefined): string {
  if (code === undefined || code > LAST_CODE_POINT) throw invalid("A key has neither a name nor a character.");
  return { " ": "Space", "\n": "Enter", "\t": "Tab" }[String.fromCodePoint(code)] ?? String.fromCodePoint(code);
}

export function readKey({ modifier, named, character, otherModifiers }: WireKey): string {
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
export function wireKeyOf(name: string, minor: number, isBound = false): WireKey | undefined {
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
  if (minor !== ANY_SDK && (wire.character ?? 0) > LAST_BYTE) return undefined;
  return isOlder ? olderKey(name, wire) : wire;
}

/** Keys, for an SDK of that minor version. */
export function keyFor(minor: number, isBound = false): Shape<string> {
  const write = (name: string): WireKey => {
    const wire = wireKeyOf(name, minor, isBound);
    if (wire) return wire;
    throw invalid(`This plugin cannot be told of the key ${name}.`);
  };
  return converted(wireKey, readKey, write, checkKey);
}

/** A key's name as in the config, such as `Ctrl a`, `Shift a`, `Space` or `Enter`. */
export const key: Shape<string> = keyFor(ANY_SDK);

/** The same, in a binding. */
export const boundKey: Shape<string> = keyFor(ANY_SDK, true);

const wireMode = choice([
  "normal",
  "locked",
  "resize",
  "pane",
  "tab",
  "scroll",
  "entersearch",
  "search",
  "renametab",
  "renamepane",
  "session",
  "move",
  "prompt",
  "tmux",
]);

/** The wire has no copy mode, and says scroll mode for it. */
export const inputMode: Shape<Mode> = converted<ValueOf<typeof wireMode>, Mode>(
  wireMode,
  (mode) => mode,
  (mode) => (mode === "copy" ? "scroll" : mode),
  (json) => {
    const mode = MODES.find((each) => each === json);
    if (mode) return mode;
    throw invalid(`${JSON.stringify(json)} is none of the modes: ${MODES.join(", ")}.`);
  },
);
