// The card beside the sidebar, which shows a blocked pane's dialog as its program drew it.

import { graphemes } from "../../base/graphemes.ts";
import type { Size } from "../../layout/rect.ts";
import type { Dialog, DialogRun } from "../../protocol/dialog.ts";
import { DEFAULT_COLOR } from "../../vt/color.ts";
import { clamp } from "../../vt/limits.ts";
import { INVERSE } from "../../vt/style.ts";
import { padded, shortened } from "../kit/ink.ts";
import { type Line, lineWidth, type Span, span } from "../kit/line.ts";
import type { PaneEntry } from "./entries.ts";
import type { Palette } from "./palette.ts";
import { MARKS } from "./wording.ts";

const [MIN_COLUMNS, MAX_COLUMNS] = [58, 84];
/** The border and a space, on each side. */
const SIDES = 4;
const DRAFT_ROWS = 3;
/** A row that is too wide keeps this many of a run of blanks. */
const KEPT_GAP = 3;
/** About what a program's own box and padding take of its pane. */
const PANE_MARGINS = 8;
const PROSE = /^(?=.*\p{L}[,.?] \p{L})[\p{L}\p{N}\s,.?!'’-]+$/u;
const NUMBERED = /^\s*(?:[^\p{L}\p{N}\s]\s*)?([1-9])[.)]\s/u;
const RULE = /^\s*[╭╰┌└]?[─╌━═]{8,}[╮╯┐┘]?\s*$/;

/** A key of the sidebar's, with a word for what it does. A click presses it. */
export type Button = { key: string; label: string; shown?: string };

export interface CardRow {
  line: Line;
  /** The key that a click at a column stands for. */
  keyAt?(x: number): string | undefined;
}

export interface CardContent {
  entry: PaneEntry;
  dialog: Dialog | null | undefined;
  problem: string | undefined;
  /** The text that is being typed. */
  draft: { text: string; caret: number };
  isAnswering: boolean;
  buttons: readonly Button[];
  /** How many rows the dialog has been scrolled up from its end. */
  scroll: number;
}

function textOf(runs: readonly { text: string }[]): string {
  return runs.map(({ text }) => text).join("");
}

/** The number of each row that is a choice. Only the last numbered list counts, since a dialog may quote others. */
function choicesIn(texts: readonly string[]): (string | undefined)[] {
  const numbers = texts.map((text) => NUMBERED.exec(text)?.[1]);
  const first = numbers.lastIndexOf("1");
  return numbers.map((number, index) => (index >= first ? number : undefined));
}

/** The keys that a dialog itself offers: the numbers of its choices, and letters as in `(y)` or `[y/n]`. */
export function shortcutsOf({ rows }: Dialog): string[] {
  const texts = rows.map(textOf).filter((text) => text.trim() !== "");
  const numbers = choicesIn(texts);
  const letters = texts.map((text, index) => numbers[index] && /\(([a-z])\)\s*$/.exec(text)?.[1]);
  const yesOrNo = texts.slice(-2).some((text) => /[([]y\/n\b/i.test(text)) ? ["y", "n"] : [];
  return [...new Set([...numbers, ...letters, ...yesOrNo].filter((key) => key !== undefined))];
}

function cellsOf(runs: readonly DialogRun[], ground: number): Span[] {
  const cells = runs.flatMap(({ text, ...look }) => {
    // The program's own backdrop gives way to the terminal's. A button or a highlighted row keeps its colours.
    const background = look.background === ground ? DEFAULT_COLOR : look.background;
    return graphemes(text).map(({ segment }) => span(segment, { ...look, background }));
  });
  return cells.slice(0, cells.findLastIndex(({ text, look }) => text.trim() !== "" || look.attributes! & INVERSE) + 1);
}

function indentOf(cells: readonly Span[]): number {
  return cells.findIndex(({ text }) => text.trim() !== "");
}

/** A pane's padding says nothing in a narrower box. */
function withoutGaps(cells: readonly Span[]): Span[] {
  const indent = indentOf(cells);
  let blanks = 0;
  return cells.filter(({ text }, index) => {
    blanks = text === " " && index > indent ? blanks + 1 : 0;
    return blanks <= KEPT_GAP;
  });
}

/** Breaks at spaces where it can, and loses nothing but those. */
function wrapped(whole: readonly Span[], columns: number): Line[] {
  if (lineWidth(whole) <= columns) return [whole];
  if (RULE.test(textOf(whole))) return [whole.slice(0, columns)];
  let rest = withoutGaps(whole);
  const hanging = NUMBERED.exec(textOf(rest))?.[0].length ?? indentOf(rest);
  const indent = Array<Span>(clamp(hanging, 0, columns >> 2)).fill(span(" ", { ...rest[0]!.look, attributes: 0 }));
  const lines: Line[] = [];
  while (lineWidth(rest) > columns) {
    let [fitting, width] = [0, 0];
    while (width + rest[fitting]!.width <= columns) width += rest[fitting++]!.width;
    const space = rest.findLastIndex(({ text }, index) => index <= fitting && text === " ");
    const end = space > columns >> 1 ? space : Math.max(fitting, indent.length + 1);
    lines.push(rest.slice(0, end));
    rest = [...indent, ...rest.slice(end + Number(end === space))];
  }
  return [...lines, rest];
}

/** Joins the rows of sentences that the program broke at its pane's edge, so that they are not broken twice. */
function rejoined(rows: readonly Span[][], paneColumns: number): Span[][] {
  const joined: Span[][] = [];
  rows.forEach((cells, index) => {
    const [before, text] = [rows[index - 1] ?? [], textOf(cells)];
    const word = /^\s*(\p{L}\S*)/u.exec(text)?.[1];
    const wasFull = word !== undefined && lineWidth(before) + word.length >= paneColumns - PANE_MARGINS;
    if (!wasFull || indentOf(before) !== indentOf(cells) || !PROSE.test(textOf(before))) joined.push([...cells]);
    else joined.at(-1)!.push(span(" ", cells[indentOf(cells)]!.look), ...cells.slice(indentOf(cells)));
  });
  return joined;
}

/** A box within the dialog is as wide as the pane. Its top and bottom become rules, and its sides go. */
function unboxed(cells: Span[]): Span[] {
  const text = textOf(cells);
  if (RULE.test(text)) return cells.map((cell) => ("╭╰┌└╮╯┐┘".includes(cell.text) ? span("─", cell.look) : cell));
  if (!/^\s*│ .*│$/.test(text)) return cells;
  const inside = cells.slice(0, -1).toSpliced(indentOf(cells), 2);
  return inside.slice(0, inside.findLastIndex((cell) => cell.text !== " ") + 1);
}

const tidied = new WeakMap<Dialog, Span[][]>();

/** A cell to a span, without the margin that all rows share, or blank rows at the ends or in pairs. */
function tidy(dialog: Dialog): Span[][] {
  return tidied.getOrInsertComputed(dialog, () => {
    const all = rejoined(
      dialog.rows.map((runs) => unboxed(cellsOf(runs, dialog.background))),
      dialog.columns,
    );
    const hasText = (cells: Span[] | undefined): boolean => cells !== undefined && indentOf(cells) >= 0;
    const margin = Math.min(...all.filter((cells) => hasText(cells) && !RULE.test(textOf(cells))).map(indentOf));
    const last = all.findLastIndex(hasText);
    return all
      .filter((cells, index) => index <= last && (hasText(cells) || hasText(all[index - 1])))
      .map((cells) => (hasText(cells) ? cells.slice(Math.min(margin, indentOf(cells))) : []));
  });
}

function dialogRows(dialog: Dialog, palette: Palette, columns: number): CardRow[] {
  const adapted = (cell: Span): Span =>
    cell.look.background === DEFAULT_COLOR
      ? { ...cell, look: { ...cell.look, foreground: palette.adapted(cell.look.foreground) } }
      : cell;
  const rows = tidy(dialog);
  const numbers = choicesIn(rows.map(textOf));
  return rows.flatMap((cells, index) =>
    wrapped(cells.map(adapted), columns).map((line) => ({ line, keyAt: () => numbers[index] })),
  );
}

function buttonRows(buttons: readonly Button[], palette: Palette, columns: number): CardRow[] {
  const rows: { line: Span[]; ends: [number, string][] }[] = [];
  for (const { key, label, shown = key } of buttons) {
    const parts = [palette.bold(shown, "accent"), palette.text(label ? ` ${label}` : "", "faint")];
    const last = rows.at(-1);
    if (last && lineWidth([...last.line, ...parts]) + 2 <= columns) last.line.push(palette.text("  "), ...parts);
    else rows.push({ line: parts, ends: [] });
    rows.at(-1)!.ends.push([lineWidth(rows.at(-1)!.line), key]);
  }
  return rows.map(({ line, ends }) => ({ line, keyAt: (x) => ends.find(([end]) => x <= end)?.[1] }));
}

function draftRows({ text, caret }: CardContent["draft"], palette: Palette, columns: number): CardRow[] {
  const cellsOf = (part: string): Span[] => graphemes(part).map(({ segment }) => palette.text(segment));
  const [under, ...after] = cellsOf(text.slice(caret));
  const cursor = span(under?.text ?? " ", {
    foreground: DEFAULT_COLOR,
    background: DEFAULT_COLOR,
    attributes: INVERSE,
  });
  const lines = wrapped([...cellsOf(`> ${text.slice(0, caret)}`), cursor, ...after], columns);
  const cursorRow = lines.findIndex((line) => line.includes(cursor));
  const end = cursorRow < 0 ? lines.length : Math.max(DRAFT_ROWS, cursorRow + 1);
  return lines
    .slice(0, end)
    .slice(-DRAFT_ROWS)
    .map((line) => ({ line }));
}

/** Also gives the scroll that it could use. */
export function drawCard(content: CardContent, palette: Palette, room: Size): { rows: CardRow[]; scroll: number } {
  const { entry, dialog, problem, draft, isAnswering, buttons } = content;
  const widest = dialog ? tidy(dialog).filter((cells) => !RULE.test(textOf(cells))) : [];
  const wanted = Math.max(0, ...widest.map((cells) => lineWidth(withoutGaps(cells)))) + SIDES;
  const columns = Math.min(clamp(wanted, MIN_COLUMNS, MAX_COLUMNS), room.columns);
  const inner = Math.max(2, columns - SIDES);
  const border = (text: string): Span => palette.text(text, isAnswering ? "accent" : "faint");
  const edge = (left: string, label: Line, right: string): CardRow => {
    const kept = shortened(label, inner);
    return { line: [border(`${left}─`), ...kept, border(`${"─".repeat(inner + 1 - lineWidth(kept))}${right}`)] };
  };
  const boxed = ({ line, keyAt }: CardRow): CardRow => {
    const blank = (count: number): Span => palette.text(" ".repeat(count));
    const kept = lineWidth(line) > inner ? padded(line, inner) : line;
    return {
      line: [border("│"), blank(1), ...kept, blank(inner - lineWidth(kept) + 1), border("│")],
      keyAt: (x) => keyAt?.(x - SIDES / 2),
    };
  };

  const foot = [
    ...(draft.text ? draftRows(draft, palette, inner) : []),
    ...(problem ? [{ line: [palette.text(problem, "blocked")] }] : []),
    ...buttonRows(buttons, palette, inner),
  ];
  const body = dialog ? dialogRows(dialog, palette, inner) : [{ line: [palette.text(entry.pane.message ?? "…")] }];
  const height = clamp(room.rows - foot.length - 3, 1, Math.max(1, body.length));
  const scroll = clamp(content.scroll, 0, Math.max(0, body.length - height));
  const above = Math.max(0, body.length - height - scroll);
  const more = [above > 0 && `${above} more above`, scroll > 0 && `${scroll} below`].filter(Boolean).join(", ");
  const { pane, tab, session } = entry;
  const branch = pane.branch && pane.branch !== tab.name ? ` (${pane.branch})` : "";
  const title = [
    palette.text(` ${MARKS.blocked} `, "blocked"),
    palette.bold(pane.label),
    palette.text(` ${session.name} › ${tab.name}${branch} `, "faint"),
  ];
  const rows = [
    edge("╭", title, "╮"),
    ...body.slice(above, above + height).map((row) => boxed(row)),
    edge("├", more ? [palette.bold(` ${more}: PgUp, PgDn `, "attention")] : [], "┤"),
    ...foot.map((row) => boxed(row)),
    edge("╰", [], "╯"),
  ];
  return { rows: rows.slice(0, room.rows), scroll };
}
