import type { Size } from "./rect.ts";
import { sum } from "./shares.ts";
import type { Axis, Extent } from "./template.ts";

/**
 * The tiled panes of a tab, as immutable data that can be saved as JSON.
 *
 * Sizes belong to the tiles, on both axes. The splits say only what lies beside what, so they can be regrouped
 * without moving anything: that is how either inner edge of a 2x2 grid can be moved (see edges.ts).
 */
export type Tiling = Tile | Split;

/** One rectangle: a pane, or a stack of them. */
export interface Tile {
  readonly panes: readonly string[];
  readonly open: string;
  readonly columns: Extent;
  readonly rows: Extent;
}

/** Has two or more children, none split the same way. Only a tiling with no panes has none. */
export interface Split {
  readonly split: Axis;
  readonly children: readonly Tiling[];
}

export interface Area extends Size {
  /** Whether a stack lists all its titles above the open pane. */
  stackList: boolean;
  /** A cell's height over its width. */
  cellRatio: number;
  /** Panes that cannot be selected, such as bars. */
  frozen?: ReadonlySet<string>;
  /** Panes of a fixed height that get no rows for now, and keep their place. */
  collapsed?: ReadonlySet<string> | undefined;
}

export interface Refusal {
  /** A short sentence for the status bar. */
  refused: string;
}

export function isRefusal(result: unknown): result is Refusal {
  return typeof result === "object" && result !== null && "refused" in result;
}

export const NOT_TILED: Refusal = { refused: "That pane is not tiled in this tab." };

/** No operation makes a pane narrower or shorter than this. */
export const MIN_PANE_CELLS = 5;

/** Rows that a stack needs besides one for each member. */
const STACK_SPARE_ROWS = 3;

export function isTile(node: Tiling): node is Tile {
  return "panes" in node;
}

export function tilesOf(node: Tiling): Tile[] {
  const tiles: Tile[] = [];
  const collect = (part: Tiling): void => {
    if (isTile(part)) tiles.push(part);
    else part.children.forEach(collect);
  };
  collect(node);
  return tiles;
}

const idsByTiling = new WeakMap<Tiling, readonly string[]>();

/** In the order of the layout tree, which is the order in which `arrange` fills slots. */
export function paneIds(tiling: Tiling): readonly string[] {
  return idsByTiling.getOrInsertComputed(tiling, () => tilesOf(tiling).flatMap((tile) => tile.panes));
}

export function tileOf(tiling: Tiling, id: string): Tile | undefined {
  return tilesOf(tiling).find((tile) => tile.panes.includes(id));
}

export function isFrozen(tile: Tile, area: Area): boolean {
  return area.frozen?.has(tile.open) ?? false;
}

export function stackRows(members: number): number {
  return members + STACK_SPARE_ROWS;
}

export function minimumCells(tile: Tile, axis: Axis): number {
  return axis === "rows" ? Math.max(MIN_PANE_CELLS, stackRows(tile.panes.length)) : MIN_PANE_CELLS;
}

/** Makes a split in normal form: nested splits on its axis are flattened, and an only child stands for itself. */
export function join(axis: Axis, parts: readonly Tiling[]): Tiling {
  const children = parts.flatMap((part) =>
    !isTile(part) && (part.split === axis || part.children.length === 0) ? part.children : [part],
  );
  return children.length === 1 ? children[0]! : { split: axis, children };
}

/** Puts in each tile's place what `change` returns, or nothing. */
export function mapTiles(node: Tiling, change: (tile: Tile) => Tiling | undefined): Tiling {
  if (isTile(node)) return change(node) ?? join("rows", []);
  return join(
    node.split,
    node.children.map((child) => mapTiles(child, change)),
  );
}

export function replaceTile(tiling: Tiling, old: Tile, replacement: Tiling | undefined): Tiling {
  return mapTiles(tiling, (tile) => (tile === old ? replacement : tile));
}

/** The greatest total of `value` over the tiles on any one line through `node` along `axis`. */
export function measure(node: Tiling, axis: Axis, value: (extent: Extent) => number): number {
  if (isTile(node)) return value(node[axis]);
  let total = 0;
  for (const child of node.children) {
    const part = measure(child, axis, value);
    total = node.split === axis ? total + part : Math.max(total, part);
  }
  return total;
}

export function percentOf(node: Tiling, axis: Axis): number {
  return measure(node, axis, (extent) => ("percent" in extent ? extent.percent : 0));
}

export function fixedCellsOf(node: Tiling, axis: Axis): number {
  return measure(node, axis, (extent) => ("cells" in extent ? extent.cells : 0));
}

export function isFixed(node: Tiling, axis: Axis): boolean {
  return percentOf(node, axis) === 0;
}

/** Rescales the percentages on an axis so that every line adds up to `percent`, sharing each split by `weigh`. */
export function rescale(
  node: Tiling,
  axis: Axis,
  weigh: (child: Tiling) => number = (child) => percentOf(child, axis),
  percent: number = 100,
): Tiling {
  if (isTile(node)) return isFixed(node, axis) ? node : { ...node, [axis]: { percent } };
  const weights = node.children.map((child) => (isFixed(child, axis) ? 0 : weigh(child)));
  const whole = sum(weights);
  if (whole === 0) return node;
  const share = (index: number): number => (node.split === axis ? (percent * weights[index]!) / whole : percent);
  return { ...node, children: node.children.map((child, index) => rescale(child, axis, weigh, share(index))) };
}

function rename(tiling: Tiling, newName: (id: string) => string): Tiling {
  return mapTiles(tiling, (tile) => ({ ...tile, panes: tile.panes.map(newName), open: newName(tile.open) }));
}

/** Puts a pane that is not in the tiling where `old` is. */
export function replace(tiling: Tiling, old: string, replacement: string): Tiling {
  return rename(tiling, (id) => (id === old ? replacement : id));
}

/** Exchanges two panes' places. Within one stack, the pane that was open stays open. */
export function swap(tiling: Tiling, a: string, b: string): Tiling {
  const [first, second] = [tileOf(tiling, a), tileOf(tiling, b)];
  if (!first || !second) return tiling;
  const swapped = rename(tiling, (id) => (id === a ? b : id === b ? a : id));
  return first === second ? expand(swapped, first.open) : swapped;
}

/** Opens a member of a stack. Returns the same tiling if there is nothing to do. */
export function expand(tiling: Tiling, id: string): Tiling {
  const tile = tileOf(tiling, id);
  return tile && tile.open !== id ? replaceTile(tiling, tile, { ...tile, open: id }) : tiling;
}
