import { clamp } from "../../vt/limits.ts";
import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { type ReadOptions, readLines } from "../../vt/text.ts";
import type { Highlight, PaneContent } from "../view/scene.ts";
import { CopyCursor } from "./copy-cursor.ts";
import { CopyTyping } from "./copy-typing.ts";
import { JobQueue } from "./job-queue.ts";
import { Search, type SearchPorts } from "./search.ts";
import { Selection, type SelectionShape } from "./selection.ts";

/** A pane's emulator, and the part of it that is in view. */
export class PaneScreen implements PaneContent {
  /** An anchor at the top of the view, so that the view holds still while the program prints and when the pane is resized. */
  private top: ReturnType<Terminal["anchor"]> | undefined;

  selection: Selection | undefined;
  search: Search | undefined;
  copyCursor: CopyCursor | undefined;
  copyTyping = new CopyTyping();
  /** Jumps, selections and copies may take many turns in a long history, and must still happen in order. */
  readonly jobs = new JobQueue();
  /** Rises when the user types or drops the selection. A jump or a selection that is under way is then dropped. */
  interruptions = 0;
  /** The session's `mark` when a person or a script last gave the pane input. */
  inputMark = 0;

  constructor(readonly terminal: Terminal) {}

  get scrolledTo(): number | undefined {
    const { top, terminal, copyCursor } = this;
    if (!top || terminal.alternateScreen) return undefined;
    const row = copyCursor ? clamp(top.row, copyCursor.row - terminal.rows + 1, copyCursor.row) : top.row;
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
    return this.search?.caption;
  }

  /** Where the cursor is drawn, if not where the program has put it. */
  get cursorAt(): Position | undefined {
    return this.copyCursor?.position;
  }

  /** Whether the title or the highlights can change when the program prints. */
  get isAnnotated(): boolean {
    return this.scrolledTo !== undefined || this.selection !== undefined || this.isSteered;
  }

  /** Someone is searching the pane or moving through it in copy mode. */
  private get isSteered(): boolean {
    return this.search !== undefined || this.copyCursor !== undefined;
  }

  highlights(): Highlight[] {
    const from = this.viewTop;
    return [this.search, this.selection].flatMap((source) => source?.highlights(from, from + this.terminal.rows) ?? []);
  }

  startSearch(ports: SearchPorts): Search {
    this.search ??= new Search(this, ports);
    return this.search;
  }

  endSearch(): void {
    if (!this.search) return;
    this.search.release();
    this.search = undefined;
    this.scrollBy(0);
  }

  /** The cursor starts on the current match, or else at the program's cursor, or else at the foot of the view. */
  startCopying(): CopyCursor {
    if (this.copyCursor) return this.copyCursor;
    const { viewTop, terminal } = this;
    const foot = viewTop + terminal.rows - 1;
    const own = { row: terminal.screenTop + terminal.cursor.row, column: terminal.cursor.column };
    const start = [this.search?.position, own].find((place) => place && place.row >= viewTop && place.row <= foot);
    this.deselect();
    this.holdAt(viewTop);
    this.copyCursor = new CopyCursor(this, start ?? { row: foot, column: 0 });
    return this.copyCursor;
  }

  endCopying(): void {
    if (!this.copyCursor) return;
    const { viewTop } = this;
    this.copyCursor.release();
    this.copyCursor = undefined;
    this.copyTyping = new CopyTyping();
    this.scrollTo(viewTop);
  }

  select(shape: SelectionShape, start: Position, head: Position): void {
    this.selection?.release();
    this.selection = new Selection(this.terminal, shape, start, head);
  }

  /** Returns whether there was a selection. */
  deselect(): boolean {
    const had = this.selection !== undefined;
    this.interruptions++;
    this.selection?.release();
    this.selection = undefined;
    return had;
  }

  /** Goes back to showing just what the program draws, as typing does. Returns whether anything changed. */
  resume(): boolean {
    // The typing is then another client's, or a script's.
    if (this.isSteered) return false;
    const deselected = this.deselect();
    return this.scrollToBottom() || deselected;
  }

  readLines(fromRow: number, toRow: number, options: ReadOptions): string[] {
    return readLines(this.terminal, fromRow, toRow, options);
  }

  scrollTo(row: number): void {
    const { firstRow, screenTop } = this.terminal;
    if (this.copyCursor) {
      this.copyCursor.scrollTo(row);
    } else if (Math.max(row, firstRow) < screenTop) {
      this.holdAt(row);
    } else {
      this.top?.release();
      this.top = undefined;
    }
  }

  /** Scrolls to a row and stays with it when the program prints, even if it is the top of the screen. */
  holdAt(row: number): void {
    const { terminal } = this;
    this.top?.release();
    this.top = terminal.anchor(clamp(row, terminal.firstRow, terminal.screenTop), 0);
  }

  /** Holds the view on some rows, and puts them in its middle unless they can all be seen already. */
  reveal(firstRow: number, lastRow: number): void {
    const { viewTop } = this;
    const { rows } = this.terminal;
    const spare = Math.max(0, rows - (lastRow - firstRow + 1));
    this.holdAt(firstRow >= viewTop && lastRow < viewTop + rows ? viewTop : firstRow - (spare >> 1));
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
