/** A length: fixed cells, or a percentage of the whole tab (not of the parent). */
export type Extent = { cells: number } | { percent: number };

export function cellsOf(extent: Extent, whole: number): number {
  return "cells" in extent ? extent.cells : Math.floor((whole * extent.percent) / 100);
}

/** As the direction of a split, "columns" puts the children side by side. */
export type Axis = "rows" | "columns";

/** The ready-made arrangements, by tmux's names, in the order of its keys. */
export const ARRANGEMENTS = ["even-horizontal", "even-vertical", "main-horizontal", "main-vertical", "tiled"] as const;
export type ArrangementName = (typeof ARRANGEMENTS)[number];

/**
 * A layout as a file states it. `rest` is where a swap layout puts surplus panes: in a container of their own if it
 * has `split`, `stacked` or `size`, and otherwise among its siblings.
 */
export type Template<Pane> = { size?: Extent } & (
  | { pane: Pane; expanded?: boolean }
  | { split: Axis; children: Template<Pane>[] }
  | { stack: Template<Pane>[] }
  | { rest: true; stacked?: boolean; split?: Axis }
);

/** The nodes that hold no others, panes and `rest` alike, in file order. */
export function slotsOf<Pane>(template: Template<Pane>): Template<Pane>[] {
  if ("children" in template) return template.children.flatMap(slotsOf);
  return "stack" in template ? template.stack.flatMap(slotsOf) : [template];
}

export function leavesOf<Pane>(template: Template<Pane>): Pane[] {
  return slotsOf(template).flatMap((slot) => ("pane" in slot ? [slot.pane] : []));
}

/** Leaves out the panes that `keep` refuses, visiting them in file order. */
export function filterTemplate<Pane>(template: Template<Pane>, keep: (pane: Pane) => boolean): Template<Pane> {
  const kept = (nodes: Template<Pane>[]): Template<Pane>[] =>
    nodes.map((node) => filterTemplate(node, keep)).filter((node) => slotsOf(node).length > 0);
  if ("pane" in template) return keep(template.pane) ? template : { split: "rows", children: [] };
  if ("children" in template) return { ...template, children: kept(template.children) };
  return "stack" in template ? { ...template, stack: kept(template.stack) } : template;
}

/** Visits the panes in file order. */
export function mapTemplate<From, To>(template: Template<From>, convert: (pane: From) => To): Template<To> {
  const mapAll = (nodes: Template<From>[]): Template<To>[] => nodes.map((node) => mapTemplate(node, convert));
  if ("pane" in template) return { ...template, pane: convert(template.pane) };
  if ("children" in template) return { ...template, children: mapAll(template.children) };
  return "stack" in template ? { ...template, stack: mapAll(template.stack) } : template;
}
