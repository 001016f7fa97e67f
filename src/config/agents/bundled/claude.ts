import type { AgentDeclaration } from "../declaration.ts";

export const claude: AgentDeclaration = {
  kind: "claude",
  label: "Claude Code",
  commands: ["claude"],
  packages: ["@anthropic-ai/claude-code"],
  rules: [
    { state: "blocked", screen: /(?:Do you want to|Would you like to proceed)[\s\S]{0,1000}❯ \d\. /, lines: 30 },
    { state: "working", screen: /esc to interrupt/, lines: 20 },
    { state: "idle", title: /^✳ / },
  ],
};
