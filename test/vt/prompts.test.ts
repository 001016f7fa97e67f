import { expect, test } from "bun:test";
import { PaneScreen } from "../../src/session/text/pane-screen.ts";
import {
  commandAt,
  commandInView,
  type Extent,
  hasPrompts,
  lastOutput,
  nextPromptRow,
  previousPromptRow,
} from "../../src/session/text/prompts.ts";
import { finish, passageText } from "../support/work.ts";
import { TestTerminal, terminal } from "./harness.ts";

const mark = (text: string) => `\x1b]133;${text}\x07`;
const [A, B, C, D] = [mark("A"), mark("B"), mark("C"), mark("D;0")];
const PROMPT = `${A}\x1b[32m$\x1b[0m ${B}`;
const run = (input: string, output: string, prompt = PROMPT) => `${prompt}${input}\r\n${C}${output}${D}`;
const pane = (output: string, rows = 2) => new PaneScreen(terminal(20, rows, output));

function textOf(screen: PaneScreen, extent: Extent | undefined) {
  if (!extent) return undefined;
  screen.select("characters", extent.start, extent.end);
  return passageText(screen.terminal, screen.selection!.passage());
}

const lastOutputOf = (screen: PaneScreen) => textOf(screen, finish(lastOutput(screen)));
const commandOn = (screen: PaneScreen, row: number, column = 0) =>
  textOf(screen, finish(commandAt(screen, { row, column })));

/** The rows at which the view stops on its way up. */
function stops(screen: PaneScreen) {
  const rows: number[] = [];
  screen.scrollToBottom();
  for (let row = finish(previousPromptRow(screen)); row !== undefined; row = finish(previousPromptRow(screen))) {
    rows.unshift(row);
    screen.scrollTo(row);
  }
  return rows;
}

const SESSION = `hello\r\n${run("ls", "a\r\nb\r\n")}${run("true", "")}${run("cat", "\r\n  c\r\n")}${PROMPT}`;

test("the view moves from prompt to prompt, up and down", () => {
  const screen = pane(SESSION);
  expect(stops(screen)).toEqual([1, 4, 5]);
  const below = [0, 1, 2, 4, 5].map((row) => {
    screen.scrollTo(row);
    return finish(nextPromptRow(screen));
  });
  expect(below).toEqual([1, 4, 4, 5, 8]);
});

test("a command is its input and its output, from any of its rows", () => {
  const screen = pane(SESSION);
  const [ls, cat] = ["ls\na\nb", "cat\n\n  c"];
  expect([0, 1, 2, 3, 4, 5, 6, 7].map((row) => commandOn(screen, row))).toEqual([
    undefined,
    ...[ls, ls, ls, "true", cat, cat, cat],
  ]);
});

test("the command in view is the one at the top, or else the first below", () => {
  const screen = pane(SESSION);
  const commands = [0, 3, 4].map((row) => {
    screen.scrollTo(row);
    return textOf(screen, finish(commandInView(screen)));
  });
  expect(commands).toEqual(["ls\na\nb", "ls\na\nb", "true"]);
});

test.each([
  ["keeps its leading blanks", SESSION, "\n  c"],
  ["passes over commands that printed nothing", run("ls", "a\r\n") + run("true", "") + PROMPT, "a"],
  ["passes over a command that is running", `${run("ls", "a\r\n")}${PROMPT}top\r\n${C}busy`, "a"],
  ["may end on the row of the next prompt", run("printf", "日本") + PROMPT, "日本"],
  ["leaves out what hooks print", `${run("ls", "a\r\n")}hook\r\n${PROMPT}`, "a"],
  ["needs no D", `${PROMPT}ls\r\n${C}a\r\n${PROMPT}`, "a"],
  ["needs no A", `$ x\r\n${C}a\r\n${D}$ y\r\n${C}b\r\n${D}$ `, "b"],
  ["outlives its prompt", run("clear; ls", "\x1b[H\x1b[2Ja\r\n") + PROMPT, "a"],
  ["is nothing where nothing is marked", "$ ls\r\na\r\n$ ", undefined],
])("the last output %s", (_, output, expected) => {
  expect(lastOutputOf(pane(output))).toBe(expected);
});

test.each([
  ["of several rows", `${A}~/src\r\n\r\n$ ${B}`, [0, 3, 6], "b"],
  ["whose end is not marked", `${A}~/src\r\n$ `, [0, 2, 4], "~/src\n$ b"],
  ["drawn twice", `${PROMPT}x\r\x1b[K${PROMPT}`, [0, 1, 2], "b"],
  ["whose last row is drawn twice", `${A}~\r\n$ ${B}x\r\x1b[K$ ${B}`, [0, 2, 4], "b"],
  ["with a secondary one", `${PROMPT}if\r\n${mark("A;k=s")}> ${B}`, [0, 2, 4], "if\n> b"],
  ["with links and underlines", `${A}\x1b]8;;a:b\x07\x1b[58;5;1m$\x1b[59m\x1b]8;;\x07> ${B}`, [0, 1, 2], "b"],
])("prompts %s stay apart with no output between them", (_, prompt, rows, second) => {
  for (const height of [1, 4]) {
    const screen = pane(`${["a", "b", "c"].map((input) => run(input, "", prompt)).join("")}\n\n\n\n`, height);
    expect([stops(screen), commandOn(screen, rows[1]!)]).toEqual([rows, second]);
  }
});

test("prompts stay apart with any number of blank rows between them", () => {
  for (let blanks = 0; blanks < 14; blanks++) {
    const screen = pane(`${run("a", "\n".repeat(blanks))}${PROMPT}\n\n`);
    expect(stops(screen)).toEqual([0, blanks + 1]);
  }
});

test("marks follow their text through reflow and a snapshot", () => {
  const { terminal: written } = pane(run("echo one two", "one two\r\n") + run("printf x", "x") + PROMPT);
  for (const columns of [3, 1, 7, 40]) {
    written.resize(columns, 2);
    const screen = new PaneScreen(TestTerminal.from(written.snapshot()));
    expect([commandOn(screen, screen.terminal.firstRow), lastOutputOf(screen)]).toEqual(["echo one two\none two", "x"]);
  }
});

test("a terminal saved in the middle of a prompt goes on with it", () => {
  const restored = TestTerminal.from(terminal(20, 2, `${A}~\r\n`).snapshot()).feed(run("ls", "a", `$ ${B}`));
  expect(commandOn(new PaneScreen(restored), 0)).toBe("ls\na");
});

test("marks leave with the history that held them", () => {
  const screen = new PaneScreen(new TestTerminal(20, 2, 3).feed(`${PROMPT}yes\r\n${C}y\r\n`));
  expect(finish(hasPrompts(screen))).toBe(true);
  screen.terminal.writeText("y\r\n".repeat(5));
  expect([finish(hasPrompts(screen)), stops(screen)]).toEqual([false, []]);
});

test("marks show in no dump and no report", () => {
  const marked = terminal(20, 2, SESSION);
  expect(marked.lines(true)).toEqual(terminal(20, 2, SESSION.replace(/\x1b\]133;.*?\x07/g, "")).lines(true));
  expect(marked.ask("\x1bP$qm\x1b\\")).toBe("\x1bP1$r0m\x1b\\");
});
