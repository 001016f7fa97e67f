import { failed, invalid } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { copyCommands } from "../../session/focus/copy-mode.ts";
import { focusedScreen } from "../../session/focus/mode-effects.ts";
import type { CopyCommands } from "../../session/text/copy-commands.ts";
import { PREFIXES } from "../../session/text/copy-typing.ts";
import { MOTIONS } from "../../session/text/motions.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

/** The cursor lasts while someone is in copy mode, so using it enters the mode. */
function inCopyMode({ session, client }: Context, use: (commands: CopyCommands) => Eventual<void>): Eventual<void> {
  const screen = focusedScreen(session, client);
  if (!screen) throw failed("There is no pane to copy from.");
  client.mode = "copy";
  let copied: Eventual<unknown>;
  const done = use(
    copyCommands(session, client, screen, (copying) => {
      copied = copying;
      // The change of mode shows now, and not when a long copy ends.
      markChanged(session);
    }),
  );
  return andThen(done, () => andThen(copied, () => undefined));
}

export const copyMove = defineAction({
  name: "copy-move",
  summary: "Move the cursor of copy mode.",
  internal: true,
  takesLong: true,
  args: { motion: arg.choice(MOTIONS)({ positional: true, required: true, help: "Where to" }) },
  run: (context, { motion }) => inCopyMode(context, (commands) => commands.move(motion)),
});

export const copyCount = defineAction({
  name: "copy-count",
  summary: "Add a digit to the count for the next move. A 0 by itself goes to the start of the line.",
  internal: true,
  takesLong: true,
  args: { digit: arg.integer({ positional: true, required: true, help: "From 0 to 9" }) },
  run(context, { digit }) {
    if (digit > 9) throw invalid(`DIGIT takes a number from 0 to 9, not ${digit}.`);
    return inCopyMode(context, (commands) => commands.addDigit(digit));
  },
});

export const copyPrefix = defineAction({
  name: "copy-prefix",
  summary: "Start a command of copy mode that the next key completes.",
  internal: true,
  args: { command: arg.choice(PREFIXES)({ positional: true, required: true, help: "The command" }) },
  run: (context, { command }) => inCopyMode(context, (commands) => commands.await(command)),
});

export const copyInput = defineAction({
  name: "copy-input",
  summary: "Give a command of copy mode the character that it waits for, or with none drop the command.",
  internal: true,
  takesLong: true,
  args: { character: arg.text({ positional: true, help: "The character" }) },
  run: (context, { character }) => inCopyMode(context, (commands) => commands.complete(character || undefined)),
});

export const copyEndSearch = defineAction({
  name: "copy-end-search",
  summary: "End the typing of a search in copy mode.",
  internal: true,
  takesLong: true,
  args: { how: arg.choice(["accept", "cancel"])({ positional: true, required: true, help: "Whether to go there" }) },
  run: (context, { how }) =>
    inCopyMode(context, (commands) => (how === "accept" ? commands.acceptPrompt() : commands.cancelPrompt())),
});

export const copySelect = defineAction({
  name: "copy-select",
  summary: "Start selecting from the cursor of copy mode, or stop.",
  internal: true,
  args: {
    shape: arg.choice(["characters", "lines", "block"])({ positional: true, required: true, help: "What to select" }),
  },
  run: (context, { shape }) => inCopyMode(context, (commands) => commands.select(shape)),
});

export const copySelection = defineAction({
  name: "copy-selection",
  summary: "Begin the selection of copy mode afresh, clear it, or go to its other end or a block's other side.",
  internal: true,
  args: {
    change: arg.choice(["begin", "clear", "other-end", "other-side"])({
      positional: true,
      required: true,
      help: "What to do",
    }),
  },
  run: (context, { change }) =>
    inCopyMode(context, (commands) => {
      if (change === "begin") return commands.beginSelection();
      return change === "clear" ? commands.clearSelection() : commands.swapEnds(change === "other-side");
    }),
});

export const copyYank = defineAction({
  name: "copy-yank",
  summary: "Copy the selection, or else the cursor's line, and leave copy mode.",
  internal: true,
  run(context) {
    const { session, client } = context;
    if (focusedScreen(session, client)?.copyCursor) return inCopyMode(context, (commands) => commands.yank());
    client.mode = client.config.baseMode;
    return undefined;
  },
});

export const copyYankMotion = defineAction({
  name: "copy-yank-motion",
  summary: "Copy the selection, or else what the next move or text object covers, and leave copy mode.",
  internal: true,
  run: (context) => inCopyMode(context, (commands) => commands.yankMotion()),
});

export const copyCancel = defineAction({
  name: "copy-cancel",
  summary: "Leave copy mode without copying.",
  internal: true,
  run({ client }) {
    client.mode = client.config.baseMode;
  },
});
