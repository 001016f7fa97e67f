import fc from "fast-check";

export const size = fc.tuple(fc.integer({ min: 1, max: 14 }), fc.integer({ min: 1, max: 7 }));
const word = fc.constantFrom(
  "a",
  "word",
  " ",
  "lorem ipsum dolor",
  "é",
  "界",
  "日本語",
  "😀",
  "n\u0303",
  "語\u0301\u0302",
);
const style = fc.constantFrom("\x1b[m", "\x1b[1;31m", "\x1b[44m", "\x1b[4:3;58;5;9m", "\x1b[38;2;1;2;3m");
const parameters = fc.array(fc.oneof(fc.nat(3), fc.nat(15), fc.constant(200)), { maxLength: 8 });
const final = fc.constantFrom(
  ..."@ABCDEFGHIJKLMPSTXZ`abdefgmnrrssu",
  " @",
  " A",
  "'}",
  "'~",
  "$v",
  "$z",
  "${",
  '"q',
  "!p",
);
const mode = fc.constantFrom("4", "20", "?3", "?6", "?7", "?40", "?41", "?45", "?47", "?69", "?1045", "?1047", "?1049");
export const piece = fc.oneof(
  { weight: 5, arbitrary: word },
  { weight: 4, arbitrary: fc.tuple(parameters, final).map(([values, name]) => `\x1b[${values.join(";")}${name}`) },
  style,
  fc.tuple(mode, fc.constantFrom("h", "h", "l")).map(([name, action]) => `\x1b[${name}${action}`),
  fc.constantFrom("\r\n", "\n", "\r", "\b", "\t", "\x0e", "\x0f", "\x18", "\u0301", "\x1b[65;2;2;5;5$x", "\x1b[?2J"),
  fc.constantFrom(..."DEHMNVW6789c", "#8", "(0", "(B", ")0").map((name) => `\x1b${name}`),
  fc.constantFrom("\x1b]2;tïtle\x07", "\x1b]8;;http://a\x1b\\", "\x1bP$qm\x1b\\", "\x1b_G\x1b\\", "\x1b[?69h\x1b[2;6s"),
);
export const soup = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => Buffer.from(pieces.join("")));
export const junk = fc.uint8Array({ maxLength: 300, size: "max" });
export const prose = fc.array(fc.oneof(word, word, style, fc.constant("\r\n")), { maxLength: 60, size: "max" });
