import { EVER, endRowOf, linesFrom, type WrittenLine } from "./lines.ts";
import type { Pane, PaneId, Session } from "./state.ts";

const MAX_CLOSED_PANES = 1000;
/** Only the latest keep their text, and only this many cells of it. */
const MAX_WITH_TEXT = 64;
const KEPT_CELLS = 32_768;

export interface ClosedPane {
  id: PaneId;
  purpose: string | undefined;
  /** Null if it is not known, as when the pane was closed while its program ran. */
  status: number | null;
  /** The session's mark when its program ended. */
  endedAt: number;
  lines: readonly WrittenLine[];
}

/** What is remembered of the panes that closed last, for a script that comes to wait for one a moment too late. */
export class ClosedPanes {
  private readonly closed: ClosedPane[] = [];

  add(session: Session, pane: Pane, ending: Pick<ClosedPane, "status" | "endedAt">): void {
    const { closed } = this;
    const terminal = session.host.screenOf(pane)?.terminal;
    const lines = terminal
      ? linesFrom(terminal, endRowOf(terminal) - Math.ceil(KEPT_CELLS / terminal.columns), EVER, { join: true })
      : [];
    if (closed.push({ id: pane.id, purpose: pane.attributes.purpose, ...ending, lines }) > MAX_CLOSED_PANES)
      closed.shift();
    const older = closed.at(-1 - MAX_WITH_TEXT);
    if (older) older.lines = [];
  }

  withPurpose(purpose: string): ClosedPane | undefined {
    return this.closed.findLast((pane) => pane.purpose === purpose);
  }

  find(id: PaneId): ClosedPane | undefined {
    return this.closed.findLast((pane) => pane.id === id);
  }
}
