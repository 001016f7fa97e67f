import { isCharacter, type Key, keyCharacter, keyText, LOCKS, SHIFT, UNKNOWN_KEY } from "./key.ts";
import { CONTROL_KEYS, isModifierKey, kittyCodeOf, LETTER_KEYS, TILDE_KEYS } from "./key-codes.ts";

const DISAMBIGUATE = 1;
const REPORT_ACTIONS = 2;
const REPORT_ALTERNATES = 4;
const REPORT_ALL_KEYS = 8;
const REPORT_TEXT = 16;

const ACTION_SUFFIXES = { press: "", repeat: ":2", release: ":3" } as const;
/** `CSI R` would look like a cursor position report, so the protocol gives F3 a number. */
const F3_NUMBER = 13;

/** A key in the kitty keyboard protocol. Undefined where, under these flags, it keeps its legacy bytes. */
export function encodeKittyKey(key: Key, flags: number): string | undefined {
  const action = flags & REPORT_ACTIONS ? (key.action ?? "press") : "press";
  if (key.action === "release" && action !== "release") return "";
  const text = keyText(key);
  const keypad = key.keypad === true && (flags & (DISAMBIGUATE | REPORT_ALL_KEYS)) !== 0;

  if (!(flags & REPORT_ALL_KEYS)) {
    if (isModifierKey(key.name)) return "";
    if (text !== undefined) return text;
    // Enter, Tab and Backspace stay as they were, so that `reset` can be typed after a program has crashed.
    const isPlain = (key.modifiers & ~LOCKS) === 0 && !keypad;
    if (isPlain && key.name in CONTROL_KEYS && key.name !== "Esc") return undefined;
    if (!(flags & DISAMBIGUATE) && action === "press") return undefined;
  }
  if (key.name === UNKNOWN_KEY && !(flags & REPORT_TEXT)) return text ?? "";

  const [number, final] = identify(key.name, keypad);
  const alternates = flags & REPORT_ALTERNATES && isCharacter(key.name) && !keypad ? alternateKeys(key) : "";
  const state = key.modifiers !== 0 || action !== "press" ? `${key.modifiers + 1}${ACTION_SUFFIXES[action]}` : "";
  const textCodes = flags & REPORT_TEXT && text ? Array.from(text, codeOf).join(":") : "";
  const rest = textCodes ? `;${state};${textCodes}` : state && `;${state}`;
  const isBareLetter = number === 1 && rest === "";
  return `\x1b[${isBareLetter ? "" : number}${alternates}${rest}${final}`;
}

function identify(name: string, keypad: boolean): [number: number, final: string] {
  if (name === "F3") return [F3_NUMBER, "~"];
  const ownCode = name === "Begin" ? undefined : kittyCodeOf(name, keypad);
  if (ownCode !== undefined) return [ownCode, "u"];
  if (name in LETTER_KEYS) return [1, LETTER_KEYS[name]!];
  if (name in TILDE_KEYS) return [TILDE_KEYS[name]!, "~"];
  return [isCharacter(name) ? codeOf(name) : (CONTROL_KEYS[name] ?? 0), "u"];
}

function alternateKeys(key: Key): string {
  const shifted = key.modifiers & SHIFT ? (key.shifted ?? keyCharacter(key)) : key.name;
  const shiftedCode = shifted === key.name ? "" : codeOf(shifted);
  if (key.baseLayout) return `:${shiftedCode}:${codeOf(key.baseLayout)}`;
  return shiftedCode === "" ? "" : `:${shiftedCode}`;
}

function codeOf(character: string): number {
  return character.codePointAt(0)!;
}
