import { rolesOf } from "../../config/themes/roles.ts";
import type { ComponentColors, Roles, Theme } from "../../config/themes/theme.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import { BOLD, INVERSE } from "../../vt/style.ts";
import { type Click, type Line, type Look, lineWidth, type Span, span } from "./line.ts";

export interface RibbonOptions {
  selected?: boolean;
  /** The ribbon's place in a row. Without arrows, every second one has another colour to set it apart. */
  place?: number;
  click?: Click | undefined;
}

const ARROW = "\ue0b0";

/** Makes spans in a client's theme, with the glyphs that its font has. */
export class Painter {
  readonly roles: Roles;
  /** The attributes of ordinary text. */
  readonly weight: number;

  constructor(
    readonly theme: Theme,
    readonly arrowFonts: boolean,
  ) {
    this.roles = rolesOf(theme);
    this.weight = this.roles.isBold ? BOLD : 0;
  }

  /** Text on the bar's own background. */
  text(text: string, foreground: Color = this.theme.text_unselected.base, click?: Click): Span {
    return span(text, {
      foreground,
      background: this.theme.text_unselected.background,
      click,
      attributes: this.weight,
    });
  }

  /** Lesser text, where the theme has a colour for it. */
  faint(text: string, click?: Click): Span {
    return this.text(text, this.theme.roles?.faint, click);
  }

  /** A row `columns` wide with one line at each end. */
  spread(left: Line, right: Line, columns: number): Line {
    const gap = Math.max(0, columns - lineWidth(left) - lineWidth(right));
    return [...left, this.text(" ".repeat(gap)), ...right];
  }

  ribbonColors(selected = false): ComponentColors {
    return selected ? this.theme.ribbon_selected : this.theme.ribbon_unselected;
  }

  /** The look of the text inside a ribbon. */
  ribbonLook({ selected = false, place = 0, click }: RibbonOptions = {}): Look {
    const { base, background, emphasis } = this.ribbonColors(selected);
    if (selected) return { foreground: base, background, click };
    if (background === DEFAULT_COLOR)
      return { foreground: base, background, click, attributes: this.weight, hover: { foreground: this.roles.accent } };
    const alternate = !this.arrowFonts && place % 2 === 1;
    const [resting, hovered] = alternate ? [emphasis[1], background] : [background, emphasis[1]];
    return { foreground: base, background: resting, click, hover: { background: hovered } };
  }

  /** A ribbon that holds one label. */
  ribbon(label: string, options?: RibbonOptions): Line {
    return this.withArrows([span(` ${label} `, this.ribbonLook(options))]);
  }

  /** Makes a ribbon of spans: each end takes its colour and its click from the span beside it. */
  withArrows(body: Line): Line {
    const first = body[0]?.look;
    const last = body.at(-1)?.look;
    if (!this.arrowFonts || !first || !last || first.background === DEFAULT_COLOR) return body;
    const fill = this.theme.text_unselected.background;
    // The terminal's own background can be drawn with only in reverse.
    const notch =
      fill === DEFAULT_COLOR
        ? { foreground: first.background, background: fill, attributes: INVERSE }
        : { foreground: fill };
    const hover = last.hover && { foreground: last.hover.background ?? last.background };
    return [
      span(ARROW, { ...first, ...notch }),
      ...body,
      span(ARROW, { foreground: last.background, background: fill, click: last.click, hover }),
    ];
  }
}
