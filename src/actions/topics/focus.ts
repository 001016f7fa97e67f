import { expand } from "../../layout/index.ts";
import type { Direction } from "../../layout/rect.ts";
import {
  focusedPane,
  focusIn,
  focusPane,
  layerOrder,
  neighbourOf,
  paneAtEdge,
  showTab,
  stepFrom,
} from "../../session/focus/focus.ts";
import { arriveAt } from "../../session/focus/guests.ts";
import { popupsAmong } from "../../session/focus/popups.ts";
import { activeTab, isTiled, requirePane, tabOf } from "../../session/lookup.ts";
import * as background from "../../session/panes/background.ts";
import { requireMovable } from "../../session/panes/panes.ts";
import { arg } from "../core/arg.ts";
import { directionArg, nothingToDo } from "../core/common.ts";
import { type Action, type Context, defineAction } from "../core/define.ts";
import { targetPane } from "../core/targets.ts";

const direction = directionArg({ positional: true, required: true, help: "Which way to go" });

/** Returns whether there was a pane that way. */
function focusNeighbour({ session, client }: Context, side: Direction): boolean {
  const pane = focusedPane(session, client);
  const neighbour = pane && neighbourOf(session, pane, side);
  if (neighbour) arriveAt(session, client, neighbour, side);
  return neighbour !== undefined;
}

/** Past the edge of a nested session, the move goes on in the outer session. */
function passToOuterSession({ session, client }: Context, side: Direction): void {
  session.clientRuntime.tellOuterSession(client, { type: "focus-host", direction: side });
}

export const moveFocus = defineAction({
  name: "move-focus",
  summary: "Focus the neighbouring pane.",
  args: { direction },
  run(context, args) {
    if (!focusNeighbour(context, args.direction)) passToOuterSession(context, args.direction);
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
      passToOuterSession(context, args.direction);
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
    const { previous = "", previousPopups } = focusIn(client, tab);
    const pane = session.panes[previous];
    if (pane?.tabId !== tab.id || pane.hidden)
      return nothingToDo(context, "No other pane of this tab has had the focus.");
    for (const each of [pane, ...popupsAmong(session, tab, previousPopups)]) focusPane(session, client, each);
  },
});

export const focusPaneId = defineAction({
  name: "focus-pane-id",
  choosesFocus: true,
  summary: "Focus a pane, in whichever tab it is.",
  args: { paneId: arg.paneId({ positional: true, required: true, help: "The pane to focus" }) },
  run({ session, client }, { paneId }) {
    const pane = requirePane(session, paneId);
    if (!pane.hidden) requireMovable(session, pane);
    background.showPane(session, client, pane, { focus: true });
  },
});

/** Unlike a target, it may be a plugin that runs in the background. */
const anyPane = arg.paneId({ positional: true, required: true, help: "The pane" });

export const hidePane = defineAction({
  name: "hide-pane",
  summary: "Take a pane out of sight and leave it running.",
  internal: true,
  args: { pane: anyPane },
  run: ({ session }, args) => background.hidePane(session, background.requireAnyPane(session, args.pane)),
});

export const showPane = defineAction({
  name: "show-pane",
  summary: "Bring a pane into sight. One that had no place gets one in the active tab.",
  internal: true,
  args: {
    pane: anyPane,
    floating: arg.flag({ help: "If it was hidden, let it float" }),
    inPlace: arg.flag({ help: "If it was hidden, show it in the focused pane's place" }),
    noFocus: arg.flag({ help: "Leave everyone's focus where it is" }),
  },
  run({ session, client }, { floating = false, inPlace, noFocus, ...args }) {
    const pane = background.requireAnyPane(session, args.pane);
    background.uncover(session, pane);
    if (inPlace && (pane.hidden || background.isInBackground(pane)))
      background.replacePane(session, targetPane(session, client, {}), pane, true);
    background.showPane(session, client, pane, { floating, focus: !noFocus });
    const tab = tabOf(session, pane);
    if (noFocus && isTiled(tab, pane)) tab.tiling = expand(tab.tiling, pane.id);
  },
});

export const replacePane = defineAction({
  name: "replace-pane",
  summary: "Give a pane's place to another that is running, and close it.",
  target: "pane",
  internal: true,
  args: { pane: anyPane, keepReplaced: arg.flag({ help: "Bring it back when the other closes" }) },
  run: ({ session, pane }, args) =>
    background.replacePane(session, pane, background.requireAnyPane(session, args.pane), args.keepReplaced === true),
});
