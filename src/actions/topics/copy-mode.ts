import { failed, invalid } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedScreen } from "../../session/focus/mode-effects.ts";
import type { CopyCursor } from "../../session/text/copy-cursor.ts";
import { copyPassage } from "../../session/text/copy-text.ts";
import { MOTIONS } from "../../session/text/motions.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

/** The cursor lasts while someone is in copy mode, so using it enters the mode. A key waits for a long move before it. */
function withCursor({ session, client }: Context, use: (cursor: CopyCursor) => Eventual<void>): Eventual<void> {
  const screen = focusedScreen(session, client);
  if (!screen) throw failed("There is no pane to copy from.");
  client.mode = "copy";
  const cursor = screen.startCopying();
  return screen.jobs.run(() => (screen.copyCursor === cursor ? use(cursor) : undefined));
}

export const copyMove = defineAction({
  name: "copy-move",
  summary: "Move the cursor of copy mode.",
  internal: true,
  args: { motion: arg.choice(MOTIONS)({ positional: true, required: true, help: "Where to" }) },
  run(context, { motion }) {
    return withCursor(context, (cursor) => context.session.scheduler.slicer.run(cursor.move(motion)));
  },
});

export const copyCount = defineAction({
  name: "copy-count",
  summary: "Add a digit to the count for the next move. A 0 by itself goes to the start of the line.",
  internal: true,
  args: { digit: arg.integer({ positional: true, required: true, help: "From 0 to 9" }) },
  run(context, { digit }) {
    if (digit > 9) throw invalid(`DIGIT takes a number from 0 to 9, not ${digit}.`);
    return withCursor(context, (cursor) => context.session.scheduler.slicer.run(cursor.addDigit(digit)));
  },
});

export const copySelect = defineAction({
  name: "copy-select",
  summary: "Start selecting from the cursor of copy mode, or stop.",
  internal: true,
  args: {
    shape: arg.choice(["characters", "lines", "block"])({ positional: true, required: true, help: "What to select" }),
  },
  run(context, { shape }) {
    return withCursor(context, (cursor) => cursor.select(shape));
  },
});

export const copyYank = defineAction({
  name: "copy-yank",
  summary: "Copy the selection, or else the cursor's line, and leave copy mode.",
  internal: true,
  run({ session, client }) {
    const screen = focusedScreen(session, client);
    const yank = (): Eventual<void> => {
      const passage = screen?.copyCursor?.passage();
      client.mode = client.config.baseMode;
      if (!screen || !passage) return;
      const copied = copyPassage(session, client, screen.terminal, passage);
      // The change of mode shows now, and not when a long copy ends.
      if (copied instanceof Promise) markChanged(session);
      return andThen(copied, () => undefined);
    };
    return screen ? screen.jobs.run(yank) : yank();
  },
});

export const copyCancel = defineAction({
  name: "copy-cancel",
  summary: "Leave copy mode without copying.",
  internal: true,
  run({ client }) {
    client.mode = client.config.baseMode;
  },
});
