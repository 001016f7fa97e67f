// The commands of `send-keys -X`.

import { failed } from "../../../base/errors.ts";
import type { Eventual } from "../../../base/eventual.ts";
import { markChanged } from "../../../session/changes.ts";
import { BLANK } from "../../../session/text/character-kinds.ts";
import type { CharacterSearch } from "../../../session/text/copy-motions.ts";
import { commandEdge } from "../../../session/text/prompts.ts";
import { codeOf, Scanner, type Way } from "../../../session/text/scanner.ts";
import type { Work } from "../../../session/text/slices.ts";
import type { Position } from "../../../vt/position.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { comparePositions } from "../../../vt/text.ts";
import type { Call } from "../../command.ts";
import type { Target } from "../../model.ts";
import { option } from "../../options/read.ts";
import { kindsBy } from "../pointed.ts";
import { cellUnder, habitsOf, startDrag } from "./drag.ts";
import { leaveMode, type Mode, modeOf, stillOf } from "./mode.ts";
import * as motions from "./motions.ts";
import { type Searching, searchAsTyped, searchOn } from "./search.ts";
import { clearSelection, endsOf, followCursor, type Habits, select, showSelection } from "./selection.ts";
import { append, keep, pipe, selectedText, sendToClipboards } from "./yank.ts";

interface Context extends Searching, Habits {
  call: Call<Target>;
  terminal: Terminal;
  count: number;
  flags: string;
  operands: readonly string[];
  /** Leaves the mode when the command has ended. */
  leave(): void;
}

interface CopyCommand {
  flags?: string;
  /** The least and the most. */
  operands?: readonly [number, number];
  /** Whether the marks of a search stay. Moving keeps them in vi. */
  keepsMatches?: "always" | "in-vi";
  run: ((context: Context) => Work<unknown> | undefined) | ((context: Context) => void);
}

type Step = (context: Context, from: Position) => Work<Position> | Position;

function moving(run: CopyCommand["run"]): CopyCommand {
  return { keepsMatches: "in-vi", run };
}

/** Takes a step as often as the count says, or until it leads nowhere. */
function* walk(context: Context, step: Step, count: number = context.count): Work<Position> {
  let from = context.mode.cursor.cell;
  for (let left = count; left > 0; left--) {
    const taken = step(context, from);
    const to = "row" in taken ? taken : yield* taken;
    if (comparePositions(from, to) === 0) break;
    from = to;
    if (left > 1) yield;
  }
  return from;
}

function stepping(step: Step): CopyCommand {
  return moving(function* (context): Work<void> {
    context.mode.cursor.place(yield* walk(context, step));
  });
}

function leaping(step: Step): CopyCommand {
  return moving(function* (context): Work<void> {
    motions.jumpTo(context.mode, yield* walk(context, step));
  });
}

function toViewRow(offset: (rows: number) => number): CopyCommand {
  return stepping(({ mode, terminal }) => ({ row: mode.screen.viewTop + offset(terminal.rows), column: 0 }));
}

function isAtBottom({ mode, terminal }: Context): boolean {
  return mode.screen.viewTop === terminal.screenTop;
}

/** The cursor keeps its place in the view. With `movesOn`, it goes the rest of the way where the view cannot. */
function scrolling(
  way: Way,
  rowsOf: (rows: number) => number,
  movesOn: boolean,
  cancels: boolean = false,
): CopyCommand {
  return moving((context) => {
    const { mode, terminal, count } = context;
    const { viewTop } = mode.screen;
    const [step, rest] = [rowsOf(terminal.rows), way < 0 ? viewTop - terminal.firstRow : terminal.screenTop - viewTop];
    const top = viewTop + way * Math.min(rest, step * count);
    const blocked = movesOn ? Math.max(0, count - Math.floor(rest / step)) : 0;
    motions.goToRow(mode, mode.cursor.cell.row + top - viewTop + way * step * blocked, top);
    if (way > 0 && (cancels || mode.leavesAtBottom) && isAtBottom(context)) context.leave();
  });
}

const page = (rows: number): number => (rows > 2 ? rows - 2 : 1);
const halfPage = (rows: number): number => (rows > 2 ? rows >> 1 : 1);
const oneRow = (): number => 1;

/** Scrolls so that the cursor's row has a place in the view, if the text reaches far enough. */
function aligning(offset: (rows: number) => number): CopyCommand {
  return {
    run({ mode: { cursor }, terminal }): void {
      const top = cursor.cell.row - offset(terminal.rows);
      if (top >= terminal.firstRow && top <= terminal.screenTop) cursor.place(cursor.cell, top);
    },
  };
}

function* jump(context: Context, search: CharacterSearch | undefined): Work<void> {
  if (search)
    context.mode.cursor.place(yield* walk(context, (_, from) => motions.character(context.terminal, from, search)));
}

function jumping(way: Way, stopsShort: boolean): CopyCommand {
  return {
    operands: [1, 1],
    ...moving((context) => {
      if (context.operands[0] === "") return undefined;
      context.mode.lastJump = { code: codeOf(context.operands[0]!), way, stopsShort };
      return jump(context, context.mode.lastJump);
    }),
  };
}

function searching(way: Way, isRegex: boolean): CopyCommand {
  return {
    operands: [1, 1],
    run(context): Work<unknown> | undefined {
      if (context.operands[0] === "") return undefined;
      context.pane.search = { text: context.operands[0]!, isRegex };
      context.mode.searchWay = way;
      return searchOn(context, way, context.count);
    },
  };
}

function toPrompt(way: Way): CopyCommand {
  return {
    flags: "o",
    *run({ mode, terminal, flags }): Work<void> {
      const row = yield* commandEdge(terminal, mode.cursor.cell.row, way, flags.includes("o") ? "output" : "start");
      if (row !== undefined) mode.cursor.place({ row, column: 0 }, row);
    },
  };
}

function rectangle(isOn: (was: boolean) => boolean): CopyCommand {
  return {
    run({ mode, terminal }): void {
      const { row, column } = mode.cursor.cell;
      mode.isRectangle = isOn(mode.isRectangle);
      mode.cursor.place({ row, column: Math.min(column, motions.rowLength(terminal, row)) });
    },
  };
}

/** The end of the line that is `count - 1` rows on. */
function endOfLines({ terminal, count }: Context, from: Position): Position {
  return motions.endOfLine(terminal, { row: Math.min(from.row + count - 1, motions.lastRow(terminal)), column: 0 });
}

type Stretch = "selection" | "line" | "end-of-line";

function copying(
  what: Stretch,
  to: { buffer: boolean; pipe: boolean },
  after: "clear" | "stay" | "cancel",
): CopyCommand {
  return {
    flags: to.buffer ? "CP" : "",
    operands: [0, Number(to.buffer) + Number(to.pipe)],
    keepsMatches: after === "stay" ? "always" : undefined,
    *run(context): Work<void> {
      const { call, mode, terminal, flags, operands, isVi } = context;
      const { cell } = mode.cursor;
      if (what !== "selection") {
        mode.isRectangle = false;
        const start = what === "line" ? motions.startOfLine(terminal, cell) : cell;
        // A selection by lines grows to the end of this one, and any other is replaced.
        const selected = what === "end-of-line" && mode.unit === "line" ? endsOf(mode) : undefined;
        select(mode, selected?.start ?? start, endOfLines(context, start));
      }
      const text = yield* selectedText(mode, isVi);
      if (to.pipe) pipe(call, text, operands[0]);
      if (to.buffer && !flags.includes("C")) sendToClipboards(call, text);
      if (to.buffer && !flags.includes("P")) keep(call, text, operands[Number(to.pipe)]);
      if (after !== "stay") clearSelection(mode);
      if (what !== "selection") mode.cursor.place(cell);
      if (after === "cancel") context.leave();
    },
  };
}

function appending(cancels: boolean): CopyCommand {
  return {
    *run({ call, mode, isVi, leave }): Work<void> {
      const text = yield* selectedText(mode, isVi);
      sendToClipboards(call, text);
      append(call, text);
      clearSelection(mode);
      if (cancels) leave();
    },
  };
}

const TO_BUFFER = { buffer: true, pipe: false };
const TO_BOTH = { buffer: true, pipe: true };
const TO_PIPE = { buffer: false, pipe: true };

const COMMANDS: Readonly<Record<string, CopyCommand>> = {
  cancel: { run: ({ leave }) => leave() },
  "toggle-position": {
    keepsMatches: "always",
    run({ mode }): void {
      mode.hidesPosition = !mode.hidesPosition;
    },
  },
  "refresh-from-pane": {
    run({ server, mode, terminal }): void {
      if (!mode.source || !server.panes.has(mode.source.pane.id)) return;
      const [{ row, column }, top] = [mode.cursor.cell, mode.screen.viewTop];
      mode.screen.endSearch();
      Object.assign(mode, stillOf(mode.source.pane), { selection: undefined, unit: "character" });
      const shift = mode.screen.terminal.screenTop - terminal.screenTop;
      mode.cursor.place({ row: row + shift, column }, top + shift);
    },
  },

  "cursor-left": stepping(({ terminal }, from) => motions.stepFrom(terminal, from, -1)),
  "cursor-right": stepping(({ terminal, mode }, from) => motions.stepFrom(terminal, from, 1, motions.isFree(mode))),
  "cursor-up": moving(({ mode, count }) => motions.goToRow(mode, mode.cursor.cell.row - count)),
  "cursor-down": moving(({ mode, count }) => motions.goToRow(mode, mode.cursor.cell.row + count)),
  "cursor-down-and-cancel": {
    run(context): void {
      const { mode, count } = context;
      const inView = (): number => mode.cursor.cell.row - mode.screen.viewTop;
      const before = inView();
      motions.goToRow(mode, mode.cursor.cell.row + count);
      if (inView() === before && isAtBottom(context)) context.leave();
    },
  },
  "cursor-centre-vertical": stepping(({ mode, terminal }, { column }) => ({
    row: mode.screen.viewTop + (terminal.rows >> 1),
    column,
  })),
  "cursor-centre-horizontal": stepping(({ terminal }, { row }) => ({ row, column: terminal.columns >> 1 })),
  "start-of-line": stepping(({ terminal }, from) => motions.startOfLine(terminal, from)),
  "end-of-line": stepping(({ terminal, mode }, from) => {
    const end = motions.endOfLine(terminal, from);
    return motions.isFree(mode) ? { row: end.row, column: terminal.columns } : end;
  }),
  "back-to-indentation": stepping(({ terminal }, from) => motions.indentation(terminal, from)),
  "top-line": toViewRow(() => 0),
  "middle-line": toViewRow((rows) => (rows - 1) >> 1),
  "bottom-line": toViewRow((rows) => rows - 1),
  "history-top": stepping(({ terminal }) => ({ row: terminal.firstRow, column: 0 })),
  "history-bottom": stepping(({ terminal }) =>
    motions.endOfLine(terminal, { row: motions.lastRow(terminal), column: 0 }),
  ),
  "goto-line": {
    operands: [1, 1],
    ...moving(({ mode: { cursor, screen }, terminal, operands }) => {
      if (!/^(-1|\d+)$/.test(operands[0]!)) return;
      const top =
        operands[0] === "-1"
          ? terminal.firstRow
          : Math.max(terminal.firstRow, terminal.screenTop - Number(operands[0]));
      cursor.place({ row: cursor.cell.row + top - screen.viewTop, column: cursor.cell.column }, top);
    }),
  },

  "next-word": stepping(({ terminal, separators }, from) => motions.nextWord(terminal, from, separators)),
  "next-space": stepping(({ terminal }, from) => motions.nextWord(terminal, from, "")),
  "next-word-end": stepping(({ terminal, separators, isVi }, from) =>
    motions.nextWordEnd(terminal, from, separators, isVi),
  ),
  "next-space-end": stepping(({ terminal, isVi }, from) => motions.nextWordEnd(terminal, from, "", isVi)),
  "previous-word": stepping(({ terminal, separators }, from) => motions.previousWord(terminal, from, separators)),
  "previous-space": stepping(({ terminal }, from) => motions.previousWord(terminal, from, "")),
  "next-paragraph": leaping(({ terminal }, from) => motions.paragraphEdge(terminal, from, 1)),
  "previous-paragraph": leaping(({ terminal }, from) => motions.paragraphEdge(terminal, from, -1)),
  "next-matching-bracket": {
    *run(context): Work<void> {
      // vi's goes to and fro for ever.
      const count = context.isVi ? 2 - (context.count % 2) : context.count;
      const step: Step = ({ terminal, isVi }, from) => motions.matchingBracket(terminal, from, 1, isVi);
      motions.jumpTo(context.mode, yield* walk(context, step, count));
    },
  },
  "previous-matching-bracket": {
    ...leaping(({ terminal, isVi }, from) => motions.matchingBracket(terminal, from, -1, isVi)),
    keepsMatches: undefined,
  },
  "next-prompt": toPrompt(1),
  "previous-prompt": toPrompt(-1),

  "jump-forward": jumping(1, false),
  "jump-backward": jumping(-1, false),
  "jump-to-forward": jumping(1, true),
  "jump-to-backward": jumping(-1, true),
  "jump-again": moving((context) => jump(context, context.mode.lastJump)),
  "jump-reverse": moving((context) => {
    const { lastJump } = context.mode;
    return jump(context, lastJump && { ...lastJump, way: -lastJump.way as Way });
  }),
  "set-mark": { run: ({ mode }) => mode.cursor.setMark("mark") },
  "jump-to-mark": {
    run({ mode: { cursor }, terminal }): void {
      const { row, column } = cursor.markAt("mark") ?? cursor.markAt("entry")!;
      cursor.setMark("mark");
      cursor.place({ row, column }, Math.min(row, terminal.screenTop));
    },
  },

  "scroll-up": scrolling(-1, oneRow, false),
  "scroll-down": scrolling(1, oneRow, false),
  "scroll-down-and-cancel": scrolling(1, oneRow, false, true),
  "page-up": scrolling(-1, page, true),
  "page-down": scrolling(1, page, true),
  "page-down-and-cancel": scrolling(1, page, true, true),
  "halfpage-up": scrolling(-1, halfPage, true),
  "halfpage-down": scrolling(1, halfPage, true),
  "halfpage-down-and-cancel": scrolling(1, halfPage, true, true),
  "scroll-top": aligning(() => 0),
  "scroll-middle": aligning((rows) => (rows - 1) >> 1),
  "scroll-bottom": aligning((rows) => rows - 1),

  "search-forward": { ...searching(1, true), keepsMatches: "always" },
  "search-backward": { ...searching(-1, true), keepsMatches: "always" },
  "search-forward-text": { ...searching(1, false), keepsMatches: "always" },
  "search-backward-text": { ...searching(-1, false), keepsMatches: "always" },
  "search-forward-incremental": {
    operands: [1, 1],
    keepsMatches: "always",
    run: (c) => searchAsTyped(c, c.operands[0]!, 1),
  },
  "search-backward-incremental": {
    operands: [1, 1],
    keepsMatches: "always",
    run: (c) => searchAsTyped(c, c.operands[0]!, -1),
  },
  "search-again": { keepsMatches: "always", run: (c) => searchOn(c, c.mode.searchWay, c.count) },
  "search-reverse": { keepsMatches: "always", run: (c) => searchOn(c, c.mode.searchWay === 1 ? -1 : 1, c.count) },

  "begin-selection": {
    run({ server, call, pane, mode }): void {
      if (call.origin.mouse) {
        startDrag(server, pane, mode, call.origin.mouse);
        return;
      }
      mode.unit = "character";
      select(mode, mode.cursor.cell, mode.cursor.cell);
    },
  },
  "stop-selection": {
    run({ mode }): void {
      mode.selection &&= { dragged: undefined };
      mode.unit = "character";
    },
  },
  "clear-selection": { run: ({ mode }) => clearSelection(mode) },
  "other-end": moving(({ mode, count }) => {
    const ends = endsOf(mode);
    if (!ends || count % 2 === 0) return;
    const dragged = mode.selection!.dragged === "end" ? "start" : "end";
    mode.selection = { dragged };
    mode.unit = "character";
    mode.cursor.place(ends[dragged]);
  }),
  "select-line": {
    run(context): void {
      const { mode, terminal } = context;
      const { cell } = mode.cursor;
      Object.assign(mode, { unit: "line", isRectangle: false });
      select(mode, motions.startOfLine(terminal, cell), motions.endOfLine(terminal, cell));
      mode.cursor.place(endOfLines(context, motions.endOfLine(terminal, cell)));
    },
  },
  "select-word": {
    *run({ mode, terminal, separators, isVi }): Work<void> {
      const start = yield* motions.previousWord(terminal, mode.cursor.cell, separators, true);
      const isBlank = kindsBy(separators)(Scanner.at(terminal, start).code) === BLANK;
      const end = isBlank ? start : yield* motions.wordEnd(terminal, start, separators, isVi);
      Object.assign(mode, { unit: "word", isRectangle: false });
      select(mode, start, end);
      mode.cursor.place(end);
    },
  },
  "selection-mode": {
    operands: [0, 1],
    run({ mode, operands: [name = "char"] }): void {
      const unit = (["character", "word", "line"] as const).find((each) =>
        [each[0], each.slice(0, 4)].includes(name.toLowerCase()),
      );
      mode.unit = unit ?? mode.unit;
    },
  },
  "rectangle-on": rectangle(() => true),
  "rectangle-off": rectangle(() => false),
  "rectangle-toggle": rectangle((was) => !was),

  "append-selection": appending(false),
  "append-selection-and-cancel": appending(true),
  "copy-selection": copying("selection", TO_BUFFER, "clear"),
  "copy-selection-no-clear": copying("selection", TO_BUFFER, "stay"),
  "copy-selection-and-cancel": copying("selection", TO_BUFFER, "cancel"),
  "copy-pipe": copying("selection", TO_BOTH, "clear"),
  "copy-pipe-no-clear": copying("selection", TO_BOTH, "stay"),
  "copy-pipe-and-cancel": copying("selection", TO_BOTH, "cancel"),
  pipe: copying("selection", TO_PIPE, "clear"),
  "pipe-no-clear": copying("selection", TO_PIPE, "stay"),
  "pipe-and-cancel": copying("selection", TO_PIPE, "cancel"),
  "copy-line": copying("line", TO_BUFFER, "clear"),
  "copy-line-and-cancel": copying("line", TO_BUFFER, "cancel"),
  "copy-pipe-line": copying("line", TO_BOTH, "clear"),
  "copy-pipe-line-and-cancel": copying("line", TO_BOTH, "cancel"),
  "copy-end-of-line": copying("end-of-line", TO_BUFFER, "clear"),
  "copy-end-of-line-and-cancel": copying("end-of-line", TO_BUFFER, "cancel"),
  "copy-pipe-end-of-line": copying("end-of-line", TO_BOTH, "clear"),
  "copy-pipe-end-of-line-and-cancel": copying("end-of-line", TO_BOTH, "cancel"),
};

/** Throws for words that are no command of copy mode. tmux lets those pass in silence. */
export function parseCopyCommand([name, ...words]: readonly string[]): {
  command: CopyCommand;
  flags: string;
  operands: string[];
} {
  const command = Object.hasOwn(COMMANDS, name!) ? COMMANDS[name!]! : undefined;
  if (!command) throw failed(`unknown copy-mode command: ${name}`);
  let flags = "";
  while (/^-./.test(words[0] ?? "") && command.flags && words[0] !== "--") flags += words.shift()!.slice(1);
  if (words[0] === "--") words.shift();
  const unknown = [...flags].find((flag) => !command.flags!.includes(flag));
  if (unknown) throw failed(`command ${name}: unknown flag -${unknown}`);
  const [least, most] = command.operands ?? [0, 0];
  if (words.length < least) throw failed(`command ${name}: too few arguments (need at least ${least})`);
  if (words.length > most) throw failed(`command ${name}: too many arguments (need at most ${most})`);
  return { command, flags, operands: words };
}

/** Runs after those that are under way in the pane, a slice at a time. */
export function runCopyCommand(call: Call<Target>, mode: Mode, words: readonly string[]): Eventual<void> {
  if (words.length === 0) return;
  const { server, target, origin } = call;
  const { pane } = target;
  const { count } = mode;
  mode.count = 1;
  const { command, flags, operands } = parseCopyCommand(words);
  const { isVi } = habitsOf(server, pane);
  const habits = { isVi, separators: option(server, "word-separators", target.session) };
  let isLeaving = false;
  const leave = (): void => {
    isLeaving = true;
  };
  function* work(): Work<void> {
    if (modeOf(pane) !== mode) return;
    const { mouse } = origin;
    // The end of a drag leaves the cursor where the drag brought it.
    if (
      mouse?.event.action === "press" &&
      mouse.target.pane === pane &&
      !mouse.status &&
      !words[0]!.startsWith("copy-")
    )
      mode.cursor.place(cellUnder(mode, mouse));
    const { terminal } = mode.screen;
    yield* command.run({ server, call, pane, mode, terminal, count, flags, operands, leave, ...habits }) ?? [];
    if (command.keepsMatches !== "always" && !(command.keepsMatches && isVi)) {
      mode.screen.endSearch();
      mode.searchOrigin = undefined;
    }
    yield* followCursor(mode, habits);
    showSelection(mode, isVi);
    markChanged(pane.window.home);
    if (isLeaving && modeOf(pane) === mode) leaveMode(server, pane);
  }
  return mode.screen.jobs.run(() => pane.window.home.scheduler.slicer.run(work()));
}
