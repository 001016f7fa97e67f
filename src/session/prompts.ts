import type { Position } from "../vt/position.ts";
import type { Terminal } from "../vt/terminal.ts";
import { comparePositions, readRange } from "../vt/text.ts";
import { isInput, isPromptOrInput, MAX_PROMPT_GAP, OTHER_TURN, OUTPUT, type Zone, zoneRuns } from "../vt/zones.ts";
import { endRowOf } from "./lines.ts";
import type { PaneScreen } from "./pane-screen.ts";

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

/** The runs that start at or after a position, or with a step of -1 at or before it, the nearest first. */
function* runsFrom(terminal: Terminal, from: Position, step: 1 | -1): Generator<Run> {
  for (let row = from.row; row >= terminal.firstRow && row <= lastRowOf(terminal); row += step) {
    const runs = zoneRuns(terminal.rowAt(row), terminal.styleWords);
    for (const { zone, first, last } of step > 0 ? runs : runs.reverse()) {
      const start = { row, column: first };
      if (step * comparePositions(start, from) >= 0) yield { zone, start, end: { row, column: last } };
    }
  }
}

/** Whether two neighbouring runs are parts of one prompt and its input. */
function shareTurn(one: Run, other: Run): boolean {
  const isNear = Math.abs(one.start.row - other.start.row) <= MAX_PROMPT_GAP;
  return isNear && isPromptOrInput(one.zone & other.zone) && !((one.zone ^ other.zone) & OTHER_TURN);
}

/** The start of the last prompt that starts at or before a position. */
function promptBefore(terminal: Terminal, position: Position): Position | undefined {
  let found: Run | undefined;
  for (const run of runsFrom(terminal, position, -1)) {
    if (found && !shareTurn(found, run)) break;
    if (isPromptOrInput(run.zone)) found = run;
  }
  return found?.start;
}

/** The commands from the one whose prompt starts at a position, or else from the start of the history. */
function* commandsFrom(terminal: Terminal, prompt: Position | undefined): Generator<Command, undefined> {
  let command: Command | undefined;
  let previous: Run | undefined;
  for (const run of runsFrom(terminal, prompt ?? { row: terminal.firstRow, column: 0 }, 1)) {
    const { zone, start, end } = run;
    if (command && zone !== OUTPUT && !shareTurn(previous!, run)) {
      yield { ...command, isFinished: true };
      command = undefined;
    }
    previous = run;
    if (zone !== OUTPUT && !isPromptOrInput(zone)) continue;
    command ??= { start, end, hasPrompt: zone !== OUTPUT, isFinished: false };
    if (isInput(zone)) command.input ??= start;
    if (zone === OUTPUT) command.output ??= outputStart(command, start);
    command.end = end;
  }
  if (command) yield command;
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

export function hasPrompts({ terminal }: PaneScreen): boolean {
  return promptBefore(terminal, endOfRow(terminal, lastRowOf(terminal))) !== undefined;
}

/** The command line and the output of the command that has a share in a position's row. */
export function commandAt({ terminal }: PaneScreen, position: Position): Extent | undefined {
  const prompt = promptBefore(terminal, position) ?? promptBefore(terminal, endOfRow(terminal, position.row));
  const command = prompt && commandsFrom(terminal, prompt).next().value;
  return command && position.row <= command.end.row ? extentOf(command) : undefined;
}

/** The commands that have a prompt, from the one that the top of the view is in. */
function commandsFromView({ terminal, viewTop }: PaneScreen): IteratorObject<Command> {
  const prompt = promptBefore(terminal, endOfRow(terminal, viewTop));
  return commandsFrom(terminal, prompt ?? { row: viewTop, column: 0 }).filter(({ hasPrompt }) => hasPrompt);
}

/** The command at the top of the view, or else the first below it. */
export function commandInView(screen: PaneScreen): Extent | undefined {
  const { viewTop, terminal } = screen;
  const command = commandsFromView(screen).find(({ end }) => end.row >= viewTop);
  return command && command.start.row < viewTop + terminal.rows ? extentOf(command) : undefined;
}

export function previousPromptRow({ terminal, viewTop }: PaneScreen): number | undefined {
  return promptBefore(terminal, endOfRow(terminal, viewTop - 1))?.row;
}

export function nextPromptRow(screen: PaneScreen): number | undefined {
  const { viewTop } = screen;
  return commandsFromView(screen).find(({ start }) => start.row > viewTop)?.start.row;
}

/** The output of the last command that has ended and printed something. */
export function lastOutput({ terminal }: PaneScreen): string | undefined {
  let limit: Position | undefined = endOfRow(terminal, lastRowOf(terminal));
  while (limit) {
    const prompt = promptBefore(terminal, { row: limit.row, column: limit.column - 1 });
    let found: Extent | undefined;
    for (const { start, end, output, isFinished } of commandsFrom(terminal, prompt)) {
      if (comparePositions(start, limit) >= 0) break;
      if (output && isFinished) found = { start: output, end };
    }
    if (found) return readRange(terminal, found.start, { row: found.end.row, column: found.end.column + 1 });
    limit = prompt;
  }
  return undefined;
}
