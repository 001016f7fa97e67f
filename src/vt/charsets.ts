/** A character set, by the final byte that designates it: ASCII, British, or DEC line drawing. */
export type Charset = "B" | "A" | "0";

export interface Charsets {
  /** G0 to G3. */
  slots: Charset[];
  /** The slot that text is printed from. */
  active: number;
  /** The slot for the next character alone, or 0. */
  singleShift: number;
}

const FIRST_LINE_DRAWING = 0x5f;
const LINE_DRAWING = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
const NUMBER_SIGN = 0x23;
const POUND_SIGN = 0xa3;

export function defaultCharsets(): Charsets {
  return { slots: ["B", "B", "B", "B"], active: 0, singleShift: 0 };
}

export function copyCharsets(charsets: Charsets): Charsets {
  return { ...charsets, slots: [...charsets.slots] };
}

export function printsAscii(charsets: Charsets): boolean {
  return charsets.singleShift === 0 && charsets.slots[charsets.active] === "B";
}

/** The character that a code point stands for. Uses up a single shift. */
export function translate(charsets: Charsets, codePoint: number): number {
  const charset = charsets.slots[charsets.singleShift || charsets.active];
  charsets.singleShift = 0;
  if (charset === "A" && codePoint === NUMBER_SIGN) return POUND_SIGN;
  const index = codePoint - FIRST_LINE_DRAWING;
  return charset === "0" && index >= 0 && index < LINE_DRAWING.length ? LINE_DRAWING.charCodeAt(index) : codePoint;
}
