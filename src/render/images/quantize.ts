import type { Bitmap } from "./resample.ts";

export const TRANSPARENT = -1;
const LEAST_VISIBLE_ALPHA = 128;
/** Colours are first sorted into bins, by this many high bits of each channel. */
const BITS = 5;
const BIN_COUNT = 1 << (3 * BITS);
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
export function quantize({ rgba }: Bitmap, limit: number): Quantized {
  const indexes = new Int16Array(rgba.length / 4);
  // For each bin, the sums of its pixels' three channels, and their number.
  const totals = new Uint32Array(BIN_COUNT * 4);
  const bins: number[] = [];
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

  const groups = bins.length === 0 ? [] : split(groupOf(bins, totals), totals, limit);
  const places = new Int16Array(BIN_COUNT);
  for (const [place, group] of groups.entries()) for (const bin of group.bins) places[bin] = place;
  for (let pixel = 0; pixel < indexes.length; pixel++) {
    if (indexes[pixel] !== TRANSPARENT) indexes[pixel] = places[indexes[pixel]!]!;
  }
  return { palette: groups.map(({ mean }) => mean), indexes };
}

function split(whole: Group, totals: Uint32Array, limit: number): Group[] {
  const groups = [whole];
  while (groups.length < limit) {
    const widest = groups.reduce((best, group) => (group.spread > best.spread ? group : best));
    if (widest.spread === 0) break;
    const { bins, channel, mean } = widest;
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
