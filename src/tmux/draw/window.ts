// Reads from a window's options how its borders and its panes look.

import { printable } from "../../base/printable.ts";
import { arrange } from "../../session/geometry/arrangement.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { usualRgb } from "../../vt/palette.ts";
import { textWidth } from "../../vt/width.ts";
import { expandToDraw } from "../formats/expand.ts";
import { isValid } from "../lookup.ts";
import type { TmuxPane, TmuxServer } from "../model.ts";
import { option, optionItems } from "../options/read.ts";
import { parseColour, ttyColour } from "../styles/colour.ts";
import { layOver, PLAIN } from "../styles/style.ts";
import { type BorderedPane, type Borders, drawBorders } from "./borders.ts";
import { optionLook } from "./look.ts";
import { type Painting, paintingOf } from "./overlay.ts";
import type { View } from "./view.ts";

const CURSOR_SHAPES = ["default", "blinking-block", "block", "blinking-underline", "underline", "blinking-bar", "bar"];

const drawn = new WeakMap<Client, { source: string; painting: Painting }>();

function borderedPanes({ server, home, scope }: View): BorderedPane[] {
  const { window } = scope;
  const { slots } = arrange(home, window.tab);
  const [first, base] = [window.panes.indexOf(window.active), option(server, "pane-base-index", window)];
  const hasTitles = option(server, "pane-border-status", window) !== "off";
  const marked = isValid(server, server.marked) && server.marked.link === scope.link ? server.marked.pane : undefined;
  return window.panes.flatMap((_, step) => {
    const place = (first + step) % window.panes.length;
    const pane = window.panes[place]!;
    const slot = slots.get(pane.pane.id);
    if (!slot?.shown || slot.floating) return [];
    const own = { ...scope, pane };
    const look = optionLook(server, pane === window.active ? "pane-active-border-style" : "pane-border-style", own);
    const title = hasTitles ? expandToDraw(server, option(server, "pane-border-format", pane), own) : "";
    return [{ rect: slot.inner, index: base + place, look, isMarked: pane === marked, title }];
  });
}

/** Undefined if one pane covers all that the client sees. */
export function drawWindow(view: View): Painting | undefined {
  const { server, scope, viewer } = view;
  const { window } = scope;
  const { area, offset } = view.viewport;
  const panes = borderedPanes(view);
  const { columns = 0, rows = 0, y = 0 } = panes[0]?.rect ?? {};
  if (panes.length === 1 && y === 0 && columns >= area.columns && rows >= area.rows + offset.y) return undefined;
  const fill = printable(option(server, "fill-character", window));
  const borders: Borders = {
    window: window.tab.size,
    seen: { ...area, ...offset },
    panes,
    look: optionLook(server, "pane-border-style", { ...scope, pane: undefined }),
    lines: option(server, "pane-border-lines", window),
    status: option(server, "pane-border-status", window),
    indicators: option(server, "pane-border-indicators", window),
    fill: textWidth(fill) === 1 ? fill : "",
  };
  const source = JSON.stringify([area, borders]);
  if (drawn.get(viewer)?.source !== source)
    drawn.set(viewer, { source, painting: paintingOf(area.x, area.y, drawBorders(borders)) });
  return drawn.get(viewer)!.painting;
}

/** As DECSCUSR numbers it. */
export function cursorShape(name: string): number {
  return Math.max(0, CURSOR_SHAPES.indexOf(name));
}

/** With no pane, as the global options have it. */
export function usualCursor(server: TmuxServer, pane?: TmuxPane): NonNullable<ScenePane["defaultCursor"]> {
  const colour = ttyColour(parseColour(option(server, "cursor-colour", pane)) ?? 0);
  return { shape: cursorShape(option(server, "cursor-style", pane)), color: colour && usualRgb(colour) };
}

/** What a pane has wherever its program has chosen nothing. */
export function paneDefaults(
  { server, scope }: View,
  pane: TmuxPane,
): Pick<ScenePane, "defaultColors" | "defaultCursor" | "defaultPalette"> {
  const own = { ...scope, pane };
  const active = pane === scope.window.active ? optionLook(server, "window-active-style", own) : PLAIN;
  const { foreground, background } = layOver(optionLook(server, "window-style", own), active);
  const colour = (text: string): number => ttyColour(parseColour(text) ?? 0);
  const palette = Object.entries(optionItems(server, "pane-colours", pane)).filter(([index]) => Number(index) < 256);
  return {
    ...((foreground || background) && {
      defaultColors: { foreground: ttyColour(foreground), background: ttyColour(background) },
    }),
    defaultCursor: usualCursor(server, pane),
    defaultPalette:
      palette.length > 0 ? Object.fromEntries(palette.map(([index, text]) => [index, colour(text)])) : undefined,
  };
}
