// What lies over a client's view and takes its input: a prompt, and a popup, a menu or the panes' numbers.

import type { InputEvent } from "../../input/decoder.ts";
import type { Rect } from "../../layout/rect.ts";
import type { Pane } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import type { TmuxClient } from "../model.ts";
import { type StyledCell, toSgrText } from "../styles/cells.ts";
import { redraw } from "./redraw.ts";
import type { Viewport } from "./viewport.ts";

export interface Painting {
  rect: Rect;
  /** Text with SGR sequences. */
  rows: string[];
  /** The client's cursor is where the text leaves it. */
  hasCursor?: boolean;
}

export interface Overlay {
  draw(viewport: Viewport): Painting[];
  /** For the pane of a popup. */
  readonly paneDefaults?: Pick<ScenePane, "defaultColors" | "defaultCursor">;
  /** The pane of a popup that keeps the cursor, though its program has ended. */
  readonly endedPane?: Pane | undefined;
  /** Returns whether it took the event. */
  take(event: InputEvent): boolean;
  /** Called once, however it goes. */
  closed(): void;
}

/** A client has at most one overlay in each. */
export type Layer = "prompt" | "box";

const overlays: Record<Layer, WeakMap<TmuxClient, Overlay>> = { prompt: new WeakMap(), box: new WeakMap() };

export function paintingOf(x: number, y: number, rows: readonly (readonly StyledCell[])[]): Painting {
  return { rect: { x, y, columns: rows[0]?.length ?? 0, rows: rows.length }, rows: rows.map(toSgrText) };
}

export function overlayOf(client: TmuxClient, layer: Layer): Overlay | undefined {
  return overlays[layer].get(client);
}

export function closeOverlay(client: TmuxClient, layer: Layer): void {
  const overlay = overlays[layer].get(client);
  if (!overlay) return;
  overlays[layer].delete(client);
  overlay.closed();
  redraw(client);
}

export function openOverlay(client: TmuxClient, layer: Layer, overlay: Overlay): void {
  closeOverlay(client, layer);
  overlays[layer].set(client, overlay);
  redraw(client);
}
