import type { AgentDeclaration } from "../declaration.ts";
import { SPINNER, sequence } from "./patterns.ts";

// Its only sign of work is a spinner at the head of the entry that is being written, which a long entry scrolls out of
// view. So no screen proves that it is idle.

export const cline: AgentDeclaration = {
  kind: "cline",
  label: "Cline",
  commands: ["cline"],
  packages: ["cline"],
  rules: [
    {
      state: "blocked",
      name: "a request has replaced the input box",
      screen: /^ Cline (?:needs permission|is asking a question)/,
      unless: [{ cursorVisible: true, beforeCursor: /^❯ / }],
    },
    { state: "working", name: "an entry has a spinner", above: sequence(/^ /, SPINNER, / /), beforeCursor: /^❯ / },
  ],
};
