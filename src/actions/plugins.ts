import type { PluginReference } from "../config/config.ts";
import { readPluginUrl } from "../config/kdl/plugins.ts";
import { invalid } from "../protocol/errors.ts";
import { focusedPane, focusPane, layerFocus } from "../session/focus.ts";
import { activeTab, requireTab } from "../session/lookup.ts";
import { movePaneToTab } from "../session/moving.ts";
import { type OpenPlace, openPane, requirePlaced } from "../session/panes.ts";
import { resolvePlugin } from "../session/programs.ts";
import type { Pane, PaneId, Tab } from "../session/state.ts";
import { type ArgValues, arg } from "./arg.ts";
import { resolvePath } from "./common.ts";
import { type Context, defineAction } from "./define.ts";

const LAUNCH_ARGS = {
  url: arg.text({ positional: true, required: true, help: "An alias, zellij:NAME, file:PATH or an http(s) URL" }),
  configuration: arg.pairs({ short: "c", help: "The plugin's settings, as key=value,other=value" }),
  floating: arg.flag({ short: "f", help: "Open it in the floating layer" }),
  inPlace: arg.flag({ short: "i", help: "Show it in the focused pane's place until it closes" }),
  closeReplacedPane: arg.flag({ needs: ["inPlace"], help: "Close the pane whose place it takes" }),
  skipPluginCache: arg.flag({ short: "s", help: "Use no cached copy (built-in plugins have none)" }),
  cwd: arg.path({ help: "The directory to start in" }),
  tabId: arg.integer({ help: "The tab to open it in" }),
};

type Launch = ArgValues<typeof LAUNCH_ARGS>;

function chosenTab({ session, client }: Context, { tabId }: Launch): Tab {
  return tabId === undefined ? activeTab(session, client) : requireTab(session, tabId);
}

function chosenPlugin(context: Context, { url, configuration = {} }: Launch): PluginReference {
  if (url.trim() === "") throw invalid("The plugin's URL is empty.");
  return resolvePlugin(context.session.config, readPluginUrl(url, resolvePath(context, ".")), configuration);
}

function launch(context: Context, args: Launch, takesFocus: boolean): PaneId {
  const { session, client } = context;
  const tab = chosenTab(context, args);
  const focused = focusedPane(session, client, tab);
  let place: OpenPlace = { kind: "tiled", beside: layerFocus(session, client, tab).tiled };
  if (args.inPlace && focused) place = { kind: "in-place", of: focused, closeReplaced: args.closeReplacedPane };
  else if (args.floating) place = { kind: "floating" };
  const program = { kind: "plugin", ...chosenPlugin(context, args) } as const;
  const pane = openPane(session, tab, { program, attributes: {} }, place, resolvePath(context, args.cwd ?? "."));
  if (takesFocus && tab.id === client.view.tabId) focusPane(session, client, pane);
  return pane.id;
}

function runs({ program }: Pane, { url, configuration }: PluginReference): boolean {
  return program.kind === "plugin" && program.url === url && Bun.deepEquals(program.configuration, configuration);
}

export const launchPlugin = defineAction({
  name: "launch-plugin",
  summary: "Open a plugin in a new pane, and print the pane's id.",
  args: { ...LAUNCH_ARGS, noFocus: arg.flag({ help: "Leave everyone's focus where it is" }) },
  run: (context, args) => launch(context, args, !args.noFocus),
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
    const tab = chosenTab(context, args);
    const wanted = chosenPlugin(context, args);
    const running = Object.values(session.panes).filter((each) => runs(each, wanted));
    const pane = running.find(({ tabId }) => tabId === tab.id) ?? running[0];
    if (!pane) return launch(context, args, true);
    requirePlaced(session, pane);
    if (args.moveToFocusedTab && pane.selectable) movePaneToTab(session, client, pane, tab);
    focusPane(session, client, pane);
    return pane.id;
  },
});
