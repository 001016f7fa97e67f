// Reads the dialog of a blocked pane from its screen. It is shown as the agent drew it, so no choice is guessed at.

import type { Dialog, DialogRun } from "../../protocol/dialog.ts";
import type { Row } from "../../vt/row.ts";
import {
  ATTRIBUTES,
  BACKGROUND,
  BOLD,
  DIM,
  FOREGROUND,
  HIDDEN,
  INVERSE,
  ITALIC,
  WORDS_PER_STYLE,
} from "../../vt/style.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { textBetween } from "../../vt/text.ts";
import type { Pane, Session } from "../state.ts";

const MAX_ROWS = 100;
const MAX_COLUMNS = 500;
/** Where nothing marks a dialog's top, it starts this many rows above its question, or above its last row. */
const CONTEXT_ROWS = 12;
/** So much of the question is looked for, since the rest may be on another row. */
const QUESTION_START = 16;
const KEPT_ATTRIBUTES = BOLD | DIM | ITALIC | INVERSE | HIDDEN;
/** A rule, or the top of a box. What a dialog quotes is indented, and so is never taken for it. */
const TOP_EDGE = /^(?:─{8,}| ?[╭┌]─{8,}[╮┐]?)$/;
const BOTTOM_EDGE = /^ ?[╰└]─{8,}[╯┘]?$/;
const LEFT_SIDE = /^ {0,3}[│┃]/;
const RULE = /[\u2500-\u257f]{8,}/g;
const INNER_BOX = /^( *)│([^│]*)│$/;
/** The marks of the chosen row, and the frames of spinners. */
const MOVING_MARKS = /^\s*>|[›❯\u2190-\u21ff\u2500-\u28ff]/gm;

/** The rows `[from, to)` of the dialog. In doubt it takes more, since what is approved must be in sight. */
function extentOf(texts: readonly string[], question: string): [number, number] {
  const last = texts.findLastIndex((text) => text !== "");
  const asks = (text: string): boolean => question !== "" && text.includes(question);
  const asked = texts.findLastIndex(asks);
  const anchor = asked < 0 ? last : asked;
  const top = texts.findLastIndex((text, index) => index < anchor && TOP_EDGE.test(text));
  const bottom = top < 0 ? -1 : texts.findIndex((text, index) => index > top && BOTTOM_EDGE.test(text));
  if (top >= 0 && (bottom < 0 || bottom >= anchor)) return [top + 1, bottom < 0 ? last + 1 : bottom];
  if (LEFT_SIDE.test(texts[anchor] ?? "")) {
    const end = texts.findIndex((text, index) => index > anchor && !LEFT_SIDE.test(text));
    return [
      texts.findLastIndex((text, index) => index < anchor && !LEFT_SIDE.test(text)) + 1,
      end < 0 ? last + 1 : end,
    ];
  }
  const first = asked < 0 ? last : texts.findIndex((text, index) => index > bottom && asks(text));
  const gap = texts.findLastIndex((text, index) => index < first && text === "" && texts[index - 1] === "");
  return [gap >= 0 && asked >= 0 ? gap + 1 : Math.max(0, first - CONTEXT_ROWS), last + 1];
}

function runsOf(row: Row, from: number, to: number, styleWords: Uint32Array): DialogRun[] {
  const runs: DialogRun[] = [];
  for (let start = from, end = from; start < to; start = end) {
    const style = row.styleAt(start);
    while (end < to && row.styleAt(end) === style) end++;
    const word = (offset: number): number => styleWords[style * WORDS_PER_STYLE + offset]!;
    runs.push({
      text: textBetween(row, start, end, false),
      foreground: word(FOREGROUND),
      background: word(BACKGROUND),
      attributes: word(ATTRIBUTES) & KEPT_ATTRIBUTES,
    });
  }
  return runs;
}

function commonestBackground(rows: readonly DialogRun[][]): number {
  const cells = new Map<number, number>();
  for (const { text, background } of rows.flat()) cells.set(background, (cells.get(background) ?? 0) + text.length);
  return [...cells].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** The rows of the dialog on a screen, without the box around it. */
export function dialogRows(terminal: Terminal, question: string): DialogRun[][] {
  const count = Math.min(terminal.rows, MAX_ROWS + terminal.rows - 1 - lastUsedRow(terminal));
  const screen = Array.from({ length: count }, (_, at) =>
    terminal.rowAt(terminal.screenTop + terminal.rows - count + at),
  );
  const texts = screen.map((row) => textBetween(row, 0, row.used, false).trimEnd());
  const [from, to] = extentOf(texts, question.slice(0, QUESTION_START));
  const isBoxed = texts.slice(from, to).every((text) => LEFT_SIDE.test(text));
  return screen.slice(from, to).map((row, index) => {
    const start = isBoxed ? LEFT_SIDE.exec(texts[from + index]!)![0].length : 0;
    let end = row.used;
    if (isBoxed && texts[from + index]!.endsWith("│")) while (row.textOf(row.contentAt(--end)) !== "│");
    const runs = runsOf(row, start, Math.min(end, MAX_COLUMNS), terminal.styleWords);
    const last = runs.at(-1);
    if (last && row.wrapped && !isBoxed && end <= MAX_COLUMNS) last.wraps = true;
    return runs;
  });
}

export function lastUsedRow(terminal: Terminal): number {
  let index = terminal.rows - 1;
  while (index > 0 && terminal.rowAt(terminal.screenTop + index).used === 0) index--;
  return index;
}

/** The pane's dialog, going by the state that it was last found in. */
export function dialogOf(session: Session, pane: Pane): Dialog | undefined {
  const { activity } = pane;
  const screen = session.paneRuntime.screenOf(pane);
  if (activity?.state !== "blocked" || !screen || pane.held) return undefined;
  const rows = dialogRows(screen.terminal, activity.message ?? "");
  const text = rows.map((runs) => runs.map((run) => run.text).join("")).join("\n");
  const wording = new Bun.CryptoHasher("sha256")
    .update(text.replace(MOVING_MARKS, " ").replace(/\s+/g, " "))
    .digest("base64url");
  const token = [activity.since, screen.inputMark, wording].join(".");
  return { rows, columns: screen.terminal.columns, background: commonestBackground(rows), wording, token };
}

/** For a page, which wraps lines at its own width. It has no margin, rules or boxes, and no two empty lines in a row. */
export function dialogText({ rows }: Pick<Dialog, "rows">): string {
  const textOf = ({ text, attributes }: DialogRun): string => (attributes & HIDDEN ? " ".repeat(text.length) : text);
  const lines = rows
    .map((runs) => runs.map(textOf).join("") + (runs.at(-1)?.wraps ? "" : "\n"))
    .join("")
    .split("\n")
    .map((line) => line.replace(RULE, "").trimEnd().replace(INNER_BOX, "$1 $2").trimEnd());
  const margin = Math.min(...lines.filter(Boolean).map((line) => line.search(/\S/)));
  return lines
    .filter((line, index) => line || lines[index - 1])
    .map((line) => line.slice(margin))
    .join("\n")
    .trimEnd();
}
