import { version } from "../../../package.json";
import type { Size } from "../../layout/rect.ts";
import { PaneScreen } from "../../session/text/pane-screen.ts";
import type { TerminalCallbacks } from "../../vt/callbacks.ts";
import { Terminal } from "../../vt/terminal.ts";

function nothing(): undefined {
  return undefined;
}

/** For screens with no program behind them. What a plugin prints can only draw: it gets no replies, and reaches neither the clipboard nor the bell. */
export const DRAWING_ONLY: TerminalCallbacks = {
  version,
  reply: nothing,
  bell: nothing,
  titleChanged: nothing,
  directoryChanged: nothing,
  copy: nothing,
  cellPixels: nothing,
  knownColor: nothing,
};

export function createInertScreen({ columns, rows }: Size): PaneScreen {
  return new PaneScreen(new Terminal({ columns, rows, historyLimit: 0, callbacks: DRAWING_ONLY }));
}

export function restoreInertScreen(snapshot: Uint8Array): PaneScreen {
  return new PaneScreen(Terminal.restore(snapshot, { historyLimit: 0, callbacks: DRAWING_ONLY }));
}
