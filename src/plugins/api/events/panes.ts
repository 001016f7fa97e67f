import { defineEvent, type EventDeclaration } from "../define.ts";
import { observeUntil } from "../observing.ts";
import { bool, int, list, message, only, optional, text, uint } from "../shape.ts";
import { pairs, paneId, terminalId } from "../shapes.ts";
import { watchProcesses } from "./process-watch.ts";

const permission = "ReadApplicationState";

type Wire = EventDeclaration["wire"];
type OwnPane = { paneId: string; context: Readonly<Record<string, string>> };

function started(wire: Wire, contextField: number, summary: string): EventDeclaration<OwnPane> {
  const payload = message({ paneId: [1, terminalId], context: [contextField, pairs] });
  return defineEvent({ summary, permission, wire, payload, since: 41 });
}

function exited(wire: Wire, summary: string): EventDeclaration<OwnPane & { exitCode?: number | undefined }> {
  const payload = message({ paneId: [1, terminalId], exitCode: [2, optional(int)], context: [3, pairs] });
  return defineEvent({ summary, permission, wire, payload, since: 41 });
}

export const CommandPaneOpened = started([19, 16], 2, "A command pane that this plugin asked for has opened.");
export const CommandPaneReRun = started([24, 21], 3, "The command in a pane that this plugin opened runs again.");
export const CommandPaneExited = exited([20, 17], "The command in a pane that this plugin opened has ended.");
export const EditPaneOpened = started([22, 19], 2, "An editor that this plugin asked for has opened.");
export const EditPaneExited = exited([23, 20], "An editor that this plugin opened has ended.");

export const PaneClosed = defineEvent({
  summary: "A pane has closed.",
  permission,
  wire: [21, 18],
  payload: only(1, paneId),
  since: 41,
  watch({ session }, emit, signal) {
    observeUntil(session, signal, (event) => {
      if (event.type === "closing") emit(event.pane.id);
    });
  },
});

export const CwdChanged = defineEvent({
  summary: "A terminal's first process has changed its directory.",
  permission,
  wire: [39, 33],
  payload: message({ paneId: [1, paneId], cwd: [2, text], focusedClients: [3, list(uint)] }),
  since: 44,
  watch: ({ session }, emit, signal) =>
    watchProcesses<{ cwd: string }>(session, signal, {
      read: ({ cwd }) => (cwd === undefined ? undefined : { cwd }),
      atStart: ({ cwd }) => ({ cwd }),
      emit,
    }),
});

export const CommandChanged = defineEvent({
  summary: "Another program has a terminal. `isForeground` is false when that is the pane's first process.",
  permission,
  wire: [45, 39],
  payload: message({
    paneId: [1, paneId],
    command: [2, list(text)],
    isForeground: [3, bool],
    focusedClients: [4, list(uint)],
  }),
  since: 44,
  watch: ({ session }, emit, signal) =>
    watchProcesses<{ command: readonly string[]; isForeground: boolean }>(session, signal, {
      read: ({ foreground, foregroundPid, pid }) =>
        foreground && { command: foreground, isForeground: foregroundPid !== pid },
      emit,
    }),
});
