import { readPluginUrl } from "../config/kdl/plugins.ts";
import type { Layout, PaneSpec, Program, TabSpec } from "../config/layout.ts";
import { cleanLabel } from "../config/pane-attributes.ts";
import { invalid } from "../protocol/errors.ts";
import { focusedPane, focusPane, layerFocus, showTab } from "../session/focus.ts";
import { activeTab, isTiled, requirePane, requireTab, tabOf } from "../session/lookup.ts";
import { closePane, type OpenPlace, openPane } from "../session/panes.ts";
import { shellFolder } from "../session/programs.ts";
import { changeFirstTerminal, specsOf } from "../session/specs.ts";
import type { PaneId, Tab } from "../session/state.ts";
import { openLaterTab, openTabs, tabToShow } from "../session/tabs.ts";
import { type ArgValues, arg } from "./arg.ts";
import {
  attributeArgs,
  attributesFrom,
  directionArg,
  geometryArgs,
  geometryFrom,
  LAYOUT_ARGS,
  layoutStart,
  requireFolder,
  resolvePath,
  withLayout,
} from "./common.ts";
import { type Action, type Context, defineAction } from "./define.ts";

const ATTRIBUTE_ARGS = attributeArgs();

const PLACE_ARGS = {
  direction: directionArg({ short: "d", excludes: ["floating", "inPlace", "stacked"], help: "Split the focused pane" }),
  floating: arg.flag({ short: "f", help: "Open it in the floating layer" }),
  ...geometryArgs(["floating"]),
  stacked: arg.flag({ excludes: ["floating", "inPlace"], help: "Stack it on the focused pane" }),
  inPlace: arg.flag({
    short: "i",
    excludes: ["floating"],
    help: "Show it in the focused pane's place until it closes",
  }),
  closeReplacedPane: arg.flag({ needs: ["inPlace"], help: "Close the pane whose place it takes" }),
  paneId: arg.paneId({ needs: ["inPlace"], excludes: ["nearCurrentPane"], help: "The pane whose place it takes" }),
  nearCurrentPane: arg.flag({ help: "Open it beside the calling pane, wherever the focus is" }),
  tabId: arg.integer({ excludes: ["inPlace", "nearCurrentPane"], help: "The tab to open it in" }),
  ...ATTRIBUTE_ARGS,
  cwd: arg.path({ help: "The directory to start in" }),
  noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
};

const COMMAND_ARGS = {
  closeOnExit: arg.flag({ short: "c", needs: ["command"], help: "Close the pane when the command ends" }),
  startSuspended: arg.flag({ short: "s", needs: ["command"], help: "Wait for Enter before running the command" }),
  command: arg.command({ help: "The program and its arguments, run with no shell" }),
};

type Run = Pick<PaneSpec, "program" | "suspended">;

function runFrom({ command, closeOnExit, startSuspended }: ArgValues<typeof COMMAND_ARGS>): Run | undefined {
  return command && { program: { kind: "command", argv: command, closeOnExit }, suspended: startSuspended };
}

/** With nothing to run, it opens a shell. */
function open(context: Context, args: ArgValues<typeof PLACE_ARGS>, run: Run | undefined): PaneId {
  const { session, client, caller } = context;
  const nearCaller = args.nearCurrentPane || (args.noFocus && args.tabId === undefined);
  const calling = nearCaller && caller?.paneId ? session.panes[caller.paneId] : undefined;
  const chosen = args.paneId ? requirePane(session, args.paneId) : calling;
  const named = args.tabId === undefined ? undefined : requireTab(session, args.tabId);
  const tab = named ?? (chosen ? tabOf(session, chosen) : activeTab(session, client));
  const origin = chosen ?? focusedPane(session, client, tab);
  const beside = origin && isTiled(tab, origin) ? origin : layerFocus(session, client, tab).tiled;
  // A key opens a pane in the layer that the user is looking at; a script has to ask for floating.
  const floating = args.floating || (!caller && !run && !args.stacked && tab.floatingShown);

  let place: OpenPlace = { kind: "tiled", beside, direction: args.direction };
  if (args.inPlace && origin) place = { kind: "in-place", of: origin, closeReplaced: args.closeReplacedPane };
  else if (floating) place = { kind: "floating", geometry: geometryFrom(args) };
  else if (args.stacked) place = { kind: "stacked", beside };

  // A command runs where its caller is; a shell starts where the focused pane is.
  const usualFolder = run && caller ? resolvePath(context, ".") : shellFolder(session, client);
  const cwd = args.cwd === undefined ? usualFolder : requireFolder(context, args.cwd);
  const spec: PaneSpec = { program: { kind: "shell" }, ...run, attributes: attributesFrom(args) };
  const pane = openPane(session, tab, spec, place, cwd);
  if (!args.noFocus && tab.id === client.view.tabId) focusPane(session, client, pane);
  return pane.id;
}

export const newPane = defineAction({
  name: "new-pane",
  summary: "Open a pane with a shell or a command, and print its id.",
  args: { ...PLACE_ARGS, ...COMMAND_ARGS },
  run: (context, args) => open(context, args, runFrom(args)),
});

const shortBorderless = { ...PLACE_ARGS.borderless, short: "b" };

export const run: Action = {
  ...newPane,
  name: "run",
  summary: "Run a command in a new pane, and print the pane's id.",
  internal: true,
  args: { ...newPane.args, borderless: shortBorderless, command: { ...COMMAND_ARGS.command, required: true } },
};

export const edit = defineAction({
  name: "edit",
  summary: "Open a file in the editor in a new pane, and print the pane's id.",
  args: {
    file: arg.path({ positional: true, required: true, help: "From --cwd, if it is relative" }),
    lineNumber: arg.integer({ short: "l", help: "The line to start at" }),
    ...PLACE_ARGS,
    borderless: shortBorderless,
  },
  run: (context, args) => open(context, args, { program: { kind: "edit", file: args.file, line: args.lineNumber } }),
});

export const closePaneAction = defineAction({
  name: "close-pane",
  summary: "Close a pane and end its program.",
  target: "pane",
  run: ({ session, pane }) => closePane(session, pane),
});

const TAB_ARGS = {
  name: arg.text({ short: "n", help: "The tab's name" }),
  cwd: arg.path({ short: "c", help: "The directory to start in, in place of the layout's" }),
  ...LAYOUT_ARGS,
  purpose: { ...ATTRIBUTE_ARGS.purpose, help: "The purpose of its first terminal" },
  initialPlugin: arg.text({
    excludes: ["command"],
    help: "A plugin's URL or alias, to open in place of that terminal",
  }),
  noFocus: PLACE_ARGS.noFocus,
  closeOnExit: { ...COMMAND_ARGS.closeOnExit, short: undefined },
  startSuspended: { ...COMMAND_ARGS.startSuspended, short: undefined },
  command: COMMAND_ARGS.command,
};

type TabArgs = ArgValues<typeof TAB_ARGS>;

function customised(context: Context, spec: TabSpec, args: TabArgs): TabSpec {
  const { initialPlugin, name, purpose } = args;
  const url = initialPlugin && readPluginUrl(initialPlugin, resolvePath(context, "."));
  const plugin: Program | undefined = url === undefined ? undefined : { kind: "plugin", url, configuration: {} };
  if ((plugin ?? args.command ?? purpose) && specsOf(spec).every(({ program }) => program.kind === "plugin")) {
    throw invalid("The tab's layout has no terminal to take the command, plugin or purpose.");
  }
  const changed = changeFirstTerminal(spec, ({ attributes }) => ({
    ...(plugin ? { program: plugin } : runFrom(args)),
    attributes: { ...attributes, ...attributesFrom({ purpose }) },
  }));
  return { ...changed, name: name === undefined ? spec.name : cleanLabel(name) };
}

function reveal({ session, client }: Context, { noFocus }: TabArgs, tab: Tab): void {
  if (!noFocus) showTab(session, client, tab);
}

/** The flags apply to the first of the layout's tabs. */
function addTabs(context: Context, args: TabArgs, loaded: Layout, cwd: string | undefined): number {
  const tabs = loaded.tabs.with(0, customised(context, loaded.tabs[0]!, args));
  const layout = { ...loaded, tabs, cwd: cwd ?? loaded.cwd };
  const opened = openTabs(context.session, layout, context.client.size, layoutStart(context));
  reveal(context, args, tabToShow(layout, opened));
  return opened[0]!.id;
}

export const newTab = defineAction({
  name: "new-tab",
  summary: "Open a tab, or all those of a layout, and print the id of the first.",
  args: TAB_ARGS,
  run(context, args) {
    const { session, client, caller } = context;
    const cwd = args.cwd === undefined ? undefined : requireFolder(context, args.cwd);
    if (args.layout !== undefined || args.layoutString !== undefined) {
      return withLayout(context, args, (current, layout) => addTabs(current, args, layout, cwd));
    }
    const spec = customised(context, session.newTab, args);
    const tab = openLaterTab(session, client, { spec, cwd: cwd ?? (args.command && caller?.cwd) });
    reveal(context, args, tab);
    return tab.id;
  },
});
