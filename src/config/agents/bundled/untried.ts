// Agents that could not be run against the mock model. Without a real screen to go by, none has a rule for `idle`.

import type { AgentDeclaration } from "../declaration.ts";

export const UNTRIED_AGENTS: readonly AgentDeclaration[] = [
  {
    kind: "aider",
    label: "aider",
    packages: ["aider"],
    rules: [{ state: "blocked", name: "it asks yes or no", screen: /\(Y\)es\/\(N\)o.{0,60} \[\w+\]:$/, lines: 1 }],
  },
  { kind: "amp", label: "Amp", packages: ["@sourcegraph/amp", "@ampcode/cli"] },
];
