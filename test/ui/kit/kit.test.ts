import { expect, test } from "bun:test";
import { ACTIONS } from "../../../src/actions/registry.ts";
import { ZELLIJ_THEME } from "../../../src/config/themes/theme.ts";
import { parseKey } from "../../../src/input/key.ts";
import { TextField } from "../../../src/ui/kit/field.ts";
import { fuzzyFilter, fuzzyMatch } from "../../../src/ui/kit/filter.ts";
import { drawFrame } from "../../../src/ui/kit/frame.ts";
import { Ink } from "../../../src/ui/kit/ink.ts";
import { type Line, lineWidth } from "../../../src/ui/kit/line.ts";
import { List } from "../../../src/ui/kit/list.ts";
import { callFor, splitWords } from "../../../src/ui/managers/command-palette/arguments.ts";

const ink = new Ink(ZELLIJ_THEME, false);
const textOf = (line: Line) => line.map(({ text }) => text).join("");

test("a field moves and deletes by whole characters and words, and a paste stays on one line", () => {
  const field = new TextField("Name:");
  const press = (...names: string[]) => names.map((name) => field.press(parseKey(name)!));
  field.insert("one\r\ntwo\x1b 👨‍👩‍👧e\u0301\n");
  press("Left", "Backspace");
  expect(field.text).toBe("one two e\u0301");
  press("Ctrl w", "X", "End", "Backspace");
  expect(field.text).toBe("one X");
});

test("the filter prefers whole words and word starts, and marks what it matched", () => {
  const names = ["rename-pane", "next-swap-layout", "new-pane", "new-tab"];
  expect(fuzzyFilter("np", names, (name) => [name])[0]?.item).toBe("new-pane");
  expect(fuzzyMatch("TAB new", ["new-tab"])?.marks).toEqual([[4, 5, 6, 0, 1, 2]]);
  expect(fuzzyMatch("tabs", ["new-tab"])).toBeUndefined();
});

test("a page fills any size exactly, with its caret and its selection in sight", () => {
  const field = new TextField("Search:");
  field.text = "日本語のとても長いテキスト".repeat(3);
  const body = new List<number>({ columns: [{ title: "Row", text: String }, { text: () => "漢字".repeat(20) }] });
  body.setItems(Array.from({ length: 50 }, (_, index) => index));
  body.move(42);
  const page = {
    top: [field],
    body,
    bottom: [[ink.text("detail")]],
    keys: [{ keys: ["Esc"], label: "Close", run() {} }],
  };
  for (const columns of [1, 2, 5, 12, 30, 80]) {
    for (let rows = 1; rows <= 20; rows++) {
      const { lines, cursor } = drawFrame(ink, page, [], { columns, rows });
      expect(lines).toHaveLength(rows);
      expect(Math.max(...lines.map(lineWidth))).toBeLessThanOrEqual(columns);
      expect(cursor!.x).toBeLessThan(columns);
      if (rows > 1 && columns >= 5) expect(lines.map(textOf).join("\n")).toContain("> 42");
    }
  }
});

test("arguments are split as a shell would, with nothing expanded", () => {
  expect(splitWords(`a"b c" '$x \\' d\\ e "" "\\"q"`)).toEqual(["ab c", "$x \\", "d e", "", '"q']);
  expect(() => splitWords("it's")).toThrow("quote");
});

test("the palette opens a pane only for an action that has an answer to show", () => {
  for (const action of ACTIONS.values().filter(({ readOnly, internal }) => readOnly && !internal)) {
    const answers = /^(Print|List) /.test(action.summary);
    expect(callFor(action, {}, "terminal_0").name).toBe(answers ? "new-pane" : action.name);
  }
});
