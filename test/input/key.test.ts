import { expect, test } from "bun:test";
import { defaultKeymap } from "../../src/config/keys/default-keys.ts";
import { keyName, keyText, parseKey, parseLiberalKey } from "../../src/input/key.ts";
import { decode } from "./support.ts";

test("every default binding is stored under its canonical name", () => {
  const names = Object.values(defaultKeymap()).flatMap((keys) => [...keys.keys()]);
  expect(names.map((name) => keyName(parseKey(name)))).toEqual(names);
});

test.each([
  ["A", "Shift a"],
  ["Ctrl A", "Ctrl Shift a"],
  ["super  SHIFT alt ctrl pagedown", "Ctrl Alt Shift Super PageDown"],
  ["Del", "Delete"],
  ["Ctrl space", "Ctrl Space"],
  ["Alt Shift 1", "Alt !"],
  ["É", "Shift é"],
  ["İ", "İ"],
  ["😀", "😀"],
])("the key written %p is named %p", (text, name) => {
  expect(keyName(parseKey(text))).toBe(name);
});

test.each(["", " ", "Ctrl", "Ctrl+a", "C-c", "Escape", "F13", "ab", "a Ctrl", "Hyper a", "\x01", "constructor"])(
  "%p is not a key in a config file",
  (text) => expect(parseKey(text)).toBeUndefined(),
);

test.each([
  ["C-c", "Ctrl c"],
  ["Ctrl+c", "Ctrl c"],
  ["ctrl-alt-x", "Ctrl Alt x"],
  ["Ctrl Alt Del", "Ctrl Alt Delete"],
  ["M--", "Alt -"],
  ["Ctrl++", "Ctrl +"],
  ["S-Up", "Shift Up"],
  ["C-BTab", "Ctrl Shift Tab"],
  ["escape", "Esc"],
  ["Return", "Enter"],
  ["BSpace", "Backspace"],
  ["PgDn", "PageDown"],
  [" ", "Space"],
  ["-", "-"],
])("a script may write %p for %p", (text, name) => {
  expect(keyName(parseLiberalKey(text))).toBe(name);
});

test.each(["", "C-", "Ctrl+", "hello", "X-a"])("%p is not a key even in a script", (text) => {
  expect(parseLiberalKey(text)).toBeUndefined();
});

test.each([
  ["a", "a"],
  ["A", "A"],
  [" ", " "],
  ["界", "界"],
  ["\x1b[53;2u", "%"],
  ["\x1b[55:47;2u", "/"],
  ["\x1b[97;65u", "A"],
  ["\x1b[0;;20320:22909u", "你好"],
  ["\x1b[57400;129u", "1"],
  ["\x1b[97;1;27u", "a"],
  ["\x1b[97;1:3u", undefined],
  ["\x1ba", undefined],
  ["\x01", undefined],
  ["\r", undefined],
  ["\u009b", undefined],
])("%j types %j into a text field", (input, text) => {
  expect(keyText(decode(input)[0].key)).toBe(text);
});
