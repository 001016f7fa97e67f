import { expect, test } from "bun:test";
import { formatTime, periodMs } from "../../src/base/time-format.ts";
import { configOf, refusal } from "./read.ts";

const bar = (text: string) => `girih { bar { ${text} }; }`;

test("there are no segments by default, and a later layer replaces the list", () => {
  expect(configOf("").segments).toEqual([]);
  expect(configOf(bar("host;"), bar('command "date" interval=5 max_width=9;'), "").segments).toEqual([
    { kind: "command", line: "date", interval: 5, maxWidth: 9 },
  ]);
  expect(configOf(bar("host;"), bar("")).segments).toEqual([]);
});

test.each([
  ["clok;", '"clok" is not a segment'],
  ["command;", '"command" takes one string'],
  ['command "ls" "-l";', '"command" takes one string'],
  ['command "ls" interval=-1;', '"interval" takes a number from 0'],
  ["host interval=5;", '"interval" is not a setting of "host"'],
  ['clock format="%Q";', 'A clock has no "%Q"'],
  ['clock format="50%";', 'A clock has no "%"'],
  ["host;".repeat(17), "at most 16 segments"],
])("%s is refused", (text, message) => {
  expect(refusal(() => configOf(bar(text)))).toContain(message);
});

test("a clock's format reads as in strftime, and wakes by the second only if it shows seconds", () => {
  const time = new Date(2027, 0, 4, 0, 7, 9);
  expect(formatTime("%a %A %b %B|%e|%-d %F %T %I%p %-H %y %%M", time)).toBe(
    "Mon Monday Jan January| 4|4 2027-01-04 00:07:09 12AM 0 27 %M",
  );
  expect(["%R", "%%S", "%S", "%T"].map(periodMs)).toEqual([60_000, 60_000, 1000, 1000]);
});
