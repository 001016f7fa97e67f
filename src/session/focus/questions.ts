import type { ActionCall } from "../../protocol/action-call.ts";
import type { Client } from "../state.ts";

export interface Answer {
  key: string;
  label: string;
  calls: readonly ActionCall[];
}

/** A question as the bars show it. */
export interface Asked {
  text: string;
  answers: readonly Answer[];
}

const [CONFIRM, DENY] = [{ name: "confirm" }, { name: "deny" }];
const CANCEL: Answer = { key: "Esc", label: "cancel", calls: [DENY] };
const CLOSE_ANSWERS: readonly Answer[] = [{ key: "y", label: "close", calls: [CONFIRM] }, CANCEL];
export const QUIT_ANSWERS: readonly Answer[] = [
  { key: "y", label: "quit", calls: [CONFIRM] },
  { key: "d", label: "detach", calls: [DENY, { name: "detach" }] },
  CANCEL,
];

export function askedOf({ question }: Client): Asked | undefined {
  return question && { text: question.text, answers: question.confirm.name === "quit" ? QUIT_ANSWERS : CLOSE_ANSWERS };
}
