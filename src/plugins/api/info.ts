import { type PaneDescription, type PaneState, paneIdOf, type StateSource, type TabInfo } from "../../protocol/info.ts";
import {
  bool,
  converted,
  int,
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
import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { describePane, describePanesOf, describeTab } from "../../session/view/describe.ts";

// What plugins are told of tabs and panes. It is worked out after every change, so it makes no system calls.

export const position = message({ row: [1, int], column: [2, int] });

export const TAB_FIELDS = {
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
} as const;

export const tabInfo = message(TAB_FIELDS);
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
  uid: unnumbered(text),
  purpose: unnumbered(optional(text)),
  state: unnumbered(json<PaneState>()),
  stateSource: unnumbered(optional(json<StateSource>())),
  stateMessage: unnumbered(optional(text)),
  attention: unnumbered(bool),
  done: unnumbered(bool),
  gitBranch: unnumbered(optional(text)),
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

export function pluginPane(pane: PaneDescription): PluginPaneInfo {
  const cursor = pane.cursor_coordinates_in_pane;
  return {
    paneId: paneIdOf(pane),
    isPlugin: pane.is_plugin,
    isFocused: pane.is_focused,
    isFullscreen: pane.is_fullscreen,
    isFloating: pane.is_floating,
    isHidden: pane.is_suppressed,
    title: pane.title,
    exited: pane.exited,
    exitStatus: pane.exit_status ?? undefined,
    isHeld: pane.is_held,
    x: pane.pane_x,
    contentX: pane.pane_content_x,
    y: pane.pane_y,
    contentY: pane.pane_content_y,
    rows: pane.pane_rows,
    contentRows: pane.pane_content_rows,
    columns: pane.pane_columns,
    contentColumns: pane.pane_content_columns,
    cursor: cursor ? { column: cursor[0], row: cursor[1] } : undefined,
    command: pane.terminal_command ?? undefined,
    url: pane.plugin_url ?? undefined,
    isSelectable: pane.is_selectable,
    groups: Object.entries(pane.index_in_pane_group).map(([id, index]) => ({ clientId: Number(id), index })),
    defaultFg: pane.default_fg ?? undefined,
    defaultBg: pane.default_bg ?? undefined,
    uid: pane.uid,
    purpose: pane.purpose ?? undefined,
    state: pane.state,
    stateSource: pane.state_source ?? undefined,
    stateMessage: pane.state_message ?? undefined,
    attention: pane.attention,
    done: pane.done,
    gitBranch: pane.git_branch ?? undefined,
  };
}

export function paneInfoOf(session: Session, pane: Pane): PluginPaneInfo {
  return pluginPane(describePane(session, pane));
}

/** The panes of each tab. */
export const paneManifests = list(message({ tabPosition: [1, uint], panes: [2, list(paneInfo)] }));
export type PaneManifests = ValueOf<typeof paneManifests>;

export function paneManifestsOf(session: Session): PaneManifests {
  return session.tabs.map((tab, tabPosition) => ({
    tabPosition,
    panes: describePanesOf(session, tab).map(pluginPane),
  }));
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
