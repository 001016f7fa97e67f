import { ALT, CTRL, SHIFT } from "./key.ts";
import type { InputModes } from "./modes.ts";

export const BUTTONS = ["left", "middle", "right", "none"] as const;
export const WHEEL_DIRECTIONS = ["up", "down", "left", "right"] as const;
const EXTRA_BUTTONS = ["back", "forward", "button10", "button11"] as const;

export type MouseButton = (typeof BUTTONS | typeof WHEEL_DIRECTIONS | typeof EXTRA_BUTTONS)[number];

export interface MouseEvent {
  action: "press" | "release" | "move" | "wheel";
  /** For the wheel, its direction. A move with no button held has `none`, as has a release in the X10 encoding. */
  button: MouseButton;
  /** Cells, from 0. */
  x: number;
  y: number;
  /** The bits of `Key.modifiers`. */
  modifiers: number;
}

export interface CellPixels {
  width: number;
  height: number;
}

// A report's first number: the button in bits 0-1, the modifiers in bits 2-4, and these.
const BUTTON_BITS = 3;
const MOTION = 32;
const WHEEL = 64;
const EXTRA = 128;
const MODIFIER_BITS = SHIFT | ALT | CTRL;
const MODIFIER_OFFSET = 2;

/** The older encodings add this to each number to make it printable. */
export const PRINTABLE_OFFSET = 32;
const MAX_BYTE_POSITION = 0xff - PRINTABLE_OFFSET;
const MAX_UTF8_POSITION = 0x7ff - PRINTABLE_OFFSET;
const USUAL_CELL: CellPixels = { width: 8, height: 16 };

/** Reads the three numbers of a report, whose positions count from 1. `released` is SGR's final `m`. */
export function decodeMouse(code: number, column: number, row: number, released: boolean): MouseEvent | undefined {
  if (code < 0 || code >= (WHEEL | EXTRA) || (code & WHEEL && released)) return undefined;
  const button = (code & WHEEL ? WHEEL_DIRECTIONS : code & EXTRA ? EXTRA_BUTTONS : BUTTONS)[code & BUTTON_BITS]!;
  const pressOrRelease = released || button === "none" ? "release" : "press";
  return {
    action: code & WHEEL ? "wheel" : code & MOTION && !released ? "move" : pressOrRelease,
    button,
    x: Math.max(0, column - 1),
    y: Math.max(0, row - 1),
    modifiers: (code >> MODIFIER_OFFSET) & MODIFIER_BITS,
  };
}

/** The report for a program, or undefined if it did not ask for this event or its encoding cannot reach the cell. */
export function encodeMouse(event: MouseEvent, modes: InputModes, cellPixels = USUAL_CELL): Uint8Array | undefined {
  if (!isTracked(event, modes.mouseTracking)) return undefined;
  const encoding = modes.mouseEncoding;
  const released = event.action === "release";
  const modifiers = modes.mouseTracking === 9 ? 0 : (event.modifiers & MODIFIER_BITS) << MODIFIER_OFFSET;
  // A drag may leave the pane, and no encoding has negative positions.
  const cell = encoding === 1016 ? cellPixels : { width: 1, height: 1 };
  const column = Math.floor((Math.max(0, event.x) + 0.5) * cell.width) + 1;
  const row = Math.floor((Math.max(0, event.y) + 0.5) * cell.height) + 1;
  if (encoding === 1006 || encoding === 1016) {
    return Buffer.from(`\x1b[<${buttonCode(event) | modifiers};${column};${row}${released ? "m" : "M"}`);
  }

  const code = ((released ? BUTTON_BITS : buttonCode(event)) | modifiers) + PRINTABLE_OFFSET;
  if (encoding === 1015) return Buffer.from(`\x1b[${code};${column};${row}M`);
  const limit = encoding === 1005 ? MAX_UTF8_POSITION : MAX_BYTE_POSITION;
  // A release is reported even from out of reach, or the program would think that the button is still down.
  if (!released && (column > limit || row > limit)) return undefined;
  const position = [column, row].map((value) => Math.min(value, limit) + PRINTABLE_OFFSET);
  return Buffer.from(`\x1b[M${String.fromCharCode(code, ...position)}`, encoding === 1005 ? "utf8" : "latin1");
}

function isTracked({ action, button }: MouseEvent, tracking: InputModes["mouseTracking"]): boolean {
  if (tracking === 0) return false;
  if (tracking === 9) return action === "press" && indexIn(BUTTONS, button) >= 0;
  return action !== "move" || tracking === 1003 || (tracking === 1002 && button !== "none");
}

function buttonCode({ action, button }: MouseEvent): number {
  if (action === "wheel") return WHEEL + indexIn(WHEEL_DIRECTIONS, button);
  const extra = indexIn(EXTRA_BUTTONS, button);
  return (extra >= 0 ? EXTRA + extra : indexIn(BUTTONS, button)) | (action === "move" ? MOTION : 0);
}

function indexIn(buttons: readonly MouseButton[], button: MouseButton): number {
  return buttons.indexOf(button);
}
