// Limits on one expansion. Work is counted and not timed, so a format does the same on a busy machine.

import { failed } from "../../base/errors.ts";

/** Deeper formats expand to nothing, as in tmux. */
export const MAX_DEPTH = 100;
const MAX_LENGTH = 1 << 24;
/** About a tenth of a second. */
const MAX_STEPS = 1_000_000;
/** How many characters can be copied or searched in the time of a step. */
const CHARACTERS_PER_STEP = 64;

export function checkLength(length: number): void {
  if (length > MAX_LENGTH) throw failed("format expands to more than 16 MiB");
}

export class Budget {
  private steps = 0;

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw failed("format takes too long to expand");
  }

  /** For text that is about to be made, or gone through. */
  spendOnText(length: number): void {
    checkLength(length);
    this.spend(length / CHARACTERS_PER_STEP);
  }
}
