import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { PaneInfo, TabInfo } from "../../protocol/info.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { activeTab } from "../../session/lookup.ts";
import { describeTab, inspectPanes } from "../../session/view/describe.ts";
import { tabName } from "../../session/view/titles.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";
import { cellText, json, table } from "../core/table.ts";

const asJson = arg.flag({ short: "j", help: "Print JSON" });

export const queryTabNames = defineAction({
  name: "query-tab-names",
  summary: "Print the name of each tab.",
  readOnly: true,
  run: ({ session }) => session.tabs.map(tabName),
  print: (names) => names.join("\n"),
});

function kindOf(pane: PaneInfo): string {
  return pane.is_plugin ? "plugin" : "terminal";
}

export const listPanes = defineAction({
  name: "list-panes",
  summary: "List the panes.",
  readOnly: true,
  args: {
    tab: arg.flag({ short: "t", help: "Show each pane's tab" }),
    command: arg.flag({ short: "c", help: "Show its command and directory" }),
    state: arg.flag({ short: "s", help: "Show whether it is focused, floating or has exited" }),
    geometry: arg.flag({ short: "g", help: "Show its place and size" }),
    all: arg.flag({ short: "a", help: "Show all of these, and the bars too" }),
    panePurpose: arg.text({ help: "List only the panes with this purpose" }),
    allSessions: arg.flag({ help: "List the panes of every running session" }),
    json: asJson,
  },
  run({ session }, { all, panePurpose }) {
    const listed = inspectPanes(session).filter((pane) => all || pane.is_selectable);
    return panePurpose === undefined ? listed : listed.filter(({ purpose }) => purpose === cleanLabel(panePurpose));
  },
  print(panes, { all, ...show }) {
    if (show.json) return json(panes);
    return table<PaneInfo & { session?: string }>(panes, [
      show.allSessions && { SESSION: (pane) => pane.session },
      (all || show.tab) && {
        TAB_ID: (pane) => pane.tab_id,
        TAB_POS: (pane) => pane.tab_position,
        TAB_NAME: (pane) => pane.tab_name,
      },
      { PANE_ID: (pane) => `${kindOf(pane)}_${pane.id}`, TYPE: kindOf, TITLE: (pane) => pane.title },
      (all || show.command) && {
        COMMAND: (pane) => pane.pane_command ?? pane.terminal_command ?? pane.plugin_url,
        CWD: (pane) => pane.pane_cwd,
      },
      (all || show.state) && {
        FOCUSED: (pane) => pane.is_focused,
        FLOATING: (pane) => pane.is_floating,
        EXITED: (pane) => pane.exited,
      },
      (all || show.geometry) && {
        X: (pane) => pane.pane_x,
        Y: (pane) => pane.pane_y,
        ROWS: (pane) => pane.pane_rows,
        COLS: (pane) => pane.pane_columns,
      },
      // Zellij's table has no such column, so it comes last and only when it has something to say.
      panes.some(({ done }) => done) && { DONE: (pane) => (pane.done ? "done" : undefined) },
    ]);
  },
});

export const listTabs = defineAction({
  name: "list-tabs",
  summary: "List the tabs.",
  readOnly: true,
  args: {
    state: arg.flag({ short: "s", help: "Show whether each is active, fullscreen, synced or showing floating panes" }),
    dimensions: arg.flag({ short: "d", help: "Show its size" }),
    panes: arg.flag({ short: "p", help: "Show how many panes it has" }),
    layout: arg.flag({ short: "l", help: "Show its swap layout" }),
    all: arg.flag({ short: "a", help: "Show all of these" }),
    json: asJson,
  },
  run: ({ session, client }) => session.tabs.map((tab) => describeTab(session, client, tab)),
  print(tabs, { all, ...show }) {
    if (show.json) return json(tabs);
    return table<TabInfo>(tabs, [
      { TAB_ID: (tab) => tab.tab_id, POSITION: (tab) => tab.position, NAME: (tab) => tab.name },
      (all || show.state) && {
        ACTIVE: (tab) => tab.active,
        FULLSCREEN: (tab) => tab.is_fullscreen_active,
        SYNC_PANES: (tab) => tab.is_sync_panes_active,
        FLOATING_VIS: (tab) => tab.are_floating_panes_visible,
      },
      (all || show.dimensions) && {
        VP_ROWS: (tab) => tab.viewport_rows,
        VP_COLS: (tab) => tab.viewport_columns,
        DA_ROWS: (tab) => tab.display_area_rows,
        DA_COLS: (tab) => tab.display_area_columns,
      },
      (all || show.panes) && {
        TILED_PANES: (tab) => tab.selectable_tiled_panes_count,
        FLOAT_PANES: (tab) => tab.selectable_floating_panes_count,
        HIDDEN_PANES: (tab) => tab.panes_to_hide,
      },
      (all || show.layout) && {
        SWAP_LAYOUT: (tab) => tab.active_swap_layout_name,
        LAYOUT_DIRTY: (tab) => tab.is_swap_layout_dirty,
      },
    ]);
  },
});

export const currentTabInfo = defineAction({
  name: "current-tab-info",
  summary: "Print the name, id and position of the active tab.",
  readOnly: true,
  args: { json: asJson },
  run: ({ session, client }) => describeTab(session, client, activeTab(session, client)),
  print: (tab, args) => (args.json ? json(tab) : `name: ${tab.name}\nid: ${tab.tab_id}\nposition: ${tab.position}`),
});

export const listClients = defineAction({
  name: "list-clients",
  summary: "List the attached clients, with the pane that each is in.",
  readOnly: true,
  run: ({ session }) =>
    session.clients.map((client) => {
      const pane = focusedPane(session, client);
      const command =
        pane?.program.kind === "plugin"
          ? pane.program.url
          : pane && session.processes.inspect(pane)?.foreground?.join(" ");
      return { client_id: client.id, pane_id: pane?.id ?? null, running_command: command ?? null };
    }),
  print(clients) {
    const line = (id: number | string, pane: string, command: string): string =>
      `${cellText(id).padEnd(9)} ${pane.padEnd(14)} ${cellText(command).padEnd(15)}`;
    const rows = clients.map((client) =>
      line(client.client_id, client.pane_id ?? "N/A", client.running_command ?? "N/A"),
    );
    return [line("CLIENT_ID", "ZELLIJ_PANE_ID", "RUNNING_COMMAND"), ...rows].join("\n");
  },
});
