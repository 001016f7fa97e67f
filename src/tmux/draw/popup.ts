// A popup of tmux's is one of girih's, which the adapter places and frames.

import type { PaneSpec } from "../../config/layouts/layout.ts";
import type { InputEvent } from "../../input/decoder.ts";
import { encodeKey } from "../../input/encode-key.ts";
import { contains, type Rect } from "../../layout/rect.ts";
import type { Ending } from "../../session/adapter.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { typeInto } from "../../session/focus/typing.ts";
import { showPopup as bringPopup, openPopup, startPopup } from "../../session/panes/popups.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { act } from "../act.ts";
import { keyNameOf } from "../keys/names.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { ttyColour } from "../styles/colour.ts";
import { type BoxLooks, drawBox } from "./box.ts";
import { closeOverlay, type Overlay, openOverlay, overlayOf, type Painting, paintingOf } from "./overlay.ts";
import { leftEdge, overlayViewport } from "./viewport.ts";
import { usualCursor } from "./window.ts";

export interface PopupSettings extends BoxLooks {
  title: string;
  closesOn: "key" | "success" | "exit";
  /** Once its program has ended, any key closes it, and not only Escape or `C-c`. */
  takesAnyKey: boolean;
}

/** What a shell gives for a program that SIGHUP ended. */
const HUNG_UP = 129;

const byPane = new WeakMap<Pane, Popup>();

export class Popup implements Overlay {
  private status: number | undefined;
  /** Its client has gone to another girih session, and it runs on as one of girih's own popups. */
  private isLeftBehind = false;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    private readonly home: Session,
    private readonly pane: Pane,
    private readonly wanted: Rect,
    public settings: PopupSettings,
    private readonly ended: (status: number) => void,
  ) {
    this.unsubscribe = home.events.subscribe((event) => {
      if (event.type === "pane_closed" && event.pane === pane) this.close();
      if (event.type === "session_changed" && overlayOf(client, "box") === this && !this.hasKeys) this.follow();
    });
  }

  get paneDefaults(): Pick<ScenePane, "defaultColors" | "defaultCursor"> {
    const { foreground, background } = this.settings.look;
    return {
      defaultColors: { foreground: ttyColour(foreground), background: ttyColour(background) },
      defaultCursor: usualCursor(this.server),
    };
  }

  get inner(): Rect {
    return innerOf(this.rect, this.settings);
  }

  /** It gives way to a terminal that has shrunk. */
  private get rect(): Rect {
    const { wanted } = this;
    const room = overlayViewport(this.server, this.client)?.size ?? wanted;
    const [columns, rows] = [Math.min(wanted.columns, room.columns), Math.min(wanted.rows, room.rows)];
    return { x: Math.min(wanted.x, room.columns - columns), y: Math.min(wanted.y, room.rows - rows), columns, rows };
  }

  private get isInSight(): boolean {
    const { viewer } = this.client;
    return viewer?.home === this.home && focusedPane(this.home, viewer.client) === this.pane;
  }

  /** A control client sees no popup, and types into it by `send-keys -K`. */
  private get hasKeys(): boolean {
    return this.client.isControl || this.isInSight;
  }

  draw(): Painting[] {
    const { rect, settings } = this;
    if (!this.isInSight || settings.lines === "none" || rect.columns < 3 || rect.rows < 3) return [];
    return [paintingOf(rect.x, rect.y, drawBox(settings, rect, settings.title))];
  }

  take(event: InputEvent): boolean {
    if (!this.hasKeys) return false;
    if (event.type === "mouse")
      return !contains(this.inner, { ...event.mouse, x: event.mouse.x - leftEdge(this.server, this.client) });
    if (this.status === undefined) {
      if (!this.client.isControl || event.type !== "key") return false;
      typeInto(this.home, this.pane, (modes) => encodeKey(event.key, modes));
      return true;
    }
    const name = event.type === "key" && event.key.action !== "release" ? keyNameOf(event.key) : undefined;
    if (name === "Escape" || name === "C-c" || (name && this.settings.takesAnyKey)) this.close();
    return true;
  }

  /** girih shows no cursor in a pane whose program has ended. */
  get endedPane(): Pane | undefined {
    return this.status !== undefined && this.isInSight ? this.pane : undefined;
  }

  programEnded(status: number): void {
    this.status = status;
    this.pane.held = { status };
    const { closesOn } = this.settings;
    if (closesOn === "exit" || (closesOn === "success" && status === 0)) this.close();
    markChanged(this.home);
  }

  closed(): void {
    this.unsubscribe();
    if (!this.isLeftBehind) this.closePane();
    else byPane.delete(this.pane);
    this.ended(this.status ?? (this.isLeftBehind ? 0 : HUNG_UP));
  }

  /** A script has changed the client's window. A program that has done that may have more to do, so it is not ended. */
  private follow(): void {
    const { home, pane } = this;
    const { viewer } = this.client;
    if (viewer?.home === home && home.clients.includes(viewer.client)) {
      bringPopup(home, viewer.client, pane);
      markChanged(home);
    } else {
      this.isLeftBehind = this.status === undefined && this.client.session !== undefined;
      this.close();
    }
  }

  private closePane(): void {
    const { home, pane } = this;
    if (home.panes[pane.id] === pane) void act(home, "close-pane", { paneId: pane.id });
  }

  private close(): void {
    if (overlayOf(this.client, "box") === this) closeOverlay(this.client, "box");
  }
}

function innerOf(rect: Rect, { lines }: PopupSettings): Rect {
  const { x, y, columns, rows } = rect;
  return lines === "none" || columns < 3 || rows < 3
    ? rect
    : { x: x + 1, y: y + 1, columns: columns - 2, rows: rows - 2 };
}

/** The cells of the popup whose program is being started, which has no `Popup` yet. */
const opening = new WeakMap<Session, Rect>();

/** Returns whether the pane is a popup of tmux's. As in tmux, a signal's number stands for the status. */
export function endPopup(pane: Pane, status: number | null, { signal }: Ending): boolean {
  byPane.get(pane)?.programEnded(signal ?? status ?? 1);
  return byPane.has(pane);
}

export function popupRect(home: Session, pane: Pane): Rect | undefined {
  return byPane.get(pane)?.inner ?? opening.get(home);
}

/** Resolves, when it has closed, with its program's exit status. */
export function showPopup(
  server: TmuxServer,
  client: TmuxClient,
  spec: PaneSpec,
  rect: Rect,
  settings: PopupSettings,
): Promise<number> {
  const { viewer } = client;
  const { window } = client.session!.current;
  const { home } = viewer ?? window;
  const { promise, resolve } = Promise.withResolvers<number>();
  // After a crash it goes on as one of girih's own, in the same place.
  const geometry = {
    x: { cells: rect.x },
    y: { cells: rect.y },
    width: { cells: rect.columns },
    height: { cells: rect.rows },
  };
  opening.set(home, innerOf(rect, settings));
  try {
    const pane = viewer
      ? openPopup(home, viewer.client, spec, { geometry, over: focusedPane(home, viewer.client)?.id }, "/")
      : startPopup(home, window.tab, spec, { geometry, over: window.active.pane.id }, "/");
    markChanged(home);
    const popup = new Popup(server, client, home, pane, rect, settings, resolve);
    byPane.set(pane, popup);
    openOverlay(client, "box", popup);
  } finally {
    opening.delete(home);
  }
  return promise;
}
