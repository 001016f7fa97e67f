import { expect, test } from "bun:test";
import fc from "fast-check";
import { COPY_KEYS } from "../../../src/config/keys/copy-keys.ts";
import { PaneScreen } from "../../../src/session/text/pane-screen.ts";
import { finish, passageText } from "../../support/work.ts";
import { TestTerminal } from "../../vt/harness.ts";

const NAMES: Record<string, string> = { G: "Shift g", V: "Shift v", B: "Ctrl v", U: "PageUp", D: "PageDown" };

function copying(output: string, history = 1000) {
  const terminal = new TestTerminal(10, 4, history).feed(output.replaceAll("\n", "\r\n"));
  const screen = new PaneScreen(terminal);
  const cursor = screen.startCopying();
  const press = (keys: string) => {
    for (const key of keys) {
      const { motion, shape, digit } = COPY_KEYS.find(([names]) => names.includes(NAMES[key] ?? key))![1]!.args!;
      if (motion) finish(cursor.move(motion as never));
      else if (shape) cursor.select(shape as never);
      else finish(cursor.addDigit(digit as number));
    }
    return passageText(terminal, cursor.passage());
  };
  return { terminal, screen, cursor, press };
}

const NUMBERS = Array.from({ length: 30 }, (_, index) => `n${index + 1}`).join("\n");

test.each([
  ["one two.three", "ggwve", "two"],
  ["one two.three", "gg3wve", "three"],
  ["one two.three", "vb", "three"],
  ["one two.three", "$v3b", "two.three"],
  ["one\n\n  two", "ggwve", "two"],
  ["one\n\n  two", "0bv$", "one"],
  ["   indented line", "^v$", "indented line"],
  ["0123456789abc\nnext", "gg9lv99l", "9abc"],
  ["up\n0123456789abc", "$v99h", "0123456789abc"],
  ["日本語 e\u0301x", "gglv3l", "本語 e\u0301"],
  ["abcd\n日本", "gg3ljv", "本"],
  ["abcdef\nx\nabcdef", "gg4ljjv", "e"],
  ["ab\nabcdef", "gg$jv", "f"],
  ["up\n0123456789abcdefghijk\ndown", "ggjjV", "0123456789abcdefghijk"],
  ["abcd\nx\nefgh", "gglBjjl", "bc\n\nfg"],
  ["one two\nthree", "ggwvV", "one two"],
  ["one two\nthree", "ggvjv", "three"],
  [NUMBERS, "10k", "n20"],
  [NUMBERS, "12gg", "n12"],
  [NUMBERS, "12gggg", "n1"],
  [NUMBERS, "7G", "n7"],
  [NUMBERS, "2Uu", "n23"],
  [NUMBERS, "ggDd", "n5"],
  [NUMBERS, "gg99999999999999999999j", "n30"],
  [NUMBERS, "ggVG", NUMBERS],
])("in %j the keys %s copy %j", (output, keys, expected) => {
  expect(copying(output).press(keys)).toBe(expected);
});

test("scrolling drags the cursor along, and typing by another does not end copy mode", () => {
  const { screen, cursor } = copying(NUMBERS);
  screen.scrollTo(5);
  expect([screen.resume(), screen.viewTop, passageText(screen.terminal, cursor.passage())]).toEqual([false, 5, "n9"]);
});

test("a view that was not scrolled follows the program again after copy mode", () => {
  const { terminal, screen } = copying(NUMBERS);
  screen.endCopying();
  terminal.feed("\r\n\r\n");
  expect([screen.scrolledTo, screen.isAnnotated]).toEqual([undefined, false]);
});

test("the cursor stays in view whatever is pressed, printed or resized", () => {
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(..."hjklwbe0^$gG3vVBUDud").map((key) => ({ key })) },
    fc.constantFrom("ab 日本語 c.d", "\r\n\r\n", "\x1b[3J", "\x1b[H\x1b[J", "\x1b[?1049h", "\x1b[?1049l"),
    fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 })),
  );
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const { terminal, screen, press } = copying(NUMBERS, 8);
    for (const each of steps) {
      if (typeof each === "string") terminal.feed(each);
      else if (Array.isArray(each)) terminal.resize(...each);
      else press(each.key);
      expect(screen.viewTop).toBeWithin(terminal.firstRow, terminal.screenTop + 1);
      expect(screen.cursorAt!.row).toBeWithin(screen.viewTop, screen.viewTop + terminal.rows);
      expect(screen.cursorAt!.column).toBeWithin(0, terminal.columns);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
