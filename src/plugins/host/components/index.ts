import type { Terminal } from "../../../vt/terminal.ts";
import { type ComponentLook, expandComponent } from "./components.ts";

/**
 * How much work one drawing may cost, counted in characters printed. It is enough to give every cell
 * two true colours of its own; what lies beyond it is left out.
 */
const WORK_PER_DRAWING = 1 << 18;
const WORK_PER_CELL = 48;
const WORK_PER_PIECE = 4;
const WORK_PER_COMPONENT_BYTE = 2;
/** Erasing or moving a cell is this much cheaper than printing one. */
const CELLS_MOVED_PER_UNIT = 8;

/**
 * Splits output into its parts. Every ESC starts a match, so the emulator sees no sequence that was not judged
 * here.
 */
const PARTS = new RegExp(
  [
    "\x1bPz(?<component>[^\x1b]*)\x1b\\\\",
    // Text, styles, cursor motion, line wrap and line drawing.
    "(?<cheap>[^\x1b\n\v\f]+|\x1b(?:\\[[\\d;:]*[mA-Hadefsu`]|\\[\\?7[hl]|[78]|[()][0B]))",
    // What changes a row, and hyperlinks, which cost as much.
    "(?<row>[\n\v\f]|\x1b(?:\\[[\\d;]*[KXP@]|[DEM]|\\]8;[ -~\xa0-\uffff]*(?:\x07|\x1b\\\\)))",
    "(?<screen>\x1b\\[[\\d;]*[JLMSTbr])",
    // Images, titles, queries, modes and whatever is malformed are dropped.
    "\x1b(?:\\][^\x1b\x07]*\x07?|[PX^_][^\x1b]*|\\[[ -?]*[@-~]?|[ -/]*[0-~]?)",
  ].join("|"),
  "g",
);

const WRAP_LINES = "\x1b[?7h";
/** Ends the style, hyperlink, character set and scroll region that a plugin may have left on. */
const TIDY_UP = "\x1b[m\x1b]8;;\x1b\\\x1b(B\x0f\x1b[r";

/** Each piece of text for the emulator, with what it costs beyond its length. */
function* piecesOf(output: string, { columns, rows }: Terminal, look: ComponentLook): Iterable<[string, number]> {
  const rowWork = Math.ceil((columns + rows) / CELLS_MOVED_PER_UNIT);
  for (const match of output.matchAll(PARTS)) {
    const { component, cheap, row, screen } = match.groups!;
    if (cheap) yield [cheap, 0];
    else if (row) yield [row === "\n" ? "\r\n" : row, rowWork];
    else if (screen) yield [screen, rowWork * rows];
    else yield ["", match[0].length * (component ? WORK_PER_COMPONENT_BYTE : 1)];
    if (component) for (const piece of expandComponent(component, look)) yield [piece, 0];
  }
}

/**
 * Draws what an external plugin printed, with its components in the client's theme, on a screen that has been wiped.
 * As in Zellij, long lines wrap, and more lines than there are rows scroll.
 */
export function drawOutput(terminal: Terminal, output: string, look: ComponentLook): void {
  let allowance = WORK_PER_DRAWING + WORK_PER_CELL * terminal.columns * terminal.rows;
  let text = WRAP_LINES;
  for (const [piece, extraWork] of piecesOf(output.slice(0, allowance), terminal, look)) {
    allowance -= WORK_PER_PIECE + piece.length + extraWork;
    text += piece;
    if (allowance < 0) break;
  }
  terminal.writeText(text + TIDY_UP);
}
