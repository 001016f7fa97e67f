// Rebuilds a pane's terminal after a crash, from what screen-checkpoints.ts has kept.

import { UserError } from "../../base/errors.ts";
import type { Size } from "../../layout/rect.ts";
import type { TerminalRules } from "../../vt/callbacks.ts";
import { DRAWING_ONLY } from "../../vt/inert.ts";
import { SnapshotReader } from "../../vt/snapshot/container.ts";
import { readSaved } from "../../vt/snapshot/saved.ts";
import { Terminal } from "../../vt/terminal.ts";
import { createInertScreen } from "../panes/inert-screen.ts";
import type { LogEntry, OutputLog } from "./output-log.ts";
import type { PaneMemory } from "./pane-memory.ts";

export interface RecoveredScreen {
  snapshot: Uint8Array;
  /** Descriptions of what the crash lost, to be shown in the pane. */
  losses: string[];
}

interface ScreenSetup {
  memory: PaneMemory;
  /** The size to use if there is no snapshot. */
  size: Size;
  historyLimit: number;
  rules?: TerminalRules | undefined;
}

/** Returns the output logged after this snapshot, or undefined if the log is incomplete. */
function outputSince(snapshot: Uint8Array, log: OutputLog): LogEntry[] | undefined {
  const { stamp } = readSaved(new SnapshotReader(snapshot).document).plain;
  // The server died between taking the snapshot and restarting the log.
  if (log.snapshotStamp > 0 && log.snapshotStamp < stamp) return [];
  return log.snapshotStamp === stamp && !log.isBroken ? log.entries() : undefined;
}

function rebuild(
  snapshot: Uint8Array,
  output: LogEntry[] | undefined,
  { memory, historyLimit, rules }: ScreenSetup,
): RecoveredScreen {
  // Replaying the output must not ring bells or answer queries a second time.
  const callbacks = { ...DRAWING_ONLY, rules: () => rules };
  const options = { callbacks, historyLimit, historyStore: memory, keepsNewerHistory: !output };
  const terminal = Terminal.restore(snapshot, options);
  for (const { stamp, bytes } of output ?? []) {
    terminal.stamp = Math.max(terminal.stamp, stamp);
    terminal.write(bytes);
  }
  const { log } = memory;
  const lostOutput = !output || log.wasReading || terminal.hasLostHistory;
  const losses = [lostOutput && "some output", log.hadPictures && "pictures", log.hadInput && "unread input"];
  return { snapshot: terminal.snapshot({ isLight: true }), losses: losses.filter((loss) => loss !== false) };
}

/** Without a snapshot that can be read, only the history comes back. */
export function recoverScreen(snapshot: Uint8Array | undefined, setup: ScreenSetup): RecoveredScreen {
  try {
    if (snapshot) return rebuild(snapshot, outputSince(snapshot, setup.memory.log), setup);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return rebuild(createInertScreen(setup.size).terminal.snapshot(), undefined, setup);
}

/** Writes a line into the pane, where the loss was. */
export function showLosses(terminal: Terminal, losses: readonly string[]): void {
  if (losses.length === 0) return;
  // CAN ends a sequence of which only the start has survived.
  const start = `\x18${terminal.cursor.column > 0 ? "\r\n" : ""}\x1b[0;7m`;
  terminal.writeText(`${start}[girih: lost in a crash: ${losses.join(", ")}]\x1b[m\r\n`);
}
