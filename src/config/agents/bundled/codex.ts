import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { completing, END, SPINNER, START, sequence } from "./patterns.ts";
import { codexResume } from "./resumes.ts";
import { codexTurns } from "./turns.ts";

// The input box is a `›` in the first column, with a visible cursor and a footer under it. A dialog hides the cursor.
// The title tells of work and of requests, but can be turned off, so the screen is read for the same.

const ON_FIRST_ROW: Conditions = { cursorLine: /^›(?: |$)/ };
const ON_LATER_ROW: Conditions = { cursorLine: /^(?: {2}|$)/, above: sequence(/^›.*(?:\n(?: {2}.*)?)*/, END) };
const IN_BOX = { cursorVisible: true, below: /\S/, either: [ON_FIRST_ROW, ON_LATER_ROW] };

const DIALOG_KEYS =
  /\b(?:enter (?:to )?(?:confirm|continue|select|submit)|esc (?:to )?(?:back|cancel|close|exit|go|skip|quit)|q to quit)|^ *› \d+\. /i;

const TITLE_SPINS: Conditions = { title: sequence(/(?:^| )/, SPINNER, /(?: |$)/) };
/** No prompt has followed the banner, or the end of the last turn. */
const BETWEEN_TURNS: Conditions = {
  above: sequence(/^(?: {2}>_ OpenAI Codex| {2}Worked for |■ ).*(?:\n(?:[^›•\n].*)?)*/, END),
};

export const codex: AgentDeclaration = {
  kind: "codex",
  label: "Codex",
  resume: codexResume,
  commands: ["codex"],
  packages: ["@openai/codex"],
  turns: codexTurns,
  rules: [
    { state: "blocked", name: "the title asks for action", title: /^\[ . \] Action Required/ },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      cursorVisible: false,
      screen: DIALOG_KEYS,
      lines: 8,
    },
    // That is no turn, and must not leave the pane done.
    {
      state: "unknown",
      name: "it is starting its MCP servers",
      above: /^[•◦] (?:Booting|Starting) MCP server/,
      lines: 4,
    },
    { state: "working", name: "the title has a spinner", ...TITLE_SPINS, unless: [BETWEEN_TURNS] },
    { state: "blocked", name: "a dialog takes text", cursorVisible: true, below: DIALOG_KEYS, unless: [ON_FIRST_ROW] },
    { state: "working", name: "the footer offers to interrupt", below: /\besc to int|\btab to queue/ },
    {
      state: "working",
      name: "a status row is above the input box",
      either: [
        { above: /^\S.* \(\d[\dhms ]*(?:•|…)/, lines: 20 },
        { above: sequence(/^[•◦] .*…\n*─*/, END), lines: 3 },
      ],
      // An answer can begin with the same words.
      unless: [{ above: sequence(/^(?: {2}Worked for |■ ).*(?:\n[^─\n].*)*\n*─*/, END), lines: 10 }],
    },
    { state: "blocked", name: "a completion menu is open", beforeCursor: completing(/^› /), ...IN_BOX },
    {
      state: "blocked",
      name: "shell mode, a search of the history, or the list of shortcuts",
      either: [{ cursorLine: /^!|^ {2}reverse-i-search/ }, { below: /^ {2}\? \/ esc close/ }],
    },
    // Codex draws the box at once, and may ask whether to trust the folder seconds later.
    {
      state: "unknown",
      name: "it is starting: the footer has no status yet",
      below: sequence(START, /─*\s*(?:\? for shortcuts)?/, END),
    },
    { state: "unknown", name: "the title has a spinner, but no turn has begun", ...TITLE_SPINS },
    { state: "idle", name: "the input box has the cursor, with no sign of work", ...IN_BOX },
  ],
  draft: [{ undimmed: /^› +\S/ }, ON_LATER_ROW],
  install: {
    folder: "$CODEX_HOME|~/.codex",
    hooks: {
      file: "hooks.json",
      timeout: 5,
      on: [
        { event: "SessionStart" },
        { event: "UserPromptSubmit", state: "working" },
        { event: "Stop", state: "idle" },
      ],
    },
    mcp: {
      files: ["config.toml"],
      key: "mcp_servers",
      entry: '{"command": "{girih}", "args": ["mcp"], "env": {"GIRIH_INSTALLED": "1"}}',
    },
    skills: "skills",
    note: "When Codex next starts, it asks you to review the new hooks. They run only once you have trusted them.",
  },
};
