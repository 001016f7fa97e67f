import type { StateRule } from "./rules.ts";

export interface BundledRule extends StateRule {
  /** Where its text comes from. */
  checkedAgainst: string;
}

type Signs = Pick<StateRule, "state" | "screen" | "title"> & { lines?: number };

function agent(command: RegExp, checkedAgainst: string, signs: readonly Signs[]): BundledRule[] {
  return signs.map((sign) => ({ lines: 20, ...sign, command, checkedAgainst }));
}

/** Tried after the user's. JavaScript's own engine runs these, so none may have a repetition inside another. */
export const BUNDLED_RULES: readonly BundledRule[] = [
  ...agent(/^claude$/, "the vendor's published source, 2.0.76; no real screen", [
    { state: "blocked", screen: /(?:Do you want to|Would you like to proceed)[\s\S]{0,2000}❯ \d\. /, lines: 30 },
    { state: "working", screen: /esc to interrupt/ },
    // The title has this sign during work too, so the rule above must come first.
    { state: "idle", title: /^✳ / },
  ]),
  ...agent(/^codex$/, "the screen snapshots in the vendor's source; no real screen", [
    { state: "blocked", screen: /Press enter to confirm or esc to cancel/, lines: 3 },
    { state: "working", screen: /\ds • esc to interrupt\)/ },
    { state: "idle", screen: /^› Ask Codex to do anything|\d% context left/, lines: 5 },
  ]),
  ...agent(/^gemini$/, "the vendor's source; no real screen", [
    { state: "blocked", title: /^✋ +Action Required/ },
    { state: "working", title: /^✦ / },
    { state: "idle", title: /^◇ +Ready/ },
  ]),
  ...agent(/^opencode$/, "the vendor's source; no real screen", [
    { state: "blocked", screen: /Allow once +Allow always +Reject/, lines: 8 },
    { state: "working", screen: /esc (?:again to )?interrupt/, lines: 5 },
    { state: "idle", screen: /ctrl\+p commands/, lines: 5 },
  ]),
  ...agent(/^aider$/, "the vendor's source; no real screen", [
    { state: "blocked", screen: /\(Y\)es\/\(N\)o.{0,60} \[\w+\]:$/, lines: 1 },
    { state: "idle", screen: /^[a-z -]{0,30}>$/, lines: 1 },
  ]),
];
