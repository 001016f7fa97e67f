import { invalid } from "../../base/errors.ts";
import { readPluginUrl } from "../../config/kdl/plugins.ts";
import type { PaneSpec, Program } from "../../config/layouts/layout.ts";
import { axisOf } from "../../layout/axis.ts";
import type { Direction } from "../../layout/rect.ts";
import type { Extent } from "../../layout/template.ts";
import { withVariables } from "../../os/process/variables.ts";
import { focusedPane, focusPane, layerFocus, seesFloating } from "../../session/focus/focus.ts";
import { activeTab, isTiled, requirePane, requireTab, tabOf } from "../../session/lookup.ts";
import { excessPanes, type OpenPlace, openPane, unobtrusively } from "../../session/panes/panes.ts";
import { resolvePlugin, shellFolder } from "../../session/panes/programs.ts";
import type { Pane } from "../../session/state.ts";
import { type ArgValues, arg, toExtent } from "./arg.ts";
import type { Opened } from "./blocking.ts";
import { withCallersVariables } from "./caller-variables.ts";
import { attributeArgs, attributesFrom, directionArg, geometryArgs, geometryFrom, resolvePath } from "./common.ts";
import type { Context } from "./define.ts";
import { confirmClosing, refuseStrayTarget } from "./safeguards.ts";

// What the actions that open a pane have in common: their flags, where the pane goes, and what they answer.

export const PLACE_ARGS = {
  direction: directionArg({ short: "d", excludes: ["floating", "inPlace", "stacked"], help: "Split the focused pane" }),
  floating: arg.flag({ short: "f", help: "Open it in the floating layer" }),
  ...geometryArgs(["floating"]),
  width: arg.extent({ excludes: ["stacked", "inPlace"], help: "Its width. A tiled pane splits off to the right" }),
  height: arg.extent({ excludes: ["stacked", "inPlace"], help: "Its height. A tiled pane splits off downwards" }),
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
  cwd: arg.path({ help: "The directory to start in" }),
  noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
  json: arg.flag({ help: "Print the ids of the tab and the pane, and the pane's uid, as JSON" }),
};

export const PLUGIN_URL_HELP = "An alias, zellij:NAME, file:PATH or an http(s) URL";

export const PLUGIN_ARGS = {
  configuration: arg.pairs({ short: "c", help: "The plugin's settings, as key=value,other=value" }),
  skipPluginCache: arg.flag({ short: "s", help: "Download and compile it afresh" }),
};

export type Run = Pick<PaneSpec, "program" | "suspended" | "env">;

export function pluginProgram(
  context: Context,
  url: string,
  configuration: Record<string, string> = {},
): Extract<Program, { kind: "plugin" }> {
  if (url.trim() === "") throw invalid("The plugin's URL is empty.");
  const located =
    context.pluginFile ??
    withVariables(context.session.defaults.variables, () => readPluginUrl(url, resolvePath(context, ".")));
  // An alias that names a folder of its own starts there, and is told where it was asked for.
  const isElsewhere = resolvePlugin(context.session.config, url, {}).configuration.cwd !== undefined;
  const asked: Record<string, string> = isElsewhere ? { caller_cwd: resolvePath(context, ".") } : {};
  return { kind: "plugin", url: located, configuration: { ...asked, ...configuration } };
}

export function skipCacheOf({ session }: Context, program: Program): void {
  if (program.kind === "plugin") session.plugins.skipCache(resolvePlugin(session.config, program.url, {}).url);
}

/** A command or a plugin runs where its caller is; a shell starts where the focused pane is. */
function usualFolder(context: Context, { kind }: Program): string {
  const followsCaller = kind === "plugin" || (kind !== "shell" && context.caller);
  return followsCaller ? resolvePath(context, ".") : shellFolder(context.session, context.client);
}

/** A size says which way to split, unless a direction does. */
function splitFrom({ direction, width, height }: Partial<ArgValues<typeof PLACE_ARGS>>): {
  direction?: Direction;
  length?: Extent;
} {
  if ((width ?? height) === undefined) return { direction };
  const side = direction ?? (width === undefined ? "down" : "right");
  const [along, across] = axisOf(side) === "columns" ? [width, height] : [height, width];
  if (across === undefined) return { direction: side, length: toExtent(along) };
  throw invalid(
    "A split to the left or right takes only --width, and one up or down only --height.",
    "A pane opened with --floating takes both.",
  );
}

export function open(
  context: Context,
  args: Partial<ArgValues<typeof PLACE_ARGS & typeof PLUGIN_ARGS>>,
  run: Run,
): Pane {
  const { session, client, caller } = context;
  const nearCaller = args.nearCurrentPane || (args.noFocus && args.tabId === undefined);
  const calling = nearCaller && caller?.paneId ? session.panes[caller.paneId] : undefined;
  const chosen = args.paneId ? requirePane(session, args.paneId) : calling;
  const named = args.tabId === undefined ? undefined : requireTab(session, args.tabId);
  const tab = named ?? (chosen ? tabOf(session, chosen) : activeTab(session, client));
  const origin = chosen ?? focusedPane(session, client, tab);
  const beside = origin && isTiled(tab, origin) ? origin : layerFocus(session, client, tab).tiled;
  // A key opens a shell in the layer that the user is looking at; a script has to ask for floating.
  const followsEye = !caller && run.program.kind === "shell" && !args.stacked;
  const floating = args.floating || (followsEye && seesFloating(session, client, tab));

  let place: OpenPlace;
  if (args.inPlace && origin) place = { kind: "in-place", of: origin, closeReplaced: args.closeReplacedPane };
  else if (floating) place = { kind: "floating", geometry: geometryFrom(args) };
  else if (args.stacked) place = { kind: "stacked", beside };
  else place = { kind: "tiled", beside, ...splitFrom(args) };

  if (place.kind === "in-place" && place.closeReplaced) {
    if (!calling) refuseStrayTarget(context, args, place.of);
    confirmClosing(context, [place.of], "Replace the pane?", { paneId: place.of.id });
  } else if (place.kind === "tiled" || place.kind === "stacked") {
    confirmClosing(context, excessPanes(session, tab, 1), "Close the oldest pane, for --max-panes?");
  }

  const cwd = args.cwd ?? usualFolder(context, run.program);
  if (args.skipPluginCache) skipCacheOf(context, run.program);
  const spec = { ...run, env: withCallersVariables(context, run, cwd), attributes: attributesFrom(args) };
  const add = (): Pane => openPane(session, tab, spec, place, cwd);
  if (args.noFocus) return unobtrusively(tab, add);
  const pane = add();
  if (tab.id === client.view.tabId) focusPane(session, client, pane);
  return pane;
}

/** The command line prints one id alone, or nothing if it has waited. */
export function printId(result: Opened, id: "pane_id" | "tab_id", { json }: { json?: boolean }): string | undefined {
  if (json) return JSON.stringify(result);
  return result.exit_status === undefined ? `${result[id]}` : undefined;
}
