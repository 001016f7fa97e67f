// The clock and the choosers, which are shown in a pane's place and take its keys while its program runs on.

import type { Key } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { Size } from "../../layout/rect.ts";
import type { TmuxClient, TmuxPane, TmuxServer } from "../model.ts";

export interface PaneMode {
  /** As in `pane_mode`. */
  readonly name: string;
  /** Rows of text with SGR sequences. */
  draw(size: Size, client: TmuxClient | undefined): string[];
  press(key: Key, client: TmuxClient | undefined): void;
  /** The event's cell is counted from the pane's top left. */
  point?(event: MouseEvent, client: TmuxClient): void;
  left?(): void;
}

const modes = new WeakMap<TmuxPane, PaneMode>();

export function paneModeOf(pane: TmuxPane): PaneMode | undefined {
  return modes.get(pane);
}

/** With no mode, the pane shows its own screen again. */
export function setPaneMode(server: TmuxServer, pane: TmuxPane, mode: PaneMode | undefined): void {
  const former = modes.get(pane);
  if (mode === former) return;
  if (mode) modes.set(pane, mode);
  else modes.delete(pane);
  former?.left?.();
  server.events.emit({ name: "pane-mode-changed", window: pane.window, pane });
}
