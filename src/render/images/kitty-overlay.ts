import type { ImagesView } from "../../vt/graphics/view.ts";
import type { TtyImages } from "../abilities.ts";
import type { ByteWriter } from "../byte-writer.ts";
import type { Layer } from "../compositor.ts";
import type { Frame } from "../frame.ts";
import { FrameBudget } from "./frame-budget.ts";
import { type Piece, piecesOf } from "./kitty-pieces.ts";
import { command, Transmission } from "./kitty-transmission.ts";
import type { Overlay, PaintTarget } from "./overlay.ts";
import { areSame, haveSamePlaces, intersection, type Patch, repin, visiblePatches } from "./patches.ts";

/** Far from the small ids that programs choose, in case the tty's two screens share their images. */
const FIRST_IMAGE_ID = 0x67000000;
/** The tty keeps this much that is out of sight, in case it is scrolled to or uncovered. */
const MAX_HIDDEN_PIXELS = 16_000_000;
const MAX_HIDDEN_IMAGES = 256;
/** Below this z an image lies under cells' backgrounds, and below zero under their text. */
const UNDER_BACKGROUNDS = -(2 ** 30);
const BYTES_FOR_A_MOVE = 32;

/** An image that the tty has been sent. */
interface Upload {
  id: number;
  pixels: number;
  /**
   * Its pane's images, and their version when it was last in view. Once that changes, the image may have been deleted.
   */
  origin: WeakRef<ImagesView>;
  version: number;
}

/** Draws pictures with kitty's protocol: pixels are sent once, and from then on only placements change. */
export class KittyOverlay implements Overlay {
  isBehind = false;
  /**
   * The patches being shown. Newer pixels for the same places wait until these are complete, or a fast video would
   * never be seen.
   */
  private patches: Patch[] = [];
  private pieces: Piece[] = [];
  /** Some of the pieces have yet to be sent and placed. */
  private isUnfinished = false;
  /** The tty's placements are in the wrong places, so they cannot wait for that. */
  private isMisplaced = false;
  private transmission: Transmission | undefined;
  private readonly budget = new FrameBudget();
  /** By name. The least recently seen come first. */
  private readonly uploads = new Map<string, Upload>();
  /** The names of the images that are in view. */
  private seen = new Set<string>();
  /** The keys that identify each placement on the tty, by all that describes it. */
  private placements = new Map<string, string>();
  private lastImageId = FIRST_IMAGE_ID;
  private lastPlacementId = 0;

  constructor(
    private readonly tty: TtyImages,
    private readonly layers: () => readonly Layer[],
  ) {}

  get isShowing(): boolean {
    return this.placements.size > 0;
  }

  get isIdle(): boolean {
    return this.uploads.size === 0 && this.patches.length === 0;
  }

  /** Terminals differ on which images outlive a clearing of the screen, so none is relied on. */
  beforeText({ output }: PaintTarget, _frame: Frame, isCleared: boolean): void {
    if (!isCleared) return;
    output.text(this.teardown());
    this.uploads.clear();
    this.placements.clear();
  }

  afterText(target: PaintTarget, frame: Frame): void {
    const { output } = target;
    const patches = visiblePatches(this.layers(), frame);
    const hasMoved = !haveSamePlaces(patches, this.patches);
    if (hasMoved || (!this.isUnfinished && !areSame(patches, this.patches))) this.aimAt(output, patches);
    this.isMisplaced ||= hasMoved;
    const isSent = this.isUnfinished && this.upload(output);
    // No other command may come between the chunks of an image.
    if (!this.transmission?.isOpen) {
      if (isSent || this.isMisplaced) this.place(target, this.pieces);
      if (isSent) this.isUnfinished = false;
      if (this.isMisplaced || !this.isUnfinished) this.freeHidden(output);
      this.isMisplaced = false;
    }
    this.transmission?.flush(output);
    this.isBehind = this.isUnfinished || !areSame(patches, this.patches);
  }

  teardown(): string {
    this.patches = repin(this.patches, []);
    this.pieces = [];
    return this.abort() + Array.from(this.uploads.values(), free).join("");
  }

  private aimAt(output: ByteWriter, patches: Patch[]): void {
    this.patches = repin(this.patches, patches);
    this.pieces = patches.flatMap((patch) => piecesOf(patch, this.tty));
    this.seen = new Set(this.pieces.map(({ imageName }) => imageName));
    this.isUnfinished = true;
    if (this.transmission && !this.seen.has(this.transmission.piece.imageName)) output.text(this.abort());
  }

  private abort(): string {
    const text = this.transmission?.abort() ?? "";
    this.transmission = undefined;
    return text;
  }

  /** Returns whether the tty now has the images of all the pieces. */
  private upload(output: ByteWriter): boolean {
    this.budget.renew();
    if (this.transmission && !this.transmit(output, this.transmission)) return false;
    for (const piece of this.pieces) {
      const upload = this.uploads.get(piece.imageName);
      if (upload) this.remember(piece, upload);
      else if (!this.transmit(output, new Transmission(piece, ++this.lastImageId))) return false;
    }
    return true;
  }

  private transmit(output: ByteWriter, transmission: Transmission): boolean {
    this.transmission = transmission;
    if (!this.budget.run(transmission.steps)) return false;
    transmission.flush(output);
    this.remember(transmission.piece, transmission);
    this.transmission = undefined;
    return true;
  }

  private remember({ imageName, patch: { images } }: Piece, { id, pixels }: Pick<Upload, "id" | "pixels">): void {
    this.uploads.delete(imageName);
    this.uploads.set(imageName, { id, pixels, origin: new WeakRef(images), version: images.version });
  }

  /** New placements are made before old ones go, so that nothing flickers. */
  private place({ output, cursor }: PaintTarget, pieces: readonly Piece[]): void {
    const former = this.placements;
    const depths = depthsOf(pieces);
    this.placements = new Map();
    for (const [index, { imageName, x, y, geometry, patch }] of pieces.entries()) {
      const id = this.uploads.get(imageName)?.id;
      if (id === undefined) continue;
      const appearance = `${geometry},z=${lowestZLike(patch.placed.z) + depths[index]!}`;
      const description = [id, x, y, appearance].join();
      const kept = former.get(description);
      const identity = kept ?? `i=${id},p=${++this.lastPlacementId}`;
      this.placements.set(description, identity);
      if (kept !== undefined) continue;
      output.reserve(BYTES_FOR_A_MOVE);
      cursor.moveTo(x, y);
      output.text(command(`a=p,${identity},${appearance},C=1`));
    }
    for (const [description, identity] of former) {
      if (!this.placements.has(description)) output.text(command(`a=d,d=i,${identity}`));
    }
  }

  private freeHidden(output: ByteWriter): void {
    let pixels = 0;
    let count = 0;
    for (const [name, upload] of [...this.uploads].reverse()) {
      if (this.seen.has(name)) continue;
      pixels += upload.pixels;
      const hasRoom = pixels <= MAX_HIDDEN_PIXELS && ++count <= MAX_HIDDEN_IMAGES;
      if (hasRoom && upload.origin.deref()?.version === upload.version) continue;
      output.text(free(upload));
      this.uploads.delete(name);
    }
  }
}

function free({ id }: Upload): string {
  return command(`a=d,d=I,i=${id}`);
}

/** How many pieces lie beneath each. The tty would order those of equal z by our ids, which mean nothing. */
function depthsOf(pieces: readonly Piece[]): number[] {
  const depths: number[] = [];
  for (const { patch } of pieces) {
    let depth = 0;
    for (let index = depths.length - 1; index >= 0; index--) {
      const below = depths[index]!;
      if (below >= depth && intersection(patch.area, pieces[index]!.patch.area)) depth = below + 1;
    }
    depths.push(depth);
  }
  return depths;
}

/** The lowest z that has the same place among backgrounds and text. */
function lowestZLike(z: number): number {
  if (z >= 0) return 0;
  return z < UNDER_BACKGROUNDS ? 2 * UNDER_BACKGROUNDS + 1 : UNDER_BACKGROUNDS + 1;
}
