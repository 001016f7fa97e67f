import type { InputModes } from "../../input/modes.ts";
import type { TerminalCallbacks } from "../callbacks.ts";
import { WORDS_PER_CELL } from "../cell.ts";
import { type Charsets, defaultCharsets } from "../charsets.ts";
import { type Color, DEFAULT_COLOR } from "../color.ts";
import { Grid } from "../grid.ts";
import { History } from "../history/history.ts";
import { LinkTable } from "../links.ts";
import type { ColorOverrides } from "../palette.ts";
import type { Position } from "../position.ts";
import { Row } from "../row.ts";
import type { StyleId } from "../style.ts";
import { StyleTable } from "../style-table.ts";
import { WorkMeter } from "../work.ts";
import type { ScreenImages } from "./images.ts";

const TAB_WIDTH = 8;
/** DECSCL's number for a VT400, the first terminal with left and right margins and rectangles. */
export const DEFAULT_CONFORMANCE = 64;

/** The style that text is printed in, word for word as in style.ts. */
export interface Pen {
  foreground: Color;
  background: Color;
  underlineColor: Color;
  attributes: number;
}

export interface Cursor extends Position {
  /** A character was printed in the last column, so the next one starts a new row. */
  pendingWrap: boolean;
  visible: boolean;
  shape: number;
}

export interface SavedCursor extends Position {
  pendingWrap: boolean;
  pen: Pen;
  protection: number;
  origin: boolean;
  charsets: Charsets;
}

/** What the main and the alternate screen each have for themselves. */
export interface Screen {
  grid: Grid;
  savedCursor: SavedCursor | undefined;
  /** The kitty keyboard flags that were pushed down. */
  keyboardStack: number[];
  keyboardFlags: number;
}

/** The scrolling region. All four edges belong to it. */
export interface Margins {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** The modes that concern output. Those that concern input are `InputModes`. */
export interface Modes {
  insert: boolean;
  origin: boolean;
  autowrap: boolean;
  reverseWrap: boolean;
  reverseWrapAnywhere: boolean;
  reverseVideo: boolean;
  cursorBlink: boolean;
  sideMargins: boolean;
  allowColumnSwitch: boolean;
  wideColumns: boolean;
  tabWraps: boolean;
  synchronized: boolean;
  graphemeClusters: boolean;
  themeReports: boolean;
  sizeReports: boolean;
  /** A Sixel image goes to the top left corner, and neither scrolls nor moves the cursor. */
  sixelAtHome: boolean;
}

export function defaultModes(): Modes {
  return {
    insert: false,
    origin: false,
    autowrap: true,
    reverseWrap: false,
    reverseWrapAnywhere: false,
    reverseVideo: false,
    cursorBlink: false,
    sideMargins: false,
    allowColumnSwitch: false,
    wideColumns: false,
    tabWraps: false,
    synchronized: false,
    graphemeClusters: false,
    themeReports: false,
    sizeReports: false,
    sixelAtHome: false,
  };
}

export function defaultInputModes(): InputModes {
  return {
    applicationCursor: false,
    applicationKeypad: false,
    backspaceIsControlH: false,
    newline: false,
    bracketedPaste: false,
    focusEvents: false,
    alternateScroll: true,
    mouseTracking: 0,
    mouseEncoding: 0,
    kittyKeyboard: 0,
    modifyOtherKeys: 0,
  };
}

export function defaultPen(): Pen {
  return { foreground: DEFAULT_COLOR, background: DEFAULT_COLOR, underlineColor: DEFAULT_COLOR, attributes: 0 };
}

/** 1 for each column that has a tab stop. */
export function defaultTabStops(columns: number): Uint8Array {
  const stops = new Uint8Array(columns);
  for (let column = TAB_WIDTH; column < columns; column += TAB_WIDTH) stops[column] = 1;
  return stops;
}

export function blankScreen(columns: number, rows: number, styles: StyleTable): Screen {
  return { grid: new Grid(columns, rows, styles), savedCursor: undefined, keyboardStack: [], keyboardFlags: 0 };
}

/** A position that resizing moves along with its text. Its row is absolute. */
export interface AnchoredPosition extends Position {
  onAlternate: boolean;
}

/** The screen's rows as a shell believes them to be, after a resize has wrapped them again. See prompt-redraw.ts. */
export interface StaleRows {
  /** Where the start of each has gone. Rows are absolute. */
  starts: Position[];
  /** The one that the cursor is believed to be on. */
  index: number;
  bytesLeft: number;
}

/** Everything that a terminal remembers. The files beside this one hold the operations on it. */
export class TerminalState {
  readonly callbacks: TerminalCallbacks;
  readonly work: WorkMeter;
  columns: number;
  rows: number;
  stamp = 0;
  epoch = 0;

  readonly main: Screen;
  /** The alternate screen, made on first use. */
  alternate: Screen | undefined;
  /** The screen that is shown. */
  screen: Screen;
  readonly history: History;
  /** Cache: the history row that was unpacked last. */
  unpacked: Row | undefined;
  readonly anchors = new Set<AnchoredPosition>();
  /** Made for the first image. */
  images: ScreenImages | undefined;

  readonly styles = new StyleTable((inUse) => this.markStyles(inUse));
  readonly links = new LinkTable();
  readonly pen = defaultPen();
  /** The id of `pen`. */
  style: StyleId = 0;
  /** PROTECTED while printed cells get that flag, else 0. */
  protection = 0;
  /** Protection was last asked for with SPA, so it holds against plain erasing too. */
  guarded = false;
  charsets = defaultCharsets();
  /** What REP repeats. It is 0 once anything but text has followed. */
  lastPrinted = 0;
  /** The last CUP was to the top left corner, and no ED has followed it. */
  wasSentHome = false;
  /** Set from a resize at a marked prompt until the shell prints again. */
  staleRows: StaleRows | undefined;

  readonly cursor: Cursor = { row: 0, column: 0, pendingWrap: false, visible: true, shape: 0 };
  readonly margins: Margins = { top: 0, bottom: 0, left: 0, right: 0 };
  tabStops: Uint8Array;
  readonly modes = defaultModes();
  readonly input = defaultInputModes();
  /** What XTSAVE stored, by DEC mode number. */
  savedModes: Record<number, boolean> = {};
  /** Set by DECSCL and DECSACE, and only reported back. */
  conformance = DEFAULT_CONFORMANCE;
  attributeExtent = 0;

  /** The OSC 99 notification whose last part has not come yet. One with another id takes its place. */
  unfinishedNotification: { id: string; title: string; body: string } | undefined;
  /** The colours that the program has set. */
  colors: ColorOverrides = {};
  title = "";
  titleStack: string[] = [];
  /** The last OSC 7, as it was written. */
  directoryUrl = "";

  constructor(columns: number, rows: number, historyLimit: number, callbacks: TerminalCallbacks) {
    this.callbacks = callbacks;
    this.work = new WorkMeter(callbacks);
    this.columns = columns;
    this.rows = rows;
    this.main = blankScreen(columns, rows, this.styles);
    this.screen = this.main;
    this.history = new History(columns, historyLimit, this.styles);
    this.tabStops = defaultTabStops(columns);
    this.resetMargins();
  }

  get onAlternate(): boolean {
    return this.screen !== this.main;
  }

  /** The first row that can be read. The alternate screen has no history. */
  get firstRow(): number {
    return this.onAlternate ? this.history.endRow : this.history.firstRow;
  }

  /** A row of the screen, marked as changed. */
  editRow(index: number): Row {
    const row = this.screen.grid.row(index);
    row.changedAt = this.stamp;
    return row;
  }

  /** A row of history, valid until the next call. One that does not exist is blank. */
  historyRow(absoluteRow: number): Row {
    const { history } = this;
    this.unpacked ??= new Row(this.columns);
    if (absoluteRow >= history.firstRow && absoluteRow < history.endRow) history.unpack(absoluteRow, this.unpacked);
    else this.unpacked.reset(0);
    return this.unpacked;
  }

  /** Must follow every change to `pen`. */
  penChanged(): void {
    const pen = this.pen;
    this.style = this.styles.intern(pen.foreground, pen.background, pen.underlineColor, pen.attributes);
  }

  /** The style of erased cells: the pen's background and nothing else. */
  eraseStyle(): StyleId {
    const background = this.pen.background;
    return background === DEFAULT_COLOR ? 0 : this.styles.intern(DEFAULT_COLOR, background, DEFAULT_COLOR, 0);
  }

  resetMargins(): void {
    Object.assign(this.margins, { top: 0, bottom: this.rows - 1, left: 0, right: this.columns - 1 });
  }

  private markStyles(inUse: Uint8Array): number {
    inUse[this.style] = 1;
    let cellsRead = this.unpacked ? markRow(this.unpacked, inUse) : 0;
    for (const row of this.main.grid.rows) cellsRead += markRow(row, inUse);
    for (const row of this.alternate?.grid.rows ?? []) cellsRead += markRow(row, inUse);
    return cellsRead;
  }
}

function markRow({ cells, used, draft }: Row, inUse: Uint8Array): number {
  if (draft !== undefined) {
    for (const style of draft.styles) inUse[style] = 1;
    return draft.styles.length;
  }
  for (let column = 0; column < used; column++) inUse[cells[column * WORDS_PER_CELL + 1]!] = 1;
  return used;
}
