import { SPACER, WIDE } from "../../vt/cell.ts";
import { clamp } from "../../vt/limits.ts";
import type { Position } from "../../vt/position.ts";
import type { Anchor, Terminal } from "../../vt/terminal.ts";
import { comparePositions, lastRowOfLine, readPieces } from "../../vt/text.ts";
import { isSpace, lineStart } from "./copy-motions.ts";
import type { TextObject } from "./copy-objects.ts";
import type { Passage } from "./history-reader.ts";
import { endsLine, lastUsedRow, NEWLINE, Scanner, type Way } from "./scanner.ts";
import type { Selection, SelectionShape } from "./selection.ts";

/** What the cursor needs of the view that it moves in. */
export interface CopyView {
  readonly terminal: Terminal;
  readonly viewTop: number;
  readonly selection: Selection | undefined;
  holdAt(row: number): void;
  select(shape: SelectionShape, start: Position, head: Position): void;
  deselect(): boolean;
}

/** The start of the character in a cell. */
function snap(terminal: Terminal, { row, column }: Position): Position {
  const nearest = clamp(column, 0, terminal.columns - 1);
  return { row, column: terminal.rowAt(row).contentAt(nearest) & SPACER ? nearest - 1 : nearest };
}

/** The cursor of copy mode, and the selection that it drags. Both follow their text. */
export class CopyCursor {
  /** As in Emacs, the cursor stands between characters: the one at a selection's later end is left out. */
  isBetween = false;
  isReleased = false;
  /** The column that moving up and down keeps to, where rows are long enough. After `$` it is infinite. */
  goalColumn: number | undefined;
  private readonly terminal: Terminal;
  private at: Anchor;
  private selecting: { shape: SelectionShape; from: Anchor } | undefined;
  private readonly marks = new Map<string, Anchor>();

  constructor(
    private readonly view: CopyView,
    start: Position,
  ) {
    this.terminal = view.terminal;
    const { row, column } = snap(this.terminal, start);
    this.at = this.terminal.anchor(row, column);
  }

  /** The cell in which it is drawn. */
  get position(): Position {
    return snap(this.terminal, this.at);
  }

  /** The same, but it may be just past the last column. */
  get cell(): Position {
    const { row, column } = this.at;
    return column < this.terminal.columns ? this.position : { row, column };
  }

  get row(): number {
    return this.at.row;
  }

  get shape(): SelectionShape | undefined {
    return this.selecting?.shape;
  }

  /** A scanner on the cursor's character. */
  scan(): Scanner {
    return Scanner.at(this.terminal, this.at);
  }

  /** A scanner on the selection's other end, or else on the cursor's character. */
  scanOtherEnd(): Scanner {
    return Scanner.at(this.terminal, this.selecting?.from ?? this.at);
  }

  release(): void {
    this.isReleased = true;
    for (const anchor of [this.at, ...this.marks.values()]) anchor.release();
    this.deselect();
  }

  setMark(name: string, { row, column }: Position = this.at): void {
    this.marks.get(name)?.release();
    this.marks.set(name, this.terminal.anchor(row, column));
  }

  markAt(name: string): Position | undefined {
    const mark = this.marks.get(name);
    return mark && { row: mark.row, column: mark.column };
  }

  /** Starts a selection or changes its shape. Asking for the shape that it has ends it. */
  select(shape: SelectionShape): void {
    const { selecting, at } = this;
    if (selecting?.shape === shape) {
      this.deselect();
      this.moveTo(this.scan());
    } else {
      this.selecting = { shape, from: selecting?.from ?? this.terminal.anchor(at.row, at.column) };
      this.showSelection();
    }
  }

  deselect(): void {
    this.selecting?.from.release();
    this.selecting = undefined;
    this.view.deselect();
  }

  selectObject({ from, to, isLines }: TextObject): void {
    const shape = isLines ? "lines" : this.shape === "block" ? "block" : "characters";
    this.deselect();
    this.selecting = { shape, from: this.terminal.anchor(from.row, from.column) };
    this.goalColumn = undefined;
    this.place(to);
  }

  /** Puts the cursor at the selection's other end, or with `inRow` at a block's other corner in the same row. */
  swapEnds(inRow: boolean): void {
    const { selecting, at } = this;
    if (!selecting) return;
    const { from, shape } = selecting;
    const [ownRow, otherRow] = inRow && shape === "block" ? [at.row, from.row] : [from.row, at.row];
    const own = { row: ownRow, column: from.column };
    selecting.from = this.terminal.anchor(otherRow, at.column);
    from.release();
    this.goalColumn = undefined;
    this.place(own);
  }

  /** What is selected, or else the cursor's line. */
  passage(): Passage {
    const { view, shape, at } = this;
    if (!view.selection) return this.passageOf({ from: at, to: at, isLines: true });
    const extent = shape === "characters" && view.selection.extent;
    if (!extent) return view.selection.passage();
    return this.passageOf({ from: extent[0], to: { row: extent[1].row, column: extent[1].column - 1 } });
  }

  /** Blanks at its end are kept, as in `yaw`. A newline there is not, since pasting it would run a command. */
  passageOf({ from, to, isLines }: TextObject): Passage {
    const { terminal } = this;
    const start = isLines ? lineStart(terminal, from.row) : { row: from.row, column: from.column };
    const last = Scanner.at(
      terminal,
      isLines ? { row: lastRowOfLine(terminal, to.row), column: terminal.columns } : to,
    );
    const { row, column } = last.lastCell;
    const options = { join: true, tabs: true, keepsEnd: isSpace(last.code) };
    return (text) => readPieces(text, start, { row, column: column + 1 }, options);
  }

  /** Scrolls the view, and drags the cursor along if it would be left outside. */
  scrollTo(row: number): void {
    const { firstRow, screenTop, rows } = this.terminal;
    const top = clamp(row, firstRow, screenTop);
    this.view.holdAt(top);
    const nearest = clamp(this.row, top, top + rows - 1);
    if (nearest !== this.row) this.goToRow(nearest);
  }

  /** As in vi, the cursor rests on a newline only while it is selecting. */
  restingPlace(scanner: Scanner): Position {
    const at = scanner.clone();
    if (at.code === NEWLINE && !this.selecting && !this.isBetween) at.step(-1);
    return at.position;
  }

  moveTo(scanner: Scanner): void {
    this.place(this.restingPlace(scanner));
  }

  goToRow(wanted: number): void {
    const { terminal } = this;
    this.goalColumn ??= this.position.column;
    const cell = { row: clamp(wanted, terminal.firstRow, lastUsedRow(terminal)), column: this.goalColumn };
    if (cell.row === this.row) return;
    if (this.shape === "block" && Number.isFinite(cell.column)) this.place(snap(terminal, cell));
    else this.moveTo(Scanner.at(terminal, cell));
  }

  /** Moves within a row, whether or not it has text there. */
  moveByCells(way: Way, count: number): void {
    const { terminal } = this;
    const row = terminal.rowAt(this.row);
    let { column } = this.position;
    for (let left = count; left > 0 && column >= 0 && column < terminal.columns; left--) {
      const isWide = way > 0 ? row.contentAt(column) & WIDE : row.contentAt(column - 1) & SPACER;
      column += isWide ? 2 * way : way;
    }
    this.goalColumn = undefined;
    this.place(snap(terminal, { row: this.row, column }));
  }

  /** Goes to a cell, whether or not it has text. With `top`, the view scrolls there if that keeps the cursor in it. */
  place({ row, column }: Position, top?: number): void {
    this.at.release();
    this.at = this.terminal.anchor(row, column);
    if (top !== undefined) this.view.holdAt(top);
    this.view.holdAt(this.view.viewTop);
    this.showSelection();
  }

  private showSelection(): void {
    if (!this.selecting) return;
    const { terminal, at, view } = this;
    const { shape, from } = this.selecting;
    const [first, last] = comparePositions(from, at) <= 0 ? [from, at] : [at, from];
    if (shape === "lines") {
      const end = Scanner.at(terminal, { row: lastRowOfLine(terminal, last.row), column: terminal.columns });
      if (end.code === NEWLINE) end.step(-1);
      view.select(shape, lineStart(terminal, first.row), end.position);
    } else if (shape === "block") {
      view.select(shape, ...this.corners(first, last));
    } else if (this.isBetween && comparePositions(first, last) === 0) {
      view.deselect();
    } else {
      const end = Scanner.at(terminal, last);
      if (this.isBetween) end.step(-1);
      view.select(shape, snap(terminal, first), end.lastCell);
    }
  }

  /** A block covers the whole of the characters at its corners, and after `$` each row to its end. */
  private corners(first: Position, last: Position): [Position, Position] {
    const { terminal } = this;
    const edges = [first, last].flatMap((corner) => {
      const character = Scanner.at(terminal, corner);
      return endsLine(character.code) ? [corner.column] : [character.position.column, character.lastCell.column];
    });
    const left = Math.min(...edges);
    const right = this.isBetween ? Math.max(left, first.column - 1, last.column - 1) : Math.max(...edges);
    return [
      { row: first.row, column: left },
      { row: last.row, column: this.goalColumn === Number.POSITIVE_INFINITY ? terminal.columns - 1 : right },
    ];
  }
}
