// Keeps a shutdown out of the save. Its signals reach the panes' programs, their shells and the server in any order,
// so a program that ends without input from the user stays in the save for a grace period.

import { system } from "../../os/ffi/system.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import type { Pane, Session } from "../../session/state.ts";
import { readLines } from "../../vt/text.ts";
import type { Processes } from "./capture.ts";
import type { SavedPane } from "./format.ts";

/** The grace periods for a program killed by a signal, and for one that may simply have finished. */
const [KILLED_GRACE_MS, ENDED_GRACE_MS] = [30_000, 3000];
/** A program that ends this soon after input is taken to have been ended by the user. */
const REACTION_MS = 2000;
/** The server may see a shell exit this long before it sees the signal that they were both sent. */
const SAME_SIGNAL_MS = 500;
/** SIGHUP, SIGKILL and SIGTERM. */
const KILLED_STATUSES = [129, 137, 143];
/** A job's status is known only to its shell, which says so above its next prompt. */
const KILLED_NOTICE = /\b(?:terminated|hangup|killed)\b/i;
const NOTICE_ROWS = 4;

export class Losses {
  /** The last pane that a signal may have closed, with counters that show whether the session has been used since. */
  private closed: { at: number; mark: number; nextTerminal: number } | undefined;
  /** The same for the last that failed just after input, which counts only if a shutdown follows at once. */
  private failed: Losses["closed"];
  private lastSeen = new WeakMap<Pane, { spec: SavedPane; at: number }>();

  /** `inputAt` gives the time of a pane's last Enter or signal key, as `performance.now()` counts. */
  constructor(
    private readonly session: Session,
    private readonly inputAt: (pane: Pane) => number,
  ) {}

  /** Call before the pane is closed. */
  exited(pane: Pane, status: number | null): void {
    const { program } = pane;
    if (program.kind === "command" && !program.closeOnExit) return;
    const at = performance.now();
    const followsInput = at - this.inputAt(pane) < REACTION_MS;
    // Zsh and fish catch a hang-up, and exit with a status like any other.
    const isUnexpected = !followsInput && (program.kind === "shell" || status !== 0);
    const closed = { at, mark: this.session.mark, nextTerminal: this.session.next.terminal };
    if (isUnexpected || (status !== null && KILLED_STATUSES.includes(status))) this.closed = closed;
    else if (status !== 0) this.failed = closed;
  }

  expectShutdown(): void {
    if (this.failed && performance.now() - this.failed.at < SAME_SIGNAL_MS) this.closed = this.failed;
  }

  /** How long to put off the next save, because the last one has panes that a shutdown may have closed. */
  get deferSaveMs(): number {
    const { closed, session } = this;
    if (!closed || session.next.terminal !== closed.nextTerminal) return 0;
    if (session.clients.some(({ activeAt }) => activeAt > closed.mark)) return 0;
    return Math.max(0, closed.at + KILLED_GRACE_MS - performance.now());
  }

  /** Ends all grace periods, so that the next save has the session as it is. */
  accept(): void {
    this.closed = undefined;
    this.failed = undefined;
    this.lastSeen = new WeakMap();
  }

  /**
   * Restores to the specs the commands that are within their grace period, and records the other panes' specs. If it
   * restored any, returns the milliseconds until it should be called again.
   */
  restore(sources: ReadonlyMap<SavedPane, Pane>, processes: Processes): number | undefined {
    let againInMs: number | undefined;
    for (const [spec, pane] of sources) {
      const before = this.lastSeen.get(pane);
      const loss = before && pane.program.kind === "shell" && this.lossOf(pane, spec, before, processes);
      if (!loss) {
        // A dying process's arguments cannot be read, so keep the earlier `isPlain`.
        if (
          before?.spec.found?.isPlain &&
          spec.found &&
          spec.found.text === before.spec.found.text &&
          !spec.found.isPlain
        )
          Object.assign(spec, {
            program: before.spec.program,
            cwd: before.spec.cwd,
            found: { ...spec.found, isPlain: true },
          });
        this.lastSeen.set(pane, { spec: { ...spec }, at: performance.now() });
        continue;
      }
      const { program, cwd, suspended, found, conversation } = before.spec;
      // A command that may have finished must not run again without confirmation. To resume an agent runs nothing again.
      const kept = loss === "ended" && found && !conversation ? { ...found, isSure: undefined } : found;
      Object.assign(spec, { program, cwd, suspended, found: kept, conversation });
      againInMs = ENDED_GRACE_MS;
    }
    return againInMs;
  }

  private lossOf(
    pane: Pane,
    spec: SavedPane,
    before: { spec: SavedPane; at: number },
    processes: Processes,
  ): "killed" | "ended" | undefined {
    const process = processes.get(pane);
    if (!process) return undefined;
    // The shell has died, and has yet to be reaped.
    if (process.cwd === undefined && !system.argumentsOf(process.pid)) return "killed";
    if (!before.spec.found || spec.found || (process.foreground && !isAtPrompt(this.session, process)))
      return undefined;
    const inputAt = this.inputAt(pane);
    const endedAt = performance.now() - process.silentMs;
    if (inputAt > before.at && inputAt > endedAt - REACTION_MS) return undefined;
    const wentUnnoticed = pane.activity?.state !== "idle";
    if (wentUnnoticed || (process.silentMs < KILLED_GRACE_MS && this.showsKilled(pane))) return "killed";
    return process.silentMs < ENDED_GRACE_MS ? "ended" : undefined;
  }

  private showsKilled(pane: Pane): boolean {
    const terminal = this.session.paneRuntime.screenOf(pane)?.terminal;
    if (!terminal) return false;
    const row = terminal.screenTop + terminal.cursor.row;
    return readLines(terminal, row - NOTICE_ROWS, row).some((line) => KILLED_NOTICE.test(line));
  }
}
