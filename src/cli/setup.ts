import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type ArgValues, arg } from "../actions/arg.ts";
import { configContext } from "../actions/bindings/index.ts";
import { readKdlText } from "../config/kdl/index.ts";
import { combine, readLayer } from "../config/layer.ts";
import { builtinLayoutNames, builtinLayoutText, builtinSwapText } from "../config/layouts/builtin.ts";
import { isRemoteLayout, loadLayout } from "../config/layouts/load.ts";
import { findConfig, loadSaved } from "../config/load.ts";
import { currentFolder, runtimeFolder, stateFolder } from "../os/paths.ts";
import { failed, invalid, UserError } from "../protocol/errors.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { nearestHint } from "../protocol/nearest.ts";
import type { Globals } from "./command.ts";
import { defaultConfigText } from "./dump-config.ts";
import { printError, printLine } from "./output.ts";

export const SETUP_ARGS = {
  check: arg.flag({ help: "Check the config, the themes and the starting layout, and show where they are" }),
  clean: arg.flag({ help: "Ignore the config; with no other flag, start a session on the defaults" }),
  dumpConfig: arg.flag({ excludes: ["check"], help: "Print the default config" }),
  dumpLayout: arg.text({
    excludes: ["check", "dumpConfig"],
    help: "Print a built-in layout, or one from the layout folder",
  }),
  dumpSwapLayout: arg.text({
    excludes: ["check", "dumpConfig", "dumpLayout"],
    help: "Print the swap layouts of a built-in layout",
  }),
};

function check(place: ConfigPlace, globals: Globals): void {
  const context = configContext();
  const named = globals.layout ?? globals.newSessionWithLayout;
  // A layout on the command line stands in for the config's, which then need not load.
  const flags = { default_layout: named ?? (globals.layoutString === undefined ? undefined : "default") };
  const saved = loadSaved(place, context, flags);
  const { options, layoutFolder } = combine([saved.layer]);
  const name = named ?? options.default_layout;
  const isRemote = globals.layoutString === undefined && isRemoteLayout(name);
  const source = { text: globals.layoutString, name, folder: layoutFolder, cwd: context.cwd };
  const inLayout = isRemote ? [] : (loadLayout(source).config ?? []);
  const warnings = [...saved.warnings, ...readLayer(inLayout, context, { below: saved.layer }).warnings];

  const { file, folder, themeFolder } = findConfig(place);
  const shown = (path: string | undefined): string => (path ? `${path}${existsSync(path) ? "" : " (absent)"}` : "none");
  const rows = [
    ["Config file", shown(file)],
    ["Config folder", shown(folder)],
    ["Layout folder", shown(layoutFolder)],
    ["Theme folder", shown(options.theme_dir ?? themeFolder)],
    ["Layout", globals.layoutString === undefined ? `${name}${isRemote ? " (not fetched)" : ""}` : "--layout-string"],
    ["Socket folder", runtimeFolder()],
    ["State folder", stateFolder()],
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
  if (layoutFolder) paths.push(`${layoutFolder}/${name.replace(/\.kdl$/, "")}.kdl`);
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

export function runSetup(globals: Globals, args: ArgValues<typeof SETUP_ARGS>): void {
  const place = { configFile: globals.config, configFolder: globals.configDir, clean: args.clean };
  const { dumpConfig, dumpLayout, dumpSwapLayout } = args;
  if (!args.check && !dumpConfig && dumpLayout === undefined && dumpSwapLayout === undefined) {
    throw invalid("setup needs a flag.", "Run `girih setup --help` to see them.");
  }
  try {
    if (dumpConfig) printLine(defaultConfigText());
    else if (dumpLayout !== undefined) printLine(layoutText(place, dumpLayout).trimEnd());
    else if (dumpSwapLayout !== undefined) printLine(swapText(dumpSwapLayout).trimEnd());
    else check(place, globals);
  } catch (error) {
    // A fault in a file is status 1; 2 is kept for a fault in the command line.
    throw error instanceof UserError ? failed(error.message, error.hint) : error;
  }
}
