import { attempt } from "../../../base/eventual.ts";
import { ALT } from "../../../input/key.ts";
import type { MouseButton, MouseEvent } from "../../../input/mouse.ts";
import { contains } from "../../../layout/rect.ts";
import { markChanged } from "../../../session/changes.ts";
import { ascend, descendedInto } from "../../../session/focus/guests.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { isPlugin } from "../../../session/lookup.ts";
import { mobilePartPane } from "../../../session/mobile/bars.ts";
import { isInSidebar, leaveSidebar, sidebarOf } from "../../../session/sidebar.ts";
import type { Client, Pane } from "../../../session/state.ts";
import { lookUpMatchesAt, matchAt } from "../../../session/view/highlights.ts";
import { toastClickAt } from "../../frames/toast.ts";
import type { MouseServices } from "./context.ts";
import { contentCell, type Gesture, isOnContent, MouseContext } from "./context.ts";
import { pressFrame } from "./frames.ts";
import { pressToGroup } from "./grouping.ts";
import { Hover } from "./hover.ts";
import { pressPlugin } from "./plugin.ts";
import { pressScrollbar } from "./scrollbar.ts";
import { ClickCounter, Selecting } from "./selecting.ts";
import { Wheel } from "./wheel.ts";

/** Routes one client's mouse. A press decides what the gesture is, and that has the pointer until the release. */
export class Mouse {
  private readonly context: MouseContext;
  private readonly hover: Hover;
  private readonly wheel: Wheel;
  private readonly clicks = new ClickCounter();
  private active: { gesture: Gesture; held: Set<MouseButton>; last: MouseEvent } | undefined;

  constructor(runtime: MouseServices, client: Client) {
    this.context = new MouseContext(runtime, client);
    this.hover = new Hover(this.context);
    this.wheel = new Wheel(this.context);
  }

  handle(event: MouseEvent): void {
    const { context } = this;
    const { action, button } = event;
    if (!context.options.mouse_mode) {
      this.stop();
      return;
    }
    // A button that is let go outside the window is not always reported, and the oldest encoding does not say which.
    if (button === "none" || (action === "press" && this.active?.held.has(button))) this.releaseAll();
    if (action === "move") this.clicks.move(event);

    if (this.active && action !== "wheel") {
      this.carryOn(event);
    } else if (action === "move" && button === "none") {
      this.hover.move(context.slotAt(event), event);
    } else if (action === "press" || action === "wheel") {
      this.hover.clear();
      if (this.usePopover(event) || (action === "press" && this.pressToast(event))) return;
      const slot = context.slotAt(event);
      if (action === "press") this.leaveSidebarFor(slot);
      if (slot && action === "wheel") this.wheel.turn(slot, event);
      else if (slot && !this.awaitsHighlights(slot, event)) this.begin(slot, event);
    }
  }

  get isInGesture(): boolean {
    return this.active !== undefined;
  }

  /** Abandons the gesture under way. */
  stop(): void {
    this.active?.gesture.stop?.();
    this.active = undefined;
  }

  /** Returns whether the event was on the sidebar's popover. */
  private usePopover(event: MouseEvent): boolean {
    const { runtime, client } = this.context;
    const placed = runtime.plugins.popoverOf(client);
    if (!placed || !contains(placed.rect, event)) return false;
    const at = { x: event.x - placed.rect.x, y: event.y - placed.rect.y };
    const { action, button } = event;
    runtime.noteInput(client);
    if (action === "press" && button === "left") placed.popover.point({ action: "click", ...at });
    else if (button === "up" || button === "down") placed.popover.point({ action: `wheel-${button}`, ...at });
    return true;
  }

  private leaveSidebarFor(pressed: Slot | undefined): void {
    const { runtime, client } = this.context;
    const isOutside = isInSidebar(client) && pressed?.pane !== sidebarOf(runtime.session, client);
    if (isOutside && leaveSidebar(client)) markChanged(runtime.session);
  }

  /** The left button goes to the pane, and another only dismisses the toast. Returns whether the toast was hit. */
  private pressToast(event: MouseEvent): boolean {
    const { runtime, client } = this.context;
    const click = client.toast && toastClickAt(client, this.context.view.arrangement, event);
    if (!click) return false;
    runtime.noteInput(client);
    client.toast = undefined;
    markChanged(runtime.session);
    if (event.button === "left") runtime.run(client, click);
    return true;
  }

  /** A click with Alt does one thing on the name of a file and another elsewhere, so it may have to wait for the disk. */
  private awaitsHighlights(slot: Slot, event: MouseEvent): boolean {
    const { context } = this;
    const { runtime, client } = context;
    if (!(event.modifiers & ALT) || event.button !== "left" || !isOnContent(slot, event)) return false;
    const looking = lookUpMatchesAt(runtime.session, client, slot.pane, contentCell(slot, event));
    if (!looking) return false;
    runtime.inputHolds.hold(client, looking, () => {
      const now = !runtime.isEnding && runtime.attachmentOf(client) && context.slotOf(slot.pane);
      if (now) this.begin(now, event);
    });
    return true;
  }

  private begin(slot: Slot, event: MouseEvent): void {
    const { runtime, client } = this.context;
    const { session } = runtime;
    runtime.noteInput(client);
    const guest = descendedInto(session, client);
    const isInGuest = guest === slot.pane && isOnContent(slot, event);
    const gesture = isInGuest ? this.pressContent(slot, event) : this.press(slot, event);
    // A bar opens a menu too, and knows neither the option nor where in the window it is.
    if (client.menu && event.button === "right")
      client.menu = this.context.options.right_click_menu
        ? { ...client.menu, at: { x: event.x, y: event.y } }
        : undefined;
    const isKeyRow = guest !== undefined && slot.pane === mobilePartPane("keys");
    // A click on a bar or a frame moves no focus, and must still be a way out.
    if (guest && !isInGuest && !isKeyRow && !runtime.isEnding && descendedInto(session, client) === guest) {
      ascend(session, client, guest);
      markChanged(session);
    }
    this.active = gesture && { gesture, held: new Set([event.button]), last: event };
  }

  private carryOn(event: MouseEvent): void {
    const { active } = this;
    if (!active) return;
    active.last = event;
    if (event.action === "press") active.held.add(event.button);
    if (event.action === "release") active.held.delete(event.button);
    try {
      active.gesture.handle(event);
    } finally {
      if (active.held.size === 0) this.stop();
    }
  }

  private releaseAll(): void {
    const { active } = this;
    if (active) for (const button of [...active.held]) this.carryOn({ ...active.last, action: "release", button });
  }

  private press(slot: Slot, event: MouseEvent): Gesture | undefined {
    const { context } = this;
    const { pane } = slot;
    const left = event.button === "left";
    if (event.modifiers & ALT && left && this.clickHighlight(slot, event)) return undefined;
    if (event.modifiers & ALT && context.options.advanced_mouse_actions && (left || event.button === "right")) {
      return pressToGroup(context, slot, event);
    }
    if (event.button === "right" && this.opensMenu(slot, event)) {
      context.act("open-pane-menu", pane);
      return undefined;
    }
    if (!isOnContent(slot, event)) return left ? pressFrame(context, slot, event) : undefined;
    const scrolling = left ? pressScrollbar(context, slot, event) : undefined;
    if (scrolling) return scrolling;

    const { focused } = context.view;
    if (left) for (const each of [pane, focused]) this.deselect(each);
    if (pane.selectable && pane !== focused) {
      context.focus(pane);
      if (!context.options.mouse_click_through) return undefined;
    }
    return this.pressContent(slot, event);
  }

  /** A plugin, and a program that has asked for the mouse, keep the right button. Their frames still have the menu. */
  private opensMenu(slot: Slot, event: MouseEvent): boolean {
    const { context } = this;
    // The docked sidebar is no pane of the session.
    const hasMenu = slot.pane.selectable && !slot.pane.popup && slot.pane.id in context.runtime.session.panes;
    if (!context.options.right_click_menu || !hasMenu) return false;
    return !isOnContent(slot, event) || !(isPlugin(slot.pane) || context.mouseTaker(slot.pane));
  }

  private pressContent(slot: Slot, event: MouseEvent): Gesture | undefined {
    const { context } = this;
    if (context.forward(slot, event)) {
      return {
        handle(next: MouseEvent): void {
          const now = context.slotOf(slot.pane);
          if (now) context.forward(now, next);
        },
      };
    }
    const screen = event.button === "left" ? context.selectableScreenOf(slot.pane) : undefined;
    if (screen) return new Selecting(context, slot, screen, event, this.clicks.press(event, performance.now()));
    return isPlugin(slot.pane) ? pressPlugin(context, slot, event) : undefined;
  }

  /** Returns whether a plugin has highlighted the text there. */
  private clickHighlight(slot: Slot, event: MouseEvent): boolean {
    const { runtime, client } = this.context;
    const highlight = isOnContent(slot, event)
      ? matchAt(runtime.session, client, slot.pane, contentCell(slot, event))
      : undefined;
    attempt(
      () => highlight?.click(),
      (error) => runtime.tell(client, error),
    );
    return highlight !== undefined;
  }

  private deselect(pane: Pane | undefined): void {
    if (pane && this.context.selectableScreenOf(pane)?.selection) this.context.act("clear-selection", pane);
  }
}
