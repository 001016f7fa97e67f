import type { AgentDeclaration } from "../declaration.ts";

export const pi: AgentDeclaration = {
  kind: "pi",
  label: "pi",
  commands: ["pi"],
  packages: ["@mariozechner/pi-coding-agent"],
  rules: [{ state: "working", above: /^ \S Working\.\.\./, lines: 4 }],
};
