// What a terminal with no keyboard protocol sends. Kept apart from src/input, so that a fault there cannot hide itself.

const ESC = "\x1b";
const MODIFIER_BITS: Record<string, number> = { Shift: 1, Alt: 2, Ctrl: 4 };

const SINGLE_BYTE: Record<string, string> = { Enter: "\r", Tab: "\t", Esc: ESC, Backspace: "\x7f", Space: " " };
const CURSOR_KEYS: Record<string, string> = { Up: "A", Down: "B", Right: "C", Left: "D", Home: "H", End: "F" };
const FIRST_FUNCTION_KEYS: Record<string, string> = { F1: "P", F2: "Q", F3: "R", F4: "S" };
const NUMBERED_KEYS: Record<string, number> = {
  Insert: 2,
  Delete: 3,
  PageUp: 5,
  PageDown: 6,
  F5: 15,
  F6: 17,
  F7: 18,
  F8: 19,
  F9: 20,
  F10: 21,
  F11: 23,
  F12: 24,
};

/** The bytes of a key named as in a config file: "a", "Enter", "Ctrl p", "Alt Shift Left". */
export function keyBytes(name: string, applicationCursor = false): string {
  const modifiers = name.split(" ");
  const key = modifiers.pop()!;
  if (modifiers.some((modifier) => !(modifier in MODIFIER_BITS))) throw new Error(`Unknown modifier in "${name}".`);
  const bits = modifiers.reduce((sum, modifier) => sum | MODIFIER_BITS[modifier]!, 0);
  const parameter = bits === 0 ? "" : `;${bits + 1}`;

  if (key in NUMBERED_KEYS) return `${ESC}[${NUMBERED_KEYS[key]}${parameter}~`;
  const letter = CURSOR_KEYS[key] ?? FIRST_FUNCTION_KEYS[key];
  if (letter && parameter) return `${ESC}[1${parameter}${letter}`;
  if (letter) return `${ESC}${applicationCursor || key in FIRST_FUNCTION_KEYS ? "O" : "["}${letter}`;
  if (name === "Shift Tab") return `${ESC}[Z`;

  let text = SINGLE_BYTE[key] ?? key;
  if ([...text].length !== 1) throw new Error(`Unknown key "${name}". Use type() for text.`);
  if (modifiers.includes("Shift")) text = text.toUpperCase();
  if (modifiers.includes("Ctrl")) text = String.fromCharCode(text.charCodeAt(0) & 0x1f);
  return modifiers.includes("Alt") ? ESC + text : text;
}

/** A cell of the screen, counted from 0. */
export type Point = { x: number; y: number };

export type MouseOptions = { button?: "left" | "middle" | "right"; shift?: boolean; alt?: boolean; ctrl?: boolean };

const BUTTONS = { left: 0, middle: 1, right: 2 };
const MOTION = 32;
const NO_BUTTON = 3;
const WHEEL = 64;

type MouseEvent = "press" | "release" | "drag" | "hover" | "wheel-up" | "wheel-down";

/** An SGR mouse report. */
export function mouseBytes(event: MouseEvent, { x, y }: Point, options: MouseOptions = {}): string {
  const button = BUTTONS[options.button ?? "left"];
  const code = {
    press: button,
    release: button,
    drag: MOTION + button,
    hover: MOTION + NO_BUTTON,
    "wheel-up": WHEEL,
    "wheel-down": WHEEL + 1,
  }[event];
  const modifiers = (options.shift ? 4 : 0) + (options.alt ? 8 : 0) + (options.ctrl ? 16 : 0);
  return `${ESC}[<${code + modifiers};${x + 1};${y + 1}${event === "release" ? "m" : "M"}`;
}
