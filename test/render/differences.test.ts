import { expect, test } from "bun:test";
import fc from "fast-check";
import { FRAME_STYLES } from "../../src/config/options/options.ts";
import { Compositor } from "../../src/render/compositor.ts";
import { TextTable } from "../../src/render/text-table.ts";
import { CLUSTER, CODE_POINT_MASK, SPACER, WIDE } from "../../src/vt/cell.ts";
import { COLOR_VALUE_MASK, indexedColor } from "../../src/vt/color.ts";
import * as style from "../../src/vt/style.ts";
import { Client, paneAt, rect, sceneOf, terminalOf } from "./support.ts";

const between = (min, max) => fc.integer({ min, max });
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const RENDITIONS =
  "0 0 1 2 3 4 4:3 5 7 8 9 53 22 23 24 27 31 92 39 44 103 49 38;5;200 48;5;17 38;2;1;20;255 48;2;9;0;100";
const CONTROLS = "K 1K J 2J 3X 12X 2@ 2P L 2M S 2T 2;4r r ?25l ?25h ?5h ?5l ?1049h ?1049l";

const output = fc
  .array(
    fc.oneof(
      fc.string({ maxLength: 30, size: "max" }),
      fc.constantFrom("日本", "？", "e\u0301", "語\u0308", "é─→", "\r\n", "\r\n", "\x1bM", "\t", " ".repeat(12)),
      between(1, 9).map((count) =>
        Array.from({ length: count }, (_, line) => `\r\n${line} the quick brown fox`).join(""),
      ),
      fc.constantFrom(...RENDITIONS.split(" ")).map((rendition) => `\x1b[${rendition}m`),
      fc.constantFrom(...CONTROLS.split(" ")).map((control) => `\x1b[${control}`),
      fc.tuple(between(1, 12), between(1, 40)).map(([row, column]) => `\x1b[${row};${column}H`),
    ),
    { maxLength: 8 },
  )
  .map((parts) => parts.join(""));

const look = fc.record({
  title: fc.constantFrom("", "sh", "日本語の長い名前です e\u0301"),
  emphasis: fc.constantFrom("none", "focused", "highlighted"),
  held: sometimes(fc.constant({ status: 1 })),
  defaultColors: fc.constantFrom(undefined, undefined, { foreground: indexedColor(20), background: indexedColor(30) }),
  highlights: fc.array(
    fc.record({ kind: fc.constantFrom("selection", "match"), row: fc.nat(15), start: fc.nat(9), end: fc.nat(50) }),
    { maxLength: 2 },
  ),
});

const arrangement = fc.record({
  size: sometimes(fc.record({ columns: between(2, 44), rows: between(1, 12) })),
  style: fc.constantFrom(...FRAME_STYLES),
  split: fc.constantFrom("none", "columns", "rows"),
  floating: sometimes(fc.record({ x: between(-3, 30), y: between(-2, 9), columns: fc.nat(25), rows: fc.nat(8) })),
  looks: fc.tuple(look, look, look),
  focus: fc.nat(2),
  resizesTerminals: fc.boolean(),
});

const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ pane: fc.constantFrom(0, 0, 1, 2), output }) },
  { weight: 2, arbitrary: fc.record({ arrangement }) },
  { weight: 2, arbitrary: fc.record({ pane: fc.nat(1), scrollBy: fc.nat(6) }) },
  { weight: 1, arbitrary: fc.record({ pane: fc.nat(2), freezes: fc.constant(true), output }) },
);

function arrange({ size, style, split, floating, looks, focus, resizesTerminals }, contents) {
  const viewport = { x: 0, y: 0, ...size };
  const half = Math.ceil(size[split] / 2);
  const rest = { [split]: size[split] - half, [split === "rows" ? "y" : "x"]: half };
  const areas =
    split === "none"
      ? [viewport]
      : [
          { ...viewport, [split]: half },
          { ...viewport, ...rest },
        ];
  const panes = areas.map((area, index) =>
    paneAt(area, { viewport, style, content: contents[index], ...looks[index] }),
  );
  if (floating) panes.push(paneAt(floating, { floating: true, content: contents[2], ...looks[2] }));
  for (const { content, inner } of resizesTerminals ? panes : []) {
    content.terminal.resize(Math.max(1, inner.columns), Math.max(1, inner.rows));
  }
  return sceneOf(size, panes, { cursor: { pane: panes[focus % panes.length] } });
}

const FLAGS = {
  isBold: style.BOLD,
  isDim: style.DIM,
  isItalic: style.ITALIC,
  isBlink: style.BLINK,
  isInverse: style.INVERSE,
  isInvisible: style.HIDDEN,
  isStrikethrough: style.STRIKE,
  isOverline: style.OVERLINE,
  isUnderline: style.UNDERLINE_MASK,
};

function describeScreen({ columns, rows }, describeCell) {
  return Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => describeCell(x, y)).join("|"),
  );
}

/** The scene composed from nothing, with no earlier frame to lean on. */
function composed(scene) {
  const texts = new TextTable();
  const { frame, cursor } = new Compositor(texts).compose(scene);
  const colorOf = (color) => (color === 0 ? -1 : color & COLOR_VALUE_MASK);
  const cells = describeScreen(scene.size, (x, y) => {
    const [content, foreground, background, , attributes] = frame.cells.subarray(
      frame.offset(x, y),
      frame.offset(x + 1, y),
    );
    if (content & SPACER) return "";
    const value = content & CODE_POINT_MASK;
    const text = content & CLUSTER ? texts.textOf(value) : String.fromCodePoint(value || 0x20);
    const flags = Object.keys(FLAGS).filter((name) => attributes & FLAGS[name]);
    return [text, content & WIDE ? 2 : 1, colorOf(foreground), colorOf(background), ...flags].join();
  });
  return { cells, cursor: cursor.visible ? { x: cursor.x, y: cursor.y } : undefined };
}

function shown(client) {
  const cells = describeScreen(client.size, (x, y) => {
    const cell = client.cell(x, y);
    if (cell.getWidth() === 0) return "";
    const flags = Object.keys(FLAGS).filter((name) => cell[name]());
    return [cell.getChars() || " ", cell.getWidth(), cell.getFgColor(), cell.getBgColor(), ...flags].join();
  });
  return { cells, cursor: client.cursor };
}

test("the differences, applied one after another, give the composed screen", async () => {
  const steps = fc.array(step, { minLength: 10, maxLength: 25 });
  const property = fc.asyncProperty(arrangement, steps, fc.boolean(), async (first, steps, synchronizedOutput) => {
    const client = new Client({ synchronizedOutput });
    const start = rect(0, 0, 40, 10);
    const contents = [0, 1, 2].map(() => ({ terminal: terminalOf(start), scrolledTo: undefined, frozen: false }));
    let scene = sceneOf(start, []);
    for (const { arrangement, pane, output, scrollBy, freezes } of [{ arrangement: first }, ...steps]) {
      const content = contents[pane];
      if (arrangement) scene = arrange({ ...arrangement, size: arrangement.size ?? scene.size }, contents);
      if (output) content.terminal.writeText(output);
      if (scrollBy !== undefined) content.scrolledTo = scrollBy ? content.terminal.screenTop - scrollBy : undefined;
      if (freezes) {
        content.frozen = true;
        await client.draw(scene);
        content.frozen = false;
      }
      await client.draw(scene);
      expect(shown(client)).toEqual(composed(scene));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 80, endOnFailure: true });
}, 30_000);
