import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { HOOK_RUNNER } from "./hook-runner.ts";
import { completing, START, sequence } from "./patterns.ts";
import { opencodeResume } from "./resumes.ts";
import { opencodeTurns } from "./turns.ts";

const PLUGIN = `${HOOK_RUNNER}
const STATES = {
  "permission.asked": "blocked",
  "permission.replied": "working",
  "question.asked": "blocked",
  "question.replied": "working",
};

export const GirihPlugin = async () => {
  // Subagents have sessions of their own, which come and go within the user's turn.
  const subagents = new Set();
  let last;
  return {
    async event({ event: { type, properties } }) {
      if (properties?.info?.parentID && type.startsWith("session.")) subagents.add(properties.info.id);
      const id = subagents.has(properties?.sessionID) ? undefined : properties?.sessionID;
      const status = id && type === "session.status" && (properties.status.type === "idle" ? "idle" : "working");
      const state = status || STATES[type];
      if (!state || last === state + id) return;
      last = state + id;
      report(state, { session_id: id });
    },
  };
};
`;

// The input box has a `┃` down its left side and a visible cursor. Under it is a footer, which begins with a spinner
// during a turn. A request takes the box's place. Other dialogs lie over it, with "esc" in their top right corner.

const REST_OF_BOX = sequence(START, /(?: *┃.*\n)+(?: *╹.*)?\n/);
const IN_BOX: Conditions = { cursorVisible: true, beforeCursor: /^ *┃ {2}/, below: sequence(REST_OF_BOX, / *[^┃\s]/) };
const DIALOG_TITLE = /\S {3,}esc(?:\/enter)?(?: |$)/;

export const opencode: AgentDeclaration = {
  kind: "opencode",
  label: "opencode",
  resume: opencodeResume,
  commands: ["opencode"],
  packages: ["opencode-ai"],
  turns: opencodeTurns,
  rules: [
    {
      state: "working",
      name: "the footer has a spinner",
      below: sequence(REST_OF_BOX, /(?: *[■⬝]{2}| *\[⋯\]|.*\besc (?:again to )?interrupt)/),
    },
    { state: "blocked", name: "a dialog takes text", cursorVisible: true, above: DIALOG_TITLE, lines: 3 },
    {
      state: "blocked",
      name: "a request has replaced the input box",
      screen: /^ *┃.*\b(?:Allow once|Reject|confirm|dismiss)\b/,
      lines: 6,
      unless: [IN_BOX],
      message: /△ (.*(?:\n *┃.*){0,30}?)\n *┃ +(?:Allow once|Confirm)/,
    },
    { state: "blocked", name: "a completion menu is open", ...IN_BOX, also: [{ beforeCursor: completing(/┃ {2}/) }] },
    { state: "blocked", name: "shell mode", ...IN_BOX, also: [{ below: /^ *┃ {2}Shell\b/ }] },
    // After the first prompt it draws the conversation's page, and only then the spinner.
    {
      state: "unknown",
      name: "the first screen has gone, and no answer has begun",
      ...IN_BOX,
      also: [{ beforeCursor: /^ {2}┃ {2}$/, below: /\btab agents\b/ }],
      unless: [{ screen: /▣|█[▀█]|Ask anything/ }],
    },
    {
      state: "idle",
      name: "the input box has the cursor, and the footer no spinner",
      ...IN_BOX,
      also: [{ below: /\bcommands\b|\btab agents\b/ }],
    },
    { state: "blocked", name: "a dialog is open", screen: DIALOG_TITLE, unless: [IN_BOX] },
  ],
  // Only the first screen has a placeholder, and it is not dim.
  draft: [
    { beforeCursor: /^ *┃ +\S/ },
    { cursorLine: /^ *┃ {2}\S/, title: /^OC \|/ },
    { cursorLine: /^ *┃/, above: /^ *┃ {2}\S/, lines: 1 },
  ],
  install: {
    folder: "$OPENCODE_CONFIG_DIR|$XDG_CONFIG_HOME/opencode|~/.config/opencode",
    // With any plugin, opencode waits for this library at each start: for over a minute, if it is offline.
    plugin: { file: "plugins/girih.js", source: PLUGIN, needs: "node_modules/@opencode-ai/plugin" },
    mcp: {
      files: ["opencode.jsonc", "opencode.json"],
      key: "mcp",
      entry: '{"type": "local", "command": ["{girih}", "mcp"], "environment": {"GIRIH_INSTALLED": "1"}}',
    },
    skills: "skills",
  },
};
