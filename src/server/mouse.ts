import { encodeKey } from "../input/encode-key.ts";
import { encodeMouse, type MouseEvent } from "../input/mouse.ts";
import { contains, type Point } from "../layout/rect.ts";
import type { PluginMouse } from "../plugins/api.ts";
import { arrange, type Slot } from "../session/arrangement.ts";
import { focusedPane } from "../session/focus.ts";
import { activeTab, isPlugin } from "../session/lookup.ts";
import type { Client, Pane, PaneId } from "../session/state.ts";
import type { Server } from "./server.ts";

const WHEEL_ROWS = 3;

/** Routes one client's mouse: to a plugin, to a program that has asked for it, or to focusing and scrolling. */
export class Mouse {
  /** The pane that a button went down in, which gets the drag and the release wherever the pointer goes. */
  private grabbed: PaneId | undefined;
  private hovered: Pane | undefined;

  constructor(
    private readonly server: Server,
    private readonly client: Client,
  ) {}

  handle(event: MouseEvent): void {
    const { session } = this.server;
    const { slots } = arrange(session, activeTab(session, this.client));
    const under = [...slots.values()].findLast((slot) => isUnder(slot, event));
    if (this.hovered && this.hovered !== under?.pane) this.tellPlugin(this.hovered, "leave", { x: 0, y: 0 });
    this.hovered = under && isPlugin(under.pane) ? under.pane : undefined;

    const grabbed = this.grabbed === undefined ? undefined : slots.get(this.grabbed);
    if (event.action === "release") this.grabbed = undefined;
    if (grabbed && (event.action === "move" || event.action === "release")) this.forward(grabbed, event);
    else if (under && event.action === "press") this.press(under, event);
    else if (under && event.action === "wheel") this.wheel(under, event);
    else if (under && event.action === "move" && event.button === "none") this.hover(under, event);
  }

  private press(slot: Slot, event: MouseEvent): void {
    const { server, client } = this;
    server.noteInput(client);
    if (slot.pane.selectable && slot.pane !== focusedPane(server.session, client)) {
      server.run(client, [{ name: "focus-pane-id", args: { paneId: slot.pane.id } }]);
    } else if (!contains(slot.inner, event)) {
      return;
    } else if (isPlugin(slot.pane)) {
      if (event.button === "left") this.tellPlugin(slot.pane, "click", within(slot, event));
    } else if (this.forward(slot, event)) {
      this.grabbed = slot.pane.id;
    }
  }

  private hover(slot: Slot, event: MouseEvent): void {
    if (!contains(slot.inner, event)) return;
    if (isPlugin(slot.pane)) this.tellPlugin(slot.pane, "hover", within(slot, event));
    else if (slot.pane === focusedPane(this.server.session, this.client)) this.forward(slot, event);
  }

  private wheel(slot: Slot, event: MouseEvent): void {
    const { host } = this.server.session;
    if (this.forward(slot, event) || (event.button !== "up" && event.button !== "down")) return;
    const up = event.button === "up";
    const terminal = host.screenOf(slot.pane)?.terminal;
    if (!terminal) {
      this.tellPlugin(slot.pane, up ? "wheel-up" : "wheel-down", within(slot, event));
    } else if (!terminal.alternateScreen) {
      const call = { name: up ? "scroll-up" : "scroll-down", args: { paneId: slot.pane.id } };
      this.server.run(this.client, Array(WHEEL_ROWS).fill(call));
    } else if (terminal.input.alternateScroll) {
      const arrow = encodeKey({ name: up ? "Up" : "Down", modifiers: 0 }, terminal.input);
      host.write(slot.pane, Buffer.concat(Array(WHEEL_ROWS).fill(arrow)));
    }
  }

  /** Returns whether the pane's program has asked for the mouse. */
  private forward(slot: Slot, event: MouseEvent): boolean {
    const { host } = this.server.session;
    const screen = host.screenOf(slot.pane);
    if (!screen || screen.terminal.input.mouseTracking === 0 || screen.scrolledTo !== undefined) return false;
    const bytes = encodeMouse({ ...event, ...within(slot, event) }, screen.terminal.input, this.client.cellPixels);
    if (bytes) host.write(slot.pane, bytes);
    return true;
  }

  private tellPlugin(pane: Pane, action: PluginMouse["action"], at: Point): void {
    const { session, plugins } = this.server;
    if (pane.id in session.panes && plugins.send(pane, this.client, { type: "mouse", data: { action, ...at } })) {
      session.host.changed();
    }
  }
}

function isUnder(slot: Slot, point: Point): boolean {
  return (
    (slot.shown && contains(slot.rect, point)) || (slot.stackRow !== undefined && contains(slot.stackRow.rect, point))
  );
}

/** The nearest cell of a pane's content. */
function within({ inner }: Slot, { x, y }: Point): Point {
  const clamp = (value: number, size: number): number => Math.max(0, Math.min(size - 1, value));
  return { x: clamp(x - inner.x, inner.columns), y: clamp(y - inner.y, inner.rows) };
}
