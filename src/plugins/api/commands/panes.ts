import type { Eventual } from "../../../base/eventual.ts";
import { cleanLabel } from "../../../config/layouts/pane-attributes.ts";
import type { Direction } from "../../../layout/rect.ts";
import { bool, list, message, only, optional, type Shape, text } from "../../../protocol/shape.ts";
import { isInBackground, requireAnyPane } from "../../../session/panes/background.ts";
import { type CommandDeclaration, defineCommand } from "../define.ts";
import { inputMode } from "../key.ts";
import { direction, paneId, pluginId, terminalId } from "../shapes.ts";
import { acts, CHANGE, direct, onPanes, plain } from "./mapping.ts";

const flag = optional(bool);
const ids = optional(list(paneId));

export const SwitchToMode = acts("switch-mode", "Change the mode.", only(1, inputMode), (mode) => ({
  mode,
}));
export const NewPane = plain("new-pane", "Open a shell, as the key for a new pane does.");

export const FocusNextPane = plain("focus-next-pane", "Focus the next pane, in reading order.");
export const FocusPreviousPane = free(plain("focus-previous-pane", "Focus the previous pane, in reading order."));
export const FocusLastPane = free(plain("focus-last-pane", "Go back to the pane that had the focus before."));

function free(command: CommandDeclaration<undefined, undefined>): CommandDeclaration<undefined, undefined> {
  return { ...command, permission: undefined };
}

function moves(action: string, summary: string): CommandDeclaration<Direction, undefined> {
  return acts(action, summary, only(1, only(1, direction)), (side) => ({ direction: side }));
}

export const MoveFocus = moves("move-focus", "Focus the neighbouring pane.");
export const MoveFocusOrTab = moves("move-focus-or-tab", "Focus the neighbouring pane, or else tab.");
export const MovePaneWithDirection = moves("move-pane", "Swap the focused pane with its neighbour.");

type Focusing = { paneId: string; floating?: boolean | undefined; inPlace?: boolean | undefined };

function focuses(kind: string, id: Shape<string>): CommandDeclaration<Focusing, undefined> {
  const summary = `Focus a ${kind}. If it was hidden, it comes back tiled, floating or in the focused pane's place.`;
  const payload = message({ paneId: [1, id], floating: [2, flag], inPlace: [3, flag] });
  return acts("show-pane", summary, payload, ({ paneId: pane, ...how }) => ({ pane, ...how }));
}

export const FocusTerminalPane = focuses("terminal", terminalId);
export const FocusPluginPane = focuses("plugin", pluginId);

export const HidePaneWithId = acts(
  "hide-pane",
  "Take a pane out of sight and leave it running.",
  only(1, paneId),
  (pane) => ({ pane }),
);
export const ShowPaneWithId = acts(
  "show-pane",
  "Bring a pane into sight. If it was hidden, it comes back tiled or floating.",
  message({ paneId: [1, paneId], floating: [2, flag], focus: [3, flag] }),
  ({ paneId: pane, floating, focus }) => ({ pane, floating, noFocus: !focus }),
);
export const ReplacePaneWithExistingPane = acts(
  "replace-pane",
  "Replace a pane with another running pane. The first closes, or with `keepReplaced` is hidden until the second does.",
  message({ paneId: [1, paneId], replacement: [2, paneId], keepReplaced: [3, flag] }),
  ({ replacement, ...rest }) => ({ pane: replacement, ...rest }),
);

function closes(kind: string, id: Shape<string>): CommandDeclaration<string, undefined> {
  return acts("close-panes", `Close a ${kind}.`, id, (pane) => ({ paneIds: [pane] }));
}

export const CloseFocus = plain("close-pane", "Close the focused pane.");
export const CloseTerminalPane = closes("terminal", terminalId);
export const ClosePluginPane = closes("plugin", pluginId);
export const CloseMultiplePanes = onPanes("close-panes", "Close several panes.", (ids) => ({
  paneIds: [...ids],
}));
export const RerunCommandPane = acts(
  "rerun-pane",
  "Run a pane's command again, if it has ended.",
  only(1, terminalId),
  (id) => ({ paneId: id }),
);

export const RenameTerminalPane = direct(
  "rename-pane",
  "Name a terminal.",
  message({ paneId: [1, terminalId], name: [2, text] }),
);
export const RenamePluginPane = defineCommand({
  summary: "Name a plugin's pane.",
  permission: CHANGE,
  payload: message({ paneId: [1, pluginId], name: [2, text] }),
  run(context, args): Eventual<unknown> {
    const pane = requireAnyPane(context.session, args.paneId);
    if (!isInBackground(pane)) return context.act("rename-pane", args);
    // No action reaches a pane that is in no tab, and nobody sees the name until it is shown.
    pane.attributes.name = cleanLabel(args.name);
    return undefined;
  },
});
export const UndoRenamePane = plain("undo-rename-pane", "Give the focused pane back the name that it had before.");

export const GroupAndUngroupPanes = acts(
  "change-group",
  "Mark and unmark panes, for this client or for all.",
  message({ add: [1, ids], remove: [2, ids], allClients: [3, flag] }),
  ({ add = [], remove = [], allClients }) => ({ add: [...add], remove: [...remove], allClients }),
);
export const HighlightAndUnhighlightPanes = acts(
  "highlight-panes",
  "Highlight the frames of some panes, and stop highlighting others.",
  message({ add: [1, ids], remove: [2, ids] }),
  ({ add = [], remove = [] }) => ({ add: [...add], remove: [...remove] }),
);
