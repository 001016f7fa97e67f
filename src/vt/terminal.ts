import type { InputModes } from "../input/modes.ts";
import { Anchor } from "./anchor.ts";
import type { TerminalCallbacks } from "./callbacks.ts";
import { type ImagesView, NO_IMAGES } from "./graphics/view.ts";
import type { ChunkStore } from "./history/store.ts";
import { DRAWING_ONLY } from "./inert.ts";
import { clamp, MAX_DIMENSION, MAX_LABEL_BYTES } from "./limits.ts";
import type { ColorOverrides } from "./palette.ts";
import { Parser } from "./parser/parser.ts";
import type { Row } from "./row.ts";
import { moveTo } from "./screen/cursor.ts";
import { clearAllButCursorLine, clearHistory, clearScreen } from "./screen/erase.ts";
import { parseRedraw } from "./screen/prompt-redraw.ts";
import { resetModes } from "./screen/reset.ts";
import { resize, trimBelowCursor } from "./screen/resize.ts";
import { TerminalState } from "./screen/state.ts";
import { Dispatcher } from "./sequences/dispatcher.ts";
import { reportTheme } from "./sequences/reports.ts";
import { reportSize, setTitle } from "./sequences/window.ts";
import { SnapshotReader } from "./snapshot/container.ts";
import { restore } from "./snapshot/restore.ts";
import { type SnapshotOptions, save } from "./snapshot/save.ts";
import { readSaved } from "./snapshot/saved.ts";
import { type FrozenPart, FrozenText, type TextSource } from "./text-source.ts";
import type { CursorView, TerminalView } from "./view.ts";

export type { Anchor, SnapshotOptions };

export interface TerminalOptions {
  columns: number;
  rows: number;
  /** How many rows are kept after they scroll off the screen. */
  historyLimit: number;
  callbacks: TerminalCallbacks;
  /** Where history is kept; otherwise on the heap. */
  historyStore?: ChunkStore;
}

export interface RestoreOptions extends Omit<TerminalOptions, "columns" | "rows"> {
  /** The rows that the store has gained since the snapshot are kept, in place of the main screen that they came from. */
  keepsNewerHistory?: boolean;
}

const ESC = 0x1b;
const NO_BYTES = new Uint8Array(0);

export type TerminalDetails = Readonly<
  Pick<TerminalState, "cursor" | "modes" | "margins" | "tabStops" | "main" | "history" | "directoryUrl">
>;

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
  private sequenceStart: Uint8Array = NO_BYTES;

  /** Part of the history that it was restored with could not be read. */
  hasLostHistory = false;
  /** Called before every change that does not come through `write`. */
  willEdit: () => void = () => {};

  constructor({ columns, rows, historyLimit, callbacks, historyStore }: TerminalOptions) {
    this.state = new TerminalState(dimension(columns), dimension(rows), historyLimit, callbacks);
    if (historyStore) this.state.history.store = historyStore;
    this.dispatcher = new Dispatcher(this.state);
    this.parser = new Parser(this.dispatcher);
  }

  /**
   * Makes a terminal from a snapshot, without using its callbacks. Throws a `UserError` if the bytes are unreadable.
   */
  static restore(bytes: Uint8Array, options: RestoreOptions): Terminal {
    const reader = new SnapshotReader(bytes);
    const saved = readSaved(reader.document);
    const terminal = new Terminal({ ...options, columns: saved.columns, rows: saved.rows });
    const parts = { state: terminal.state, parser: terminal.parser, dispatcher: terminal.dispatcher };
    terminal.hasLostHistory = restore(parts, saved, reader, options.keepsNewerHistory ?? false);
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

  /** For those who report its state to a user. */
  get details(): TerminalDetails {
    return this.state;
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

  /** The pane paused the last `write`, perhaps at its very end. */
  get isPaused(): boolean {
    return this.state.work.isPaused;
  }

  /** A pause has left a sequence half done. The next `write`, which may be empty, goes on with it. */
  get isBusy(): boolean {
    return this.state.work.hasTask;
  }

  /** Returns `to`, or the place of the first byte that was not taken because the pane paused the terminal. */
  write(bytes: Uint8Array, from: number = 0, to: number = bytes.length): number {
    const { state, parser } = this;
    const { work } = state;
    state.stamp++;
    work.resume();
    let end = from;
    while (state.staleRows && end < to && !work.isPaused) end = parseRedraw(state, state.staleRows, parser, bytes, end);
    end = parser.parse(bytes, end, work.isPaused ? end : to);
    if (parser.isInSequence) this.keepSequenceStart(bytes.subarray(from, end));
    state.images?.catchUpWithText();
    state.history.sync();
    return end;
  }

  /** From inside a callback: makes the `write` in progress stop after the present sequence, or step of one. */
  pause(): void {
    this.state.work.isPaused = true;
    this.parser.pause();
  }

  /** Tells the program, if it has asked to know, that the user's terminal has turned dark or light. */
  themeChanged(): void {
    if (this.state.modes.themeReports) reportTheme(this.state);
  }

  /** For text of girih's own. */
  writeText(text: string): void {
    this.willEdit();
    this.write(Buffer.from(text));
  }

  /** A row that does not exist reads as blank. */
  rowAt(absoluteRow: number): Row {
    const state = this.state;
    const index = absoluteRow - this.screenTop;
    if (index >= 0 && index < state.rows) return state.screen.grid.row(index);
    return state.historyRow(absoluteRow >= state.firstRow ? absoluteRow : this.screenTop);
  }

  get scrollback(): TextSource["scrollback"] {
    return this.state.history;
  }

  /** The text as it is now, for a reader that takes many turns of the loop. */
  freeze(part: FrozenPart = "shown"): TextSource {
    return new FrozenText(this.state, part);
  }

  /** A copy with no program and no pictures. If the alternate screen is shown, the copy has that below the history. */
  still(): Terminal {
    const options = { historyLimit: Number.POSITIVE_INFINITY, callbacks: DRAWING_ONLY };
    const copy = Terminal.restore(this.snapshot({ isLight: true }), options);
    const { state } = copy;
    state.links.load(this.state.links.save("all"));
    // A snapshot leaves a pane's history in its store.
    Object.assign(state.history, this.state.history.share([], state.styles));
    state.screen = Object.assign(state.main, state.screen);
    state.alternate = undefined;
    state.modes.synchronized = false;
    return copy;
  }

  linkTarget(linkId: number): string | undefined {
    return this.state.links.target(linkId);
  }

  linkName(linkId: number): string | undefined {
    return this.state.links.name(linkId);
  }

  /** The start of an escape sequence whose end has not come yet, or its first 4 KiB. */
  get unfinishedSequence(): Uint8Array {
    return this.parser.isInSequence ? this.sequenceStart : NO_BYTES;
  }

  anchor(absoluteRow: number, column: number): Anchor {
    return new Anchor(this.state, absoluteRow, column);
  }

  /** Wraps the main screen and its history again. Rows get new numbers, so positions must be kept as anchors. */
  resize(columns: number, rows: number): void {
    this.willEdit();
    resize(this.state, dimension(columns), dimension(rows));
    if (this.state.modes.sizeReports) reportSize(this.state);
  }

  setHistoryLimit(limit: number): void {
    this.state.history.limit = limit;
    this.state.history.trim();
    this.state.images?.catchUpWithText();
  }

  /** Drops history and the screen's text, but for the cursor's line. The alternate screen is left as it is. */
  clear(): void {
    this.willEdit();
    clearAllButCursorLine(this.state);
  }

  /** Leaves the screen as it is. */
  clearHistory(): void {
    this.willEdit();
    clearHistory(this.state);
  }

  /** Drops the rows below the cursor, as far as history has rows to bring back at the top. */
  trimBelowCursor(): void {
    this.willEdit();
    trimBelowCursor(this.state);
  }

  /** As if the program had set it. */
  setTitle(title: string): void {
    this.willEdit();
    setTitle(this.state, title);
  }

  clearLinks(): void {
    this.willEdit();
    this.state.links.clear();
    this.state.epoch++;
  }

  /** Gives back the memory of its images and its history. */
  release(): void {
    this.state.history.clear();
    this.state.work.cancel();
    this.parser.reset();
    this.state.images?.reset();
  }

  /** Undoes what the last program left behind, down to a half-written sequence, and keeps its output. */
  resetModes(): void {
    this.willEdit();
    this.state.work.cancel();
    this.parser.reset();
    resetModes(this.state);
  }

  /** The same, and then empties the screen. The history stays. */
  resetScreen(): void {
    this.resetModes();
    clearScreen(this.state);
    moveTo(this.state, 0, 0);
  }

  private keepSequenceStart(written: Uint8Array): void {
    const start = written.lastIndexOf(ESC);
    const before = start < 0 ? this.sequenceStart : NO_BYTES;
    const room = MAX_LABEL_BYTES - before.length;
    if (room > 0) this.sequenceStart = Buffer.concat([before, written.subarray(Math.max(start, 0)).subarray(0, room)]);
  }
}
