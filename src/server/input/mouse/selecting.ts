import type { MouseEvent } from "../../../input/mouse.ts";
import type { Point } from "../../../layout/rect.ts";
import type { Timer } from "../../../os/loop/loop.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { isPlugin } from "../../../session/lookup.ts";
import type { Pane } from "../../../session/state.ts";
import type { PaneScreen } from "../../../session/text/pane-screen.ts";
import { TEXT_UNITS, type TextUnit } from "../../../session/text/text-units.ts";
import { clamp } from "../../../vt/limits.ts";
import type { Anchor } from "../../../vt/terminal.ts";
import { contentCell, type Gesture, isSameCell, type MouseContext } from "./context.ts";

const DOUBLE_CLICK_MS = 400;
const SCROLL_EVERY_MS = 40;
/** The view scrolls by a row for each that the pointer is past the edge, up to this many. */
const MAX_SCROLL_ROWS = 8;

/** Tells single, double and triple clicks apart. */
export class ClickCounter {
  private last: { at: Point; time: number; count: number } | undefined;

  /** `now` is in milliseconds. */
  press(at: Point, now: number): TextUnit {
    const { last } = this;
    const count = last && isSameCell(at, last.at) && now - last.time <= DOUBLE_CLICK_MS ? last.count + 1 : 0;
    this.last = { at, time: now, count };
    return TEXT_UNITS[count % TEXT_UNITS.length]!;
  }

  /** A click that became a drag is not the first of two. */
  move(to: Point): void {
    if (this.last && !isSameCell(to, this.last.at)) this.last = undefined;
  }
}

/** Selects from the text that was pressed on to the text under the pointer, and copies on release. */
export class Selecting implements Gesture {
  private readonly pane: Pane;
  private readonly origin: Anchor;
  private readonly scroller: Timer;
  private pointer: Point;
  /** A single click selects nothing until it becomes a drag. */
  private hasSelected = false;

  constructor(
    private readonly context: MouseContext,
    slot: Slot,
    private readonly screen: PaneScreen,
    private readonly press: Point,
    private readonly unit: TextUnit,
  ) {
    const { x, y } = contentCell(slot, press);
    this.pane = slot.pane;
    this.pointer = press;
    this.origin = screen.terminal.anchor(screen.viewTop + y, x);
    this.scroller = context.runtime.loop.timer(() => this.scroll());
    if (unit !== "character") this.extend(slot);
  }

  handle(event: MouseEvent): void {
    const slot = this.context.slotOf(this.pane);
    if (!slot) return;
    if (!isSameCell(event, this.pointer)) {
      this.pointer = event;
      this.extend(slot);
    }
    if (event.action !== "release" || event.button !== "left" || !this.hasSelected) return;
    if (this.context.options.copy_on_select) this.context.act("copy-unless-blank", this.pane);
  }

  stop(): void {
    this.scroller.cancel();
    this.origin.release();
  }

  private extend(slot: Slot): void {
    const { origin, pointer, screen } = this;
    const { inner } = slot;
    const { firstRow } = screen.terminal;
    const { x, y } = contentCell(slot, pointer);
    this.hasSelected = true;
    const column = pointer.y < inner.y ? 0 : pointer.y >= inner.y + inner.rows ? inner.columns : x;
    this.context.act("select-text", this.pane, {
      unit: this.unit,
      fromRow: origin.row - firstRow,
      fromColumn: origin.column,
      toRow: screen.viewTop + y - firstRow,
      toColumn: column,
      // A triple click on a marked command takes it with its output, and a drag from there goes on by commands.
      commands: this.unit === "line" && this.context.options.osc133_command_selection,
    });
    const scrolls = !isPlugin(this.pane) && this.overshoot(slot) !== 0;
    if (scrolls && !this.scroller.isSet) this.scroller.setIn(SCROLL_EVERY_MS);
  }

  private scroll(): void {
    const slot = this.context.runtime.isEnding ? undefined : this.context.slotOf(this.pane);
    if (!slot) return;
    const before = this.screen.viewTop;
    this.context.scroll(this.pane, this.overshoot(slot));
    if (this.screen.viewTop !== before) this.extend(slot);
  }

  /** How many rows the pointer is past the content. It cannot leave the window, so the outermost rows count as past. */
  private overshoot({ inner }: Slot): number {
    const { y } = this.pointer;
    if (y === this.press.y) return 0;
    const top = Math.max(inner.y, 1);
    const bottom = Math.min(inner.y + inner.rows, this.context.client.size.rows - 1) - 1;
    return clamp(y - clamp(y, top, bottom), -MAX_SCROLL_ROWS, MAX_SCROLL_ROWS);
  }
}
