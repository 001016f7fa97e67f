import type { AgentDeclaration } from "../declaration.ts";

export const opencode: AgentDeclaration = {
  kind: "opencode",
  label: "opencode",
  commands: ["opencode"],
  packages: ["opencode-ai"],
  rules: [
    { state: "blocked", screen: /Allow once +Allow always +Reject/, lines: 8 },
    { state: "working", screen: /esc (?:again to )?interrupt/, lines: 5 },
    { state: "idle", screen: /ctrl\+p commands/, lines: 5 },
  ],
};
