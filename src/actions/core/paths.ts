// Looks up the paths that an action's arguments name before it runs, so that the action itself need not wait.

import { invalid, type UserError } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { readPluginUrl } from "../../config/kdl/plugins.ts";
import { withVariables } from "../../os/process/variables.ts";
import { pluginPanes } from "../../session/panes/background.ts";
import { contextAfterWait, resolvePath } from "./common.ts";
import type { Context } from "./define.ts";

/** The arguments that hold a folder to start in, and those that hold a plugin's URL. An action has one of each at most. */
const FOLDER_ARGS = ["cwd", "pluginCwd"] as const;
const PLUGIN_ARGS = ["url", "plugin", "initialPlugin"] as const;

const PATH_ARGS = [...FOLDER_ARGS, ...PLUGIN_ARGS];

type PathArgs = { [Name in (typeof PATH_ARGS)[number]]?: unknown };

export function noSuchFolder(folder: string): UserError {
  return invalid(`Cannot start in ${JSON.stringify(folder)}: it is not a directory that can be entered.`);
}

/** Refuses a folder that no program could start in, and otherwise makes its path absolute. */
function checkFolder(context: Context, args: PathArgs): Eventual<void> {
  const name = FOLDER_ARGS.find((each) => typeof args[each] === "string");
  if (!name) return;
  const folder = resolvePath(context, String(args[name]));
  args[name] = folder;
  return andThen(context.session.files.isFolder(folder), (isFolder) => {
    if (isFolder) return;
    if (!context.folderIsMissing) throw noSuchFolder(folder);
    context.folderIsMissing(folder);
  });
}

function findPlugin(context: Context, args: PathArgs): Eventual<string | undefined> {
  const url = PLUGIN_ARGS.map((name) => args[name]).find((value) => typeof value === "string");
  if (!url?.startsWith("file:")) return undefined;
  const { session } = context;
  const cwd = resolvePath(context, ".");
  const here = withVariables(session.defaults.variables, () => readPluginUrl(url, cwd));
  // A message to a running plugin does not wait for the disk.
  const isRunning = pluginPanes(session).some(({ program }) => program.kind === "plugin" && program.url === here);
  return isRunning ? here : session.files.locatePlugin(url, cwd);
}

/** Goes on at once if the arguments name no path. */
export function withPaths<Result>(
  context: Context,
  args: PathArgs,
  use: (context: Context) => Eventual<Result>,
): Eventual<Result> {
  if (!PATH_ARGS.some((name) => args[name] !== undefined)) return use(context);
  return andThen(checkFolder(context, args), () =>
    andThen(findPlugin(context, args), (pluginFile) => use({ ...contextAfterWait(context), pluginFile })),
  );
}
