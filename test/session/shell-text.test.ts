import { expect, test } from "bun:test";
import {
  changesShell,
  plainWords,
  quoteWords,
  refersBack,
  variablesNeeded,
} from "../../src/session/panes/shell-text.ts";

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
  ["deploy $X/build; X=1", ["X"]],
  ["DIR=$DIR/x make OUT=$OUT", ["DIR", "OUT"]],
  ["X=1 deploy $X", ["X"]],
  ['deploy /data/$1 "$@"', ["1", "@"]],
])("%j needs the variables %j", (line, names) => {
  expect(variablesNeeded(line)).toEqual(names);
});

test.each([
  ["export AWS_PROFILE=test", true],
  ["cd app && . venv/bin/activate", true],
  ["PATH=~/bin:$PATH", true],
  ['TOKEN="$(pass show token)"', true],
  ["if true; then set -f; fi", true],
  ["deploy() { echo no; }", true],
  ["conda activate old", true],
  ["nvm use 18", true],
  ["DRY=1 deploy", false],
  ["DIR=$HOME/x make", false],
  ["git add . && git commit -m 'export; set x'", false],
  ["cd ..; ls | sort", false],
])("whether %j changes the shell is %j", (line, changes) => {
  expect(changesShell(line)).toBe(changes);
});
