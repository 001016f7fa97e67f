// Usage: bun scripts/compile-page.ts FOLDER
// Fills the folder with everything that the web server has under /assets/.

import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { codePointWidth } from "../src/vt/width.ts";

const PAGE = resolve(import.meta.dir, "../src/web/page");
/** Between the ideographs and the tags, and beyond the tags, every code point is one cell wide. */
const VARIED_RANGES = [
  [0, 0x40000],
  [0xe0000, 0xe1000],
] as const;

/** The emulator's widths come from Bun, so the page is given them as a table. */
function widthRuns(): { starts: number[]; widths: number[] } {
  const [starts, widths]: [number[], number[]] = [[], []];
  for (const [first, last] of VARIED_RANGES) {
    for (let codePoint = first; codePoint <= last; codePoint++) {
      const width = codePointWidth(codePoint);
      if (width === widths.at(-1)) continue;
      starts.push(codePoint);
      widths.push(width);
    }
  }
  return { starts, widths };
}

const outdir = resolve(process.argv[2]!);
cpSync(join(PAGE, "static"), outdir, { recursive: true });
await Bun.build({
  entrypoints: [join(PAGE, "main.ts"), join(PAGE, "page.css")],
  outdir,
  naming: "page.[ext]",
  target: "browser",
  // xterm.js comes with its names shortened already, and ours make a stack trace readable.
  minify: { whitespace: true },
  external: ["*.otf"],
  define: { WIDTH_RUNS: JSON.stringify(widthRuns()) },
});
await Bun.build({ entrypoints: [join(PAGE, "../worker/notifications.ts")], outdir, target: "browser", format: "iife" });
