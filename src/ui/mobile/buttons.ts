import type { ActionCall } from "../../protocol/action-call.ts";
import type { MobileMenu } from "../../session/model.ts";
import { DEFAULT_COLOR } from "../../vt/color.ts";
import { type Click, type Span, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";

/** It has square ends, since the fonts of phones seldom have the arrows of a ribbon. */
export function button(painter: Painter, label: string, click: Click | undefined, selected = false): Span {
  const ribbon = painter.ribbonColors(selected);
  // A finger needs to see a button's edges, which a ribbon with no fill lacks.
  const { base, background } =
    ribbon.background === DEFAULT_COLOR && painter.roles.selectsInColor ? painter.theme.list_selected : ribbon;
  return span(label, { foreground: base, background, click });
}

export function toggleMenu(menu: MobileMenu): ActionCall {
  return { name: "toggle-mobile-menu", args: { menu } };
}
