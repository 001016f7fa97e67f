import type { Direction } from "../layout/rect.ts";
import {
  focusedPane,
  focusIn,
  focusPane,
  layerOrder,
  neighbourOf,
  paneAtEdge,
  showTab,
  stepFrom,
} from "../session/focus.ts";
import { arriveAt } from "../session/guests.ts";
import { activeTab, requirePane } from "../session/lookup.ts";
import { requireMovable } from "../session/panes.ts";
import { arg } from "./arg.ts";
import { directionArg, nothingToDo } from "./common.ts";
import { type Action, type Context, defineAction } from "./define.ts";

const direction = directionArg({ positional: true, required: true, help: "Which way to go" });

/** Returns whether there was a pane that way. */
function focusNeighbour({ session, client }: Context, side: Direction): boolean {
  const pane = focusedPane(session, client);
  const neighbour = pane && neighbourOf(session, pane, side);
  if (neighbour) arriveAt(session, client, neighbour, side);
  return neighbour !== undefined;
}

/** Past the edge of a nested session, the move goes on in its host. */
function passToHost({ session, client }: Context, side: Direction): void {
  session.host.tellHostSession(client, { type: "focus-host", direction: side });
}

export const moveFocus = defineAction({
  name: "move-focus",
  summary: "Focus the neighbouring pane.",
  args: { direction },
  run(context, args) {
    if (!focusNeighbour(context, args.direction)) passToHost(context, args.direction);
  },
});

export const moveFocusOrTab = defineAction({
  name: "move-focus-or-tab",
  summary: "Focus the neighbouring pane, or the neighbouring tab at the screen's edge.",
  args: { direction },
  run(context, args) {
    if (focusNeighbour(context, args.direction)) return;
    const { session, client } = context;
    if (args.direction === "up" || args.direction === "down" || session.tabs.length === 1) {
      passToHost(context, args.direction);
      return;
    }
    const leftwards = args.direction === "left";
    const tab = stepFrom(session.tabs, activeTab(session, client), leftwards ? -1 : 1);
    showTab(session, client, tab);
    const entered = !tab.fullscreen && !tab.floatingShown && paneAtEdge(session, tab, leftwards ? "right" : "left");
    if (entered) arriveAt(session, client, entered, args.direction);
  },
});

function stepFocus(name: string, summary: string, step: 1 | -1, internal = false): Action<void> {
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
  run(context) {
    const { session, client } = context;
    const tab = activeTab(session, client);
    const pane = session.panes[focusIn(client, tab).previous ?? ""];
    if (pane?.tabId === tab.id) focusPane(session, client, pane);
    else nothingToDo(context, "No other pane of this tab has had the focus.");
  },
});

export const focusPaneId = defineAction({
  name: "focus-pane-id",
  summary: "Focus a pane, in whichever tab it is.",
  args: { paneId: arg.paneId({ positional: true, required: true, help: "The pane to focus" }) },
  run({ session, client }, { paneId }) {
    const pane = requirePane(session, paneId);
    requireMovable(session, pane);
    focusPane(session, client, pane);
  },
});
