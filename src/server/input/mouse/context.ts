import { encodeMouse, type MouseEvent } from "../../../input/mouse.ts";
import { contains, type Point } from "../../../layout/rect.ts";
import type { Loop } from "../../../os/loop/loop.ts";
import type { PluginMouse } from "../../../plugins/api/api.ts";
import type { PluginInstances } from "../../../plugins/host/instances.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";
import { markChanged } from "../../../session/changes.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import type { Arrangement, Slot } from "../../../session/geometry/arrangement.ts";
import { activeTab } from "../../../session/lookup.ts";
import { isMobilePart } from "../../../session/mobile/bars.ts";
import { arrangeFor } from "../../../session/mobile/view.ts";
import { reconcile } from "../../../session/reconcile.ts";
import { DOCKED_SIDEBAR } from "../../../session/sidebar.ts";
import type { Client, Pane, Session, Tab } from "../../../session/state.ts";
import type { PaneScreen } from "../../../session/text/pane-screen.ts";
import { clamp } from "../../../vt/limits.ts";
import type { AttachedClient } from "../../clients/attached-client.ts";
import type { InputHolds } from "../input-holds.ts";

/** What a press starts. It gets the buttons and the motion, wherever the pointer goes, until all buttons are up. */
export interface Gesture {
  handle(event: MouseEvent): void;
  /** Frees what it holds. It may come without a release. */
  stop?(): void;
}

interface ViewCache {
  revision: number;
  tab: Tab;
  arrangement: Arrangement;
  backToFront: readonly Slot[];
  focused: Pane | undefined;
}

export interface MouseServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
  readonly inputHolds: InputHolds;
  readonly plugins: Pick<PluginInstances, "send" | "popoverOf">;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[]): void;
  tell(client: Client, error: unknown): void;
  attachmentOf(client: Client): AttachedClient | undefined;
}

/** The panes that one client's pointer moves over, and the ways to reach them. */
export class MouseContext {
  private cachedView: ViewCache | undefined;

  constructor(
    readonly runtime: MouseServices,
    readonly client: Client,
  ) {}

  get options(): Client["config"]["options"] {
    return this.client.config.options;
  }

  /** Cached until the session changes, since every motion of the pointer needs it. */
  get view(): ViewCache {
    const { session } = this.runtime;
    reconcile(session);
    const { revision } = session;
    // A mobile view also moves when a pane prints.
    if (this.cachedView?.revision === revision && !this.client.mobile) return this.cachedView;
    const tab = activeTab(session, this.client);
    const arrangement = arrangeFor(session, this.client);
    const focused = focusedPane(session, this.client);
    this.cachedView = { revision, tab, arrangement, backToFront: [...arrangement.slots.values()], focused };
    return this.cachedView;
  }

  slotAt(point: Point): Slot | undefined {
    return this.view.backToFront.findLast(
      (slot) => (slot.shown && contains(slot.rect, point)) || isOnStackRow(slot, point),
    );
  }

  /** Undefined if the pane has closed or gone out of sight. */
  slotOf(pane: Pane): Slot | undefined {
    const slot = this.view.arrangement.slots.get(pane.id);
    return slot?.shown ? slot : undefined;
  }

  /** Undefined for a plugin. */
  screenOf(pane: Pane): PaneScreen | undefined {
    return this.runtime.session.paneRuntime.screenOf(pane);
  }

  /** The screen whose text the mouse selects. A plugin has one only if it has asked for that. */
  selectableScreenOf(pane: Pane): PaneScreen | undefined {
    return this.runtime.session.paneRuntime.screenOf(pane, pane.selectsText ? this.client : undefined);
  }

  act(name: string, pane: Pane, args?: ActionCall["args"]): void {
    this.runtime.run(this.client, [{ name, args: { paneId: pane.id, ...args } }]);
  }

  focus(pane: Pane): void {
    if (pane.selectable && pane !== this.view.focused) this.act("focus-pane-id", pane);
  }

  /** Negative is up. */
  scroll(pane: Pane, rows: number): void {
    for (let count = Math.abs(rows); count > 0; count--) this.act(rows < 0 ? "scroll-up" : "scroll-down", pane);
  }

  /** A pane's screen, if its program has asked for the mouse and the pane is not scrolled. */
  mouseTaker(pane: Pane): PaneScreen | undefined {
    const screen = this.screenOf(pane);
    return screen && screen.terminal.input.mouseTracking !== 0 && screen.scrolledTo === undefined ? screen : undefined;
  }

  /** Sends an event to a pane's program. Returns whether the program has asked for the mouse. */
  forward(slot: Slot, event: MouseEvent): boolean {
    const screen = this.mouseTaker(slot.pane);
    if (!screen) return false;
    const bytes = encodeMouse({ ...event, ...contentCell(slot, event) }, screen.terminal.input, this.client.cellPixels);
    if (bytes) this.runtime.session.paneRuntime.write(slot.pane, bytes);
    return true;
  }

  tellPlugin(pane: Pane, action: PluginMouse["action"], at: Point): void {
    const { session, plugins } = this.runtime;
    const isOpen = pane.id in session.panes || isMobilePart(pane) || pane === DOCKED_SIDEBAR;
    if (isOpen && plugins.send(pane, this.client, { type: "mouse", data: { action, ...at } })) {
      markChanged(session);
    }
  }
}

export function isOnStackRow({ stackRow }: Slot, point: Point): boolean {
  return stackRow !== undefined && contains(stackRow.rect, point);
}

export function isOnContent({ shown, inner }: Slot, point: Point): boolean {
  return shown && contains(inner, point);
}

export function isSameCell(first: Point, second: Point): boolean {
  return first.x === second.x && first.y === second.y;
}

/** The nearest cell of a pane's content. */
export function contentCell({ inner }: Slot, { x, y }: Point): Point {
  return { x: clamp(x - inner.x, 0, inner.columns - 1), y: clamp(y - inner.y, 0, inner.rows - 1) };
}
