import type { Parameters } from "../parser/parameters.ts";
import { Row } from "../row.ts";
import { addressedColumn, addressedRow } from "../screen/cursor.ts";
import type { Margins, TerminalState } from "../screen/state.ts";
import { codePointWidth } from "../width.ts";
import { type Steps, WORK_PER_CHECK } from "../work.ts";
import type { Sequences } from "./handler.ts";

const LAST_ATTRIBUTE_EXTENT = 2;

/** The rectangle that four parameters name, clamped to what can be addressed. Nothing if it is inside out. */
function rectangleAt(state: TerminalState, parameters: Parameters, first: number): Margins | undefined {
  const top = addressedRow(state, parameters.or(first, 1) - 1);
  const left = addressedColumn(state, parameters.or(first + 1, 1) - 1);
  const bottom = addressedRow(state, parameters.or(first + 2, state.rows) - 1);
  const right = addressedColumn(state, parameters.or(first + 3, state.columns) - 1);
  return top <= bottom && left <= right ? { top, left, bottom, right } : undefined;
}

function editRectangle(
  state: TerminalState,
  area: Margins | undefined,
  edit: (row: Row, from: number, to: number) => void,
): void {
  if (!area) return;
  for (let row = area.top; row <= area.bottom; row++) edit(state.editRow(row), area.left, area.right + 1);
}

function fillRectangle(state: TerminalState, parameters: Parameters): void {
  const codePoint = parameters.at(0);
  if (codePoint > 0xff || codePointWidth(codePoint) !== 1) return;
  const content = codePoint | state.protection;
  editRectangle(state, rectangleAt(state, parameters, 1), (row, from, to) => row.fill(from, to, content, state.style));
}

function eraseRectangle(state: TerminalState, parameters: Parameters, sparesProtected: boolean): void {
  const style = state.eraseStyle();
  editRectangle(state, rectangleAt(state, parameters, 0), (row, from, to) =>
    sparesProtected ? row.eraseUnprotected(from, to, style) : row.fill(from, to, 0, style),
  );
}

/** A row of clusters is slow to copy, so this goes a row at a time. A resize meanwhile ends it. */
function* copyRectangle(state: TerminalState, parameters: Parameters): Steps {
  const source = rectangleAt(state, parameters, 0);
  if (!source) return;
  const top = addressedRow(state, parameters.or(5, 1) - 1);
  const left = addressedColumn(state, parameters.or(6, 1) - 1);
  const height = Math.min(source.bottom - source.top, addressedRow(state, state.rows) - top) + 1;
  const width = Math.min(source.right - source.left, addressedColumn(state, state.columns) - left) + 1;
  // The two may overlap, so each row goes through a spare one, and is read before it is overwritten.
  const spare = new Row(state.columns);
  const { grid } = state.screen;
  for (let step = 0; step < height && grid === state.screen.grid; step++) {
    const offset = top > source.top ? height - 1 - step : step;
    spare.reset(0);
    spare.copyFrom(grid.row(source.top + offset), source.left, source.left + width, 0);
    state.editRow(top + offset).copyFrom(spare, 0, width, left);
    yield width + spare.clustersEnd;
  }
}

/** Lets a program read the screen back, so it is answered only where the user has allowed that. */
function* reportChecksum(state: TerminalState, parameters: Parameters): Steps {
  if (!state.callbacks.allowsChecksum?.()) return;
  let sum = 0;
  const area = rectangleAt(state, parameters, 2);
  const { grid } = state.screen;
  for (let index = area?.top ?? 0; area && index <= area.bottom; index++) {
    const row = grid.row(index);
    for (let column = area.left; column <= area.right; column++) {
      for (const character of row.textOf(row.contentAt(column))) sum = (sum + character.codePointAt(0)!) & 0xffff;
    }
    yield WORK_PER_CHECK;
  }
  state.callbacks.reply(`\x1bP${parameters.at(0)}!~${sum.toString(16).toUpperCase().padStart(4, "0")}\x1b\\`);
}

export const rectangleSequences: Sequences = {
  csi: {
    $v: (state, parameters) => state.work.run(copyRectangle(state, parameters)), // DECCRA
    $x: fillRectangle, // DECFRA
    $z: (state, parameters) => eraseRectangle(state, parameters, false), // DECERA
    "${": (state, parameters) => eraseRectangle(state, parameters, !state.guarded), // DECSERA
    "*y": (state, parameters) => state.work.run(reportChecksum(state, parameters)), // DECRQCRA
    // DECSACE
    "*x"(state, parameters): void {
      if (parameters.at(0) <= LAST_ATTRIBUTE_EXTENT) state.attributeExtent = parameters.at(0);
    },
  },
};
