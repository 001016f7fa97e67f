import { expect, test } from "bun:test";
import { LineWatch } from "../../../../src/server/panes/typed-line/line-watch.ts";
import type { ProcessInfo } from "../../../../src/session/ports.ts";
import { Terminal } from "../../../../src/vt/terminal.ts";

const [ON, OFF] = ["\x1b[?2004h", "\x1b[?2004l"];
const [SHELL_PID, JOB] = [10, 11];

/** The line that is found when the keys' output comes in two reads, cut at `cut`. */
function lineAfter(name: string, prompt: string, keys: string, output: string, cut: number) {
  const callbacks = { version: "", reply() {}, bell() {}, titleChanged() {}, directoryChanged() {}, copy() {} };
  const terminal = new Terminal({
    ...{ columns: 40, rows: 10, historyLimit: 100 },
    callbacks: { ...callbacks, cellPixels: () => undefined, knownColor: () => undefined },
  });
  const shell = { pid: SHELL_PID, name, cwd: "/", isAlone: true };
  const watch = new LineWatch(terminal, { foregroundJob: () => SHELL_PID, waitingShell: () => shell }, () => {});
  terminal.writeText(prompt);
  for (const key of keys) watch.input(Buffer.from(key));
  for (const part of [output.slice(0, cut), output.slice(cut)]) watch.write(Buffer.from(part), part.length);
  return watch.lineOf({ pid: SHELL_PID, job: JOB } as ProcessInfo, ["make"], shell).text;
}

test.each([
  ["bash", `${ON}$ `, `A=1 make\r\n${OFF}\rmake: output\r\n`, "A=1 make"],
  ["zsh", `$ ${ON}`, `A=1 make${OFF}\r\r\nmake: output\r\n`, "A=1 make"],
  ["zsh", `$ ${ON}`, `A=1 make\r\r\nsearch\r\x1b[K\x1b[A${OFF}\x1b[1B\rmake: output\r\n`, "A=1 make"],
  ["zsh", `$ ${ON}`, `make a\r\r\nmake b${OFF}\r\r\nmake: output\r\n`, "make a\nmake b"],
  ["sh", "$ ", "A=1 make\r\nmake: output\r\n", "A=1 make"],
])("wherever a read cuts the output of %s, the line is right or unknown", (name, prompt, output, line) => {
  const found = Array.from(output, (_, cut) => lineAfter(name, prompt, "\x10\r", output, cut));
  const marker = output.indexOf(OFF);
  const isInMarker = (cut: number) => marker >= 0 && cut > marker && cut < marker + `${OFF}\x1b[1B`.length;
  expect(found.filter((text, cut) => text !== line && !(text === undefined && isInMarker(cut)))).toEqual([]);
});
