import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { completing, END, SPINNER, START, sequence } from "./patterns.ts";
import { qwenResume } from "./resumes.ts";
import { qwenTurns } from "./turns.ts";

// The input box is a `>` in the third column (`*` when all is approved) between two rules, with the cursor in it. A
// dialog takes its place and hides the cursor. The title begins with a sign during a turn, but can be turned off.

const ON_FIRST_ROW: Conditions = { beforeCursor: /^ {2}[>*] /, above: /^ {2}─/, lines: 1 };
const ON_LATER_ROW: Conditions = {
  beforeCursor: /^ {4}/,
  above: sequence(/^ {2}─.*\n {2}[>*].*(?:\n(?: {4}.*)?)*/, END),
};
const IN_BOX = {
  cursorVisible: true,
  below: sequence(START, /(?:(?: {4}.*)?\n)* {2}─/),
  either: [ON_FIRST_ROW, ON_LATER_ROW],
};

/** The row above the choices, since a narrow pane cuts its question mark off. A scroll bar may end each row. */
const OVER_CHOICES = /^ +([^\s│█].*)\n[ │█]*\n +› 1\. /;

export const qwen: AgentDeclaration = {
  kind: "qwen",
  label: "Qwen Code",
  commands: ["qwen"],
  packages: ["@qwen-code/qwen-code"],
  resume: qwenResume,
  turns: qwenTurns,
  rules: [
    { state: "blocked", name: "the title asks for action", title: /^✳/, message: OVER_CHOICES },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      cursorVisible: false,
      screen: /Waiting for user confirmation|^[ │]+[›❯●] +\d+\. |\besc(?::| to) \w/i,
      unless: [{ screen: /^ {2}─.*\n {2}[>*] / }],
      message: OVER_CHOICES,
    },
    { state: "working", name: "the title has a spinner", title: /^[◐◑◒◓]/ },
    { state: "working", name: "the footer offers to steer", ...IN_BOX, also: [{ below: /^ {2}Enter to steer/ }] },
    // An answer's rows are indented by four.
    { state: "working", name: "a spinner is above the input box", above: sequence(/^ {2}/, SPINNER), ...IN_BOX },
    { state: "blocked", name: "a completion menu is open", beforeCursor: completing(/^ {2}[>*] /), ...IN_BOX },
    { state: "blocked", name: "shell mode, or a search of the history", beforeCursor: /^ {2}(?:!|\(r:\)) / },
    { state: "idle", name: "the input box has the cursor, with no sign of work", ...IN_BOX },
  ],
  draft: [{ cursorLine: /^ {2}[>*] [^\s\u200b]/ }, ON_LATER_ROW],
};
