import { expect, test } from "bun:test";
import { parseKey } from "../../../src/input/key.ts";
import { editField, LineEditor } from "../../../src/session/focus/text-field.ts";

test.each([
  ["lo", "gs", "logs"],
  ["old", "\0new", "new"],
  ["ab", "\x7fc\bd", "ad"],
  ["", "\x7fa\tb\n", "ab"],
  ["a👨‍👩‍👧", "\x7f", "a"],
])("%j with %j typed is %j", (text, typed, expected) => {
  expect(editField(text, [...Buffer.from(typed)])).toBe(expected);
});

test.each([
  ["a👨‍👩‍👧|", ["Left"], "a|👨‍👩‍👧"],
  ["|e\u0301x", ["Delete"], "|x"],
  ["one two|", ["Alt b", "Ctrl k", "Ctrl a", "Ctrl y"], "two|one "],
  ["one two three|", ["Ctrl w", "Ctrl w", "Backspace", "Ctrl y"], "onetwo three|"],
  ["|one two", ["Alt f", "Alt d"], "one|"],
  ["a-\u0301b|", ["Alt Left"], "a-\u0301|b"],
  ["a🇯🇵|", ["Ctrl t"], "🇯🇵a|"],
  ["a|bc", ["Ctrl t"], "ba|c"],
  ["|\u0301", ["e"], "e\u0301|"],
  ["|a", ["Ctrl t", "Backspace", "Ctrl u", "Left"], "|a"],
])("%j after %j is %j", (before, keys, after) => {
  const editor = new LineEditor();
  editor.text = before.replace("|", "");
  editor.moveTo(before.indexOf("|"));
  for (const key of keys) editor.press(parseKey(key)!);
  expect(`${editor.text.slice(0, editor.caret)}|${editor.text.slice(editor.caret)}`).toBe(after);
});

test("a full field drops a whole character, not half of one", () => {
  const editor = new LineEditor();
  editor.text = `${"x".repeat(4095)}😀`;
  expect(editor.text).toBe("x".repeat(4095));
});
