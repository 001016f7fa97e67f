import { expect, test } from "bun:test";
import fc from "fast-check";
import { readLines, readRange } from "../../src/vt/text.ts";
import { checkIntegrity, TestTerminal } from "./harness.ts";
import { junk, piece, prose, size, soup } from "./streams.ts";

const runs = { seed: 20_260_101, numRuns: 400 };

function everything(terminal: TestTerminal) {
  const end = terminal.screenTop + terminal.rows;
  const rows = readLines(terminal, terminal.firstRow, end, { ansi: true });
  return [rows, terminal.lines(), terminal.cursor, terminal.replies, terminal.events];
}

test("output cut at any bytes gives the same screen", () => {
  const output = fc.array(fc.oneof(soup, junk), { maxLength: 3 }).map((parts) => Buffer.concat(parts));
  const lengths = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const property = fc.property(size, output, lengths, ([columns, rows], bytes, cuts) => {
    const whole = new TestTerminal(columns, rows);
    const pieces = new TestTerminal(columns, rows);
    whole.write(bytes);
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      const end = Math.min(bytes.length, at + cuts[turn % cuts.length]);
      pieces.write(bytes, at, end);
      at = end;
    }
    expect(everything(pieces)).toEqual(everything(whole));
  });
  fc.assert(property, runs);
});

test("junk, sequences and resizes in any order break no invariant", () => {
  const steps = fc.array(fc.oneof(soup, soup, junk, size, size, fc.constantFrom("clear", "resetModes")));
  const property = fc.property(size, fc.nat(30), steps, ([columns, rows], limit, all) => {
    const terminal = new TestTerminal(columns, rows, limit);
    for (const step of all) {
      terminal.anchor(terminal.screenTop - 1, 2);
      if (step instanceof Uint8Array) terminal.write(step);
      else if (typeof step === "string") terminal[step]();
      else terminal.resize(...step);
      checkIntegrity(terminal);
      expect(terminal.screenTop - terminal.firstRow).toBeLessThanOrEqual(limit);
    }
  });
  fc.assert(property, runs);
});

test("REP leaves what printing the character so many times would", () => {
  const character = fc.constantFrom("x", "q", "é", "界", "😀");
  const property = fc.property(
    size,
    fc.nat(30),
    soup,
    character,
    fc.nat(400),
    ([columns, rows], limit, before, text, count) => {
      const [repeated, printed] = [`\x1b[${count + 1}b`, text.repeat(count + 1)].map((more) => {
        const terminal = new TestTerminal(columns, rows, limit);
        terminal.write(before);
        checkIntegrity(terminal.feed(text + more));
        return everything(terminal);
      });
      expect(repeated).toEqual(printed);
    },
  );
  fc.assert(property, runs);
});

test("bad UTF-8 is replaced as TextDecoder replaces it", () => {
  const byte = fc.constantFrom(
    0x61,
    0x80,
    0x8f,
    0x90,
    0xa0,
    0xbf,
    0xc0,
    0xc2,
    0xe0,
    0xe4,
    0xed,
    0xf0,
    0xf4,
    0xf5,
    0xf9,
  );
  const property = fc.property(fc.array(byte, { maxLength: 24, size: "max" }), (values) => {
    const bytes = Uint8Array.of(0x3c, ...values, 0x3e);
    const terminal = new TestTerminal(80, 1);
    terminal.write(bytes);
    expect(terminal.lines()).toEqual([new TextDecoder().decode(bytes).replace(/\p{Cc}/gu, "")]);
  });
  fc.assert(property, runs);
});

test("text printed across any resizes reads as if it had been printed on one wide screen", () => {
  const property = fc.property(size, fc.array(fc.tuple(prose, size), { maxLength: 5 }), ([columns, rows], steps) => {
    const wide = new TestTerminal(2000, 2, 10_000);
    const terminal = new TestTerminal(columns, rows, 10_000);
    for (const [pieces, next] of steps) {
      wide.feed(pieces.join(""));
      terminal.feed(pieces.join("")).resize(...next);
      expect(terminal.lines(true)).toEqual(wide.lines(true));
    }
  });
  fc.assert(property, runs);
});

test("an anchor keeps its place in the text through any resizes", () => {
  const property = fc.property(prose, fc.nat(), fc.nat(9), fc.array(size), (pieces, row, column, sizes) => {
    const terminal = new TestTerminal(10, 4, 10_000).feed(`${pieces.join("")}.`);
    const anchor = terminal.anchor(row % (terminal.screenTop + terminal.cursor.row + 1), column);
    const rest = () => readRange(terminal, anchor, { row: Infinity, column: 0 }).trimEnd();
    const before = rest();
    for (const next of sizes) {
      terminal.resize(...next);
      expect(rest()).toBe(before);
    }
  });
  fc.assert(property, runs);
});

test("rows that scroll by unseen end up as those that are looked at after every piece", () => {
  const long = fc.constantFrom(
    `e${"\u0301".repeat(40)}`,
    "\x1b[31mr\x1b[42mg\x1b[m".repeat(4),
    "\u{20000}",
    '\x1b[1"q',
  );
  const line = fc.tuple(prose, fc.array(fc.oneof(piece, long, fc.constant("\t")), { maxLength: 4 }), prose);
  const property = fc.property(size, fc.array(line, { maxLength: 4 }), size, ([columns, rows], lines, next) => {
    const pieces = ["\n".repeat(rows), ...lines.flat(2)];
    const unseen = new TestTerminal(columns * 2, rows, 1000).feed(pieces.join(""));
    const watched = new TestTerminal(columns * 2, rows, 1000);
    for (const text of pieces) watched.feed(text).rowAt(watched.screenTop + watched.cursor.row);
    checkIntegrity(unseen);
    expect(everything(unseen)).toEqual(everything(watched));
    for (const terminal of [unseen, watched]) terminal.resize(...next);
    expect(everything(unseen)).toEqual(everything(watched));
  });
  fc.assert(property, runs);
});
