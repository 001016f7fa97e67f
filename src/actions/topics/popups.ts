import { invalid } from "../../base/errors.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { FloatingGeometry } from "../../layout/floating.ts";
import { MIN_PANE_CELLS } from "../../layout/tiling.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { SCRATCH } from "../../session/focus/popup-keys.ts";
import { lowerPopup } from "../../session/focus/popups.ts";
import { activeTab, viewers } from "../../session/lookup.ts";
import { namedPopup, openPopup, showPopup } from "../../session/panes/popups.ts";
import { inheritedFolder } from "../../session/panes/programs.ts";
import { SHELL } from "../../session/panes/specs.ts";
import type { Client, Pane } from "../../session/state.ts";
import { type ArgValues, arg } from "../core/arg.ts";
import { blockingArgs, opened, resumeBlocking } from "../core/blocking.ts";
import { withCallersVariables } from "../core/caller-variables.ts";
import { attributesFrom, geometryArgs, geometryFrom } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { PLACE_ARGS, printId } from "../core/placement.ts";

const USUAL_SIZE = { percent: 80 };

const POPUP_ARGS = {
  ...geometryArgs(),
  width: arg.extent({ help: "Its width, in place of 80%" }),
  height: arg.extent({ help: "Its height, in place of 80%" }),
  borderless: PLACE_ARGS.borderless,
  cwd: arg.path({ help: "The directory to start in, in place of that of the pane it comes from" }),
  env: arg.variables({ help: "Set a variable for the program; repeat the flag for each" }),
  json: PLACE_ARGS.json,
  command: arg.command({ help: "The program and its arguments, run with no shell. By default, a shell" }),
};

type PopupArgs = ArgValues<typeof POPUP_ARGS>;

/** A script in a pane shows its popup to whoever is in that pane, even if another client has typed since. */
function viewerOf({ session, client, caller }: Context): Client {
  const isInCaller = (viewer: Client): boolean => focusedPane(session, viewer)?.id === caller?.paneId;
  return [client, ...viewers(session)].find(isInCaller) ?? client;
}

function geometryOf(args: PopupArgs): FloatingGeometry {
  const { x, y, width = USUAL_SIZE, height = USUAL_SIZE } = geometryFrom(args);
  if ([width, height].some((size) => ("cells" in size ? size.cells < MIN_PANE_CELLS : size.percent === 0)))
    throw invalid(`A popup is at least ${MIN_PANE_CELLS} cells wide and high.`);
  return { x, y, width, height };
}

function open(context: Context, args: PopupArgs, label: { title?: string; name?: string }): Pane {
  const { session, caller } = context;
  const client = viewerOf(context);
  const focused = focusedPane(session, client);
  const calling = session.panes[caller?.paneId ?? ""];
  const from = calling ?? focused;
  const { command, borderless } = args;
  const program = command ? ({ kind: "command", argv: command, closeOnExit: true } as const) : SHELL.program;
  // A script's command may be a relative path, so it runs where the script is.
  const cwd = args.cwd ?? (calling || command ? caller?.cwd : undefined) ?? inheritedFolder(session, client);
  const env = withCallersVariables(context, { program, env: { GIRIH_POPUP_FROM: from?.id ?? "", ...args.env } }, cwd);
  const spec = { program, env, attributes: attributesFrom({ name: label.title, borderless }) };
  return openPopup(session, client, spec, { name: label.name, geometry: geometryOf(args), over: focused?.id }, cwd);
}

export const popup = defineAction({
  name: "popup",
  summary: "Run a command in a popup, which takes the keys and closes when it ends, and print the pane's id.",
  args: {
    name: arg.text({ short: "n", help: "The title on its frame" }),
    blocking: { ...blockingArgs(["blocking"]).blocking, short: "b" },
    ...POPUP_ARGS,
  },
  run: (context, args) => opened(context, open(context, args, { title: args.name }), args),
  print: (result, args) => printId(result, "pane_id", args),
  resume: (context, args, cursor) => resumeBlocking(context, args, cursor),
  status: (result) => result.exit_status,
});

export const togglePopup = defineAction({
  name: "toggle-popup",
  summary: "Show or hide a named popup, which runs on while hidden, and print its id. The flags apply when it starts.",
  args: { name: arg.text({ positional: true, help: 'Its name in the session, in place of "scratch"' }), ...POPUP_ARGS },
  run(context, args) {
    const { session } = context;
    const name = cleanLabel(args.name ?? SCRATCH);
    if (name === "") throw invalid("The popup's name is empty.");
    const client = viewerOf(context);
    const pane = namedPopup(session, name);
    if (!pane) return opened(context, open(context, args, { name, title: name }));
    if (focusedPane(session, client) === pane) lowerPopup(session, client, activeTab(session, client), pane);
    else showPopup(session, client, pane);
    return opened(context, pane);
  },
  print: (result, args) => printId(result, "pane_id", args),
});
