import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { UserError } from "../../src/base/errors.ts";
import { SNAPSHOT_VERSION, SnapshotReader, SnapshotWriter } from "../../src/vt/snapshot/container.ts";
import { LINK_SHIFT } from "../../src/vt/style.ts";
import { TestTerminal, terminal } from "./harness.ts";

/** Written by the first release of the format. It must never be made again. */
const VERSION_1 = readFileSync(new URL("snapshots/version-1.bin", import.meta.url));

/** The fixture with its document changed, and a checksum that fits. */
function edited(edit) {
  const { document, arrays } = new SnapshotReader(Buffer.from(VERSION_1));
  edit(document, arrays);
  const writer = new SnapshotWriter();
  writer.add(arrays, arrays.length);
  return writer.finish(document as object);
}

function numberedLines(count: number) {
  return Array.from({ length: count }, (_, index) => `line ${index}\r\n`).join("");
}

function linkAt(screen: TestTerminal, row: number, column: number) {
  return screen.linkTarget(screen.styleAt(row, column)[3] >> LINK_SHIFT);
}

test("a snapshot of the first format restores to its screen", () => {
  const screen = TestTerminal.from(VERSION_1);
  expect([screen.screen(), screen.position(), screen.title]).toEqual([["editor", "", ""], [0, 6], "notes"]);
  expect(screen.input).toMatchObject({ bracketedPaste: true, mouseTracking: 1002, kittyKeyboard: 5 });
  expect(screen.events).toEqual([]);
  expect(screen.feed("49l").lines(true)).toEqual([
    "\x1b[0;1;31mred\x1b[0m and a line that wraps",
    "日本 n\u0303",
    "\x1b[0;38;2;1;2;3mlink\x1b[0m",
    "$",
  ]);
  expect([screen.screenTop, linkAt(screen, 1, 0)]).toEqual([3, "http://example.com"]);
});

test("a long string and a character go on where they were cut", () => {
  const text = "界".repeat(100_000);
  const copying = TestTerminal.from(terminal(5, 1, `\x1b]52;c;${Buffer.from(text).toString("base64")}`).snapshot());
  expect(copying.feed("\x07").events).toEqual([["copy", text, "c"]]);

  const before = terminal(5, 1);
  before.write(Buffer.from("😀"), 0, 3);
  const after = TestTerminal.from(before.snapshot());
  after.write(Buffer.from("😀"), 3);
  expect(after.lines()).toEqual(["😀"]);
});

test("a long history goes on wrapping and trimming as it would have", () => {
  const lines = `${"\x1b[31mwide 界\x1b[m and narrow ".repeat(300)}\r\n`.repeat(12);
  const uncut = new TestTerminal(3000, 4, 40).feed(lines);
  uncut.resize(900, 3);
  const restored = TestTerminal.from(uncut.snapshot(), 40);
  for (const screen of [uncut, restored]) screen.feed(lines).resize(1700, 5);
  expect([restored.firstRow, restored.lines(true)]).toEqual([uncut.firstRow, uncut.lines(true)]);
});

test("a light snapshot goes on in a half-read sequence, but leaves out a long one's contents", () => {
  const light = (text: string) => TestTerminal.from(terminal(20, 3, text).snapshot({ isLight: true }));
  expect(light("\x1b]2;half").feed(" read\x07").title).toBe("half read");
  const copying = light(`\x1b]52;c;${"QUJD".repeat(10_000)}`).feed("QUJD\x07$");
  expect([copying.events, copying.lines()]).toEqual([[], ["$"]]);
});

test("a light snapshot stays small after many links and colours", () => {
  const links = Array.from({ length: 20_000 }, (_, n) => `\x1b]8;;link:${n}\x07\x1b[38;2;0;${n >> 8};${n & 255}mx`);
  const full = terminal(200, 50, `${links.join("")}\x1b[2J\x1b[3J\x1b[Hlast`);
  const partial = full.snapshot({ isLight: true });
  const screen = TestTerminal.from(partial);
  expect([screen.lines(), screen.styleAt(0, 0), linkAt(screen, 0, 0)]).toEqual([
    ["last"],
    full.styleAt(0, 0),
    "link:19999",
  ]);
  expect(partial.length).toBeLessThan(64 << 10);
});

test("a lower history limit applies at once", () => {
  expect(TestTerminal.from(terminal(9, 1, numberedLines(50)).snapshot(), 2).history()).toEqual(["line 48", "line 49"]);
});

test("a newer format is refused by name", () => {
  const bytes = Buffer.from(VERSION_1);
  bytes.writeUInt32LE(SNAPSHOT_VERSION + 1, 4);
  expect(() => TestTerminal.from(bytes)).toThrow(UserError);
  expect(() => TestTerminal.from(bytes)).toThrow(`saved in format ${SNAPSHOT_VERSION + 1}`);
});

test("a snapshot cut short or changed at any byte is refused", () => {
  for (let at = 0; at < VERSION_1.length; at++) {
    const changed = Buffer.from(VERSION_1);
    changed[at] ^= 1;
    expect(() => TestTerminal.from(changed)).toThrow(UserError);
    expect(() => TestTerminal.from(VERSION_1.subarray(0, at))).toThrow(UserError);
  }
});

test("unknown fields are ignored, and missing ones get their defaults", () => {
  const screen = TestTerminal.from(
    edited((saved) => {
      saved.future = [1, 2];
      saved.plain.modes.future = true;
      for (const name of ["input", "margins", "title", "charsets"]) delete saved.plain[name];
      delete saved.parser;
    }),
  );
  expect([screen.input, screen.title]).toEqual([terminal(1, 1).input, ""]);
  expect(screen.feed(" goes on").screen()).toEqual(["editor goe", "s on", ""]);
});

test("impossible contents under a good checksum are refused, or give a terminal that works", () => {
  const places = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
  const value = fc.constantFrom(undefined, null, -1, 0, 1, 3, 8, 0.5, 2 ** 31, 2 ** 52, "\x1b", true, [], {});
  const property = fc.property(fc.nat(), value, fc.nat(), fc.nat(255), (place, wrong, at, byte) => {
    const bytes = edited((saved, arrays) => {
      const all = places(saved);
      const [owner, key] = all[place % all.length];
      if (place % 2) owner[key] = wrong;
      else arrays[at % arrays.length] = byte;
    });
    let screen: TestTerminal;
    try {
      screen = TestTerminal.from(bytes);
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
      return;
    }
    screen.feed("\x18\x1b[?1049l").lines(true);
    screen.resize(7, 4);
    expect(screen.feed("\x1bcready").lines()).toEqual(["ready"]);
  });
  fc.assert(property, { seed: 20_260_103, numRuns: 1000, endOnFailure: true });
});
