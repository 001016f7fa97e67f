import { failed } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import type { Mode } from "../config/keys/modes.ts";
import type { Layout } from "../config/layouts/layout.ts";
import type { Size } from "../layout/rect.ts";
import { reconcileActivity } from "./activity/activity.ts";
import { focusedPane, focusIn, layerFocus } from "./focus/focus.ts";
import { modeChanged } from "./focus/mode-effects.ts";
import { allPanesOf, leadingClient, viewedTabIds, viewers } from "./lookup.ts";
import { sizeLeftBy, sizeTab } from "./mobile/fit.ts";
import { decideMobile, seesOnePane } from "./mobile/mobile.ts";
import { fitPanes } from "./panes/programs.ts";
import type { SessionPorts } from "./ports.ts";
import type { Client, Pane, Session, Tab, View } from "./state.ts";
import { markDirty } from "./tab-snapshots.ts";

const MAX_CLIENTS = 256;

export interface SessionOptions {
  name: string;
  cwd: string;
  size: Size;
  config: Config;
  layout: Layout;
  ports: SessionPorts;
}

function newClient(id: number, view: View, size: Size, config: Config): Client {
  return { id, view, mode: config.baseMode, size, config, group: [], marking: false, watching: false, activeAt: 0 };
}

/** A session with no tabs yet: follow it with `openLayout`. */
export function createSession({ name, cwd, size, config, layout, ports }: SessionOptions): Session {
  return {
    name,
    createdAt: Date.now(),
    cwd,
    panes: {},
    tabs: [],
    newTab: layout.newTab,
    swaps: layout.swaps,
    frameStyle: config.frameStyle,
    next: { terminal: 0, plugin: 0, tab: 0 },
    mark: 0,
    defaults: { variables: {} },
    environment: {},
    config,
    clients: [],
    watchers: [],
    headlessClient: newClient(0, { tabId: 0, focus: {} }, size, config),
    ...ports,
  };
}

/** A new client starts out looking where the last active one is. */
export function addClient(session: Session, size: Size, watching: boolean, wantedId = 1): Client {
  const present = [...session.clients, ...session.watchers];
  if (present.length >= MAX_CLIENTS) throw failed(`A session takes at most ${MAX_CLIENTS} clients.`);
  let id = wantedId;
  while (present.some((client) => client.id === id)) id++;
  const { config } = session;
  const { view } = leadingClient(session);
  const own = config.options.mirror_session ? view : structuredClone(view);
  const client: Client = { ...newClient(id, own, size, config), watching, activeAt: ++session.mark };
  (watching ? session.watchers : session.clients).push(client);
  return client;
}

export function removeClient(session: Session, client: Client): void {
  session.clients = session.clients.filter((other) => other !== client);
  session.watchers = session.watchers.filter((other) => other !== client);
  if (client.watching) return;
  session.headlessClient.view = structuredClone(client.view);
  session.headlessClient.size = sizeLeftBy(session, client);
  const previous = client.mode;
  client.mode = client.config.baseMode;
  if (session.tabs.length > 0) modeChanged(session, client, previous);
}

/** Each client's mode and focus as they were last settled. */
const reconciled = new WeakMap<Client, { mode: Mode; pane: Pane | undefined; focusedAt: number | undefined }>();

function reconcileClient(session: Session, client: Client): void {
  const pane = focusedPane(session, client);
  if (pane?.bell === "rung" && client !== session.headlessClient) pane.bell = undefined;
  const before = reconciled.get(client);
  const isAttached = client !== session.headlessClient;
  const hasArrived = before ? before.pane !== pane || before.focusedAt !== pane?.focusedAt : isAttached;
  if (hasArrived && pane) pane.attention &&= undefined;
  // Whoever leaves a pane has seen what it asked for while they were in it.
  if (hasArrived && isAttached && before?.pane) before.pane.attention &&= undefined;
  if (before?.mode !== client.mode || before.pane !== pane)
    modeChanged(session, client, before?.mode ?? client.config.baseMode);
  reconciled.set(client, { mode: client.mode, pane, focusedAt: pane?.focusedAt });
}

/** The tabs that nobody viewed when they were last settled, and the panes that they had. */
const resting = new WeakMap<Tab, readonly Pane[]>();

function reconcileTab(session: Session, tab: Tab): void {
  const present = viewers(session).filter((client) => client.view.tabId === tab.id);
  if (present.length > 0 || tab.ownSize) sizeTab(session, tab, present);
  fitPanes(session, tab);
  for (const client of present) {
    const { tiled, floating } = layerFocus(session, client, tab);
    const focus = Object.assign(focusIn(client, tab), { tiled: tiled?.id, floating: floating?.id });
    if (!seesOnePane(client)) focus.alone &&= undefined;
  }
  if (present.length > 0) resting.delete(tab);
  else resting.set(tab, allPanesOf(session, tab));
}

function reconcileTabs(session: Session, tabs: readonly Tab[]): void {
  session.mark++;
  session.clients.forEach(decideMobile);
  session.watchers.forEach(decideMobile);
  for (const tab of tabs) reconcileTab(session, tab);
  if (session.tabs.length > 0) for (const client of viewers(session)) reconcileClient(session, client);
  for (const tab of tabs) for (const pane of allPanesOf(session, tab)) reconcileActivity(session, pane);
  markDirty(tabs);
  session.changes.reconciled();
}

/** Brings all that follows from a change up to date: the sizes of tabs and panes, and every client's focus. */
export function reconcile(session: Session): void {
  reconcileTabs(session, session.tabs);
}

/** The same, after a change to no tabs but `target`, those that are or were in view, and those that gained or lost a pane. */
export function reconcileLocally(session: Session, target: Tab | undefined): void {
  const viewed = viewedTabIds(session);
  const isReached = (tab: Tab): boolean =>
    tab === target || viewed.has(tab.id) || resting.get(tab) !== allPanesOf(session, tab);
  reconcileTabs(session, session.tabs.filter(isReached));
}
