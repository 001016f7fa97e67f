import { ACROSS } from "./axis.ts";
import type { FloatingGeometry } from "./floating.ts";
import type { SwapEntry, SwapLayout } from "./swap-layouts.ts";
import type { Axis, Template } from "./template.ts";

/** The tiled swap layouts of the built-in layouts. `wrap` puts `barCount` bars around each. */
export function defaultTiledSwaps<Slot>(
  shell: Slot,
  wrap: (body: Template<Slot>) => Template<Slot>,
  barCount: number,
): SwapLayout<Template<Slot>>[] {
  const pane = (): Template<Slot> => ({ pane: shell });
  const split = (axis: Axis, ...children: Template<Slot>[]): Template<Slot> => ({ split: axis, children });
  const entry = (kind: "max" | "min", shells: number, body: Template<Slot>): SwapEntry<Template<Slot>> => ({
    constraint: { kind, panes: shells + barCount },
    layout: wrap(body),
  });
  const grids = (axis: Axis): SwapEntry<Template<Slot>>[] => {
    const rest = (): Template<Slot> => ({ rest: true, split: ACROSS[axis] });
    const four = (): Template<Slot> => split(ACROSS[axis], pane(), pane(), pane(), pane());
    return [entry("max", 6, split(axis, rest(), four())), entry("max", 10, split(axis, rest(), four(), four()))];
  };
  return [
    {
      name: "vertical",
      entries: [entry("max", 3, split("columns", pane(), { rest: true, split: "rows" })), ...grids("columns")],
    },
    { name: "horizontal", entries: [entry("max", 2, split("rows", pane(), pane())), ...grids("rows")] },
    { name: "stacked", entries: [entry("min", 2, { rest: true, stacked: true })] },
    { name: "half-stacked", entries: [entry("min", 3, split("columns", pane(), { rest: true, stacked: true }))] },
  ];
}

/** Each entry has a slot for each pane in turn. A pane with no slot is placed as a new one would be. */
export function defaultFloatingSwaps(): SwapLayout<FloatingGeometry[]>[] {
  const upTo = (...layout: FloatingGeometry[]): SwapEntry<FloatingGeometry[]> => ({
    constraint: { kind: "max", panes: layout.length },
    layout,
  });
  const at = (x: number, y: number): FloatingGeometry => ({ x: { percent: x }, y: { percent: y } });
  const narrow = { width: { percent: 45 } };
  const small = { ...narrow, height: { percent: 45 } };
  const large = { width: { percent: 90 }, height: { percent: 90 } };
  const pair = (y: number, size: FloatingGeometry): FloatingGeometry[] => [
    { ...at(1, y), ...size },
    { ...at(50, y), ...size },
  ];
  const stepped = Array.from({ length: 9 }, (_, index) => ({ x: { percent: 5 }, y: { cells: index + 1 }, ...large }));
  return [
    { name: "staggered", entries: [{ constraint: { kind: "any" }, layout: [] }] },
    { name: "enlarged", entries: [upTo(...stepped, { x: { cells: 10 }, y: { cells: 10 }, ...large })] },
    {
      name: "spread",
      entries: [
        upTo(at(50, 50)),
        upTo(...pair(25, narrow)),
        upTo({ y: { percent: 55 }, ...small }, ...pair(1, narrow)),
        upTo(...pair(55, small), ...pair(1, small)),
      ],
    },
  ];
}
