import { noteGarbage } from "../../vt/garbage.ts";
import type { Steps } from "../../vt/work.ts";

/** The limit on work, in pixels and bytes handled. It takes 2 to 4 ms, for which a key may have to wait. */
const WORK_PER_FRAME = 400_000;
/** The limit on output, since an echo waits until the tty has read what was sent before it. */
export const BYTES_PER_FRAME = 64_000;
export const WORK_PER_SENT_BYTE = WORK_PER_FRAME / BYTES_PER_FRAME;

/** The work that one frame may put into pictures. What is left undone goes on in the next. */
export class FrameBudget {
  private left = WORK_PER_FRAME;

  get isUsedUp(): boolean {
    return this.left <= 0;
  }

  renew(): void {
    this.left = WORK_PER_FRAME;
  }

  spend(work: number): void {
    this.left -= work;
    // Encoding leaves about a byte behind for each unit of work.
    noteGarbage(work);
  }

  /** Returns whether the task has ended. */
  run(task: Steps): boolean {
    while (!this.isUsedUp) {
      const step = task.next();
      if (step.done) return true;
      this.spend(step.value);
    }
    return false;
  }
}
