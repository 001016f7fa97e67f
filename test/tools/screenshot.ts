// Usage: npm run screenshot
// Runs dist/girih on a PTY, does a little work in it, and saves what it drew as docs/screenshot.svg.

import { join } from "node:path";
import { createHome, OWN_LOOK, PROJECT_ROOT, type Screen } from "../support/index.ts";

const [COLUMNS, ROWS, CELL_WIDTH, CELL_HEIGHT, MARGIN] = [116, 28, 8.4, 18, 10];
const [FOREGROUND, BACKGROUND] = ["#d8dee9", "#16181d"];
const ANSI = ["#15161e", "#f7768e", "#9ece6a", "#e0af68", "#7aa2f7", "#bb9af7", "#7dcfff", "#a9b1d6"];

function css(color: number | string, usual: string): string {
  if (typeof color === "string") return color === "default" ? usual : color;
  if (color < 16) return ANSI[color % 8]!;
  if (color >= 232) return `rgb(${Array(3).fill(8 + 10 * (color - 232))})`;
  const steps = [36, 6, 1].map((size) => Math.floor((color - 16) / size) % 6);
  return `rgb(${steps.map((step) => step && 55 + 40 * step)})`;
}

/** Few fonts have the arrow that separates ribbons, or line glyphs as tall as a row, so these are drawn. */
const LINES: Record<string, string> = {
  "─": "lr",
  "│": "ud",
  "┌": "rd",
  "┐": "ld",
  "└": "ur",
  "┘": "ul",
  "├": "udr",
  "┤": "udl",
  "┬": "lrd",
  "┴": "lru",
  "┼": "lrud",
};
const ARMS: Record<string, string> = {
  l: `h${-CELL_WIDTH / 2}`,
  r: `h${CELL_WIDTH / 2}`,
  u: `v${-CELL_HEIGHT / 2}`,
  d: `v${CELL_HEIGHT / 2}`,
};

function toSvg(screen: Screen): string {
  const paths = new Map<string, string>();
  const add = (paint: string, shape: string) => paths.set(paint, (paths.get(paint) ?? "") + shape);
  const texts: string[] = [];
  for (let row = 0; row < ROWS; row++) {
    const words: { paint: string; x: number; end: number; text: string }[] = [];
    for (let column = 0; column < COLUMNS; column++) {
      const cell = screen.cell(column, row);
      const [x, y] = [MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT];
      const colors = [css(cell.foreground, FOREGROUND), css(cell.background, BACKGROUND)];
      const [ink, paper] = cell.inverse ? colors.reverse() : colors;
      if (paper !== BACKGROUND)
        add(`fill="${paper}"`, `M${x.toFixed(1)} ${y}h${CELL_WIDTH + 0.3}v${CELL_HEIGHT}h-${CELL_WIDTH + 0.3}z`);
      if (cell.text === "\ue0b0") {
        texts.push(
          `<path fill="${ink}" d="M${x.toFixed(1)} ${y}l${CELL_WIDTH} ${CELL_HEIGHT / 2}l-${CELL_WIDTH} ${CELL_HEIGHT / 2}z"/>`,
        );
      } else if (cell.text in LINES) {
        for (const arm of LINES[cell.text]!)
          add(`stroke="${ink}"`, `M${(x + CELL_WIDTH / 2).toFixed(1)} ${y + CELL_HEIGHT / 2}${ARMS[arm]}`);
      } else if (cell.text.trim()) {
        const paint = `fill="${ink}"${cell.bold ? ' font-weight="bold"' : ""}`;
        if (words.at(-1)?.paint !== paint || words.at(-1)?.end !== column) words.push({ paint, x, end: 0, text: "" });
        words.at(-1)!.end = column + 1;
        words.at(-1)!.text += Bun.escapeHTML(cell.text);
      }
    }
    const baseline = MARGIN + row * CELL_HEIGHT + 14;
    for (const { paint, x, text } of words)
      texts.push(`<text ${paint} x="${x.toFixed(1)}" y="${baseline}">${text}</text>`);
  }
  const [width, height] = [COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width.toFixed(0)} ${height}" font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="14">`,
    "<title>girih with an editor, two shells and a finished command</title>",
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...[...paths].map(([paint, shape]) => `<path ${paint} d="${shape}"/>`),
    ...texts,
    "</svg>\n",
  ].join("\n");
}

const LAYOUT = `layout {
  default_tab_template {
    pane size=1 borderless=true { plugin location="tab-bar"; }
    children
    pane size=1 borderless=true { plugin location="status-bar"; }
  }
  tab name="code" split_direction="vertical" {
    pane name="editor" size="58%" command="vim" { args "-u" "NONE" "-i" "NONE" "-n" "-c" "syntax on | set number nowrap bg=dark" "src/server/frames/pacing.ts"; }
    pane { pane name="shell" focus=true; pane name="sizes" command="sh" { args "-c" "wc -l src/vt/parser/*.ts"; }; }
  }
  tab name="logs"
}`;

await using home = createHome({ env: OWN_LOOK });
const args = ["--session", "work", "--layout-string", LAYOUT];
const screen = home.open(args, { columns: COLUMNS, rows: ROWS, cwd: PROJECT_ROOT });
await screen.waitFor("FRAME_MS");
await screen.waitFor("EXIT CODE");
// The emulator here does not report its background, so this does.
screen.type("\x1b]11;rgb:1616/1818/1d1d\x1b\\");
screen.type("girih action list-panes\r");
await screen.waitFor(/terminal_3[\s\S]*\$/);
await Bun.write(join(PROJECT_ROOT, "docs/screenshot.svg"), toSvg(screen));
