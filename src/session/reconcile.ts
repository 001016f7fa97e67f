import { reconcileActivity } from "./activity/activity.ts";
import { followTurn, noteLook } from "./activity/done.ts";
import { focusedPane, focusIn, layerFocus } from "./focus/focus.ts";
import { dropClosedPanes } from "./focus/groups.ts";
import { modeChanged } from "./focus/mode-effects.ts";
import { resumePopups } from "./focus/popups.ts";
import { modeUnderPrefix, settleDetour } from "./focus/prefix.ts";
import { noteVisit } from "./focus/recent.ts";
import { activeTab, allPanesOf, leadingClient, viewedTabIds, viewers } from "./lookup.ts";
import { sizeTab } from "./mobile/fit.ts";
import { decideMobile, seesOnePane } from "./mobile/mobile.ts";
import { followCursor } from "./mobile/view.ts";
import { fitPanes } from "./panes/programs.ts";
import type { Client, Session, Tab } from "./state.ts";
import { isSnapshotCurrent, updateSnapshot } from "./tab-snapshots.ts";

/**
 * Derives what follows from the changes since the last call: the sizes of tabs and panes, each client's focus, and the
 * tabs' snapshots. It does nothing unless `markChanged` has been called. The server calls it after an action, before
 * it takes input or a request, and at the end of a turn; other code calls it only to read derived state at once.
 */
export function reconcile(session: Session): void {
  if (!session.needsReconcile) return;
  session.needsReconcile = false;
  session.revision++;
  session.mark++;
  session.clients.forEach(decideMobile);
  session.watchers.forEach(decideMobile);

  // Clients decide the layout of the tabs that they view, and of those that they have just left.
  const viewed = viewedTabIds(session);
  const isInUse = ({ id }: Tab): boolean => viewed.has(id) || session.lastViewedTabIds.has(id);
  for (const tab of session.tabs) if (isInUse(tab)) layOutTab(session, tab);
  if (session.tabs.length > 0) for (const client of viewers(session)) reconcileClient(session, client);
  for (const watcher of session.watchers) watcher.view = leadingClient(session).view;

  const cell = leadingClient(session).cellPixels;
  const settings = [session.config, session.frameStyle, session.barsHidden, cell?.width, cell?.height];
  for (const tab of session.tabs) {
    if (isSnapshotCurrent(session, tab, settings)) continue;
    if (!isInUse(tab)) layOutTab(session, tab);
    for (const pane of allPanesOf(session, tab)) {
      reconcileActivity(session, pane);
      followTurn(pane);
    }
    updateSnapshot(session, tab, settings);
  }
  session.lastViewedTabIds = viewed;
  session.events.emit({ type: "session_changed" });
}

function layOutTab(session: Session, tab: Tab): void {
  const present = viewers(session).filter((client) => client.view.tabId === tab.id);
  if (present.length > 0 || tab.ownSize) sizeTab(session, tab, present);
  fitPanes(session, tab);
  for (const client of present) {
    const { tiled, floating } = layerFocus(session, client, tab);
    const focus = Object.assign(focusIn(client, tab), { tiled: tiled?.id, floating: floating?.id });
    if (!seesOnePane(client)) focus.alone &&= undefined;
  }
}

function reconcileClient(session: Session, client: Client): void {
  dropClosedPanes(session, client);
  const reached = focusedPane(session, client);
  if (reached && reached !== client.lastReconciled?.pane && client === leadingClient(session))
    resumePopups(session, client, activeTab(session, client), reached);
  const pane = focusedPane(session, client);
  const isAttached = client !== session.headlessClient;
  if (pane?.bell === "rung" && isAttached) pane.bell = undefined;
  const before = client.lastReconciled;
  const hasArrived = before ? before.pane !== pane || before.focusedAt !== pane?.focusedAt : isAttached;
  if (hasArrived && pane) pane.attention &&= undefined;
  if (isAttached && pane && before?.pane !== pane) noteVisit(client, pane);
  // A client that leaves a pane has seen any request for attention that it made meanwhile.
  if (hasArrived && isAttached && before?.pane) before.pane.attention &&= undefined;
  noteLook(session, client);
  settleDetour(client);
  const mode = modeUnderPrefix(client);
  if (before?.mode !== mode || before.pane !== pane)
    modeChanged(session, client, before?.mode ?? client.config.baseMode);
  followCursor(session, client);
  client.lastReconciled = { mode, pane, focusedAt: pane?.focusedAt };
}
