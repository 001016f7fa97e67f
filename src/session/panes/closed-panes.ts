import { UserError } from "../../base/errors.ts";
import type { PaneAddress } from "../../protocol/events.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { Pane, PaneId } from "../model.ts";
import { EVER, endRowOf, linesFrom, type WrittenLine } from "../text/lines.ts";

export const MAX_CLOSED_PANES = 1000;
/** Only the latest keep their text, and only this many cells of it. */
export const MAX_WITH_TEXT = 64;
const KEPT_CELLS = 32_768;

export interface ClosedPane {
  id: PaneId;
  /** That of its `pane_closed` event. */
  mark: number;
  purpose?: string | undefined;
  programKind: string;
  /** Null if it is not known, as when the pane was closed while its program ran. */
  status: number | null;
  /** The session's mark when its program ended. */
  endedAt: number;
  movedTo?: PaneAddress | undefined;
  lines: readonly WrittenLine[];
}

export function paneMoved(id: PaneId, { session, pane_id }: PaneAddress): UserError {
  return new UserError({
    code: "gone",
    message: `Pane ${id} has moved to session "${session}", where it is ${pane_id}.`,
  });
}

export function unknownStatus(id: PaneId): UserError {
  return new UserError({
    code: "gone",
    message: `The program in pane ${id} has gone, and its exit status is not known.`,
  });
}

/** What is remembered of the panes that closed last, for a script that comes to wait for one a moment too late. */
export class ClosedPanes {
  private closed: ClosedPane[] = [];

  /** `mark` is that of the pane's `pane_closed` event. */
  add(
    pane: Pane,
    terminal: Terminal | undefined,
    mark: number,
    ending: Pick<ClosedPane, "status" | "endedAt" | "movedTo">,
  ): void {
    const { closed } = this;
    const lines = terminal
      ? linesFrom(terminal, endRowOf(terminal) - Math.ceil(KEPT_CELLS / terminal.columns), EVER, { join: true })
      : [];
    const { id, attributes, program } = pane;
    const about = { id, mark, purpose: attributes.purpose, programKind: program.kind };
    if (closed.push({ ...about, ...ending, lines }) > MAX_CLOSED_PANES) closed.shift();
    const older = closed.at(-1 - MAX_WITH_TEXT);
    if (older) older.lines = [];
  }

  restore(closed: readonly ClosedPane[]): void {
    this.closed = [...closed];
  }

  after(mark: number): ClosedPane[] {
    return this.closed.slice(this.closed.findLastIndex((pane) => pane.mark <= mark) + 1);
  }

  withPurpose(purpose: string): ClosedPane | undefined {
    return this.closed.findLast((pane) => pane.purpose === purpose);
  }

  find(id: PaneId): ClosedPane | undefined {
    return this.closed.findLast((pane) => pane.id === id);
  }
}
