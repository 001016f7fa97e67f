// What the switchers list, and in which order.

import { NEEDS, type Need, needOf } from "../../../protocol/needs.ts";
import type { ListedSession, MobilePane, MobileState } from "../../../protocol/web.ts";
import { ago, counted, phrases } from "../wording.ts";

export type Entry<Item> = {
  item: Item;
  key: string;
  title: string;
  detail: string;
  /** What a blocked pane asks. */
  message: string;
  dialog: string;
  /** The word on its right. */
  status: string;
  need: Need | undefined;
  isCurrent: boolean;
};

export function paneEntries(state: MobileState): Entry<MobilePane>[] {
  const entries = state.panes.map((pane): Entry<MobilePane> => {
    const need = needOf(pane);
    const tab = state.tabs.find(({ position }) => position === pane.tab_position);
    return {
      item: pane,
      key: `${pane.is_plugin} ${pane.pane_id}`,
      title: pane.title,
      detail: phrases(tab?.name, pane.is_floating && "floating", !pane.is_plugin && ago(pane.last_activity_secs_ago)),
      message: pane.state_message ?? "",
      dialog: pane.dialog ?? "",
      status: need ?? (pane.state === "working" || pane.state === "exited" ? pane.state : ""),
      need,
      isCurrent: pane.pane_id === state.active_pane?.pane_id && pane.is_plugin === state.active_pane.is_plugin,
    };
  });
  return neediestFirst(entries);
}

export function sessionEntries(sessions: readonly ListedSession[], current: string): Entry<ListedSession>[] {
  const reachable = sessions.filter((session) => session.web_clients_allowed || session.exited);
  const entries = reachable.map((session): Entry<ListedSession> => {
    const need = NEEDS.find((kind) => session[kind]);
    const { tab_count, pane_count, connected_clients } = session;
    return {
      item: session,
      key: session.name,
      title: session.name,
      detail: session.exited
        ? `created ${ago(session.creation_secs_ago)}`
        : phrases(counted(tab_count, "tab"), counted(pane_count, "pane"), counted(connected_clients, "client")),
      message: "",
      dialog: "",
      status:
        need === "blocked" || need === "done" ? `${session[need]} ${need}` : (need ?? (session.exited ? "exited" : "")),
      need,
      isCurrent: session.name === current,
    };
  });
  return neediestFirst(entries);
}

function neediestFirst<Item>(entries: Entry<Item>[]): Entry<Item>[] {
  const rank = ({ need }: Entry<Item>): number => (need ? NEEDS.indexOf(need) : NEEDS.length);
  return entries.sort((one, other) => rank(one) - rank(other));
}
