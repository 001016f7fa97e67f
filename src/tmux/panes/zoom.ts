// A zoomed pane is girih's fullscreen one.

import { markChanged } from "../../session/changes.ts";
import { toggleFullscreen } from "../../session/panes/panes.ts";
import type { TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { selectPane } from "../tree/windows.ts";
import { isZoomed } from "./geometry.ts";
import { updateWindow } from "./layout.ts";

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

/** A pane that opens behind a zoomed one has the window's size too, until the window is unzoomed. */
export function zoomInFrontOf(server: TmuxServer, { window, pane }: TmuxPane): void {
  zoom(server, window.active);
  if (window.tab.fullscreen) window.tab.fullscreen.behind = pane.id;
}

/** Makes a change with windows unzoomed. With `keepsZoom`, each that was zoomed then zooms its active pane. */
export function whileUnzoomed(
  server: TmuxServer,
  windows: readonly TmuxWindow[],
  keepsZoom: boolean,
  change: () => void,
): void {
  const zoomed = windows.filter(isZoomed);
  for (const window of zoomed) {
    unzoom(window);
    updateWindow(server, window);
  }
  try {
    change();
  } finally {
    if (keepsZoom) for (const { active } of zoomed) zoom(server, active);
  }
}
