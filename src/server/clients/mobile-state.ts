import type { MobilePane, MobileState } from "../../protocol/web.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { focusablePanes } from "../../session/activity/attention.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { activeTab, isFloating, isPlugin, tabOf } from "../../session/lookup.ts";
import { isFitted } from "../../session/mobile/fit.ts";
import { isDesktop } from "../../session/mobile/mobile.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import { paneNumber } from "../../session/view/describe.ts";
import { paneTitle, tabName } from "../../session/view/titles.ts";

function isWelcomeScreen({ program }: Pane): boolean {
  return program.kind === "plugin" && program.configuration.welcome_screen === "true";
}

function addressOf(session: Session, pane: Pane): Pick<MobilePane, "pane_id" | "is_plugin" | "tab_position"> {
  const tab_position = session.tabs.indexOf(tabOf(session, pane));
  return { pane_id: paneNumber(pane), is_plugin: isPlugin(pane), tab_position };
}

function describePane(session: Session, pane: Pane): MobilePane {
  const { state, message } = pane.activity ?? activityOf(session, pane);
  return {
    ...addressOf(session, pane),
    title: paneTitle(session, pane),
    is_floating: isFloating(tabOf(session, pane), pane),
    last_activity_secs_ago: 0,
    state,
    state_message: message,
    attention: pane.attention === true,
  };
}

/** The session as a page shows it, less the times, so that two of them differ only if something has happened. */
export function mobileStateOf(session: Session, client: Client): MobileState {
  const tab = activeTab(session, client);
  const focused = focusedPane(session, client);
  const panes = focusablePanes(session);
  const desktops = session.clients.filter((other) => other !== client && isDesktop(other));
  const desktop = desktops.find(({ view }) => view.tabId === tab.id) ?? desktops[0];
  return {
    session_name: session.name,
    now_secs: 0,
    is_welcome_screen: panes.some(isWelcomeScreen),
    desktop_client_connected: desktop !== undefined,
    desktop_size: desktop ? { cols: desktop.size.columns, rows: desktop.size.rows } : null,
    active_pane: focused ? addressOf(session, focused) : null,
    tabs: session.tabs.map((each, position) => ({
      position,
      name: tabName(each),
      active: each === tab,
      tab_id: each.id,
    })),
    panes: panes.map((pane) => describePane(session, pane)),
    sessions: [],
    render_prefs: {
      single_pane: !client.mobileWishes?.wholeTab,
      fit: isFitted(session, client),
      active_pane_is_fullscreen: focused !== undefined && tab.fullscreen?.paneId === focused.id,
    },
    is_mobile: client.mobile !== undefined,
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
  return { ...state, now_secs: Math.floor(Date.now() / 1000), panes };
}
