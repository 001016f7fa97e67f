import { printable } from "../base/printable.ts";
import { rolesOf } from "../config/themes/roles.ts";
import type { Theme } from "../config/themes/theme.ts";
import type { Highlight, PaneContent, Restyling, ScenePane } from "../session/view/scene.ts";
import { CLUSTER, CODE_POINT_MASK, PROTECTED, SPACER, WIDE, WORDS_PER_CELL } from "../vt/cell.ts";
import { COLOR_KIND_MASK, type Color, DEFAULT_COLOR, RGB_COLOR } from "../vt/color.ts";
import { PLACEHOLDER } from "../vt/graphics/placeholders.ts";
import type { PlacedPicture } from "../vt/graphics/view.ts";
import { BACKGROUND_SLOT, type ColorOverrides, CURSOR_SLOT, FOREGROUND_SLOT } from "../vt/palette.ts";
import {
  ATTRIBUTES,
  BACKGROUND,
  FLAGS_MASK,
  FOREGROUND,
  INVERSE,
  LINK_SHIFT,
  UNDERLINE_COLOR,
  UNDERLINE_MASK,
  WORDS_PER_STYLE,
  ZONE_MASK,
} from "../vt/style.ts";
import type { RowView, TerminalView } from "../vt/view.ts";
import {
  CELL_ATTRIBUTES,
  CELL_BACKGROUND,
  CELL_FOREGROUND,
  CELL_UNDERLINE_COLOR,
  CELL_WORDS,
  Frame,
  type Ink,
} from "./frame.ts";
import { RowTracker } from "./row-tracker.ts";
import type { TextTable } from "./text-table.ts";

const SPACE = 0x20;
/** Where highlights overlap, the later kind is seen. */
const HIGHLIGHT_ORDER: readonly Highlight["kind"][] = ["marked", "match", "current-match", "selection"];

interface Tint extends Partial<Restyling> {
  start: number;
  end: number;
}

/**
 * One pane's content as one client sees it. Having this copy is what lets a frozen pane be moved or uncovered,
 * and still show its last whole frame.
 */
export class PaneSurface {
  frame = new Frame(0, 0);
  /** The absolute row at the top of the frame. */
  top = 0;
  /** The program's cursor, on an absolute row. */
  readonly cursor = { column: 0, row: 0, visible: false, shape: 0, color: DEFAULT_COLOR };
  /** Those that touch the frame, from back to front. */
  pictures: readonly PlacedPicture[] = [];

  private readonly tracker = new RowTracker();
  /** What the default style looks like here. */
  private readonly defaultInk: Ink = { foreground: 0, background: 0, attributes: 0 };
  private defaultColors: ScenePane["defaultColors"];
  private defaultPalette: ColorOverrides | undefined;
  /** The colours that the program has set, if there are any. */
  private palette: ColorOverrides | undefined;
  /** By absolute row. */
  private tints: Map<number, Tint[]> | undefined;
  private hasBeenDrawn = false;
  private stale = true;
  private stamp = 0;
  private epoch = 0;
  private imagesVersion = 0;

  constructor(
    readonly terminal: TerminalView,
    private readonly texts: TextTable,
    /** Keeps this pane's links apart from every other's. */
    private readonly serial: number,
  ) {}

  /** Takes on the size and colours that a new scene gives the pane. */
  place({ inner, highlights, defaultColors, defaultPalette }: ScenePane, theme: Theme): void {
    this.resize(inner.columns, inner.rows);
    this.defaultColors = defaultColors;
    this.defaultPalette = defaultPalette;
    this.tints = highlights?.length ? tintsByRow(highlights, theme) : undefined;
    this.stale = true;
  }

  /** Brings the frame up to date, damaging only the rows that changed. */
  refresh({ frozen, scrolledTo }: PaneContent): void {
    if (frozen && this.hasBeenDrawn) return;
    const { terminal, cursor } = this;
    const { screenTop, stamp, epoch, cursor: programCursor } = terminal;
    cursor.column = Math.min(programCursor.column, terminal.columns - 1);
    cursor.row = screenTop + programCursor.row;
    cursor.visible = programCursor.visible;
    cursor.shape = programCursor.shape;

    const top = scrolledTo === undefined ? screenTop : Math.max(terminal.firstRow, Math.min(scrolledTo, screenTop));
    const reversal = terminal.reverseVideo ? INVERSE : 0;
    // Highlights belong to row numbers, which a row's identity says nothing about.
    const tintsMoved = this.tints !== undefined && top !== this.top;
    const everything = this.stale || epoch !== this.epoch || reversal !== this.defaultInk.attributes || tintsMoved;
    const { version } = terminal.images;
    if (!everything && stamp === this.stamp && top === this.top && version === this.imagesVersion) return;
    if (everything) this.takeColors();
    if (version !== 0 || this.imagesVersion !== 0) this.pictures = terminal.images.between(top, top + this.frame.rows);
    this.imagesVersion = version;
    this.top = top;
    this.stamp = stamp;
    this.epoch = epoch;
    this.defaultInk.attributes = reversal;
    this.stale = false;
    this.hasBeenDrawn = true;
    this.refreshRows(everything);
  }

  private takeColors(): void {
    const { colors } = this.terminal;
    this.defaultInk.foreground = colors[FOREGROUND_SLOT] ?? this.defaultColors?.foreground ?? DEFAULT_COLOR;
    this.defaultInk.background = colors[BACKGROUND_SLOT] ?? this.defaultColors?.background ?? DEFAULT_COLOR;
    this.cursor.color = colors[CURSOR_SLOT] ?? DEFAULT_COLOR;
    this.palette = Object.keys(colors).length > 0 ? { ...this.defaultPalette, ...colors } : this.defaultPalette;
  }

  private resize(columns: number, rows: number): void {
    const former = this.frame;
    if (columns === former.columns && rows === former.rows) return;
    this.frame = new Frame(columns, rows);
    for (let y = 0; y < Math.min(rows, former.rows); y++) {
      this.frame.copy(y, 0, Math.min(columns, former.used[y]!), former, 0, 0);
    }
  }

  private refreshRows(everything: boolean): void {
    const { terminal, tracker, frame, top } = this;
    const historyRows = terminal.screenTop - top;
    const filledRows = historyRows + terminal.rows;
    let firstChanged = -1;
    let lastChanged = -1;
    tracker.begin();
    for (let y = 0; y < frame.rows; y++) {
      // Rows of history are unpacked only if they have to be drawn.
      const row = y >= historyRows && y < filledRows ? terminal.rowAt(top + y) : undefined;
      if (tracker.note(y, y < historyRows ? top + y : row, row === undefined ? 0 : row.changedAt)) {
        if (firstChanged < 0) firstChanged = y;
        lastChanged = y;
      } else if (!everything) continue;
      this.drawRow(y, y < historyRows ? terminal.rowAt(top + y) : row);
    }
    if (lastChanged > firstChanged) frame.scroll = tracker.findScroll(frame, firstChanged, lastChanged + 1);
  }

  private drawRow(y: number, row: RowView | undefined): void {
    const { frame, defaultInk } = this;
    const length = row === undefined ? 0 : Math.min(row.used, frame.columns);
    if (row !== undefined && length > 0) this.copyCells(y, row, length);
    // The old row's tail is still there, and may start with half a character.
    const tail = frame.offset(length, y);
    const formerLength = frame.used[y]!;
    if (formerLength > length) frame.cells.fill(0, tail, frame.offset(formerLength, y));
    if (length > 0 && frame.cells[tail - CELL_WORDS]! & WIDE) frame.cells[tail - CELL_WORDS] = 0;
    frame.used[y] = length;
    frame.damage(y, 0, Math.max(length, formerLength));

    if (defaultInk.foreground | defaultInk.background | defaultInk.attributes)
      frame.fill(y, length, frame.columns, 0, defaultInk);
    const tints = this.tints?.get(this.top + y);
    if (tints !== undefined) for (const tint of tints) tintCells(frame, y, tint);
  }

  private copyCells(y: number, row: RowView, length: number): void {
    // This runs for every cell drawn, so a style is looked up only where it changes, and kept in locals.
    const source = row.cells;
    const styles = this.terminal.styleWords;
    const { cells } = this.frame;
    let styleId = -1;
    let foreground = 0;
    let background = 0;
    let underlineColor = 0;
    let attributes = 0;
    let at = this.frame.offset(0, y);
    for (let from = 0; from < length * WORDS_PER_CELL; from += WORDS_PER_CELL, at += CELL_WORDS) {
      if (source[from + 1] !== styleId) {
        styleId = source[from + 1]!;
        const style = styleId * WORDS_PER_STYLE;
        foreground = this.recolor(styles[style + FOREGROUND]!) || this.defaultInk.foreground;
        background = this.recolor(styles[style + BACKGROUND]!) || this.defaultInk.background;
        underlineColor = this.recolor(styles[style + UNDERLINE_COLOR]! & ~ZONE_MASK);
        attributes = (styles[style + ATTRIBUTES]! & FLAGS_MASK) ^ this.defaultInk.attributes;
        const link = styles[style + ATTRIBUTES]! >>> LINK_SHIFT;
        if (link !== 0) attributes |= this.linkOf(link) << LINK_SHIFT;
      }
      const content = source[from]!;
      cells[at] = content < SPACE ? 0 : content < PLACEHOLDER ? content : this.unusualContent(row, content);
      cells[at + CELL_FOREGROUND] = foreground;
      cells[at + CELL_BACKGROUND] = background;
      cells[at + CELL_UNDERLINE_COLOR] = underlineColor;
      cells[at + CELL_ATTRIBUTES] = attributes;
    }
  }

  private recolor(color: Color): Color {
    if (this.palette === undefined || color === DEFAULT_COLOR || (color & COLOR_KIND_MASK) === RGB_COLOR) return color;
    return this.palette[color & 0xff] ?? color;
  }

  /** A terminal that knows placeholders would look for a picture of its own, and any other would draw a box. */
  private unusualContent(row: RowView, content: number): number {
    if (!(content & CLUSTER)) return (content & CODE_POINT_MASK) === PLACEHOLDER ? 0 : content & ~PROTECTED;
    const text = row.clusterText(content);
    return text.codePointAt(0) === PLACEHOLDER ? 0 : this.texts.clusterOf(text) | (content & WIDE);
  }

  /** A link's text is what OSC 8 carries: its parameters and its target. */
  private linkOf(linkId: number): number {
    const target = this.terminal.linkTarget(linkId);
    return target ? this.texts.idOf(`id=${this.serial}-${linkId};${printable(target)}`) : 0;
  }
}

function tintsByRow(highlights: readonly Highlight[], theme: Theme): Map<number, Tint[]> {
  const selected = theme.text_selected;
  const { match, currentMatch } = rolesOf(theme);
  const colors = {
    selection: { foreground: selected.base, background: selected.background },
    match,
    "current-match": currentMatch,
  };
  const tints = new Map<number, Tint[]>();
  for (const shownKind of HIGHLIGHT_ORDER) {
    for (const highlight of highlights) {
      if (highlight.kind !== shownKind) continue;
      const { row, start, end } = highlight;
      if (!tints.has(row)) tints.set(row, []);
      tints.get(row)!.push({ start, end, ...(highlight.kind === "marked" ? highlight.look : colors[highlight.kind]) });
    }
  }
  return tints;
}

/** A wide character is tinted whole if either half is. */
function tintCells(frame: Frame, y: number, tint: Tint): void {
  const { cells } = frame;
  let start = Math.max(tint.start, 0);
  let end = Math.min(tint.end, frame.columns);
  if (start >= end) return;
  if (cells[frame.offset(start, y)]! & SPACER) start--;
  if (cells[frame.offset(end - 1, y)]! & WIDE) end++;
  const { foreground, background, attributes = 0 } = tint;
  const replaced = tint.replacesAttributes
    ? FLAGS_MASK
    : (background === undefined ? 0 : INVERSE) | (attributes & UNDERLINE_MASK ? UNDERLINE_MASK : 0);
  for (let at = frame.offset(start, y); at < frame.offset(end, y); at += CELL_WORDS) {
    if (foreground !== undefined) cells[at + CELL_FOREGROUND] = foreground;
    if (background !== undefined) cells[at + CELL_BACKGROUND] = background;
    cells[at + CELL_ATTRIBUTES] = (cells[at + CELL_ATTRIBUTES]! & ~replaced) | attributes;
  }
  frame.used[y] = Math.max(frame.used[y]!, end);
  frame.damage(y, start, end);
}
