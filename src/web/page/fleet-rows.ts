// The cards of the first page, in the sidebar's order and words.

import type { FleetPane, FleetTab } from "../../plugins/api/fleet.ts";
import { NEEDS } from "../../protocol/needs.ts";
import type { PaneEntry } from "../../ui/sidebar/entries.ts";
import { ageOf, countsOf, MARKS, type Status, statusOf } from "../../ui/sidebar/wording.ts";
import type { FleetEntry, FleetState } from "../fleet-messages.ts";
import { addressOf, paneAddress } from "./address.ts";
import { element, part } from "./dom.ts";
import { paneEntriesOf } from "./fleet-link.ts";
import { ago, counted, phrases } from "./wording.ts";

function tag(kind: string, label: string): HTMLElement {
  return part("span", `tag ${kind}`, label);
}

/** What does not fit goes on under the line's own text, so that each choice stands out. */
function dialogLine(text: string): HTMLElement {
  const line = element("span", {}, `${text}\n`);
  const indent = /^[\s>›❯●]*(\d+\. )?/.exec(text)![0].length;
  line.style.setProperty("--indent", `min(${indent}ch, 30vw)`);
  return line;
}

function tagsOf(session: FleetEntry): HTMLElement[] {
  if (session.exited) return [tag("exited", "Exited")];
  if (session.agents?.isSilent) return [tag("attention", "No answer")];
  const counts = session.agents
    ? countsOf(session.agents)
    : NEEDS.map((need): [Status, number] => [need, session[need] ?? 0]).filter(([, count]) => count > 0);
  return [
    ...counts.map(([status, count]) => tag(status, `${count} ${status}`)),
    ...(session.watchers ? [tag("read-only", `${session.watchers} watching`)] : []),
    ...(session.web_clients_allowed ? [] : [tag("private", "Not shared")]),
  ];
}

export class FleetRows {
  /** Both times are the server's: the present, and when the state was sent. */
  constructor(
    private readonly state: FleetState,
    private readonly now: number,
    private readonly stateAt: number,
  ) {}

  needs(): HTMLElement[] {
    return paneEntriesOf(this.state)
      .filter(({ kind }) => kind === "need")
      .map((entry) => this.need(entry));
  }

  /** Those that can be opened come first. */
  sessions(): HTMLElement[] {
    const rank = (session: FleetEntry): number => (session.exited ? 2 : session.web_clients_allowed ? 0 : 1);
    return this.state.sessions.toSorted((a, b) => rank(a) - rank(b)).map((session) => this.session(session));
  }

  private need({ session, tab, pane }: PaneEntry): HTMLElement {
    const isBlocked = pane.state === "blocked";
    const dialog = this.state.dialogs[pane.uid];
    const link = this.pane(pane, `${session.name} › ${tab.name}`);
    if (isBlocked && pane.message) link.append(part("p", "question", pane.message));
    if (isBlocked && dialog && dialog !== pane.message)
      link.append(part("pre", "dialog", ...dialog.split("\n").map(dialogLine)));
    return part("li", `card need ${statusOf(pane)}`, link);
  }

  private session(session: FleetEntry): HTMLElement {
    const link = element(
      "a",
      {
        className: "session",
        ...((session.exited || session.web_clients_allowed) && { href: addressOf(session.name) }),
      },
      element("strong", {}, session.name),
      part("span", "tags", ...tagsOf(session)),
      part("span", "muted", this.details(session)),
    );
    link.dataset.session = session.name;
    return part("li", "card", link, ...(session.agents?.tabs.flatMap((tab) => this.tab(tab)) ?? []));
  }

  private tab(tab: FleetTab): HTMLElement[] {
    const branchOf = (pane: FleetPane): string | false => pane.branch !== tab.name && (pane.branch ?? false);
    return tab.panes.map((pane) => this.pane(pane, phrases(tab.name, branchOf(pane))));
  }

  private pane(pane: FleetPane, place: string): HTMLElement {
    const status = statusOf(pane);
    const age = pane.since === undefined ? "" : ageOf(Math.max(0, this.now - pane.since)).text;
    const link = element(
      "a",
      { className: `agent ${status}`, href: paneAddress(pane.uid) },
      element("span", { className: "mark", ariaHidden: "true" }, MARKS[status]),
      part("span", "subject", element("strong", {}, pane.label), " ", part("span", "muted", place)),
      part("span", "state", status),
      part("span", "age muted", age),
    );
    link.dataset.pane = pane.uid;
    return link;
  }

  private details(session: FleetEntry): string {
    if (session.exited) return "Open it to bring it back";
    if (session.agents?.isSilent) return "Nothing is known of its panes";
    if (!session.web_clients_allowed) return "To share it, press Ctrl o and then s in it";
    return phrases(
      counted(session.tab_count, "tab"),
      counted(session.pane_count, "pane"),
      counted(session.connected_clients, "client"),
      `started ${ago(session.creation_secs_ago + (this.now - this.stateAt) / 1000)}`,
      session.watchable && !this.state.is_read_only && "watchable",
    );
  }
}
