// Finds prompts, commands and their output by the OSC 133 marks of shell integration.

import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { comparePositions } from "../../vt/text.ts";
import { isInput, isPromptOrInput, MAX_PROMPT_GAP, OTHER_TURN, OUTPUT, type Zone, zoneRuns } from "../../vt/zones.ts";
import { walkRows } from "./history-reader.ts";
import { endRowOf } from "./lines.ts";
import type { PaneScreen } from "./pane-screen.ts";
import type { Work } from "./slices.ts";

const COMMANDS_PER_STEP = 16;

/** The first and the last cell of some text, both included, as a selection takes them. */
export interface Extent {
  start: Position;
  end: Position;
}

interface Run extends Extent {
  zone: Zone;
}

/** From the start of a prompt to the end of what was typed at it and printed after it. */
interface Command extends Extent {
  /** False for output whose prompt has been erased or has left the history. */
  hasPrompt: boolean;
  input?: Position;
  output?: Position;
  isFinished: boolean;
}

function lastRowOf(terminal: Terminal): number {
  return endRowOf(terminal) - 1;
}

function endOfRow(terminal: Terminal, row: number): Position {
  return { row, column: terminal.columns };
}

/**
 * Shows `visit` the runs that start at or after a position, or with a `way` of -1 at or before it, the nearest first,
 * until it returns true.
 */
function walkRuns(terminal: Terminal, from: Position, way: 1 | -1, visit: (run: Run) => boolean): Work<void> {
  return walkRows(
    terminal,
    { from: from.row, last: way > 0 ? lastRowOf(terminal) : terminal.firstRow, way },
    (row) => zoneRuns(terminal.rowAt(row), terminal.styleWords),
    (runs, row) =>
      (way > 0 ? runs : runs.reverse()).some(({ zone, first, last }) => {
        const start = { row, column: first };
        return way * comparePositions(start, from) >= 0 && visit({ zone, start, end: { row, column: last } });
      }),
  );
}

/** Whether two neighbouring runs are parts of one prompt and its input. */
function shareTurn(one: Run, other: Run): boolean {
  const isNear = Math.abs(one.start.row - other.start.row) <= MAX_PROMPT_GAP;
  return isNear && isPromptOrInput(one.zone & other.zone) && !((one.zone ^ other.zone) & OTHER_TURN);
}

/** The start of the last prompt that starts at or before a position. */
function* promptBefore(terminal: Terminal, position: Position): Work<Position | undefined> {
  let found: Run | undefined;
  yield* walkRuns(terminal, position, -1, (run) => {
    if (found && !shareTurn(found, run)) return true;
    if (isPromptOrInput(run.zone)) found = run;
    return false;
  });
  return found?.start;
}

/** The first command that passes a test, from the one whose prompt starts at a position, or else from the start. */
function* findCommand(
  terminal: Terminal,
  prompt: Position | undefined,
  test: (command: Command) => boolean,
): Work<Command | undefined> {
  let command: Command | undefined;
  let previous: Run | undefined;
  yield* walkRuns(terminal, prompt ?? { row: terminal.firstRow, column: 0 }, 1, (run) => {
    const { zone, start, end } = run;
    if (command && zone !== OUTPUT && !shareTurn(previous!, run)) {
      command.isFinished = true;
      if (test(command)) return true;
      command = undefined;
    }
    previous = run;
    if (zone !== OUTPUT && !isPromptOrInput(zone)) return false;
    command ??= { start, end, hasPrompt: zone !== OUTPUT, isFinished: false };
    if (isInput(zone)) command.input ??= start;
    if (zone === OUTPUT) command.output ??= outputStart(command, start);
    command.end = end;
    return false;
  });
  return command && (command.isFinished || test(command)) ? command : undefined;
}

/** Output takes in the blanks before its first character, back to the row of the command line. */
function outputStart({ hasPrompt, end }: Command, first: Position): Position {
  if (!hasPrompt) return { row: first.row, column: 0 };
  return first.row === end.row ? first : { row: end.row + 1, column: 0 };
}

/** The prompt is left out, unless the shell does not say where it ends. */
function extentOf({ input, start, end }: Command): Extent {
  return { start: input ?? start, end };
}

export function* hasPrompts({ terminal }: PaneScreen): Work<boolean> {
  return (yield* promptBefore(terminal, endOfRow(terminal, lastRowOf(terminal)))) !== undefined;
}

/** The command line and the output of the command that covers any of a position's row. */
export function* commandAt({ terminal }: PaneScreen, position: Position): Work<Extent | undefined> {
  const prompt =
    (yield* promptBefore(terminal, position)) ?? (yield* promptBefore(terminal, endOfRow(terminal, position.row)));
  const command = prompt && (yield* findCommand(terminal, prompt, () => true));
  return command && position.row <= command.end.row ? extentOf(command) : undefined;
}

/** The first command that has a prompt and passes a test, from the one that the top of the view is in. */
function* findFromView(
  { terminal, viewTop }: PaneScreen,
  test: (command: Command) => boolean,
): Work<Command | undefined> {
  const prompt = yield* promptBefore(terminal, endOfRow(terminal, viewTop));
  return yield* findCommand(terminal, prompt ?? { row: viewTop, column: 0 }, (each) => each.hasPrompt && test(each));
}

/** The command at the top of the view, or else the first below it. */
export function* commandInView(screen: PaneScreen): Work<Extent | undefined> {
  const { viewTop, terminal } = screen;
  const command = yield* findFromView(screen, ({ end }) => end.row >= viewTop);
  return command && command.start.row < viewTop + terminal.rows ? extentOf(command) : undefined;
}

export function* previousPromptRow({ terminal, viewTop }: PaneScreen): Work<number | undefined> {
  return (yield* promptBefore(terminal, endOfRow(terminal, viewTop - 1)))?.row;
}

export function* nextPromptRow(screen: PaneScreen): Work<number | undefined> {
  const { viewTop } = screen;
  return (yield* findFromView(screen, ({ start }) => start.row > viewTop))?.start.row;
}

/** The nearest row above or below one on which a prompt starts, or a command's output. */
export function* commandEdge(
  terminal: Terminal,
  row: number,
  way: 1 | -1,
  edge: "start" | "output",
): Work<number | undefined> {
  const rowOf = (command: Command | undefined): number | undefined =>
    command?.hasPrompt ? command[edge]?.row : undefined;
  let prompt = yield* promptBefore(terminal, endOfRow(terminal, row));
  if (way > 0) return rowOf(yield* findCommand(terminal, prompt, (command) => (rowOf(command) ?? row) > row));
  for (; prompt; prompt = yield* promptBefore(terminal, endOfRow(terminal, prompt.row - 1))) {
    const found = rowOf(yield* findCommand(terminal, prompt, () => true));
    if (found !== undefined && found < row) return found;
    yield;
  }
  return undefined;
}

/** The output of the last command that has ended and printed something. */
export function* lastOutput({ terminal }: PaneScreen): Work<Extent | undefined> {
  let next: Position | undefined = endOfRow(terminal, lastRowOf(terminal));
  for (let passed = 1; next; passed++) {
    const limit: Position = next;
    next = yield* promptBefore(terminal, { row: limit.row, column: limit.column - 1 });
    let found: Extent | undefined;
    yield* findCommand(terminal, next, ({ start, end, output, isFinished }) => {
      if (comparePositions(start, limit) >= 0) return true;
      if (output && isFinished) found = { start: output, end };
      return false;
    });
    if (found) return found;
    if (passed % COMMANDS_PER_STEP === 0) yield;
  }
  return undefined;
}
