import type { Trial } from "./trial.ts";

/** One number that a measure gives. */
export interface Figure {
  label: string;
  unit: string;
  /**
   * Lower is better in all but a `check`, which shows that a program did not get its other figures by skipping work.
   * Only a `headline` is charted.
   */
  role: "headline" | "detail" | "check";
}

/** How much work a measure does. */
export interface Effort {
  megabytes: number;
  keys: number;
  calls: number;
  resizes: number;
  idleSeconds: number;
}

export const FULL: Effort = { megabytes: 16, keys: 200, calls: 15, resizes: 2, idleSeconds: 5 };
export const QUICK: Effort = { megabytes: 4, keys: 60, calls: 5, resizes: 1, idleSeconds: 1 };

export interface Measure<Key extends string = string> {
  name: string;
  figures: Record<Key, Figure>;
  /** The program finds no caches in its home. */
  isFirstRun?: boolean;
  take(trial: Trial, effort: Effort): Promise<Record<NoInfer<Key>, number>>;
}

/** Has the compiler check that a measure gives the figures that it declares. */
export function defineMeasure<Key extends string>(measure: Measure<Key>): Measure {
  return measure;
}

export function headline(label: string, unit = "ms"): Figure {
  return { label, unit, role: "headline" };
}

export function detail(label: string, unit = "ms"): Figure {
  return { label, unit, role: "detail" };
}

export function check(label: string, unit: string): Figure {
  return { label, unit, role: "check" };
}
