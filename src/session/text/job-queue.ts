import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";

const MAX_WAITING_JOBS = 1000;

/** Runs jobs in the order in which they were asked for. While none is under way, the next one starts at once. */
export class JobQueue {
  private last: Promise<unknown> = Promise.resolve();
  private unfinished = 0;

  run<Result>(job: () => Eventual<Result>): Eventual<Result> {
    if (this.unfinished >= MAX_WAITING_JOBS) throw failed("The pane is still busy with what was asked before.");
    const result = this.unfinished > 0 ? this.last.then(job) : job();
    if (!(result instanceof Promise)) return result;
    const finished = (): void => void this.unfinished--;
    this.unfinished++;
    this.last = result.then(finished, finished);
    return result;
  }
}
