import { describe, expect, test } from "bun:test";
import { encodeKey } from "../../src/input/encode-key.ts";
import { keyName, parseKey } from "../../src/input/key.ts";
import { decode, modesWith, textOf } from "./support.ts";

/** A key is given by its name, or by the sequence that a host sends. */
const keyFrom = (source) => (source.startsWith("\x1b") ? decode(source)[0].key : parseKey(source));

function paneWith(title, modes, cases) {
  describe(`a pane with ${title}`, () => {
    test.each(cases)("reads %j as %j", (source, bytes) => {
      expect(textOf(encodeKey(keyFrom(source), modesWith(modes)))).toBe(bytes);
    });
  });
}

paneWith("no modes", {}, [
  ["\x1b[13;2u", "\r"],
  ["\x1b[49;4u", "\x1b!"],
  ["\x1b[49:43;4u", "\x1b+"],
  ["\x1b[1089::99;5u", "\x03"],
  ["\x1b[99;197u", "\x03"],
  ["\x1b[1;129A", "\x1b[A"],
  ["\x1b[97;1:2u", "a"],
  ["\x1b[97;1:3u", ""],
  ["\x1b[57441;2u", ""],
  ["\x1b[57419u", "\x1b[A"],
  ["\x1b[0;;233u", "é"],
  ["Ctrl Alt a", "\x1b\x01"],
  ["Ctrl /", "\x1f"],
  ["Ctrl 1", "1"],
  ["Ctrl Backspace", "\b"],
  ["Shift Tab", "\x1b[Z"],
]);
paneWith("application cursor keys", { applicationCursor: true }, [
  ["Up", "\x1bOA"],
  ["End", "\x1bOF"],
  ["Ctrl Up", "\x1b[1;5A"],
]);
paneWith("the application keypad", { applicationKeypad: true }, [
  ["\x1b[57414u", "\x1bOM"],
  ["\x1b[57400u", "\x1bOq"],
  ["\x1b[57400;129u", "1"],
  ["1", "1"],
]);
paneWith("the backspace and newline modes", { backspaceIsControlH: true, newline: true }, [
  ["Backspace", "\b"],
  ["Ctrl Backspace", "\x7f"],
  ["Enter", "\r\n"],
]);
paneWith("modifyOtherKeys 1", { modifyOtherKeys: 1 }, [
  ["Ctrl a", "\x01"],
  ["Alt a", "\x1ba"],
  ["Ctrl 1", "\x1b[27;5;49~"],
  ["Shift Enter", "\x1b[27;2;13~"],
  ["Ctrl Tab", "\x1b[27;5;9~"],
]);
paneWith("modifyOtherKeys 2", { modifyOtherKeys: 2 }, [
  ["A", "A"],
  ["Ctrl a", "\x1b[27;5;97~"],
  ["Ctrl A", "\x1b[27;6;65~"],
  ["Alt Backspace", "\x1b[27;3;127~"],
  ["Shift Space", "\x1b[27;2;32~"],
  ["Shift Tab", "\x1b[Z"],
]);
paneWith(
  "kitty's disambiguation, which wins over xterm's modes",
  { kittyKeyboard: 1, modifyOtherKeys: 2, applicationCursor: true },
  [
    ["A", "A"],
    ["Enter", "\r"],
    ["\x1b[13;129u", "\r"],
    ["\x1b[13;2u", "\x1b[13;2u"],
    ["Esc", "\x1b[27u"],
    ["Ctrl c", "\x1b[99;5u"],
    ["Alt A", "\x1b[97;4u"],
    ["Shift Tab", "\x1b[9;2u"],
    ["Up", "\x1b[A"],
    ["F1", "\x1b[P"],
    ["F3", "\x1b[13~"],
    ["Menu", "\x1b[57363u"],
    ["\x1b[57414u", "\x1b[57414u"],
    ["\x1b[99;5:2u", "\x1b[99;5u"],
    ["\x1b[99;5:3u", ""],
    ["\x1b[57441;2u", ""],
  ],
);
paneWith("kitty's event types", { kittyKeyboard: 3 }, [
  ["\x1b[97;1:2u", "a"],
  ["\x1b[97;1:3u", "\x1b[97;1:3u"],
  ["\x1b[1;1:2A", "\x1b[1;1:2A"],
  ["\x1b[13;1:3u", ""],
]);
paneWith("kitty's alternate keys", { kittyKeyboard: 5 }, [
  ["Ctrl A", "\x1b[97:65;6u"],
  ["\x1b[1089::99;5u", "\x1b[1089::99;5u"],
]);
paneWith("every key as a kitty sequence", { kittyKeyboard: 8 }, [
  ["a", "\x1b[97u"],
  ["A", "\x1b[97;2u"],
  ["Enter", "\x1b[13u"],
  ["\x1b[57441;2u", "\x1b[57441;2u"],
]);
paneWith("all five kitty flags", { kittyKeyboard: 31 }, [
  ["a", "\x1b[97;;97u"],
  ["A", "\x1b[97:65;2;65u"],
  ["Ctrl a", "\x1b[97;5u"],
  ["\x1b[0;;20320:22909u", "\x1b[0;;20320:22909u"],
]);

test("girih inside girih sees the key that was pressed", () => {
  const keys = ["a", "%", "é", "Space", "Enter", "Esc", "Tab", "Backspace", "Left", "F3", "F12", "Delete", "Menu"];
  const prefixes = ["", "Ctrl ", "Alt ", "Shift ", "Super ", "Ctrl Alt Shift "];
  for (const modes of [{ modifyOtherKeys: 2 }, ...[1, 5, 8, 31].map((kittyKeyboard) => ({ kittyKeyboard }))]) {
    for (const key of keys.flatMap((name) => prefixes.map((prefix) => parseKey(prefix + name)))) {
      // Without flag 8, kitty sends Shift and Space as a plain space.
      if (keyName(key) === "Shift Space") continue;
      const names = decode(encodeKey(key, modesWith(modes))).map((event) => keyName(event.key));
      expect(names).toEqual([keyName(key)]);
    }
  }
});
