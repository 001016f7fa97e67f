import {
  bool,
  choice,
  converted,
  list,
  message,
  only,
  optional,
  type Shape,
  text,
  uint,
} from "../../protocol/shape.ts";
import { direction, pairs, pluginId, terminalId } from "../api/shapes.ts";
import { type ActionForm, type Command, command, form, type Given } from "./action-form.ts";
import { floating, floatingSwaps, layoutText, plugin, pluginUrl, size, tiled, tiledSwaps } from "./action-layout.ts";

// The actions that open panes and tabs. Where two forms suit a call, the first is written.

/** Actions spell a pane's id in a way of their own. */
export const actionPaneId: Shape<string> = converted(
  message({ terminal: [1, optional(terminalId)], plugin: [2, optional(pluginId)] }),
  ({ terminal, plugin }) => plugin ?? terminal ?? "terminal_0",
  (id) => (id.startsWith("plugin") ? { plugin: id } : { terminal: id }),
);

function commandArgs(given: Command | undefined): Record<string, unknown> {
  if (!given) return {};
  const { program, args, cwd, name, holdsOnExit, startSuspended } = given;
  return { command: [program, ...args], cwd, name, closeOnExit: !holdsOnExit, startSuspended };
}

function commandOf({ command, cwd, direction, name, closeOnExit, startSuspended }: Given): Command | undefined {
  const [program, ...args]: readonly string[] = command ?? [];
  if (program === undefined) return undefined;
  return { program, args, cwd, direction, name, holdsOnExit: !closeOnExit, startSuspended: Boolean(startSuspended) };
}

/** A flag that is false is left out, but an attribute that is false has to be said. */
function said(value: boolean | undefined): string | undefined {
  return value?.toString();
}

/** A pane that is named decides the place. */
function nearness(given: { nearCurrentPane?: boolean; paneId?: string | undefined }): { nearCurrentPane: boolean } {
  return { nearCurrentPane: given.nearCurrentPane === true && given.paneId === undefined };
}

const blocking = optional(choice(["blockUntilExitSuccess", "blockUntilExitFailure", "blockUntilExit"]));
const borderless = optional(bool);

const placement = message({
  anywhere: [1, only(1, borderless)],
  tiled: [2, message({ direction: [1, optional(direction)], borderless: [2, borderless] })],
  floating: [
    3,
    optional(
      only(
        1,
        message({
          x: [1, optional(size)],
          y: [2, optional(size)],
          width: [3, optional(size)],
          height: [4, optional(size)],
          pinned: [5, optional(bool)],
          borderless: [6, borderless],
        }),
      ),
    ),
  ],
  inPlace: [
    4,
    optional(
      message({ paneId: [1, optional(actionPaneId)], closeReplacedPane: [2, bool], borderless: [3, borderless] }),
    ),
  ],
  stacked: [5, optional(message({ borderless: [2, borderless] }))],
});

const launch = message({
  url: [1, text],
  floating: [2, bool],
  configuration: [3, only(1, pairs)],
  moveToFocusedTab: [4, bool],
  inPlace: [5, bool],
  skipPluginCache: [6, bool],
});

function launching(number: number, action: string): ActionForm {
  return form(
    [number, 25],
    action,
    launch,
    (given) => ({
      ...given,
      floating: given.floating && !given.inPlace,
      configuration: Object.keys(given.configuration).length > 0 ? given.configuration : undefined,
    }),
    (args) => ({ ...args, configuration: args.configuration ?? {} }) as never,
  );
}

function pluginPane(numbers: readonly [number, number], isFloating: boolean): ActionForm {
  const payload = message({ plugin: [1, text], name: [2, optional(text)], skipPluginCache: [3, bool] });
  return form(
    numbers,
    "new-pane",
    payload,
    (given) => ({ ...given, floating: isFloating }),
    // Zellij's reader takes no alias here.
    (args) => (/^\w+:/.test(args.plugin ?? "") && Boolean(args.floating) === isFloating ? (args as never) : undefined),
  );
}

const floatingPane = message({ command: [1, optional(command)], nearCurrentPane: [2, bool] });
const inPlacePane = message({
  command: [1, optional(command)],
  name: [2, optional(text)],
  nearCurrentPane: [3, bool],
  paneId: [4, optional(actionPaneId)],
  closeReplacedPane: [5, bool],
});
const tiledPane = message({
  command: [1, optional(command)],
  direction: [2, optional(direction)],
  nearCurrentPane: [3, bool],
  borderless: [4, borderless],
});

/** `new-pane` and `run` differ only in whether they need a command. */
function placedPanes(action: string): ActionForm[] {
  return [
    form(
      [31, 15],
      action,
      floatingPane,
      ({ command, ...rest }) => ({ ...commandArgs(command), ...rest, floating: true }),
      (args) => (args.floating ? { ...nearness(args), command: commandOf(args) } : undefined),
    ),
    form(
      [92, 52],
      action,
      inPlacePane,
      ({ command, ...rest }) => ({ ...commandArgs(command), ...rest, ...nearness(rest), inPlace: true }),
      (args) => (args.inPlace ? ({ ...args, command: commandOf(args) } as never) : undefined),
    ),
  ];
}

const newTab = message({
  tiled: [1, optional(tiled)],
  floating: [2, list(floating)],
  tiledSwaps: [3, tiledSwaps],
  floatingSwaps: [4, floatingSwaps],
  name: [5, optional(text)],
  focus: [6, bool],
  cwd: [7, optional(text)],
  panes: [8, list(message({ command: [1, optional(command)], plugin: [2, optional(plugin)] }))],
  blocking: [9, blocking],
});

const tabLayout = message({
  name: [2, optional(text)],
  tiled: [3, tiled],
  floating: [4, list(floating)],
  tiledSwaps: [5, tiledSwaps],
  floatingSwaps: [6, floatingSwaps],
});

export const OPENING_FORMS: readonly ActionForm[] = [
  pluginPane([67, 35], false),
  pluginPane([68, 36], true),
  ...placedPanes("new-pane"),
  ...placedPanes("run"),
  { number: 89, action: "new-pane", read: () => ({ stacked: true }), write: (args) => args.stacked || undefined },
  form(
    [32, 16],
    "new-pane",
    tiledPane,
    ({ command, borderless, ...rest }) => ({ ...commandArgs(command), ...rest, borderless: said(borderless) }),
    (args) => (args.command ? { ...nearness(args), command: commandOf(args), direction: args.direction } : undefined),
  ),
  form(
    [29, 13],
    "new-pane",
    message({ direction: [1, optional(direction)], name: [2, optional(text)] }),
    (given) => given,
    (args) => (args.plugin ? undefined : args),
  ),
  form([48, 21], "run", command, (given) => ({ ...commandArgs(given), direction: given.direction }), commandOf),
  form(
    [91, 50],
    "new-pane",
    message({
      place: [1, placement],
      name: [2, optional(text)],
      command: [3, optional(command)],
      until: [4, blocking],
      nearCurrentPane: [5, bool],
    }),
    ({ place: { anywhere, tiled, floating, inPlace, stacked }, name, command, until, nearCurrentPane }) => ({
      ...commandArgs(command),
      ...floating,
      ...inPlace,
      ...nearness({ ...inPlace, nearCurrentPane }),
      direction: tiled.direction,
      floating: floating !== undefined,
      inPlace: inPlace !== undefined,
      stacked: stacked !== undefined,
      pinned: said(floating?.pinned),
      borderless: said(anywhere ?? (floating ?? inPlace ?? stacked ?? tiled).borderless),
      name: name ?? command?.name,
      [until ?? "blocking"]: true,
    }),
  ),
  form(
    [30, 14],
    "edit",
    message({
      file: [1, text],
      lineNumber: [2, optional(uint)],
      cwd: [3, optional(text)],
      direction: [4, optional(direction)],
      floating: [5, bool],
      nearCurrentPane: [6, bool],
    }),
    (given) => ({ ...given, direction: given.floating ? undefined : given.direction }),
    (args) => args as never,
  ),
  launching(53, "launch-or-focus-plugin"),
  launching(81, "launch-plugin"),
  form(
    [69, 37],
    "start-or-reload-plugin",
    text,
    (url) => ({ url }),
    ({ url }) => url,
  ),
  // Plugins before 0.44 refuse a payload here, so none is written.
  { number: 38, action: "new-tab", read: () => ({}), write: () => true },
  form([38, 51], "new-tab", newTab, ({ panes: [first], ...given }) => ({
    ...commandArgs(first?.command),
    initialPlugin: first?.plugin && pluginUrl(first.plugin),
    layoutString: given.tiled || given.floating.length > 0 ? layoutText([given]) : undefined,
    name: given.name,
    cwd: given.cwd ?? first?.command?.cwd,
    noFocus: !given.focus,
    ...(given.blocking && { [given.blocking]: true }),
  })),
  form(
    [93, 53],
    "override-layout",
    message({
      tabs: [1, list(tabLayout)],
      retainExistingTerminalPanes: [2, bool],
      retainExistingPluginPanes: [3, bool],
      applyOnlyToActiveTab: [4, bool],
    }),
    ({ tabs, ...flags }) => ({ ...flags, layoutString: layoutText(tabs) }),
    (args) => ({ ...args, tabs: [] }) as never,
  ),
];
