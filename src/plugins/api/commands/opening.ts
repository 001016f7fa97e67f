import { andThen, type Eventual } from "../../../base/eventual.ts";
import { bool, list, message, only, optional, type Shape, text, uint } from "../../../protocol/shape.ts";
import { type CommandDeclaration, defineCommand, type PluginContext, type Reply } from "../define.ts";
import type { Permission } from "../permissions.ts";
import { type Coordinates, coordinates, type FileToOpen, file, pairs, paneId } from "../shapes.ts";
import {
  type ActionArgs,
  type CommandToRun,
  commandArgs,
  fileArgs,
  folderArg,
  launch,
  paneIdOf,
  type Tag,
} from "./launching.ts";
import { tabAt, written } from "./mapping.ts";

// Each of these commands pairs a `Subject` (what runs in the pane) with a `Place` (where the pane opens).

interface Subject<Payload> {
  noun: string;
  permission: Permission;
  action: string;
  args(context: PluginContext, payload: Payload): ActionArgs;
}

interface Placing {
  coordinates?: Coordinates | undefined;
  closePlugin?: boolean | undefined;
  paneId?: string | undefined;
  closeReplaced?: boolean | undefined;
  context?: Tag | undefined;
}

interface Place {
  words: string;
  args(context: PluginContext, payload: Placing): ActionArgs;
}

type TabAndPane = { tabId: number; paneId: string };
type PluginToOpen = { url: string; configuration?: Tag | undefined };

const EDITOR: Subject<{ file: FileToOpen }> = {
  noun: "a file in the editor",
  permission: "OpenFiles",
  action: "edit",
  args: (context, payload) => fileArgs(context, payload.file),
};
const SHELL: Subject<{ file?: FileToOpen | undefined }> = {
  noun: "a shell in the folder `file.path`",
  permission: "OpenTerminalsOrPlugins",
  action: "new-pane",
  args: (context, payload) => ({ cwd: folderArg(context, payload.file?.path) }),
};
const COMMAND: Subject<{ command: CommandToRun }> = {
  noun: "a command's pane",
  permission: "RunCommands",
  action: "run",
  args: (context, payload) => commandArgs(context, payload.command),
};
const PLUGIN: Subject<PluginToOpen> = {
  noun: "a plugin",
  permission: "OpenTerminalsOrPlugins",
  action: "plugin",
  args: ({ folders }, { url, configuration }) => ({ url, configuration, cwd: folders.host }),
};

const TILED: Place = { words: "among the tiled panes", args: () => ({}) };
const FLOATING: Place = { words: "floating", args: (_, payload) => ({ floating: true, ...payload.coordinates }) };
const IN_PLACE: Place = { words: "in the focused pane's place", args: () => ({ inPlace: true }) };
const NEAR: Place = { words: "tiled in this plugin's tab", args: () => ({ nearCurrentPane: true }) };
const FLOATING_NEAR: Place = {
  words: "floating in this plugin's tab",
  args: (context, payload) => ({ ...FLOATING.args(context, payload), nearCurrentPane: true }),
};
const OVER_PLUGIN: Place = {
  words: "in this plugin's place",
  args: ({ pane }, { closePlugin }) => ({ inPlace: true, paneId: pane.id, closeReplacedPane: closePlugin }),
};
const OVER_PANE: Place = {
  words: "in a pane's place",
  args: (_, payload) => ({ inPlace: true, paneId: payload.paneId, closeReplacedPane: payload.closeReplaced }),
};

const command = message({ path: [1, text], args: [2, optional(list(text))], cwd: [3, optional(text)] });
const tag = optional(pairs);
const flag = optional(bool);
const placed = { coordinates: [2, optional(coordinates)], context: [3, tag] } as const;
const overPlugin = { context: [3, tag], closePlugin: [4, flag] } as const;
const overPane = { paneId: [1, paneId], closeReplaced: [3, flag] } as const;
const plugin = { url: [1, text], configuration: [2, optional(pairs)] } as const;

const ofFile = message({ file: [1, file], ...placed });
const ofCommand = message({ command: [1, command], ...placed });
const fileOverPlugin = message({ file: [1, file], ...overPlugin });

const PANE_REPLY: Reply<string> = { value: only(1, paneId) };

function opens<Payload extends Placing>(
  { noun, permission, action, args }: Subject<NoInfer<Payload>>,
  place: Place,
  payload: Shape<Payload>,
): CommandDeclaration<Payload, string> {
  return {
    summary: `Open ${noun}, ${place.words}, and return the new pane's id.`,
    permission,
    payload,
    reply: PANE_REPLY,
    run: (context, given) =>
      paneIdOf(launch(context, action, { ...args(context, given), ...place.args(context, given) }, given.context)),
  };
}

function opensTab<Payload extends Placing>(
  { noun, permission, args }: Subject<NoInfer<Payload>>,
  payload: Shape<Payload>,
): CommandDeclaration<Payload, TabAndPane> {
  const run = (context: PluginContext, given: Payload): Eventual<TabAndPane> => {
    const { file: initialFile, url: initialPlugin, cwd = context.folders.host, ...rest } = args(context, given);
    const opened = launch(context, "new-tab", { initialFile, initialPlugin, cwd, ...rest }, given.context);
    return andThen(opened, ({ tab_id, pane_id }) => ({ tabId: tab_id, paneId: pane_id }));
  };
  return {
    summary: `Open ${noun} in a new tab, and return the ids of both.`,
    permission,
    payload,
    reply: { value: message({ tabId: [1, written(uint)], paneId: [2, paneId] }) },
    run,
  };
}

export const OpenFile = opens(EDITOR, TILED, ofFile);
export const OpenFileFloating = opens(EDITOR, FLOATING, ofFile);
export const OpenFileInPlace = opens(EDITOR, IN_PLACE, ofFile);
export const OpenFileNearPlugin = opens(EDITOR, NEAR, ofFile);
export const OpenFileFloatingNearPlugin = opens(EDITOR, FLOATING_NEAR, ofFile);
export const OpenFileInPlaceOfPlugin = opens(EDITOR, OVER_PLUGIN, fileOverPlugin);
export const OpenEditorPaneInNewTab = opensTab(EDITOR, ofFile);
export const OpenEditPaneInPlaceOfPaneId = opens(
  EDITOR,
  OVER_PANE,
  message({ ...overPane, file: [2, file], context: [4, tag] }),
);

export const OpenTerminal = opens(SHELL, TILED, ofFile);
export const OpenTerminalFloating = opens(SHELL, FLOATING, ofFile);
export const OpenTerminalInPlace = opens(SHELL, IN_PLACE, ofFile);
export const OpenTerminalNearPlugin = opens(SHELL, NEAR, ofFile);
export const OpenTerminalFloatingNearPlugin = opens(SHELL, FLOATING_NEAR, ofFile);
export const OpenTerminalInPlaceOfPlugin = opens(SHELL, OVER_PLUGIN, fileOverPlugin);
export const OpenTerminalPaneInPlaceOfPaneId = opens(
  SHELL,
  OVER_PANE,
  message({ ...overPane, file: [2, optional(file)] }),
);

export const NewTiledPaneInTab = defineCommand({
  summary: "Open a shell in the tab at a position, counted from 0, and return the new pane's id.",
  permission: SHELL.permission,
  payload: only(1, uint),
  reply: PANE_REPLY,
  run: (context, position) => paneIdOf(launch(context, SHELL.action, { tabId: tabAt(context, position) })),
});

export const OpenPluginPaneInNewTab = opensTab(PLUGIN, message({ ...plugin, context: [3, tag] }));
export const OpenPluginPaneFloating = opens(
  PLUGIN,
  FLOATING,
  message({ ...plugin, coordinates: [3, optional(coordinates)], context: [4, tag] }),
);

export const OpenCommandPane = opens(COMMAND, TILED, ofCommand);
export const OpenCommandPaneFloating = opens(COMMAND, FLOATING, ofCommand);
export const OpenCommandInPlace = opens(COMMAND, IN_PLACE, ofCommand);
export const OpenCommandPaneNearPlugin = opens(COMMAND, NEAR, ofCommand);
export const OpenCommandPaneFloatingNearPlugin = opens(COMMAND, FLOATING_NEAR, ofCommand);
export const OpenCommandPaneInNewTab = opensTab(COMMAND, ofCommand);
export const OpenCommandPaneInPlaceOfPlugin = opens(
  COMMAND,
  OVER_PLUGIN,
  message({ command: [1, command], ...overPlugin }),
);
export const OpenCommandPaneInPlaceOfPaneId = opens(
  COMMAND,
  OVER_PANE,
  message({ ...overPane, command: [2, command], context: [4, tag] }),
);
export const OpenCommandPaneBackground = opens(
  { ...COMMAND, action: "run-hidden", args: (context, given) => commandArgs(context, inOwnFolder(given.command)) },
  { ...TILED, words: "out of sight" },
  ofCommand,
);

function inOwnFolder({ cwd = ".", ...rest }: CommandToRun): CommandToRun {
  return { ...rest, cwd };
}
