import { MAX_IMAGES, MAX_PLACEMENTS } from "../limits.ts";
import type { TerminalState } from "../screen/state.ts";
import { ImageBudget } from "./budget.ts";
import { drop } from "./picture.ts";
import { band, cellIndex, crop, type Image, type Placement, type VirtualPlacement } from "./placement.ts";
import type { Picture } from "./view.ts";

/** A terminal's images and their placements, within their limits. */
export class ImageStore {
  version = 0;
  readonly budget: ImageBudget;
  /** Both sets are in order of age, oldest first. */
  readonly images = new Set<Image>();
  readonly placements = new Set<Placement>();
  /** The placements that were not wholly in history when last looked at. Editing concerns no others. */
  readonly near = new Set<Placement>();
  readonly byId = new Map<number, Image>();
  virtualCount = 0;

  constructor(private readonly state: TerminalState) {
    this.budget = state.callbacks.imageBudget ?? new ImageBudget();
  }

  /** Replaces the image that has the same id, and its placements. */
  add(picture: Picture, id: number = 0, number: number = 0): Image {
    const replaced = this.byId.get(id);
    if (replaced) this.drop(replaced);
    if (this.images.size >= MAX_IMAGES) this.drop(this.leastNeeded());
    const image: Image = { picture, id, number, placements: new Set(), virtual: [] };
    this.images.add(image);
    if (id !== 0) this.byId.set(id, image);
    this.budget.hold(image, picture.rgba.length, () => this.drop(image));
    return image;
  }

  drop(image: Image): void {
    if (!this.images.delete(image)) return;
    this.byId.delete(image.id);
    this.budget.release(image);
    this.setVirtual(image, []);
    for (const placement of image.placements) this.remove(placement);
    drop(image.picture);
  }

  place(placement: Placement): void {
    placement.image.placements.add(placement);
    this.placements.add(placement);
    this.near.add(placement);
    // As an anchor, it follows its text through resizing.
    this.state.anchors.add(placement);
    this.budget.touch(placement.image);
    this.version++;
    if (this.placements.size > MAX_PLACEMENTS) this.remove(this.placements.values().next().value!);
  }

  remove(placement: Placement): void {
    const { image } = placement;
    image.placements.delete(placement);
    this.placements.delete(placement);
    this.near.delete(placement);
    this.state.anchors.delete(placement);
    this.version++;
    if (image.id === 0 && image.placements.size === 0) this.drop(image);
  }

  setVirtual(image: Image, virtual: VirtualPlacement[]): void {
    if (virtual.length + image.virtual.length === 0) return;
    this.virtualCount += virtual.length - image.virtual.length;
    image.virtual = virtual;
    this.version++;
  }

  /** Cuts a placement down to its share of the rows `[from, to)`. */
  keepRows(placement: Placement, from: number, to: number): void {
    if (placement.row >= from && placement.row + placement.rows <= to) return;
    const kept = crop(placement, band(from, to));
    const start = kept ? cellIndex(placement, kept.row, kept.column) : 0;
    const shown = kept && placement.shown?.subarray(start, start + kept.rows * kept.columns);
    Object.assign(placement, kept, { shown });
    this.version++;
    if (!kept || shown?.includes(1) === false) this.remove(placement);
  }

  private leastNeeded(): Image {
    for (const image of this.images) if (image.placements.size + image.virtual.length === 0) return image;
    return this.images.values().next().value!;
  }
}
