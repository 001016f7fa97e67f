import { invalid } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { HELD_SETTING } from "../../config/layouts/layout.ts";
import { focusPane } from "../../session/focus/focus.ts";
import { movePaneToTab } from "../../session/geometry/moving.ts";
import { requireAnyPane, showPane, startInBackground } from "../../session/panes/background.ts";
import { requirePlaced, unobtrusively } from "../../session/panes/panes.ts";
import type { Pane } from "../../session/state.ts";
import { type ArgValues, arg } from "../core/arg.ts";
import { type Opened, opened } from "../core/blocking.ts";
import { geometryArgs, REQUIRED_PANE, resolvePath } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import {
  open,
  PLACE_ARGS,
  PLUGIN_ARGS,
  PLUGIN_URL_HELP,
  pluginProgram,
  printId,
  skipCacheOf,
} from "../core/placement.ts";
import { runningPlugins } from "../core/plugin-lookup.ts";
import { targetTab } from "../core/targets.ts";

const LAUNCH_ARGS = {
  url: arg.text({ positional: true, required: true, help: PLUGIN_URL_HELP }),
  ...PLUGIN_ARGS,
  floating: PLACE_ARGS.floating,
  inPlace: arg.flag({ short: "i", help: PLACE_ARGS.inPlace.help }),
  closeReplacedPane: PLACE_ARGS.closeReplacedPane,
  cwd: PLACE_ARGS.cwd,
  tabId: arg.integer({ help: PLACE_ARGS.tabId.help }),
  noFocus: PLACE_ARGS.noFocus,
  json: PLACE_ARGS.json,
};

function launch(context: Context, args: ArgValues<typeof LAUNCH_ARGS>): Eventual<Opened> {
  return opened(context, open(context, args, { program: pluginProgram(context, args.url, args.configuration) }));
}

const LAUNCH_SUMMARY = "Open a plugin in a new pane, and print the pane's id.";

export const launchPlugin = defineAction({
  name: "launch-plugin",
  summary: LAUNCH_SUMMARY,
  args: {
    ...LAUNCH_ARGS,
    background: arg.flag({
      excludes: ["floating", "inPlace", "tabId"],
      help: "Start it in no pane, as load_plugins does",
    }),
  },
  run(context, args) {
    if (!args.background) return launch(context, args);
    const program = pluginProgram(context, args.url, args.configuration);
    if (args.skipPluginCache) skipCacheOf(context, program);
    return opened(context, startInBackground(context.session, program, resolvePath(context, args.cwd ?? ".")));
  },
  print: (result, args) => printId(result, "pane_id", args),
});

export const plugin = defineAction({
  name: "plugin",
  summary: LAUNCH_SUMMARY,
  internal: true,
  args: {
    ...LAUNCH_ARGS,
    inPlace: PLACE_ARGS.inPlace,
    tabId: { ...PLACE_ARGS.tabId, excludes: ["inPlace"] },
    ...geometryArgs(["floating"]),
    pinned: PLACE_ARGS.pinned,
    borderless: { ...PLACE_ARGS.borderless, short: "b" },
    purpose: PLACE_ARGS.purpose,
  },
  run: (context, args) => launch(context, args),
  print: (result, args) => printId(result, "pane_id", args),
});

export const launchOrFocusPlugin = defineAction({
  name: "launch-or-focus-plugin",
  summary: "Focus the plugin that has this URL and configuration, or else open it, and print its pane's id.",
  args: {
    ...LAUNCH_ARGS,
    moveToFocusedTab: arg.flag({ short: "m", help: "Bring a running one here, in place of going to its tab" }),
  },
  run(context, args) {
    const { session, client } = context;
    const tab = targetTab(session, client, args);
    const running = runningPlugins(session, pluginProgram(context, args.url, args.configuration));
    const pane = running.find(({ tabId }) => tabId === tab.id) ?? running[0];
    if (!pane) return launch(context, args);
    showPane(session, client, pane, { floating: args.floating === true, focus: false });
    requirePlaced(session, pane);
    const bring = (): Pane => {
      if (args.moveToFocusedTab && pane.selectable) movePaneToTab(session, client, pane, tab);
      return pane;
    };
    if (!args.noFocus) focusPane(session, client, bring());
    else if (pane.tabId !== tab.id) unobtrusively(tab, bring);
    return opened(context, pane);
  },
  print: (result, args) => printId(result, "pane_id", args),
});

function reload(context: Context, pane: Pane): void {
  skipCacheOf(context, pane.program);
  context.session.plugins.reload(pane);
}

export const reloadPlugin = defineAction({
  name: "reload-plugin",
  summary: "Start a running plugin afresh, from its file as it is now.",
  args: REQUIRED_PANE,
  run(context, { paneId }) {
    const pane = requireAnyPane(context.session, paneId);
    if (pane.program.kind !== "plugin") throw invalid(`Pane ${paneId} is not a plugin.`);
    const { [HELD_SETTING]: _held, ...configuration } = pane.program.configuration;
    pane.program = { ...pane.program, configuration };
    reload(context, pane);
  },
});

export const startOrReloadPlugin = defineAction({
  name: "start-or-reload-plugin",
  summary: "Start the plugins at a URL afresh, or open one if none is running.",
  args: {
    url: LAUNCH_ARGS.url,
    configuration: { ...PLUGIN_ARGS.configuration, help: "Only those with these settings, as key=value,other=value" },
  },
  run(context, { url, configuration }) {
    const program = pluginProgram(context, url, configuration);
    const running = runningPlugins(context.session, program, configuration === undefined);
    for (const pane of running) reload(context, pane);
    if (running.length === 0) open(context, { skipPluginCache: true }, { program });
  },
});
