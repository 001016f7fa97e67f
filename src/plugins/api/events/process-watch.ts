import { focusedPane } from "../../../session/focus/focus.ts";
import type { ProcessInfo } from "../../../session/ports.ts";
import type { Pane, Session } from "../../../session/state.ts";
import { observeUntil } from "../observing.ts";

const LOOK_MS = 100;
/** The later looks find a command that was slow to start and prints nothing. */
const LOOKS_AFTER_OUTPUT = 5;

interface Watch<Fact> {
  read(process: ProcessInfo): Fact | undefined;
  /** What is no news of a pane that opens later. */
  atStart?(pane: Pane): Fact;
  emit(news: Fact & { paneId: string; focusedClients: number[] }): void;
}

/** Tells when a fact about a terminal's processes changes. Only output starts it looking, so a quiet session has no timer. */
export function watchProcesses<Fact extends object>(session: Session, signal: AbortSignal, watch: Watch<Fact>): void {
  const known = new WeakMap<Pane, Fact | undefined>();
  const looksLeft = new Map<Pane, number>();
  let cancel: (() => void) | undefined;

  const factOf = (pane: Pane): Fact | undefined => {
    const process = session.processes.inspect(pane);
    return process && watch.read(process);
  };
  const compare = (pane: Pane): void => {
    const fact = factOf(pane);
    if (!fact || Bun.deepEquals(fact, known.get(pane) ?? watch.atStart?.(pane))) return;
    known.set(pane, fact);
    const focusing = session.clients.filter((client) => focusedPane(session, client) === pane);
    watch.emit({ ...fact, paneId: pane.id, focusedClients: focusing.map(({ id }) => id) });
  };
  const look = (): void => {
    cancel = undefined;
    for (const [pane, left] of looksLeft) {
      if (left > 1) looksLeft.set(pane, left - 1);
      else looksLeft.delete(pane);
      compare(pane);
    }
    if (looksLeft.size > 0) cancel ??= session.scheduler.after(LOOK_MS, look);
  };

  for (const pane of Object.values(session.panes)) known.set(pane, factOf(pane));
  observeUntil(session, signal, (event) => {
    if (event.type !== "output" && event.type !== "started") return;
    looksLeft.set(event.pane, LOOKS_AFTER_OUTPUT);
    cancel ??= session.scheduler.after(LOOK_MS, look);
  });
  signal.addEventListener("abort", () => {
    looksLeft.clear();
    cancel?.();
  });
}
