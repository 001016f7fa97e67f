import type { TerminalCallbacks } from "../../src/vt/callbacks.ts";
import { CLUSTER, SPACER, WIDE } from "../../src/vt/cell.ts";
import { WORDS_PER_STYLE } from "../../src/vt/style.ts";
import { Terminal } from "../../src/vt/terminal.ts";
import { readLines } from "../../src/vt/text.ts";

/** A terminal that records what it tells its pane, and reads back as a user would see it. */
export class TestTerminal extends Terminal {
  readonly replies: string[];
  readonly events: string[][];
  readonly callbacks: TerminalCallbacks;

  constructor(columns: number, rows: number, historyLimit = 1000, overrides: Partial<TerminalCallbacks> = {}) {
    const replies: string[] = [];
    const events: string[][] = [];
    const callbacks: TerminalCallbacks = {
      version: "1.2.3",
      reply: (text) => replies.push(text),
      bell: () => events.push(["bell"]),
      titleChanged: (title) => events.push(["title", title]),
      directoryChanged: (path) => events.push(["directory", path]),
      copy: (base64, target) => events.push(["copy", Buffer.from(base64.toString(), "base64").toString(), target]),
      cellPixels: () => undefined,
      knownColor: () => undefined,
      ...overrides,
    };
    super({ columns, rows, historyLimit, callbacks });
    this.replies = replies;
    this.events = events;
    this.callbacks = callbacks;
  }

  /** A restored terminal, which has told its pane nothing yet. */
  static from(snapshot: Uint8Array, historyLimit = 1000) {
    const shell = new TestTerminal(1, 1);
    return Object.assign(shell, Terminal.restore(snapshot, { callbacks: shell.callbacks, historyLimit }));
  }

  feed(text: string) {
    this.writeText(text);
    return this;
  }

  ask(query: string) {
    return this.feed(query).replies.splice(0).join("");
  }

  screen() {
    return readLines(this, this.screenTop, this.screenTop + this.rows);
  }

  history() {
    return readLines(this, this.firstRow, this.screenTop);
  }

  /** History and screen as whole lines, without the blank ones at the end. */
  lines(ansi = false) {
    const lines = readLines(this, this.firstRow, this.screenTop + this.rows, { join: true, ansi });
    while (lines.at(-1) === "") lines.pop();
    return lines;
  }

  /** The cursor's row and column, from 0. */
  position() {
    return [this.cursor.row, this.cursor.column];
  }

  /** The words of a cell's style. Rows are counted from the top of the screen, so history is negative. */
  styleAt(row: number, column: number) {
    const at = this.rowAt(this.screenTop + row).styleAt(column) * WORDS_PER_STYLE;
    return [...this.styleWords.subarray(at, at + WORDS_PER_STYLE)];
  }
}

export function terminal(columns: number, rows: number, output = "") {
  return new TestTerminal(columns, rows).feed(output);
}

/** Throws if the terminal breaks a promise that its readers rely on. */
export function checkIntegrity(terminal: Terminal) {
  const { cursor, columns, rows, firstRow, screenTop } = terminal;
  const check = (holds: unknown, promise: string) => {
    if (!holds) throw new Error(`Broken: ${promise}`);
  };
  check(cursor.row >= 0 && cursor.row < rows, "the cursor is on a row of the screen");
  check(cursor.column >= 0 && cursor.column < columns, "the cursor is on a column of the screen");
  check(firstRow <= screenTop && (!terminal.alternateScreen || firstRow === screenTop), "history ends at the screen");
  check(
    new Set(Array.from({ length: rows }, (_, row) => terminal.rowAt(screenTop + row))).size === rows,
    "rows differ",
  );

  for (let index = firstRow; index < screenTop + rows; index++) {
    const row = terminal.rowAt(index);
    check(row.columns === columns && row.used <= columns, "a row is as wide as the screen");
    check(row.changedAt <= terminal.stamp, "no row was changed in the future");
    for (let column = 0; column < columns; column++) {
      const content = row.contentAt(column);
      const style = row.styleAt(column);
      const followsWide = column > 0 && (row.contentAt(column - 1) & WIDE) !== 0;
      check(column < row.used || (content === 0 && style === 0), "cells beyond `used` are empty");
      check(followsWide === ((content & SPACER) !== 0), "a spacer follows each wide character and nothing else");
      check(column < columns - 1 || !(content & WIDE), "no wide character starts in the last column");
      check(style * WORDS_PER_STYLE < terminal.styleWords.length, "a cell's style is in the table");
      check(!/\p{Cc}/u.test(row.textOf(content)), "no cell holds a control character");
      if (content & CLUSTER) check(/^.{1,32}$/su.test(row.textOf(content)), "a cluster has 1 to 32 code points");
    }
  }
}
