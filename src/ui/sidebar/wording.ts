// The words and marks of the sidebar, which the web's first page uses too.

import type { FleetPane, FleetSession } from "../../plugins/api/fleet.ts";
import { needOf } from "../../protocol/needs.ts";

export type Status = "blocked" | "done" | "attention" | "working" | "idle" | "exited" | "unknown";

const MINUTE_MS = 60_000;
const AGE_UNITS = [
  ["d", 24 * 60 * MINUTE_MS],
  ["h", 60 * MINUTE_MS],
  ["m", MINUTE_MS],
] as const;
const COUNTED: readonly Status[] = ["blocked", "done", "working"];

/** Each has its own shape, so that none is told by colour alone. */
export const MARKS: Readonly<Record<Status, string>> = {
  blocked: "▲",
  done: "✓",
  attention: "!",
  working: "●",
  idle: "○",
  exited: "×",
  unknown: "?",
};

export function statusOf(pane: FleetPane): Status {
  const need = needOf(pane);
  return need && (need !== "attention" || pane.state !== "working") ? need : pane.state;
}

/** An age in its largest whole unit, and how long that stays right. Seconds would cost a frame each. */
export function ageOf(milliseconds: number): { text: string; lastsMs: number } {
  const unit = AGE_UNITS.find(([, length]) => milliseconds >= length);
  if (!unit) return { text: "now", lastsMs: MINUTE_MS - milliseconds };
  const [letter, length] = unit;
  return { text: `${Math.floor(milliseconds / length)}${letter}`, lastsMs: length - (milliseconds % length) };
}

/** How many of a session's panes are blocked, done and working, where any is. */
export function countsOf({ tabs }: FleetSession): [Status, number][] {
  const statuses = tabs.flatMap(({ panes }) => panes.map(statusOf));
  const counts = COUNTED.map((status): [Status, number] => [status, statuses.filter((each) => each === status).length]);
  return counts.filter(([, count]) => count > 0);
}
