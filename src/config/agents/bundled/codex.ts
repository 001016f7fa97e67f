import type { AgentDeclaration } from "../declaration.ts";

export const codex: AgentDeclaration = {
  kind: "codex",
  label: "Codex",
  commands: ["codex"],
  packages: ["@openai/codex"],
  rules: [
    { state: "blocked", screen: /Press enter to confirm or esc to cancel/, lines: 3 },
    { state: "working", screen: /\ds • esc to interrupt\)/, lines: 20 },
    { state: "idle", screen: /^› Ask Codex to do anything|\d% context left/, lines: 5 },
  ],
};
