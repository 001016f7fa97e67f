import { ifPresent, readAs, type Shape } from "../../base/shape.ts";
import { graphicsOf } from "../graphics/graphics.ts";
import { BYTES_PER_PIXEL, isAllowedSize, makePicture } from "../graphics/picture.ts";
import { type Geometry, geometryOf, type Placement, type VirtualPlacement } from "../graphics/placement.ts";
import type { PixelRect } from "../graphics/view.ts";
import { MAX_DIMENSION, MAX_IMAGE_SIDE, MAX_IMAGES, MAX_PLACEMENTS, MAX_VIRTUAL_PLACEMENTS } from "../limits.ts";
import type { TerminalState } from "../screen/state.ts";
import { damaged, type SnapshotReader, type SnapshotWriter, type Span } from "./container.ts";
import { flagField, fractionField, integerField, listField, recordField, spanField } from "./fields.ts";

const MAX_ID = 2 ** 32 - 1;

interface SavedImage {
  id: number;
  number: number;
  width: number;
  height: number;
  rgba: Span;
  virtual: VirtualPlacement[];
}

interface SavedPlacement extends Omit<Placement, "image" | "shown"> {
  /** An index into the images. */
  image: number;
  shown: Span | undefined;
}

interface SavedImages {
  images: SavedImage[];
  placements: SavedPlacement[];
}

export function saveImages(state: TerminalState, writer: SnapshotWriter): SavedImages {
  const { store } = graphicsOf(state);
  const indexes = new Map([...store.images].map((image, index) => [image, index]));
  return {
    images: [...store.images].map(({ id, number, virtual, picture: { width, height, rgba } }) => {
      return { id, number, width, height, virtual, rgba: writer.add(rgba, rgba.length) };
    }),
    placements: [...store.placements].map((placement) => {
      const { id, z, onAlternate, shown } = placement;
      const image = indexes.get(placement.image)!;
      return { ...geometryOf(placement), id, z, onAlternate, image, shown: shown && writer.add(shown, shown.length) };
    }),
  };
}

export function restoreImages(state: TerminalState, document: unknown, reader: SnapshotReader): void {
  const saved = readAs(imagesShape(), document, "images", damaged);
  const { store } = graphicsOf(state);
  // All is checked before any of it is counted against the session's memory.
  const pixels = saved.images.map(({ width, height, rgba }) => {
    const isWhole = isAllowedSize(width, height) && rgba.length === width * height * BYTES_PER_PIXEL;
    if (!isWhole) throw damaged("an image has a wrong size");
    return reader.bytes(rgba);
  });
  const cells = saved.placements.map(({ image, shown, rows, columns }) => {
    if (image >= pixels.length || (shown && shown.length !== rows * columns)) throw damaged("an image is misplaced");
    return shown && new Uint8Array(reader.bytes(shown));
  });
  const images = saved.images.map(({ id, number, width, height, virtual }, index) => {
    const image = store.add(makePicture(width, height, new Uint8Array(pixels[index]!)), id, number);
    store.setVirtual(image, virtual);
    return image;
  });
  for (const [index, placement] of saved.placements.entries()) {
    const image = images[placement.image]!;
    if (store.images.has(image)) store.place({ ...placement, image, shown: cells[index] });
  }
}

function imagesShape(): Shape<SavedImages> {
  const id = integerField(MAX_ID);
  const side = integerField(MAX_IMAGE_SIDE, 1);
  const cells = integerField(MAX_DIMENSION, 1);
  const length = fractionField(2 * Math.max(MAX_DIMENSION, MAX_IMAGE_SIDE));
  const geometry: { [Name in keyof Geometry]: Shape<Geometry[Name]> } = {
    row: integerField(Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER),
    column: integerField(),
    columns: cells,
    rows: cells,
    source: recordField<PixelRect>({ x: length, y: length, width: length, height: length }),
    left: length,
    top: length,
    width: length,
    height: length,
  };
  const virtual = listField(recordField<VirtualPlacement>({ ...geometry, id }), MAX_VIRTUAL_PLACEMENTS);
  const image = recordField<SavedImage>({ id, number: id, width: side, height: side, rgba: spanField, virtual });
  const placement = recordField<SavedPlacement>({
    ...geometry,
    id,
    z: integerField(MAX_ID, -MAX_ID),
    onAlternate: flagField(),
    image: integerField(MAX_IMAGES),
    shown: ifPresent(spanField),
  });
  return recordField<SavedImages>({
    images: listField(image, MAX_IMAGES),
    placements: listField(placement, MAX_PLACEMENTS),
  });
}
