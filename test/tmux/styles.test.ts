// The right values are those of tmux 3.6a.

import { expect, test } from "bun:test";
import { toSgrText } from "../../src/tmux/styles/cells.ts";
import { colourName, parseColour } from "../../src/tmux/styles/colour.ts";
import { drawFormat } from "../../src/tmux/styles/draw-format.ts";
import { PLAIN, parseStyle } from "../../src/tmux/styles/style.ts";
import { styledWidth, trimLeft, trimRight } from "../../src/tmux/styles/text.ts";

const LIST = "#[list=on]#[list=left-marker]<#[list=right-marker]>#[list=on]";
const LONG = "abcdefghij#[list=focus]KL#[list=on]mnopqrstuvw#[nolist]AF#[align=right]RR";
const SHORT = "abcd#[nolist]AF#[align=right]RR";

/** With `|` for the sequence that selects a style. */
function drawn(format: string, columns: number): string {
  return toSgrText(drawFormat(format, columns, PLAIN).cells).replace(/\x1b\[0;?([\d;:]*)m/g, "$1|");
}

test.each([
  ["RED", "red"],
  ["Color5", "colour5"],
  ["#ABCDEF", "#abcdef"],
  ["91", "brightred"],
  ["grey50", "#7f7f7f"],
  ["grey", "#bebebe"],
  ["Light Blue", "#add8e6"],
  ["lightblue3", "#9ac0cd"],
  ["web green", "#008000"],
  ["terminal", "terminal"],
])("the colour %s is %s", (text, name) => {
  expect(colourName(parseColour(text)!)).toBe(name);
});

test("wrong colours and styles are refused", () => {
  for (const text of ["colour256", "#abc", "8", "none", "", "bright red", "constructor"])
    expect(parseColour(text)).toBeUndefined();
  for (const text of ["range=user|", "range=pane|1", "range=left|1", "nofoo", "align=center", "fg=", "italic"])
    expect(parseStyle(text)).toBeUndefined();
});

test.each([
  ["a##b###c####[x]d###[fg=red]e##[f", "a#b##c##[x]d#e#[f   "],
  ["a#[bad]b#[fg=red,bad]c", "abc                 "],
  ["a#[fg=red", "                    "],
  ["a\tb\x01c\x1b[2Jd\x9b", "abc[2Jd             "],
  ["#[acs]lqk#[none]x", "┌─┐x                "],
  ["#[ignore]a#[fg=red]b##c", "a#[fg=red]b#c       "],
  ["0123456789012345678日本", "0123456789012345678 "],
  ["LLL#[align=centre]CC#[align=right]RRR#[align=absolute-centre]A", "LLL      AC      RRR"],
  ["LLLLLLLLLL#[align=centre]0123456789#[align=right]abcdefgh", "LLLLLLLLLL45abcdefgh"],
  ["LLLLLLLLLLLLLLL#[align=right]abcdefgh", "LLLLLLLLLLLLLLLdefgh"],
  [`LL#[align=left]${LIST}${LONG}`, "LL<fghijKLmnopq>AFRR"],
  [`LL#[align=centre]${LIST}${LONG}`, "LL <fghijKLmnopq>AFR"],
  [`LL#[align=right]${LIST}${LONG}`, "LL<fghijKLmnopq>AFRR"],
  [`LL#[align=absolute-centre]${LIST}${LONG}`, "L<defghijKLmnopqrs>A"],
  [`LL#[align=centre]CC#[align=left]${LIST}${SHORT}`, "LLabcdAF    CC    RR"],
  [`LL#[align=centre]CC#[align=centre]${LIST}${SHORT}`, "LL    CCabcdAF    RR"],
  [`LL#[align=centre]CC#[align=right]${LIST}${SHORT}`, "LL    CC    abcdAFRR"],
])("%j is drawn as %j", (format, row) => {
  expect(Bun.stripANSI(toSgrText(drawFormat(format, 20, PLAIN).cells))).toBe(row);
});

test("a default can be pushed, popped and set, and the row filled", () => {
  expect(drawn("#[fg=red]#[push-default]#[fg=blue]a#[fg=default]b#[fg=terminal]c", 3)).toBe("34|a31|b|c");
  expect(drawn("#[fg=red]#[push-default]#[default]a#[pop-default]#[default]b", 2)).toBe("31|a|b");
  expect(drawn("#[fg=red]#[set-default]#[pop-default]#[fg=blue]#[default]a", 1)).toBe("31|a");
  expect(drawn("#[bold|italics]a#[nobold]b#[fill=blue]", 3)).toBe("1;3|a3|b44| ");
});

test("ranges follow their text when it is aligned and cut", () => {
  const format = `#[range=left]LL#[norange align=left]${LIST}#[range=window|3]abcdef#[range=user|x]ghijkl#[norange]#[nolist align=right range=right]R#[norange]`;
  expect(drawFormat(format, 12, PLAIN).ranges).toEqual([
    { kind: "left", start: 0, end: 2 },
    { kind: "right", start: 11, end: 12 },
    { kind: "window", id: 3, start: 2, end: 8 },
    { kind: "user", name: "x", start: 8, end: 10 },
  ]);
});

test.each([
  ["a##b", 3, "a##", "##b"],
  ["a###b", 4, "a##", "####b"],
  ["a#[fg=red]b#[x]cd", 4, "a#[fg=red]b", "#[fg=red]#[x]cd"],
  ["a#[b", 0, "a", "a#[b"],
  ["日本語", 6, "日", "語"],
])("%j is measured and trimmed", (text, width, left, right) => {
  expect([styledWidth(text), trimLeft(text, 2), trimRight(text, text === "a###b" ? 3 : 2)]).toEqual([
    width,
    left,
    right,
  ]);
});
