import type { Eventual } from "../../base/eventual.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { Point } from "../../layout/rect.ts";
import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { comparePositions, firstRowOfLine } from "../../vt/text.ts";
import type { Client, Pane, Session } from "../state.ts";
import { endRowOf } from "../text/lines.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import { type CellRange, type Line, locate, readLine, type Span } from "../text/search-text.ts";
import type { Highlight, Restyling } from "./scene.ts";

// Text that plugins mark in terminal panes. Nothing here runs for a session in which none has.

/** A longer line is matched in pieces. */
const MAX_LINE_CELLS = 2048;

export interface MarkStyle {
  /** Where marks overlap, that of the highest layer is seen and clicked. */
  layer: number;
  /** It shows only under the pointer. */
  onHover: boolean;
  tooltip: string | undefined;
  /** Undefined if it leaves the text as it is. */
  look(theme: Theme): Restyling | undefined;
}

export interface Mark {
  span: Span;
  style: MarkStyle;
  /** A last check that is too dear to make for marks that the pointer is not on. */
  holds?(): boolean;
  /** Settles when `holds` is up to date. Undefined if it is already. */
  lookUp?(): Promise<void> | undefined;
  click(): Eventual<void>;
}

/** What one instance of a plugin marks, for its own client. */
export interface Marker {
  readonly client: Client;
  /** Whether any of its marks in a pane show without the pointer. */
  isSteadyIn(pane: Pane): boolean;
  /** The marks in a line. Those that show only on hover are looked for only if it `isPointedAt`. */
  marksIn(pane: Pane, text: string, isPointedAt: boolean): readonly Mark[];
}

type PlacedMark = CellRange & { mark: Mark };

interface Pointer extends Point {
  pane: Pane;
  /** The client's, when the pointer came here. Any input since then ends the hover. */
  activeAt: number;
  /** What the frame shows when no mark has a tooltip. */
  frameHover: Client["hover"];
  marks: PlacedMark[];
}

const markers = new WeakMap<Session, Set<Marker>>();
const pointers = new WeakMap<Client, Pointer>();

/** Returns the function that takes it away again. */
export function addMarker(session: Session, marker: Marker): () => void {
  const all = markers.getOrInsertComputed(session, () => new Set());
  all.add(marker);
  return () => all.delete(marker);
}

function markersFor(session: Session, client: Client): Marker[] {
  return [...(markers.get(session) ?? [])].filter((marker) => marker.client === client);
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

function place(terminal: Terminal, line: Line, marks: readonly Mark[]): PlacedMark[] {
  if (marks.length === 0) return [];
  const everyUnit = Array.from({ length: line.text.length }, (_, offset): Span => [offset, offset + 1]);
  const cells = locate(terminal, line, everyUnit);
  return marks.map((mark) => ({ mark, start: cells[mark.span[0]]!.start, end: cells[mark.span[1] - 1]!.end }));
}

function highestFirst({ mark: first }: PlacedMark, { mark: second }: PlacedMark): number {
  return second.style.layer - first.style.layer || Number(second.style.onHover) - Number(first.style.onHover);
}

/** The marks on a cell of a pane's view, whether or not they hold. */
function candidatesAt(session: Session, client: Client, pane: Pane, { x, y }: Point): PlacedMark[] {
  const own = markersFor(session, client);
  const screen = own.length > 0 ? session.paneRuntime.screenOf(pane) : undefined;
  if (!screen || y >= screen.terminal.rows) return [];
  const cell: Position = { row: screen.viewTop + y, column: x };
  const line = linesOn(screen.terminal, cell.row, cell.row + 1).at(-1)!;
  const candidates = own.flatMap((marker) => marker.marksIn(pane, line.text, true));
  return place(screen.terminal, line, candidates).filter(
    ({ start, end }) => comparePositions(start, cell) <= 0 && comparePositions(cell, end) < 0,
  );
}

/** At most one of each style. */
function marksAt(session: Session, client: Client, pane: Pane, at: Point): PlacedMark[] {
  const found = new Map<MarkStyle, PlacedMark>();
  for (const placed of candidatesAt(session, client, pane, at)) {
    const { mark } = placed;
    if (!found.has(mark.style) && mark.holds?.() !== false) found.set(mark.style, placed);
  }
  return [...found.values()].sort(highestFirst);
}

/** Settles when `markAt` is up to date. Undefined if it is already. */
export function lookUpMarksAt(session: Session, client: Client, pane: Pane, at: Point): Promise<unknown> | undefined {
  const lookUps = candidatesAt(session, client, pane, at).flatMap(({ mark }) => mark.lookUp?.() ?? []);
  return lookUps.length > 0 ? Promise.all(lookUps) : undefined;
}

/** What a click on a cell of a pane's view would reach. */
export function markAt(session: Session, client: Client, pane: Pane, at: Point): Mark | undefined {
  return marksAt(session, client, pane, at)[0]?.mark;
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
    pointers.get(client)?.marks.map(({ start, end }) => [pointers.get(client)?.pane.id, start, end]) ?? [],
  ];
  const before = seen();
  client.hover = frameHover;
  if (spot) pointers.set(client, { ...spot, activeAt: client.activeAt, frameHover, marks: [] });
  else pointers.delete(client);
  followPointer(session, client);
  return !Bun.deepEquals(before, seen());
}

/** Looks again at what is under the pointer, since text and marks change beneath one that rests. */
export function followPointer(session: Session, client: Client): void {
  const pointer = pointers.get(client);
  if (!pointer) return;
  if (pointer.activeAt !== client.activeAt) {
    pointers.delete(client);
    return;
  }
  const { pane } = pointer;
  const programHasMouse = session.paneRuntime.screenOf(pane)?.terminal.input.mouseTracking !== 0;
  const marks = programHasMouse ? [] : marksAt(session, client, pane, pointer);
  pointer.marks = marks.filter(({ mark }) => mark.style.onHover);
  const tooltip = pointer.marks.find(({ mark }) => mark.style.tooltip)?.mark.style.tooltip;
  const { mouse_hover_effects, mouse_hover_tips } = client.config.options;
  const tells = tooltip && mouse_hover_effects && mouse_hover_tips;
  client.hover = tells ? { paneId: pane.id, hint: `Alt <Click> - ${tooltip}` } : pointer.frameHover;
}

/** The marked cells in a pane's view. Undefined if output cannot change them, so that it need not be watched. */
export function markedCells(session: Session, client: Client, pane: Pane): Highlight[] | undefined {
  const screen = markers.has(session) ? session.paneRuntime.screenOf(pane) : undefined;
  if (!screen) return undefined;
  const pointer = pointers.get(client);
  const hovered = pointer?.pane === pane ? pointer.marks : [];
  const steady = markersFor(session, client).filter((marker) => marker.isSteadyIn(pane));
  if (hovered.length + steady.length === 0) return undefined;
  const { terminal, viewTop } = screen;
  const lines = steady.length > 0 ? linesOn(terminal, viewTop, viewTop + terminal.rows) : [];
  const placed = lines.flatMap((line) => {
    const marks = steady.flatMap((marker) => marker.marksIn(pane, line.text, false));
    return place(terminal, line, marks);
  });
  return toHighlights(screen, [...hovered, ...placed].sort(highestFirst), client.config.theme);
}

/** Each cell goes to the first mark that has it. */
function toHighlights({ terminal, viewTop }: PaneScreen, marks: readonly PlacedMark[], theme: Theme): Highlight[] {
  const highlights: Highlight[] = [];
  const takenByRow = new Map<number, Uint8Array>();
  for (const { mark, start, end } of marks) {
    const look = mark.style.look(theme);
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
