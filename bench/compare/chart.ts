// Draws the ratios as an SVG bar chart. Bars start at the ratio 1, on a log2 scale.

import type { ProgramName } from "./programs.ts";
import { conditionsOf, peersOf, type Report, type Row, ratioOf, rounded } from "./report.ts";

// The chart may be shown on a light or a dark page, so it has no background and its colours suit both.
const INK = "#737d89";
const BLUE = "#3584e4";
const ORANGE = "#cf6a12";

const WIDTH = 820;
const PLOT = { left: 250, right: WIDTH - 50, top: 84 };
const LABELS_END = 190;
const BAR_HEIGHT = 12;
const ROW_GAP = 10;
const FOOT_HEIGHT = 34;
const TITLE = "girih's time or memory, as a multiple of each peer's";

interface Scale {
  /** The ratios that have a line. */
  marks: number[];
  xOf(ratio: number): number;
}

function scaleFor(ratios: number[]): Scale {
  const powers = ratios.map(Math.log2);
  const [lowest, highest] = [Math.floor(Math.min(-2, ...powers)), Math.ceil(Math.max(2, ...powers))];
  const step = (PLOT.right - PLOT.left) / (highest - lowest);
  return {
    marks: Array.from({ length: highest - lowest + 1 }, (_, index) => 2 ** (lowest + index)),
    xOf: (ratio) => Math.round(PLOT.left + (Math.log2(ratio) - lowest) * step),
  };
}

function colorOf(peer: ProgramName): string {
  return peer === "tmux" ? BLUE : ORANGE;
}

function text(x: number, y: number, words: string, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${Bun.escapeHTML(words)}</text>`;
}

function box(x: number, y: number, width: number, peer: ProgramName): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT - 1}" rx="1.5" fill="${colorOf(peer)}"/>`;
}

function bar(ratio: number, peer: ProgramName, y: number, { xOf }: Scale): string[] {
  const [start, end] = [xOf(1), xOf(ratio)];
  const [x, anchor] = ratio < 1 ? [end - 5, "end"] : [end + 5, "start"];
  return [
    box(Math.min(start, end), y, Math.max(1, Math.abs(end - start)), peer),
    text(x, y + 10, `${rounded(ratio, 2)}×`, `text-anchor="${anchor}" font-size="11" fill="${colorOf(peer)}"`),
  ];
}

function grid({ marks, xOf }: Scale, bottom: number): string[] {
  const lines = marks.flatMap((mark) => [
    `<path d="M${xOf(mark)} ${PLOT.top - 6}V${bottom}" stroke="${INK}" opacity="${mark === 1 ? 1 : 0.2}"/>`,
    text(xOf(mark), PLOT.top - 12, mark < 1 ? `1/${1 / mark}` : `${mark}`, 'text-anchor="middle" font-size="11"'),
  ]);
  return [
    ...lines,
    text(xOf(1) - 10, PLOT.top - 32, "← girih is better", 'text-anchor="end"'),
    text(xOf(1) + 10, PLOT.top - 32, "the peer is better →", 'text-anchor="start"'),
  ];
}

function legend(report: Report): string[] {
  return peersOf(report).flatMap((peer, index) => {
    const y = 36 + index * 18;
    return [box(10, y, BAR_HEIGHT, peer), text(28, y + 10, `Against ${report.programs[peer]}`, 'text-anchor="start"')];
  });
}

export function chartOf(report: Report): string {
  const peers = peersOf(report);
  // Zero has no place on this scale.
  const ratiosOf = (row: Row): number[] => peers.flatMap((peer) => ratioOf(row, peer) || []);
  const rows = report.rows.filter((row) => row.role === "headline" && ratiosOf(row).length > 0);
  if (rows.length === 0) throw new Error("There is no ratio to draw: that takes a peer and a headline figure.");
  const scale = scaleFor(rows.flatMap(ratiosOf));
  const barsHeight = peers.length * BAR_HEIGHT;
  const topOf = (index: number): number => PLOT.top + index * (barsHeight + ROW_GAP);
  const height = topOf(rows.length) + FOOT_HEIGHT;
  const drawn = rows.flatMap((row, index) => [
    text(LABELS_END, topOf(index) + barsHeight / 2 + 4, row.label, 'text-anchor="end"'),
    ...peers.flatMap((peer, place) => {
      const ratio = ratioOf(row, peer);
      return ratio ? bar(ratio, peer, topOf(index) + place * BAR_HEIGHT, scale) : [];
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${INK}">`,
    `<title>${TITLE}</title>`,
    text(10, 22, TITLE, 'font-size="16" font-weight="600"'),
    ...legend(report),
    ...grid(scale, topOf(rows.length)),
    ...drawn,
    text(10, height - 10, conditionsOf(report), 'font-size="11"'),
    "</svg>\n",
  ].join("\n");
}
