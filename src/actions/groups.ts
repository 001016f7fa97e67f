import * as groups from "../session/groups.ts";
import { type Action, defineAction } from "./define.ts";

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

function breakSideways(side: "left" | "right"): Action<void> {
  const summary = `Move the marked panes to the tab on the ${side}, or to a new one there.`;
  return onGroup(`break-group-${side}`, summary, (...group) => groups.breakSideways(...group, side));
}

export const breakGroup = onGroup("break-group", "Move the marked panes to a new tab.", groups.breakOut);
export const breakGroupLeft = breakSideways("left");
export const breakGroupRight = breakSideways("right");
export const stackGroup = onGroup("stack-group", "Make one stack of the marked panes.", groups.stack);
export const floatGroup = onGroup("float-group", "Float the marked panes.", (...group) =>
  groups.moveToLayer(...group, "floating"),
);
export const embedGroup = onGroup("embed-group", "Tile the marked panes.", (...group) =>
  groups.moveToLayer(...group, "tiled"),
);
export const closeGroup = onGroup("close-group", "Close the marked panes.", groups.close);
