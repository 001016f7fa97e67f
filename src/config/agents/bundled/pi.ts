import type { AgentDeclaration } from "../declaration.ts";
import { HOOK_RUNNER } from "./hook-runner.ts";
import { END, SPINNER, START, sequence } from "./patterns.ts";
import { piResume } from "./resumes.ts";
import { piTurns } from "./turns.ts";

const PLUGIN = `${HOOK_RUNNER}
export default function (pi) {
  const reporting = (state) => (_event, { sessionManager }) =>
    report(state, { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() });
  pi.on("session_start", reporting());
  pi.on("agent_start", reporting("working"));
  pi.on("agent_end", reporting("idle"));
}
`;

// The input box is bare text between two rules, with the hidden cursor in it. A dialog lies between the same rules,
// but has a `>` before the cursor and a blank row after it, or leaves the cursor at the bottom of the screen.

const BOX_TO_CURSOR = sequence(/\n─+(?: ↑ \d+ more ─*)?(?:\n(?:[^─\n].*)?)*/, END);
const DIALOG_KEYS = /\b(?:esc|escape|escape\/ctrl\+c) (?:to )?cancel/i;

export const pi: AgentDeclaration = {
  kind: "pi",
  label: "pi",
  resume: piResume,
  commands: ["pi"],
  packages: ["@mariozechner/pi-coding-agent"],
  turns: piTurns,
  rules: [
    { state: "blocked", name: "a dialog takes text", beforeCursor: /^> /, below: sequence(START, /\n/) },
    {
      state: "working",
      name: "a spinner is above the input box",
      below: /^─/,
      either: [
        { above: sequence(/^ /, SPINNER, / .*(?:\n.+){0,3}\n*/, BOX_TO_CURSOR), lines: 30 },
        // Extensions put rows of their own between the two.
        { above: sequence(/^ /, SPINNER, / Working\.\.\..*(?:\n.*){0,12}/, BOX_TO_CURSOR), lines: 40 },
      ],
      unless: [{ below: DIALOG_KEYS }],
    },
    { state: "blocked", name: "a menu or a dialog is open", below: /^ ?→ / },
    { state: "blocked", name: "a dialog has an editor", below: DIALOG_KEYS },
    {
      state: "blocked",
      name: "a menu or a dialog has taken the cursor",
      above: /^ ?[→›] |^ {2}\(\d+\/\d+\)|\bto cancel|ctrl\+c cancel/,
      lines: 25,
      also: [{ above: /^─/ }],
      unless: [{ below: /\S/ }],
    },
    { state: "working", name: "it reports progress", progress: "working" },
    { state: "blocked", name: "shell mode", cursorLine: /^!/, above: sequence(/^─+/, END), lines: 1 },
    {
      state: "idle",
      name: "the input box has the cursor, with no spinner above it",
      // In a pane too short to show the row above the box, a spinner could not be seen.
      above: sequence(/\S\n*/, BOX_TO_CURSOR),
      below: sequence(START, /(?:[^─\n].*\n)*─.*\n/),
    },
  ],
  draft: [{ cursorLine: /\S/ }, { above: sequence(/^[^─].*/, END), lines: 1 }],
  install: {
    folder: "$PI_CODING_AGENT_DIR|~/.pi/agent",
    plugin: { file: "extensions/girih.js", source: PLUGIN },
    skills: "skills",
  },
};
