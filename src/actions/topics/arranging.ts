import { failed, invalid } from "../../base/errors.ts";
import { FRAME_STYLES } from "../../config/options/options.ts";
import { ARRANGEMENTS, equalise, mainAxis, stackTogether } from "../../layout/index.ts";
import { layerFocus, stepFrom } from "../../session/focus/focus.ts";
import { areaOf } from "../../session/geometry/arrangement.ts";
import { breakPane, movePane, movePaneToTab, resizePane, SIZE_CHANGES } from "../../session/geometry/moving.ts";
import { retile } from "../../session/geometry/placing.ts";
import { arrangeTab, resizePaneBy, setPaneSize } from "../../session/geometry/sizing.ts";
import { isTiled, requirePane, tabOf } from "../../session/lookup.ts";
import { toggleFullscreen } from "../../session/panes/panes.ts";
import { layerInUse, stepSwapLayout } from "../../session/panes/swapping.ts";
import type { Pane, Tab } from "../../session/state.ts";
import { arg, toExtent } from "../core/arg.ts";
import { directionArg, nothingToDo } from "../core/common.ts";
import { type Action, type Context, defineAction } from "../core/define.ts";

const CANNOT_MOVE = "The pane has nowhere to move to, or its tab is fullscreen.";

/** Makes a change to a tab, and reports the reason if it had no effect. */
function rearrange(context: Context & { tab: Tab; pane?: Pane }, reason: string, change: () => void): void {
  const { tab, pane } = context;
  const shape = (): string =>
    JSON.stringify([
      tab.tiling,
      tab.floating,
      tab.fullscreen,
      tab.swap.tiled.index,
      tab.swap.floating.index,
      pane?.popup,
    ]);
  const before = shape();
  change();
  if (shape() === before) nothingToDo(context, reason);
}

const EXACT = { waives: "change", excludes: ["change", "direction"] };

export const resize = defineAction({
  name: "resize",
  summary: "Make a pane larger or smaller, or give it an exact size.",
  target: "pane",
  args: {
    change: arg.choice(SIZE_CHANGES, { "+": "increase", "-": "decrease" })({
      positional: true,
      required: true,
      help: "What to do (+ and - work too)",
    }),
    direction: directionArg({ positional: true, help: "The edge to move" }),
    cells: arg.integer({ needs: ["direction"], help: "How far to move the edge, in place of one step" }),
    width: arg.extent({ ...EXACT, help: "The width to give it, frame included" }),
    height: arg.extent({ ...EXACT, help: "The height to give it, frame included" }),
  },
  run(context, { change, direction, cells, width, height }) {
    const { session, pane, caller } = context;
    if ((width ?? height) !== undefined) {
      setPaneSize(session, pane, { columns: toExtent(width), rows: toExtent(height) });
      return;
    }
    if (cells === 0) throw invalid("--cells takes a number above 0.");
    rearrange(context, "The pane cannot be resized any further that way.", () => {
      if (direction && cells) resizePaneBy(session, pane, { change, direction, cells, mayFallShort: !caller });
      else resizePane(session, pane, change, direction);
    });
  },
});

export const equalisePanes = defineAction({
  name: "equalise-panes",
  summary: "Give a tab's tiled panes equal sizes, leaving each where it is.",
  target: "tab",
  run: ({ session, tab }) => retile(tab, equalise(tab.tiling, areaOf(session, tab))),
});

export const arrangePanes = defineAction({
  name: "arrange-panes",
  summary: "Lay a tab's tiled panes out in a row, in a column, beside a main pane, or in a grid.",
  target: "pane",
  args: {
    paneId: arg.paneId({ short: "p", help: "The main pane, and so the tab, in place of the focused one" }),
    arrangement: arg.choice(ARRANGEMENTS)({ positional: true, required: true, help: "As tmux names them" }),
    mainSize: arg.extent({ help: "The main pane's width or height, in place of 60%" }),
  },
  run({ session, client, tab, pane }, { arrangement, mainSize, paneId }) {
    if (mainSize !== undefined && !mainAxis(arrangement)) throw invalid(`${arrangement} has no main pane to size.`);
    const main = paneId === undefined ? (layerFocus(session, client, tab).tiled ?? pane) : pane;
    arrangeTab(session, tab, arrangement, main, toExtent(mainSize));
  },
});

export const movePaneAction = defineAction({
  name: "move-pane",
  summary: "Swap a pane with its neighbour, or with the next pane.",
  target: "pane",
  args: { direction: directionArg({ positional: true, help: "The neighbour's side" }) },
  run: (context, { direction }) =>
    rearrange(context, CANNOT_MOVE, () => movePane(context.session, context.pane, direction ?? 1)),
});

export const movePaneBackwards = defineAction({
  name: "move-pane-backwards",
  summary: "Swap a pane with the previous pane.",
  target: "pane",
  run: (context) => rearrange(context, CANNOT_MOVE, () => movePane(context.session, context.pane, -1)),
});

export const fullscreen = defineAction({
  name: "toggle-fullscreen",
  summary: "Let a pane fill the space between the bars, or put it back.",
  target: "pane",
  run: (context) =>
    rearrange(context, "The only tiled pane of a tab fills it already.", () =>
      toggleFullscreen(context.session, context.pane, false),
    ),
});

export const noUiFullscreen = defineAction({
  name: "toggle-no-ui-fullscreen",
  summary: "Let a pane fill the whole window, or put it back.",
  target: "pane",
  run: ({ session, pane }) => toggleFullscreen(session, pane, true),
});

export const stackPanes = defineAction({
  name: "stack-panes",
  summary: "Make one stack of several tiled panes.",
  args: { paneIds: arg.paneIds({ positional: true, required: true, help: "The panes, all in one tab" }) },
  run({ session }, { paneIds }) {
    const panes = [...new Set(paneIds)].map((id) => requirePane(session, id));
    const tab = tabOf(session, panes[0]!);
    if (panes.length < 2) throw invalid("A stack takes at least two panes.");
    const stray = panes.find((pane) => !isTiled(tab, pane));
    if (stray) throw failed(`Pane ${stray.id} is not tiled in the same tab as ${panes[0]!.id}.`);
    retile(
      tab,
      stackTogether(
        tab.tiling,
        areaOf(session, tab),
        panes.map((pane) => pane.id),
      ),
    );
  },
});

export const breakPaneAction = defineAction({
  name: "break-pane",
  summary: "Move a pane to a new tab, and print the tab's id.",
  target: "pane",
  run: ({ session, client, pane }) => breakPane(session, client, pane).id,
});

function breakPaneTowards(side: "left" | "right"): Action<void> {
  return defineAction({
    name: `break-pane-${side}`,
    summary: `Move a pane to the tab on the ${side}.`,
    target: "pane",
    run({ session, client, pane, tab }) {
      if (session.tabs.length < 2) throw failed("There is no other tab to move the pane to.");
      movePaneToTab(session, client, pane, stepFrom(session.tabs, tab, side === "left" ? -1 : 1));
    },
  });
}

export const breakPaneLeft = breakPaneTowards("left");
export const breakPaneRight = breakPaneTowards("right");

function stepLayout(context: Context & { tab: Tab }, step: 1 | -1): void {
  const { session, tab } = context;
  const change = (): void => stepSwapLayout(session, tab, step);
  // Going back to automatic layout is an effect even if no pane moves.
  if (tab.swap[layerInUse(tab)].dirty) change();
  else rearrange(context, "No other swap layout fits the tab's panes.", change);
}

export const nextSwapLayout = defineAction({
  name: "next-swap-layout",
  summary: "Arrange a tab by its next swap layout.",
  target: "tab",
  run: (context) => stepLayout(context, 1),
});

export const previousSwapLayout = defineAction({
  name: "previous-swap-layout",
  summary: "Arrange a tab by its previous swap layout.",
  target: "tab",
  run: (context) => stepLayout(context, -1),
});

export const togglePaneFrames = defineAction({
  name: "toggle-pane-frames",
  summary: "Step through the frame styles: full, titles, none.",
  run({ session }) {
    session.frameStyle = stepFrom(FRAME_STYLES, session.frameStyle, 1);
  },
});

export const setPaneFrameStyle = defineAction({
  name: "set-pane-frame-style",
  summary: "Choose how panes are framed.",
  args: {
    style: arg.choice(FRAME_STYLES)({ positional: true, required: true, help: "A box, a title row, or only lines" }),
  },
  run({ session }, { style }) {
    session.frameStyle = style;
  },
});
