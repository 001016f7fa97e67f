import { expect, test } from "bun:test";
import { editField } from "../../../src/session/focus/text-field.ts";

test.each([
  ["lo", "gs", "logs"],
  ["old", "\0new", "new"],
  ["ab", "\x7fc\bd", "ad"],
  ["", "\x7fa\tb\n", "ab"],
  ["a👨‍👩‍👧", "\x7f", "a"],
])("%j with %j typed is %j", (text, typed, expected) => {
  expect(editField(text, [...Buffer.from(typed)])).toBe(expected);
});
