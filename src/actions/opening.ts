import type { PaneSpec } from "../config/layout.ts";
import { cleanLabel } from "../config/pane-attributes.ts";
import { leavesOf, mapTemplate } from "../layout/template.ts";
import { invalid } from "../protocol/errors.ts";
import { focusedPane, focusPane, layerFocus, showTab } from "../session/focus.ts";
import { activeTab, isTiled, requirePane, requireTab, tabOf } from "../session/lookup.ts";
import { closePane, inheritedFolder, type OpenPlace, openPane } from "../session/panes.ts";
import { openTab } from "../session/tabs.ts";
import { type ArgValues, arg } from "./arg.ts";
import { attributeArgs, attributesFrom, directionArg, geometryArgs, geometryFrom, resolvePath } from "./common.ts";
import { type Action, type Context, defineAction } from "./define.ts";

const COMMAND_ARGS = {
  cwd: arg.path({ help: "The directory to start in" }),
  closeOnExit: arg.flag({ short: "c", needs: ["command"], help: "Close the pane when the command ends" }),
  startSuspended: arg.flag({ short: "s", needs: ["command"], help: "Wait for Enter before running the command" }),
  noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
  command: arg.command({ help: "The program and its arguments, run with no shell" }),
};

function terminalSpec({ command, closeOnExit, startSuspended }: ArgValues<typeof COMMAND_ARGS>): PaneSpec {
  const program: PaneSpec["program"] = command ? { kind: "command", argv: command, closeOnExit } : { kind: "shell" };
  return { program, attributes: {}, suspended: startSuspended };
}

/** A command runs where its caller is; a shell starts where the focused pane is. */
function startingFolder(context: Context, { cwd, command }: ArgValues<typeof COMMAND_ARGS>): string {
  if (cwd === undefined) return command ? resolvePath(context, ".") : inheritedFolder(context.session, context.client);
  const folder = resolvePath(context, cwd);
  if (context.session.host.isFolder(folder)) return folder;
  throw invalid(`Cannot start in ${JSON.stringify(folder)}: it is not a directory that can be entered.`);
}

export const newPane = defineAction({
  name: "new-pane",
  summary: "Open a pane with a shell or a command, and print its id.",
  args: {
    direction: directionArg({
      short: "d",
      excludes: ["floating", "inPlace", "stacked"],
      help: "Split the focused pane",
    }),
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
    ...attributeArgs(),
    ...COMMAND_ARGS,
  },
  run(context, args) {
    const { session, client, caller } = context;
    const nearCaller = args.nearCurrentPane || (args.noFocus && args.tabId === undefined);
    const calling = nearCaller && caller?.paneId ? session.panes[caller.paneId] : undefined;
    const chosen = args.paneId ? requirePane(session, args.paneId) : calling;
    const named = args.tabId === undefined ? undefined : requireTab(session, args.tabId);
    const tab = named ?? (chosen ? tabOf(session, chosen) : activeTab(session, client));
    const origin = chosen ?? focusedPane(session, client, tab);
    const beside = origin && isTiled(tab, origin) ? origin : layerFocus(session, client, tab).tiled;
    // A key opens a pane in the layer that the user is looking at; a script has to ask for floating.
    const floating = args.floating || (!caller && !args.command && !args.stacked && tab.floatingShown);

    let place: OpenPlace = { kind: "tiled", beside, direction: args.direction };
    if (args.inPlace && origin) place = { kind: "in-place", of: origin, closeReplaced: args.closeReplacedPane };
    else if (floating) place = { kind: "floating", geometry: geometryFrom(args) };
    else if (args.stacked) place = { kind: "stacked", beside };

    const spec = { ...terminalSpec(args), attributes: attributesFrom(args) };
    const pane = openPane(session, tab, spec, place, startingFolder(context, args));
    if (!args.noFocus && tab.id === client.view.tabId) focusPane(session, client, pane);
    return pane.id;
  },
});

export const run: Action = {
  ...newPane,
  name: "run",
  summary: "Run a command in a new pane, and print the pane's id.",
  internal: true,
  args: {
    ...newPane.args,
    borderless: { ...newPane.args.borderless!, short: "b" },
    command: { ...COMMAND_ARGS.command, required: true },
  },
};

export const closePaneAction = defineAction({
  name: "close-pane",
  summary: "Close a pane and end its program.",
  target: "pane",
  run: ({ session, pane }) => closePane(session, pane),
});

export const newTab = defineAction({
  name: "new-tab",
  summary: "Open a tab, and print its id.",
  args: {
    name: arg.text({ short: "n", help: "The tab's name" }),
    ...COMMAND_ARGS,
    cwd: { ...COMMAND_ARGS.cwd, short: "c" },
    closeOnExit: { ...COMMAND_ARGS.closeOnExit, short: undefined },
    startSuspended: { ...COMMAND_ARGS.startSuspended, short: undefined },
  },
  run(context, args) {
    const { session, client } = context;
    const template = session.newTab;
    const first = leavesOf(template.tiled).findIndex((pane) => pane.program.kind !== "plugin");
    let index = 0;
    const tiled = mapTemplate(template.tiled, (pane) =>
      index++ === first && args.command ? { ...pane, ...terminalSpec(args), attributes: pane.attributes } : pane,
    );
    const spec = { ...template, tiled, name: args.name === undefined ? template.name : cleanLabel(args.name) };
    const tab = openTab(session, { spec, swaps: session.swaps, size: client.size, cwd: startingFolder(context, args) });
    if (!args.noFocus) showTab(session, client, tab);
    return tab.id;
  },
});
