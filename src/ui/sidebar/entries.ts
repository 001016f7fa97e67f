// What the sidebar lists, in order: the panes that need the user, and then every session with its tabs and agents.

import type { FleetPane, FleetSession, FleetTab } from "../../plugins/api/fleet.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { mostUrgentFirst, needOf } from "../../protocol/needs.ts";

export type PaneEntry = { kind: "need" | "pane"; id: string; session: FleetSession; tab: FleetTab; pane: FleetPane };

export type Entry =
  | { kind: "session"; id: string; session: FleetSession }
  | { kind: "tab"; id: string; session: FleetSession; tab: FleetTab }
  | PaneEntry;

export function isPaneEntry(entry: Entry | undefined): entry is PaneEntry {
  return entry?.kind === "need" || entry?.kind === "pane";
}

export function entriesOf(sessions: readonly FleetSession[]): Entry[] {
  const tree = sessions.flatMap((session): Entry[] => [
    { kind: "session", id: `session ${session.name}`, session },
    ...session.tabs.flatMap((tab): Entry[] => [
      { kind: "tab", id: `tab ${tab.id} ${session.name}`, session, tab },
      ...tab.panes.map((pane): Entry => ({ kind: "pane", id: `pane ${pane.uid}`, session, tab, pane })),
    ]),
  ]);
  const needs = tree
    .filter(isPaneEntry)
    .filter(({ pane }) => needOf(pane))
    .sort((a, b) => mostUrgentFirst(a.pane, b.pane) || (a.pane.since ?? 0) - (b.pane.since ?? 0))
    .map((entry): Entry => ({ ...entry, kind: "need", id: `need ${entry.pane.uid}` }));
  return [...needs, ...tree];
}

/** The entry of where the client is. */
export function currentEntry(entries: readonly Entry[]): Entry | undefined {
  return entries.findLast(
    (entry) => (entry.kind === "pane" && entry.pane.isCurrent) || (entry.kind === "tab" && entry.tab.isCurrent),
  );
}

export function callsToVisit(entry: Entry): ActionCall[] {
  if (isPaneEntry(entry)) return [{ name: "go-to-pane", args: { uid: entry.pane.uid } }];
  const { name, isCurrent, tabs } = entry.session;
  if (isCurrent) return entry.kind === "tab" ? [{ name: "go-to-tab-by-id", args: { tabId: entry.tab.id } }] : [];
  const args = entry.kind === "tab" ? { name, tabPosition: tabs.indexOf(entry.tab) + 1 } : { name };
  return [{ name: "switch-session", args }];
}
