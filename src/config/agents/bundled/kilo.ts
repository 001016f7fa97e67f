import type { AgentDeclaration } from "../declaration.ts";
import { opencode } from "./opencode.ts";

/** It is a fork of opencode, and draws the same screens. */
export const kilo: AgentDeclaration = {
  kind: "kilo",
  label: "Kilo CLI",
  commands: ["kilo", "kilocode"],
  packages: ["@kilocode/cli"],
  rules: opencode.rules,
  draft: opencode.draft,
};
