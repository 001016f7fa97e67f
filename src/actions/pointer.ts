import { dragEdge, dragFloating, nudgeSize } from "../session/dragging.ts";
import { SIZE_CHANGES } from "../session/moving.ts";
import { arg } from "./arg.ts";
import { directionArg } from "./common.ts";
import { defineAction } from "./define.ts";

export const dragPaneEdge = defineAction({
  name: "drag-pane-edge",
  summary: "Move one side of a pane as near to a column or row as it can go.",
  target: "pane",
  internal: true,
  args: {
    side: directionArg({ required: true, help: "The side to move" }),
    to: arg.integer({ required: true, help: "How many columns or rows of the tab are to lie before it" }),
  },
  run: ({ session, pane }, { side, to }) => dragEdge(session, pane, side, to),
});

export const dragFloatingPane = defineAction({
  name: "drag-floating-pane",
  summary: "Move a floating pane as near to a place as it can go.",
  target: "pane",
  internal: true,
  args: {
    x: arg.integer({ required: true, help: "The column of its left edge" }),
    y: arg.integer({ required: true, help: "The row of its top edge" }),
  },
  run: ({ session, pane }, { x, y }) => dragFloating(session, pane, { x, y }),
});

export const nudgePaneSize = defineAction({
  name: "nudge-pane-size",
  summary: "Make a pane a little larger or smaller, if there is room.",
  target: "pane",
  internal: true,
  args: { change: arg.choice(SIZE_CHANGES)({ required: true, help: "What to do" }) },
  run: ({ session, pane }, { change }) => nudgeSize(session, pane, change),
});
