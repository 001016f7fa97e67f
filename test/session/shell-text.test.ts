import { expect, test } from "bun:test";
import { plainWords, quoteWords, refersBack, variablesNeeded } from "../../src/session/panes/shell-text.ts";

test.each([
  [`grep -e 'two words' -e '"' a"b c"d ''`, ["grep", "-e", "two words", "-e", '"', "ab cd", ""]],
  ["DRY=1 deploy", undefined],
  ["make | less", undefined],
  ["ls *.ts", undefined],
  ["vim ~/notes", undefined],
  ['echo "$HOME"', undefined],
  ["echo 'open", undefined],
])("the plain words of %j are %j", (line, words) => {
  expect(plainWords(line)).toEqual(words);
});

test("quoted words are read back as they were", () => {
  const words = ["grep", "it's", "a  b", "", "$HOME"];
  expect(plainWords(quoteWords(words))).toEqual(words);
});

test.each([
  ["sudo !!", true],
  ["vim !$", true],
  ["^old^new", true],
  ["fg %2", true],
  ["make; fg", true],
  ["vim $_", true],
  ["echo 'hi!x'", false],
  ["while ! ping host; do sleep 1; done", false],
  ["[ a != b ] && wait $!; fgrep x", false],
])("whether %j refers back is %j", (line, refers) => {
  expect(refersBack(line)).toBe(refers);
});

test.each([
  ['rm -r "$DIR"/* $PWD', ["DIR"]],
  ["awk '{print $NF}' \\$x", []],
  ["for host in a b; do port=1; ping $host:$port; done", []],
])("%j needs the variables %j", (line, names) => {
  expect(variablesNeeded(line)).toEqual(names);
});
