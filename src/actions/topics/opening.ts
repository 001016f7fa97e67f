import { failed, invalid } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { Layout, TabSpec } from "../../config/layouts/layout.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { markChanged } from "../../session/changes.ts";
import { showTab } from "../../session/focus/focus.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { activeTab, allPanesOf, isSelectable } from "../../session/lookup.ts";
import { newTabSize } from "../../session/mobile/fit.ts";
import { closePane, openHidden } from "../../session/panes/panes.ts";
import { restartPane, resumePane } from "../../session/panes/programs.ts";
import { changeFirstTerminal, changeTab, SHELL, specsOf } from "../../session/panes/specs.ts";
import { openLaterTab, openTabs, requireFreeNames, tabToShow } from "../../session/panes/tabs.ts";
import type { Pane, Tab } from "../../session/state.ts";
import { type ArgValues, arg } from "../core/arg.ts";
import { BLOCKING_FLAGS, blockingArgs, type Opened, opened, resumeBlocking } from "../core/blocking.ts";
import { withCallersVariables } from "../core/caller-variables.ts";
import { attributesFrom, LAYOUT_ARGS, layoutStart, resolvePath, UNIQUE_ARG, withLayout } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { open, PLACE_ARGS, PLUGIN_ARGS, PLUGIN_URL_HELP, pluginProgram, printId, type Run } from "../core/placement.ts";
import { confirmClosing, refuseStrayTarget } from "../core/safeguards.ts";

const COMMAND_ARGS = {
  env: arg.variables({ help: "Set a variable for the program; repeat the flag for each" }),
  closeOnExit: arg.flag({ short: "c", needs: ["command"], help: "Close the pane when the command ends" }),
  startSuspended: arg.flag({ short: "s", needs: ["command"], help: "Wait for Enter before running the command" }),
  command: arg.command({ help: "The program and its arguments, run with no shell" }),
};

const BLOCKING_ARGS = blockingArgs(BLOCKING_FLAGS);

function commandFrom({ command, closeOnExit, startSuspended }: ArgValues<typeof COMMAND_ARGS>): Run | undefined {
  return command && { program: { kind: "command", argv: command, closeOnExit }, suspended: startSuspended };
}

function terminalFrom(args: ArgValues<typeof COMMAND_ARGS>): Run {
  return { program: SHELL.program, ...commandFrom(args), env: args.env };
}

export const newPane = defineAction({
  name: "new-pane",
  summary: "Open a pane with a shell, a command or a plugin, and print its id.",
  args: {
    ...PLACE_ARGS,
    plugin: arg.text({
      short: "p",
      excludes: ["command", "direction", "env", ...BLOCKING_FLAGS],
      help: `A plugin to open. ${PLUGIN_URL_HELP}`,
    }),
    configuration: { ...PLUGIN_ARGS.configuration, short: undefined, needs: ["plugin"] },
    skipPluginCache: { ...PLUGIN_ARGS.skipPluginCache, short: undefined, needs: ["plugin"] },
    ...BLOCKING_ARGS,
    blocking: { ...BLOCKING_ARGS.blocking, short: "b" },
    ...COMMAND_ARGS,
  },
  run(context, args) {
    const { plugin, configuration } = args;
    const run = plugin === undefined ? terminalFrom(args) : { program: pluginProgram(context, plugin, configuration) };
    return opened(context, open(context, args, run), args);
  },
  print: (result, args) => printId(result, "pane_id", args),
  resume: (context, args, cursor) => resumeBlocking(context, args, cursor),
  status: (result) => result.exit_status,
});

const shortBorderless = { ...PLACE_ARGS.borderless, short: "b" };

export const run = defineAction({
  name: "run",
  summary: "Run a command in a new pane, and print the pane's id.",
  internal: true,
  args: {
    ...PLACE_ARGS,
    borderless: shortBorderless,
    ...BLOCKING_ARGS,
    ...COMMAND_ARGS,
    command: { ...COMMAND_ARGS.command, required: true },
  },
  run: (context, args) => opened(context, open(context, args, terminalFrom(args)), args),
  print: (result, args) => printId(result, "pane_id", args),
  resume: (context, args, cursor) => resumeBlocking(context, args, cursor),
  status: (result) => result.exit_status,
});

export const runHidden = defineAction({
  name: "run-hidden",
  summary: "Run a command in a pane that stays out of sight until it is shown, and print the pane's id.",
  internal: true,
  args: { cwd: PLACE_ARGS.cwd, command: { ...COMMAND_ARGS.command, required: true } },
  run(context, { cwd = ".", command = [] }) {
    const { session, client } = context;
    const spec = { program: { kind: "command", argv: command }, attributes: {} } as const;
    return opened(context, openHidden(session, activeTab(session, client), spec, resolvePath(context, cwd)));
  },
  print: (result) => printId(result, "pane_id", {}),
});

export const edit = defineAction({
  name: "edit",
  summary: "Open a file in the editor in a new pane, and print the pane's id.",
  args: {
    file: arg.path({ positional: true, required: true, help: "From --cwd, if it is relative" }),
    lineNumber: arg.integer({ short: "l", help: "The line to start at" }),
    ...PLACE_ARGS,
    borderless: shortBorderless,
    env: COMMAND_ARGS.env,
  },
  run(context, args) {
    const { file, lineNumber: line, env } = args;
    return opened(context, open(context, args, { program: { kind: "edit", file, line }, env }));
  },
  print: (result, args) => printId(result, "pane_id", args),
});

export const rerunPane = defineAction({
  name: "rerun-pane",
  summary: "Run the command of a pane that is held.",
  target: "pane",
  internal: true,
  run({ session, pane }) {
    if (!pane.held) throw failed(`Pane ${pane.id} is still running.`);
    resumePane(session, pane);
  },
});

export const restartPaneAction = defineAction({
  name: "restart-pane",
  summary: "End a pane's program and start it again, in the same place and with the same history.",
  target: "pane",
  run(context, args) {
    const { session, pane } = context;
    refuseStrayTarget(context, args, pane);
    terminalScreen(session, pane);
    restartPane(session, pane);
  },
});

export const closePaneAction = defineAction({
  name: "close-pane",
  summary: "Close a pane and end its program.",
  target: "pane",
  run(context, args) {
    const { session, pane } = context;
    refuseStrayTarget(context, args, pane);
    confirmClosing(context, [pane], "Close the pane?", { paneId: pane.id });
    closePane(session, pane);
  },
});

const TAB_ARGS = {
  name: arg.text({ short: "n", help: "The tab's name" }),
  unique: UNIQUE_ARG,
  cwd: arg.path({ short: "c", help: "The directory to start in, in place of the layout's" }),
  ...LAYOUT_ARGS,
  purpose: { ...PLACE_ARGS.purpose, help: "The purpose of its first terminal" },
  initialPlugin: arg.text({
    excludes: ["command"],
    help: "A plugin's URL or alias, to open in place of the tab's first terminal",
  }),
  configuration: { ...PLUGIN_ARGS.configuration, short: undefined, needs: ["initialPlugin"] },
  initialFile: arg.path({
    excludes: ["command", "initialPlugin"],
    help: "A file to open in the editor, in place of the tab's first terminal",
  }),
  lineNumber: arg.integer({ needs: ["initialFile"], help: "The line to start at" }),
  noFocus: PLACE_ARGS.noFocus,
  json: PLACE_ARGS.json,
  env: { ...COMMAND_ARGS.env, help: "Set a variable in all its terminals; repeat the flag for each" },
  closeOnExit: { ...COMMAND_ARGS.closeOnExit, short: undefined },
  startSuspended: { ...COMMAND_ARGS.startSuspended, short: undefined },
  ...blockingArgs(["blockUntilExit", "blockUntilExitSuccess", "blockUntilExitFailure"], ["command"]),
  command: COMMAND_ARGS.command,
};

type TabArgs = ArgValues<typeof TAB_ARGS>;

function firstTerminalIndex(spec: TabSpec): number {
  return specsOf(spec).findIndex(({ program }) => program.kind !== "plugin");
}

function initialRun(context: Context, args: TabArgs): Run | undefined {
  const { initialPlugin, configuration, initialFile, lineNumber: line } = args;
  if (initialPlugin !== undefined) return { program: pluginProgram(context, initialPlugin, configuration) };
  if (initialFile !== undefined) return { program: { kind: "edit", file: resolvePath(context, initialFile), line } };
  return commandFrom(args);
}

function customised(context: Context, spec: TabSpec, args: TabArgs): TabSpec {
  const { name, purpose } = args;
  const run = initialRun(context, args);
  if ((run ?? purpose) && firstTerminalIndex(spec) < 0) {
    throw invalid("The tab's layout has no terminal to take the command, plugin or purpose.");
  }
  const changed = changeFirstTerminal(spec, ({ attributes }) => ({
    ...run,
    attributes: { ...attributes, ...attributesFrom({ purpose }) },
  }));
  return { ...changed, name: name === undefined ? spec.name : cleanLabel(name) };
}

/** The variables and the demand for a name of its own apply to every tab, and the other flags to the first. */
function tabsToOpen(context: Context, specs: readonly TabSpec[], args: TabArgs): TabSpec[] {
  const tabs = specs.with(0, customised(context, specs[0]!, args));
  if (args.unique) {
    const names = tabs.flatMap(({ name }) => name || []);
    if (names.length === 0) throw invalid("--unique needs --name, or a layout that names its tabs.");
    requireFreeNames(context.session, names);
  }
  return tabs.map((tab) =>
    changeTab(tab, ({ program }) => ({
      env: withCallersVariables(context, { program, env: args.env }, args.cwd ?? context.caller?.cwd),
    })),
  );
}

/** The pane that took the place of the layout's first terminal, or else the first that is no bar. */
function leadingPane({ session }: Context, tab: Tab, spec: TabSpec): Pane {
  const panes = allPanesOf(session, tab);
  return panes[firstTerminalIndex(spec)] ?? panes.find(isSelectable) ?? panes[0]!;
}

function addTabs(context: Context, args: TabArgs, loaded: Layout, cwd: string | undefined): Eventual<Opened> {
  const { session, client } = context;
  const layout = { ...loaded, tabs: tabsToOpen(context, loaded.tabs, args), cwd: cwd ?? loaded.cwd };
  const tabs = openTabs(session, layout, newTabSize(session, client), layoutStart(context));
  if (!args.noFocus) showTab(session, client, tabToShow(layout, tabs));
  // After a download, `dispatch` would not reconcile until the command that is waited for had ended.
  markChanged(session);
  return opened(context, leadingPane(context, tabs[0]!, loaded.tabs[0]!), args);
}

export const newTab = defineAction({
  name: "new-tab",
  summary: "Open a tab, or all those of a layout, and print the id of the first.",
  args: TAB_ARGS,
  run(context, args): Eventual<Opened> {
    const { session, client, caller } = context;
    const { cwd } = args;
    if (args.layout !== undefined || args.layoutString !== undefined) {
      return withLayout(context, args, (current, layout) => addTabs(current, args, layout, cwd));
    }
    const spec = tabsToOpen(context, [session.newTab], args)[0]!;
    const tab = openLaterTab(session, client, { spec, cwd: cwd ?? (args.command && caller?.cwd) });
    if (!args.noFocus) showTab(session, client, tab);
    return opened(context, leadingPane(context, tab, session.newTab), args);
  },
  print: (result, args) => printId(result, "tab_id", args),
  resume: (context, args, cursor) => resumeBlocking(context, args, cursor),
  status: (result) => result.exit_status,
});
