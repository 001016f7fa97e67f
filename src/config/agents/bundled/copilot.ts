import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { completing, START, sequence } from "./patterns.ts";
import { copilotResume } from "./resumes.ts";
import { copilotTurns } from "./turns.ts";

// The input box has a `┃` down the first column and a visible cursor. The row under it names the mode, or tells of
// work. A dialog takes the box's place.

const REST_OF_BOX = sequence(START, /(?:┃.*\n)*╹.*\n/);

function inBoxOver(footer: RegExp): Conditions {
  return { cursorVisible: true, beforeCursor: /^┃ /, below: sequence(REST_OF_BOX, footer) };
}

export const copilot: AgentDeclaration = {
  kind: "copilot",
  label: "GitHub Copilot CLI",
  commands: ["copilot"],
  packages: ["@github/copilot"],
  resume: copilotResume,
  turns: copilotTurns,
  rules: [
    { state: "unknown", name: "it is starting", ...inBoxOver(/ . Loading/) },
    {
      state: "working",
      name: "the footer tells of work",
      ...inBoxOver(/(?: [○◎◉●] |.*\besc (?:esc|interrupt|again))/),
    },
    {
      state: "blocked",
      name: "a completion menu is open",
      ...inBoxOver(/./),
      also: [{ beforeCursor: completing(/^┃ /) }],
    },
    { state: "blocked", name: "shell mode", ...inBoxOver(/(?:.* ·)? Shell ·/) },
    {
      state: "idle",
      name: "the input box has the cursor, and the footer names the mode",
      ...inBoxOver(/(?:.* ·)? (?:Interactive|Plan|Autopilot) +·/),
    },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      screen: /\besc (?:to )?(?:cancel|close|decline)|\bto (?:navigate|select)|^│ ❯ \d+\. /i,
      lines: 8,
      unless: [{ beforeCursor: /^┃ / }],
    },
  ],
  draft: [{ undimmed: /^┃ +\S/ }, { above: /^┃/, lines: 1 }],
};
