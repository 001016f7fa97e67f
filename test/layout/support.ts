import { isRefusal, place, tilingFrom } from "../../src/layout/index.ts";

export const SCREEN = { columns: 120, rows: 40, stackList: false, cellRatio: 4, frozen: new Set(["tabs", "status"]) };

const node = (part) => (typeof part === "string" ? { pane: part } : part);

export const rows = (...children) => ({ split: "rows", children: children.map(node) });
export const columns = (...children) => ({ split: "columns", children: children.map(node) });
export const stack = (...members) => ({ stack: members.map(node) });
export const percent = (amount, part) => ({ size: { percent: amount }, ...node(part) });
export const cells = (amount, part) => ({ size: { cells: amount }, ...node(part) });
export const withBars = (body) => rows(cells(1, "tabs"), body, cells(1, "status"));
export const tiled = (part) => tilingFrom(node(part));

/** The tiling that an operation made, which must not have been refused. */
export function done(result) {
  if (isRefusal(result)) throw new Error(result.refused);
  return result;
}

export const show = ({ x, y, columns, rows }) => `${columns}x${rows} at ${x},${y}`;

const rectsOf = (tiling, area) => [...place(done(tiling), area)].filter(([id]) => !SCREEN.frozen.has(id));

/** Every pane but the bars, as `{ a: "60x40 at 0,0" }`. */
export const geometry = (tiling, area = SCREEN) =>
  Object.fromEntries(rectsOf(tiling, area).map(([id, { rect }]) => [id, show(rect)]));

export const widths = (tiling, area = SCREEN) => rectsOf(tiling, area).map(([, { rect }]) => rect.columns);
export const heights = (tiling, area = SCREEN) => rectsOf(tiling, area).map(([, { rect }]) => rect.rows);

export const membersOf = (tiling, id) => place(done(tiling), SCREEN).get(id).stack?.members;
export const isOpen = (tiling, id) => place(done(tiling), SCREEN).get(id).stack.open;

/** The same 2x2 grid, a b over c d, split first one way and then the other. */
export const GRIDS = [
  ["rows", tiled(rows(columns("a", "b"), columns("c", "d")))],
  ["columns", tiled(columns(rows("a", "c"), rows("b", "d")))],
];
