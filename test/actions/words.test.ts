import { expect, test } from "bun:test";
import { arg } from "../../src/actions/core/arg.ts";
import { parseWords } from "../../src/actions/core/words.ts";

const ARGS = {
  all: arg.flag({ short: "a", help: "" }),
  full: arg.flag({ short: "f", excludes: ["paneId"], help: "" }),
  paneId: arg.paneId({ short: "p", help: "" }),
  env: arg.variables({ help: "" }),
  configuration: arg.pairs({ help: "" }),
  text: arg.text({ positional: true, help: "" }),
};

test.each([
  ["--pane-id 3", { paneId: "terminal_3" }],
  ["--pane-id=plugin_3", { paneId: "plugin_3" }],
  ["-ap3", { all: true, paneId: "terminal_3" }],
  ["--env A=1 --env B=2", { env: { A: "1", B: "2" } }],
  ["word -af", { text: "word", all: true, full: true }],
  ["-", { text: "-" }],
  ["-- --help", { text: "--help" }],
])("%s is understood", (line, values) => {
  expect(parseWords(ARGS, line.split(" ")).values).toEqual(values);
});

test.each([
  ["--pane-id", "needs a value"],
  ["--all=yes", "takes no value"],
  ["-p 1 --pane-id=2", "--pane-id was given more than once"],
  ["-aa", "--all was given more than once"],
  ["--configuration a=1,a=2", "each key only once"],
  ["-az", "Unknown flag -z"],
  ["-p x", "terminal_N"],
  ["-f -p 1", "cannot be used with --pane-id"],
  ["one two", 'Unexpected argument "two"'],
])("%s is refused", (line, message) => {
  expect(() => parseWords(ARGS, line.split(" "))).toThrow(message);
});

test("words that were meant as one argument get the advice to quote them", () => {
  const hint = expect.stringContaining("part of the text, put quotes around");
  expect(() => parseWords(ARGS, ["--", "ls", "-l"])).toThrow(expect.objectContaining({ hint }));
});

test.each(["--session", "-s"])("%s after a command gets the advice to put it first", (flag) => {
  const hint = expect.stringContaining(`girih ${flag} NAME`);
  expect(() => parseWords(ARGS, [flag, "work"])).toThrow(expect.objectContaining({ hint }));
});
