import type { Theme } from "../../config/themes/theme.ts";
import type { Point } from "../../layout/rect.ts";
import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { comparePositions, firstRowOfLine } from "../../vt/text.ts";
import type { Client, Pane, Session } from "../state.ts";
import { endRowOf } from "../text/lines.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import { type Line, locate, readLine, type Span } from "../text/search-text.ts";
import type { Highlighter, Match, MatchStyle, PlacedMatch } from "./highlighter.ts";
import type { Highlight } from "./scene.ts";

// Text that plugins highlight in terminal panes. Nothing here runs for a session in which none has.

/** A longer line is matched in pieces. */
const MAX_LINE_CELLS = 2048;

/** Returns the function that takes it away again. */
export function addHighlighter(session: Session, highlighter: Highlighter): () => void {
  session.highlighters.add(highlighter);
  return () => session.highlighters.delete(highlighter);
}

function highlightersFor(session: Session, client: Client): Highlighter[] {
  return [...session.highlighters].filter((highlighter) => highlighter.client === client);
}

/** The lines that have any of the rows `[from, to)`. */
function linesOn(terminal: Terminal, from: number, to: number): Line[] {
  const reach = Math.ceil(MAX_LINE_CELLS / terminal.columns);
  const lines: Line[] = [];
  for (let row = firstRowOfLine(terminal, from, reach >> 1); row < to; row = lines.at(-1)!.endRow) {
    lines.push(readLine(terminal, row, Math.min(row + reach, endRowOf(terminal))));
  }
  return lines;
}

function place(terminal: Terminal, line: Line, matches: readonly Match[]): PlacedMatch[] {
  if (matches.length === 0) return [];
  const everyUnit = Array.from({ length: line.text.length }, (_, offset): Span => [offset, offset + 1]);
  const cells = locate(terminal, line, everyUnit);
  return matches.map((match) => ({ match, start: cells[match.span[0]]!.start, end: cells[match.span[1] - 1]!.end }));
}

function highestFirst({ match: first }: PlacedMatch, { match: second }: PlacedMatch): number {
  return second.style.layer - first.style.layer || Number(second.style.onHover) - Number(first.style.onHover);
}

/** The matches on a cell of a pane's view, whether or not they hold. */
function candidatesAt(session: Session, client: Client, pane: Pane, { x, y }: Point): PlacedMatch[] {
  const own = highlightersFor(session, client);
  const screen = own.length > 0 ? session.paneRuntime.screenOf(pane) : undefined;
  if (!screen || y >= screen.terminal.rows) return [];
  const cell: Position = { row: screen.viewTop + y, column: x };
  const line = linesOn(screen.terminal, cell.row, cell.row + 1).at(-1)!;
  const candidates = own.flatMap((highlighter) => highlighter.matchesIn(pane, line.text, true));
  return place(screen.terminal, line, candidates).filter(
    ({ start, end }) => comparePositions(start, cell) <= 0 && comparePositions(cell, end) < 0,
  );
}

/** At most one of each style. */
function matchesAt(session: Session, client: Client, pane: Pane, at: Point): PlacedMatch[] {
  const found = new Map<MatchStyle, PlacedMatch>();
  for (const placed of candidatesAt(session, client, pane, at)) {
    const { match } = placed;
    if (!found.has(match.style) && match.holds?.() !== false) found.set(match.style, placed);
  }
  return [...found.values()].sort(highestFirst);
}

/** Resolves when `matchAt` is up to date. Undefined if it is already. */
export function lookUpMatchesAt(session: Session, client: Client, pane: Pane, at: Point): Promise<unknown> | undefined {
  const lookUps = candidatesAt(session, client, pane, at).flatMap(({ match }) => match.lookUp?.() ?? []);
  return lookUps.length > 0 ? Promise.all(lookUps) : undefined;
}

/** What a click on a cell of a pane's view would reach. */
export function matchAt(session: Session, client: Client, pane: Pane, at: Point): Match | undefined {
  return matchesAt(session, client, pane, at)[0]?.match;
}

/**
 * Says which cell of a pane the pointer is on, if any, and what it does to the frames.
 * Returns whether the client has something new to see.
 */
export function movePointer(
  session: Session,
  client: Client,
  spot: (Point & { pane: Pane }) | undefined,
  frameHover: Client["hover"],
): boolean {
  const seen = (): unknown => [
    client.hover?.paneId,
    client.hover?.hint,
    session.pointers
      .get(client)
      ?.matches.map(({ start, end }) => [session.pointers.get(client)?.pane.id, start, end]) ?? [],
  ];
  const before = seen();
  client.hover = frameHover;
  if (spot) session.pointers.set(client, { ...spot, activeAt: client.activeAt, frameHover, matches: [] });
  else session.pointers.delete(client);
  followPointer(session, client);
  return !Bun.deepEquals(before, seen());
}

/** Looks again at what is under the pointer, since text and matches change beneath one that rests. */
export function followPointer(session: Session, client: Client): void {
  const pointer = session.pointers.get(client);
  if (!pointer) return;
  if (pointer.activeAt !== client.activeAt) {
    session.pointers.delete(client);
    return;
  }
  const { pane } = pointer;
  const programHasMouse = session.paneRuntime.screenOf(pane)?.terminal.input.mouseTracking !== 0;
  const matches = programHasMouse ? [] : matchesAt(session, client, pane, pointer);
  pointer.matches = matches.filter(({ match }) => match.style.onHover);
  const tooltip = pointer.matches.find(({ match }) => match.style.tooltip)?.match.style.tooltip;
  const { mouse_hover_effects, mouse_hover_tips } = client.config.options;
  const tells = tooltip && mouse_hover_effects && mouse_hover_tips;
  client.hover = tells ? { paneId: pane.id, hint: `Alt <Click> - ${tooltip}` } : pointer.frameHover;
}

/** The highlighted cells in a pane's view. Undefined if output cannot change them, so that it need not be watched. */
export function highlightedCells(session: Session, client: Client, pane: Pane): Highlight[] | undefined {
  const screen = session.highlighters.size > 0 ? session.paneRuntime.screenOf(pane) : undefined;
  if (!screen) return undefined;
  const pointer = session.pointers.get(client);
  const hovered = pointer?.pane === pane ? pointer.matches : [];
  const steady = highlightersFor(session, client).filter((highlighter) => highlighter.isSteadyIn(pane));
  if (hovered.length + steady.length === 0) return undefined;
  const { terminal, viewTop } = screen;
  const lines = steady.length > 0 ? linesOn(terminal, viewTop, viewTop + terminal.rows) : [];
  const placed = lines.flatMap((line) => {
    const matches = steady.flatMap((highlighter) => highlighter.matchesIn(pane, line.text, false));
    return place(terminal, line, matches);
  });
  return toHighlights(screen, [...hovered, ...placed].sort(highestFirst), client.config.theme);
}

/** Each cell goes to the first match that has it. */
function toHighlights({ terminal, viewTop }: PaneScreen, matches: readonly PlacedMatch[], theme: Theme): Highlight[] {
  const highlights: Highlight[] = [];
  const takenByRow = new Map<number, Uint8Array>();
  for (const { match, start, end } of matches) {
    const look = match.style.look(theme.opaque ?? theme);
    if (!look) continue;
    for (let row = Math.max(start.row, viewTop); row <= end.row && row < viewTop + terminal.rows; row++) {
      const taken = takenByRow.getOrInsertComputed(row, () => new Uint8Array(terminal.columns));
      const limit = row === end.row ? end.column : terminal.rowAt(row).textEnd();
      let from = taken.indexOf(0, row === start.row ? start.column : 0);
      while (from >= 0 && from < limit) {
        const next = taken.indexOf(1, from);
        const to = next < 0 ? limit : Math.min(next, limit);
        highlights.push({ kind: "marked", look, row, start: from, end: to });
        from = taken.fill(1, from, to).indexOf(0, to);
      }
    }
  }
  return highlights;
}
