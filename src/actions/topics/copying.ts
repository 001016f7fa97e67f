import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { requireScreen } from "../../session/lookup.ts";
import type { Pane } from "../../session/state.ts";
import { copyPassage } from "../../session/text/copy-text.ts";
import { restartOnReflow } from "../../session/text/history-reader.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { commandAt } from "../../session/text/prompts.ts";
import type { Work } from "../../session/text/slices.ts";
import { type Stretch, TEXT_UNITS, widen } from "../../session/text/text-units.ts";
import type { Anchor } from "../../vt/terminal.ts";
import { comparePositions } from "../../vt/text.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

/** Gives whether there was anything to copy. */
function copySelection(
  { session, client, pane }: Context & { pane: Pane },
  isWanted?: (text: string) => boolean,
): Eventual<boolean> {
  const screen = requireScreen(session, pane, client);
  return screen.jobs.run(() => {
    const passage = screen.selection?.passage();
    return passage !== undefined && copyPassage(session, client, screen.terminal, passage, isWanted);
  });
}

/** From the start of the marked command at the first cell to the end of that at the second, in either order. */
function* commandsBetween(screen: PaneScreen, [from, to]: Stretch): Work<Stretch | undefined> {
  const first = yield* commandAt(screen, from);
  if (!first) return undefined;
  const last = (yield* commandAt(screen, to)) ?? { start: to, end: to };
  const ends = [first.start, first.end, last.start, last.end].sort(comparePositions);
  return [ends[0]!, ends.at(-1)!];
}

export const copy = defineAction({
  name: "copy",
  summary: "Copy the text that is selected in a pane to the clipboard.",
  target: "pane",
  readOnly: true,
  run: (context) =>
    andThen(copySelection(context), (isCopied) => {
      if (!isCopied) throw failed("No text is selected.");
    }),
});

export const copyUnlessBlank = defineAction({
  name: "copy-unless-blank",
  summary: "Copy the text that is selected in a pane, if there is more of it than blanks.",
  target: "pane",
  readOnly: true,
  internal: true,
  run: (context) =>
    andThen(
      copySelection(context, (text) => /\S/.test(text)),
      () => undefined,
    ),
});

export const selectText = defineAction({
  name: "select-text",
  summary: "Select the text between two cells of a pane. Rows count from the start of its history.",
  target: "pane",
  internal: true,
  args: {
    unit: arg.choice(TEXT_UNITS)({ required: true, help: "What both ends are widened to" }),
    fromRow: arg.integer({ required: true, help: "The row of one end" }),
    fromColumn: arg.integer({ required: true, help: "Its column" }),
    toRow: arg.integer({ required: true, help: "The row of the other end" }),
    toColumn: arg.integer({ required: true, help: "Its column" }),
    commands: arg.flag({ help: "Widen both ends to whole commands instead, if the first is in one that is marked" }),
  },
  run({ session, client, pane }, { unit, fromRow, fromColumn, toRow, toColumn, commands }) {
    const screen = requireScreen(session, pane, client);
    const { terminal } = screen;
    const anchor = (row: number, column: number): Anchor =>
      terminal.anchor(
        Math.min(terminal.firstRow + row, terminal.screenTop + terminal.rows - 1),
        Math.min(column, terminal.columns - 1),
      );
    // A drag asks again at every cell, and only its last request counts.
    const request = ++screen.interruptions;
    const anchors = [anchor(fromRow, fromColumn), anchor(toRow, toColumn)];
    function* select(): Work<void> {
      if (screen.interruptions !== request) return;
      const cells = anchors.map(({ row, column }) => ({ row, column })) as Stretch;
      const marked = commands ? yield* commandsBetween(screen, cells) : undefined;
      const ends = marked ?? (yield* widen(terminal, cells, unit, client.config.options.word_separators));
      if (screen.interruptions === request) screen.select(unit === "line" && !marked ? "lines" : "characters", ...ends);
    }
    function* work(): Work<void> {
      yield* restartOnReflow(terminal, select);
      for (const each of anchors) each.release();
    }
    return screen.jobs.run(() => session.scheduler.slicer.run(work()));
  },
});

export const clearSelection = defineAction({
  name: "clear-selection",
  summary: "Leave no text selected in a pane.",
  target: "pane",
  internal: true,
  run: ({ session, client, pane }) => void requireScreen(session, pane, client).deselect(),
});
