import type { PluginReference } from "../config/config.ts";
import type { Eventual } from "../protocol/eventual.ts";
import { focusPane } from "../session/focus.ts";
import { movePaneToTab } from "../session/moving.ts";
import { requirePlaced, unobtrusively } from "../session/panes.ts";
import { resolvePlugin } from "../session/programs.ts";
import type { Pane } from "../session/state.ts";
import { type ArgValues, arg } from "./arg.ts";
import { geometryArgs } from "./common.ts";
import { type Context, defineAction } from "./define.ts";
import {
  type Opened,
  open,
  opened,
  PLACE_ARGS,
  PLUGIN_ARGS,
  PLUGIN_URL_HELP,
  pluginProgram,
  printId,
} from "./placement.ts";
import { targetTab } from "./targets.ts";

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

function runs({ program }: Pane, { url, configuration }: PluginReference): boolean {
  return program.kind === "plugin" && program.url === url && Bun.deepEquals(program.configuration, configuration);
}

const LAUNCH_SUMMARY = "Open a plugin in a new pane, and print the pane's id.";

export const launchPlugin = defineAction({
  name: "launch-plugin",
  summary: LAUNCH_SUMMARY,
  args: LAUNCH_ARGS,
  run: (context, args) => launch(context, args),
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
    const { url, configuration } = pluginProgram(context, args.url, args.configuration);
    const wanted = resolvePlugin(session.config, url, configuration);
    const running = Object.values(session.panes).filter((each) => runs(each, wanted));
    const pane = running.find(({ tabId }) => tabId === tab.id) ?? running[0];
    if (!pane) return launch(context, args);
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
