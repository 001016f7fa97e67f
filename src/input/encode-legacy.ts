import {
  ALT,
  CTRL,
  isCharacter,
  type Key,
  keyCharacter,
  keyText,
  NUM_LOCK,
  SHIFT,
  SUPER,
  SYSTEM_MODIFIERS,
} from "./key.ts";
import { CONTROL_KEYS, KEYPAD_LETTERS, LETTER_KEYS, TILDE_KEYS } from "./key-codes.ts";
import type { InputModes } from "./modes.ts";

const XTERM_MODIFIERS = SHIFT | ALT | CTRL | SUPER;

/** What Ctrl makes of the keys outside `@` to `~`, and of `~`. */
const CONTROL_CODES: Readonly<Record<string, number>> = {
  " ": 0x00,
  2: 0x00,
  3: 0x1b,
  4: 0x1c,
  5: 0x1d,
  6: 0x1e,
  "~": 0x1e,
  7: 0x1f,
  "/": 0x1f,
  "-": 0x1f,
  8: 0x7f,
  "?": 0x7f,
};

/** A key as xterm sends it, modifyOtherKeys included. */
export function encodeLegacyKey(key: Key, modes: InputModes): string {
  if (key.action === "release") return "";
  const { name } = key;
  const modifiers = key.modifiers & XTERM_MODIFIERS;
  // As in xterm, Num Lock overrides the application keypad.
  if (key.keypad && modes.applicationKeypad && !(key.modifiers & NUM_LOCK) && name in KEYPAD_LETTERS) {
    return `\x1bO${modifiers === 0 ? "" : modifiers + 1}${KEYPAD_LETTERS[name]}`;
  }
  const otherKeys = modes.kittyKeyboard === 0 ? modes.modifyOtherKeys : 0;
  // A chord that cannot be encoded must not type its bare key: Cmd c must not send "c", nor Cmd Enter send Enter.
  const untold = key.modifiers & (otherKeys === 0 ? SYSTEM_MODIFIERS : SYSTEM_MODIFIERS & ~SUPER);
  if (untold && (isCharacter(name) || name in CONTROL_KEYS)) return "";
  if (isCharacter(name)) return encodeCharacter(key, modifiers, otherKeys);
  if (name in CONTROL_KEYS) return encodeControlKey(name, modifiers, otherKeys, modes);

  const letter = LETTER_KEYS[name];
  if (letter) {
    if (modifiers !== 0) return `\x1b[1;${modifiers + 1}${letter}`;
    return (modes.applicationCursor || name.startsWith("F") ? "\x1bO" : "\x1b[") + letter;
  }
  const number = TILDE_KEYS[name];
  if (number) return modifiers === 0 ? `\x1b[${number}~` : `\x1b[${number};${modifiers + 1}~`;
  return keyText(key) ?? "";
}

function encodeCharacter(key: Key, modifiers: number, otherKeys: number): string {
  const text = keyText(key);
  if (text !== undefined && !(otherKeys === 2 && text === " " && modifiers === SHIFT)) return text;
  const character = keyCharacter(key);
  const control = modifiers & CTRL ? controlCode(character) : undefined;
  // Level 1 leaves alone the combinations that have a traditional code.
  const hasNoCode = (modifiers & CTRL && control === undefined) || modifiers & SUPER;
  if (modifiers !== 0 && (otherKeys === 2 || (otherKeys === 1 && hasNoCode))) {
    return otherKey(character.codePointAt(0)!, modifiers);
  }
  return altPrefix(modifiers) + (control === undefined ? character : String.fromCharCode(control));
}

function encodeControlKey(name: string, modifiers: number, otherKeys: number, modes: InputModes): string {
  const code = CONTROL_KEYS[name]!;
  const isBackTab = name === "Tab" && modifiers & SHIFT;
  const hasNoCode = modifiers & (name === "Enter" || name === "Tab" ? ~ALT : SUPER);
  const isModified = otherKeys === 2 ? modifiers !== 0 : otherKeys === 1 && hasNoCode;
  if (isModified && !(isBackTab && modifiers === SHIFT)) return otherKey(code, modifiers);

  const prefix = altPrefix(modifiers);
  if (isBackTab) return `${prefix}\x1b[Z`;
  if (name === "Enter" && modes.newline) return `${prefix}\r\n`;
  // Ctrl swaps the two bytes that Backspace can send.
  if (name === "Backspace" && modes.backspaceIsControlH !== ((modifiers & CTRL) !== 0)) return `${prefix}\b`;
  return prefix + String.fromCharCode(code);
}

function controlCode(character: string): number | undefined {
  return CONTROL_CODES[character] ?? (character >= "@" && character < "~" ? character.charCodeAt(0) & 0x1f : undefined);
}

function otherKey(code: number, modifiers: number): string {
  return `\x1b[27;${modifiers + 1};${code}~`;
}

function altPrefix(modifiers: number): string {
  return modifiers & ALT ? "\x1b" : "";
}
