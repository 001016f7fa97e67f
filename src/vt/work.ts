import type { TerminalCallbacks } from "./callbacks.ts";

/** A long task that can be put aside wherever it yields. It yields the work done since, in cells, pixels or bytes. */
export type Steps<Result = void> = Generator<number, Result, void>;

/** After this much work, which takes well under a millisecond, `yieldTurn` is called. */
export const WORK_PER_CHECK = 16_384;

/** Accounts for output that costs far more than its length, so that the pane can pause a terminal and serve others. */
export class WorkMeter {
  /** The pane has paused the write in progress. */
  isPaused = false;
  private spent = 0;
  private task: Steps | undefined;

  constructor(private readonly callbacks: Pick<TerminalCallbacks, "yieldTurn">) {}

  get hasTask(): boolean {
    return this.task !== undefined;
  }

  spend(work: number): void {
    this.spent += work;
    if (this.spent < WORK_PER_CHECK || this.isPaused) return;
    this.spent = 0;
    this.callbacks.yieldTurn?.();
  }

  /** Runs a task until it ends or the terminal is paused. No more output is parsed before it has ended. */
  run(task: Steps): void {
    this.task = task;
    this.advance();
  }

  /** Starts a turn, with what is left of the task. */
  resume(): void {
    this.isPaused = false;
    this.advance();
  }

  cancel(): void {
    this.task?.return();
    this.task = undefined;
  }

  private advance(): void {
    while (this.task && !this.isPaused) {
      const step = this.task.next();
      if (step.done) this.task = undefined;
      else this.spend(step.value);
    }
  }
}
