import type { AgentDeclaration, Conditions } from "../declaration.ts";
import { completing } from "./patterns.ts";

// The input box has a `>` on its first row and `:::` on the others, with a visible cursor. The footer begins with
// "esc cancel" during a turn. Dialogs are framed, lie over the rest, and take the cursor.

const IN_BOX: Conditions = { cursorVisible: true, beforeCursor: /^ (?: {2}>| ! |:::) / };
const BUSY = /^ esc (?:cancel|clear queue|press again)/;

export const crush: AgentDeclaration = {
  kind: "crush",
  label: "Crush",
  commands: ["crush"],
  packages: ["@charmland/crush"],
  rules: [
    {
      state: "blocked",
      name: "a request for permission is open",
      screen: /│ +Permission Required|│ +Allow +Allow for Session/,
      unless: [IN_BOX],
      message: /│ +(Permission Required)/,
    },
    {
      state: "blocked",
      name: "a dialog is open",
      screen: /╰─{10}|\bInitialize\b.*\?|\binitialize now\?/,
      unless: [IN_BOX],
    },
    { state: "working", name: "the footer offers to cancel", screen: BUSY, lines: 6 },
    { state: "blocked", name: "a completion menu is open", ...IN_BOX, also: [{ beforeCursor: completing(/> /) }] },
    {
      state: "idle",
      name: "the input box has the cursor, and the footer does not offer to cancel",
      ...IN_BOX,
      below: /^ (?:tab focus chat|(?:\/ or )?ctrl\+p commands)/,
    },
  ],
  // The placeholder is not dim.
  draft: [{ beforeCursor: /^ (?: {2}>| ! |:::) +\S|^ :::/ }],
};
