// Finds the parts of panes' pictures that are visible in a client's window.

import type { Rect, Size } from "../../layout/rect.ts";
import { pin, unpin } from "../../vt/graphics/picture.ts";
import type { ImagesView, PlacedPicture } from "../../vt/graphics/view.ts";
import type { CellPixels } from "../abilities.ts";
import type { Layer } from "../compositor.ts";

/** With more patches than this in one window, those at the back are not drawn. */
const MAX_PATCHES = 1024;
/** The widest Sixel image that xterm takes. */
const TILE_WIDTH = 1000;
/** A Sixel image cannot be interrupted, so an echo waits for the whole of a tile. */
const TILE_HEIGHT = 60;

/** A rectangle of a placed picture that nothing hides. */
export interface Patch {
  placed: PlacedPicture;
  /** Where it came from. */
  images: ImagesView;
  /** Names the pixels of the whole placement, wherever it is. */
  look: string;
  /** The whole placement, and the part of it that is seen, in the window's cells. */
  box: Rect;
  area: Rect;
}

/** Back to front. */
export function visiblePatches(layers: readonly Layer[], window: Size): Patch[] {
  const patches: Patch[] = [];
  for (const { pane, surface, covers } of layers) {
    const view = intersection(pane.inner, { x: 0, y: 0, columns: window.columns, rows: window.rows });
    if (view === undefined) continue;
    for (const placed of surface.pictures.slice(-MAX_PATCHES)) {
      const { column, row, columns, rows } = placed;
      const box = { x: pane.inner.x + column, y: pane.inner.y + row - surface.top, columns, rows };
      const seen = intersection(box, view);
      if (seen === undefined) continue;
      const look = lookOf(placed);
      const areas = covers.reduce((left, cover) => left.flatMap((area) => without(area, cover)), [seen]);
      for (const area of areas) patches.push({ placed, images: surface.terminal.images, look, box, area });
    }
  }
  return patches.slice(-MAX_PATCHES);
}

function lookOf({ picture, source, width, height, left, top, z }: PlacedPicture): string {
  return [picture.key, source.x, source.y, source.width, source.height, width, height, left, top, z].join();
}

export function areSame(first: readonly Patch[], second: readonly Patch[]): boolean {
  return haveSamePlaces(first, second) && first.every(({ look }, index) => look === second[index]!.look);
}

/** Whether the two differ at most in their pixels, as the frames of a film do. */
export function haveSamePlaces(first: readonly Patch[], second: readonly Patch[]): boolean {
  return (
    first.length === second.length &&
    first.every(({ images, box, area }, index) => {
      const other = second[index]!;
      return images === other.images && isSameRect(box, other.box) && isSameRect(area, other.area);
    })
  );
}

/** Drawing takes several frames, so it keeps the pixels of the patches that it works from. Returns `next`. */
export function repin(former: readonly Patch[], next: Patch[]): Patch[] {
  for (const { placed } of next) pin(placed.picture);
  for (const { placed } of former) unpin(placed.picture);
  return next;
}

/** Names the pixels that a patch has in an area of the window, wherever it is. */
export function nameOf({ look, box }: Patch, area: Rect): string {
  return [look, area.x - box.x, area.y - box.y, area.columns, area.rows].join();
}

export function pixelsIn({ columns, rows }: Size, cell: CellPixels): number {
  return columns * cell.width * rows * cell.height;
}

/** Cuts a patch into pieces of a bounded size. */
export function tilesOf(patch: Patch, cell: CellPixels): Patch[] {
  const { area } = patch;
  const columns = Math.max(1, Math.floor(TILE_WIDTH / cell.width));
  const rows = Math.max(1, Math.floor(TILE_HEIGHT / cell.height));
  const tiles: Patch[] = [];
  for (let y = area.y; y < area.y + area.rows; y += rows) {
    for (let x = area.x; x < area.x + area.columns; x += columns) {
      tiles.push({ ...patch, area: intersection(area, { x, y, columns, rows })! });
    }
  }
  return tiles;
}

export function intersection(first: Rect, second: Rect): Rect | undefined {
  const x = Math.max(first.x, second.x);
  const y = Math.max(first.y, second.y);
  const columns = Math.min(first.x + first.columns, second.x + second.columns) - x;
  const rows = Math.min(first.y + first.rows, second.y + second.rows) - y;
  return columns > 0 && rows > 0 ? { x, y, columns, rows } : undefined;
}

/** The least rectangle that holds both. */
export function union(first: Rect | undefined, second: Rect): Rect {
  if (first === undefined) return second;
  const x = Math.min(first.x, second.x);
  const y = Math.min(first.y, second.y);
  const columns = Math.max(first.x + first.columns, second.x + second.columns) - x;
  return { x, y, columns, rows: Math.max(first.y + first.rows, second.y + second.rows) - y };
}

/** What is above, left of, right of and below the cover. */
function without(area: Rect, cover: Rect): Rect[] {
  const hole = intersection(area, cover);
  if (hole === undefined) return [area];
  const right = hole.x + hole.columns;
  const bottom = hole.y + hole.rows;
  return [
    { ...area, rows: hole.y - area.y },
    { ...hole, x: area.x, columns: hole.x - area.x },
    { ...hole, x: right, columns: area.x + area.columns - right },
    { ...area, y: bottom, rows: area.y + area.rows - bottom },
  ].filter(({ columns, rows }) => columns > 0 && rows > 0);
}

function isSameRect(first: Rect, second: Rect): boolean {
  return first.x === second.x && first.y === second.y && first.columns === second.columns && first.rows === second.rows;
}
