// tmux's names of keys. A key is held as its name in the one spelling that `list-keys` prints, such as `C-M-a`.
import { asciiKey } from "../../input/decode-key.ts";
import {
  ALT,
  CTRL,
  characterKey,
  isCharacter,
  isControlCode,
  type Key,
  keyCharacter,
  SHIFT,
  SYSTEM_MODIFIERS,
} from "../../input/key.ts";

const MOUSE_PLACES = [
  "Pane",
  "Status",
  "StatusLeft",
  "StatusRight",
  "StatusDefault",
  "ScrollbarUp",
  "ScrollbarSlider",
  "ScrollbarDown",
  "Border",
] as const;
export type MousePlace = (typeof MOUSE_PLACES)[number];

const MAX_USER_KEYS = 1000;
const CONTROL_NAMES = (
  "[NUL] [SOH] [STX] [ETX] [EOT] [ENQ] [ASC] [BEL] [BS] Tab [LF] [VT] [FF] Enter [SO] [SI] " +
  "[DLE] [DC1] [DC2] [DC3] [DC4] [NAK] [SYN] [ETB] [CAN] [EM] [SUB] Escape [FS] [GS] [RS] [US]"
).split(" ");
const MOUSE_BUTTONS = [1, 2, 3, 6, 7, 8, 9, 10, 11];
const MOUSE_NAMES =
  "MouseDown# MouseUp# MouseDrag# MouseDragEnd# WheelUp WheelDown SecondClick# DoubleClick# TripleClick#"
    .split(" ")
    .flatMap((event) => (event.endsWith("#") ? MOUSE_BUTTONS.map((button) => event.slice(0, -1) + button) : event))
    .flatMap((event) => MOUSE_PLACES.map((place) => event + place));
const FUNCTION_NAMES = (
  "BSpace F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 IC DC Home End NPage PPage BTab Up Down Left Right " +
  "KP/ KP* KP- KP7 KP8 KP9 KP+ KP4 KP5 KP6 KP1 KP2 KP3 KPEnter KP0 KP."
).split(" ");
/** Keys without a code, in the order in which tmux lists them. */
const SPECIAL_NAMES = ["Any", ...MOUSE_NAMES, ...FUNCTION_NAMES];

/** girih's names of the keys that tmux calls something else. */
const GIRIH_NAMES: ReadonlyMap<string, string> = new Map([
  ["Space", " "],
  ["Escape", "Esc"],
  ["BSpace", "Backspace"],
  ["IC", "Insert"],
  ["DC", "Delete"],
  ["NPage", "PageDown"],
  ["PPage", "PageUp"],
]);
const TMUX_NAMES: ReadonlyMap<string, string> = new Map([...GIRIH_NAMES].map(([tmux, girih]) => [girih, tmux]));
const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ...[...CONTROL_NAMES, "Space", ...SPECIAL_NAMES].map((name): [string, string] => [name.toLowerCase(), name]),
  ["insert", "IC"],
  ["delete", "DC"],
  ["pagedown", "NPage"],
  ["pgdn", "NPage"],
  ["pageup", "PPage"],
  ["pgup", "PPage"],
]);
const MODIFIER_LETTERS: Readonly<Record<string, number>> = { c: CTRL, m: ALT, s: SHIFT };

export function withModifiers(base: string, modifiers: number): string {
  if (modifiers === 0) return base;
  return `${modifiers & CTRL ? "C-" : ""}${modifiers & ALT ? "M-" : ""}${modifiers & SHIFT ? "S-" : ""}${base}`;
}

/** Undefined if something before a hyphen is no modifier. */
function splitModifiers(text: string): { base: string; modifiers: number } | undefined {
  const hasCaret = text.length > 1 && text.startsWith("^");
  if (hasCaret && text.length === 2) return { base: text[1]!.toLowerCase(), modifiers: CTRL };
  let modifiers = hasCaret ? CTRL : 0;
  let at = hasCaret ? 1 : 0;
  for (; text[at + 1] === "-"; at += 2) {
    const bit = MODIFIER_LETTERS[text[at]!.toLowerCase()];
    if (bit === undefined) return undefined;
    modifiers |= bit;
  }
  return { base: text.slice(at), modifiers };
}

function nameOfCode(code: number): string | undefined {
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return undefined;
  if (code === 0x7f) return "C-?";
  return CONTROL_NAMES[code] ?? (code === 0x20 ? "Space" : String.fromCodePoint(code));
}

/** The usual spelling of a key's name, or undefined if there is no such key. `None` is no key. */
export function parseKeyName(text: string): string | undefined {
  if (/^0x[\da-f]+$/i.test(text)) return nameOfCode(Number(text));
  const parts = splitModifiers(text);
  if (!parts) return undefined;
  const { base, modifiers } = parts;
  if (isCharacter(base)) {
    if (base === "\x7f") return withModifiers("?", modifiers | CTRL);
    return isControlCode(base.codePointAt(0)!) ? undefined : withModifiers(base === " " ? "Space" : base, modifiers);
  }
  const user = /^User(\d+)$/.exec(base);
  if (user) return Number(user[1]) < MAX_USER_KEYS ? withModifiers(`User${Number(user[1])}`, modifiers) : undefined;
  const name = SPELLINGS.get(base.toLowerCase());
  return name === undefined || (name === "Any" && modifiers !== 0) ? undefined : withModifiers(name, modifiers);
}

/** The name of a key that was typed, or undefined if tmux has none for it. */
export function keyNameOf(key: Key): string | undefined {
  const { name, modifiers } = key;
  if (modifiers & SYSTEM_MODIFIERS) return undefined;
  if (key.keypad && SPELLINGS.has(`kp${name.toLowerCase()}`)) return withModifiers(`KP${name}`, modifiers);
  if (name === "Tab" && modifiers & SHIFT && !(modifiers & CTRL)) return withModifiers("BTab", modifiers & ~SHIFT);
  if (name !== " " && isCharacter(name)) {
    // Shift is in the character, except in a chord of Ctrl and a letter.
    if (modifiers & CTRL && /^[a-z]$/.test(name)) return withModifiers(name, modifiers);
    return withModifiers(key.text && isCharacter(key.text) ? key.text : keyCharacter(key), modifiers & ~SHIFT);
  }
  const base = TMUX_NAMES.get(name) ?? name;
  return SPELLINGS.get(base.toLowerCase()) === base ? withModifiers(base, modifiers) : undefined;
}

/** The key to type for a name from `parseKeyName`. Mouse keys, user keys and `Any` have none. */
export function keyOfName(name: string): Key | undefined {
  const { base, modifiers } = splitModifiers(name)!;
  if (isCharacter(base)) return characterKey(base, modifiers);
  if (base === "BTab") return { name: "Tab", modifiers: modifiers | SHIFT };
  if (base.startsWith("KP")) return { name: base.slice(2), modifiers, keypad: true };
  const code = CONTROL_NAMES.indexOf(base);
  if (code >= 0) return { name: asciiKey(code).name, modifiers: modifiers | asciiKey(code).modifiers };
  const own = GIRIH_NAMES.get(base) ?? (FUNCTION_NAMES.includes(base) ? base : undefined);
  return own === undefined ? undefined : { name: own, modifiers };
}

function rankOf(name: string): number {
  const { base, modifiers } = splitModifiers(name)!;
  const band = (modifiers & ALT ? 1 : 0) + (modifiers & CTRL ? 2 : 0) + (modifiers & SHIFT ? 4 : 0);
  const userStart = 0x80 + SPECIAL_NAMES.length;
  let rank = base === "Space" ? 0x20 : CONTROL_NAMES.indexOf(base);
  if (isCharacter(base)) rank = base.codePointAt(0)! + (base < "\x80" ? 0 : userStart + MAX_USER_KEYS);
  else if (base.startsWith("User")) rank = userStart + Number(base.slice(4));
  else if (rank < 0) rank = 0x80 + SPECIAL_NAMES.indexOf(base);
  return band * 0x200000 + rank;
}

/** Names from `parseKeyName`, in the order in which tmux lists them. */
export function sortKeyNames(names: Iterable<string>): string[] {
  return Array.from(names, (name) => ({ name, rank: rankOf(name) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ name }) => name);
}
