import type { InputModes } from "../input/modes.ts";
import { Anchor } from "./anchor.ts";
import { type ImagesView, NO_IMAGES } from "./graphics/view.ts";
import type { TerminalHost } from "./host.ts";
import { clamp, MAX_DIMENSION } from "./limits.ts";
import type { ColorOverrides } from "./palette.ts";
import { Parser } from "./parser/parser.ts";
import type { Row } from "./row.ts";
import { clearAllButCursorLine } from "./screen/erase.ts";
import { parseRedraw } from "./screen/prompt-redraw.ts";
import { resetModes } from "./screen/reset.ts";
import { resize } from "./screen/resize.ts";
import { TerminalState } from "./screen/state.ts";
import { Dispatcher } from "./sequences/dispatcher.ts";
import { reportTheme } from "./sequences/reports.ts";
import { reportSize } from "./sequences/window.ts";
import { SnapshotReader } from "./snapshot/container.ts";
import { restore } from "./snapshot/restore.ts";
import { type SnapshotOptions, save } from "./snapshot/save.ts";
import { readSaved } from "./snapshot/saved.ts";
import type { CursorView, TerminalView } from "./view.ts";

export type { Anchor, SnapshotOptions };

export interface TerminalOptions {
  columns: number;
  rows: number;
  /** How many rows are kept after they scroll off the screen. */
  historyLimit: number;
  host: TerminalHost;
}

function dimension(cells: number): number {
  return clamp(cells | 0, 1, MAX_DIMENSION);
}

/**
 * A terminal emulator: bytes in, rows of cells out, with no I/O and no timers.
 *
 * Bytes pass down through `parser/` (their shape), `sequences/` (their meaning) and `screen/` (the operations),
 * and rows that scroll away end in `history/`.
 */
export class Terminal implements TerminalView {
  private readonly state: TerminalState;
  private readonly dispatcher: Dispatcher;
  private readonly parser: Parser;

  constructor({ columns, rows, historyLimit, host }: TerminalOptions) {
    this.state = new TerminalState(dimension(columns), dimension(rows), historyLimit, host);
    this.dispatcher = new Dispatcher(this.state);
    this.parser = new Parser(this.dispatcher);
  }

  /** Makes a terminal from a snapshot, without calling its host. Throws a `UserError` if the bytes are unreadable. */
  static restore(bytes: Uint8Array, options: Pick<TerminalOptions, "host" | "historyLimit">): Terminal {
    const reader = new SnapshotReader(bytes);
    const saved = readSaved(reader.document);
    const terminal = new Terminal({ ...options, columns: saved.columns, rows: saved.rows });
    restore({ state: terminal.state, parser: terminal.parser, dispatcher: terminal.dispatcher }, saved, reader);
    return terminal;
  }

  /** All that the terminal remembers, but for its anchors, which belong to those who hold them. */
  snapshot(options: SnapshotOptions = {}): Uint8Array {
    return save({ state: this.state, parser: this.parser, dispatcher: this.dispatcher }, options);
  }

  get columns(): number {
    return this.state.columns;
  }

  get rows(): number {
    return this.state.rows;
  }

  get firstRow(): number {
    return this.state.firstRow;
  }

  get screenTop(): number {
    return this.state.history.endRow;
  }

  get cursor(): CursorView {
    return this.state.cursor;
  }

  /** Each write adds one. It may be set forward, to keep in step with a counter outside. */
  get stamp(): number {
    return this.state.stamp;
  }

  set stamp(stamp: number) {
    this.state.stamp = stamp;
  }

  get epoch(): number {
    return this.state.epoch;
  }

  get reverseVideo(): boolean {
    return this.state.modes.reverseVideo;
  }

  get colors(): ColorOverrides {
    return this.state.colors;
  }

  get styleWords(): Uint32Array {
    return this.state.styles.words;
  }

  get images(): ImagesView {
    return this.state.images ?? NO_IMAGES;
  }

  get input(): InputModes {
    return this.state.input;
  }

  get title(): string {
    return this.state.title;
  }

  get alternateScreen(): boolean {
    return this.state.onAlternate;
  }

  /** The program is in the middle of a frame (mode 2026). Whoever waits for its end may give up and clear this. */
  get synchronized(): boolean {
    return this.state.modes.synchronized;
  }

  set synchronized(isOn: boolean) {
    this.state.modes.synchronized = isOn;
  }

  /** The host paused the last `write`, perhaps at its very end. */
  get isPaused(): boolean {
    return this.state.work.isPaused;
  }

  /** A pause has left a sequence half done. The next `write`, which may be empty, goes on with it. */
  get isBusy(): boolean {
    return this.state.work.hasTask;
  }

  /** Returns `to`, or the place of the first byte that was not taken because the host paused the terminal. */
  write(bytes: Uint8Array, from: number = 0, to: number = bytes.length): number {
    const { state, parser } = this;
    const { work } = state;
    state.stamp++;
    work.resume();
    let end = from;
    while (state.staleRows && end < to && !work.isPaused) end = parseRedraw(state, state.staleRows, parser, bytes, end);
    end = parser.parse(bytes, end, work.isPaused ? end : to);
    state.images?.settle();
    return end;
  }

  /** From a call to the host: makes the `write` in progress stop after the present sequence, or step of one. */
  pause(): void {
    this.state.work.isPaused = true;
    this.parser.pause();
  }

  /** Tells the program, if it has asked to know, that the user's terminal has turned dark or light. */
  themeChanged(): void {
    if (this.state.modes.themeReports) reportTheme(this.state);
  }

  writeText(text: string): void {
    this.write(Buffer.from(text));
  }

  /** A row that does not exist reads as blank. */
  rowAt(absoluteRow: number): Row {
    const state = this.state;
    const index = absoluteRow - this.screenTop;
    if (index >= 0 && index < state.rows) return state.screen.grid.row(index);
    return state.historyRow(absoluteRow >= state.firstRow ? absoluteRow : this.screenTop);
  }

  linkTarget(linkId: number): string | undefined {
    return this.state.links.target(linkId);
  }

  anchor(absoluteRow: number, column: number): Anchor {
    return new Anchor(this.state, absoluteRow, column);
  }

  /** Wraps the main screen and its history again. Rows get new numbers, so positions must be kept as anchors. */
  resize(columns: number, rows: number): void {
    resize(this.state, dimension(columns), dimension(rows));
    if (this.state.modes.sizeReports) reportSize(this.state);
  }

  setHistoryLimit(limit: number): void {
    this.state.history.limit = limit;
    this.state.history.trim();
    this.state.images?.settle();
  }

  /** Drops history and the screen's text, but for the cursor's line. The alternate screen is left as it is. */
  clear(): void {
    clearAllButCursorLine(this.state);
  }

  /** Gives the memory of its images back to the session. */
  releaseImages(): void {
    this.state.work.cancel();
    this.parser.reset();
    this.state.images?.reset();
  }

  /** Undoes what the last program left behind, down to a half-written sequence, and keeps its output. */
  resetModes(): void {
    this.state.work.cancel();
    this.parser.reset();
    resetModes(this.state);
  }
}
