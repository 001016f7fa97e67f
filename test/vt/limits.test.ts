import { heapStats } from "bun:jsc";
import { expect, test } from "bun:test";
import fc from "fast-check";
import { rgbColor } from "../../src/vt/color.ts";
import { MAX_LINKS, MAX_STRING_BYTES } from "../../src/vt/limits.ts";
import { LINK_SHIFT, WORDS_PER_STYLE } from "../../src/vt/style.ts";
import { checkIntegrity, TestTerminal, terminal } from "./harness.ts";

test("a full reset repairs a terminal after megabytes of junk", () => {
  const screen = terminal(80, 24);
  const blocks = fc.sample(fc.uint8Array({ minLength: 50_000, maxLength: 50_000 }), { seed: 7, numRuns: 4 });
  for (let turn = 0; turn < 100; turn++) screen.write(blocks[turn % blocks.length].map((byte) => byte + turn));
  checkIntegrity(screen);
  expect(screen.feed("\x1bcready").lines(true)).toEqual(["ready"]);
});

test("a sequence with more than 32 parameters is ignored", () => {
  const bold = (count: number) => terminal(5, 1, `\x1b[${";".repeat(count - 1)}1mx`).lines(true);
  expect([bold(32), bold(33)]).toEqual([["\x1b[0;1mx\x1b[0m"], ["x"]]);
});

test("a parameter stops at 65535, and counts at the screen's edge", () => {
  expect(terminal(5, 3).ask("\x1b[?99999999999999999999$p")).toBe("\x1b[?65535;0$y");
  expect(terminal(5, 3, "\x1b[65535S").history()).toHaveLength(3);
});

test("REP ends where printing its full count would", () => {
  const [repeated, printed] = ["\x1b[65535b", "界".repeat(65_535)].map((more) =>
    new TestTerminal(7, 3, 5).feed(`a界${more}!`),
  );
  expect([repeated.lines(), repeated.position()]).toEqual([printed.lines(), printed.position()]);
});

test("an overlong string is dropped and never printed, but the clipboard takes more", () => {
  const long = "a".repeat(MAX_STRING_BYTES);
  const screen = terminal(5, 1, `\x1b]2;${long}\x07\x1b]52;c;${btoa(long)}\x07\x1b]52;c;${long.repeat(16)}\x07ok`);
  expect(screen.lines()).toEqual(["ok"]);
  expect(screen.events.map(([kind, text]) => [kind, text.length])).toEqual([["copy", long.length]]);
});

test("a title is cut to 4 KiB between characters", () => {
  expect(terminal(5, 1, `\x1b]2;${"界".repeat(2000)}\x07`).title).toBe("界".repeat(1365));
});

test("a stack forgets its oldest entry beyond 16", () => {
  const pushes = Array.from({ length: 20 }, (_, index) => `\x1b]2;${index}\x07\x1b[22t`).join("");
  expect(terminal(5, 1, pushes + "\x1b[23t".repeat(20)).title).toBe("4");
});

test("a cell holds at most 32 code points", () => {
  expect(terminal(5, 1, `a${"\u0301".repeat(500)}b`).lines()).toEqual([`a${"\u0301".repeat(31)}b`]);
});

test("endless new colours reuse style ids and disturb none in use", () => {
  const colors = Array.from({ length: 50_000 }, (_, index) => `\x1b[2H\x1b[38;2;0;${index >> 8};${index & 255}mx`);
  const screen = terminal(5, 2, `\x1b[38;2;9;9;9mx${colors.join("")}`);
  expect([screen.styleAt(0, 0)[0], screen.styleAt(1, 0)[0]]).toEqual([rgbColor(9, 9, 9), rgbColor(0, 195, 79)]);
  expect(screen.styleWords.length / WORDS_PER_STYLE).toBeLessThan(100);
});

test("endless new links push out the oldest", () => {
  const links = Array.from({ length: MAX_LINKS }, (_, index) => `\x1b[2H\x1b]8;;link:${index}\x07x`);
  const screen = terminal(5, 2, `\x1b]8;;link:first\x07x${links.join("")}`);
  const targets = [0, 1].map((row) => screen.linkTarget(screen.styleAt(row, 0)[3] >> LINK_SHIFT));
  expect(targets).toEqual([undefined, `link:${MAX_LINKS - 1}`]);
});

test("memory levels off near a byte for each character of history", () => {
  const heapBytes = () => {
    Bun.gc(true);
    return heapStats().heapSize;
  };
  const lines = Buffer.from(`${"x".repeat(80)}\r\n`.repeat(10_000));
  const screens = Array.from({ length: 10 }, () => new TestTerminal(100, 24, 10_000));
  const before = heapBytes();
  for (const screen of screens) for (let turn = 0; turn < 5; turn++) screen.write(lines);
  expect((heapBytes() - before) / screens.length / (80 * 10_000)).toBeLessThan(1.4);
});
