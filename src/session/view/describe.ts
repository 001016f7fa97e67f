import { type AttributeWith, attributesWith } from "../../config/layouts/pane-attributes.ts";
import type { PaneDescription, PaneInfo, TabInfo } from "../../protocol/info.ts";
import { activityOf } from "../activity/activity.ts";
import { isDone } from "../activity/done.ts";
import { layerFocus } from "../focus/focus.ts";
import { popupsOf } from "../focus/popups.ts";
import { type Arrangement, arrange } from "../geometry/arrangement.ts";
import { arrangeWithPopups } from "../geometry/popups.ts";
import { allPanesOf, floatingPanes, isPlugin, isSelectable, tabOf, tiledPanes, viewers } from "../lookup.ts";
import { fittedSize } from "../mobile/fit.ts";
import { layerInUse, swapLayoutName } from "../panes/swapping.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { commandLine, paneTitle, tabName } from "./titles.ts";

export function describeTab(session: Session, client: Client, tab: Tab): TabInfo {
  const { viewport } = arrange(session, tab);
  const tiled = tiledPanes(session, tab).filter(isSelectable).length;
  const others = session.clients.filter((other) => other !== client && other.view.tabId === tab.id);
  const layer = layerInUse(tab);
  const swappable = layer === "floating" || tiled > 1;
  const rung = allPanesOf(session, tab).filter((pane) => pane.bell && !pane.hidden);
  return {
    position: session.tabs.indexOf(tab),
    name: tabName(tab),
    active: client.view.tabId === tab.id,
    panes_to_hide: tab.fullscreen ? tiled - 1 : 0,
    is_fullscreen_active: tab.fullscreen !== undefined,
    is_sync_panes_active: tab.synced,
    are_floating_panes_visible: tab.floatingShown,
    other_focused_clients: others.map((other) => other.id),
    active_swap_layout_name: swappable ? swapLayoutName(tab, layer) : null,
    is_swap_layout_dirty: swappable && tab.swap[layer].dirty,
    viewport_rows: viewport.rows,
    viewport_columns: viewport.columns,
    display_area_rows: tab.size.rows,
    display_area_columns: tab.size.columns,
    selectable_tiled_panes_count: tiled,
    selectable_floating_panes_count: floatingPanes(session, tab).filter(isSelectable).length,
    tab_id: tab.id,
    has_bell_notification: rung.length > 0,
    is_flashing_bell: rung.some(({ bell }) => bell === "flashing"),
  };
}

export function paneNumber(pane: Pane): number {
  return Number(pane.id.slice(pane.id.indexOf("_") + 1));
}

/** Does once the work that a tab's panes share. */
function describerFor(session: Session, tab: Tab): (pane: Pane) => PaneDescription {
  const arrangement = arrangeWithPopups(session, tab);
  const popups = viewers(session).flatMap((client) => popupsOf(session, client, tab));
  const layers = viewers(session).flatMap((client) => Object.values(layerFocus(session, client, tab)));
  const focused = new Set([...layers, ...popups]);
  return (pane) => describe(session, tab, arrangement, pane, focused.has(pane));
}

/** Reads only the session's state, and changes nothing. */
export function describePane(session: Session, pane: Pane): PaneDescription {
  return describerFor(session, tabOf(session, pane))(pane);
}

/** Oldest first. */
export function describePanesOf(session: Session, tab: Tab): PaneDescription[] {
  return allPanesOf(session, tab).map(describerFor(session, tab));
}

/** Every pane with its processes and its state at this moment: by tab, plugins before terminals, then by id. */
export function inspectPanes(session: Session): PaneInfo[] {
  return session.tabs.flatMap((tab) => {
    const describeInTab = describerFor(session, tab);
    return allPanesOf(session, tab)
      .toSorted((a, b) => Number(isPlugin(b)) - Number(isPlugin(a)) || paneNumber(a) - paneNumber(b))
      .map((pane) => inspectPane(session, pane, describeInTab));
  });
}

function inspectPane(session: Session, pane: Pane, describeInTab: (pane: Pane) => PaneDescription): PaneInfo {
  const process = session.processes.inspect(pane);
  activityOf(session, pane, process);
  const {
    uid,
    purpose,
    state,
    state_source,
    state_message,
    attention,
    agent,
    state_since,
    done,
    git_branch,
    ...zellijKeys
  } = describeInTab(pane);
  return Object.assign(zellijKeys, {
    pane_command: process?.foreground?.join(" "),
    pane_cwd: process?.cwd,
    uid,
    pid: process?.pid ?? null,
    foreground_pid: process?.foregroundPid ?? null,
    foreground_command: process?.worker.argv?.slice() ?? null,
    foreground_cwd: process?.worker.cwd ?? null,
    state,
    state_source,
    state_message,
    attention,
    agent,
    state_since,
    done,
    git_branch,
    mark: session.mark,
    purpose,
  });
}

function listedAttributes({ attributes }: Pane): Pick<PaneDescription, AttributeWith<"listed">> {
  const entries = attributesWith("listed").map((name) => [name, attributes[name] ?? null]);
  return Object.fromEntries(entries);
}

function describe(session: Session, tab: Tab, arrangement: Arrangement, pane: Pane, focused: boolean): PaneDescription {
  const slot = arrangement.slots.get(pane.id);
  const closedRow = slot?.stackRow?.open === false ? slot.stackRow.rect : undefined;
  const rect = closedRow ?? slot?.rect ?? arrangement.viewport;
  const inner = slot?.inner ?? rect;
  const content = isPlugin(pane) ? inner : fittedSize(session, pane, inner);
  const cursor = session.paneRuntime.screenOf(pane)?.terminal.cursor;
  const ended = typeof pane.held === "object" ? pane.held : undefined;
  const groups = viewers(session).filter(({ group }) => group.includes(pane.id));
  // Zellij's keys keep their places, and the other attributes follow them.
  const { default_fg, default_bg, ...ownAttributes } = listedAttributes(pane);
  return {
    id: paneNumber(pane),
    is_plugin: isPlugin(pane),
    is_focused: focused,
    is_fullscreen: tab.fullscreen?.paneId === pane.id || pane.popup?.isFullscreen === true,
    is_floating: slot?.floating ?? false,
    is_suppressed: pane.popup ? !focused : slot === undefined,
    title: paneTitle(session, pane),
    exited: ended !== undefined,
    exit_status: ended?.status ?? null,
    is_held: pane.held !== undefined,
    pane_x: rect.x,
    pane_content_x: inner.x,
    pane_y: rect.y,
    pane_content_y: inner.y,
    pane_rows: rect.rows,
    pane_content_rows: content.rows,
    pane_columns: rect.columns,
    pane_content_columns: content.columns,
    cursor_coordinates_in_pane: cursor?.visible
      ? [cursor.column + inner.x - rect.x, cursor.row + inner.y - rect.y]
      : null,
    terminal_command: commandLine(pane.program) ?? null,
    plugin_url: pane.program.kind === "plugin" ? pane.program.url : null,
    is_selectable: pane.selectable,
    index_in_pane_group: Object.fromEntries(groups.map(({ id, group }) => [id, group.indexOf(pane.id)])),
    default_fg,
    default_bg,
    tab_id: tab.id,
    tab_position: session.tabs.indexOf(tab),
    tab_name: tabName(tab),
    uid: pane.uid,
    ...ownAttributes,
    state: pane.activity?.state ?? "unknown",
    state_source: pane.activity?.source ?? null,
    state_message: pane.activity?.message ?? null,
    attention: pane.attention === true,
    agent: pane.activity?.agent ?? null,
    state_since: pane.activity?.changedAt === undefined ? null : new Date(pane.activity.changedAt).toISOString(),
    done: isDone(session, pane),
    git_branch: pane.gitBranch ?? null,
  };
}
