// The named layouts.

import { ACROSS } from "../../layout/axis.ts";
import type { Size } from "../../layout/rect.ts";
import type { Axis, Extent } from "../../layout/template.ts";
import { cellsOf } from "../../layout/template.ts";
import { type BorderStatus, type Cell, leaf, line, positioned } from "./cell.ts";
import { evenLengths, spreadCell } from "./resize.ts";

/** In the order in which `next-layout` goes through them. */
export const PRESETS = [
  "even-horizontal",
  "even-vertical",
  "main-horizontal",
  "main-horizontal-mirrored",
  "main-vertical",
  "main-vertical-mirrored",
  "tiled",
] as const;
export type Preset = (typeof PRESETS)[number];

export interface PresetOptions {
  /** The text of `main-pane-width` and `main-pane-height`. */
  main: Record<Axis, string>;
  other: Record<Axis, string>;
  /** Zero for no limit. */
  maxColumns: number;
  status: BorderStatus;
}

/** For an option that is no number, or is larger than the window. */
const DEFAULT_MAIN: Size = { columns: 80, rows: 24 };

/** By its name, or by a start that no other name has. */
export function presetNamed(name: string): Preset | undefined {
  const starting = PRESETS.filter((preset) => preset.startsWith(name));
  return starting.find((preset) => preset === name) ?? (starting.length === 1 ? starting[0] : undefined);
}

/** Lays out two or more panes. The result is larger than `size` if they need the room. */
export function presetCell(preset: Preset, panes: readonly number[], size: Size, options: PresetOptions): Cell {
  if (preset === "tiled") return positioned(grid(panes, size, options.maxColumns));
  const isHorizontal = preset.includes("horizontal");
  if (preset.startsWith("even")) {
    const root = positioned(evenLine(panes, isHorizontal ? "columns" : "rows", size));
    return spreadCell(root, panes[0]!, options.status);
  }
  const axis = isHorizontal ? "rows" : "columns";
  const room = Math.max(2, size[axis] - 1);
  const length = mainLength(room, axis, options);
  const others = evenLine(panes.slice(1), ACROSS[axis], { ...size, [axis]: room - length });
  const main = leaf(panes[0]!, { ...others, [axis]: length });
  const root = positioned(line(axis, preset.endsWith("mirrored") ? [others, main] : [main, others]));
  if (panes.length === 2 || axis === "rows" || options.status === "off") return root;
  // The status row of the pane at the window's edge is not counted in its share.
  const spread = spreadCell(positioned(others), panes[1]!, options.status);
  return positioned(line(axis, preset.endsWith("mirrored") ? [spread, main] : [main, spread]));
}

function evenLine(panes: readonly number[], axis: Axis, size: Size): Cell {
  const lengths = evenLengths(Math.max(size[axis], 2 * panes.length - 1), panes.length);
  return line(
    axis,
    panes.map((pane, index) => leaf(pane, { ...size, [axis]: lengths[index]! })),
  );
}

function extentIn(text: string): Extent | undefined {
  const [, digits, percent] = /^\s*\+?(\d+)(%?)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  return percent ? { percent: Number(digits) } : { cells: Number(digits) };
}

function mainLength(room: number, axis: Axis, options: PresetOptions): number {
  const read = (text: string): number | undefined => {
    const extent = extentIn(text);
    return extent && cellsOf(extent, room) <= room ? cellsOf(extent, room) : undefined;
  };
  const main = read(options.main[axis]) ?? DEFAULT_MAIN[axis];
  const other = read(options.other[axis]);
  return Math.max(1, Math.min(room - 1, other ? Math.max(main, room - other) : main));
}

function grid(panes: readonly number[], size: Size, maxColumns: number): Cell {
  let [rows, columns] = [1, 1];
  while (rows * columns < panes.length) {
    rows++;
    if (rows * columns < panes.length && columns !== maxColumns) columns++;
  }
  const whole = { columns: Math.max(size.columns, 2 * columns - 1), rows: Math.max(size.rows, 2 * rows - 1) };
  /** All are as long as the shortest of `slots` even parts, and the last of `count` has the rest. */
  const lengthAt = (index: number, count: number, slots: number, axis: Axis): number => {
    const each = evenLengths(whole[axis], slots).at(-1)!;
    return index < count - 1 ? each : whole[axis] - index * (each + 1);
  };
  const lines = Array.from({ length: Math.ceil(panes.length / columns) }, (_, row) =>
    panes.slice(row * columns, (row + 1) * columns),
  );
  const cells = lines.map((members, row) => {
    const height = lengthAt(row, lines.length, rows, "rows");
    const sizeAt = (at: number): Size => ({ columns: lengthAt(at, members.length, columns, "columns"), rows: height });
    return line(
      "columns",
      members.map((pane, at) => leaf(pane, sizeAt(at))),
    );
  });
  return line("rows", cells);
}
