import type { TabInfo } from "../../protocol/info.ts";
import {
  bool,
  converted,
  int,
  list,
  message,
  optional,
  type Shape,
  text,
  uint,
  type ValueOf,
} from "../../protocol/shape.ts";
import { layerFocus } from "../../session/focus/focus.ts";
import { type Arrangement, arrange } from "../../session/geometry/arrangement.ts";
import { allPanesOf, isPlugin, tabOf, viewers } from "../../session/lookup.ts";
import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { describeTab } from "../../session/view/describe.ts";
import { commandLine, paneTitle } from "../../session/view/titles.ts";

// What plugins are told of tabs and panes. It is worked out after every change, so nothing here asks the system.

export const position = message({ row: [1, int], column: [2, int] });

export const tabInfo = message({
  position: [1, uint],
  name: [2, text],
  active: [3, bool],
  panesToHide: [4, uint],
  isFullscreen: [5, bool],
  isSynced: [6, bool],
  floatingShown: [7, bool],
  otherClients: [8, list(uint)],
  swapLayout: [9, optional(text)],
  isSwapLayoutDirty: [10, bool],
  viewportRows: [11, uint],
  viewportColumns: [12, uint],
  rows: [13, uint],
  columns: [14, uint],
  tiledCount: [15, uint],
  floatingCount: [16, uint],
  tabId: [17, uint],
  hasBell: [18, bool],
  isFlashing: [19, bool],
});
export type PluginTabInfo = ValueOf<typeof tabInfo>;

export function tabInfoOf(session: Session, client: Client, tab: Tab): PluginTabInfo {
  return pluginTab(describeTab(session, client, tab));
}

export function pluginTab(info: TabInfo): PluginTabInfo {
  return {
    position: info.position,
    name: info.name,
    active: info.active,
    panesToHide: Math.max(0, info.panes_to_hide),
    isFullscreen: info.is_fullscreen_active,
    isSynced: info.is_sync_panes_active,
    floatingShown: info.are_floating_panes_visible,
    otherClients: info.other_focused_clients,
    swapLayout: info.active_swap_layout_name ?? undefined,
    isSwapLayoutDirty: info.is_swap_layout_dirty,
    viewportRows: info.viewport_rows,
    viewportColumns: info.viewport_columns,
    rows: info.display_area_rows,
    columns: info.display_area_columns,
    tiledCount: info.selectable_tiled_panes_count,
    floatingCount: info.selectable_floating_panes_count,
    tabId: info.tab_id,
    hasBell: info.has_bell_notification,
    isFlashing: info.is_flashing_bell,
  };
}

export function tabInfosOf(session: Session, client: Client): PluginTabInfo[] {
  return session.tabs.map((tab) => tabInfoOf(session, client, tab));
}

const wirePaneInfo = message({
  number: [1, uint],
  isPlugin: [2, bool],
  isFocused: [3, bool],
  isFullscreen: [4, bool],
  isFloating: [5, bool],
  isHidden: [6, bool],
  title: [7, text],
  exited: [8, bool],
  exitStatus: [9, optional(int)],
  isHeld: [10, bool],
  x: [11, uint],
  contentX: [12, uint],
  y: [13, uint],
  contentY: [14, uint],
  rows: [15, uint],
  contentRows: [16, uint],
  columns: [17, uint],
  contentColumns: [18, uint],
  cursor: [19, optional(position)],
  command: [20, optional(text)],
  url: [21, optional(text)],
  isSelectable: [22, bool],
  groups: [23, list(message({ clientId: [1, uint], index: [2, uint] }))],
  defaultFg: [24, optional(text)],
  defaultBg: [25, optional(text)],
});

export type PluginPaneInfo = { paneId: string } & Omit<ValueOf<typeof wirePaneInfo>, "number">;

function numberOf(paneId: string): number {
  return Number(paneId.slice(paneId.indexOf("_") + 1));
}

export const paneInfo: Shape<PluginPaneInfo> = converted(
  wirePaneInfo,
  ({ number, ...rest }) => ({ paneId: `${rest.isPlugin ? "plugin" : "terminal"}_${number}`, ...rest }),
  ({ paneId, ...rest }) => ({ number: numberOf(paneId), ...rest }),
);

function focusedIn(session: Session, tab: Tab): Set<Pane | undefined> {
  return new Set(viewers(session).flatMap((client) => Object.values(layerFocus(session, client, tab))));
}

function describe(
  session: Session,
  tab: Tab,
  { slots, viewport }: Arrangement,
  pane: Pane,
  isFocused: boolean,
): PluginPaneInfo {
  const { id, held, program, attributes } = pane;
  const slot = slots.get(id);
  const outer = slot?.stackRow?.open === false ? slot.stackRow.rect : (slot?.rect ?? viewport);
  const inner = slot?.inner ?? outer;
  const cursor = isPlugin(pane) ? undefined : session.paneRuntime.screenOf(pane)?.terminal.cursor;
  return {
    paneId: id,
    isPlugin: isPlugin(pane),
    isFocused,
    isFullscreen: tab.fullscreen?.paneId === id,
    isFloating: slot?.floating === true,
    isHidden: slot === undefined,
    title: paneTitle(session, pane),
    exited: typeof held === "object",
    exitStatus: typeof held === "object" ? (held.status ?? undefined) : undefined,
    isHeld: held !== undefined,
    ...outer,
    contentX: inner.x,
    contentY: inner.y,
    contentRows: inner.rows,
    contentColumns: inner.columns,
    cursor: cursor?.visible
      ? { row: cursor.row + inner.y - outer.y, column: cursor.column + inner.x - outer.x }
      : undefined,
    command: commandLine(program),
    url: program.kind === "plugin" ? program.url : undefined,
    isSelectable: pane.selectable,
    groups: viewers(session)
      .map((client) => ({ clientId: client.id, index: client.group.indexOf(id) }))
      .filter(({ index }) => index >= 0),
    defaultFg: attributes.default_fg,
    defaultBg: attributes.default_bg,
  };
}

export function paneInfoOf(session: Session, pane: Pane): PluginPaneInfo {
  const tab = tabOf(session, pane);
  return describe(session, tab, arrange(session, tab), pane, focusedIn(session, tab).has(pane));
}

/** The panes of each tab. */
export const paneManifests = list(message({ tabPosition: [1, uint], panes: [2, list(paneInfo)] }));
export type PaneManifests = ValueOf<typeof paneManifests>;

export function paneManifestsOf(session: Session): PaneManifests {
  return session.tabs.map((tab, tabPosition) => {
    const [arrangement, focused] = [arrange(session, tab), focusedIn(session, tab)];
    const panes = allPanesOf(session, tab).map((pane) => describe(session, tab, arrangement, pane, focused.has(pane)));
    return { tabPosition, panes };
  });
}

/** Rows count from the top of the view. */
export const paneContents = message({
  viewport: [1, list(text)],
  selection: [2, optional(message({ start: [1, position], end: [2, position] }))],
  linesAbove: [3, list(text)],
  linesBelow: [4, list(text)],
  cursor: [5, optional(position)],
});
export type PaneContents = ValueOf<typeof paneContents>;

/** What is in view. The lines above and below it are left empty. */
export function paneContentsOf(screen: PaneScreen): PaneContents {
  const { terminal, viewTop, selection } = screen;
  const { cursor } = terminal;
  const [first, last] = selection?.extent ?? [];
  return {
    viewport: screen.readLines(viewTop, viewTop + terminal.rows, {}),
    selection: first &&
      last && {
        start: { row: first.row - viewTop, column: first.column },
        end: { row: last.row - viewTop, column: last.column },
      },
    linesAbove: [],
    linesBelow: [],
    cursor: cursor.visible ? { row: terminal.screenTop + cursor.row - viewTop, column: cursor.column } : undefined,
  };
}
