// The frame of a popup or a menu, and where it goes.

import { failed } from "../../base/errors.ts";
import type { Point, Size } from "../../layout/rect.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import { clamp } from "../../vt/limits.ts";
import { expand } from "../formats/expand.ts";
import type { Scope, Target, TmuxClient, TmuxServer } from "../model.ts";
import { blankCells, putCells, type StyledCell } from "../styles/cells.ts";
import { drawFormat } from "../styles/draw-format.ts";
import type { Look } from "../styles/style.ts";
import { DOWN, LEFT, lineGlyph, RIGHT, UP } from "./lines.ts";
import { statusRanges } from "./status.ts";
import type { Viewport } from "./viewport.ts";

export interface BoxLooks {
  look: Look;
  borderLook: Look;
  /** A value of `popup-border-lines`. */
  lines: string;
}

const LINES = ["single", "double", "heavy", "simple", "rounded", "padded", "none"];
const TITLE_INDENT = 2;

const PLACES: Readonly<Record<"x" | "y", Readonly<Record<string, string>>>> = {
  x: { C: "centre_x", R: "pane_right", P: "pane_left", M: "mouse_centre_x", W: "window_status_line_x" },
  y: { C: "centre_y", P: "pane_bottom", M: "mouse_top", S: "status_line_y", W: "window_status_line_y" },
};

export function requireLines(text: string, optionName: string): string {
  if (!LINES.includes(text)) throw failed(`${optionName} unknown value: ${text}`);
  return text;
}

/** A line across a box. `ends` is where the frame goes on from its two ends. */
export function ruleOf({ lines, borderLook }: BoxLooks, columns: number, ends: number): StyledCell[] {
  const cell = (directions: number): StyledCell => ({ text: lineGlyph(lines, directions), width: 1, look: borderLook });
  return [
    cell(ends | RIGHT),
    ...blankCells(columns - 2, borderLook, lineGlyph(lines, LEFT | RIGHT)),
    cell(ends | LEFT),
  ];
}

/** `title` is styled text. */
export function drawBox(looks: BoxLooks, { columns, rows }: Size, title: string): StyledCell[][] {
  const side = blankCells(1, looks.borderLook, lineGlyph(looks.lines, UP | DOWN));
  const top = ruleOf(looks, columns, DOWN);
  const under = top.slice(TITLE_INDENT, -TITLE_INDENT);
  putCells(top, TITLE_INDENT, drawFormat(title, under.length, looks.borderLook, under).cells);
  const inside = Array.from({ length: rows - 2 }, () => [...side, ...blankCells(columns - 2, looks.look), ...side]);
  return [top, ...inside, ruleOf(looks, columns, UP)];
}

export interface Placing {
  client: TmuxClient;
  viewport: Viewport;
  scope: Scope & Target;
  pointer: Point | undefined;
  /** The values of `-x` and `-y`. */
  x: string | undefined;
  y: string | undefined;
}

/** A `y` names the row below the box. */
function anchorsOf({ client, viewport, scope, pointer }: Placing, { columns, rows }: Size): Record<string, number> {
  const { size, status } = viewport;
  const anchors: Record<string, number> = {
    width: columns,
    height: rows,
    centre_x: Math.max(0, ((size.columns - 1) >> 1) - (columns >> 1)),
    centre_y: ((size.rows - 1) >> 1) + (rows >> 1),
  };
  const beside = (line: number): number => (status.y === 0 ? line + 1 + rows : status.y + line);
  if (status.rows > 0) anchors.status_line_y = beside(status.y === 0 ? status.rows - 1 : 0);
  statusRanges(client).forEach((ranges, line) => {
    const range = ranges.find((each) => each.kind === "window" && each.id === scope.link.index);
    if (range) Object.assign(anchors, { window_status_line_x: range.start, window_status_line_y: beside(line) });
  });
  if (pointer) {
    const { x, y } = pointer;
    Object.assign(anchors, {
      mouse_x: x,
      mouse_y: y,
      mouse_centre_x: Math.max(0, x - (columns >> 1)),
      mouse_centre_y: y + (rows >> 1),
    });
    Object.assign(anchors, { mouse_top: Math.min(y + rows, size.rows - 1), mouse_bottom: Math.max(0, y - rows) });
  }
  const pane =
    client.viewer && arrangeFor(client.viewer.home, client.viewer.client).slots.get(scope.pane.pane.id)?.inner;
  if (pane) {
    Object.assign(anchors, { pane_left: pane.x, pane_right: Math.max(0, pane.x + pane.columns - columns) });
    Object.assign(anchors, { pane_top: pane.y + rows, pane_bottom: pane.y + pane.rows });
  }
  return anchors;
}

/** The top left of a box, which stays inside the terminal. */
export function placeBox(server: TmuxServer, placing: Placing, box: Size): Point {
  const anchors = Object.entries(anchorsOf(placing, box)).map(([name, value]) => [`popup_${name}`, String(value)]);
  const scope = { ...placing.scope, variables: { ...placing.scope.variables, ...Object.fromEntries(anchors) } };
  const read = (axis: "x" | "y"): number => {
    const text = placing[axis] ?? "C";
    const format = Object.hasOwn(PLACES[axis], text) ? `#{popup_${PLACES[axis][text]}}` : text;
    return Number.parseInt(expand(server, format, scope), 10) || 0;
  };
  const { columns, rows } = placing.viewport.size;
  return { x: clamp(read("x"), 0, columns - box.columns), y: clamp(read("y") - box.rows, 0, rows - box.rows) };
}
