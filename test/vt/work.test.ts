import { describe, expect, test } from "bun:test";
import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import type { TerminalCallbacks } from "../../src/vt/callbacks.ts";
import { ImageBudget } from "../../src/vt/graphics/budget.ts";
import { pin, unpin } from "../../src/vt/graphics/picture.ts";
import type { TestTerminal } from "./harness.ts";
import { boxes, checkImages, EDITS, imageTerminal, placed } from "./pictures.ts";

/** Its pane pauses it at every chance. */
function impatient(columns: number, rows: number, callbacks: Partial<TerminalCallbacks> = {}) {
  const terminal: TestTerminal = imageTerminal(columns, rows, { ...callbacks, yieldTurn: () => terminal.pause() });
  return terminal;
}

/** Returns how many turns it took. */
function feedInTurns(terminal: TestTerminal, text: string, between = () => {}) {
  const bytes = Buffer.from(text);
  let turns = 0;
  for (let at = 0; at < bytes.length || terminal.isBusy; turns++) {
    at = terminal.write(bytes, at);
    between();
  }
  return turns;
}

const kitty = (keys: string, data: Uint8Array) => `\x1b_G${keys};${Buffer.from(data).toString("base64")}\x1b\\`;

function png(side: number) {
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (name: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.concat([word(side), word(side), Buffer.of(8, 6, 0, 0, 0)])),
    ...chunk("IDAT", deflateSync(Buffer.alloc(side * (1 + 4 * side), 1))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

const MARKS = `e${"\u0301".repeat(31)}`;
const LARGE_RAW = kitty("a=T,i=2,s=1000,v=1000,o=z", deflateSync(Buffer.alloc(4_000_000, 7)));
const LARGE_PNG = kitty("a=T,i=1,f=100", png(1000));
const LARGE_SIXEL = `\x1bP0;1q${"!1000~-".repeat(170)}\x1b\\`;

describe("the pane can pause", () => {
  test.each([
    "[65$x",
    "[$z",
    "[$v",
    "#8",
    "[2J",
    "[99S",
    "[99L",
    "[99'}",
    "c",
    "[?1049h",
    "[1;1*y",
    "[65535b",
    "]133;A\x07",
  ])("after every ESC %j", (sequence) => {
    const terminal = impatient(200, 50, { allowsChecksum: () => true });
    expect(feedInTurns(terminal, `x\x1b${sequence}`.repeat(20))).toBeGreaterThanOrEqual(20);
  });

  test.each([
    ["newlines between side margins", "\x1b[?69h\x1b[2;150s\x1b[99;2H", "\n".repeat(100)],
    ["newlines with a background", "\x1b[44m", "\n".repeat(4000)],
    ["inserted text", "\x1b[4h", "x".repeat(4000)],
    ["grapheme clusters", "\x1b[?2027h", MARKS.repeat(100)],
    ["one copy of a rectangle of clusters", MARKS.repeat(10_000), "\x1b[$v"],
    ["one PNG", "", LARGE_PNG],
    ["one compressed image", "", LARGE_RAW],
    ["one Sixel image", "", LARGE_SIXEL],
    ["one tall placement", kitty("i=1,s=1,v=1", Buffer.alloc(4)), "\x1b_Ga=p,i=1,r=9999,c=1\x1b\\"],
    ["one copy to the clipboard", "", `\x1b]52;c;${"QUJD".repeat(500_000)}\x07`],
  ])("many times in %s", (_, setUp, output) => {
    const terminal = impatient(200, 50);
    feedInTurns(terminal, setUp);
    expect(feedInTurns(terminal, output)).toBeGreaterThan(10);
  });

  test("nowhere in plain or coloured lines", () => {
    expect(feedInTurns(impatient(200, 50), "\x1b[31mred\x1b[m text\r\n".repeat(5000))).toBe(1);
  });
});

const OUTPUT = fc.array(
  fc.constantFrom(
    ...EDITS,
    "\x1b[6n",
    "\x1b[;;2;4;;3;3$v",
    "\x1b#8",
    "\x1b]52;c;QUJD\x07",
    kitty("a=T,i=1,f=100", png(100)),
    `\x1bPq${"!400~-".repeat(20)}\x1b\\`,
  ),
  { maxLength: 20 },
);

test("pausing changes nothing: not the text, the pictures, nor the order of replies", () => {
  const outcome = (terminal: TestTerminal) => [
    terminal.lines(true),
    boxes(terminal),
    terminal.replies,
    terminal.events,
  ];
  fc.assert(
    fc.property(OUTPUT, (pieces) => {
      const paused = impatient(10, 6);
      const unpaused = imageTerminal();
      for (const piece of pieces) {
        feedInTurns(paused, piece);
        unpaused.feed(piece);
      }
      expect(outcome(paused)).toEqual(outcome(unpaused));
    }),
  );
});

test("a terminal may be resized during a pause", () => {
  fc.assert(
    fc.property(OUTPUT, (pieces) => {
      const terminal = impatient(10, 6);
      let turn = 0;
      feedInTurns(terminal, pieces.join(""), () => terminal.resize(3 + (++turn % 9), 2 + (turn % 7)));
      checkImages(terminal);
    }),
  );
});

test.each([LARGE_PNG, LARGE_RAW, LARGE_SIXEL])(
  "a terminal that closes in the middle of image %# keeps nothing",
  (image) => {
    const imageBudget = new ImageBudget();
    const terminal = impatient(10, 6, { imageBudget });
    const bytes = Buffer.from(image);
    for (let turn = 0, at = 0; turn < 20; turn++) at = terminal.write(bytes, at);
    terminal.release();
    expect([imageBudget.bytes, terminal.isBusy]).toEqual([0, false]);
  },
);

test("a picture's pixels are freed when it is replaced, or once it is no longer being drawn", () => {
  const terminal = imageTerminal();
  const next = () => placed(terminal.feed(LARGE_PNG))[0]!.picture;
  const [first, second] = [next(), next()];
  pin(second);
  next();
  expect([first.rgba.length, second.rgba.length]).toEqual([0, 4_000_000]);
  unpin(second);
  expect(second.rgba.length).toBe(0);
});
