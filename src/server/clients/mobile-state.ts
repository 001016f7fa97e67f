import type { PaneDescription } from "../../protocol/info.ts";
import type { MobilePane, MobileState } from "../../protocol/web.ts";
import { focusablePanes } from "../../session/activity/attention.ts";
import { dialogOf, dialogText } from "../../session/agents/dialog.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { activeTab } from "../../session/lookup.ts";
import { isFitted } from "../../session/mobile/fit.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import { describePane, describePanesOf } from "../../session/view/describe.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";

function addressOf({ id, is_plugin, tab_position }: PaneDescription): NonNullable<MobileState["active_pane"]> {
  return { pane_id: id, is_plugin, tab_position };
}

function toMobilePane(pane: PaneDescription): MobilePane {
  const { title, is_floating, state, state_message, done, attention } = pane;
  return { ...addressOf(pane), title, is_floating, last_activity_secs_ago: 0, state, state_message, done, attention };
}

function questionOf(session: Session, pane: Pane): string | undefined {
  const dialog = dialogOf(session, pane);
  // A phone has no room for empty lines.
  return dialog && dialogText(dialog).replaceAll("\n\n", "\n");
}

/** The session as a page shows it, less the times, so that two of them differ only if something has happened. */
export function mobileStateOf(session: Session, client: Client): MobileState {
  const tab = activeTab(session, client);
  const focused = focusedPane(session, client);
  const panes = focusablePanes(session);
  const all = session.tabs.flatMap((each) => describePanesOf(session, each));
  const described = new Map(all.map((pane) => [pane.uid, pane]));
  return {
    session_name: session.name,
    active_pane: focused ? addressOf(describePane(session, focused)) : null,
    tabs: session.tabs.map((each, position) => ({
      position,
      name: tabLabel(session, each),
      active: each === tab,
      tab_id: each.id,
    })),
    panes: panes.map((pane) => {
      const description = { ...described.get(pane.uid)!, title: paneLabel(session, pane) };
      // A watcher is shown no text of a pane that is out of its sight.
      if (client.watching && pane !== focused) description.state_message = null;
      const isQuoted = description.agent && client.mobile && !client.watching;
      return { ...toMobilePane(description), dialog: isQuoted ? questionOf(session, pane) : undefined };
    }),
    sessions: [],
    render_prefs: {
      single_pane: !client.mobileWishes?.wholeTab,
      fit: isFitted(session, client),
    },
    is_mobile: client.mobile !== undefined,
    can_switch: !client.watching,
  };
}

export function paneIdOf({ pane_id, is_plugin }: Pick<MobilePane, "pane_id" | "is_plugin">): string {
  return `${is_plugin ? "plugin" : "terminal"}_${pane_id}`;
}

export function withTimes(session: Session, state: MobileState): MobileState {
  const panes = state.panes.map((pane) => {
    const silentMs = session.processes.inspect(session.panes[paneIdOf(pane)]!)?.silentMs ?? 0;
    return { ...pane, last_activity_secs_ago: Math.floor(silentMs / 1000) };
  });
  return { ...state, panes };
}
