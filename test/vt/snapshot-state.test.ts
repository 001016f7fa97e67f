import { expect, test } from "bun:test";
import fc from "fast-check";
import { Grid } from "../../src/vt/grid.ts";
import { Chunk } from "../../src/vt/history/record.ts";
import { MAX_STRING_BYTES } from "../../src/vt/limits.ts";
import { Parameters } from "../../src/vt/parser/parameters.ts";
import { Utf8Decoder } from "../../src/vt/parser/utf8.ts";
import { Row } from "../../src/vt/row.ts";
import { StringBuffer } from "../../src/vt/sequences/string-buffer.ts";
import { WORDS_PER_STYLE } from "../../src/vt/style.ts";
import { readLines } from "../../src/vt/text.ts";
import { checkIntegrity, TestTerminal } from "./harness.ts";
import { junk, piece, size } from "./streams.ts";

/** Every field of the emulator that a snapshot leaves out. All others are found by reflection and compared. */
const NOT_SAVED = new Set([
  // Given by the caller, or held by it.
  "TerminalState.callbacks",
  "TerminalState.anchors",
  "History.limit",
  "StringBuffer.copyTooLarge",
  ...["callbacks", "replies", "events", "willEdit", "hasLostHistory"].map((field) => `TestTerminal.${field}`),
  // Where the bytes of history are.
  "History.store",
  "History.nextSerial",
  "Chunk.block",
  "Chunk.isShared",
  // Estimated from the first row that is left.
  "History.droppedStamp",
  // Caches.
  "TerminalState.unpacked",
  "History.reader",
  "Chunk.view",
  "Grid.drafts",
  "LinkTable.recent",
  // Their own tests compare pictures after a snapshot.
  "TerminalState.images",
  "Dispatcher.sixel",
  // Only decides when other panes get a turn.
  "TerminalState.work",
  // Guesses at what a shell is about to do.
  "TerminalState.wasSentHome",
  "TerminalState.staleRows",
  // Losing it costs part of one notification.
  "TerminalState.unfinishedNotification",
  // Losing it can at worst have one copy refused.
  "Dispatcher.isWrapped",
  // Only reported. The parser saves its own state.
  "TestTerminal.sequenceStart",
  // Set and used within one write.
  "Parser.stateAfterPause",
  // Other ways to what is compared elsewhere.
  "Parser.sink",
  "Dispatcher.state",
  "History.styles",
  "Grid.styles",
  // Styles get new ids, and rows new places, so both are compared by what they show.
  ...["words", "buckets", "inUse", "nextId", "mark"].map((field) => `StyleTable.${field}`),
  "Grid.order",
  "Grid.start",
  // A row is unpacked before it is saved.
  "Row.draft",
]);

/** What counts of a field that has stale contents or style ids in it. */
function meaningOf(owner, field, terminal) {
  const styleOf = (id) => terminal.styleWords.subarray(id * WORDS_PER_STYLE, (id + 1) * WORDS_PER_STYLE).join();
  if (owner instanceof Grid && field === "rows") return owner.rows.map((_, index) => owner.row(index));
  if (owner instanceof Utf8Decoder && owner.missing === 0) return 0;
  if (owner instanceof Parameters && field === "values") return owner.list();
  if (owner instanceof Row && field === "cells") {
    return Array.from(
      { length: owner.columns },
      (_, at) => `${owner.textOf(owner.contentAt(at))} ${owner.contentAt(at) >> 21} ${styleOf(owner.styleAt(at))}`,
    ).join();
  }
  if (owner instanceof Row && field.startsWith("clusters")) return owner.cells.some((word) => word & (1 << 21));
  if ((owner instanceof Chunk || owner instanceof StringBuffer) && field === "bytes") {
    return owner.bytes.subarray(0, owner.length);
  }
  if (owner === terminal.state && field === "screen") return terminal.alternateScreen;
  if (owner === terminal.state && field === "style") return styleOf(owner.style);
  return owner[field];
}

/** Each value that a terminal holds, as [the name of its field, the value as text]. */
function contents(terminal: TestTerminal) {
  const found: [string, string][] = [];
  const visit = (name, value) => {
    if (ArrayBuffer.isView(value) || value instanceof Map) found.push([name, [...value].join()]);
    else if (value instanceof Set) found.push([name, [...value].join()]);
    else if (typeof value !== "object") found.push([name, String(value)]);
    else if (Array.isArray(value)) {
      found.push([name, `${value.length} entries`]);
      for (const entry of value) visit(name, entry);
    } else if (name.endsWith(".savedModes")) found.push([name, JSON.stringify(value)]);
    else {
      for (const field of Object.keys(value).sort()) {
        const path = `${value.constructor === Object ? name : value.constructor.name}.${field}`;
        if (!NOT_SAVED.has(path)) visit(path, meaningOf(value, field, terminal));
      }
    }
  };
  visit("", terminal);
  return found;
}

function observed(terminal: TestTerminal) {
  const end = terminal.screenTop + terminal.rows;
  const stamps = [];
  for (let row = terminal.firstRow; row < end; row++) stamps.push(terminal.rowAt(row).changedAt);
  return [readLines(terminal, terminal.firstRow, end, { ansi: true }), stamps, terminal.replies, terminal.events];
}

const MODES = [
  1, 3, 5, 6, 9, 12, 25, 40, 41, 45, 66, 67, 69, 1002, 1004, 1006, 1007, 1045, 1048, 2004, 2026, 80, 2027, 2031, 2048,
];
const SETTINGS = [
  "\x1b]7;file:///tmp\x07",
  "\x1b[?40h\x1b[?3h",
  ...MODES.flatMap((mode) => [..."hlsr"].map((action) => `\x1b[?${mode}${action}`)),
  ...'4h 20h ?7l >5u >1u <u ?u >4;2m 22t 23t 6n ?1006$p 2*x 63"p 1"q 1;41;58;5;9;32m 4:3m 3g 2;3r'
    .split(" ")
    .map((rest) => `\x1b[${rest}`),
  ..."[5 q|[?69h\x1b[2;4s|(0|*A|N|V|n|7|[?47h|]2;other\x07|]8;id=x;http://b\x07|]52;c;aGk=\x07"
    .split("|")
    .map((rest) => `\x1b${rest}`),
];

test("output cut at any byte goes on in a restored terminal as if it had not been cut", () => {
  const text = fc.array(fc.oneof(piece, piece, fc.constantFrom(...SETTINGS)), { maxLength: 60, size: "max" });
  const output = text.map((pieces) => Buffer.from(pieces.join("")));
  const steps = fc.array(fc.tuple(fc.oneof(output, output, junk), fc.nat(), size), { minLength: 1, maxLength: 4 });
  const property = fc.property(size, fc.nat(30), steps, ([columns, rows], limit, all) => {
    const uncut = new TestTerminal(columns, rows, limit);
    let restored = new TestTerminal(columns, rows, limit);
    for (const [bytes, at, nextSize] of all) {
      const cut = at % (bytes.length + 1);
      for (const terminal of [uncut, restored]) terminal.write(bytes, 0, cut);
      restored = TestTerminal.from(restored.snapshot(), limit);
      uncut.replies.length = uncut.events.length = 0;
      for (const terminal of [uncut, restored]) terminal.write(bytes, cut);
      expect(contents(restored)).toEqual(contents(uncut));
      for (const terminal of [uncut, restored]) terminal.resize(...nextSize);
      expect(observed(restored)).toEqual(observed(uncut));
      checkIntegrity(restored);
    }
  });
  fc.assert(property, {
    seed: 20_260_102,
    endOnFailure: true,
    numRuns: 200,
  });
});

test("every field of the emulator is saved, or is listed as not saved", () => {
  const valuesByField = new Map<string, Set<string>>();
  const check = (terminal: TestTerminal) => {
    const all = contents(terminal);
    expect(contents(TestTerminal.from(terminal.snapshot()))).toEqual(all);
    for (const [name, value] of all) valuesByField.set(name, (valuesByField.get(name) ?? new Set()).add(value));
  };
  const long = new TestTerminal(9, 2).feed(`${"é".repeat(20_000)}\r\n`);
  long.resize(7, 4);
  check(long.feed(`\x1b]2;${"a".repeat(MAX_STRING_BYTES)}`));
  const lines = "\x1b7abcde界n\u0303\r\n\n\n\x1b[2;2Hxxxxx\x1b7\x1b[m";
  const partial = Buffer.from("\u0800\ud7ff\x1b[?1:23m\x1bP$qm\x1b\\");
  for (const screen of ["", "\x1b[?47h"]) {
    for (const setting of SETTINGS) {
      const terminal = new TestTerminal(6, 3).feed(screen + lines + setting);
      check(terminal);
      check(terminal.feed("\x1b7\x1b[?47l\x1b[?47h"));
    }
  }
  const terminal = new TestTerminal(6, 3).feed("\x1b7");
  for (const byte of [...partial, ...Buffer.from("\x1b[?47h\x1b7")]) {
    terminal.write(Uint8Array.of(byte));
    check(terminal);
  }
  // A field that never changes here could be left out unnoticed: add output above that changes it.
  const unchanged = [...valuesByField].filter(([, values]) => values.size < 2).map(([name]) => name);
  expect(unchanged.filter((name) => ![...valuesByField.keys()].some((other) => other.startsWith(`${name}.`)))).toEqual(
    [],
  );
});
