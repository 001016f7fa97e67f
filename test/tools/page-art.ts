// Usage: sh scripts/bun.sh test/tools/page-art.ts
// Makes the page's binary files: its icons from icon.svg, and a font with nothing but the arrows of the bars.

import { join } from "node:path";
import opentype from "opentype.js";
import { Chromium } from "../support/browser.ts";
import { PROJECT_ROOT } from "../support/index.ts";

const FOLDER = join(PROJECT_ROOT, "src/web/page/static");
/** The cell of most monospace fonts, in thousandths of their size. */
const [WIDTH, TOP, BOTTOM] = [602, 950, -260];
const [MIDDLE, STROKE] = [(TOP + BOTTOM) / 2, 90];

type Outline = [x: number, y: number][];
const SOLID: Outline = [
  [-20, TOP],
  [0, TOP],
  [WIDTH, MIDDLE],
  [0, BOTTOM],
  [-20, BOTTOM],
];
const THIN: Outline = [
  [0, TOP],
  [WIDTH, MIDDLE],
  [0, BOTTOM],
  [0, BOTTOM + STROKE],
  [WIDTH - STROKE, MIDDLE],
  [0, TOP - STROKE],
];
const mirrored = (outline: Outline): Outline => outline.map(([x, y]) => [WIDTH - x, y]);

const arrows = [SOLID, THIN, mirrored(SOLID), mirrored(THIN)].map((outline, index) => {
  const path = new opentype.Path();
  for (const [at, [x, y]] of outline.entries()) path[at === 0 ? "moveTo" : "lineTo"](x, y);
  path.close();
  return new opentype.Glyph({ name: `arrow${index}`, unicode: 0xe0b0 + index, advanceWidth: WIDTH, path });
});
const missing = new opentype.Glyph({ name: ".notdef", advanceWidth: WIDTH, path: new opentype.Path() });
const metrics = { unitsPerEm: 1000, ascender: 750, descender: -200 };
const font = new opentype.Font({
  familyName: "girih arrows",
  styleName: "Regular",
  ...metrics,
  glyphs: [missing, ...arrows],
});
await Bun.write(join(FOLDER, "arrows.otf"), font.toArrayBuffer());

await using browser = await Chromium.launch({ colorScheme: "light" });
for (const size of [192, 512]) {
  const { page } = await browser.openTab();
  await page.setViewportSize({ width: size, height: size });
  await page.goto(Bun.pathToFileURL(join(FOLDER, "icon.svg")).href);
  await page.screenshot({ path: join(FOLDER, `icon-${size}.png`) });
}
