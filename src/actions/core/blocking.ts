// `--blocking` and `--block-until-exit*`: waiting for the command of a pane that an action has opened.

import { UserError } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { integer, nullable, optional, record, text } from "../../base/shape.ts";
import type { Json } from "../../protocol/action-call.ts";
import type { PaneAddress } from "../../protocol/events.ts";
import { notResumable, readCursor } from "../../session/events/cursor.ts";
import { paneMoved, unknownStatus } from "../../session/panes/closed-panes.ts";
import type { Pane } from "../../session/state.ts";
import { type Arg, arg } from "./arg.ts";
import type { Context, ResumedContext } from "./define.ts";

/** Each flag waits for a run whose status it accepts, or else until the pane closes. */
const CONDITIONS = {
  blocking: { until: "the pane closes", accepts: () => false },
  blockUntilExit: { until: "the command ends", accepts: () => true },
  blockUntilExitSuccess: { until: "a run of the command succeeds", accepts: (status) => status === 0 },
  blockUntilExitFailure: { until: "a run of the command fails", accepts: (status) => status !== 0 },
} satisfies Record<string, { until: string; accepts(status: number): boolean }>;

type Flag = keyof typeof CONDITIONS;
export type Blocking = Partial<Record<Flag, boolean | undefined>>;

export const BLOCKING_FLAGS = Object.keys(CONDITIONS) as Flag[];

export function blockingArgs<Name extends Flag>(
  names: readonly Name[],
  needs?: readonly string[],
): Record<Name, Arg<boolean | undefined>> {
  const entries = names.map((name) => {
    const help = `Wait until ${CONDITIONS[name].until}, and exit with the command's status`;
    return [name, arg.flag({ excludes: names.filter((other) => other !== name), needs, help })];
  });
  return Object.fromEntries(entries);
}

/** `exit_status` is there if the action waited for it. */
export type Opened = { tab_id: number; pane_id: string; uid: string; exit_status?: number };

/** The runs that ended by `mark` have been heard of. `last` is the status of the latest, or null if that is not known. */
type RunCursor = { opened: Opened; programKind: string; mark: number; last?: number | null | undefined };

const runCursor = record<RunCursor>({
  opened: record<Opened>({ tab_id: integer, pane_id: text, uid: text, exit_status: optional(integer) }),
  programKind: text,
  mark: integer,
  last: optional(nullable(integer)),
});

/** Follows the runs of a pane's command until one has a status that the flag accepts, or the pane closes. */
class BlockingRun {
  readonly outcome = Promise.withResolvers<Opened>();
  private readonly stopObserving: () => void;
  private isOver = false;

  constructor(
    private readonly context: Context,
    private readonly flag: Flag,
    private readonly cursor: RunCursor,
  ) {
    this.stopObserving = context.session.events.subscribe((event) => {
      if (event.type !== "pane_exited" && event.type !== "pane_closed" && event.type !== "pane_started") return;
      if (event.pane.id !== cursor.opened.pane_id) return;
      if (event.type === "pane_closed") return this.finish(event.movedTo);
      // A shell that the user has dropped to is not the command.
      if (event.pane.program.kind !== cursor.programKind) return;
      if (event.type === "pane_started") this.restarted();
      else this.ended(event.status, cursor.last === undefined && event.failure !== undefined);
    });
    context.exchange?.signal.addEventListener("abort", () => this.finish(), { once: true });
  }

  /** Goes through what has happened since the cursor was given out. */
  catchUp(): void {
    const { session } = this.context;
    const { opened, programKind, mark } = this.cursor;
    const { eventLog: log, closedPanes: closed } = session;
    const [pane, gone] = [session.panes[opened.pane_id], closed.find(opened.pane_id)];
    const statuses = log
      .after(mark)
      .flatMap(({ body }) =>
        body.event === "pane_exited" && body.pane_id === opened.pane_id ? [body.exit_status] : [],
      );
    const isSameProgram = (pane?.program.kind ?? gone?.programKind) === programKind;
    if (!isSameProgram && gone && gone.status !== null) statuses.pop();
    // The log may not reach back far enough.
    if (isSameProgram && typeof pane?.held === "object") statuses.push(pane.held.status);
    if (isSameProgram && gone && gone.status !== null) statuses.push(gone.status);
    if (!pane && !gone) statuses.push(null);
    for (const status of statuses) this.ended(status);
    if (!pane) this.finish(gone?.movedTo);
  }

  /** An earlier run's success says nothing of this one, which may be closed before it ends. */
  private restarted(): void {
    if (this.cursor.last !== 0) return;
    this.cursor.last = null;
    this.context.exchange?.setCursor(this.cursor);
  }

  private ended(status: number | null, neverStarted = false): void {
    if (this.isOver) return;
    const { context, cursor, flag } = this;
    cursor.last = status;
    cursor.mark = context.session.mark;
    const isAccepted = status === null ? flag !== "blocking" : CONDITIONS[flag].accepts(status);
    // A command that could not start would keep a script waiting for somebody to notice.
    if (neverStarted || isAccepted) this.finish();
    else context.exchange?.setCursor(cursor);
  }

  private finish(movedTo?: PaneAddress): void {
    const { opened, last } = this.cursor;
    this.isOver = true;
    this.stopObserving();
    if (movedTo) this.outcome.reject(paneMoved(opened.pane_id, movedTo));
    else if (last === undefined)
      this.outcome.reject(
        new UserError({ code: "gone", message: `Pane ${opened.pane_id} closed before its command ended.` }),
      );
    else if (last === null) this.outcome.reject(unknownStatus(opened.pane_id));
    else this.outcome.resolve({ ...opened, exit_status: last });
  }
}

function flagIn(flags: Blocking): Flag | undefined {
  return BLOCKING_FLAGS.find((name) => flags[name]);
}

/** Describes a pane that has just opened: at once, or with the exit status that a flag waits for. */
export function opened(context: Context, pane: Pane, flags: Blocking = {}): Eventual<Opened> {
  const ids = { tab_id: pane.tabId, pane_id: pane.id, uid: pane.uid };
  const flag = flagIn(flags);
  if (!flag) return ids;
  const cursor = { opened: ids, programKind: pane.program.kind, mark: context.session.mark };
  context.exchange?.setCursor(cursor);
  return new BlockingRun(context, flag, cursor).outcome.promise;
}

/** Goes on waiting for a command that an earlier server started. */
export function resumeBlocking(context: ResumedContext, flags: Blocking, cursor: Json): Promise<Opened> {
  const flag = flagIn(flags);
  if (!flag) throw notResumable();
  const run = new BlockingRun(context, flag, readCursor(runCursor, cursor));
  run.catchUp();
  return run.outcome.promise;
}
