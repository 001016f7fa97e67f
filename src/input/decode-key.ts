import { CAPS_LOCK, CTRL, characterKey, isControlCode, type Key, SHIFT, UNKNOWN_KEY } from "./key.ts";
import { CONTROL_KEYS, KEYPAD_LETTERS, kittyKeyWithCode, LETTER_KEYS, nameWithCode, TILDE_KEYS } from "./key-codes.ts";

/** What the Linux console, rxvt, tmux and kitty send for keys to which xterm gives a letter. */
const OTHER_TILDE_KEYS: Readonly<Record<number, string>> = {
  1: "Home",
  4: "End",
  7: "Home",
  8: "End",
  11: "F1",
  12: "F2",
  13: "F3",
  14: "F4",
  57427: "Begin",
};
/** rxvt gives the modifiers of a numbered key by the last byte of its sequence. */
const TILDE_FINALS: Readonly<Record<string, number>> = { "~": 0, $: SHIFT, "^": CTRL, "@": CTRL | SHIFT };
/** rxvt's arrows: after CSI they are shifted, and after SS3 they have Ctrl. */
const RXVT_ARROWS: Readonly<Record<string, string>> = { a: "Up", b: "Down", c: "Right", d: "Left" };
/** The Linux console's `CSI [ letter`. */
const CONSOLE_KEYS: Readonly<Record<string, string>> = { A: "F1", B: "F2", C: "F3", D: "F4", E: "F5" };
/** The other keys that give a control byte with Ctrl. Tab, Enter, Esc and Backspace are only ever themselves. */
const CONTROL_ALIASES: Readonly<Record<number, readonly string[]>> = {
  0: ["@", "2"],
  8: ["Backspace"],
  28: ["4"],
  29: ["5"],
  30: ["6", "~"],
  31: ["/", "7", "-"],
};
const MODIFY_OTHER_KEYS = 27;
const ACTIONS = ["press", "repeat", "release"] as const;

type Field = readonly (number | undefined)[];

const asciiKeys: Key[] = [];

/** The key that a legacy terminal means by one byte below 0x80. Keys are shared, so typing allocates none. */
export function asciiKey(byte: number): Key {
  asciiKeys[byte] ??= makeAsciiKey(byte);
  return asciiKeys[byte];
}

function makeAsciiKey(byte: number): Key {
  if (!isControlCode(byte)) return characterKey(String.fromCharCode(byte));
  const name = nameWithCode(CONTROL_KEYS, byte);
  if (name) return { name, modifiers: 0 };
  const letter = byte === 0 ? " " : String.fromCharCode(byte + 0x40).toLowerCase();
  return { name: letter, modifiers: CTRL, aliases: CONTROL_ALIASES[byte] };
}

export function unknownKey(bytes: Uint8Array): Key {
  return { name: UNKNOWN_KEY, modifiers: 0, bytes };
}

/** The key that `CSI parameters final` stands for, in the forms of xterm, kitty, rxvt or the Linux console. */
export function decodeCsiKey(parameters: string, final: string): Key | undefined {
  if (parameters === "[") return named(CONSOLE_KEYS[final]);
  if (parameters === "" && final in RXVT_ARROWS) return named(RXVT_ARROWS[final], SHIFT);
  if (!/^[\d:;]*$/.test(parameters)) return undefined;
  const [codes = [], [modifierCode = 1, actionCode = 1] = [], third = []] = parameters.split(";").map(parseField);
  const action = ACTIONS[actionCode - 1];
  if (!action || modifierCode < 1 || modifierCode > 256) return undefined;
  const isOtherKey = final === "~" && codes[0] === MODIFY_OTHER_KEYS;
  const key = isOtherKey ? modifiedOtherKey(third[0], modifierCode - 1) : identify(codes, third, final);
  if (!key) return undefined;
  const modifiers = key.modifiers | (modifierCode - 1);
  return action === "press" ? { ...key, modifiers } : { ...key, modifiers, action };
}

/** The key that `SS3 parameters final` stands for. Some terminals put the modifiers in the only parameter. */
export function decodeSs3Key(parameters: string, final: string): Key | undefined {
  if (parameters === "" && final in RXVT_ARROWS) return named(RXVT_ARROWS[final], CTRL);
  const modifiers = Number(parameters.split(";").at(-1) || 1) - 1;
  if (modifiers < 0 || modifiers > 255) return undefined;
  const name = nameWithCode(LETTER_KEYS, final);
  if (name) return { name, modifiers };
  const keypadName = nameWithCode(KEYPAD_LETTERS, final);
  return keypadName === undefined ? undefined : { name: keypadName, modifiers, keypad: true };
}

function parseField(field: string): Field {
  return field.split(":").map((digits) => (digits === "" ? undefined : Number(digits)));
}

function identify(codes: Field, third: Field, final: string): Key | undefined {
  const [code] = codes;
  if (final === "u") return kittyKey(codes, third);
  if (final in TILDE_FINALS) {
    if (code === undefined) return undefined;
    return named(nameWithCode(TILDE_KEYS, code) ?? OTHER_TILDE_KEYS[code], TILDE_FINALS[final]);
  }
  if ((code ?? 1) !== 1) return undefined;
  return final === "Z" ? { name: "Tab", modifiers: SHIFT } : named(nameWithCode(LETTER_KEYS, final));
}

function named(name: string | undefined, modifiers = 0): Key | undefined {
  return name === undefined ? undefined : { name, modifiers };
}

/** modifyOtherKeys gives the character after Shift and Caps Lock have acted, so a capital with no Shift is Caps Lock's. */
function modifiedOtherKey(code: number | undefined, modifiers: number): Key | undefined {
  const key = keyWithCode(code);
  if (!key) return undefined;
  if (key.shifted) return modifiers & SHIFT ? key : named(key.name, CAPS_LOCK);
  return modifiers & SHIFT && /^[^\p{L} ]$/u.test(key.name) ? { ...key, shifted: key.name } : key;
}

function kittyKey([code, shiftedCode, baseCode]: Field, textCodes: Field): Key | undefined {
  const text = textCodes.map((textCode) => printable(textCode) ?? "").join("");
  // Number 0 is text that came from no key, such as an input method's.
  const key = code === 0 && text ? named(UNKNOWN_KEY) : keyWithCode(code);
  const shifted = printable(shiftedCode);
  const baseLayout = printable(baseCode);
  return key && { ...key, ...(shifted && { shifted }), ...(baseLayout && { baseLayout }), ...(text && { text }) };
}

function keyWithCode(code: number | undefined): Key | undefined {
  if (code === undefined) return undefined;
  const functional = kittyKeyWithCode(code);
  if (functional) return { ...functional, modifiers: 0 };
  const character = printable(code);
  if (character) return characterKey(character);
  // xterm numbers Backspace 8 or 127, depending on which byte the key sends.
  return named(code === 8 ? "Backspace" : nameWithCode(CONTROL_KEYS, code));
}

function printable(code: number | undefined): string | undefined {
  if (code === undefined || isControlCode(code) || code > 0x10ffff) return undefined;
  return code >= 0xd800 && code <= 0xdfff ? undefined : String.fromCodePoint(code);
}
