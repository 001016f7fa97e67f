import type { AgentDeclaration } from "../declaration.ts";

export const aider: AgentDeclaration = {
  kind: "aider",
  label: "aider",
  commands: ["aider"],
  packages: ["aider"],
  rules: [
    { state: "blocked", screen: /\(Y\)es\/\(N\)o.{0,60} \[\w+\]:$/, lines: 1 },
    { state: "idle", screen: /^[a-z -]{0,30}>$/, lines: 1 },
  ],
};
