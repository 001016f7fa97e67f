// Turns a client's mouse events into tmux's mouse keys.

import type { MouseButton, MouseEvent } from "../../input/mouse.ts";
import { contains, type Point } from "../../layout/rect.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import { reconcile } from "../../session/reconcile.ts";
import { type StatusPlace, statusAt } from "../draw/status.ts";
import { viewportOf } from "../draw/viewport.ts";
import { linkAt, locate, paneFor, targetOf } from "../lookup.ts";
import type { Drag, MouseState, Target, TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { liveScreen } from "./copy/mode.ts";
import { placeIn } from "./copy/scrollbar.ts";
import { type MousePlace, withModifiers } from "./names.ts";
import { sendMouse } from "./send.ts";

/** The longest pause between the clicks of a double or a triple one. */
const CLICK_MS = 300;
const BUTTON_NUMBERS: Readonly<Partial<Record<MouseButton, number>>> = {
  left: 1,
  middle: 2,
  right: 3,
  back: 8,
  forward: 9,
  button10: 10,
  button11: 11,
};
const WHEEL_EVENTS: Readonly<Partial<Record<MouseButton, string>>> = {
  up: "WheelUp",
  down: "WheelDown",
  left: "MouseDown6",
  right: "MouseDown7",
};

interface Spot extends Pick<MouseState, "target" | "status" | "corner"> {
  place: MousePlace;
  /** Where the window's corner is on the client's screen. */
  origin: Point;
}

/** A button that is down. */
interface Press {
  spot: Spot;
  button: MouseButton;
  last: Point;
  isDragging: boolean;
  drag?: Drag;
}

/** Whether a client's terminal is to report the mouse. While it does not, the terminal's own selection works. */
export function wantsMouse(server: TmuxServer, { session, viewer }: TmuxClient): boolean {
  if (!session || !viewer || option(server, "mouse", session)) return true;
  const pane = focusedPane(viewer.home, viewer.client);
  const screen = pane && viewer.home.paneRuntime.screenOf(pane);
  return screen !== undefined && screen.terminal.input.mouseTracking !== 0;
}

function rangeTarget(server: TmuxServer, here: Target, { range }: StatusPlace): Partial<Target> {
  const id = Number(range?.argument.replace(/^[$%]/, ""));
  const session = range?.type === "session" ? server.sessions.get(id) : here.session;
  const pane = range?.type === "pane" ? server.panes.get(id) : undefined;
  if (pane) return (pane.window === here.window ? targetOf(here.link, pane) : locate(pane)) ?? {};
  const link = range?.type === "window" ? linkAt(here.session, id) : session?.current;
  return link ? targetOf(link) : {};
}

export class MouseKeys {
  /** `girih` is a press on something of girih's own, such as its sidebar. */
  private press: Press | "girih" | undefined;
  private clicks: { count: number; name: string; mouse: MouseState } | undefined;
  private readonly clickTimer: Timer;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    /** Runs what a mouse key is bound to. Returns false if it has no binding. */
    private readonly pressKey: (name: string, mouse: MouseState) => boolean,
  ) {
    // A second click is a double one only when no third has followed.
    this.clickTimer = server.host.loop.timer(() => {
      const { clicks } = this;
      this.clicks = undefined;
      if (clicks?.count === 2 && client.session)
        pressKey(clicks.name.replace("MouseDown", "DoubleClick"), { ...clicks.mouse, isEcho: true });
    });
  }

  /** Returns false for an event that is girih's own. */
  handle(event: MouseEvent): boolean {
    const { action, button } = event;
    const { press } = this;
    const isHover = action === "move" && button === "none";
    if (action === "release" || action === "press" || isHover) this.press = undefined;
    if (press === "girih" && action !== "press" && !isHover) return false;
    if (press && press !== "girih" && action !== "wheel") {
      if (action === "move" && !isHover) this.drag(press, event);
      else if (press.isDragging) this.endDrag(press, { ...event, action: "release", button: press.button });
      if (action === "move" ? !isHover : action === "release" && press.isDragging) return true;
    }
    const spot = this.spotAt(event);
    if (spot === "girih" && action === "press") this.press = spot;
    if (spot === "girih" || !spot) return !spot;
    const mouse = this.stateOf(spot, event, event);
    if (action === "press") {
      this.press = { spot, button, last: event, isDragging: false };
      this.click(spot, mouse);
    } else if (action === "release") {
      const released = button === "none" && typeof press === "object" ? press.button : button;
      this.fire(`MouseUp${BUTTON_NUMBERS[released] ?? 1}`, spot, mouse);
    } else {
      this.fire(action === "wheel" ? WHEEL_EVENTS[button] : undefined, spot, mouse);
    }
    return true;
  }

  private click(spot: Spot, mouse: MouseState): void {
    const { event, target } = mouse;
    const number = BUTTON_NUMBERS[event.button];
    const name = withModifiers(`MouseDown${number}${spot.place}`, event.modifiers);
    const { clicks } = this;
    const goesOn = clicks?.name === name && clicks.mouse.target.pane === target.pane && clicks.count < 3;
    const count = goesOn ? clicks.count + 1 : 1;
    this.clicks = { count, name, mouse };
    this.clickTimer.setIn(CLICK_MS);
    this.fire(`${["MouseDown", "SecondClick", "TripleClick"][count - 1]}${number}`, spot, mouse);
  }

  private drag(press: Press, event: MouseEvent): void {
    if (event.x === press.last.x && event.y === press.last.y) return;
    const mouse = this.stateOf(press.spot, event, press.last, press);
    press.last = event;
    press.isDragging = true;
    this.clicks = undefined;
    if (press.drag) press.drag.move(mouse);
    else this.fire(`MouseDrag${BUTTON_NUMBERS[press.button]}`, press.spot, mouse);
  }

  private endDrag(press: Press, event: MouseEvent): void {
    press.drag?.end?.();
    this.fire(`MouseDragEnd${BUTTON_NUMBERS[press.button]}`, press.spot, this.stateOf(press.spot, event, press.last));
  }

  /** What has no binding goes to the program under the pointer. */
  private fire(name: string | undefined, { place }: Spot, mouse: MouseState): void {
    const { server, client } = this;
    const isBindable = name !== undefined && option(server, "mouse", client.session);
    if (isBindable && this.pressKey(withModifiers(name + place, mouse.event.modifiers), mouse)) return;
    const { pane } = mouse.target;
    if (place === "Pane" && pane && server.panes.has(pane.id) && !client.flags.has("read-only"))
      sendMouse(pane, mouse, client);
  }

  private stateOf({ target, status, corner, origin }: Spot, event: MouseEvent, from: Point, press?: Press): MouseState {
    const inWindow = ({ x, y }: Point): Point => ({ x: x - origin.x, y: y - origin.y });
    return {
      target,
      status,
      event,
      at: inWindow(event),
      from: inWindow(from),
      corner,
      follow(drag): void {
        if (press) press.drag = drag;
      },
    };
  }

  private spotAt(point: Point): Spot | "girih" | undefined {
    const { server, client } = this;
    const { home, client: own } = client.viewer!;
    reconcile(home);
    const here = targetOf(client.session!.current);
    const slots = [...arrangeFor(home, own).slots.values()].filter(({ shown }) => shown);
    const tiles = slots.flatMap(({ pane: shown, inner, floating }) => {
      const pane = floating || shown.popup ? undefined : paneFor(server, shown);
      return pane && liveScreen(pane) ? { pane, inner } : [];
    });
    const { size, area, offset } = viewportOf(server, client)!;
    const origin = { x: own.size.columns - size.columns - offset.x, y: area.y - offset.y };
    const status = statusAt(server, client, point);
    if (status) {
      const kind = status.range?.type;
      const place =
        kind === "left" ? "StatusLeft" : kind === "right" ? "StatusRight" : kind ? "Status" : "StatusDefault";
      return { place, status, target: rangeTarget(server, here, status), origin, corner: { x: 0, y: 0 } };
    }
    const front = slots.findLast(({ rect }) => contains(rect, point));
    if (front && !tiles.some(({ inner }) => inner === front.inner)) return "girih";
    // A border belongs to the pane above it or on its left.
    for (const [before, after] of [[0, 0] as const, [0, 1] as const, [1, 1] as const]) {
      const tile = tiles.find(({ inner: { x, y, columns, rows } }) =>
        contains({ x, y: y - before, columns: columns + after, rows: rows + before + after }, point),
      );
      if (!tile) continue;
      const corner = { x: tile.inner.x - origin.x, y: tile.inner.y - origin.y };
      const cell = { x: point.x - tile.inner.x, y: point.y - tile.inner.y };
      return {
        place: after ? "Border" : placeIn(server, tile.pane, cell),
        target: targetOf(here.link, tile.pane),
        origin,
        corner,
      };
    }
    return undefined;
  }
}
