import { encodeKey } from "../../../input/encode-key.ts";
import { ALT, CTRL } from "../../../input/key.ts";
import type { MouseEvent } from "../../../input/mouse.ts";
import type { Point } from "../../../layout/rect.ts";
import { markChanged } from "../../../session/changes.ts";
import { descendedInto } from "../../../session/focus/guests.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { isPlugin } from "../../../session/lookup.ts";
import { seesOnePane } from "../../../session/mobile/mobile.ts";
import { panBy } from "../../../session/mobile/view.ts";
import type { Pane } from "../../../session/state.ts";
import { isSameCell, type MouseContext } from "./context.ts";
import { turnOverPlugin } from "./plugin.ts";

const WHEEL_ROWS = 3;
const WHEEL_COLUMNS = 6;

/** The wheel works on the pane under the pointer, and leaves the focus alone. */
export class Wheel {
  /** A pane may shrink away from under the pointer. It keeps the wheel until the pointer moves. */
  private resized: { pane: Pane; at: Point } | undefined;

  constructor(private readonly context: MouseContext) {}

  turn(slot: Slot, event: MouseEvent): void {
    const { context } = this;
    const up = event.button === "up";
    const vertical = up || event.button === "down";
    const isOurs =
      vertical && event.modifiers !== 0 && descendedInto(context.runtime.session, context.client) !== slot.pane;
    // The alternate screen has no prompts to go to, so its program keeps the wheel.
    const hasPrompts = slot.shown && context.screenOf(slot.pane)?.terminal.alternateScreen === false;
    if (isOurs && event.modifiers & CTRL && context.options.mouse_scroll_resize) this.resize(slot, event, up);
    else if (isOurs && event.modifiers & ALT && context.options.advanced_mouse_actions && hasPrompts)
      context.act(up ? "scroll-to-previous-prompt" : "scroll-to-next-prompt", slot.pane);
    else if (slot.shown && isPlugin(slot.pane)) turnOverPlugin(context, slot, event);
    else if (!vertical && this.pan(event.button === "left" ? -WHEEL_COLUMNS : WHEEL_COLUMNS, 0)) return;
    else if (slot.shown && !context.forward(slot, event) && vertical) this.scroll(slot, up);
  }

  /** Returns whether a mobile client's view had room to move. */
  private pan(x: number, y: number): boolean {
    const { runtime, client } = this.context;
    if (!client.mobile || !panBy(runtime.session, client, { x, y })) return false;
    markChanged(runtime.session);
    return true;
  }

  private resize(slot: Slot, at: Point, up: boolean): void {
    const { context, resized } = this;
    const pane = resized && isSameCell(at, resized.at) && context.slotOf(resized.pane) ? resized.pane : slot.pane;
    this.resized = { pane, at };
    if (pane.selectable && !seesOnePane(context.client))
      context.act("nudge-pane-size", pane, { change: up ? "increase" : "decrease" });
  }

  private scroll(slot: Slot, up: boolean): void {
    const { context } = this;
    const terminal = context.screenOf(slot.pane)?.terminal;
    if (!terminal) return;
    // A phone pans over the rows that it cannot show before it scrolls into the history.
    const isAtEnd = context.screenOf(slot.pane)?.scrolledTo === undefined;
    if (isAtEnd && seesOnePane(context.client) && this.pan(0, up ? -WHEEL_ROWS : WHEEL_ROWS)) return;
    if (!terminal.alternateScreen) {
      context.scroll(slot.pane, up ? -WHEEL_ROWS : WHEEL_ROWS);
    } else if (terminal.input.alternateScroll) {
      const arrow = encodeKey({ name: up ? "Up" : "Down", modifiers: 0 }, terminal.input);
      context.runtime.session.paneRuntime.write(slot.pane, Buffer.concat(Array(WHEEL_ROWS).fill(arrow)));
    }
  }
}
