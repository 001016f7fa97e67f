import { invalid } from "../../base/errors.ts";
import type { Labels, SessionEntry } from "../../protocol/directory.ts";
import { paneIdOf, REPORTED_STATES } from "../../protocol/info.ts";
import {
  bool,
  choice,
  converted,
  json,
  list,
  message,
  optional,
  type Shape,
  text,
  uint,
  unnumbered,
  type ValueOf,
} from "../../protocol/shape.ts";
import { isDone } from "../../session/activity/done.ts";
import { pluginPanes } from "../../session/panes/background.ts";
import { webClients } from "../../session/sharing.ts";
import type { Activity, Client, Session } from "../../session/state.ts";
import { labelsOf } from "../../session/view/labels.ts";
import { paneManifests, paneManifestsOf, pluginPane, pluginTab, tabInfo, tabInfosOf } from "./info.ts";
import { type LayoutInfo, layoutInfo } from "./layout.ts";
import { pairs, paneId, pluginId } from "./shapes.ts";

const paneActivity = message({
  paneId: [1, paneId],
  state: [2, optional(choice(REPORTED_STATES))],
  message: [3, optional(text)],
  attention: [4, bool],
  done: [5, bool],
});

export const sessionManifest = message({
  name: [1, text],
  tabs: [2, list(tabInfo)],
  panes: [3, paneManifests],
  clients: [4, uint],
  isCurrent: [5, bool],
  layouts: [6, list(layoutInfo)],
  /** Of another session, only those in its tabs, and without their configuration. */
  plugins: [7, list(message({ paneId: [1, pluginId], url: [2, text], configuration: [3, pairs] }))],
  isShared: [8, bool],
  webClients: [9, uint],
  /** Of the current session only, like `paneHistory`. The latest comes last. */
  tabHistory: [10, list(message({ clientId: [1, uint], tabIds: [2, list(uint)] }))],
  paneHistory: [11, list(message({ clientId: [1, uint], paneIds: [2, list(paneId)] }))],
  ageSeconds: [12, uint],
  /** The panes that are done or want attention, or have a state that a program has stated or a rule has recognised. */
  activity: [1000, list(paneActivity)],
  /** Its server is stopped or stuck, so only its name and age are known. */
  isSilent: [1001, bool],
  /** What its tabs and panes are called on screen, by their ids. */
  labels: unnumbered(optional(json<Labels>())),
});

export const sessionListing = message({
  live: [1, list(sessionManifest)],
  exited: [2, list(message({ name: [1, text], ageSeconds: [2, uint] }))],
});

export interface Destination {
  name?: string | undefined;
  /** From 0. */
  tabPosition?: number | undefined;
  paneId?: string | undefined;
  /** With `cwd`, how to start a session that is neither running nor saved. */
  layout?: LayoutInfo | undefined;
  cwd?: string | undefined;
}

export const destination: Shape<Destination> = converted(
  message({
    name: [1, optional(text)],
    tabPosition: [2, optional(uint)],
    paneNumber: [3, optional(uint)],
    isPlugin: [4, optional(bool)],
    layout: [5, optional(layoutInfo)],
    cwd: [6, optional(text)],
  }),
  ({ paneNumber, isPlugin, ...rest }): Destination =>
    paneNumber === undefined ? rest : { ...rest, paneId: `${isPlugin ? "plugin" : "terminal"}_${paneNumber}` },
  ({ paneId: id, ...rest }) => {
    if (id === undefined) return rest;
    const [, kind, number] = /^(terminal|plugin)_(\d+)$/.exec(id) ?? [];
    if (kind) return { ...rest, paneNumber: Number(number), isPlugin: kind === "plugin" };
    throw invalid(`${JSON.stringify(id)} is not a pane's id, such as "terminal_1".`);
  },
);

export type PaneActivity = ValueOf<typeof paneActivity>;
export type SessionManifest = ValueOf<typeof sessionManifest>;
export type SessionListing = ValueOf<typeof sessionListing>;

export function secondsSince(time: number): number {
  return Math.max(0, Math.floor((Date.now() - time) / 1000));
}

function noted(id: string, activity: Activity | undefined, attention: boolean, done: boolean): PaneActivity[] {
  const isStated = activity?.source !== "prompt" && activity?.source !== "process";
  const state = REPORTED_STATES.find((each) => isStated && each === activity?.state);
  const said = activity?.message ?? undefined;
  return state || attention || done ? [{ paneId: id, state, message: said, attention, done }] : [];
}

export function ownManifest(session: Session, client: Client, layouts: readonly LayoutInfo[]): SessionManifest {
  const panes = Object.values(session.panes);
  const visited = panes.filter(({ focusedAt }) => focusedAt > 0).sort((a, b) => a.focusedAt - b.focusedAt);
  return {
    name: session.name,
    tabs: tabInfosOf(session, client),
    panes: paneManifestsOf(session),
    clients: session.clients.length,
    isShared: session.isShared === true,
    webClients: webClients(session).length,
    isCurrent: true,
    layouts,
    plugins: pluginPanes(session).flatMap(({ id, program }) =>
      program.kind === "plugin" ? { paneId: id, url: program.url, configuration: program.configuration } : [],
    ),
    tabHistory: session.clients.map(({ id, view: { previousTabId } }) => ({
      clientId: id,
      tabIds: previousTabId === undefined ? [] : [previousTabId],
    })),
    paneHistory: session.clients.map((each) => ({ clientId: each.id, paneIds: visited.map(({ id }) => id) })),
    ageSeconds: secondsSince(session.createdAt),
    activity: panes.flatMap((pane) => noted(pane.id, pane.activity, pane.attention === true, isDone(session, pane))),
    isSilent: false,
    labels: labelsOf(session),
  };
}

export function otherManifest({
  name,
  tabs,
  panes,
  clients,
  created_at,
  version,
  web_clients_allowed,
  web_clients,
  labels,
}: SessionEntry): SessionManifest {
  const byTab = Map.groupBy(panes, (pane) => pane.tab_position);
  return {
    name,
    tabs: tabs.map(pluginTab),
    panes: [...byTab].map(([tabPosition, inTab]) => ({ tabPosition, panes: inTab.map(pluginPane) })),
    clients,
    isShared: web_clients_allowed === true,
    webClients: web_clients ?? 0,
    isCurrent: false,
    layouts: [],
    plugins: panes.flatMap((pane) =>
      pane.plugin_url ? { paneId: paneIdOf(pane), url: pane.plugin_url, configuration: {} } : [],
    ),
    tabHistory: [],
    paneHistory: [],
    ageSeconds: secondsSince(Date.parse(created_at)),
    activity: panes.flatMap((pane) => {
      const activity = { state: pane.state, source: pane.state_source, message: pane.state_message };
      return noted(paneIdOf(pane), activity, pane.attention === true, pane.done === true);
    }),
    isSilent: version === null,
    labels,
  };
}
