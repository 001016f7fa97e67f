import type { Ink } from "./ink.ts";
import { type Line, lineWidth } from "./line.ts";
import { keyLabel } from "./shortcuts.ts";

/** What a key does on a page. The footer, and a click on it, follow from this. */
export interface PageKey {
  /** As in the config: `Enter`, `Ctrl r`. The footer shows the first. */
  keys: readonly string[];
  /** Without one, it is not in the footer. */
  label?: string;
  /** What it throws, or rejects with, is shown on the error line. */
  run(): unknown;
}

export interface Footer {
  lines: Line[];
  /** Where each key's help is. */
  buttons: { row: number; from: number; to: number; key: PageKey }[];
}

const GAP = "  ";

/** As many of the keys as fit in `rows`, none of them split between two. */
export function drawFooter(ink: Ink, keys: readonly PageKey[], columns: number, rows: number): Footer {
  const footer: Footer = { lines: [], buttons: [] };
  for (const key of keys) {
    if (key.label === undefined) continue;
    const help = [ink.text(`<${keyLabel(key.keys[0]!)}>`, "key"), ink.text(` ${key.label}`)];
    const last = footer.lines.at(-1);
    if (last && lineWidth(last) + GAP.length + lineWidth(help) <= columns) {
      footer.lines[footer.lines.length - 1] = [...last, ink.text(GAP), ...help];
    } else if (footer.lines.length < rows) footer.lines.push(help);
    else break;
    const to = lineWidth(footer.lines.at(-1)!);
    footer.buttons.push({ row: footer.lines.length - 1, from: to - lineWidth(help), to, key });
  }
  return footer;
}
