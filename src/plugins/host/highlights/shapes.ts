import type { Theme } from "../../../config/themes/theme.ts";
import { bool, choice, message, optional, text, uint, type ValueOf } from "../../../protocol/shape.ts";
import type { MatchStyle } from "../../../session/view/highlighter.ts";
import type { Restyling } from "../../../session/view/scene.ts";
import { type Color, indexedColor, rgbColor } from "../../../vt/color.ts";
import { BOLD, ITALIC, UNDERLINE_SHIFT } from "../../../vt/style.ts";
import { pairs } from "../../api/shapes.ts";

const LAYERS = ["hint", "tool", "feedback"] as const;
const EMPHASES = [0, 1, 2, 3] as const;
const BYTE = 0xff;

const flag = optional(bool);
const part = optional(uint);

const wireColors = message({
  emphasis0: [1, flag],
  emphasis1: [2, flag],
  emphasis2: [3, flag],
  emphasis3: [4, flag],
  rgb: [
    5,
    optional(
      message({ r: [1, part], g: [2, part], b: [3, part], backR: [4, part], backG: [5, part], backB: [6, part] }),
    ),
  ],
  indexed: [6, optional(message({ foreground: [1, part], background: [2, part] }))],
  backgroundEmphasis0: [7, flag],
  backgroundEmphasis1: [8, flag],
  backgroundEmphasis2: [9, flag],
  backgroundEmphasis3: [10, flag],
});

export const highlight = message({
  pattern: [1, text],
  style: [2, optional(wireColors)],
  context: [3, optional(pairs)],
  onHover: [4, flag],
  bold: [5, flag],
  italic: [6, flag],
  underline: [7, flag],
  tooltip: [8, optional(text)],
  layer: [9, optional(choice(LAYERS))],
  /** For built-in plugins: what is marked is not a pattern, but the paths under the pointer. */
  paths: [1000, flag],
});

export type HighlightRequest = ValueOf<typeof highlight>;

function rgb(red?: number, green?: number, blue?: number): Color | undefined {
  if (red === undefined || green === undefined || blue === undefined) return undefined;
  return rgbColor(red & BYTE, green & BYTE, blue & BYTE);
}

function indexed(index: number | undefined): Color | undefined {
  return index === undefined ? undefined : indexedColor(index & BYTE);
}

function colorsOf(style: ValueOf<typeof wireColors>, { text_unselected }: Theme): Omit<Restyling, "attributes"> {
  const { emphasis, background } = text_unselected;
  for (const level of EMPHASES) {
    if (style[`emphasis${level}`]) return { foreground: emphasis[level] };
    if (style[`backgroundEmphasis${level}`]) return { foreground: background, background: emphasis[level] };
  }
  const { r, g, b, backR, backG, backB } = style.rgb ?? {};
  return {
    foreground: rgb(r, g, b) ?? indexed(style.indexed?.foreground),
    background: rgb(backR, backG, backB) ?? indexed(style.indexed?.background),
  };
}

export function markStyleOf({ style = {}, layer = "hint", ...request }: HighlightRequest): MatchStyle {
  const { bold, italic, underline, onHover, tooltip } = request;
  const attributes = (bold ? BOLD : 0) | (italic ? ITALIC : 0) | (underline ? 1 << UNDERLINE_SHIFT : 0);
  return {
    layer: LAYERS.indexOf(layer),
    onHover: onHover === true,
    tooltip,
    look(theme: Theme): Restyling | undefined {
      const colors = colorsOf(style, theme);
      return attributes || colors.foreground || colors.background ? { ...colors, attributes } : undefined;
    },
  };
}
