import type { Opened } from "../../../actions/core/blocking.ts";
import { andThen } from "../../../base/eventual.ts";
import { awaitLaunches } from "../../../session/panes/launches.ts";
import { type CommandDeclaration, defineCommand, type PluginContext, type Reply } from "../define.ts";
import { bool, list, message, only, optional, type Shape, text, uint } from "../shape.ts";
import { paneId } from "../shapes.ts";
import { type ActionArgs, folderArg } from "./launching.ts";
import { acts, CHANGE, direct, movable, plain, tabAt, type Wire, written } from "./mapping.ts";

const TAB_REPLY: Reply<number> = { value: only(1, written(uint)) };

type TabRequest = { name?: string | undefined; cwd?: string | undefined };

function newTab(wire: Wire, noFocus: boolean, summary: string): CommandDeclaration<TabRequest | undefined, number> {
  return {
    summary,
    permission: CHANGE,
    wire,
    reply: TAB_REPLY,
    payload: optional(message({ name: [1, optional(text)], cwd: [2, optional(text)] })),
    run: (context, { name, cwd } = {}) =>
      andThen(context.act("new-tab", { name, cwd: folderArg(context, cwd), noFocus }), async (ids) => {
        const { session } = context;
        const { tab_id } = ids as Opened;
        // So that the plugin's next command finds their programs.
        await awaitLaunches(
          session,
          session.paneRuntime.launchingPanes().filter(({ tabId }) => tabId === tab_id),
        );
        return tab_id;
      }),
  };
}

export const NewTab = newTab([20, 112], false, "Open a tab, show it and return its id.");
export const NewTabUnfocused = newTab([220, 168], true, "Open a tab without showing it, and return its id.");

export const FocusOrCreateTab = defineCommand({
  summary: "Show the first tab with a name, opening it if there is none, and return its id.",
  permission: CHANGE,
  wire: [55, 27],
  payload: text,
  reply: TAB_REPLY,
  run: (context, name) =>
    andThen(context.act("go-to-tab-name", { name, create: true }), () => context.client.view.tabId),
});

const number = only(1, uint);

function onTab(wire: Wire, action: string, summary: string): CommandDeclaration<number, undefined> {
  return acts(wire, action, summary, number, (tabId) => ({ tabId }));
}

// Here and in RenameTab, Zellij takes 0 for the first tab too.
export const SwitchTabTo = acts([11, 11], "go-to-tab", "Show a tab, counted from 1.", number, (index) => ({
  index: Math.max(index, 1),
}));
export const GoToTab = acts([56, 28], "go-to-tab", "Show a tab, counted from 0.", uint, (position) => ({
  index: position + 1,
}));
export const SwitchTabToId = onTab([192, 143], "go-to-tab-by-id", "Do the same as `GoToTabWithId`.");
export const GoToTabWithId = onTab([193, 144], "go-to-tab-by-id", "Show the tab with an id.");
export const GoToTabName = acts([54, 26], "go-to-tab-name", "Show the tab with a name.", text, (name) => ({ name }));
export const GoToNextTab = plain(21, "go-to-next-tab", "Show the tab on the right.");
export const GoToPreviousTab = plain(22, "go-to-previous-tab", "Show the tab on the left.");
export const ToggleTab = plain(33, "toggle-tab", "Go back to the tab that was shown before.");

export const CloseFocusedTab = plain(49, "close-tab", "Close the active tab.");
export const CloseTabWithId = onTab([194, 145], "close-tab", "Close the tab with an id.");
export const CloseTabWithIndex = acts(
  [107, 83],
  "close-tab",
  "Close a tab, counted from 0.",
  number,
  (position, context) => ({ tabId: tabAt(context, position) }),
);

export const RenameTab = acts(
  [64, 36],
  "rename-tab",
  "Name a tab, counted from 1.",
  message({ index: [1, uint], name: [2, text] }),
  ({ index, name }, context) => ({ tabId: tabAt(context, Math.max(index - 1, 0)), name }),
);
export const RenameTabWithId = direct(
  [195, 146],
  "rename-tab",
  "Name the tab with an id.",
  message({ tabId: [1, uint], name: [2, text] }),
);
export const UndoRenameTab = plain(50, "undo-rename-tab", "Give the active tab back the name that it had before.");
export const ToggleActiveTabSync = plain(
  48,
  "toggle-active-sync-tab",
  "Send what is typed to every terminal in the active tab, or stop doing so.",
);

function breaks<Payload extends { paneIds: readonly string[]; focus?: boolean | undefined }>(
  wire: Wire,
  destination: string,
  payload: Shape<Payload>,
  args: (payload: Payload, context: PluginContext) => ActionArgs,
): CommandDeclaration<Payload, number> {
  return {
    summary: `Move panes to ${destination}, and return the tab's id.`,
    permission: CHANGE,
    wire,
    payload,
    reply: TAB_REPLY,
    run: (context, given) => {
      const call = { paneIds: movable(context, given.paneIds), noFocus: !given.focus, ...args(given, context) };
      return andThen(context.act("break-panes", call), Number);
    },
  };
}

const paneIds = [1, list(paneId)] as const;

export const BreakPanesToNewTab = breaks(
  [108, 84],
  "a new tab",
  message({ paneIds, focus: [2, optional(bool)], name: [3, optional(text)] }),
  ({ name }) => ({ name }),
);
export const BreakPanesToTabWithIndex = breaks(
  [109, 85],
  "a tab, counted from 0",
  message({ paneIds, position: [2, uint], focus: [3, optional(bool)] }),
  ({ position }, context) => ({ tabId: tabAt(context, position) }),
);
export const BreakPanesToTabWithId = breaks(
  [196, 147],
  "the tab with an id",
  message({ paneIds, tabId: [2, uint], focus: [3, optional(bool)] }),
  ({ tabId }) => ({ tabId }),
);
