import { AXES } from "./axis.ts";
import { tilingFrom } from "./from-template.ts";
import { tileRects } from "./solve.ts";
import { slotsOf, type Template } from "./template.ts";
import { type Area, fixedCellsOf, MIN_PANE_CELLS, stackRows, type Tiling, tilesOf } from "./tiling.ts";

/** How many panes an entry is for. A tiled count includes the bars. */
export type Constraint = { kind: "max" | "min" | "exact"; panes: number } | { kind: "any" };

export interface SwapEntry<Layout> {
  constraint: Constraint;
  layout: Layout;
}

export interface SwapLayout<Layout> {
  name: string;
  entries: SwapEntry<Layout>[];
}

const ORDER_TRIED: readonly Constraint["kind"][] = ["max", "min", "exact", "any"];

/** The entries that hold for `count` panes, in the order to try them. Of two with one constraint, the last counts. */
export function entriesFor<Layout>(swap: SwapLayout<Layout>, count: number): SwapEntry<Layout>[] {
  const rank = ({ constraint }: SwapEntry<Layout>): number => ORDER_TRIED.indexOf(constraint.kind);
  const limit = ({ constraint }: SwapEntry<Layout>): number => ("panes" in constraint ? constraint.panes : 0);
  const distinct = new Map(swap.entries.map((entry) => [`${rank(entry)} ${limit(entry)}`, entry]));
  return [...distinct.values()]
    .filter(({ constraint }) => holds(constraint, count))
    .sort((a, b) => rank(a) - rank(b) || limit(a) - limit(b));
}

function holds(constraint: Constraint, count: number): boolean {
  if (constraint.kind === "any") return true;
  if (constraint.kind === "exact") return count === constraint.panes;
  return constraint.kind === "max" ? count <= constraint.panes : count >= constraint.panes;
}

/**
 * Puts existing panes into a layout. A slot that names a program `claims` the pane running it, and the other panes
 * fill the other slots in order. Undefined if the layout has no place for some pane, or does not fit the area.
 */
export function arrangeTiles<Slot>(
  template: Template<Slot>,
  ids: readonly string[],
  claims: (slot: Slot, id: string) => boolean,
  area: Area,
): Tiling | undefined {
  const assigned = assignSlots(slotsOf(template), ids, claims);
  if (!assigned) return undefined;
  const tiling = tilingFrom({ split: "rows", children: fill(template, assigned.values()) });
  return fits(tiling, area) ? tiling : undefined;
}

/** The panes for each slot: none for a surplus slot, and all the surplus panes for the first `rest`. */
function assignSlots<Slot>(
  slots: readonly Template<Slot>[],
  ids: readonly string[],
  claims: (slot: Slot, id: string) => boolean,
): string[][] | undefined {
  const waiting = [...ids];
  const assigned = slots.map((slot) => {
    const index = "pane" in slot ? waiting.findIndex((id) => claims(slot.pane, id)) : -1;
    return index < 0 ? [] : waiting.splice(index, 1);
  });
  const free = [...slots.keys()].filter((index) => assigned[index]!.length === 0);
  const rest = free.find((index) => "rest" in slots[index]!);
  // The slot of a bar that has been closed is no place for a shell, so it is the last to be used.
  const roomy = free.filter((index) => !isBarSized(slots[index]!));
  const spare = rest === undefined ? free.filter((index) => !roomy.includes(index)) : [];
  const used = [...roomy, ...spare].slice(0, waiting.length).sort((a, b) => a - b);
  const surplus = waiting.length - used.length;
  for (const index of used) assigned[index] = waiting.splice(0, index === rest ? 1 + surplus : 1);
  return waiting.length === 0 ? assigned : undefined;
}

function isBarSized<Slot>(slot: Template<Slot>): boolean {
  return "pane" in slot && slot.size !== undefined && "cells" in slot.size && slot.size.cells < MIN_PANE_CELLS;
}

/** Takes the assigned panes by position, since one slot object may stand in several places. */
function fill<Slot>(template: Template<Slot>, assigned: Iterator<string[]>): Template<string>[] {
  const fillAll = (nodes: Template<Slot>[]): Template<string>[] => nodes.flatMap((node) => fill(node, assigned));
  if ("children" in template) return [{ ...template, children: fillAll(template.children) }];
  if ("stack" in template) return [{ ...template, stack: fillAll(template.stack) }];
  const ids: string[] = assigned.next().value;
  if ("pane" in template) return ids.map((pane) => ({ ...template, pane }));
  const { size, split, stacked } = template;
  const panes = ids.map((pane) => ({ pane }));
  if (stacked) return [{ size, stack: panes }];
  return split || size ? [{ size, split: split ?? "rows", children: panes }] : panes;
}

function fits(tiling: Tiling, area: Area): boolean {
  const rects = tileRects(tiling, area);
  return tilesOf(tiling).every((tile) => {
    if (area.collapsed?.has(tile.open)) return true;
    const rect = rects.get(tile.open)!;
    if (tile.panes.length > 1 && rect.rows < stackRows(tile.panes.length)) return false;
    return AXES.every((axis) => rect[axis] >= Math.max(1, fixedCellsOf(tile, axis)));
  });
}
