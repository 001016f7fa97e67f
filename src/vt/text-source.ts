import type { History } from "./history/history.ts";
import type { Position } from "./position.ts";
import { Row } from "./row.ts";
import type { TerminalState } from "./screen/state.ts";
import { StyleTable } from "./style-table.ts";

/** What reading text needs from a terminal. Rows are numbered as in `TerminalView`. */
export interface TextSource {
  readonly columns: number;
  readonly rows: number;
  readonly firstRow: number;
  readonly screenTop: number;
  readonly alternateScreen: boolean;
  /** Its row counts from the top of the screen. */
  readonly cursor: Readonly<Position>;
  readonly styleWords: Uint32Array;
  readonly scrollback: Pick<History, "lineStart" | "lineEnd" | "hasDroppedSince">;
  /** Valid until the next call. A row that does not exist reads as blank. */
  rowAt(absoluteRow: number): Row;
}

/** These differ only while the alternate screen is shown: that alone, that below the history, or all that it hides. */
export type FrozenPart = "shown" | "shown with history" | "main";

/** A terminal's text as it was at one moment, whatever is printed, trimmed or resized later. */
export class FrozenText implements TextSource {
  readonly columns: number;
  readonly rows: number;
  readonly firstRow: number;
  readonly screenTop: number;
  readonly alternateScreen: boolean;
  readonly cursor: Position;
  readonly scrollback: History;
  private readonly row: Row;
  private readonly styles = new StyleTable((inUse) => {
    for (let column = 0; column < this.columns; column++) inUse[this.row.styleAt(column)] = 1;
    return this.columns;
  });

  constructor(state: TerminalState, part: FrozenPart) {
    const { columns, rows, history, cursor, onAlternate } = state;
    const screen = part === "main" ? state.main : state.screen;
    this.columns = columns;
    this.rows = rows;
    this.firstRow = part === "shown" ? state.firstRow : history.firstRow;
    this.screenTop = history.endRow;
    this.alternateScreen = onAlternate;
    this.cursor = { row: cursor.row, column: cursor.column };
    this.row = new Row(columns);
    const screenRows = Array.from({ length: rows }, (_, index) => screen.grid.row(index));
    this.scrollback = history.share(screenRows, this.styles);
  }

  get styleWords(): Uint32Array {
    return this.styles.words;
  }

  rowAt(absoluteRow: number): Row {
    if (absoluteRow >= this.firstRow && absoluteRow < this.scrollback.endRow)
      this.scrollback.unpack(absoluteRow, this.row);
    else this.row.reset(0);
    return this.row;
  }
}
