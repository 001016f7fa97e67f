// Finds what a blocked agent is asking.

import type { AgentRule } from "../../config/agents/declaration.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";

const MAX_LENGTH = 200;
/** A question is looked for among this many of the last rows that have text. */
const REACH = 24;
/** A question that does not fit its row is followed back over this many more. */
const MAX_WRAPPED_ROWS = 3;
const BORDERS = /[\u2500-\u259f]/g;
const CHOICE = /^(?:[^\p{L}\p{N}]+\s)?\d+[.)]\s/u;
/** The row up to its first question mark that ends a word. */
const QUESTION = /^.*?[^\s?][?？](?=\s|$)/u;

function tidy(text: string): string {
  return text.replace(BORDERS, " ").replace(/\s+/g, " ").trim();
}

function lastQuestion(screen: string): string | undefined {
  const rows = screen.split("\n").map(tidy);
  let left = REACH;
  for (let index = rows.length - 1; index >= 0 && left > 0; index--) {
    const row = rows[index]!;
    if (row) left--;
    let question = CHOICE.test(row) || !/[?？]/.test(row) ? undefined : QUESTION.exec(row)?.[0];
    if (!question) continue;
    for (const before of rows.slice(Math.max(0, index - MAX_WRAPPED_ROWS), index).reverse()) {
      if (!before || /^\P{L}*\p{Lu}/u.test(question)) break;
      question = `${before} ${question}`;
    }
    return question;
  }
  return undefined;
}

/** What the rule's own pattern finds. A blocked agent's falls back on the last question on the screen. */
export function messageOf(rule: Pick<AgentRule, "state" | "message">, screen: () => string): string | undefined {
  const match = rule.message && [...rule.message[Symbol.matchAll](screen())].at(-1);
  const text = (match && tidy(match[1] ?? match[0]!)) || (rule.state === "blocked" && lastQuestion(screen()));
  if (!text) return undefined;
  const characters = [...cleanLabel(text)];
  return characters.length > MAX_LENGTH ? `${characters.slice(0, MAX_LENGTH - 1).join("")}…` : characters.join("");
}
