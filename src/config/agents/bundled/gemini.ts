import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { anyOf, completing, END, SPINNER, sequence } from "./patterns.ts";
import { geminiResume } from "./resumes.ts";
import { geminiTurns } from "./turns.ts";

// The input box is a `>` in the second column (`*` when all is approved), with the hidden cursor in it. A dialog takes
// its place, and leaves the cursor on the row below. The title says "Ready" in most dialogs, so it never proves idle.

const ON_FIRST_ROW: Conditions = { beforeCursor: /^ [>*] / };
const ON_LATER_ROW: Conditions = { beforeCursor: /^ {3}/, above: sequence(/^ [>*](?: .*)?(?:\n(?: {3}.*)?)*/, END) };
const IN_BOX = { either: [ON_FIRST_ROW, ON_LATER_ROW, unfocusedBox(/.*/)] };

/** Once told that the focus has left, it keeps the cursor under the box's footer. `text` is the box's first row. */
function unfocusedBox(text: RegExp): Conditions {
  return { beforeCursor: /^$/, above: sequence(/^ [>*] /, text, /(?:\n(?: {3}.*)?)*\n▀+(?:\n .*){1,2}/, END) };
}

/** The screen ends with a framed box, which has a row with `text`. */
function lastBox(text: RegExp): Conditions {
  return { beforeCursor: /^$/, screen: sequence(/^ *│.*/, text, /.*(?:\n *[│├].*)*(?:\n *╰.*)?/, END) };
}

export const gemini: AgentDeclaration = {
  kind: "gemini",
  label: "Gemini CLI",
  resume: geminiResume,
  commands: ["gemini"],
  packages: ["@google/gemini-cli"],
  turns: geminiTurns,
  rules: [
    { state: "blocked", name: "the title asks for action", title: /^✋/ },
    { state: "blocked", name: "a dialog offers choices", ...lastBox(/● +\d+\. /) },
    { state: "working", name: "the title says that it works", title: /^[✦⏲]/ },
    {
      state: "unknown",
      name: "it is starting",
      above: sequence(/^ ?/, SPINNER, / (?:Resuming session|Initializing|Connecting to MCP)/),
      lines: 8,
    },
    {
      state: "working",
      name: "a status row is above the input box",
      // An answer's rows are indented by two.
      above: sequence(/^ ?/, anyOf(sequence(SPINNER, / /), /[^\s>✦].*\(esc to cancel/)),
      ...IN_BOX,
    },
    { state: "blocked", name: "a completion menu is open", beforeCursor: completing(/^ [>*] /), ...IN_BOX },
    { state: "blocked", name: "a command's menu is open", beforeCursor: /^ [>*] \//, below: /^ \S.*(?:\n \S.*){2}/ },
    { state: "blocked", name: "shell mode, or a search of the history", beforeCursor: /^ (?:!|\(r:\)) / },
    {
      state: "idle",
      name: "the input box has the cursor, with no sign of work",
      above: sequence(/^(?: {2}[^\s?]|\d\. |[✦ℹ✕⚠] ).*(?:\n(?:[ ?─▄▀].*)?)*/, END),
      ...IN_BOX,
      firstIdleMs: 1000,
    },
    // It draws the box seconds before its banner, a start-up dialog or a resumed conversation. Banners can be turned off.
    { state: "idle", name: "the input box has the cursor, with nothing above it", ...IN_BOX, firstIdleMs: 10_000 },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      either: [lastBox(/(?:●|\bEsc\b|\bEnter\b)/), { screen: /^ Navigate: ↑\/↓/ }],
    },
  ],
  draft: [{ cursorLine: /^ [>*] \S/ }, ON_LATER_ROW, unfocusedBox(/\S.*/)],
  install: {
    folder: "$GEMINI_CLI_HOME/.gemini|~/.gemini",
    hooks: {
      file: "settings.json",
      timeout: 5000,
      on: [
        { event: "SessionStart" },
        { event: "BeforeAgent", state: "working" },
        { event: "Notification", state: "blocked" },
        { event: "AfterTool", state: "working" },
        { event: "AfterAgent", state: "idle" },
      ],
    },
    mcp: {
      files: ["settings.json"],
      key: "mcpServers",
      entry: '{"command": "{girih}", "args": ["mcp"], "env": {"GIRIH_INSTALLED": "1"}}',
    },
    skills: "skills",
  },
};
