import type { AgentDeclaration } from "../declaration.ts";
import { opencode } from "./opencode.ts";
import { kiloResume } from "./resumes.ts";
import { opencodeTurns } from "./turns.ts";

/** It is a fork of opencode, and draws the same screens. */
export const kilo: AgentDeclaration = {
  kind: "kilo",
  label: "Kilo CLI",
  commands: ["kilo", "kilocode"],
  packages: ["@kilocode/cli"],
  resume: kiloResume,
  turns: opencodeTurns,
  rules: opencode.rules,
  draft: opencode.draft,
};
