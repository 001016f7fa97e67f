import { failed } from "../protocol/errors.ts";
import { requireScreen } from "../session/lookup.ts";
import { TEXT_UNITS, widen } from "../session/text-units.ts";
import type { Position } from "../vt/position.ts";
import { arg } from "./arg.ts";
import { defineAction } from "./define.ts";

export const copy = defineAction({
  name: "copy",
  summary: "Copy the text that is selected in a pane to the clipboard.",
  target: "pane",
  readOnly: true,
  run({ session, client, pane }) {
    const text = requireScreen(session, pane, client).selection?.text();
    if (!text) throw failed("No text is selected.");
    session.host.copy(client, text);
  },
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
  },
  run({ session, client, pane }, { unit, fromRow, fromColumn, toRow, toColumn }) {
    const screen = requireScreen(session, pane, client);
    const { terminal } = screen;
    const cell = (row: number, column: number): Position => ({
      row: Math.min(terminal.firstRow + row, terminal.screenTop + terminal.rows - 1),
      column: Math.min(column, terminal.columns - 1),
    });
    const separators = client.config.options.word_separators;
    const ends = widen(terminal, [cell(fromRow, fromColumn), cell(toRow, toColumn)], unit, separators);
    screen.select(unit === "line" ? "lines" : "characters", ...ends);
  },
});

export const clearSelection = defineAction({
  name: "clear-selection",
  summary: "Leave no text selected in a pane.",
  target: "pane",
  internal: true,
  run: ({ session, client, pane }) => void requireScreen(session, pane, client).deselect(),
});
