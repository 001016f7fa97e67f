import { clamp } from "../../vt/limits.ts";
import type { Position } from "../../vt/position.ts";
import type { Anchor, Terminal } from "../../vt/terminal.ts";
import { comparePositions, readRangePieces } from "../../vt/text.ts";
import {
  byCells,
  byCharacters,
  byWords,
  firstNonBlank,
  lastUsedRow,
  lineEnd,
  lineStart,
  snap,
} from "./copy-motions.ts";
import { type Passage, restartOnReflow } from "./history-reader.ts";
import { halfPage, type Motion, page } from "./motions.ts";
import type { Selection, SelectionShape } from "./selection.ts";
import type { Work } from "./slices.ts";

const MAX_COUNT = 999_999;

/** What the cursor needs of the view that it moves in. */
export interface CopyView {
  readonly terminal: Terminal;
  readonly viewTop: number;
  readonly selection: Selection | undefined;
  holdAt(row: number): void;
  select(shape: SelectionShape, start: Position, head: Position): void;
  deselect(): boolean;
}

/** The cursor of copy mode, and the selection that it drags. Both follow their text. */
export class CopyCursor {
  private readonly terminal: Terminal;
  private at: Anchor;
  private selecting: { shape: SelectionShape; from: Anchor } | undefined;
  /** The column that moving up and down keeps to, where rows are long enough. */
  private goalColumn: number | undefined;
  /** 0 if none has been typed. */
  private count = 0;
  /** A count and `g` came last, so another `g` only completes vi's `5gg`. */
  private awaitsSecondG = false;
  private isReleased = false;

  constructor(
    private readonly view: CopyView,
    start: Position,
  ) {
    this.terminal = view.terminal;
    const { row, column } = snap(this.terminal, start, true);
    this.at = this.terminal.anchor(row, column);
  }

  get position(): Position {
    return snap(this.terminal, this.at, true);
  }

  get row(): number {
    return this.at.row;
  }

  release(): void {
    this.isReleased = true;
    this.at.release();
    this.selecting?.from.release();
    this.view.deselect();
  }

  *addDigit(digit: number): Work<void> {
    if (digit === 0 && this.count === 0) yield* this.move("line-start");
    else this.count = Math.min(this.count * 10 + digit, MAX_COUNT);
  }

  *move(motion: Motion): Work<void> {
    const { count, awaitsSecondG, terminal } = this;
    this.count = 0;
    this.awaitsSecondG = motion === "top" && count > 0;
    if (motion === "top" && awaitsSecondG && count === 0) return;
    const times = Math.max(1, count);
    const way = motion.endsWith("up") ? -times : times;
    if (motion === "up" || motion === "down") {
      this.goToRow(this.row + way);
    } else if (motion.includes("page")) {
      this.scroll(way * (motion.startsWith("half") ? halfPage : page)(terminal.rows));
    } else if (motion === "top" || motion === "bottom") {
      this.goalColumn = 0;
      this.goToRow(motion === "bottom" && count === 0 ? Number.POSITIVE_INFINITY : terminal.firstRow + times - 1);
    } else {
      this.goalColumn = motion === "line-end" ? Number.POSITIVE_INFINITY : undefined;
      const reached = yield* restartOnReflow(terminal, () => this.alongText(motion, times));
      if (!this.isReleased) this.place(reached);
    }
  }

  /** Starts a selection or changes its shape. Asking for the shape that it has ends it. */
  select(shape: SelectionShape): void {
    const { selecting, position } = this;
    this.count = 0;
    if (selecting?.shape === shape) {
      selecting.from.release();
      this.selecting = undefined;
      this.view.deselect();
    } else {
      this.selecting = { shape, from: selecting?.from ?? this.terminal.anchor(position.row, position.column) };
      this.showSelection();
    }
  }

  /** What is selected, or else the cursor's line. */
  passage(): Passage {
    const { terminal, row, view } = this;
    if (view.selection) return view.selection.passage();
    const [start, end] = [lineStart(terminal, row), { row: lineEnd(terminal, row).row, column: terminal.columns }];
    return (text) => readRangePieces(text, start, end);
  }

  /** Scrolls the view, and drags the cursor along if it would be left outside. */
  scrollTo(row: number): void {
    const { firstRow, screenTop, rows } = this.terminal;
    const top = clamp(row, firstRow, screenTop);
    this.view.holdAt(top);
    const nearest = clamp(this.row, top, top + rows - 1);
    if (nearest !== this.row) this.goToRow(nearest);
  }

  private *alongText(motion: Motion, times: number): Work<Position> {
    const { terminal, position } = this;
    if (motion === "left" || motion === "right") {
      const way = motion === "left" ? -1 : 1;
      if (this.isBlock) return byCells(terminal, position, way, times);
      return yield* byCharacters(terminal, position, way, times);
    }
    if (motion === "next-word") return yield* byWords(terminal, position, 1, "near", times);
    if (motion === "word-end") return yield* byWords(terminal, position, 1, "far", times);
    if (motion === "previous-word") return yield* byWords(terminal, position, -1, "far", times);
    if (motion === "first-non-blank") return yield* firstNonBlank(terminal, position.row);
    return (motion === "line-start" ? lineStart : lineEnd)(terminal, position.row);
  }

  private get isBlock(): boolean {
    return this.selecting?.shape === "block";
  }

  private scroll(rows: number): void {
    const top = this.view.viewTop + rows;
    this.goToRow(this.row + rows);
    this.scrollTo(top);
  }

  private goToRow(wanted: number): void {
    const { terminal } = this;
    this.goalColumn ??= this.position.column;
    const row = clamp(wanted, terminal.firstRow, lastUsedRow(terminal));
    this.place(snap(terminal, { row, column: this.goalColumn }, this.isBlock));
  }

  private place({ row, column }: Position): void {
    this.at.release();
    this.at = this.terminal.anchor(row, column);
    this.view.holdAt(this.view.viewTop);
    this.showSelection();
  }

  private showSelection(): void {
    if (!this.selecting) return;
    const { terminal, position } = this;
    const { shape, from } = this.selecting;
    const [first, last] = comparePositions(from, position) <= 0 ? [from, position] : [position, from];
    if (shape === "lines") this.view.select(shape, lineStart(terminal, first.row), lineEnd(terminal, last.row));
    else this.view.select(shape, first, last);
  }
}
