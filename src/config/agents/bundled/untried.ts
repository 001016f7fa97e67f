// Agents that could not be run against the mock model. aider's rules come from its source.

import type { AgentDeclaration } from "../declaration.ts";

export const UNTRIED_AGENTS: readonly AgentDeclaration[] = [
  {
    kind: "aider",
    label: "aider",
    packages: ["aider"],
    rules: [
      { state: "blocked", name: "it asks yes or no", screen: /\(Y\)es\/\(N\)o.{0,60} \[\w+\]:$/, lines: 1 },
      {
        state: "idle",
        name: "the cursor is at its empty prompt",
        screen: /^[a-z -]{0,30}>$/,
        lines: 1,
        beforeCursor: /^[a-z -]{0,30}> $/,
      },
    ],
  },
  { kind: "amp", label: "Amp", packages: ["@sourcegraph/amp", "@ampcode/cli"] },
];
