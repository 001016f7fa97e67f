import { expect, test } from "bun:test";
import { Terminal } from "../../src/vt/terminal.ts";

function heard(...strings: string[]) {
  const calls: unknown[][] = [];
  const note = (...args: unknown[]) => void calls.push(args);
  const callbacks = {
    promptMarked: note,
    progressed: note,
    notified: (title: string, body: string) => note(title, body),
  };
  const terminal = new Terminal({ columns: 20, rows: 2, historyLimit: 0, callbacks });
  for (const text of strings) terminal.writeText(`\x1b]${text}\x1b\\`);
  return calls;
}

test("prompt marks carry an exit status where there is one", () => {
  expect(heard("133;A;cl=m", "133;D;130;aid=1", "133;D", "133;D;x", "133;P")).toEqual([
    ["A", null],
    ["D", 130],
    ["D", null],
    ["D", null],
  ]);
});

test("progress and ConEmu's other commands are never notifications", () => {
  expect(heard("9;4;1;50", "9;4;0", "9;4;7", "9;9;/tmp", "9;4 tests failed")).toEqual([
    ["normal"],
    ["none"],
    ["", "4 tests failed"],
  ]);
});

test("a notification in parts is given once, and a query is none", () => {
  const parts = ["99;i=a:d=0;Bui", "99;i=q:p=?;", "99;i=a:d=0;ld", `99;i=a:p=body:e=1;${btoa("do\x1bne")}`];
  expect(heard(...parts, "777;notify;a;b;c", "777;precmd")).toEqual([
    ["Build", "done"],
    ["a", "b;c"],
  ]);
});

test("a notification is cut to 4 KiB, however many parts it has", () => {
  const part = `99;d=0;${"é".repeat(3000)}`;
  expect(heard(part, part, "99;;")).toEqual([["é".repeat(2048), ""]]);
});
