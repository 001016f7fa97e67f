import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import { builtinLayoutText, builtinSwapText } from "../../../src/config/layouts/builtin.ts";
import { panesOf, read, readBody, rectanglesOf } from "./support.ts";

function refusal(text) {
  try {
    read(text);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
  throw new Error("The layout was accepted.");
}

/** `‸` marks where the error must point. */
function expectRefused(marked, words) {
  const before = marked.slice(0, marked.indexOf("‸")).split("\n");
  const [first] = refusal(marked.replace("‸", "")).message.split("\n");
  expect(first).toStartWith(`--layout-string:${before.length}:${before.at(-1).length + 1}: `);
  expect(first).toContain(words);
}

test("an error shows the line, a caret and the nearest name", () => {
  const { message, hint } = refusal('layout {\n    pane purpse="x"\n}');
  expect(message.split("\n")).toEqual([
    '--layout-string:2:10: Unknown pane property "purpse".',
    '      pane purpse="x"',
    "           ^",
  ]);
  expect(hint).toBe('Did you mean "purpose"?');
});

test.each([
  ["layuot", "layout"],
  ["layout { pnae; }", "pane"],
  ['layout { pane_template name="editor"; tab { edtior; }; }', "editor"],
  ['layout { tab nmae="a"; }', "name"],
  ['layout { pane split_direction="vertcal"; }', "vertical"],
])("%p suggests %s", (text, word) => expect(refusal(text).hint).toBe(`Did you mean "${word}"?`));

test.each([
  ["‸", 'no "layout"'],
  ["layout\n‸layout", "only one"],
  ["layout\n‸pane", "belongs inside"],
  ['layout name=‸"a" { tab; }', "has tabs"],
  ['layout split_direction=‸"vertical" { tab; }', "has tabs"],
  ["layout hide_floating_panes=‸true { tab; }", "has tabs"],
])("the file %p is refused", expectRefused);

test.each([
  ["tab; ‸pane", "not both"],
  ["floating_panes { pane; }; ‸tab", "not both"],
  ["tab focus=true; ‸tab focus=true", "Only one tab"],
  ["‸other", "Unknown layout node"],
  ["tab { ‸other; }", "Unknown"],
  ["pane { ‸x 1; }", "Unknown"],
  ["floating_panes { ‸other; }", "Unknown"],
  ["swap_tiled_layout { ‸pane; }", "Unknown"],
  ["swap_floating_layout { ‸tab; }", "Unknown"],
  ['pane ‸porpoise="x"', "Unknown pane property"],
  ["pane ‸pinned=true", "Unknown pane property"],
  ["floating_panes { pane ‸size=1; }", "Unknown floating pane property"],
  ['pane ‸"htop"', "without a name"],
  ["tab ‸other=1", "Unknown tab property"],
  ['tab { ‸name "a"; }', "own line"],
  ["new_tab_template { ‸children; }", "directly in a tab"],
  ["pane purpose=‸1", "must be a string"],
  ['pane focus=‸"true"', "true or false"],
  ["pane { ‸name; }", "needs a value"],
  ['pane split_direction=‸"up"', '"horizontal" or "vertical"'],
  ...["0", "-1", "1.0", '"0%"', '"33.3%"', '"101%"', "true"].map((size) => [`pane size=‸${size}`, '"size" must be']),
  ["floating_panes { pane width=‸0; }", '"width" must be'],
  ['pane command="a" { ‸args; }', "cannot be empty"],
  ['pane command="a" { args ‸1; }', "must be a string"],
  ["pane { ‸plugin; }", '"location"'],
  ['‸pane command="a" edit="b"', "only one of"],
  ['‸pane edit="b" { plugin location="c"; }', "only one of"],
  ['pane { ‸args "a"; }', 'needs a "command"'],
  ['pane edit="a" close_on_exit=‸true', 'needs a "command"'],
  ['pane_template name="t"; t start_suspended=‸true', 'needs a "command"'],
  ['pane cwd=‸"$GIRIH_TEST_UNSET"', "GIRIH_TEST_UNSET is not set"],
  ['pane cwd=‸"$constructor"', "is not set"],
  ...["cwd", "command", "edit", "purpose"].map((word) => [`pane ${word}=‸"a" { pane; }`, `cannot have "${word}"`]),
  ["pane borderless=‸true { pane; }", "holds other panes"],
  ['pane { pane; ‸plugin location="a"; }', "holds other panes"],
  ['pane_template name="t" { pane; }; t purpose=‸"a"', "holds other panes"],
  ["‸pane stacked=true", "needs panes"],
  ['‸pane stacked=true split_direction="vertical" { pane; }', "cannot be vertical"],
  ["pane stacked=true { pane { ‸pane; }; }", "in a stack"],
  ["‸pane expanded=true", "in a stack"],
  ["‸pane_template", "needs a name"],
  ['tab_template name=‸""', "is empty"],
  ['pane_template name=‸"a b"', "a space"],
  ['pane_template name=‸"1a"', "a digit"],
  ['tab_template name=‸"tab"', "reserved"],
  ['pane_template name="t"; pane_template name=‸"t"', "already in use"],
  ['tab_template name=‸"t"; pane_template name="t"', "already in use"],
  ['pane_template name="a" { b; }; pane_template name="b" { pane { ‸a; }; }', "a > b > a"],
  ['‸pane_template name="t" size=1 x=1', "both tiled"],
  ['pane_template name="t" x=1; ‸t', "cannot make a tiled pane"],
  ['pane_template name="t" size=1; floating_panes { ‸t; }', "cannot make a floating pane"],
  ['pane_template name="t" { pane; }; ‸t { pane; }', 'has 0 "children"'],
  ['tab_template name="t" { children; pane { children; }; }; ‸t { pane; }', 'has 2 "children"'],
  ["default_tab_template { pane; }; ‸tab {}", 'has 0 "children"'],
  ['tab_template name="t" { ‸children size=1; }', "stand alone"],
  ['pane_template name="t" { ‸children { pane; }; }', "stand alone"],
  ["swap_tiled_layout { ‸tab max_panes=1 min_panes=1; }", "only one of"],
  ['swap_tiled_layout { tab max_panes=‸"1"; }', "without quotes"],
])("%p is refused", (body, words) => expectRefused(`layout {\n${body}\n}`, words));

describe("limits", () => {
  const chain = (length, body) =>
    Array.from({ length }, (_, index) => `pane_template name="t${index + 1}" { ${body(`t${index}`)} }`);
  const base = 'pane_template name="t0" { children; }';
  const tens = [base, ...chain(3, (inner) => `${inner};`.repeat(10))].join("\n");

  test("a thousand panes are allowed", () => expect(panesOf(`${tens}\nt3`)).toHaveLength(1000));

  test.each([
    ["one more pane", `${tens}\nt3; pane`, "more than 1000 panes"],
    ["one more floating pane", `${tens}\nt3; floating_panes { pane; }`, "more than 1000 panes"],
    ["one more tab", `${tens}\ntab { t3; }; tab`, "more than 1000 panes"],
    ["templates that double", [base, ...chain(64, (inner) => `${inner}; ${inner};`)].join("\n"), "1000 panes"],
    [
      "templates that double in depth",
      [base, ...chain(64, (it) => `${it} { ${it} { children; }; };`)].join("\n"),
      "deep",
    ],
    ["a long chain of templates", [base, ...chain(200, (inner) => `${inner};`)].join("\n"), "100 deep"],
    ["the same chain backwards", [base, ...chain(200, (inner) => `${inner};`)].reverse().join("\n"), "100 deep"],
    ["endless uses of a large template", `${tens}\npane { ${"t3;".repeat(600)} }`, "500000 panes"],
    ["endless swap layouts", `${tens}\nswap_tiled_layout { ${"tab { t3; };".repeat(21)} }`, "20000 panes"],
  ])("%s: refused", (_, body, words) => expect(() => readBody(body)).toThrow(words));
});

test("a mutated layout is read and placed, or refused with a position", () => {
  const samples = [
    builtinLayoutText("strider"),
    `layout {\n${builtinSwapText("compact").split("\n\n").slice(0, 2).join("\n")}\n}`,
    `layout cwd="a" {
      pane_template name="t" split_direction="vertical" { pane size=3; children; }
      pane_template name="c" command="a" { args "b"; }
      default_tab_template { pane size=1 { plugin location="p" { key 1; }; }; children; }
      tab name="a" focus=true { t stacked=true { c; pane expanded=true; }; floating_panes { c x="5%"; }; }
      swap_floating_layout { floating_panes max_panes=1 { pane width=3; }; }
    }`,
  ].map((text) => text.match(/"[^"]*"|[\w-]+|\s+|./g));
  const values = ["0", "-1", "1e9", "null", "true", '""', '"100%"', '"t"', '"__proto__"', '"$"'];
  const names = ["children", "pane", "tab", "t", "c", "stacked", "size", "constructor", "floating_panes"];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.boolean()), { minLength: 1, maxLength: 3 });
  const outcomes = { read: 0, refused: 0 };
  const property = fc.property(fc.constantFrom(...samples), edits, (sample, changes) => {
    const tokens = [...sample];
    const words = [...tokens.keys()].filter((index) => /^["\w]/.test(tokens[index]));
    for (const [where, what, keepsSyntax] of changes) {
      const index = words[where % words.length];
      const alike = /^(?:["\d]|true)/.test(tokens[index]) ? values : names;
      const choices = keepsSyntax ? alike : [...sample, "", `${tokens[index]}; pane`];
      tokens[index] = choices[what % choices.length];
    }
    try {
      for (const tab of read(tokens.join("")).tabs) expect(rectanglesOf(tab)).not.toBeEmpty();
      outcomes.read++;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      expect(error.message).toMatch(/^--layout-string:\d+:\d+: /);
      outcomes.refused++;
    }
  });
  fc.assert(property, { seed: 3, numRuns: 800 });
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(10);
});
