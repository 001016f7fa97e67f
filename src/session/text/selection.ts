import type { Position } from "../../vt/position.ts";
import type { Anchor, Terminal } from "../../vt/terminal.ts";
import { comparePositions, readRangePieces, rowsPerStep } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";
import type { Highlight } from "../view/scene.ts";
import type { Passage } from "./history-reader.ts";

export type SelectionShape = "characters" | "lines" | "block";

/** Selected text in a pane, from the cell where it began to the cell at its head, both included. It follows its text. */
export class Selection {
  private readonly start: Anchor;
  private readonly head: Anchor;
  private readonly onAlternate: boolean;
  private readonly isOneCell: boolean;

  constructor(
    private readonly terminal: Terminal,
    readonly shape: SelectionShape,
    start: Position,
    head: Position,
  ) {
    this.start = terminal.anchor(start.row, start.column);
    this.head = terminal.anchor(head.row, head.column);
    this.onAlternate = terminal.alternateScreen;
    this.isOneCell = comparePositions(start, head) === 0;
  }

  release(): void {
    this.start.release();
    this.head.release();
  }

  /** The selected cells of the absolute rows `[fromRow, toRow)`. */
  highlights(fromRow: number, toRow: number): Highlight[] {
    if (!this.hasText()) return [];
    const [first, last] = this.ends();
    const highlights: Highlight[] = [];
    for (let row = Math.max(fromRow, first.row); row < toRow && row <= last.row; row++) {
      const start = this.shape === "block" || row === first.row ? first.column : 0;
      const end = this.shape === "block" || row === last.row ? last.column : this.terminal.columns;
      highlights.push({ kind: "selection", row, start, end });
    }
    return highlights;
  }

  /** The text that is selected now. Wrapped rows are joined, and no line ends in blanks. */
  passage(): Passage {
    if (!this.hasText()) return () => [];
    const ends = this.ends();
    return (text) => (this.shape === "block" ? readBlock : readRangePieces)(text, ...ends);
  }

  /** The first cell, and the place after the last, unless the text has gone. */
  get extent(): [Position, Position] | undefined {
    return this.hasText() ? this.ends() : undefined;
  }

  /** Not while the other screen is shown, nor once history has dropped the text, which leaves both ends at its start. */
  private hasText(): boolean {
    const { terminal, start, head } = this;
    const dropped = !this.isOneCell && [start, head].every(({ row, column }) => row === terminal.firstRow && !column);
    return terminal.alternateScreen === this.onAlternate && !dropped;
  }

  /** The first cell, and the place after the last. */
  private ends(): [Position, Position] {
    const { start, head, shape } = this;
    const [first, last] = comparePositions(start, head) > 0 ? [head, start] : [start, head];
    const columns = shape === "block" ? [first.column, last.column].sort((a, b) => a - b) : [first.column, last.column];
    const [from, to] = shape === "lines" ? [0, this.terminal.columns] : [columns[0]!, columns[1]! + 1];
    return [
      { row: first.row, column: from },
      { row: last.row, column: to },
    ];
  }
}

function* readBlock(text: TextSource, first: Position, last: Position): Generator<string> {
  let piece = "";
  for (let row = first.row; row <= last.row; row++) {
    for (const part of readRangePieces(text, { row, column: first.column }, { row, column: last.column }))
      piece += part;
    if (row < last.row) piece += "\n";
    if (row < last.row && (row - first.row + 1) % rowsPerStep(text) > 0) continue;
    yield piece;
    piece = "";
  }
}
