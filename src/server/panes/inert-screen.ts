import type { Size } from "../../layout/rect.ts";
import { PaneScreen } from "../../session/text/pane-screen.ts";
import { DRAWING_ONLY } from "../../vt/inert.ts";
import { Terminal } from "../../vt/terminal.ts";

export function createInertScreen({ columns, rows }: Size): PaneScreen {
  return new PaneScreen(new Terminal({ columns, rows, historyLimit: 0, callbacks: DRAWING_ONLY }));
}

export function restoreInertScreen(snapshot: Uint8Array): PaneScreen {
  return new PaneScreen(Terminal.restore(snapshot, { historyLimit: 0, callbacks: DRAWING_ONLY }));
}
