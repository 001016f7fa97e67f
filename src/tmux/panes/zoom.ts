// A zoomed pane is girih's fullscreen one.

import { markChanged } from "../../session/changes.ts";
import { toggleFullscreen } from "../../session/panes/panes.ts";
import type { Pane, Tab } from "../../session/state.ts";
import type { TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { selectPane } from "../tree/windows.ts";
import { isZoomed } from "./geometry.ts";

export function unzoom(window: TmuxWindow): void {
  if (!isZoomed(window)) return;
  window.tab.fullscreen = undefined;
  markChanged(window.home);
}

/** It makes the pane the active one. A window's only pane is not zoomed. */
export function zoom(server: TmuxServer, pane: TmuxPane): void {
  const { window } = pane;
  unzoom(window);
  toggleFullscreen(window.home, pane.pane, false);
  selectPane(server, pane);
  markChanged(window.home);
}

/** By the zoom that they last as long as. */
const behindZoom = new WeakMap<object, Pane>();

/** A pane that opens behind a zoomed one has the window's size too, until the window is unzoomed. */
export function zoomInFrontOf(server: TmuxServer, { window, pane }: TmuxPane): void {
  zoom(server, window.active);
  if (window.tab.fullscreen) behindZoom.set(window.tab.fullscreen, pane);
}

export function paneBehindZoom({ fullscreen }: Tab): Pane | undefined {
  return fullscreen && behindZoom.get(fullscreen);
}

/** Makes a change with windows unzoomed. With `keepsZoom`, each that was zoomed then zooms its active pane. */
export function whileUnzoomed(
  server: TmuxServer,
  windows: readonly TmuxWindow[],
  keepsZoom: boolean,
  change: () => void,
): void {
  const zoomed = keepsZoom ? windows.filter(isZoomed) : [];
  windows.forEach(unzoom);
  try {
    change();
  } finally {
    for (const { active } of zoomed) zoom(server, active);
  }
}
