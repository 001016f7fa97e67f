// Labels what a client can see.

import { failed } from "../../base/errors.ts";
import { contains, type Rect } from "../../layout/rect.ts";
import { ATTRIBUTES, HIDDEN, WORDS_PER_STYLE } from "../../vt/style.ts";
import { firstRowOfLine, textBetween } from "../../vt/text.ts";
import { markChanged } from "../changes.ts";
import { focusedPane } from "../focus/focus.ts";
import type { Arrangement, Slot } from "../geometry/arrangement.ts";
import { isPlugin } from "../lookup.ts";
import { arrangeFor } from "../mobile/view.ts";
import type { Client, Session } from "../state.ts";
import { Expression } from "../text/expression.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import { locate, readLine, type Span } from "../text/search-text.ts";
import { findInLine } from "./find.ts";
import { makeLabels } from "./labels.ts";
import type { Hint, HintedPane, HintUse, ShownHints } from "./shown.ts";

/** How far a line is followed above the view. */
const REACH_CELLS = 4096;
/** The user's patterns run on the server's loop, and get this long in all. */
const MAX_PATTERN_MS = 200;

const PROMPTS: Readonly<Record<HintUse, string>> = {
  copy: "Type a label to copy. Shift pastes, Alt opens, Esc leaves",
  paste: "Type a label to paste. Alt opens, Esc leaves",
  open: "Type a label to open. Shift pastes, Esc leaves",
};

const compiled = new WeakMap<readonly string[], Expression[]>();

function ownPatterns(sources: readonly string[]): (text: string) => Span[] {
  const expressions = compiled.getOrInsertComputed(sources, () =>
    sources.map((source) => {
      const expression = new Expression(source);
      expression.compile((require("re2js") as typeof import("re2js")).RE2JS);
      return expression;
    }),
  );
  let spentMs = 0;
  return (text) =>
    expressions.flatMap((expression) => {
      const start = performance.now();
      const spans = expression.spansIn(text, text.length);
      spentMs += performance.now() - start;
      if (spentMs > MAX_PATTERN_MS) throw failed("hint_patterns take too long on this screen.");
      return spans;
    });
}

function hintPane(
  { pane, inner }: Slot,
  { terminal, viewTop }: PaneScreen,
  covers: readonly Rect[],
  findOwn: (text: string) => Span[],
): HintedPane {
  const viewEnd = viewTop + Math.min(inner.rows, terminal.rows);
  const textOf = (row: number, from = 0, to = terminal.columns): string => {
    const cells = terminal.rowAt(row);
    return textBetween(cells, from, Math.min(to, cells.textEnd()), false);
  };
  // Rows are drawn again without their styles, so each is cut where a program has concealed something (SGR 8).
  const concealedAt = (row: number): number => {
    const cells = terminal.rowAt(row);
    for (let column = 0; column < cells.used; column++)
      if (terminal.styleWords[cells.styleAt(column) * WORDS_PER_STYLE + ATTRIBUTES]! & HIDDEN) return column;
    return terminal.columns;
  };
  const ends = Array.from({ length: viewEnd - viewTop }, (_, y) => concealedAt(viewTop + y));
  const hints: Hint[] = [];
  for (let row = firstRowOfLine(terminal, viewTop, Math.ceil(REACH_CELLS / terminal.columns)); row < viewEnd; ) {
    const line = readLine(terminal, row);
    const found = findInLine(line.text, findOwn(line.text));
    const spans = found.map(({ span }) => span);
    for (const [index, { start, end }] of locate(terminal, line, spans).entries()) {
      const pieces: Hint["pieces"] = [];
      let isConcealed = false;
      for (let at = Math.max(start.row, viewTop); at <= end.row && at < viewEnd; at++) {
        const x = at === start.row ? start.column : 0;
        const to = at === end.row ? end.column : terminal.columns;
        isConcealed ||= Math.min(to, terminal.columns) > ends[at - viewTop]!;
        pieces.push({ x, y: at - viewTop, text: textOf(at, x, to) });
      }
      const head = pieces[0] && { x: inner.x + pieces[0].x, y: inner.y + pieces[0].y };
      if (!head || isConcealed || covers.some((rect) => contains(rect, head))) continue;
      hints.push({ label: "", text: line.text.slice(...spans[index]!), opens: found[index]!.opens, pieces });
    }
    row = line.endRow;
  }
  const rows = ends.map((end, y) => textOf(viewTop + y, 0, end));
  return { paneId: pane.id, size: { columns: inner.columns, rows: inner.rows }, rows, hints };
}

/** The newest text gets the shortest labels. Equal texts in a pane share one; in another pane a path is another file. */
function giveLabels(panes: readonly HintedPane[]): void {
  const groups = panes.flatMap(({ hints }) => [
    ...Map.groupBy(
      hints.toReversed(),
      ({ text, opens }) => `${text}\n${opens && "line" in opens && opens.line}`,
    ).values(),
  ]);
  for (const [index, label] of makeLabels(groups.length).entries())
    for (const hint of groups[index]!) hint.label = label;
}

export function showHints(session: Session, client: Client, use: HintUse): void {
  const findOwn = ownPatterns(client.config.options.hint_patterns);
  const slots = [...arrangeFor(session, client).slots.values()].filter(({ shown }) => shown);
  const panes = slots.flatMap((slot, index) => {
    const screen = isPlugin(slot.pane) ? undefined : session.paneRuntime.screenOf(slot.pane);
    const covers = slots.slice(index + 1).flatMap(({ floating, rect }) => (floating ? rect : []));
    return screen && slot.inner.rows > 0 && slot.inner.columns > 0 ? hintPane(slot, screen, covers, findOwn) : [];
  });
  if (panes.every(({ hints }) => hints.length === 0)) throw failed("There is no URL, path, hash or address in view.");
  const focused = focusedPane(session, client)?.id;
  giveLabels(panes.sort((first, second) => Number(second.paneId === focused) - Number(first.paneId === focused)));
  client.hints = { panes, use, typed: "" };
  promptForHint(session, client, client.hints);
}

export function promptForHint(session: Session, client: Client, { use }: ShownHints): void {
  client.notice = { level: "info", text: PROMPTS[use] };
  markChanged(session);
}

export function endHints(session: Session, client: Client): void {
  if (!client.hints) return;
  client.hints = undefined;
  markChanged(session);
}

/** False once one of their panes has been resized or has gone out of sight. */
export function hintsFit({ panes }: ShownHints, { slots }: Arrangement): boolean {
  return panes.every(({ paneId, size }) => {
    const slot = slots.get(paneId);
    return slot?.shown && slot.inner.columns === size.columns && slot.inner.rows === size.rows;
  });
}
