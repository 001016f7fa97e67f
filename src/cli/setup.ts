import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { configContext } from "../actions/bindings/index.ts";
import { type Arg, type ArgValues, arg } from "../actions/core/arg.ts";
import { failed, invalid, UserError } from "../base/errors.ts";
import { nearestHint } from "../base/nearest.ts";
import { printable } from "../base/printable.ts";
import type { Variables } from "../base/process-defaults.ts";
import { loadAgents } from "../config/agents/agents.ts";
import { readConfigFile } from "../config/config-file.ts";
import { dataFolder } from "../config/data-folder.ts";
import { findConfig, layoutFoldersFrom } from "../config/find.ts";
import { readKdlText } from "../config/kdl/index.ts";
import { combine, readLayer } from "../config/layer.ts";
import { builtinLayoutNames, builtinLayoutText, builtinSwapText } from "../config/layouts/builtin.ts";
import { isRemoteLayout, loadLayout } from "../config/layouts/load.ts";
import { cleanLabel } from "../config/layouts/pane-attributes.ts";
import { loadSaved } from "../config/load.ts";
import { parseStateRules, STATE_RULES_FILE } from "../config/state-rules/rules.ts";
import { reasonOf } from "../os/files/files.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { currentFolder, runtimeFolder, stateFolder } from "../storage/paths.ts";
import type { ConfigReport } from "../tmux/check.ts";
import { configPaths } from "../tmux/config-paths.ts";
import { AUTO_START_SCRIPTS } from "./auto-start.ts";
import type { Command, Globals, Invocation } from "./command.ts";
import { COMPLETION_SCRIPTS } from "./completion/scripts.ts";
import { completionTables } from "./completion/tables.ts";
import { defaultConfigText } from "./dump-config.ts";
import { outlineAll } from "./outline.ts";
import { printError, printLine } from "./output.ts";
import { hiddenShimWarnings, linkAs } from "./program-links.ts";
import { INTEGRATED_SHELLS, shellIntegration } from "./shell-integration.ts";

/** An unknown shell is refused later, since that is status 1 and not a fault of usage. */
function shellArg(shells: readonly string[], help: string): Arg<string | undefined> {
  return { ...arg.text({ help: `${help}: ${shells.join(", ")}` }), placeholder: "SHELL", choices: shells };
}

/** These flags exclude each other. */
const JOBS = {
  check: arg.flag({
    help: "Check the config, the themes, the starting layout and any tmux config, and show where they are",
  }),
  dumpConfig: arg.flag({ help: "Print the default config" }),
  dumpLayout: arg.text({ help: "Print a built-in layout, or one from the layout folder" }),
  dumpSwapLayout: arg.text({ help: "Print the swap layouts of a built-in layout" }),
  dumpPlugins: {
    ...arg.text({
      help: "Make the folder for plugins, in this data folder or the usual one. The built-ins are not WASM, so none is written",
    }),
    placeholder: "PATH",
  },
  generateCompletion: shellArg(Object.keys(COMPLETION_SCRIPTS), "Print completions for a shell"),
  generateAutoStart: shellArg(Object.keys(AUTO_START_SCRIPTS), "Print what starts a session in each new terminal"),
  generateShellIntegration: shellArg(
    INTEGRATED_SHELLS,
    "Print the hooks by which a shell reports its prompt and directory",
  ),
  linkZellij: arg.path({ help: "Make a link named zellij in this folder, for tools written for Zellij" }),
  linkTmux: arg.path({ help: "Make a link named tmux in this folder, through which girih is tmux" }),
};
const JOB_NAMES = Object.keys(JOBS) as (keyof typeof JOBS)[];

export const SETUP_ARGS = {
  ...(Object.fromEntries(
    JOB_NAMES.map((name) => [name, { ...JOBS[name], excludes: JOB_NAMES.filter((other) => other !== name) }]),
  ) as unknown as typeof JOBS),
  clean: arg.flag({ help: "Ignore the config; with no other flag, start a session on the defaults" }),
};

/** The adapter is loaded only for someone who has a tmux config. */
async function tmuxReport(): Promise<ConfigReport | undefined> {
  if (!configPaths((name) => process.env[name]).some(existsSync)) return undefined;
  const { checkTmuxConfig } = await import("../tmux/check.ts");
  return checkTmuxConfig(process.env as Variables, currentFolder());
}

function describeTmux({ files, shellCommands }: ConfigReport): string {
  return printable(files.join(", ")) + (shellCommands > 0 ? " (shell commands not run)" : "");
}

function check(place: ConfigPlace, globals: Globals, tmux: ConfigReport | undefined): void {
  const context = configContext();
  const named = globals.layout ?? globals.newSessionWithLayout;
  // A layout on the command line replaces the config's default layout, so that one is not checked.
  const flags = { default_layout: named ?? (globals.layoutString === undefined ? undefined : "default") };
  const saved = loadSaved(place, context, flags);
  const { options, layoutFolder } = combine([saved.layer]);
  const name = named ?? options.default_layout;
  const isRemote = globals.layoutString === undefined && isRemoteLayout(name);
  const source = { text: globals.layoutString, name, folder: layoutFolder, cwd: context.cwd };
  const inLayout = isRemote ? [] : (loadLayout(source).config ?? []);
  const warnings = [
    ...saved.warnings,
    ...readLayer(inLayout, context, { below: saved.layer }).warnings,
    ...parseStateRules(readConfigFile(place, STATE_RULES_FILE)).warnings,
    ...(options.zellij_shim ? hiddenShimWarnings() : []),
    ...(tmux?.warnings.map((warning) => printable(warning, " ")) ?? []),
  ];

  loadAgents(place);

  const { file, folder, folders } = findConfig(place);
  const layoutFolders = layoutFolder ? layoutFoldersFrom(layoutFolder) : [];
  const themeFolders = options.theme_dir ? [options.theme_dir] : folders.map((each) => `${each}/themes`);
  const shown = (path: string | undefined): string => (path ? `${path}${existsSync(path) ? "" : " (absent)"}` : "none");
  const shownAll = (paths: readonly string[], usual: string | undefined): string =>
    paths.filter(existsSync).join(", then ") || shown(usual);
  const rows = [
    ["Config file", shown(file)],
    ["Config folder", shown(folder)],
    ["Layout folder", shownAll(layoutFolders, layoutFolder)],
    ["Theme folder", shownAll(themeFolders, options.theme_dir ?? (folder && `${folder}/themes`))],
    ["Layout", globals.layoutString === undefined ? `${name}${isRemote ? " (not fetched)" : ""}` : "--layout-string"],
    ["Data folder", shown(dataFolder(globals.dataDir))],
    ["Socket folder", runtimeFolder()],
    ["State folder", stateFolder()],
    ...(tmux ? [["tmux config", describeTmux(tmux)]] : []),
  ];
  for (const warning of warnings) printError(warning.replace(/:\d+:\d+: /, "$&warning: "));
  for (const [label, value] of rows) printLine(`${`${label}:`.padEnd(15)} ${value}`);
  printLine(warnings.length === 0 ? "No errors or warnings." : "No errors, but see the warnings above.");
}

function unknownLayout(what: string, name: string, known: readonly string[]): UserError {
  const hint = nearestHint(name, known) ?? `The built-in ones are ${known.join(", ")}.`;
  return failed(`There is no ${what} named ${JSON.stringify(name)}.`, hint);
}

function layoutText(place: ConfigPlace, name: string): string {
  const builtin = builtinLayoutText(name);
  if (builtin !== undefined) return builtin;
  const { layoutFolder } = combine([loadSaved(place, configContext(), { default_layout: name }).layer]);
  const paths = name.includes("/") || name.endsWith(".kdl") ? [resolve(currentFolder(), name)] : [];
  for (const folder of layoutFolder ? layoutFoldersFrom(layoutFolder) : [])
    paths.push(`${folder}/${name.replace(/\.kdl$/, "")}.kdl`);
  const path = paths.find(existsSync);
  if (path === undefined) throw unknownLayout("layout", name, builtinLayoutNames());
  return readKdlText(path);
}

function swapText(name: string): string {
  const text = builtinSwapText(name);
  if (text !== undefined) return text;
  throw unknownLayout(
    "swap layout",
    name,
    builtinLayoutNames().filter((each) => builtinSwapText(each) !== undefined),
  );
}

/** Scripts written for Zellij call this before they install plugins. Ours are not files, so there are none to write. */
function makePluginFolder(data: string): void {
  const folder = `${data}/plugins`;
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw failed(`Cannot create ${folder}: ${reasonOf(error)}.`);
  }
  printLine(`girih's built-in plugins are part of the program, so none was written. Put your own in ${folder}.`);
}

function requireShell<Shell extends string>(shell: string, known: readonly Shell[]): Shell {
  const found = known.find((each) => each === shell.toLowerCase());
  if (found) return found;
  throw failed(`There is nothing for the shell ${JSON.stringify(shell)}.`, `Choose one of ${known.join(", ")}.`);
}

function scriptFor<Script>(shell: string, scripts: Readonly<Record<string, Script>>): Script {
  return scripts[requireShell(shell, Object.keys(scripts))]!;
}

/** A fault in a file is status 1; 2 is kept for a fault in the command line. */
function readingConfig(
  { config, configDir }: Globals,
  clean: boolean | undefined,
  job: (place: ConfigPlace) => void,
): void {
  try {
    job({ configFile: config, configFolder: configDir, clean });
  } catch (error) {
    throw error instanceof UserError ? failed(error.message, error.hint) : error;
  }
}

export function listAliases(globals: Globals): void {
  readingConfig(globals, false, (place) => {
    const { layer } = loadSaved(place, configContext(), { default_layout: "default" });
    for (const name of Object.keys(combine([layer]).aliases).sort()) printLine(cleanLabel(name));
  });
}

export async function runSetup(
  { program, globals }: Invocation,
  args: ArgValues<typeof SETUP_ARGS>,
  commands: readonly Command[],
): Promise<void> {
  const { dumpConfig, dumpLayout, dumpSwapLayout, generateCompletion, generateAutoStart } = args;
  if (JOB_NAMES.every((name) => args[name] === undefined))
    throw invalid("setup needs a flag.", `Run \`${program} setup --help\` to see them.`);
  if (generateCompletion !== undefined) {
    const script = scriptFor(generateCompletion, COMPLETION_SCRIPTS);
    return printLine(script(completionTables(await outlineAll(program, commands))));
  }
  if (generateAutoStart !== undefined) return printLine(scriptFor(generateAutoStart, AUTO_START_SCRIPTS)(program));
  if (args.generateShellIntegration !== undefined)
    return printLine(shellIntegration(requireShell(args.generateShellIntegration, INTEGRATED_SHELLS)).trimEnd());
  if (args.dumpPlugins !== undefined) return makePluginFolder(dataFolder(args.dumpPlugins || globals.dataDir));
  if (args.linkZellij !== undefined) return printLine(`${linkAs("zellij", args.linkZellij)} runs girih.`);
  if (args.linkTmux !== undefined) return printLine(`${linkAs("tmux", args.linkTmux)} runs girih.`);
  const tmux = args.check && !args.clean ? await tmuxReport() : undefined;
  readingConfig(globals, args.clean, (place) => {
    if (dumpConfig) printLine(defaultConfigText());
    else if (dumpLayout !== undefined) printLine(layoutText(place, dumpLayout).trimEnd());
    else if (dumpSwapLayout !== undefined) printLine(swapText(dumpSwapLayout).trimEnd());
    else check(place, globals, tmux);
  });
}
