// The sidebar's colours and marks. It is drawn on the terminal's own background, with characters that any font has.

import { type Theme, ZELLIJ_THEME } from "../../config/themes/theme.ts";
import { type Color, DEFAULT_COLOR, indexedColor } from "../../vt/color.ts";
import { usualRgb } from "../../vt/palette.ts";
import { BOLD, DIM, HIDDEN, INVERSE, ITALIC } from "../../vt/style.ts";
import { colorSgr, type Line, type Look, type Span, span } from "../kit/line.ts";
import type { Status } from "./wording.ts";

export type Tone = Status | "plain" | "faint" | "line" | "accent";

/** Zellij's default colours are made for its black bars, and some cannot be read on white. */
const SCHEMES = {
  dark: { red: 203, green: 114, blue: 75, amber: 215, faint: 247, line: 240, selected: 238 },
  light: { red: 160, green: 28, blue: 26, amber: 130, faint: 242, line: 246, selected: 253 },
  unknown: { red: 167, green: 71, blue: 68, amber: 172, faint: 244, line: 244, selected: undefined },
} as const;

/** Channels that differ by less than this look alike. */
const LEAST_CHROMA = 40;
/** Greys outside these are a program's ordinary text. */
const [DARKEST_GREY, PALEST_GREY] = [64, 232];

function channelsOf(color: Color): [number, number, number] {
  const rgb = usualRgb(color);
  return [(rgb >> 16) & 0xff, (rgb >> 8) & 0xff, rgb & 0xff];
}

export class Palette {
  private readonly colors: Readonly<Record<Tone, Color>>;
  private readonly selection: { base: Color; background: Color };
  private readonly selectsInColor: boolean;

  constructor(theme: Theme, isDark: boolean | undefined) {
    const scheme = SCHEMES[isDark === undefined ? "unknown" : isDark ? "dark" : "light"];
    const isDefault = Bun.deepEquals(theme, ZELLIJ_THEME);
    const choose = (own: number, themed: Color): Color => (isDefault ? indexedColor(own) : themed);
    const { roles } = theme;
    const faint = roles?.faint ?? indexedColor(scheme.faint);
    const blue = choose(scheme.blue, theme.text_unselected.emphasis[1]);
    this.colors = {
      plain: DEFAULT_COLOR,
      faint,
      line: roles?.line ?? indexedColor(scheme.line),
      accent: blue,
      blocked: choose(scheme.red, theme.exit_code_error.base),
      done: choose(scheme.green, theme.exit_code_success.base),
      attention: choose(scheme.amber, theme.text_unselected.emphasis[0]),
      working: blue,
      idle: faint,
      exited: faint,
      unknown: faint,
    };
    this.selectsInColor = roles?.selectsInColor ?? true;
    this.selection =
      roles || scheme.selected === undefined
        ? theme.list_selected
        : { base: DEFAULT_COLOR, background: indexedColor(scheme.selected) };
  }

  text(text: string, tone: Tone = "plain"): Span {
    return span(text, { foreground: this.colors[tone], background: DEFAULT_COLOR });
  }

  bold(text: string, tone: Tone = "plain"): Span {
    return span(text, { foreground: this.colors[tone], background: DEFAULT_COLOR, attributes: BOLD });
  }

  /** The nearest of these colours to one that a program chose, perhaps for a background that is not the user's. */
  adapted(color: Color): Color {
    if (color === DEFAULT_COLOR) return color;
    const [red, green, blue] = channelsOf(color);
    const strongest = Math.max(red, green, blue);
    if (strongest - Math.min(red, green, blue) < LEAST_CHROMA)
      return strongest > PALEST_GREY || strongest < DARKEST_GREY ? DEFAULT_COLOR : this.colors.faint;
    if (blue === strongest || blue > Math.min(red, green) + LEAST_CHROMA) return this.colors.accent;
    if (green > red) return this.colors.done;
    return green - blue > LEAST_CHROMA ? this.colors.attention : this.colors.blocked;
  }

  selected(line: Line): Line {
    const { base, background } = this.selection;
    return line.map((part) => {
      const { foreground } = part.look;
      return {
        ...part,
        look: { ...part.look, foreground: (this.selectsInColor && foreground) || base, background },
      };
    });
  }
}

const ATTRIBUTE_CODES = [
  [BOLD, 1],
  [DIM, 2],
  [ITALIC, 3],
  [INVERSE, 7],
  [HIDDEN, 8],
] as const;

function sgrOf({ foreground, background, attributes = 0 }: Look): string {
  const codes = ATTRIBUTE_CODES.map(([flag, code]) => (attributes & flag ? `;${code}` : ""));
  return `\x1b[0${codes.join("")}m${colorSgr(foreground, 30)}${colorSgr(background, 40)}`;
}

/** A line as text with SGR sequences. Unlike in a bar, each span has its own weight. */
export function paint(line: Line): string {
  return `${line.map(({ text, look }) => sgrOf(look) + text).join("")}\x1b[m`;
}
