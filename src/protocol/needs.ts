// What needs the user first. `Alt a`, the sidebar, the toasts and the lists of sessions all go by this order.

/** Most urgent first. */
export const NEEDS = ["blocked", "done", "attention"] as const;
export type Need = (typeof NEEDS)[number];

/** A pane as any list describes it, or the badges of a tab or a session. */
export interface Needing {
  state?: string | undefined;
  done?: boolean | undefined;
  attention?: boolean | undefined;
}

export function needOf({ state, done, attention }: Needing): Need | undefined {
  if (state === "blocked") return "blocked";
  return done ? "done" : attention ? "attention" : undefined;
}

/** 0 for what needs nothing, and higher for each more urgent need. */
export function urgencyOf(item: Needing): number {
  const need = needOf(item);
  return need ? NEEDS.length - NEEDS.indexOf(need) : 0;
}

/** A comparison for sorting, which leaves equally urgent items in their order. */
export function mostUrgentFirst(a: Needing, b: Needing): number {
  return urgencyOf(b) - urgencyOf(a);
}
