import { failed, invalid } from "../protocol/errors.ts";
import type { CopyCursor } from "../session/copy-cursor.ts";
import { focusedScreen } from "../session/mode-effects.ts";
import { MOTIONS } from "../session/motions.ts";
import { arg } from "./arg.ts";
import { type Context, defineAction } from "./define.ts";

/** The cursor lasts while someone is in copy mode, so using it enters the mode. */
function cursorOf({ session, client }: Context): CopyCursor {
  const screen = focusedScreen(session, client);
  if (!screen) throw failed("There is no pane to copy from.");
  client.mode = "copy";
  return screen.startCopying();
}

export const copyMove = defineAction({
  name: "copy-move",
  summary: "Move the cursor of copy mode.",
  local: true,
  internal: true,
  args: { motion: arg.choice(MOTIONS)({ positional: true, required: true, help: "Where to" }) },
  run(context, { motion }) {
    cursorOf(context).move(motion);
  },
});

export const copyCount = defineAction({
  name: "copy-count",
  summary: "Add a digit to the count for the next move. A 0 by itself goes to the start of the line.",
  local: true,
  internal: true,
  args: { digit: arg.integer({ positional: true, required: true, help: "From 0 to 9" }) },
  run(context, { digit }) {
    if (digit > 9) throw invalid(`DIGIT takes a number from 0 to 9, not ${digit}.`);
    cursorOf(context).addDigit(digit);
  },
});

export const copySelect = defineAction({
  name: "copy-select",
  summary: "Start selecting from the cursor of copy mode, or stop.",
  local: true,
  internal: true,
  args: {
    shape: arg.choice(["characters", "lines", "block"])({ positional: true, required: true, help: "What to select" }),
  },
  run(context, { shape }) {
    cursorOf(context).select(shape);
  },
});

export const copyYank = defineAction({
  name: "copy-yank",
  summary: "Copy the selection, or else the cursor's line, and leave copy mode.",
  local: true,
  internal: true,
  run({ session, client }) {
    const text = focusedScreen(session, client)?.copyCursor?.text();
    client.mode = client.config.baseMode;
    if (text) session.host.copy(client, text);
  },
});

export const copyCancel = defineAction({
  name: "copy-cancel",
  summary: "Leave copy mode without copying.",
  local: true,
  internal: true,
  run({ client }) {
    client.mode = client.config.baseMode;
  },
});
