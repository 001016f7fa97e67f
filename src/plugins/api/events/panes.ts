import { bool, int, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import type { ProcessInfo } from "../../../session/ports.ts";
import type { Pane, Session } from "../../../session/state.ts";
import { defineEvent, type EventDeclaration } from "../define.ts";
import { observeUntil } from "../observing.ts";
import { pairs, paneId, terminalId } from "../shapes.ts";

const permission = "ReadApplicationState";

type OwnPane = { paneId: string; context: Readonly<Record<string, string>> };

function started(contextField: number, summary: string): EventDeclaration<OwnPane> {
  const payload = message({ paneId: [1, terminalId], context: [contextField, pairs] });
  return defineEvent({ summary, permission, payload });
}

function exited(summary: string): EventDeclaration<OwnPane & { exitCode?: number | undefined }> {
  const payload = message({ paneId: [1, terminalId], exitCode: [2, optional(int)], context: [3, pairs] });
  return defineEvent({ summary, permission, payload });
}

export const CommandPaneOpened = started(2, "A command pane that this plugin asked for has opened.");
export const CommandPaneReRun = started(3, "The command in a pane that this plugin opened runs again.");
export const CommandPaneExited = exited("The command in a pane that this plugin opened has ended.");
export const EditPaneOpened = started(2, "An editor that this plugin asked for has opened.");
export const EditPaneExited = exited("An editor that this plugin opened has ended.");

export const PaneClosed = defineEvent({
  summary: "A pane has closed.",
  permission,
  payload: only(1, paneId),
  watch({ session }, emit, signal) {
    observeUntil(session, signal, (event) => {
      if (event.type === "pane_closed") emit(event.pane.id);
    });
  },
});

interface ProcessFact<Fact> {
  read(process: ProcessInfo): Fact | undefined;
  /** Its value for a pane that opens later, which is then not reported as a change. */
  atStart?(pane: Pane): Fact;
  emit(change: Fact & { paneId: string; focusedClients: number[] }): void;
}

/** Reports each change in one fact about a terminal's processes. */
function followFact<Fact extends object>(session: Session, signal: AbortSignal, fact: ProcessFact<Fact>): void {
  const known = new WeakMap<Pane, Fact | undefined>();
  for (const pane of Object.values(session.panes)) {
    const process = session.processes.inspect(pane);
    known.set(pane, process && fact.read(process));
  }
  observeUntil(session, signal, (event) => {
    if (event.type !== "pane_inspected") return;
    const { pane, process } = event;
    const value = fact.read(process);
    if (!value || Bun.deepEquals(value, known.get(pane) ?? fact.atStart?.(pane))) return;
    known.set(pane, value);
    const focusing = session.clients.filter((client) => focusedPane(session, client) === pane);
    fact.emit({ ...value, paneId: pane.id, focusedClients: focusing.map(({ id }) => id) });
  });
}

export const CwdChanged = defineEvent({
  summary: "A terminal's first process has changed its directory.",
  permission,
  payload: message({ paneId: [1, paneId], cwd: [2, text], focusedClients: [3, list(uint)] }),
  watch: ({ session }, emit, signal) =>
    followFact<{ cwd: string }>(session, signal, {
      read: ({ cwd }) => (cwd === undefined ? undefined : { cwd }),
      atStart: ({ cwd }) => ({ cwd }),
      emit,
    }),
});

export const CommandChanged = defineEvent({
  summary: "A pane's foreground program has changed. `isForeground` is false if it is the pane's first process.",
  permission,
  payload: message({
    paneId: [1, paneId],
    command: [2, list(text)],
    isForeground: [3, bool],
    focusedClients: [4, list(uint)],
  }),
  watch: ({ session }, emit, signal) =>
    followFact<{ command: readonly string[]; isForeground: boolean }>(session, signal, {
      read: ({ foreground, foregroundPid, pid }) =>
        foreground && { command: foreground, isForeground: foregroundPid !== pid },
      emit,
    }),
});
