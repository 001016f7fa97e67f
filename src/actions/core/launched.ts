import type { Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { allPanes, isSelectable } from "../../session/lookup.ts";
import { awaitLaunches } from "../../session/panes/launches.ts";
import { closePane } from "../../session/panes/panes.ts";
import type { Session } from "../../session/state.ts";

/**
 * Holds a script's answer back until the programs of its new panes have started, so that its next command finds them.
 * If a shell cannot start, its pane closes and the call fails. `firstTerminal` is the number of the first new pane.
 */
export function afterLaunches<Result>(session: Session, firstTerminal: number, result: Result): Eventual<Result> {
  if (session.next.terminal === firstTerminal) return result;
  const panes = session.paneRuntime
    .launchingPanes()
    .filter(({ id }) => Number(id.replace("terminal_", "")) >= firstTerminal);
  if (panes.length === 0) return result;
  return awaitLaunches(session, panes).then((failures) => {
    const [error] = failures.values();
    if (!error) return result;
    // After --close-replaced-pane there may be no other pane, and the session is not to end over this.
    if (allPanes(session).some((pane) => isSelectable(pane) && !failures.has(pane)))
      for (const pane of failures.keys()) if (pane.id in session.panes) closePane(session, pane);
    markChanged(session);
    throw error;
  });
}
