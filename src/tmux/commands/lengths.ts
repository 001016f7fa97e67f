// Reads the numbers, lengths and directions that commands take.

import { failed } from "../../base/errors.ts";
import { DIRECTIONS, type Direction } from "../../layout/rect.ts";
import type { Flags } from "../language/syntax.ts";
import { INT_MAX } from "../options/declaration.ts";

/** `what` starts the error, as in "width too small". */
export function numberIn(what: string, text: string, least: number, most: number = INT_MAX): number {
  if (!/^\s*[+-]?\d+$/.test(text)) throw failed(`${what} invalid`);
  const value = Number(text);
  if (value < least || value > most) throw failed(`${what} too ${value < least ? "small" : "large"}`);
  return value;
}

/** Cells, or with `%` a share of `whole`. */
export function lengthIn(what: string, text: string, whole: number): number {
  if (!text.endsWith("%")) return numberIn(what, text, 0);
  return Math.floor((whole * numberIn(what, text.slice(0, -1), 0, 100)) / 100);
}

const DIRECTION_FLAGS = { left: "L", right: "R", up: "U", down: "D" } as const;

export function directionIn(flags: Flags): Direction | undefined {
  return DIRECTIONS.find((direction) => flags.has(DIRECTION_FLAGS[direction]));
}
