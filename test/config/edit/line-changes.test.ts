import { expect, test } from "bun:test";
import { lineChanges } from "../../../src/config/edit/line-changes.ts";

test.each([
  ["", "a\n", ["added 1 a"]],
  ["a\nb", "a\nb\nc\n", ["added 3 c"]],
  ["a\r\nb\r\nc\r\n", "a\r\nx\r\nc\r\n", ["removed 2 b", "added 2 x"]],
  ["a\nb\nc\nd\n", "b\nc\nx\ny\nd\n", ["removed 1 a", "added 3 x", "added 4 y"]],
])("from %j to %j", (before, after, expected) => {
  expect(lineChanges(before, after).map(({ kind, number, text }) => `${kind} ${number} ${text}`)).toEqual(expected);
});
