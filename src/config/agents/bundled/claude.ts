import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { anyOf, completing, END, START, sequence } from "./patterns.ts";
import { claudeResume } from "./resumes.ts";
import { claudeTurns } from "./turns.ts";

// The input box is a `❯` between two rules, with the cursor in it and a footer under it. A dialog takes its place.
// Only Claude Code's own signs are in the first column: an answer's rows are indented, so prose cannot imitate them.

const INDENTED_ROWS = /(?:\n(?: .*)?)*/;
const BOX_TO_END = sequence(/\n─.*\n❯.*/, INDENTED_ROWS, /\n─.*/, INDENTED_ROWS, END);

const ON_FIRST_ROW: Conditions = { cursorLine: /^❯(?: |$)/, above: sequence(/^─.*/, END), lines: 1 };
const ON_LATER_ROW: Conditions = { cursorLine: /^(?: {2}|$)/, above: sequence(/^─.*\n❯.*/, INDENTED_ROWS, END) };
const IN_BOX = { below: sequence(START, /(?:(?: .*)?\n)*─/), either: [ON_FIRST_ROW, ON_LATER_ROW] };

/** The transcript's last entry starts with `sign`. */
function lastEntry(sign: RegExp): Conditions {
  return { screen: sequence(/^/, sign, /.*/, INDENTED_ROWS, BOX_TO_END) };
}

const TURN_END = anyOf(
  /✻ \S+ for \d+[hms]/,
  /(?:∷| {2}⎿ ) (?:Interrupted|API Error)/,
  /● Declined to answer/,
  /※ recap/,
  // The output of a slash command or a shell command.
  /(?:❯ \/|! ).*\n {2}⎿/,
);

const SCROLLED_BACK: Conditions = { above: /\(ctrl\+end\)|Jump to bottom/, lines: 6 };

export const claude: AgentDeclaration = {
  kind: "claude",
  label: "Claude Code",
  resume: claudeResume,
  commands: ["claude"],
  packages: ["@anthropic-ai/claude-code"],
  turns: claudeTurns,
  rules: [
    {
      state: "working",
      name: "the footer offers to interrupt",
      ...IN_BOX,
      also: [{ below: /\bto interrupt|· esc\b.*…/ }],
    },
    { state: "working", name: "the title has a spinner", title: /^[◐◑◒◓⠁-⣿] /, ...IN_BOX },
    {
      state: "working",
      name: "a spinner is above the input box",
      ...IN_BOX,
      also: [lastEntry(/(?:[·✢✳✶✻✽*] .*(?:…|[Rr]etrying|Waiting for)| {2}⎿ {2}(?:Running…|Queued))/)],
    },
    { state: "blocked", name: "a completion menu is open", beforeCursor: completing(/^❯ /), ...IN_BOX },
    { state: "blocked", name: "shell mode, or the list of shortcuts", below: /^ {2}! for (?:shell|bash)/ },
    {
      state: "blocked",
      name: "the footer has the focus",
      ...IN_BOX,
      also: [{ below: /\b[Ee]nter to (?:view|select|open)/ }],
    },
    {
      state: "idle",
      name: "the input box is empty, and the footer does not offer to interrupt",
      beforeCursor: /^❯ $/,
      undimmed: /^❯$/,
      below: sequence(START, /─.*/, INDENTED_ROWS, /\n {2}(?:.*\? for shortcuts|(?:-- \w+ -- )?[⏸⏵][^…\n]*$)/),
      also: [ON_FIRST_ROW],
    },
    // With a draft, the footer has no hints. While an answer streams there is no spinner either, and inside a
    // multiplexer the title never changes. So only the end of the transcript tells work from rest.
    {
      state: "idle",
      name: "the transcript's last entry ends a turn",
      ...IN_BOX,
      also: [lastEntry(TURN_END)],
      unless: [SCROLLED_BACK],
    },
    {
      state: "idle",
      name: "the conversation has not begun",
      ...IN_BOX,
      // In a narrow pane the name is on a row above the logo.
      also: [{ screen: sequence(/^ ?▐.*(?:\n(?:[^❯●!─\n].*)?)*/, BOX_TO_END) }],
      unless: [SCROLLED_BACK],
    },
    { state: "unknown", name: "the end of the transcript is out of view", ...IN_BOX, also: [SCROLLED_BACK] },
    { state: "working", name: "the transcript's last entry is unfinished", ...IN_BOX, also: [{ above: /^[^─❯\n]/ }] },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      either: [
        { cursorLine: /^ +❯ / },
        { screen: /\b(?:esc|enter) to \w|^ +❯ \d+\. |detailed transcript|Paste code here/i, lines: 12 },
      ],
      unless: [{ screen: BOX_TO_END }],
    },
  ],
  draft: [{ undimmed: /^❯ +\S/ }, ON_LATER_ROW, { cursorLine: /^❯/, below: sequence(START, /[ \n]/) }],
  install: {
    folder: "$CLAUDE_CONFIG_DIR|~/.claude",
    hooks: {
      file: "settings.json",
      timeout: 5,
      on: [
        { event: "SessionStart" },
        { event: "UserPromptSubmit", state: "working" },
        { event: "PermissionRequest", state: "blocked" },
        { event: "PostToolUse", state: "working" },
        { event: "Stop", state: "idle" },
      ],
    },
    mcp: {
      files: ["$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"],
      key: "mcpServers",
      entry: '{"type": "stdio", "command": "{girih}", "args": ["mcp"], "env": {"GIRIH_INSTALLED": "1"}}',
    },
    skills: "skills",
  },
};
