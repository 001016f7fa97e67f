import { free } from "../../vt/graphics/picture.ts";
import type { Steps } from "../../vt/work.ts";
import type { Bitmap } from "./resample.ts";

export const TRANSPARENT = -1;
const LEAST_VISIBLE_ALPHA = 128;
/** Colours are first sorted into bins, by this many high bits of each channel. */
const BITS = 5;
const BIN_COUNT = 1 << (3 * BITS);
const WORK_PER_BIN = 16;
const CHANNELS = [0, 1, 2];

export interface Quantized {
  /** Red, green and blue, from 0 to 255. */
  palette: number[][];
  /** For each pixel, a place in the palette or `TRANSPARENT`. */
  indexes: Int16Array;
}

interface Group {
  bins: number[];
  mean: number[];
  /** The channel in which its pixels differ most, and the sum of their squared distances from the mean there. */
  channel: number;
  spread: number;
}

/** Picks at most `limit` colours, by splitting the most varied group of colours in two until there are enough. */
export function* quantize({ rgba, width }: Bitmap, limit: number): Steps<Quantized> {
  const indexes = new Int16Array(rgba.length / 4);
  // For each bin, the sums of its pixels' three channels, and their number.
  const totals = new Uint32Array(BIN_COUNT * 4);
  const bins: number[] = [];
  for (let from = 0; from < indexes.length; from += width) {
    sortIntoBins(rgba.subarray(4 * from), indexes.subarray(from, from + width), totals, bins);
    yield 2 * width;
  }

  const groups = bins.length === 0 ? [] : yield* split(groupOf(bins, totals), totals, limit);
  const places = new Int16Array(BIN_COUNT);
  for (const [place, group] of groups.entries()) for (const bin of group.bins) places[bin] = place;
  free(totals);
  yield BIN_COUNT;
  for (let from = 0; from < indexes.length; from += width) {
    renumber(indexes.subarray(from, from + width), places);
    yield width / 2;
  }
  return { palette: groups.map(({ mean }) => mean), indexes };
}

function sortIntoBins(rgba: Uint8Array, indexes: Int16Array, totals: Uint32Array, bins: number[]): void {
  for (let pixel = 0, at = 0; pixel < indexes.length; pixel++, at += 4) {
    if (rgba[at + 3]! < LEAST_VISIBLE_ALPHA) {
      indexes[pixel] = TRANSPARENT;
      continue;
    }
    let bin = 0;
    for (let channel = 0; channel < 3; channel++) bin = (bin << BITS) | (rgba[at + channel]! >> (8 - BITS));
    for (let channel = 0; channel < 3; channel++) totals[bin * 4 + channel]! += rgba[at + channel]!;
    if (totals[bin * 4 + 3]!++ === 0) bins.push(bin);
    indexes[pixel] = bin;
  }
}

function renumber(indexes: Int16Array, places: Int16Array): void {
  for (let pixel = 0; pixel < indexes.length; pixel++) {
    if (indexes[pixel] !== TRANSPARENT) indexes[pixel] = places[indexes[pixel]!]!;
  }
}

function* split(whole: Group, totals: Uint32Array, limit: number): Steps<Group[]> {
  const groups = [whole];
  while (groups.length < limit) {
    const widest = groups.reduce((best, group) => (group.spread > best.spread ? group : best));
    if (widest.spread === 0) break;
    const { bins, channel, mean } = widest;
    yield groups.length + WORK_PER_BIN * bins.length;
    const isLow = (bin: number): boolean => totals[bin * 4 + channel]! / totals[bin * 4 + 3]! < mean[channel]!;
    const halves = [bins.filter(isLow), bins.filter((bin) => !isLow(bin))];
    groups.splice(groups.indexOf(widest), 1, ...halves.map((half) => groupOf(half, totals)));
  }
  return groups;
}

function groupOf(bins: number[], totals: Uint32Array): Group {
  const total = (word: number): number => bins.reduce((sum, bin) => sum + totals[bin * 4 + word]!, 0);
  const pixels = total(3);
  const mean = CHANNELS.map((channel) => total(channel) / pixels);
  const spreads = CHANNELS.map((channel) =>
    bins.reduce((sum, bin) => {
      const count = totals[bin * 4 + 3]!;
      return sum + count * (totals[bin * 4 + channel]! / count - mean[channel]!) ** 2;
    }, 0),
  );
  const spread = Math.max(...spreads);
  return { bins, mean, channel: spreads.indexOf(spread), spread };
}
