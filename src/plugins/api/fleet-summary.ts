// A session of the directory as the sidebar and the web's first page list it.

import type { SessionEntry } from "../../protocol/directory.ts";
import { type PaneDescription, paneIdOf } from "../../protocol/info.ts";
import { needOf } from "../../protocol/needs.ts";
import type { FleetPane, FleetSession } from "./fleet.ts";

type Listable = Pick<PaneDescription, "agent" | "state" | "state_source" | "done" | "attention">;

export function isListed(pane: Listable): boolean {
  return Boolean(pane.agent) || pane.state_source === "report" || pane.state_source === "rule" || !!needOf(pane);
}

/** A session of the first release leaves out the later keys. */
function summarizePane(pane: PaneDescription, { labels }: SessionEntry): FleetPane {
  return {
    uid: pane.uid,
    label: pane.purpose ?? pane.agent ?? labels?.panes[paneIdOf(pane)] ?? pane.title,
    state: pane.state,
    done: pane.done === true,
    attention: pane.attention,
    message: pane.state_message,
    branch: pane.git_branch ?? null,
    since: pane.state_since ? Date.parse(pane.state_since) : undefined,
    isCurrent: false,
  };
}

const summaries = new WeakMap<SessionEntry, FleetSession>();

export function summarizeSession(entry: SessionEntry): FleetSession {
  return summaries.getOrInsertComputed(entry, () => {
    const panes = Map.groupBy(entry.panes.filter(isListed), ({ tab_id }) => tab_id);
    const tabs = entry.tabs.map(({ tab_id: id, name }) => ({
      id,
      name: entry.labels?.tabs[id] ?? name,
      isCurrent: false,
      panes: panes.get(id)?.map((pane) => summarizePane(pane, entry)) ?? [],
    }));
    return { name: entry.name, isCurrent: false, isSilent: entry.version === null, tabs };
  });
}
