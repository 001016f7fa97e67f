import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { requireScreen } from "../../session/lookup.ts";
import type { Pane } from "../../session/state.ts";
import { copyPassage } from "../../session/text/copy-text.ts";
import { restartOnReflow } from "../../session/text/history-reader.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { commandInView, hasPrompts, lastOutput, nextPromptRow, previousPromptRow } from "../../session/text/prompts.ts";
import type { Work } from "../../session/text/slices.ts";
import { readRangePieces } from "../../vt/text.ts";
import { type Context, defineAction } from "../core/define.ts";

/** Looks for something among a pane's prompts, in slices. It fails if there are no prompts at all. */
function findAmongPrompts<Found>(
  { session, client, pane }: Context & { pane: Pane },
  find: (screen: PaneScreen) => Work<Found | undefined>,
  use: (screen: PaneScreen, found: Found | undefined, isInterrupted: boolean) => Eventual<void>,
): Eventual<void> {
  const screen = requireScreen(session, pane, client);
  const { terminal, interruptions } = screen;
  function* look(): Work<Found | undefined> {
    const found = yield* find(screen);
    if (found !== undefined || (yield* hasPrompts(screen))) return found;
    if (terminal.alternateScreen) throw failed("A full-screen program is hiding this pane's prompts.");
    throw failed("No prompts are marked in this pane: see `girih setup --generate-shell-integration`.");
  }
  // The place is used in the slice that found it, before a resize can give its rows other numbers.
  function* work(): Work<void> {
    const found = yield* restartOnReflow(terminal, look);
    const using = use(screen, found, screen.interruptions !== interruptions);
    if (using) yield using;
  }
  return screen.jobs.run(() => session.scheduler.slicer.run(work()));
}

export const toPreviousPrompt = defineAction({
  name: "scroll-to-previous-prompt",
  summary: "Scroll a pane up to the previous prompt of its shell.",
  target: "pane",
  run: (context) =>
    findAmongPrompts(context, previousPromptRow, (screen, row, isInterrupted) => {
      if (row !== undefined && !isInterrupted) screen.scrollTo(row);
    }),
});

export const toNextPrompt = defineAction({
  name: "scroll-to-next-prompt",
  summary: "Scroll a pane down to the next prompt of its shell, or to the bottom after the last.",
  target: "pane",
  run: (context) =>
    findAmongPrompts(context, nextPromptRow, (screen, row, isInterrupted) => {
      if (!isInterrupted) screen.scrollTo(row ?? Number.POSITIVE_INFINITY);
    }),
});

export const selectCommand = defineAction({
  name: "select-command-at-scroll-position",
  summary: "Select the command at the top of a pane's view, with its output.",
  target: "pane",
  run: (context) =>
    findAmongPrompts(context, commandInView, (screen, command, isInterrupted) => {
      if (!command) throw failed("No command is in view.");
      if (!isInterrupted) screen.select("characters", command.start, command.end);
    }),
});

export const copyLastOutput = defineAction({
  name: "copy-last-command-output",
  summary: "Copy the output of the last command that has ended and printed something to the clipboard.",
  target: "pane",
  readOnly: true,
  run: (context) =>
    findAmongPrompts(context, lastOutput, ({ terminal }, output) => {
      if (!output) throw failed("No command that has ended has left any output in this pane.");
      const end = { row: output.end.row, column: output.end.column + 1 };
      const { session, client } = context;
      const copied = copyPassage(session, client, terminal, (text) => readRangePieces(text, output.start, end));
      return andThen(copied, () => undefined);
    }),
});
