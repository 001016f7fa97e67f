import { describe, expect, test } from "bun:test";
import { rgbColor } from "../../src/vt/color.ts";
import { TestTerminal, terminal } from "./harness.ts";

describe("queries", () => {
  test.each([
    ["DA1", "\x1b[c", "\x1b[?64;6;21;22;28;52c"],
    ["DA2, and not its echo", "\x1b[>c\x1b[>41;10;0c", "\x1b[>41;10;0c"],
    ["XTVERSION", "\x1b[>q", "\x1bP>|girih 1.2.3\x1b\\"],
    ["status and position, in order", "\x1b[3;4H\x1b[5n\x1b[6n\x1b[?6n", "\x1b[0n\x1b[3;4R\x1b[?3;4;1R"],
    ["the position in origin mode", "\x1b[2;4r\x1b[?6h\n\x1b[6n", "\x1b[2;1R"],
    ["DEC modes", "\x1b[?7$p\x1b[?2026$p\x1b[?999$p", "\x1b[?7;1$y\x1b[?2026;2$y\x1b[?999;0$y"],
    ["ANSI modes", "\x1b[4h\x1b[4$p\x1b[5$p", "\x1b[4;1$y\x1b[5;4$y"],
    ["a restored mode", "\x1b[?7s\x1b[?7l\x1b[?7r\x1b[?7$p", "\x1b[?7;1$y"],
    ["the style", "\x1b[1;4:3;38;5;9m\x1bP$qm\x1b\\", "\x1bP1$r0;1;4:3;38;5;9m\x1b\\"],
    ["the margins", "\x1b[2;4r\x1bP$qr\x1b\\", "\x1bP1$r2;4r\x1b\\"],
    ["the cursor's shape", "\x1b[5 q\x1bP$q q\x1b\\", "\x1bP1$r5 q\x1b\\"],
    ["an unknown setting, which is not echoed", "\x1bP$qconstructor\x1b\\", "\x1bP0$r\x1b\\"],
    ["the size in cells", "\x1b[18t", "\x1b[8;5;20t"],
    ["built-in colours", "\x1b]10;?;?\x07", "\x1b]10;rgb:ffff/ffff/ffff\x07\x1b]11;rgb:0000/0000/0000\x07"],
    ["a colour that was set, scaled", "\x1b]4;1;rgb:f/80/123;1;?\x07", "\x1b]4;1;rgb:ffff/8080/1212\x07"],
    ["a colour that was set by its high bits", "\x1b]12;#fff\x07\x1b]12;?\x1b\\", "\x1b]12;rgb:f0f0/f0f0/f0f0\x1b\\"],
    ["a colour that was reset", "\x1b]11;#123456\x07\x1b]111\x07\x1b]11;?\x07", "\x1b]11;rgb:0000/0000/0000\x07"],
    ["a capability", "\x1bP+q436f\x1b\\", "\x1bP1+r436f=323536\x1b\\"],
    ["no checksum unless that is allowed", "\x1b[1;1;1;1;1;2*y", ""],
    ["nothing about the title or clipboard", "\x1b]2;ls\x07\x1b[20t\x1b[21t\x1b]52;c;?\x07", ""],
  ])("report %s", (_, query, reply) => {
    expect(terminal(20, 5).ask(query)).toBe(reply);
  });

  test("report the sum of a rectangle's code points, with an empty cell as a space", () => {
    const screen = new TestTerminal(20, 5, 0, { allowsChecksum: () => true });
    expect(screen.ask("\x1b[1mAB\x1b[7;1;1;2;1;3*y")).toBe("\x1bP7!~0062\x1b\\");
  });

  test("report what the pane knows of pixels and colours", () => {
    const callbacks = { cellPixels: () => ({ width: 10, height: 21 }), knownColor: () => rgbColor(1, 0xab, 3) };
    const screen = new TestTerminal(20, 5, 0, callbacks);
    expect(screen.ask("\x1b[14t\x1b[16t")).toBe("\x1b[4;105;200t\x1b[6;21;10t");
    expect(screen.ask("\x1b]11;?\x1b\\")).toBe("\x1b]11;rgb:0101/abab/0303\x1b\\");
  });
});

describe("the pane is told of", () => {
  test.each([
    ["a bell", "\x07", [["bell"]]],
    ["a title, without its controls", "\x1b]0;a\n\u009b\x7f;é\x07", [["title", "a;é"]]],
    [
      "a title that is popped",
      "\x1b[22t\x1b]2;vim\x07\x1b[23t",
      [
        ["title", "vim"],
        ["title", ""],
      ],
    ],
    ["a directory", "\x1b]7;file://box/a%20b/%C3%A9%\x07", [["directory", "/a b/é%"]]],
    ["no directory that holds a control", "\x1b]7;file:///a%1b\x07", []],
    ["a copy", "\x1b]52;;aMOp\x1b\\", [["copy", "hé", "c"]]],
    ["no string that was cancelled", "\x1b]2;a\x18\x1b]2;b\x1b[m", []],
  ])("%s", (_, output, events) => {
    expect(terminal(20, 5, output).events).toEqual(events);
  });
});

describe("modes", () => {
  test("for input follow the program", () => {
    expect(terminal(5, 2, "\x1b[?1;1002;1006;1004;2004h\x1b[?1005l\x1b=\x1b[>4;2m").input).toMatchObject({
      applicationCursor: true,
      applicationKeypad: true,
      mouseTracking: 1002,
      mouseEncoding: 1006,
      focusEvents: true,
      bracketedPaste: true,
      modifyOtherKeys: 2,
    });
  });

  test("of the kitty keyboard have a stack for each screen", () => {
    const screen = terminal(5, 2);
    const steps = ["\x1b[>1u", "\x1b[>3u", "\x1b[?1049h", "\x1b[=8;2u", "\x1b[?1049l", "\x1b[<u", "\x1b[<9u"];
    expect(steps.map((step) => screen.feed(step).input.kittyKeyboard)).toEqual([1, 3, 0, 8, 3, 1, 0]);
  });

  test("mark a synchronised frame, which can be given up on", () => {
    const screen = terminal(5, 2, "\x1b[?2026hab");
    expect(screen.synchronized).toBe(true);
    screen.synchronized = false;
    expect(screen.ask("\x1b[?2026$p")).toBe("\x1b[?2026;2$y");
  });

  test("that a killed program left are undone, and its output stays", () => {
    const screen = terminal(9, 3, "old\r\n\x1b[?1049;1003;2026h\x1b[>1u\x1b[?25l\x1b(0\x1b[31m\x1b]2;unfinished");
    screen.resetModes();
    expect(screen.feed("new").lines(true)).toEqual(["old", "new"]);
    expect([screen.input, screen.synchronized, screen.cursor.visible]).toEqual([terminal(1, 1).input, false, true]);
  });
});
