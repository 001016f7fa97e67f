import { expect, test } from "bun:test";
import fc from "fast-check";
import { type DumpOptions, dump } from "../../../src/session/text/dump.ts";
import { readInSlices } from "../../../src/session/text/history-reader.ts";
import { JobQueue } from "../../../src/session/text/job-queue.ts";
import { Slicer, type Work } from "../../../src/session/text/slices.ts";
import { firstRowOfLine, lastRowOfLine, readLines } from "../../../src/vt/text.ts";
import type { TextSource } from "../../../src/vt/text-source.ts";
import { finish } from "../../support/work.ts";
import { TestTerminal } from "../../vt/harness.ts";

const numbers = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, at) => `${from + at}`);
const printed = (lines: string[]) => `${lines.join("\r\n")}\r\n`;
const rowsOf = (text: TextSource) => readLines(text, text.firstRow, text.screenTop + text.rows, { ansi: true });

function dumped(text: TextSource, options: DumpOptions = {}): string {
  let whole = "";
  finish(
    dump(text, { join: true, ...options }, (piece) => {
      whole += piece;
    }),
  );
  return whole;
}

const piece = fc.constantFrom(
  ...[
    "ab",
    "日本",
    "e\u0301",
    "\t",
    "\r\n",
    "\r\n\r\n",
    "\x1b[31m",
    "\x1b[44m\x1b[K",
    "\x1b[m",
    "\x1b[A",
    "\x1b[H\x1b[L",
  ],
  ...["\x1b[2J", "\x1b[3J", "\x1b[?1049h", "\x1b[?1049l", "x".repeat(9000), printed(numbers(1, 1500))],
);
const size = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 40 }));
const changes = fc.array(fc.oneof({ weight: 5, arbitrary: piece }, size), { maxLength: 25, size: "max" });

function change(terminal: TestTerminal, all: (string | [number, number])[]): TestTerminal {
  for (const each of all) typeof each === "string" ? terminal.feed(each) : terminal.resize(...each);
  return terminal;
}

test("frozen text stays as it was through output, trimming, clearing and resizing, and leaves the terminal alone", () => {
  const property = fc.property(changes, changes, (before, after) => {
    const [terminal, twin] = [0, 1].map(() => change(new TestTerminal(12, 5, 2500), before));
    const expected = [rowsOf(terminal!), dumped(terminal!)];
    const frozen = terminal!.freeze();
    expect(rowsOf(change(terminal!, after))).toEqual(rowsOf(change(twin!, after)));
    expect([rowsOf(frozen), dumped(frozen)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("the ends of a line are found from any of its rows", () => {
  const property = fc.property(changes, fc.array(fc.nat(), { maxLength: 8 }), (all, picks) => {
    const terminal = change(new TestTerminal(12, 5, 2500), all);
    const { firstRow, screenTop, rows } = terminal;
    const wraps = numbers(firstRow, screenTop + rows - 1).map((row) => terminal.rowAt(Number(row)).wrapped);
    for (const at of picks.map((pick) => pick % wraps.length)) {
      const first = wraps.slice(0, at).lastIndexOf(false) + 1;
      const last = wraps.with(-1, false).indexOf(false, at);
      const found = [firstRowOfLine, lastRowOfLine].map((end) => end(terminal, firstRow + at) - firstRow);
      expect(found).toEqual([first, last]);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});

test("a line of many pieces keeps its blanks and its colours", () => {
  const line = `${"a".repeat(16_380)}${" ".repeat(40_000)}b`;
  const terminal = new TestTerminal(80, 4, 1000).feed(`\x1b[31m${line}   \x1b[m\r\nnext`);
  expect(dumped(terminal)).toBe(`${line}\nnext`);
  expect(dumped(terminal, { ansi: true }).replace(line, "LINE")).toMatch(/^\x1b\[[\d;]*31mLINE\x1b\[0m\nnext$/);
});

test.each([
  ["on rows that were there", 20],
  ["on rows that scroll in", 2],
])("what was written since a mark has its blank lines, %s", (_, rows) => {
  const terminal = new TestTerminal(20, rows, 100).feed("old\r\n\r\n");
  const since = terminal.stamp;
  terminal.feed("\r\none\r\n\r\n\r\ntwo\r\n\r\n");
  expect(dumped(terminal, { since })).toBe("\none\n\n\ntwo");
  expect(dumped(terminal, { since, lines: 2 })).toBe("\ntwo");
});

test("rows that the cursor has jumped over are blank lines, and old text between new lines is left out", () => {
  const terminal = new TestTerminal(20, 10, 100).feed("\x1b[5Hold");
  const since = terminal.stamp;
  terminal.feed("\x1b[1Hone\x1b[3Htwo\x1b[7Hthree");
  expect(dumped(terminal, { since })).toBe("one\n\ntwo\nthree");
});

test("a dump since a mark fails exactly when it needs lines that history has dropped", () => {
  const property = fc.property(fc.nat(4000), fc.integer({ min: 1, max: 4000 }), fc.nat(2000), (old, count, limit) => {
    const terminal = new TestTerminal(20, 4, limit).feed(printed(numbers(0, old)));
    const since = terminal.stamp;
    terminal.feed(printed(numbers(1, count)));
    if (count <= limit + 3) expect(dumped(terminal, { since })).toBe(numbers(1, count).join("\n"));
    else expect(() => dumped(terminal, { since })).toThrow("has left the pane's history");
    expect(dumped(terminal, { since, lines: 1 })).toBe(`${count}`);
  });
  fc.assert(property, { seed: 3, numRuns: 100, examples: [[5, 103, 100]] });
});

test("text that a program has cleared away is not missed", () => {
  const terminal = new TestTerminal(20, 4, 10);
  const since = terminal.stamp;
  terminal.feed(`${printed(numbers(1, 5000))}\x1b[H\x1b[2J\x1b[3Jafter`);
  expect(dumped(terminal, { since })).toBe("after");
});

const slicer = () => new Slicer((run) => void setImmediate(run));

test("a short read ends at once, and one that waits sees the text of the moment when it began", async () => {
  const terminal = new TestTerminal(20, 4, 5000).feed(printed(numbers(1, 3000)));
  const read = (options: DumpOptions, wait?: Promise<void>) =>
    readInSlices(slicer(), terminal, function* (text): Work<string> {
      const pieces: string[] = [];
      yield* dump(text, options, (each) => (pieces.push(each) ? wait : undefined));
      return pieces.join("");
    });
  expect(read({ lines: 2 })).toBe("2999\n3000");
  const reading = read({}, Promise.resolve());
  terminal.feed(printed(numbers(1, 20_000))).resize(3, 9);
  expect(await reading).toBe(numbers(1, 3000).join("\n"));
});

test("jobs take turns, and one that is cancelled stops", async () => {
  const [jobs, controller] = [slicer(), new AbortController()];
  let isStopped = false;
  function* endless(): Work<void> {
    try {
      for (;;) yield;
    } finally {
      isStopped = true;
    }
  }
  function* short(): Work<string> {
    yield Promise.resolve();
    return "done";
  }
  const first = jobs.run(endless(), { signal: controller.signal });
  expect(await jobs.run(short())).toBe("done");
  controller.abort();
  await expect(first).rejects.toThrow("cancelled");
  expect(isStopped).toBe(true);
});

test("a queue runs a job at once unless one is under way, and goes on after a failure", async () => {
  const queue = new JobQueue();
  const slow = Promise.withResolvers<void>();
  const order: string[] = [];
  const failing = queue.run(() => slow.promise);
  const next = queue.run(() => order.push("next"));
  order.push("before");
  slow.reject(new Error("failed"));
  await Promise.allSettled([failing, next]);
  expect([order, queue.run(() => "now")]).toEqual([["before", "next"], "now"]);
});
