import type { Direction } from "../layout/rect.ts";
import { failed } from "../protocol/errors.ts";
import { focusedPane, focusIn, focusPane, layerOrder, neighbourOf, showTab, stepFrom } from "../session/focus.ts";
import { activeTab, requirePane } from "../session/lookup.ts";
import { requirePlaced } from "../session/panes.ts";
import { arg } from "./arg.ts";
import { directionArg } from "./common.ts";
import { type Action, type Context, defineAction } from "./define.ts";

const direction = directionArg({ positional: true, required: true, help: "Which way to go" });

/** Returns whether there was a pane that way. */
function focusNeighbour({ session, client }: Context, side: Direction): boolean {
  const pane = focusedPane(session, client);
  const neighbour = pane && neighbourOf(session, pane, side);
  if (neighbour) focusPane(session, client, neighbour);
  return neighbour !== undefined;
}

export const moveFocus = defineAction({
  name: "move-focus",
  summary: "Focus the neighbouring pane.",
  args: { direction },
  run: (context, args) => void focusNeighbour(context, args.direction),
});

export const moveFocusOrTab = defineAction({
  name: "move-focus-or-tab",
  summary: "Focus the neighbouring pane, or the neighbouring tab at the screen's edge.",
  args: { direction },
  run(context, args) {
    if (focusNeighbour(context, args.direction) || args.direction === "up" || args.direction === "down") return;
    const { session, client } = context;
    showTab(client, stepFrom(session.tabs, activeTab(session, client), args.direction === "left" ? -1 : 1));
  },
});

function stepFocus(name: string, summary: string, step: 1 | -1, internal = false): Action {
  return defineAction({
    name,
    summary,
    internal,
    run({ session, client }) {
      const pane = focusedPane(session, client);
      if (pane) focusPane(session, client, stepFrom(layerOrder(session, pane), pane, step));
    },
  });
}

export const focusNextPane = stepFocus("focus-next-pane", "Focus the next pane, in reading order.", 1);
export const focusPreviousPane = stepFocus("focus-previous-pane", "Focus the previous pane, in reading order.", -1);
export const switchFocus = stepFocus("switch-focus", "Focus the next pane.", 1, true);

export const focusLastPane = defineAction({
  name: "focus-last-pane",
  summary: "Go back to the pane that had the focus before this one.",
  run({ session, client }) {
    const tab = activeTab(session, client);
    const pane = session.panes[focusIn(client, tab).previous ?? ""];
    if (pane?.tabId === tab.id) focusPane(session, client, pane);
  },
});

export const focusPaneId = defineAction({
  name: "focus-pane-id",
  summary: "Focus a pane, in whichever tab it is.",
  args: { paneId: arg.paneId({ positional: true, required: true, help: "The pane to focus" }) },
  run({ session, client }, { paneId }) {
    const pane = requirePane(session, paneId);
    requirePlaced(session, pane);
    if (!pane.selectable) throw failed(`Pane ${pane.id} cannot have the focus.`);
    focusPane(session, client, pane);
  },
});
