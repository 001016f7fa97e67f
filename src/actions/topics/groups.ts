import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import * as groups from "../../session/focus/groups.ts";
import { requireTab, viewers } from "../../session/lookup.ts";
import { closeAnyPane, isInBackground, remainingPanes, showPane } from "../../session/panes/background.ts";
import type { Pane } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { type Action, type Context, defineAction } from "../core/define.ts";
import { confirmClosing } from "../core/safeguards.ts";

export const togglePaneInGroup = defineAction({
  name: "toggle-pane-in-group",
  summary: "Mark a pane for an operation on several, or unmark it.",
  target: "pane",
  run: ({ session, client, pane }) => groups.toggleInGroup(session, client, pane),
});

export const toggleGroupMarking = defineAction({
  name: "toggle-group-marking",
  summary: "Mark each pane that the focus reaches, or stop doing so.",
  run: ({ session, client }) => groups.toggleMarking(session, client),
});

export const clearGroup = defineAction({
  name: "clear-group",
  summary: "Unmark all panes.",
  run: ({ client }) => groups.clearGroup(client),
});

function onGroup(name: string, summary: string, operation: groups.GroupOperation): Action<void> {
  return defineAction({
    name,
    summary,
    run: ({ session, client }) => groups.operateOnGroup(session, client, operation),
  });
}

function breakGroupTowards(side: "left" | "right"): Action<void> {
  const summary = `Move the marked panes to the tab on the ${side}, or to a new one there.`;
  return onGroup(`break-group-${side}`, summary, (...group) => groups.breakSideways(...group, side));
}

export const breakGroup = onGroup("break-group", "Move the marked panes to a new tab.", groups.breakOut);
export const breakGroupLeft = breakGroupTowards("left");
export const breakGroupRight = breakGroupTowards("right");
export const stackGroup = onGroup("stack-group", "Make one stack of the marked panes.", groups.stack);
export const floatGroup = onGroup("float-group", "Float the marked panes.", (...group) =>
  groups.moveToLayer(...group, "floating"),
);
export const embedGroup = onGroup("embed-group", "Tile the marked panes.", (...group) =>
  groups.moveToLayer(...group, "tiled"),
);

export const closeGroup = defineAction({
  name: "close-group",
  summary: "Close the marked panes.",
  run(context) {
    const { session, client } = context;
    const marked = client.group.flatMap((id) => session.panes[id] ?? []);
    confirmClosing(context, marked, "Close the marked panes?");
    groups.operateOnGroup(session, client, groups.close);
  },
});

const paneIds = arg.paneIds({ positional: true, required: true, help: "Those that have closed are passed over" });

/** Panes that are to be moved need a place to be moved from. */
function placedPanes({ session, client }: Context, ids: readonly string[], floating?: boolean): Pane[] {
  const panes = remainingPanes(session, ids);
  for (const pane of panes) showPane(session, client, pane, { floating, focus: false });
  return panes;
}

export const closePanes = defineAction({
  name: "close-panes",
  summary: "Close several panes.",
  internal: true,
  args: { paneIds },
  run(context, args) {
    const { session } = context;
    const panes = remainingPanes(session, args.paneIds);
    confirmClosing(context, panes, "Close the panes?");
    for (const pane of panes) if (pane.id in session.panes || isInBackground(pane)) closeAnyPane(session, pane);
  },
});

export const gatherPanes = defineAction({
  name: "gather-panes",
  summary: "Float or tile several panes, or make one stack of them, from whichever tabs and layers they are in.",
  internal: true,
  args: { paneIds, as: arg.choice(["floating", "tiled", "stack"])({ required: true, help: "What becomes of them" }) },
  run(context, args) {
    const { session, client } = context;
    const panes = placedPanes(context, args.paneIds, args.as === "floating");
    if (args.as === "stack") groups.stack(session, client, panes);
    else groups.moveToLayer(session, client, panes, args.as);
  },
});

export const breakPanes = defineAction({
  name: "break-panes",
  summary: "Move several panes to a tab, and print its id.",
  internal: true,
  args: {
    paneIds,
    tabId: arg.integer({ help: "The tab; otherwise one of their own" }),
    name: arg.text({ excludes: ["tabId"], help: "A name for the new tab" }),
    noFocus: arg.flag({ help: "Do not go with them" }),
  },
  run(context, { tabId, name, noFocus, ...args }) {
    const { session, client } = context;
    const how = { tab: tabId === undefined ? undefined : requireTab(session, tabId), follows: !noFocus };
    const tab = groups.breakTo(session, client, placedPanes(context, args.paneIds), how);
    if (name !== undefined) tab.name = cleanLabel(name);
    return tab.id;
  },
});

const CHANGES = { add: arg.paneIds({ help: "Panes to add" }), remove: arg.paneIds({ help: "Panes to take out" }) };

export const changeGroup = defineAction({
  name: "change-group",
  summary: "Mark and unmark panes.",
  internal: true,
  args: { ...CHANGES, allClients: arg.flag({ help: "Do so for every client" }) },
  run({ session, client }, { add = [], remove = [], allClients }) {
    const markable = add.filter((id) => session.panes[id]?.selectable && !session.panes[id].hidden);
    for (const each of allClients ? viewers(session) : [client])
      each.group = [...new Set([...each.group, ...markable])].filter((id) => !remove.includes(id));
  },
});

export const highlightPanes = defineAction({
  name: "highlight-panes",
  summary: "Make the frames of panes stand out, or stop doing so.",
  internal: true,
  args: CHANGES,
  run({ session }, { add = [], remove = [] }) {
    for (const pane of Object.values(session.panes)) {
      if (remove.includes(pane.id)) pane.highlighted = undefined;
      else if (add.includes(pane.id)) pane.highlighted = true;
    }
  },
});
