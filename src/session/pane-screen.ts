import type { Position } from "../vt/position.ts";
import type { Terminal } from "../vt/terminal.ts";
import { type ReadOptions, readLines } from "../vt/text.ts";
import type { Highlight, PaneContent } from "./scene.ts";
import { Selection, type SelectionShape } from "./selection.ts";

/** A pane's emulator, and the part of it that is in view. */
export class PaneScreen implements PaneContent {
  /** Follows its text, so the view holds still while the program prints and when the pane is resized. */
  private top: ReturnType<Terminal["anchor"]> | undefined;

  selection: Selection | undefined;

  constructor(readonly terminal: Terminal) {}

  get scrolledTo(): number | undefined {
    const { top, terminal } = this;
    if (!top || terminal.alternateScreen) return undefined;
    const row = Math.max(top.row, terminal.firstRow);
    return row < terminal.screenTop ? row : undefined;
  }

  get frozen(): boolean {
    return this.terminal.synchronized;
  }

  /** The absolute row at the top of the view. */
  get viewTop(): number {
    return this.scrolledTo ?? this.terminal.screenTop;
  }

  /** How far the view is scrolled up, and how far it could be. */
  get scroll(): { position: number; total: number } | undefined {
    const { scrolledTo, terminal } = this;
    if (scrolledTo === undefined) return undefined;
    return { position: terminal.screenTop - scrolledTo, total: terminal.screenTop - terminal.firstRow };
  }

  /** Words for the pane's title in place of its name, while it is being searched. */
  get caption(): string | undefined {
    return undefined;
  }

  /** Where the cursor is drawn, if not where the program has put it. */
  get cursorAt(): Position | undefined {
    return undefined;
  }

  /** Whether the title or the highlights can change when the program prints. */
  get isAnnotated(): boolean {
    return this.scrolledTo !== undefined || this.selection !== undefined;
  }

  highlights(): Highlight[] {
    return this.selection?.highlights(this.viewTop, this.viewTop + this.terminal.rows) ?? [];
  }

  select(shape: SelectionShape, start: Position, head: Position): void {
    this.deselect();
    this.selection = new Selection(this.terminal, shape, start, head);
  }

  /** Returns whether there was a selection. */
  deselect(): boolean {
    const had = this.selection !== undefined;
    this.selection?.release();
    this.selection = undefined;
    return had;
  }

  /** Goes back to showing just what the program draws, as typing does. Returns whether anything changed. */
  resume(): boolean {
    const deselected = this.deselect();
    return this.scrollToBottom() || deselected;
  }

  readLines(fromRow: number, toRow: number, options: ReadOptions): string[] {
    return readLines(this.terminal, fromRow, toRow, options);
  }

  scrollTo(row: number): void {
    const { firstRow, screenTop } = this.terminal;
    const top = Math.max(row, firstRow);
    this.top?.release();
    this.top = top < screenTop ? this.terminal.anchor(top, 0) : undefined;
  }

  /** Negative is up. */
  scrollBy(rows: number): void {
    this.scrollTo(this.viewTop + rows);
  }

  /** Returns whether the view moved. */
  scrollToBottom(): boolean {
    if (!this.top) return false;
    this.scrollTo(Number.POSITIVE_INFINITY);
    return true;
  }
}
