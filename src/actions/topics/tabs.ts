import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { showTab, stepFrom } from "../../session/focus/focus.ts";
import { activeTab, allPanesOf, noSuchTab, requireTab } from "../../session/lookup.ts";
import { closeTab, openLaterTab } from "../../session/panes/tabs.ts";
import type { Tab } from "../../session/state.ts";
import { tabName } from "../../session/view/titles.ts";
import { arg } from "../core/arg.ts";
import { nothingToDo } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { confirmClosing, refuseStrayTarget } from "../core/safeguards.ts";

const tabId = arg.integer({ positional: true, required: true, help: "The tab's id" });

export const goToNextTab = defineAction({
  name: "go-to-next-tab",
  summary: "Show the tab on the right.",
  run: ({ session, client }) => showTab(session, client, stepFrom(session.tabs, activeTab(session, client), 1)),
});

export const goToPreviousTab = defineAction({
  name: "go-to-previous-tab",
  summary: "Show the tab on the left.",
  run: ({ session, client }) => showTab(session, client, stepFrom(session.tabs, activeTab(session, client), -1)),
});

export const goToTab = defineAction({
  name: "go-to-tab",
  summary: "Show the tab at a place in the bar.",
  choosesFocus: true,
  args: { index: arg.integer({ positional: true, required: true, help: "Counted from 1" }) },
  run({ session, client }, { index }) {
    const tab = session.tabs[index - 1];
    if (!tab) throw noSuchTab(session, `number ${index}`);
    showTab(session, client, tab);
  },
});

export const goToTabById = defineAction({
  name: "go-to-tab-by-id",
  summary: "Show the tab with an id.",
  choosesFocus: true,
  target: "tab",
  args: { tabId },
  run: ({ session, client, tab }) => showTab(session, client, tab),
});

export const goToTabName = defineAction({
  name: "go-to-tab-name",
  summary: "Show the first tab with a name.",
  choosesFocus: true,
  args: {
    name: arg.text({ positional: true, required: true, help: "The tab's name" }),
    create: arg.flag({ short: "c", help: "If there is none, open it and print its id" }),
    noFocus: arg.flag({
      needs: ["create"],
      help: "Only make sure that it exists, and leave everyone's focus where it is",
    }),
  },
  run({ session, client }, args) {
    const name = cleanLabel(args.name);
    const found = session.tabs.find((tab) => tabName(tab) === name);
    if (!found && !args.create) throw noSuchTab(session, `named ${JSON.stringify(name)}`);
    const tab = found ?? openLaterTab(session, client, { spec: { ...session.newTab, name } });
    if (!args.noFocus) showTab(session, client, tab);
    return found ? undefined : tab.id;
  },
});

export const toggleTab = defineAction({
  name: "toggle-tab",
  summary: "Go back to the tab that was shown before this one.",
  run(context) {
    const { session, client } = context;
    const { previousTabId } = client.view;
    if (previousTabId === undefined) nothingToDo(context, "No other tab has been shown before this one.");
    else showTab(session, client, requireTab(session, previousTabId));
  },
});

export const moveTab = defineAction({
  name: "move-tab",
  summary: "Move a tab along the bar.",
  target: "tab",
  args: {
    direction: arg.choice(["left", "right"])({ positional: true, required: true, help: "It goes round at the ends" }),
  },
  run(context, { direction }) {
    const { tab } = context;
    const { tabs } = context.session;
    if (tabs.length === 1) nothingToDo(context, "There is no other tab to move it past.");
    const position = tabs.indexOf(stepFrom(tabs, tab, direction === "left" ? -1 : 1));
    tabs.splice(position, 0, ...tabs.splice(tabs.indexOf(tab), 1));
  },
});

function closeTabSafely(context: Context & { tab: Tab }, args: object): void {
  const { session, tab } = context;
  refuseStrayTarget(context, args, tab);
  const closing = allPanesOf(session, tab).filter((pane) => !pane.hidden);
  confirmClosing(context, closing, "Close the tab?", { tabId: tab.id });
  closeTab(session, tab);
}

export const closeTabAction = defineAction({
  name: "close-tab",
  summary: "Close a tab and all its panes.",
  target: "tab",
  run: closeTabSafely,
});

export const closeTabById = defineAction({
  name: "close-tab-by-id",
  summary: "Close the tab with an id.",
  target: "tab",
  args: { tabId },
  run: closeTabSafely,
});

export const toggleActiveSyncTab = defineAction({
  name: "toggle-active-sync-tab",
  summary: "Send what is typed to every terminal in a tab, or stop doing so.",
  target: "tab",
  run({ tab }) {
    tab.synced = !tab.synced;
  },
});
