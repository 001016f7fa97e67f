import { expect, test } from "bun:test";
import fc from "fast-check";
import { Slicer } from "../../../src/session/text/slices.ts";
import { copying, splitKeys } from "./support.ts";

const NUMBERS = Array.from({ length: 30 }, (_, index) => `n${index + 1}`).join("\n");

test.each([
  ["one two.three", "ggwve", "two"],
  ["one two.three", "gg3wve", "three"],
  ["one two.three", "vb", "three"],
  ["one two.three", "$v3b", "two.three"],
  ["one\n\n  two", "gg2wve", "two"],
  ["one\n\n  two", "02bv$", "one"],
  ["   indented line", "^v$", "indented line"],
  ["0123456789abc\nnext", "gg9lv99l", "9abc"],
  ["up\n0123456789abc", "$v99h", "0123456789abc"],
  ["日本語 e\u0301x", "gglv3l", "本語 e\u0301"],
  ["abcd\n日本", "gg3ljv", "本"],
  ["abcdef\nx\nabcdef", "gg4ljjv", "e"],
  ["ab\nabcdef", "gg$jv", "f"],
  ["up\n0123456789abcdefghijk\ndown", "ggjjV", "0123456789abcdefghijk"],
  ["abcd\nx\nefgh", "ggl<Ctrl v>jjl", "bc\n\nfg"],
  ["one two\nthree", "ggwvV", "one two"],
  ["one two\nthree", "ggvjv", "three"],
  [NUMBERS, "10k", "n20"],
  [NUMBERS, "12gg", "n12"],
  [NUMBERS, "12gggg", "n1"],
  [NUMBERS, "7G", "n7"],
  [NUMBERS, "2<PageUp>u", "n23"],
  [NUMBERS, "gg<PageDown>d", "n5"],
  [NUMBERS, "gg99999999999999999999j", "n30"],
  [NUMBERS, "ggVG", NUMBERS],
])("in %j the keys %s copy %j", (output, keys, expected) => {
  expect(copying(output).press(`${keys}<Enter>`)).toBe(expected);
});

const LOG = "9627b74 (HEAD) fix\nError one\nerror two\nlast";

test.each([
  ["a word and no more", "ggviwy", "9627b74"],
  ["from Space to Enter", "ggvw e<Enter>", "(HEAD"],
  ["up to a key that would otherwise leave", "ggytq$vFxfqy", "x"],
  ["nothing for an unknown object, and takes the next key as a command", "ggyiqyiw", "9627b74"],
  ["nothing for y and an unknown key", "ggyxw", undefined],
  ["with no count once an unknown key has come between", "gg3xyl", "9"],
  ["with no count once Esc has dropped it", "gg3<Esc>yl", "9"],
  ["into any register", 'gg"+yiw', "9627b74"],
  ["with both counts multiplied", "gg2y3l", "9627b7"],
  ["back to a mark", "gg+wma+wy`a", "one\nerror "],
  ["from where the last jump began", "gg+G''yy", "Error one"],
  ["up to a match in any case", "ggv/error<Enter>ey", "9627b74 (HEAD) fix\nError"],
  ["up to a match in the case of a capital", "G0v?Error<Enter>y", "Error one\nerror two\nl"],
  ["what was selected before a cancelled search", "ggve/two<Esc>y", "9627b74"],
  ["the match under the cursor", "?r t<Enter>yi/", "r t"],
  ["the next match", "?head<Enter>ggygn", "HEAD"],
  ["by the last search if the prompt is left empty", "gg/rror<Enter>/<Enter>y$", "rror two"],
  ["by an earlier search", "gg/two<Enter>/one<Enter>/<Up><Up><Enter>yiw", "two"],
  ["by what was typed before looking at the history", "gg/two<Enter>/fi<Up><Down>x<Enter>yiw", "fix"],
  ["after more matches than there are", "gg/rror<Enter>999999nyy", "error two"],
])("vi's keys copy %s", (_, keys, expected) => {
  expect(copying(LOG).press(keys)).toBe(expected);
});

test("an escaped quote does not end a string", () => {
  expect(copying('say "a \\"b\\" c" now').press('0yi"')).toBe('a \\"b\\" c');
});

test("a selection grows to the next pair of brackets", () => {
  expect(copying("f(a, g(bc), d)").press("Fbvi(i(y")).toBe("a, g(bc), d");
});

test.each([
  ["<Alt <><Ctrl Space><Alt f><Alt w>", "9627b74"],
  ["<Alt <><Ctrl Space><Alt 3><Ctrl f><Ctrl w>", "962"],
  ["<Ctrl Space><Ctrl a><Ctrl b><Alt b><Alt w>", "two\nlast"],
  ["<Ctrl p><Ctrl a><Ctrl Space><Ctrl e><Enter>", "error two"],
  ["<Ctrl r>err<Ctrl r><Enter><Ctrl k>", "Error one"],
  ["<Ctrl Space><Ctrl p><Ctrl g><Alt w>", "error two"],
])("with Emacs's keys, %s copies %j", (keys, expected) => {
  expect(copying(LOG, { style: "emacs" }).press(keys)).toBe(expected);
});

test("a key keeps its meaning while a long motion is under way, and leaving drops the motion", async () => {
  const { screen, session, press, copies } = copying(`(a q\n${"some words\n".repeat(30_000)})`, { history: 70_000 });
  const turns: (() => void)[] = [];
  session.scheduler.slicer = new Slicer((run) => turns.push(run));
  const settle = async () => {
    let count = 0;
    for (; turns.length > 0; count++, await Bun.sleep(0)) turns.shift()!();
    return count;
  };
  press("%yfq");
  expect(await settle()).toBeGreaterThan(0);
  expect(copies).toEqual(["(a q"]);
  session.headlessClient.mode = "copy";
  press("G%lvly");
  await settle();
  expect(copies).toEqual(["a "]);
  session.headlessClient.mode = "copy";
  press("G%q");
  expect([await settle(), screen.copyCursor]).toEqual([1, undefined]);
});

test("scrolling drags the cursor along, and typing by another does not end copy mode", () => {
  const { screen, press } = copying(NUMBERS);
  screen.scrollTo(5);
  expect([screen.resume(), screen.viewTop, press("Y")]).toEqual([false, 5, "n9"]);
});

test("a view that was not scrolled follows the program again after copy mode", () => {
  const { terminal, screen } = copying(NUMBERS);
  screen.endCopying();
  terminal.feed("\r\n\r\n");
  expect([screen.scrolledTo, screen.isAnnotated]).toEqual([undefined, false]);
});

test("the cursor stays in view whatever is pressed, printed or resized", () => {
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .constantFrom(...splitKeys("hjklwbe0^$gG3vVud%{}HLzoOiap *#nN<Ctrl v><PageUp><PageDown>"))
        .map((key) => ({ key })),
    },
    fc.constantFrom("ab 日本語 c.d", "\r\n\r\n", "\x1b[3J", "\x1b[H\x1b[J", "\x1b[?1049h", "\x1b[?1049l"),
    fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 })),
  );
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const { terminal, screen, press } = copying(NUMBERS, { history: 8 });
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
