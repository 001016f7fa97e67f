import type { AgentDeclaration } from "../declaration.ts";

export const gemini: AgentDeclaration = {
  kind: "gemini",
  label: "Gemini CLI",
  commands: ["gemini"],
  packages: ["@google/gemini-cli"],
  rules: [
    { state: "blocked", title: /^✋ +Action Required/ },
    { state: "working", title: /^✦ / },
    { state: "idle", title: /^◇ +Ready/ },
  ],
};
