// The expected texts are those of tmux 3.6a, but where a test says otherwise.

import { describe, expect, test } from "bun:test";
import { UserError } from "../../src/base/errors.ts";
import { CommandTable } from "../../src/tmux/language/lookup.ts";
import { type ParseContext, parseInSteps, parseText, parseWords } from "../../src/tmux/language/parse.ts";
import { printCommands, writeCommands } from "../../src/tmux/language/print.ts";
import { quoteWord } from "../../src/tmux/language/quote.ts";
import type { Signature } from "../../src/tmux/language/syntax.ts";

const TABLE = new CommandTable<Signature>([
  { name: "bind-key", alias: "bind", flags: "nr", operands: [1, Infinity], usage: "key", takesBlock: () => true },
  {
    name: "display-message",
    alias: "display",
    flags: "aF:pt:",
    operands: [0, 1],
    usage: "[message]",
  },
  { name: "new-session", alias: "new", flags: "", operands: [0, 0], usage: "" },
  { name: "new-window", alias: "neww", flags: "", operands: [0, 0], usage: "" },
]);

function context(): ParseContext {
  const variables = new Map([["FOO", "a b"]]);
  const aliases = new Map(Object.entries({ x: "display -p a; display -p", y: "y", z: "x", e: "" }));
  return {
    variable: (name) => variables.get(name),
    homeOf: (user) => (user === "" ? "/home/me" : user === "root" ? "/root" : undefined),
    isTrue: (format) => format !== "0" && format !== "#{==:#{a},#}}",
    assign: (name, value) => void variables.set(name, value),
    find: (name) => TABLE.find(name),
    aliasOf: (name) => aliases.get(name),
  };
}

const parse = (text: string) => parseText(text, context(), { file: "c", groupsByLine: true });
const reprint = (text: string) => printCommands(parse(text)).replaceAll("display-message", "display");

test.each([
  [`a"b c"'d e'f`, "ab cd ef"],
  ['"a\n   b\n  # c\n d"', "a\nb\n\nd"],
  ["'a\n #{x} \n ## y'", "a\n#{x} \n## y"],
  ['"abc', "abc"],
  ["a#b #c", "a#b"],
  ["a{b", "a{b"],
  ["'a\\\nb'", "ab"],
  ["$FOO", "a b"],
  ['"$\u007bFOO}x"', "a bx"],
  ["'$FOO'", "$FOO"],
  ["\\$FOO", "$FOO"],
  ["$1", "$1"],
  ["$NONE", ""],
  ["~/x", "/home/me/x"],
  ['"~root/x"', "/root/x"],
  ["a~", "a~"],
  ['"a"~', "a/home/me"],
  ['"a""~"', "a~"],
  ["\\a\\b\\e\\f\\s\\v\\r\\n\\t\\q\\8", "\x07\b\x1b\f \v\r\n\tq8"],
  ["\\101\\303\\251", "Aé"],
  ["\\377", "\udcff"],
  ["a\\000b", "a"],
  ["\\u00e9\\U0001F600", "é😀"],
  ["%1", "%1"],
  ["%%", "%%"],
  ["A=1", "A=1"],
  ["-- -a", "-a"],
  ["-", "-"],
])("the argument %j is %j", (text, word) => {
  expect(parse(`display ${text}`)[0]!.operands).toEqual([word]);
});

test.each([
  ["display a; display b\ndisplay c", "display a ; display b ;; display c"],
  ["display a ;; display b;", "display a ; display b"],
  ["# c \\\ndisplay b\ndisplay c", "display c"],
  ["display a\\\\\ndisplay b", "display a\\\\ ;; display b"],
  ["bind x display a \\; display b", "bind-key x display a \\; display b"],
  ["bind x {display a;}{}", "bind-key x { display a } {  }"],
  ["bind x {\n bind y {\n display a\ndisplay b }\n}", "bind-key x { bind-key y { display a ;; display b } }"],
  ["display -p -p -t a -t b -Fx -a", "display -app -F x -t a -t b"],
  ["A=2 display $A", "display 2"],
  ["%hidden B=3\ndisplay $B", "display 3"],
  ["%if 0\n%if 1\nC=2\nwibble\n%endif\n%endif\ndisplay x$C", "display x"],
  ["%if 0\n\n%elif 1 # c\ndisplay b\n%elif 1\ndisplay c\n%else\ndisplay d\n%endif", "display b"],
  ["%if #{==:#{a},#}} display a %else display b %endif ; display z", "display b ; display z"],
  ["bind x { %if 1\ndisplay a\n%endif }", "bind-key x { display a }"],
  ["%if 1\nB=if\n%elif 0\nB=elif\n%else\nB=else\n%endif\ndisplay $B", "display else"],
  ["x b", "display -p a ; display -p b"],
  ["e a", ""],
  ["new-w; new; disp", "new-window ; new-session ; display"],
])("%j is printed as %j", (text, printed) => {
  expect(reprint(text)).toBe(printed);
});

test("a file may have a BOM and CRLF anywhere, which tmux does not allow", () => {
  expect(reprint("\ufeffdisplay \\\r\n a\r\ndisplay 'b\r\nc'\r\n")).toBe("display a ;; display b\\nc");
});

test.each([
  ["display a}b", "c:1: syntax error"],
  ["\n; display a", "c:2: syntax error"],
  ["{ display a }", "c:1: syntax error"],
  ["bind x { display a", "c:1: syntax error"],
  ["A=1 B=2 display", "c:1: syntax error"],
  ["%hidden A", "c:1: syntax error"],
  ["display %a", "c:1: syntax error"],
  ["display ~nobody-here", "c:1: syntax error"],
  ["%if 1\ndisplay a", "c:2: syntax error"],
  ["%if 1 display a\n%endif", "c:1: syntax error"],
  ["%if 1\ndisplay a\n%endif; display b", "c:3: syntax error"],
  ["%endif", "c:1: syntax error"],
  ["display $\u007ba-b}", "c:1: invalid environment variable"],
  ["display \\400", "c:1: invalid octal escape"],
  ["display \\ud800", "c:1: invalid \\u argument"],
  ["\n\nfoo\nbar", "c:3: unknown command: foo"],
  ["y", "c:1: unknown command: y"],
  ["z", "c:1: unknown command: x"],
  ["ne", "c:1: ambiguous command: ne, could be: new-session, new-window"],
  ["display -Z", "c:1: command display-message: unknown flag -Z"],
  ["display --x", "c:1: command display-message: invalid flag --"],
  ["display -t", "c:1: command display-message: -t expects an argument"],
  ["display -t {new}", "c:1: command display-message: -t argument must be a string"],
  ["display {new}", 'c:1: command display-message: argument 1 must be "string"'],
  ["display -?", "c:1: usage: display-message [message]"],
  ["bind", "c:1: command bind-key: too few arguments (need at least 1)"],
  ["display a \\\n b", "c:2: command display-message: too many arguments (need at most 1)"],
  ["bind x {\n\n display a b\n}", "c:3: command display-message: too many arguments (need at most 1)"],
])("%j is refused", (text, message) => {
  expect(() => parse(text)).toThrow(new Error(message));
});

test("in an argument vector, only a word's last semicolon counts", () => {
  const words = [";", "display", "a;", "display", "b\\;", ";", ";", "display", "c;d"];
  expect(parseWords(words, context()).map(({ operands }) => operands)).toEqual([["a"], ["b;"], ["c;d"]]);
});

test("words are quoted", () => {
  const words = ["", "a b", "#", "a#", 'a"b', 'a"b c', "$a", "a$1", "~a", "~ a", "a\\b", "\t\x1b\x7f", "é😀", "\udcff"];
  expect(words.map(quoteWord).join(" ")).toBe(
    `'' "a b" \\# "a#" 'a"b' "a\\"b c" "\\$a" "a$1" \\~a "\\~ a" a\\\\b \\t\\033\\177 é😀 \\377`,
  );
});

describe("limits", () => {
  test.each([
    ["braces", "bind x {".repeat(100_000), "more than 100 nested"],
    ["conditions", "%if 1\n".repeat(100_000), "more than 100 nested"],
    ["a variable that doubles", `A=aa\n${"A=$A$A\n".repeat(100)}`, "argument is longer than"],
    ["a long variable used often", `A=${"a".repeat(500_000)}\n${"display $A\n".repeat(100)}`, "too much text"],
    ["a text", " ".repeat(5 << 20), "commands are longer than"],
    ["commands", "new;".repeat(200_001), "more than 200000 commands"],
  ])("%s", (_, text, message) => {
    expect(() => parse(text)).toThrow(message);
  });
});

describe("seeded fuzzing", () => {
  let seed = 17;
  const below = (count: number) => {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return (seed >>> 8) % count;
  };
  const textFrom = (pieces: readonly string[], most: number) =>
    Array.from({ length: below(most) }, () => pieces[below(pieces.length)]).join("");
  const CHARACTERS = [..." \t\n;{}\"'\\$~#%=-a1u😀\x1b"];

  test("any text parses or gives a user's error", () => {
    const pieces = [...CHARACTERS, "display ", "bind x ", "%if 1", "%if 0 ", "%elif 1", "%else", "%endif", "\n", "x "];
    const faults = Array.from({ length: 20_000 }, () => textFrom(pieces, 14)).filter((text) => {
      try {
        return !Array.isArray(parse(text));
      } catch (error) {
        return !(error instanceof UserError && /^c:\d+: /.test(error.message));
      }
    });
    expect(faults).toEqual([]);
  });

  test("stored commands read back as they were", () => {
    for (let count = 0; count < 20_000; count++) {
      const [value, operand] = [textFrom(CHARACTERS, 8), textFrom(CHARACTERS, 8)];
      const inner = [{ name: "display-message", flags: { t: [value] }, operands: [operand], group: 1 }];
      const commands = [{ name: "bind-key", flags: {}, operands: [operand, inner], group: 1 }];
      expect(parseText(writeCommands(commands), context())).toEqual(commands);
    }
  });
});

test("the parser pauses within one very long command", () => {
  expect([...parseInSteps(`bind ${"a ".repeat(100_000)}`, context())].length).toBeGreaterThan(50);
});
