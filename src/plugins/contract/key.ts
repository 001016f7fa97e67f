import { MODES, type Mode } from "../../config/modes.ts";
import { ALT, CTRL, isCharacter, keyName, parseKey, SHIFT, SUPER } from "../../input/key.ts";
import { invalid } from "../../protocol/errors.ts";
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

const wireKey = message({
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

function readKey({ modifier, named, character, otherModifiers }: WireKey): string {
  return checkKey([modifier ?? "", ...otherModifiers, named ?? characterName(character)].join(" "));
}

/** A plain capital is sent as itself, as it comes from a terminal, unless `spellsShift`. */
function writeKey(name: string, spellsShift = false): WireKey {
  const parsed = parseKey(checkKey(name))!;
  const isCapital = parsed.shifted !== undefined && parsed.modifiers === SHIFT && !spellsShift;
  const otherModifiers = isCapital ? [] : MODIFIER_NAMES.filter((each) => parsed.modifiers & MODIFIERS[each]);
  const modifier = otherModifiers.pop();
  if (!isCharacter(parsed.name)) return { modifier, otherModifiers, named: parsed.name };
  return { modifier, otherModifiers, character: (isCapital ? parsed.shifted! : parsed.name).codePointAt(0) };
}

/** A key's name as in the config, such as `Ctrl a`, `Shift a`, `Space` or `Enter`. */
export const key: Shape<string> = converted(wireKey, readKey, writeKey, checkKey);

/** The same, in a binding. */
export const boundKey: Shape<string> = converted(wireKey, readKey, (name) => writeKey(name, true), checkKey);

/** Keys as SDKs before 0.41 have them: Enter is a line feed, and Ctrl or Alt goes only with some keys. */
export const legacyKey: Shape<string> = converted(wireKey, readKey, (name): WireKey => {
  const wire = writeKey(name);
  const { modifier, named, otherModifiers } = wire;
  if (name === "Enter") return { character: LINE_FEED, otherModifiers };
  // They take the named key Tab for Shift Tab.
  if (name === "Tab") return { character: "\t".charCodeAt(0), otherModifiers };
  if (name === "Shift Tab") return { named, otherModifiers };
  const isArrow = /^(Left|Down|Up|Right)$/.test(named ?? "");
  const isKnown =
    named === undefined
      ? modifier !== "Shift" && modifier !== "Super"
      : NAMED_KEYS.indexOf(named) < FIRST_KITTY_KEY && (modifier === undefined || (modifier === "Alt" && isArrow));
  if (isKnown && otherModifiers.length === 0) return wire;
  throw invalid(`The key ${name} is too new for this plugin.`);
});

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
