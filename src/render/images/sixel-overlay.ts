import type { Rect } from "../../layout/rect.ts";
import { free } from "../../vt/graphics/picture.ts";
import type { Steps } from "../../vt/work.ts";
import type { TtyImages } from "../abilities.ts";
import type { Layer } from "../compositor.ts";
import type { Frame } from "../frame.ts";
import { BYTES_PER_FRAME, FrameBudget, WORK_PER_SENT_BYTE } from "./frame-budget.ts";
import type { Overlay, PaintTarget } from "./overlay.ts";
import {
  areSame,
  haveSamePlaces,
  intersection,
  nameOf,
  type Patch,
  repin,
  tilesOf,
  union,
  visiblePatches,
} from "./patches.ts";
import { resample } from "./resample.ts";
import { BAND_HEIGHT, encodeSixel } from "./sixel-encoder.ts";

const MAX_CACHED_BYTES = 8 * 1024 * 1024;
const MAX_CACHED_IMAGES = 1024;
/** The owner of a cell whose pixels are being replaced. */
const UNKNOWN_OWNER = -1;

interface Tile extends Patch {
  /** The part of the tile that the tty does not show yet. */
  missing?: Rect | undefined;
  /** The tty still shows the pixels that were in its place before. */
  isOutdated?: boolean;
}

/**
 * Draws pictures as Sixel. Such pixels belong to the tty's cells: they go when a cell is erased or printed in, and
 * in no other way. So this notes what each cell shows, wipes those that change, and draws wherever one was touched.
 */
export class SixelOverlay implements Overlay {
  private patches: Patch[] = [];
  private tiles: Tile[] = [];
  /** For each cell, a hash of the placements in it; 0 for none. */
  private owners = new Int32Array(0);
  private touched = new Uint8Array(0);
  /** The least recently used come first. */
  private readonly cache = new Map<string, Uint8Array>();
  private cachedBytes = 0;
  private readonly budget = new FrameBudget();
  /** The image that a tile is waiting for. */
  private encoding: { name: string; steps: Steps } | undefined;
  /** There are newer pixels than those that the tty is getting. */
  private isStale = false;

  constructor(
    private readonly tty: TtyImages,
    private readonly layers: () => readonly Layer[],
  ) {}

  get isShowing(): boolean {
    return this.tiles.length > 0;
  }

  get isIdle(): boolean {
    return !this.isShowing;
  }

  get isBehind(): boolean {
    return this.isStale || this.lacksTiles;
  }

  private get lacksTiles(): boolean {
    return this.tiles.some(({ missing, isOutdated }) => missing !== undefined || isOutdated);
  }

  beforeText(target: PaintTarget, frame: Frame, isCleared: boolean): void {
    this.budget.renew();
    if (isCleared || this.isIdle) {
      this.aimAt([]);
      this.owners = new Int32Array(frame.columns * frame.rows);
      this.touched = new Uint8Array(this.owners.length);
    }
    // An image in the last row would make most terminals scroll.
    const patches = visiblePatches(this.layers(), { columns: frame.columns, rows: frame.rows - 1 });
    if (patches.length > 0) {
      this.touched.fill(0);
      target.touched = this.touched;
    }
    if (!haveSamePlaces(patches, this.patches)) this.rearrange(target, frame, patches);
    else if (!this.lacksTiles && !areSame(patches, this.patches)) this.replacePixels(frame, patches);
    this.wipeOutdated(target, frame);
    this.isStale = !areSame(patches, this.patches);
  }

  afterText(target: PaintTarget, frame: Frame): void {
    for (const tile of this.tiles) this.noteTouched(tile, frame);
    for (const [index, tile] of this.tiles.entries()) {
      const area = tile.missing;
      if (area === undefined || tile.isOutdated) continue;
      const image = this.imageOf(tile, area, frame);
      if (image === undefined) break;
      tile.missing = undefined;
      this.budget.spend(image.length * WORK_PER_SENT_BYTE);
      target.output.reserve(frame.columns);
      target.cursor.moveTo(area.x, area.y);
      target.output.append(image);
      target.cursor.forgetPosition();
      if (tile.placed.z < 0) target.reprint(frame, area);
      for (const inFront of this.tiles.slice(index + 1)) {
        const hidden = intersection(area, inFront.area);
        if (hidden) inFront.missing = union(inFront.missing, hidden);
      }
    }
    target.touched = undefined;
  }

  teardown(): string {
    this.aimAt([]);
    return "";
  }

  private aimAt(patches: Patch[]): void {
    this.patches = repin(this.patches, patches);
    this.tiles = patches.flatMap((patch) => tilesOf(patch, this.tty.cell));
    if (!patches.some(({ look }) => this.encoding?.name.startsWith(look))) this.encoding = undefined;
  }

  /** The old pixels of each tile stay until its new ones are ready, so that a film does not flicker. */
  private replacePixels(frame: Frame, patches: Patch[]): void {
    const former = this.tiles;
    this.aimAt(patches);
    for (const [index, tile] of this.tiles.entries()) {
      tile.isOutdated = tile.look !== former[index]!.look;
      if (tile.isOutdated) forEachCell(tile.area, frame, (cell) => this.owners.fill(UNKNOWN_OWNER, cell, cell + 1));
    }
  }

  /** Wipes as many as `afterText` will draw in this frame. */
  private wipeOutdated(target: PaintTarget, frame: Frame): void {
    let bytes = 0;
    for (const tile of this.tiles) {
      if (!tile.isOutdated) continue;
      const image = bytes < BYTES_PER_FRAME && this.imageOf(tile, tile.area, frame);
      if (!image) break;
      bytes += image.length;
      tile.isOutdated = false;
      const { x, y: top, columns, rows } = tile.area;
      for (let y = top; y < top + rows; y++) target.wipe(frame, y, x, x + columns);
      forEachCell(tile.area, frame, (cell) => this.touched.fill(1, cell, cell + 1));
    }
    if (bytes > 0) this.budget.renew();
  }

  private rearrange(target: PaintTarget, frame: Frame, patches: Patch[]): void {
    const { owners: former, touched } = this;
    const owners = new Int32Array(former.length);
    for (const { look, box, area } of patches) {
      const hash = Bun.hash.crc32(`${look},${box.x},${box.y}`);
      forEachCell(area, frame, (cell) => {
        owners[cell] = Math.imul(owners[cell]!, 31) + hash || 1;
      });
    }
    for (const { missing } of this.tiles)
      if (missing) forEachCell(missing, frame, (cell) => touched.fill(1, cell, cell + 1));
    for (let y = 0; y < frame.rows; y++) {
      let staleFrom = 0;
      for (let x = 0; x <= frame.columns; x++) {
        const cell = y * frame.columns + x;
        const changes = x < frame.columns && owners[cell] !== former[cell];
        if (changes) touched[cell] = 1;
        if (changes && former[cell] !== 0) continue;
        if (staleFrom < x) target.wipe(frame, y, staleFrom, x);
        staleFrom = x + 1;
      }
    }
    this.owners = owners;
    this.aimAt(patches);
  }

  private noteTouched(tile: Tile, frame: Frame): void {
    const { x, y: top, columns, rows } = tile.area;
    for (let y = top; y < top + rows; y++) {
      const start = y * frame.columns + x;
      const row = this.touched.subarray(start, start + columns);
      const first = row.indexOf(1);
      if (first < 0) continue;
      tile.missing = union(tile.missing, { x: x + first, y, columns: row.lastIndexOf(1) + 1 - first, rows: 1 });
    }
  }

  /** Nothing, if this frame has no time left for it. */
  private imageOf(patch: Patch, area: Rect, frame: Frame): Uint8Array | undefined {
    const name = imageName(patch, area, frame);
    if (this.budget.isUsedUp) return undefined;
    if (!this.cache.has(name)) {
      if (this.encoding?.name !== name) this.encoding = { name, steps: this.encode(patch, area, frame) };
      if (!this.budget.run(this.encoding.steps)) return undefined;
      this.encoding = undefined;
    }
    const image = this.cache.get(name)!;
    this.remember(name, image);
    return image;
  }

  /** Near the bottom an image ends with a whole band, since the rest of a band could reach into the last row. */
  private *encode(patch: Patch, area: Rect, frame: Frame): Steps {
    const bitmap = yield* resample(patch, area, this.tty.cell);
    const height = bitmap.height - (isLowest(area, frame) ? bitmap.height % BAND_HEIGHT : 0);
    this.remember(imageName(patch, area, frame), yield* encodeSixel({ ...bitmap, height }, this.tty.sixelColors));
    free(bitmap.rgba);
  }

  private remember(name: string, image: Uint8Array): void {
    this.cachedBytes += image.length - (this.cache.get(name)?.length ?? 0);
    this.cache.delete(name);
    this.cache.set(name, image);
    for (const [oldest, old] of this.cache) {
      if (old === image || (this.cachedBytes <= MAX_CACHED_BYTES && this.cache.size <= MAX_CACHED_IMAGES)) break;
      this.cache.delete(oldest);
      this.cachedBytes -= old.length;
      free(old);
    }
  }
}

function isLowest(area: Rect, frame: Frame): boolean {
  return area.y + area.rows === frame.rows - 1;
}

function imageName(patch: Patch, area: Rect, frame: Frame): string {
  return `${nameOf(patch, area)},${isLowest(area, frame)}`;
}

function forEachCell(area: Rect, frame: Frame, visit: (cell: number) => void): void {
  for (let y = area.y; y < area.y + area.rows; y++) {
    for (let x = area.x; x < area.x + area.columns; x++) visit(y * frame.columns + x);
  }
}
