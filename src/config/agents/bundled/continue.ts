import type { AgentDeclaration } from "../declaration.ts";
import { END, sequence } from "./patterns.ts";

// The cursor is hidden and always at the bottom. The screen ends with a framed box and a footer. The box is the input
// box if it begins with `●`, and a dialog otherwise. An answer's rows are indented, so prose cannot imitate it.

const INPUT_BOX = /^╭.*\n│ ●.*(?:\n│.*)*\n╰.*/;
const TO_END = sequence(/(?:\n(?: .*)?)*/, END);

export const continueCli: AgentDeclaration = {
  kind: "cn",
  label: "Continue CLI",
  commands: ["cn"],
  packages: ["@continuedev/cli"],
  // It never turns bracketed paste on.
  lineInput: true,
  rules: [
    {
      state: "working",
      name: "a spinner is above the input box",
      screen: sequence(/^ [⠀-⣿].*\n(?: .*\n){0,3}/, INPUT_BOX, TO_END),
    },
    {
      state: "idle",
      name: "only the footer is under the input box, and no spinner above it",
      screen: sequence(/(?:\n|^ Interrupted by user.*(?:\n .*)?)\n/, INPUT_BOX, /\n.*◉ Continue.*(?:\n .*)?/, END),
    },
    {
      state: "blocked",
      name: "a completion menu is open",
      screen: sequence(INPUT_BOX, /(?:\n(?: .*)?)*\n {2}↑\/↓ to nav.*/, TO_END),
    },
    {
      state: "blocked",
      name: "a dialog has replaced the input box",
      screen: sequence(/^│.*\n╰.*/, TO_END),
      unless: [{ screen: sequence(INPUT_BOX, TO_END) }],
    },
    // It would otherwise count as a plain program, and so as working.
    { state: "unknown", name: "the input box is not drawn whole", cursorVisible: false },
  ],
  draft: [{ screen: sequence(/^╭.*\n│ ● ?[^▋ ].*(?:\n│.*)*\n╰.*/, TO_END) }],
};
