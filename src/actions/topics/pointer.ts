import { failed } from "../../base/errors.ts";
import { ALT, CTRL, SHIFT } from "../../input/key.ts";
import { BUTTONS, type MouseEvent, WHEEL_DIRECTIONS } from "../../input/mouse.ts";
import { dragEdge, dragFloating, nudgeSize } from "../../session/geometry/dragging.ts";
import { SIZE_CHANGES } from "../../session/geometry/moving.ts";
import { requireScreen } from "../../session/lookup.ts";
import { type ArgValues, arg } from "../core/arg.ts";
import { directionArg } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";

const PLACE_ARGS = {
  x: arg.integer({ required: true, help: "The column of the client's screen, from 0" }),
  y: arg.integer({ required: true, help: "Its row, from 0" }),
  shift: arg.flag({ help: "Hold Shift" }),
  alt: arg.flag({ help: "Hold Alt" }),
  ctrl: arg.flag({ help: "Hold Ctrl" }),
};

function point(
  { session, client }: Context,
  use: Pick<MouseEvent, "action" | "button">,
  place: ArgValues<typeof PLACE_ARGS>,
): undefined {
  if (!client.config.options.mouse_mode) throw failed("The mouse is turned off.", "Set mouse_mode true.");
  const { x, y, shift, alt, ctrl } = place;
  session.clientRuntime.point(client, {
    ...use,
    x,
    y,
    modifiers: (shift ? SHIFT : 0) | (alt ? ALT : 0) | (ctrl ? CTRL : 0),
  });
}

export const useMouse = defineAction({
  name: "use-mouse",
  summary: "Press or release a button, or move the pointer, as the client's mouse would.",
  internal: true,
  args: {
    action: arg.choice(["press", "release", "move"])({ required: true, help: "What to do" }),
    button: arg.choice(BUTTONS)({ required: true, help: "The button, which a move may hold" }),
    ...PLACE_ARGS,
  },
  run: (context, { action, button, ...place }) => point(context, { action, button }, place),
});

export const turnWheel = defineAction({
  name: "turn-wheel",
  summary: "Turn the wheel by a notch, as the client's mouse would.",
  internal: true,
  args: { direction: arg.choice(WHEEL_DIRECTIONS)({ required: true, help: "Which way" }), ...PLACE_ARGS },
  run: (context, { direction, ...place }) => point(context, { action: "wheel", button: direction }, place),
});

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

export const scrollToPosition = defineAction({
  name: "scroll-to-position",
  summary: "Scroll a pane to where its scrollbar has been dragged.",
  target: "pane",
  internal: true,
  args: { position: arg.integer({ required: true, help: "How many rows it is to be scrolled up" }) },
  run({ session, client, pane }, { position }) {
    const screen = requireScreen(session, pane, client);
    screen.scrollTo(screen.terminal.screenTop - position);
  },
});

export const nudgePaneSize = defineAction({
  name: "nudge-pane-size",
  summary: "Make a pane a little larger or smaller, if there is room.",
  target: "pane",
  internal: true,
  args: { change: arg.choice(SIZE_CHANGES)({ required: true, help: "What to do" }) },
  run: ({ session, pane }, { change }) => nudgeSize(session, pane, change),
});
