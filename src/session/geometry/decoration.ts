import type { FrameStyle } from "../../config/options/options.ts";
import { contains, type Rect } from "../../layout/rect.ts";
import type { Decoration } from "../view/scene.ts";

export interface FrameContext {
  rect: Rect;
  /** The tab less its bars. */
  viewport: Rect;
  style: FrameStyle;
  floating: boolean;
  borderless: boolean;
  /** The tab's only selectable tiled pane. */
  alone: boolean;
  /** The open member of a stack, whose title is in the list above it. */
  listed: boolean;
  /**
   * The open member of a stack that has no list. It shows its title in every style, as the closed ones do,
   * and the line under the stack is in its cells only if it is the last.
   */
  stacked?: { last: boolean };
  /** Titles are on the lines above their panes. Where all the panes below have one, this pane needs no line. */
  compact?: { isAboveTitles: boolean };
}

export interface Decorated {
  decoration: Decoration;
  inner: Rect;
}

/** Two edges and a cell between them. */
const SMALLEST_BOX = 3;

/** Shares a pane's cells between its frame and its content. When they are too few, the content comes first. */
export function decorate(context: FrameContext): Decorated {
  const { rect, style, floating, borderless } = context;
  if (!floating && style !== "full") return withLines(context);
  if (borderless || rect.columns < SMALLEST_BOX || rect.rows < SMALLEST_BOX) return bare(rect);
  return {
    decoration: { kind: "box" },
    inner: { x: rect.x + 1, y: rect.y + 1, columns: rect.columns - 2, rows: rect.rows - 2 },
  };
}

/** A borderless pane keeps its lines, since they are also its neighbours'. Bars lie outside the viewport. */
function withLines({ rect, viewport, style, borderless, alone, listed, stacked, compact }: FrameContext): Decorated {
  if (!contains(viewport, rect)) return bare(rect);
  const spareColumns = viewport.x + viewport.columns - (rect.x + rect.columns);
  const spareRows = viewport.y + viewport.rows - (rect.y + rect.rows);
  const right = spareColumns > 0 && rect.columns > 1;
  const bottom = spareRows > 0 && rect.rows > 1 && (stacked?.last ?? true) && !compact?.isAboveTitles;
  const wantsTitle = !borderless && !listed && (stacked !== undefined || (style === "titles" && !alone));
  const title = wantsTitle && rect.rows - Number(bottom) > 1;
  return {
    decoration: {
      kind: "lines",
      title,
      right,
      bottom,
      ...(stacked ? { ruled: true } : title && compact && { divides: true }),
    },
    inner: {
      x: rect.x,
      y: rect.y + Number(title),
      columns: Math.max(0, rect.columns - Number(right)),
      rows: Math.max(0, rect.rows - Number(title) - Number(bottom)),
    },
  };
}

function bare({ x, y, columns, rows }: Rect): Decorated {
  return { decoration: { kind: "bare" }, inner: { x, y, columns: Math.max(0, columns), rows: Math.max(0, rows) } };
}
