// The sessions as one client's sidebar sees them. The directory is followed only while that sidebar is in sight.

import { failed } from "../../base/errors.ts";
import { within } from "../../base/timeout.ts";
import { ANSWER_TIMEOUT_MS } from "../../directory/asking.ts";
import { createClient } from "../../directory/sources.ts";
import { afterOn } from "../../os/loop/after.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import type { Dialog, DialogAnswer } from "../../protocol/dialog.ts";
import { isDone } from "../../session/activity/done.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { activeTab, allPanesOf, isFloating, tabOf, viewers } from "../../session/lookup.ts";
import { DOCKED_SIDEBAR, isInSidebar, placedSidebar, sidebarOf } from "../../session/sidebar.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";
import { socketPaths } from "../../storage/paths.ts";
import type { PluginContext } from "../api/define.ts";
import type { Fleet, FleetPane, FleetSession, FleetView, PaneAddress, Popover } from "../api/fleet.ts";
import { isListed, summarizeSession } from "../api/fleet-summary.ts";
import { observeUntil } from "../api/observing.ts";
import type { InstanceHandle } from "./instance-handle.ts";
import { othersThan } from "./other-sessions.ts";

const HANDOVER_MS = 500;

function ownPane(session: Session, pane: Pane, isCurrent: boolean): FleetPane | undefined {
  const { state = "unknown", source = null, agent = null, message = null, changedAt } = pane.activity ?? {};
  const [done, attention] = [isDone(session, pane), pane.attention === true && !isCurrent];
  if (!isListed({ agent, state, state_source: source, done, attention })) return undefined;
  const label = pane.attributes.purpose ?? agent ?? paneLabel(session, pane);
  const branch = pane.gitBranch ?? null;
  return { uid: pane.uid, label, state, done, attention, message, branch, since: changedAt, isCurrent };
}

/** Read directly, since the directory is a little behind and knows nothing of this client's focus. */
function ownSession(session: Session, client: Client): FleetSession {
  const focused = focusedPane(session, client);
  const tabs = session.tabs.map((tab) => ({
    id: tab.id,
    name: tabLabel(session, tab),
    isCurrent: tab.id === client.view.tabId,
    panes: allPanesOf(session, tab).flatMap((pane) => ownPane(session, pane, pane === focused) ?? []),
  }));
  return { name: session.name, isCurrent: true, isSilent: false, tabs };
}

export class FleetHost implements Fleet {
  private readonly redrawing: Timer;
  private following: AbortController | undefined;
  private shown: FleetView | undefined;
  private hidden = (): void => {};

  constructor(
    private readonly context: PluginContext,
    private readonly handle: Pick<InstanceHandle, "redraw" | "presentation">,
  ) {
    const { session, pane, services } = context;
    const isTabs = (): boolean => session.tabs.some(({ id }) => id === pane.tabId);
    if (pane !== DOCKED_SIDEBAR && isTabs() && isFloating(tabOf(session, pane), pane))
      throw failed("The sidebar cannot float. Run `girih action toggle-sidebar`, or give it a tiled pane in a layout.");
    this.redrawing = services.loop.timer(() => handle.redraw());
    context.signal.addEventListener("abort", () => this.stop());
  }

  read(): FleetView {
    if (this.isInSight) this.following ??= this.follow();
    this.shown = this.current();
    return this.shown;
  }

  async followDialog(pane: PaneAddress, show: (dialog: Dialog | null) => void, signal: AbortSignal): Promise<void> {
    const onItem = (item: Json): void => show((item as { dialog: Dialog | null }).dialog);
    await this.request(pane, { name: "follow-dialog" }, signal, onItem);
  }

  async answer(pane: PaneAddress, token: string, answer: DialogAnswer): Promise<Dialog | null> {
    const { client, services } = this.context;
    if (client.watching) throw failed("A watcher cannot answer.");
    const call = new AbortController();
    try {
      const request = this.request(pane, { name: "answer-dialog", args: { token, ...answer } }, call.signal);
      const result = await within(request, ANSWER_TIMEOUT_MS, afterOn(services.loop));
      if (!result) throw failed(`Session "${pane.session}" does not answer. It may yet take the key.`);
      return (result as { dialog: Dialog | null }).dialog;
    } finally {
      call.abort();
    }
  }

  setKeyboard(isFocused: boolean): void {
    const { session, client } = this.context;
    if (client.watching || isInSidebar(client) === isFocused) return;
    client.sidebar = { isDocked: client.sidebar?.isDocked === true, isFocused };
    if (isFocused && client.mode !== "locked") client.mode = client.config.baseMode;
    markChanged(session);
  }

  setPopover(popover: Popover | undefined): void {
    this.handle.presentation.popover = popover;
  }

  redrawIn(milliseconds: number | undefined): void {
    if (milliseconds === undefined || !this.following) this.redrawing.cancel();
    else this.redrawing.setIn(milliseconds);
  }

  onHidden(hidden: () => void): void {
    this.hidden = hidden;
  }

  /** Watchers and web clients have been let into one session. */
  private get isConfined(): boolean {
    const { watching, isWeb } = this.context.client;
    return watching || isWeb === true;
  }

  private get isInSight(): boolean {
    const { session, client, pane, signal } = this.context;
    const isViewing = client.watching || viewers(session).includes(client);
    if (signal.aborted || !isViewing || session.tabs.length === 0) return false;
    return sidebarOf(session, client) === pane || placedSidebar(session, activeTab(session, client))?.pane === pane;
  }

  private current(): FleetView {
    const { session, client, pane, services } = this.context;
    const others = this.isConfined ? [] : othersThan(session, services.directory.listing.live);
    const sessions = others.map(summarizeSession);
    const older = others.filter(({ created_at }) => Date.parse(created_at) <= session.createdAt);
    sessions.splice(older.length, 0, ownSession(session, client));
    const placed = pane === DOCKED_SIDEBAR ? undefined : placedSidebar(session, activeTab(session, client));
    const side = placed && placed.rect.x > 0 ? "left" : "right";
    return {
      sessions,
      hasKeyboard: isInSidebar(client) && sidebarOf(session, client) === pane,
      isRestored: client.sidebar?.isRestored === true,
      isDark: client.darkBackground ?? client.dark,
      edge: placed?.decoration.kind === "box" ? undefined : side,
    };
  }

  private follow(): AbortController {
    const { session, services } = this.context;
    const following = new AbortController();
    if (!this.isConfined) services.directory.follow(() => this.update(), following.signal);
    observeUntil(session, following.signal, ({ type }) => {
      if (type === "session_changed") this.update();
      else if (type === "session_ended") following.abort();
    });
    return following;
  }

  private update(): void {
    const { isInSight } = this;
    if (!isInSight) this.stop();
    // One that has gone out of sight is drawn afresh when it comes back, and so follows again.
    if (!isInSight || !Bun.deepEquals(this.current(), this.shown)) this.handle.redraw();
  }

  /** The client's next tab or session may have a sidebar too, which would otherwise start from an empty list. */
  private keepDirectoryBriefly(): void {
    const { session, services } = this.context;
    const keeping = new AbortController();
    services.directory.follow(() => {}, keeping.signal);
    session.scheduler.after(HANDOVER_MS, () => keeping.abort());
    observeUntil(session, keeping.signal, ({ type }) => type === "session_ended" && keeping.abort());
  }

  private stop(): void {
    if (this.following?.signal.aborted === false && !this.isConfined) this.keepDirectoryBriefly();
    this.following?.abort();
    this.following = undefined;
    this.redrawing.cancel();
    this.hidden();
  }

  private async request(
    { session: name, uid }: PaneAddress,
    call: ActionCall,
    signal: AbortSignal,
    onItem?: (item: Json) => void,
  ): Promise<Json | undefined> {
    const { session, services } = this.context;
    if (this.isConfined && name !== session.name) throw failed("This client is confined to its own session.");
    const sockets = { after: afterOn(services.loop), foldersAnswer: () => session.files.ownFoldersAnswer() };
    await sockets.foldersAnswer();
    signal.throwIfAborted();
    const client = createClient(name, () => socketPaths(name), sockets, signal);
    return client.request({ name: call.name, args: { uid, ...call.args } }, undefined, { onItem, signal });
  }
}
