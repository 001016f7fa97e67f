import type { Charset } from "../charsets.ts";
import { ansiColor, type Color, DEFAULT_COLOR, indexedColor, rgbColor } from "../color.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { Pen, TerminalState } from "../screen/state.ts";
import { FLAG_CODES } from "../sgr-text.ts";
import { FLAGS_MASK, UNDERLINE_MASK, UNDERLINE_SHIFT, ZONE_MASK } from "../style.ts";
import type { EscapeHandler, Sequences } from "./handler.ts";

const RGB_FORM = 2;
const INDEXED_FORM = 5;
const NO_COLOR = -1;
const LAST_UNDERLINE_STYLE = 5;
const RAPID_BLINK = 6;
const BLINK_CODE = 5;

function selectGraphicRendition(state: TerminalState, parameters: Parameters): void {
  const pen = state.pen;
  const { values } = parameters;
  const count = parameters.count | 0;
  const hasColons = parameters.colons !== 0;
  for (let index = 0; index < count; ) {
    const code = values[index]!;
    // Programs that colour every cell use this form, so it skips the general reading below.
    if ((code === 38 || code === 48) && !hasColons && index + 4 < count && values[index + 1] === RGB_FORM) {
      const red = values[index + 2]!;
      const green = values[index + 3]!;
      const blue = values[index + 4]!;
      if ((red | green | blue) <= 0xff) setExtendedColor(pen, code, rgbColor(red, green, blue));
      index = (index + 5) | 0;
      continue;
    }
    let end = index + 1;
    while (parameters.isSubParameter(end)) end++;
    if (code === 38 || code === 48 || code === 58) {
      // Written with semicolons, a colour takes as many parameters as its form needs.
      if (end === index + 1) end += parameters.at(end) === RGB_FORM ? 4 : parameters.at(end) === INDEXED_FORM ? 2 : 1;
      setExtendedColor(pen, code, readColor(parameters, index + 1, end));
    } else if (code === 4) {
      setUnderline(pen, end > index + 1 ? parameters.at(index + 1) : 1);
    } else if (end === index + 1) {
      applyCode(pen, code);
    }
    index = end | 0;
  }
  state.penChanged();
}

/** Reads `5, index` or `2, [colour space,] red, green, blue` from the parameters `[from, to)`. */
function readColor({ values, count }: Parameters, from: number, to: number): Color {
  if (to > count || to - from < 2) return NO_COLOR;
  if (values[from] === INDEXED_FORM) return values[from + 1]! > 0xff ? NO_COLOR : indexedColor(values[from + 1]!);
  if (values[from] !== RGB_FORM || to - from < 4) return NO_COLOR;
  const first = to - from > 4 ? from + 2 : from + 1;
  const red = values[first]!;
  const green = values[first + 1]!;
  const blue = values[first + 2]!;
  return (red | green | blue) > 0xff ? NO_COLOR : rgbColor(red, green, blue);
}

function setExtendedColor(pen: Pen, code: number, color: Color): void {
  if (color === NO_COLOR) return;
  if (code === 38) pen.foreground = color;
  else if (code === 48) pen.background = color;
  else pen.underlineColor = (pen.underlineColor & ZONE_MASK) | color;
}

function setUnderline(pen: Pen, style: number): void {
  if (style <= LAST_UNDERLINE_STYLE) pen.attributes = (pen.attributes & ~UNDERLINE_MASK) | (style << UNDERLINE_SHIFT);
}

function applyCode(pen: Pen, code: number): void {
  if (code === 0) {
    pen.foreground = pen.background = DEFAULT_COLOR;
    pen.underlineColor &= ZONE_MASK;
    pen.attributes &= ~FLAGS_MASK;
  } else if (code >= 30 && code <= 37) pen.foreground = ansiColor(code - 30);
  else if (code >= 40 && code <= 47) pen.background = ansiColor(code - 40);
  else if (code >= 90 && code <= 97) pen.foreground = ansiColor(code - 90 + 8);
  else if (code >= 100 && code <= 107) pen.background = ansiColor(code - 100 + 8);
  else if (code === 39) pen.foreground = DEFAULT_COLOR;
  else if (code === 49) pen.background = DEFAULT_COLOR;
  else if (code === 59) pen.underlineColor &= ZONE_MASK;
  else if (code === 21) setUnderline(pen, 2);
  else if (code === 24) setUnderline(pen, 0);
  else applyFlagCode(pen, code === RAPID_BLINK ? BLINK_CODE : code);
}

function applyFlagCode(pen: Pen, code: number): void {
  for (const { flag, on, off } of FLAG_CODES) {
    if (code === on) pen.attributes |= flag;
    else if (code === off) pen.attributes &= ~flag;
  }
}

/** `ESC ( B` and its kin: one intermediate for each of G0 to G3, one final for each character set. */
function designations(): Record<string, EscapeHandler> {
  const handlers: Record<string, EscapeHandler> = {};
  for (const [slot, intermediate] of ["(", ")", "*", "+"].entries()) {
    for (const charset of ["B", "A", "0"] satisfies Charset[]) {
      handlers[intermediate + charset] = (state): void => {
        state.charsets.slots[slot] = charset;
      };
    }
  }
  return handlers;
}

function shift(kind: "active" | "singleShift", slot: number): EscapeHandler {
  return (state): void => {
    state.charsets[kind] = slot;
  };
}

/** How printed text looks: its style and its character set. */
export const renditionSequences: Sequences = {
  csi: { m: selectGraphicRendition },
  escape: {
    ...designations(),
    N: shift("singleShift", 2), // SS2
    O: shift("singleShift", 3), // SS3
    n: shift("active", 2), // LS2
    o: shift("active", 3), // LS3
  },
};
