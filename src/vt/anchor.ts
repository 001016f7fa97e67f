import { clamp } from "./limits.ts";
import type { AnchoredPosition, TerminalState } from "./screen/state.ts";

/** A position that follows its text through resizing. When the text is gone, it is the start of what is left. */
export class Anchor {
  private readonly state: TerminalState;
  private readonly position: AnchoredPosition;

  constructor(state: TerminalState, row: number, column: number) {
    this.state = state;
    this.position = { row, column: Math.max(0, column), onAlternate: state.onAlternate };
    state.anchors.add(this.position);
  }

  /** An absolute row. */
  get row(): number {
    const { firstRow, history, rows } = this.state;
    return clamp(this.position.row, firstRow, history.endRow + rows - 1);
  }

  /** Equal to the terminal's width if the anchor is after the last cell of its row. */
  get column(): number {
    return this.position.row < this.state.firstRow ? 0 : Math.min(this.position.column, this.state.columns);
  }

  /** Lets the terminal forget the anchor. */
  release(): void {
    this.state.anchors.delete(this.position);
  }
}
