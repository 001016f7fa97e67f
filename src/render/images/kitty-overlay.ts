import type { ImagesView } from "../../vt/graphics/view.ts";
import type { HostImages } from "../abilities.ts";
import type { ByteWriter } from "../byte-writer.ts";
import type { Layer } from "../compositor.ts";
import type { Frame } from "../frame.ts";
import { type Piece, piecesOf } from "./kitty-pieces.ts";
import type { Easel, Overlay } from "./overlay.ts";
import { areSame, intersection, type Patch, PIXELS_PER_FRAME, visiblePatches } from "./patches.ts";
import type { Bitmap } from "./resample.ts";

/** Far from the small ids that programs choose, in case the host's two screens share their images. */
const FIRST_IMAGE_ID = 0x67000000;
const ZLIB_HEADER = [0x78, 0x01];
const CHUNK_LENGTH = 4096;
/** The host keeps this much that is out of sight, in case it is scrolled to or uncovered. */
const MAX_HIDDEN_PIXELS = 16_000_000;
const MAX_HIDDEN_IMAGES = 256;
/** Below this z an image lies under cells' backgrounds, and below zero under their text. */
const UNDER_BACKGROUNDS = -(2 ** 30);
const BYTES_FOR_A_MOVE = 32;

/** An image that the host has been sent. */
interface Upload {
  id: number;
  pixels: number;
  /** Its pane's images, and their version when it was last seen. Once that changes, it may be gone for good. */
  origin: WeakRef<ImagesView>;
  version: number;
}

/** Draws pictures with kitty's protocol: pixels are sent once, and from then on only placements change. */
export class KittyOverlay implements Overlay {
  isBehind = false;
  private patches: Patch[] = [];
  /** By name. The least recently seen come first. */
  private readonly uploads = new Map<string, Upload>();
  /** The names of the images that are in view. */
  private seen = new Set<string>();
  /** The keys that identify each placement on the host, by all that describes it. */
  private placements = new Map<string, string>();
  private lastImageId = FIRST_IMAGE_ID;
  private lastPlacementId = 0;

  constructor(
    private readonly host: HostImages,
    private readonly layers: () => readonly Layer[],
  ) {}

  get isShowing(): boolean {
    return this.placements.size > 0;
  }

  get isIdle(): boolean {
    return this.uploads.size === 0 && this.patches.length === 0;
  }

  /** Hosts differ on which images outlive a clearing of the screen, so none is relied on. */
  beforeText({ output }: Easel, _frame: Frame, isCleared: boolean): void {
    if (!isCleared) return;
    output.text(this.farewell());
    this.uploads.clear();
    this.placements.clear();
    this.patches = [];
  }

  afterText(easel: Easel, frame: Frame): void {
    const patches = visiblePatches(this.layers(), frame);
    if (this.isBehind || !areSame(patches, this.patches)) {
      this.patches = patches;
      const pieces = patches.flatMap((patch) => piecesOf(patch, this.host));
      this.seen = new Set(pieces.map(({ imageName }) => imageName));
      this.upload(easel.output, pieces);
      this.place(easel, pieces);
    }
    this.freeHidden(easel.output);
  }

  farewell(): string {
    return Array.from(this.uploads.values(), free).join("");
  }

  private upload(output: ByteWriter, pieces: readonly Piece[]): void {
    let sentPixels = 0;
    this.isBehind = false;
    for (const { imageName, bitmap, patch } of pieces) {
      let upload: Pick<Upload, "id" | "pixels"> | undefined = this.uploads.get(imageName);
      if (upload === undefined && sentPixels >= PIXELS_PER_FRAME) {
        this.isBehind = true;
        continue;
      }
      if (upload === undefined) {
        const image = bitmap();
        upload = { id: ++this.lastImageId, pixels: image.width * image.height };
        sentPixels += upload.pixels;
        transmit(output, upload.id, image);
      }
      this.uploads.delete(imageName);
      this.uploads.set(imageName, { ...upload, origin: new WeakRef(patch.images), version: patch.images.version });
    }
  }

  /** New placements are made before old ones go, so that nothing flickers. */
  private place({ output, cursor }: Easel, pieces: readonly Piece[]): void {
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

/** Every command is quiet, since a reply would be of no use. */
function command(keys: string, payload?: string): string {
  return `\x1b_G${keys},q=2${payload === undefined ? "" : `;${payload}`}\x1b\\`;
}

function free({ id }: Upload): string {
  return command(`a=d,d=I,i=${id}`);
}

/** Bun's deflate has no header or checksum, which zlib's format puts around it. */
function zlibOf(bytes: Uint8Array): Buffer {
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(Bun.hash.adler32(bytes));
  return Buffer.concat([
    Buffer.from(ZLIB_HEADER),
    Bun.deflateSync(bytes as Uint8Array<ArrayBuffer>, { level: 1 }),
    checksum,
  ]);
}

function transmit(output: ByteWriter, id: number, { width, height, rgba }: Bitmap): void {
  const payload = zlibOf(rgba).toString("base64");
  for (let at = 0; at < payload.length; at += CHUNK_LENGTH) {
    const header = at === 0 ? `a=t,i=${id},f=32,o=z,s=${width},v=${height},` : "";
    const more = Number(at + CHUNK_LENGTH < payload.length);
    output.append(Buffer.from(command(`${header}m=${more}`, payload.slice(at, at + CHUNK_LENGTH)), "latin1"));
  }
}

/** How many pieces lie beneath each. The host would order those of equal z by our ids, which mean nothing. */
function depthsOf(pieces: readonly Piece[]): number[] {
  const depths: number[] = [];
  for (const { patch } of pieces) {
    let depth = 0;
    for (const [index, below] of depths.entries()) {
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
