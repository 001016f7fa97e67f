import type { Position } from "../vt/position.ts";
import type { Anchor, Terminal } from "../vt/terminal.ts";
import { comparePositions, readRange } from "../vt/text.ts";
import type { Highlight } from "./scene.ts";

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

  /** Wrapped rows are joined, and no line ends in blanks. */
  text(): string {
    const { terminal } = this;
    if (!this.hasText()) return "";
    if (this.shape !== "block") return readRange(terminal, ...this.ends());
    return this.highlights(0, Number.POSITIVE_INFINITY)
      .map(({ row, start, end }) => readRange(terminal, { row, column: start }, { row, column: end }))
      .join("\n");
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
