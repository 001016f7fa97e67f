import { expect, test } from "bun:test";
import { asciiKey, decodeCsiKey } from "../../src/input/decode-key.ts";
import { keyNameOf, keyOfName, parseKeyName, sortKeyNames } from "../../src/tmux/keys/names.ts";

test.each([
  ["^A", "C-a"],
  ["C-A", "C-A"],
  ["^M-a", "C-M-a"],
  ["^", "^"],
  ["S-C-m-a", "C-M-S-a"],
  ["C- ", "C-Space"],
  ["C--", "C--"],
  ["pgdn", "NPage"],
  ["KP-", "KP-"],
  ["0x1", "[SOH]"],
  ["0x20ac", "€"],
  ["mousedown1pane", "MouseDown1Pane"],
  ["User999", "User999"],
])("%s is spelled %s", (text, name) => {
  expect(parseKeyName(text)).toBe(name);
});

test.each(["", "ab", "C-", "X-a", "M-^a", "F13", "None", "C-Any", "User1000", "MouseDown4Pane", "0x", "\t"])(
  "%p is no key",
  (text) => {
    expect(parseKeyName(text)).toBeUndefined();
  },
);

test("typed keys have tmux's names", () => {
  const bytes = [0, 2, 8, 9, 10, 13, 27, 28, 31, 32, 37, 65, 127];
  expect(bytes.map((byte) => keyNameOf(asciiKey(byte))).join(" ")).toBe(
    "C-Space C-b C-h Tab C-j Enter Escape C-\\ C-_ Space % A BSpace",
  );
  expect(keyNameOf(decodeCsiKey("", "Z")!)).toBe("BTab");
  expect(keyNameOf(decodeCsiKey("53:37;2", "u")!)).toBe("%");
  expect(keyNameOf(decodeCsiKey("97;6", "u")!)).toBe("C-S-a");
  expect(keyNameOf(decodeCsiKey("97;9", "u")!)).toBeUndefined();
});

test.each(["a", "M-A", "C-Space", "BTab", "C-S-Up", "KPEnter", "KP5", "PPage", "é", "Enter"])(
  "%s keeps its name through girih's key",
  (name) => {
    expect(keyNameOf(keyOfName(name)!)).toBe(name);
  },
);

test("keys are listed in tmux's order", () => {
  const names = "Tab Space a Any MouseDown1Pane WheelUpPane BSpace F2 F12 Up User5 é M-a M-Up C-a C-M-a S-a".split(" ");
  expect(sortKeyNames(names.toReversed())).toEqual(names);
});
