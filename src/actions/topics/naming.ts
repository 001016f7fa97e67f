import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { editField } from "../../session/focus/text-field.ts";
import { requireFreeNames } from "../../session/panes/tabs.ts";
import type { Tab } from "../../session/state.ts";
import { defaultTabName } from "../../session/view/titles.ts";
import { arg } from "../core/arg.ts";
import { UNIQUE_ARG } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";

const name = arg.text({ positional: true, required: true, help: "The new name" });
const bytes = arg.bytes({ positional: true, required: true, help: "UTF-8 to add; 0 clears the name" });

export const renamePane = defineAction({
  name: "rename-pane",
  summary: "Give a pane a name that its program cannot overwrite.",
  target: "pane",
  args: { name },
  run({ pane }, args) {
    pane.previousName = pane.attributes.name;
    pane.attributes.name = cleanLabel(args.name);
  },
});

export const undoRenamePane = defineAction({
  name: "undo-rename-pane",
  summary: "Give a pane back the name that it had before.",
  target: "pane",
  run({ pane }) {
    pane.attributes.name = pane.previousName;
  },
});

export const paneNameInput = defineAction({
  name: "pane-name-input",
  summary: "Type into a pane's name.",
  target: "pane",
  internal: true,
  args: { bytes },
  run({ pane }, args) {
    pane.attributes.name = editField(pane.attributes.name ?? "", args.bytes);
  },
});

function rename({ session, tab }: Context & { tab: Tab }, args: { name: string; unique?: boolean }): void {
  const wanted = cleanLabel(args.name);
  if (args.unique) requireFreeNames(session, [wanted || defaultTabName(tab)], tab);
  tab.previousName = tab.name;
  tab.name = wanted;
}

export const renameTab = defineAction({
  name: "rename-tab",
  summary: "Name a tab.",
  target: "tab",
  args: { name, unique: UNIQUE_ARG },
  run: rename,
});

export const renameTabById = defineAction({
  name: "rename-tab-by-id",
  summary: "Name the tab with an id.",
  target: "tab",
  args: { tabId: arg.integer({ positional: true, required: true, help: "The tab's id" }), name, unique: UNIQUE_ARG },
  run: rename,
});

export const undoRenameTab = defineAction({
  name: "undo-rename-tab",
  summary: "Give a tab back the name that it had before.",
  target: "tab",
  run({ tab }) {
    tab.name = tab.previousName;
  },
});

export const tabNameInput = defineAction({
  name: "tab-name-input",
  summary: "Type into a tab's name.",
  target: "tab",
  internal: true,
  args: { bytes },
  run({ tab }, args) {
    tab.name = editField(tab.name ?? "", args.bytes);
  },
});

export const renameSession = defineAction({
  name: "rename-session",
  summary: "Give the session another name. The old one still reaches it, for the panes that are running.",
  args: { name },
  run({ session }, args) {
    return args.name === session.name ? undefined : session.lifecycle.rename(args.name);
  },
});
