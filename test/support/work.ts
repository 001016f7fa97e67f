import { Slicer, type Work } from "../../src/session/text/slices.ts";
import type { TextSource } from "../../src/vt/text-source.ts";

/** Runs sliced work to its end in one go. */
export function finish<Result>(work: Work<Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

export function passageText(terminal: TextSource, passage: (text: TextSource) => Iterable<string>): string {
  return [...passage(terminal)].join("");
}

/** A slicer that never pauses. */
export class EagerSlicer extends Slicer {
  constructor() {
    super((run) => run());
  }

  override run<Result>(work: Work<Result>): Result {
    return finish(work);
  }
}
