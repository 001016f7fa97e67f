import type { Rect } from "../layout/rect.ts";
import { CLUSTER, CODE_POINT_MASK, SPACER, WIDE } from "../vt/cell.ts";
import type { TtyAbilities } from "./abilities.ts";
import { ByteWriter } from "./byte-writer.ts";
import {
  CELL_ATTRIBUTES,
  CELL_BACKGROUND,
  CELL_FOREGROUND,
  CELL_UNDERLINE_COLOR,
  CELL_WORDS,
  type Frame,
  type Picture,
  type Scroll,
} from "./frame.ts";
import type { Overlay, PaintTarget } from "./images/overlay.ts";
import { Pen } from "./pen.ts";
import type { TextTable } from "./text-table.ts";
import { TtyCursor } from "./tty-cursor.ts";
import { hasAgreedWidth, WIDEST_CHARACTER, widestOnTty } from "./tty-width.ts";

/** A move, every attribute and three colours, the brackets of a link, and a character. */
const MAX_BYTES_PER_CELL = 160;
/** For what is written before or after the rows. */
const MAX_BYTES_AROUND_ROWS = 256;
/** A terminal takes in this much at once, so it cannot be seen half drawn. */
const LARGEST_SMALL_UPDATE = 128;
/** Up to this many cells are printed again, since stepping over them takes more bytes. */
const LONGEST_REPRINTED_GAP = 3;
/** Fewer blanks than this are printed as spaces, since erasing them and stepping over takes more bytes. */
const SHORTEST_ERASED_RUN = 10;
const SPACE = 0x20;
const FIRST_NON_ASCII = 0x80;

/** Remembers what a terminal shows, and writes the bytes that change it to a picture. Autowrap must be off there. */
export class Painter implements PaintTarget {
  readonly output = new ByteWriter();
  readonly cursor = new TtyCursor(this.output);
  touched: Uint8Array | undefined;
  private readonly pen: Pen;
  /** The frame whose damage is relative to `shown`; none if the tty's screen is unknown. */
  private frame: Frame | undefined;
  private shown = new Int32Array(0);
  private title: string | undefined;

  constructor(
    tty: TtyAbilities,
    private readonly texts: TextTable,
  ) {
    this.pen = new Pen({ ...tty }, this.output, texts);
  }

  setAbilities(tty: TtyAbilities): void {
    const { colors, styledUnderlines, hyperlinks } = this.pen.tty;
    const looksTheSame =
      tty.colors === colors && tty.styledUnderlines === styledUnderlines && tty.hyperlinks === hyperlinks;
    this.pen.tty = { ...tty };
    if (!looksTheSame) this.invalidate();
  }

  invalidate(): void {
    this.frame = undefined;
  }

  /** Returns the bytes for the picture and clears its frame's damage. They are valid until the next call. */
  paint(picture: Picture, overlay: Overlay | undefined): Uint8Array {
    const { output } = this;
    const { frame } = picture;
    output.clear();
    output.reserve(MAX_BYTES_AROUND_ROWS);
    const startsAfresh = frame !== this.frame;
    // Some terminals move pictures with the lines that are deleted above them, and some do not.
    const scroll = startsAfresh || overlay?.isShowing ? undefined : frame.scroll;
    if (startsAfresh) this.clearTty(frame);
    if (scroll !== undefined) this.scrollTty(frame, scroll);
    overlay?.beforeText(this, frame, startsAfresh);
    for (let y = frame.damageTop; y < frame.damageBottom; y++) {
      if (frame.damageEnd[y]! > 0) this.paintRow(frame, y);
    }
    if (overlay !== undefined) {
      overlay.afterText(this, frame);
      output.reserve(MAX_BYTES_AROUND_ROWS);
    }
    frame.clearDamage();
    this.finish(picture, startsAfresh || scroll !== undefined || output.length > LARGEST_SMALL_UPDATE);
    return output.view();
  }

  wipe(frame: Frame, y: number, from: number, to: number): void {
    const { shown } = this;
    const start = shown[frame.offset(from, y)]! & SPACER ? from - 1 : from;
    const end = shown[frame.offset(to - 1, y)]! & WIDE ? to + 1 : to;
    this.output.reserve(MAX_BYTES_AROUND_ROWS);
    this.pen.useDefault();
    this.cursor.moveTo(start, y);
    this.output.control(end - start, "X");
    shown.fill(0, frame.offset(start, y), frame.offset(end, y));
    this.touched?.fill(1, y * frame.columns + start, y * frame.columns + end);
    frame.damage(y, start, end);
  }

  reprint(frame: Frame, area: Rect): void {
    for (let y = area.y; y < area.y + area.rows; y++) {
      for (let x = area.x; x < area.x + area.columns; x++) {
        const at = frame.offset(x, y);
        if (frame.cells[at]! > SPACE) this.shown[at] = 0;
      }
      frame.damage(y, area.x, area.x + area.columns);
      this.paintRow(frame, y);
    }
  }

  private clearTty(frame: Frame): void {
    this.frame = frame;
    this.shown = new Int32Array(frame.cells.length);
    this.title = undefined;
    this.cursor.forget();
    this.pen.reset();
    this.cursor.release();
    this.output.ascii("\x1b[2J");
    for (let y = 0; y < frame.rows; y++) frame.damage(y, 0, frame.used[y]!);
  }

  /** Deleting and inserting lines is known to more terminals than scrolling is, and adds nothing to their history. */
  private scrollTty(frame: Frame, { top, bottom, distance }: Scroll): void {
    const { shown, cursor } = this;
    this.pen.useDefault();
    cursor.confineTo(top, bottom);
    cursor.moveTo(0, top);
    this.output.control(Math.abs(distance), distance > 0 ? "M" : "L");
    cursor.release();

    const start = frame.offset(0, top);
    const end = frame.offset(0, bottom);
    const words = frame.offset(0, Math.abs(distance));
    if (distance > 0) shown.copyWithin(start, start + words, end).fill(0, end - words, end);
    else shown.copyWithin(start + words, start, end - words).fill(0, start, start + words);

    let longest = 0;
    for (let y = top; y < bottom; y++) longest = Math.max(longest, frame.used[y]!, frame.damageEnd[y]!);
    for (let y = top; y < bottom; y++) frame.damage(y, 0, longest);
  }

  private paintRow(frame: Frame, y: number): void {
    // This loop sees every cell that may have changed, so the common case of ASCII is written out in it.
    const { output, cursor, pen, shown, touched } = this;
    const { cells, columns } = frame;
    const start = frame.damageStart[y]!;
    const rowOffset = frame.offset(0, y);
    let end = frame.damageEnd[y]!;
    // The tty may have drawn a character over the cells before this column, so they are painted in any case.
    let spoiledUntil = 0;
    output.reserve(columns * MAX_BYTES_PER_CELL + MAX_BYTES_AROUND_ROWS);
    for (let x = start; x < end; x++) {
      const at = rowOffset + x * CELL_WORDS;
      const content = cells[at]!;
      const foreground = cells[at + CELL_FOREGROUND]!;
      const background = cells[at + CELL_BACKGROUND]!;
      const underlineColor = cells[at + CELL_UNDERLINE_COLOR]!;
      const attributes = cells[at + CELL_ATTRIBUTES]!;
      const isShown =
        content === shown[at] &&
        foreground === shown[at + CELL_FOREGROUND] &&
        background === shown[at + CELL_BACKGROUND] &&
        underlineColor === shown[at + CELL_UNDERLINE_COLOR] &&
        attributes === shown[at + CELL_ATTRIBUTES];
      if ((isShown && x >= spoiledUntil) || content & SPACER) continue;

      if (x !== cursor.x || y !== cursor.y) this.reach(frame, x, y);
      if (touched !== undefined) touched[y * columns + x] = 1;
      else if ((content | foreground | background | underlineColor | attributes) === 0) {
        const erased = this.eraseBlanks(frame, x, y);
        if (erased > 0) {
          x += erased - 1;
          continue;
        }
      }
      if (
        foreground !== pen.foreground ||
        background !== pen.background ||
        underlineColor !== pen.underlineColor ||
        attributes !== pen.attributes
      ) {
        pen.set(foreground, background, underlineColor, attributes);
      }
      if (content < FIRST_NON_ASCII) {
        output.bytes[output.end++] = content || SPACE;
        cursor.x = x + 1;
      } else {
        spoiledUntil = Math.max(spoiledUntil, Math.min(columns, x + this.print(content)));
        if (spoiledUntil > end) end = spoiledUntil;
        touched?.fill(1, y * columns + x, y * columns + spoiledUntil);
      }
    }
    // Terminals differ on where the cursor is after the last column.
    if (cursor.x >= columns) cursor.forgetColumn();
    const first = rowOffset + start * CELL_WORDS;
    shown.set(cells.subarray(first, rowOffset + end * CELL_WORDS), first);
  }

  /** Takes the cursor to a cell, past cells that the tty already shows. */
  private reach({ cells, columns }: Frame, x: number, y: number): void {
    const { output, cursor, pen } = this;
    if (this.touched === undefined && cursor.distanceTo(x, y) <= LONGEST_REPRINTED_GAP) {
      while (cursor.distanceTo(x, y) > 0) {
        const at = (y * columns + cursor.x) * CELL_WORDS;
        const printsAsItIs =
          cells[at]! < FIRST_NON_ASCII &&
          cells[at + CELL_FOREGROUND] === pen.foreground &&
          cells[at + CELL_BACKGROUND] === pen.background &&
          cells[at + CELL_UNDERLINE_COLOR] === pen.underlineColor &&
          cells[at + CELL_ATTRIBUTES] === pen.attributes;
        if (!printsAsItIs) break;
        output.byte(cells[at]! || SPACE);
        cursor.x++;
      }
    }
    cursor.moveTo(x, y);
  }

  /** Erases the run of blank cells at the cursor, unless spaces are shorter. Returns how many cells it erased. */
  private eraseBlanks(frame: Frame, x: number, y: number): number {
    const { cells } = frame;
    const start = frame.offset(x, y);
    const usedEnd = frame.offset(frame.used[y]!, y);
    let at = start;
    while (at < usedEnd && cells[at] === 0) at++;
    const reachesEdge = at >= usedEnd;
    const count = reachesEdge ? frame.columns - x : Math.floor((at - start) / CELL_WORDS);
    if (!reachesEdge && count < SHORTEST_ERASED_RUN) return 0;
    this.pen.useDefault();
    if (reachesEdge) this.output.ascii("\x1b[K");
    else this.output.control(count, "X");
    return count;
  }

  /** Prints a character beyond ASCII. Returns the most cells that the tty may have taken for it. */
  private print(content: number): number {
    const { output, cursor } = this;
    const value = content & CODE_POINT_MASK;
    const width = content & WIDE ? 2 : 1;
    if (!(content & CLUSTER) && hasAgreedWidth(value)) {
      output.codePoint(value);
      cursor.x += width;
      return width;
    }
    // A terminal that takes it for narrow would leave the old character in its second cell.
    if (width === 2) output.control(width, "X");
    cursor.forgetColumn();
    if (!(content & CLUSTER)) {
      output.codePoint(value);
      return WIDEST_CHARACTER;
    }
    const cluster = this.texts.textOf(value);
    output.text(cluster);
    return widestOnTty(cluster);
  }

  /** Sets the title and the cursor, and keeps a large update from being seen while it is drawn. */
  private finish(picture: Picture, isLarge: boolean): void {
    const { output, cursor, pen } = this;
    const isSynchronized = isLarge && pen.tty.synchronizedOutput;
    if (isSynchronized) output.prepend("\x1b[?2026h");
    else if (isLarge) cursor.hideBeforehand();
    // What follows a large update is most often an echo, in the default style.
    if (isLarge) pen.useDefault();
    else pen.endLink();
    if (picture.title !== undefined && picture.title !== this.title) {
      this.title = picture.title;
      output.text(`\x1b]0;${picture.title}\x07`);
    }
    const { x, y, visible, shape, color } = picture.cursor;
    if (visible) {
      cursor.moveTo(x, y);
      cursor.setShape(shape);
      cursor.setColor(color);
    }
    cursor.setVisible(visible);
    if (isSynchronized) output.ascii("\x1b[?2026l");
  }
}
