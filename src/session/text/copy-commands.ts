/** What the keys of copy mode do. Each is understood at once, and carried out in its turn, in slices. */

import type { Eventual } from "../../base/eventual.ts";
import { clamp } from "../../vt/limits.ts";
import type { Position } from "../../vt/position.ts";
import { comparePositions } from "../../vt/text.ts";
import { BLANK, kindOf, SIGN } from "./character-kinds.ts";
import type { CopyCursor } from "./copy-cursor.ts";
import { byLines, isSpace, toFirstNonBlank } from "./copy-motions.ts";
import { findObject, type TextObject } from "./copy-objects.ts";
import { alongText, type Reach, textBetween } from "./copy-targets.ts";
import type { Command, CopyTyping, Prefix } from "./copy-typing.ts";
import { type Passage, restartOnReflow } from "./history-reader.ts";
import { halfPage, type Motion, page } from "./motions.ts";
import type { PaneScreen } from "./pane-screen.ts";
import { codeOf, endsLine, lastUsedRow, NEWLINE, Scanner, type Way } from "./scanner.ts";
import type { Search, SearchPorts } from "./search.ts";
import type { SearchHistory } from "./search-history.ts";
import type { SelectionShape } from "./selection.ts";
import type { Work } from "./slices.ts";

/** The mark of where the last jump began, and that of where a search that is being typed does. */
const BEFORE_JUMP = "'";
const BEFORE_SEARCH = "/";
const JUMPS = /top|bottom|middle|paragraph|bracket/;
/** As many characters as a search takes. */
const MAX_WORD_LENGTH = 256;

export interface CopyPorts extends SearchPorts {
  history: SearchHistory;
  /** Copies, and leaves copy mode. */
  yank(passage: Passage): void;
  /** A search is being typed, or no longer is. */
  showPrompt(isShown: boolean): void;
}

export class CopyCommands {
  private readonly cursor: CopyCursor;
  private readonly typing: CopyTyping;

  constructor(
    private readonly screen: PaneScreen,
    private readonly ports: CopyPorts,
  ) {
    this.cursor = screen.startCopying();
    this.typing = screen.copyTyping;
  }

  addDigit(digit: number): Eventual<void> {
    return digit === 0 && !this.typing.hasCount ? this.move("line-start") : this.typing.addDigit(digit);
  }

  move(motion: Motion): Eventual<void> {
    const { typing } = this;
    if (/^(find|till)-/.test(motion) || (motion === "top" && typing.isYank)) return this.await(motion);
    const isSecondG = motion === "top" && typing.isAfterTop;
    const command = typing.take();
    typing.isAfterTop = motion === "top" && command.count > 0;
    if (isSecondG) return;
    if (motion === "search-forward" || motion === "search-backward")
      return this.openPrompt(motion === "search-forward" ? 1 : -1, command);
    if (motion.startsWith("search-word")) typing.searchWay = motion.endsWith("forward") ? 1 : -1;
    const way = motion === "reverse-search" ? (-typing.searchWay as Way) : typing.searchWay;
    if (motion.startsWith("search-word")) return this.run(() => this.searchWord(way, command));
    if (motion.endsWith("-search")) return this.run(() => this.searchAgain(way, command));
    return this.runMotion(motion, command);
  }

  await(what: Prefix | Motion): void {
    this.typing.awaited = what;
  }

  /** Takes the key that a command waits for, which is undefined if it types nothing. Any other key ends the command. */
  complete(character: string | undefined): Eventual<void> {
    const { typing, cursor } = this;
    const { awaited } = typing;
    const command = typing.take();
    if (character === undefined || awaited === undefined || awaited === "register") return;
    if (awaited === "top" && character === "n") return this.run(() => this.takeObject("/", false, command));
    if (awaited === "top") return character === "g" ? this.runMotion("top", command) : undefined;
    if (awaited === "inner-object" || awaited === "outer-object")
      return this.run(() => this.takeObject(character, awaited === "outer-object", command));
    if (awaited === "align-view") return this.now(() => this.alignView(character));
    if (awaited === "set-mark") return this.now(() => /^[a-z]$/i.test(character) && cursor.setMark(character));
    if (awaited === "go-to-mark" || awaited === "go-to-mark-line")
      return this.run(() =>
        this.goToMark(character === "`" ? BEFORE_JUMP : character, awaited !== "go-to-mark", command),
      );
    const way = awaited.endsWith("forward") ? 1 : -1;
    typing.lastFind = { code: codeOf(character), way, stopsShort: awaited.startsWith("till") };
    return this.runMotion(awaited, command);
  }

  select(shape: SelectionShape): Eventual<void> {
    return this.now(() => this.cursor.select(shape));
  }

  /** Selects afresh from the cursor. */
  beginSelection(): Eventual<void> {
    return this.now(() => {
      const shape = this.cursor.shape === "block" ? "block" : "characters";
      this.cursor.deselect();
      this.cursor.select(shape);
    });
  }

  clearSelection(): Eventual<void> {
    return this.now(() => this.cursor.deselect());
  }

  swapEnds(inRow: boolean): Eventual<void> {
    return this.now(() => this.cursor.swapEnds(inRow));
  }

  /** Copies the selection, or else the cursor's line and with a count those after it. */
  yank(): Eventual<void> {
    const { count } = this.typing.take();
    return this.run(() => this.yankLines(count));
  }

  /** vi's `y`: with no selection it waits for a motion, and twice copies the line. */
  yankMotion(): Eventual<void> {
    const { typing, screen, cursor } = this;
    if (typing.isYank) return this.yank();
    typing.startYank();
    // Whether there is a selection is known only once the keys before this one have been carried out.
    return screen.jobs.run(() => {
      if (!screen.selection || cursor.isReleased) return;
      typing.take();
      this.ports.yank(cursor.passage());
    });
  }

  /** Shows where the search that is being typed would lead. */
  preview(text: string, options: Partial<Search["options"]> = {}): Eventual<void> {
    const { prompt } = this.typing;
    this.search.setPattern(text, options);
    return prompt && this.run(() => this.searchFromOrigin(prompt.way, { ...prompt.command, isYank: false }));
  }

  /** Goes on to another match while the search is still being typed. With no text, it brings back the last search. */
  stepPrompt(way: Way): Eventual<void> {
    const { prompt } = this.typing;
    const { text } = this.search;
    if (!prompt || text === "") return this.preview(text || (this.ports.history.all.at(-1) ?? ""));
    const count = Math.max(1, prompt.command.count) + (way === prompt.way ? 1 : -1);
    if (count === 0) prompt.way = way;
    prompt.command = { ...prompt.command, count };
    return this.preview(text);
  }

  /** With no text, the last search is made again. */
  acceptPrompt(): Eventual<void> {
    const { typing, search, ports } = this;
    const { prompt } = typing;
    if (!prompt) return;
    this.closePrompt();
    typing.searchWay = prompt.way;
    if (search.text === "") this.resumeSearch(prompt.previous.text, prompt.previous.options);
    ports.history.add(search.text);
    return this.run(() => this.searchFromOrigin(prompt.way, prompt.command));
  }

  cancelPrompt(): Eventual<void> {
    const { prompt } = this.typing;
    if (!prompt) return;
    this.closePrompt();
    this.search.setPattern(prompt.previous.text, prompt.previous.options);
    if (prompt.previous.text === "") this.screen.endSearch();
    return this.now(() => this.returnToOrigin());
  }

  private get search(): Search {
    return this.screen.startSearch(this.ports);
  }

  /** Runs work after what was typed before it. It starts again after a resize, and is dropped with the cursor. */
  private run(start: () => Work<unknown>): Eventual<void> {
    const { screen, cursor, ports } = this;
    function* whileCopying(): Work<void> {
      const work = restartOnReflow(screen.terminal, start);
      while (!cursor.isReleased && !work.next().done) yield;
    }
    return screen.jobs.run(() => ports.slicer.run(whileCopying()));
  }

  /** For a command that takes no count and no time. */
  private now(act: () => unknown): Eventual<void> {
    this.typing.take();
    return this.screen.jobs.run(() => void (this.cursor.isReleased || act()));
  }

  private runMotion(motion: Motion, command: Command): Eventual<void> {
    const { lastFind } = this.typing;
    const character = motion === "reverse-find" && lastFind ? { ...lastFind, way: -lastFind.way as Way } : lastFind;
    return this.run(() => this.perform(motion, command, character));
  }

  private *perform(motion: Motion, command: Command, character: CopyTyping["lastFind"]): Work<void> {
    const { cursor, screen } = this;
    const { isYank } = command;
    const count = Math.max(1, command.count);
    const rows = motion.endsWith("up") ? -count : count;
    const row = this.rowOf(motion, command.count);
    if (motion.includes("page") || motion.startsWith("scroll")) {
      if (!isYank) this.scroll(motion, rows);
    } else if ((motion === "up" || motion === "down") && !isYank) {
      cursor.goToRow(cursor.row + rows);
    } else if ((motion === "left" || motion === "right") && cursor.shape === "block") {
      cursor.moveByCells(motion === "left" ? -1 : 1, count);
    } else if (row !== undefined) {
      const at = Scanner.at(screen.terminal, { row, column: 0 });
      if (!cursor.isBetween) yield* at.find(1, (code) => !isSpace(code));
      else if (motion === "bottom") yield* at.find(1, endsLine);
      yield* this.arrive(at, "lines", isYank, true);
    } else {
      const at = cursor.scan();
      const crossed = cursor.isBetween && !isYank && (yield* this.moveBetween(at, motion, count));
      const reach = crossed ? "exclusive" : yield* alongText(at, { motion, count, isYank, character });
      if (motion === "line-end" && !isYank) cursor.goalColumn = Number.POSITIVE_INFINITY;
      const isBlocked =
        /^(left|right)$/.test(motion) && comparePositions(cursor.restingPlace(at), cursor.scan().position) === 0;
      const goal = motion === "line-end" || isBlocked ? cursor.goalColumn : undefined;
      if (reach) yield* this.arrive(at, reach, isYank, JUMPS.test(motion), goal);
    }
  }

  /** The motions that differ in Emacs. Returns whether this is one. */
  private *moveBetween(at: Scanner, motion: Motion, count: number): Work<boolean> {
    let left = count;
    if (motion === "left" || motion === "right") {
      yield* at.find(motion === "left" ? -1 : 1, () => left-- === 0);
    } else if (motion === "word-end") {
      for (; left > 0 && (yield* at.find(1, (code) => kindOf(code) > SIGN)); left--)
        yield* at.find(1, (code) => kindOf(code) <= SIGN);
    } else if (motion === "previous-word") {
      for (; left > 0 && at.step(-1) && (yield* at.find(-1, (code) => kindOf(code) > SIGN)); left--)
        yield* at.extend(-1, (code) => kindOf(code) > SIGN);
    } else {
      return false;
    }
    return true;
  }

  /** Where a motion to a row of the history or of the view leads. */
  private rowOf(motion: Motion, count: number): number | undefined {
    if (!JUMPS.test(motion)) return undefined;
    const { terminal, viewTop } = this.screen;
    const { firstRow } = terminal;
    const last = lastUsedRow(terminal);
    const foot = clamp(viewTop + terminal.rows - 1, viewTop, Math.max(viewTop, last));
    const offset = Math.max(0, count - 1);
    if (motion === "bottom" && count === 0) return last;
    if (motion === "top" || motion === "bottom") return Math.min(firstRow + offset, last);
    if (motion === "view-top") return Math.min(viewTop + offset, foot);
    if (motion === "view-middle") return (viewTop + foot) >> 1;
    if (motion === "view-bottom") return Math.max(foot - offset, viewTop);
    if (motion !== "matching-bracket" || count === 0) return undefined;
    return count > 100 ? this.cursor.row : firstRow + Math.ceil((count * (last - firstRow + 1)) / 100) - 1;
  }

  /** Moves the cursor to where a motion has led, or after `y` copies the way there. */
  private *arrive(at: Scanner, reach: Reach, isYank: boolean, isJump: boolean, goalColumn?: number): Work<void> {
    const { cursor } = this;
    if (isYank) {
      this.yankObject(yield* textBetween([cursor.scan(), at], reach));
      return;
    }
    if (isJump && comparePositions(at.position, cursor.position) !== 0) cursor.setMark(BEFORE_JUMP);
    cursor.goalColumn = goalColumn;
    cursor.moveTo(at);
  }

  private scroll(motion: Motion, times: number): void {
    const { screen, cursor } = this;
    const isPage = motion.includes("page");
    const rows = isPage ? times * (motion.startsWith("half") ? halfPage : page)(screen.terminal.rows) : times;
    const top = screen.viewTop + rows;
    if (isPage) cursor.goToRow(cursor.row + rows);
    cursor.scrollTo(top);
  }

  /** `zt`, `zz` and `zb`. */
  private alignView(key: string): void {
    const share = "tzb".indexOf(key) / 2;
    if (share >= 0) this.cursor.scrollTo(this.cursor.row - Math.floor(share * (this.screen.terminal.rows - 1)));
  }

  private *goToMark(name: string, isLine: boolean, { isYank }: Command): Work<void> {
    const mark = name === BEFORE_SEARCH ? undefined : this.cursor.markAt(name);
    if (!mark) return;
    const at = Scanner.at(this.screen.terminal, mark);
    if (isLine) yield* toFirstNonBlank(at);
    yield* this.arrive(at, isLine ? "lines" : "exclusive", isYank, true);
  }

  private *yankLines(count: number): Work<void> {
    const { cursor, screen, ports } = this;
    const at = cursor.scan();
    if (screen.selection || count <= 1) ports.yank(cursor.passage());
    else if (yield* byLines(at, 1, count - 1)) yield* this.arrive(at, "lines", true, false);
  }

  private yankObject(object: TextObject | undefined): void {
    if (object) this.ports.yank(this.cursor.passageOf(object));
  }

  private *takeObject(key: string, isAround: boolean, { count, isYank }: Command): Work<void> {
    const { cursor } = this;
    const request = { key, isAround, count: Math.max(1, count), other: cursor.scanOtherEnd() };
    const object = key === "/" ? yield* this.matchAtCursor() : yield* findObject(cursor.scan(), request);
    if (isYank) this.yankObject(object);
    else if (object) cursor.selectObject(object);
  }

  /** The match that the cursor is in, or else the next. */
  private *matchAtCursor(): Work<TextObject | undefined> {
    const { search } = this.screen;
    const { position } = this.cursor;
    const match = search?.matchAt(position) ?? (search && (yield* search.jump(position, 1, 1)));
    return match && { from: match.start, to: { row: match.end.row, column: match.end.column - 1 } };
  }

  private openPrompt(way: Way, command: Command): Eventual<void> {
    const { search } = this;
    this.typing.prompt = { way, command, previous: { text: search.text, options: search.options } };
    search.setPattern("", { wholeWord: false, case: "smart", wrap: true });
    this.ports.showPrompt(true);
    return this.now(() => this.cursor.setMark(BEFORE_SEARCH));
  }

  private closePrompt(): void {
    this.typing.prompt = undefined;
    this.ports.showPrompt(false);
  }

  private returnToOrigin(): void {
    const origin = this.cursor.markAt(BEFORE_SEARCH);
    if (origin) this.cursor.moveTo(Scanner.at(this.screen.terminal, origin));
  }

  private resumeSearch(text: string, options: Partial<Search["options"]>): void {
    this.search.setPattern(text || (this.ports.history.all.at(-1) ?? ""), { ...options, wrap: true });
  }

  private *searchFromOrigin(way: Way, command: Command): Work<void> {
    this.returnToOrigin();
    yield* this.toMatch(this.cursor.scan().position, way, command);
  }

  private *searchAgain(way: Way, command: Command): Work<void> {
    if (!this.screen.search?.text && this.ports.history.all.length > 0) this.resumeSearch("", {});
    yield* this.toMatch(this.cursor.scan().position, way, command);
  }

  /** Looks for the word at or after the cursor, or failing that for the signs there. */
  private *searchWord(way: Way, command: Command): Work<void> {
    const { cursor, ports } = this;
    let at = cursor.scan();
    if (at.code === NEWLINE) at.step(-1);
    const signs = at.clone();
    yield* at.find(1, (code) => kindOf(code) > SIGN || endsLine(code));
    if (endsLine(at.code)) at = signs;
    yield* at.find(1, (code) => !isSpace(code));
    const kind = kindOf(at.code);
    if (kind === BLANK) return;
    yield* at.extend(-1, (code) => kindOf(code) === kind);
    const from = at.position;
    let length = 1;
    yield* at.extend(1, (code) => kindOf(code) === kind && ++length <= MAX_WORD_LENGTH);
    const word = [...cursor.passageOf({ from, to: at.position })(this.screen.terminal)].join("");
    const wholeWord = kind > SIGN && length <= MAX_WORD_LENGTH;
    this.search.setPattern(word, { wholeWord, case: "exact", wrap: true, regex: undefined });
    ports.history.add(word);
    yield* this.toMatch(from, way, command);
  }

  private *toMatch(from: Position, way: Way, { count, isYank }: Command): Work<void> {
    const { search, terminal } = this.screen;
    const match = search && (yield* search.jump(from, way, Math.max(1, count)));
    if (!match) return;
    const { viewTop } = this.screen;
    const isInView = match.start.row >= viewTop && match.end.row < viewTop + terminal.rows;
    yield* this.arrive(Scanner.at(terminal, match.start), "exclusive", isYank, true);
    if (!isYank && !isInView) this.alignView("z");
  }
}
