// An alert says that a pane has become blocked or done. The pane's server tells its own clients, and the other servers.

import type { PaneDescription } from "./info.ts";

export const ALERT_KINDS = ["blocked", "done"] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

export type Alert = { event: AlertKind; session: string; pane_id: string } & Pick<
  PaneDescription,
  "uid" | "tab_id" | "tab_name" | "title" | "purpose" | "agent" | "state" | "state_message" | "done" | "git_branch"
> & {
    /** ISO 8601. */
    time: string;
    /** What the tab and the pane are called on screen. `notify_command` is not told. */
    labels?: { tab: string; pane: string };
  };

export type AlertNews = {
  raised: Alert[];
  /** The uids of the panes whose alerts no longer hold. */
  withdrawn: string[];
};

/** Sent to a server's own socket, by another server. */
export interface TellAlerts extends AlertNews {
  type: "alerts";
  id: number;
}

/** What a person would call the pane. */
export function alertSubject({ agent, purpose, title, labels }: Alert): string {
  return purpose ?? agent ?? labels?.pane ?? title;
}

/** Where the pane is. A tab that is named after its branch says that once. */
export function alertPlace({ session, tab_name, git_branch, labels }: Alert): string {
  const tab = labels?.tab ?? tab_name;
  return `${session} › ${tab}${git_branch && git_branch !== tab ? ` (${git_branch})` : ""}`;
}

const MOST_NAMED = 5;

/** The words of one notification for one alert or several. */
export function summarizeAlerts(alerts: readonly Alert[]): { title: string; body: string } {
  const [first] = alerts;
  if (first && alerts.length === 1) {
    const body = [alertPlace(first), first.state_message].filter(Boolean).join(": ");
    return { title: `${alertSubject(first)} is ${first.event}`, body };
  }
  const counts = ALERT_KINDS.flatMap((kind) => {
    const { length } = alerts.filter(({ event }) => event === kind);
    return length > 0 ? `${length} ${kind}` : [];
  });
  const named = alerts.slice(0, MOST_NAMED).map((alert) => `${alertSubject(alert)} in ${alertPlace(alert)}`);
  const more = alerts.length > MOST_NAMED ? ` and ${alerts.length - MOST_NAMED} more` : "";
  return { title: `Panes: ${counts.join(", ")}`, body: named.join(", ") + more };
}
