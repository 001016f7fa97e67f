import type { Opened } from "../../../actions/core/blocking.ts";
import { andThen } from "../../../base/eventual.ts";
import { bool, list, message, only, optional, type Shape, text, uint } from "../../../protocol/shape.ts";
import { awaitLaunches } from "../../../session/panes/launches.ts";
import { type CommandDeclaration, defineCommand, type PluginContext, type Reply } from "../define.ts";
import { paneId } from "../shapes.ts";
import { type ActionArgs, folderArg } from "./launching.ts";
import { acts, CHANGE, direct, movable, plain, tabAt, written } from "./mapping.ts";

const TAB_REPLY: Reply<number> = { value: only(1, written(uint)) };

type TabRequest = { name?: string | undefined; cwd?: string | undefined };

function newTab(noFocus: boolean, summary: string): CommandDeclaration<TabRequest | undefined, number> {
  return {
    summary,
    permission: CHANGE,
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

export const NewTab = newTab(false, "Open a tab, show it and return its id.");
export const NewTabUnfocused = newTab(true, "Open a tab without showing it, and return its id.");

export const FocusOrCreateTab = defineCommand({
  summary: "Show the first tab with a name, opening it if there is none, and return its id.",
  permission: CHANGE,
  payload: text,
  reply: TAB_REPLY,
  run: (context, name) =>
    andThen(context.act("go-to-tab-name", { name, create: true }), () => context.client.view.tabId),
});

const number = only(1, uint);

function onTab(action: string, summary: string): CommandDeclaration<number, undefined> {
  return acts(action, summary, number, (tabId) => ({ tabId }));
}

// Here and in RenameTab, Zellij takes 0 for the first tab too.
export const SwitchTabTo = acts("go-to-tab", "Show a tab, counted from 1.", number, (index) => ({
  index: Math.max(index, 1),
}));
export const GoToTab = acts("go-to-tab", "Show a tab, counted from 0.", uint, (position) => ({
  index: position + 1,
}));
export const SwitchTabToId = onTab("go-to-tab-by-id", "Do the same as `GoToTabWithId`.");
export const GoToTabWithId = onTab("go-to-tab-by-id", "Show the tab with an id.");
export const GoToTabName = acts("go-to-tab-name", "Show the tab with a name.", text, (name) => ({ name }));
export const GoToNextTab = plain("go-to-next-tab", "Show the tab on the right.");
export const GoToPreviousTab = plain("go-to-previous-tab", "Show the tab on the left.");
export const ToggleTab = plain("toggle-tab", "Go back to the tab that was shown before.");

export const CloseFocusedTab = plain("close-tab", "Close the active tab.");
export const CloseTabWithId = onTab("close-tab", "Close the tab with an id.");
export const CloseTabWithIndex = acts("close-tab", "Close a tab, counted from 0.", number, (position, context) => ({
  tabId: tabAt(context, position),
}));

export const RenameTab = acts(
  "rename-tab",
  "Name a tab, counted from 1.",
  message({ index: [1, uint], name: [2, text] }),
  ({ index, name }, context) => ({ tabId: tabAt(context, Math.max(index - 1, 0)), name }),
);
export const RenameTabWithId = direct(
  "rename-tab",
  "Name the tab with an id.",
  message({ tabId: [1, uint], name: [2, text] }),
);
export const UndoRenameTab = plain("undo-rename-tab", "Give the active tab back the name that it had before.");
export const ToggleActiveTabSync = plain(
  "toggle-active-sync-tab",
  "Send what is typed to every terminal in the active tab, or stop doing so.",
);

function breaks<Payload extends { paneIds: readonly string[]; focus?: boolean | undefined }>(
  destination: string,
  payload: Shape<Payload>,
  args: (payload: Payload, context: PluginContext) => ActionArgs,
): CommandDeclaration<Payload, number> {
  return {
    summary: `Move panes to ${destination}, and return the tab's id.`,
    permission: CHANGE,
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
  "a new tab",
  message({ paneIds, focus: [2, optional(bool)], name: [3, optional(text)] }),
  ({ name }) => ({ name }),
);
export const BreakPanesToTabWithIndex = breaks(
  "a tab, counted from 0",
  message({ paneIds, position: [2, uint], focus: [3, optional(bool)] }),
  ({ position }, context) => ({ tabId: tabAt(context, position) }),
);
export const BreakPanesToTabWithId = breaks(
  "the tab with an id",
  message({ paneIds, tabId: [2, uint], focus: [3, optional(bool)] }),
  ({ tabId }) => ({ tabId }),
);
