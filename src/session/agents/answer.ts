// An agent's last answer: from its transcript, which has the text as the model wrote it, or else from its pane.

import { failed, UserError } from "../../base/errors.ts";
import type { LastTurn, ScreenAnswer } from "../../config/agents/answers.ts";
import { type AgentDeclaration, labelOf } from "../../config/agents/declaration.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import type { Answer } from "../../protocol/agents.ts";
import { activityOf } from "../activity/activity.ts";
import { terminalScreen } from "../focus/typing.ts";
import { requirePane } from "../lookup.ts";
import type { Pane, Session } from "../state.ts";
import { dump } from "../text/dump.ts";
import { readInSlices } from "../text/history-reader.ts";
import type { Work } from "../text/slices.ts";
import { agentOf } from "./agent-of.ts";
import { sleep } from "./rest.ts";

/** An agent shows its answer a moment before it has written it down. These are the waits between readings. */
const REREADS_MS = [50, 100, 250, 500, 1000];
const MAX_SCREEN_LINES = 20_000;
const LINES_PER_STEP = 50;
const NO_TURN: LastTurn = { text: "", promptedAt: 0 };

/** Undefined if there is no transcript to go by. A turn that was prompted before `since` reads as one with no answer. */
export async function readTranscript(session: Session, pane: Pane, since = 0): Promise<LastTurn | undefined> {
  const format = agentOf(session, pane)?.turns;
  const conversation = format && (await session.conversations.find(pane));
  if (!format || conversation?.transcript === undefined) return undefined;
  const turn = await session.files.readLastTurn(conversation.transcript, conversation.id, format);
  return turn && turn.promptedAt < since ? NO_TURN : turn;
}

/** The same, once an idle agent has had time to write its turn's end. */
export async function awaitTranscript(session: Session, pane: Pane, since = 0): Promise<LastTurn | undefined> {
  let turn = await readTranscript(session, pane, since);
  for (const wait of agentOf(session, pane)?.turns ? REREADS_MS : []) {
    if (turn?.ending || session.panes[pane.id] !== pane || activityOf(session, pane).state !== "idle") break;
    await sleep(session, wait);
    turn = await readTranscript(session, pane, since);
  }
  return turn;
}

function* answerIn(lines: readonly string[], { after, before }: ScreenAnswer): Work<string | undefined> {
  let end = before ? undefined : lines.length;
  for (let index = lines.length - 1; index >= 0; index--) {
    if (index % LINES_PER_STEP === 0) yield;
    if (end === undefined) end = before!.test(lines[index]!) ? index : undefined;
    else if (after.test(lines[index]!))
      return lines
        .slice(index + 1, end)
        .join("\n")
        .replace(/^\n+/, "")
        .trimEnd();
  }
  return undefined;
}

/** Undefined unless the prompt is still there, since only then is the answer whole. */
async function readScreen(session: Session, pane: Pane, bounds: ScreenAnswer): Promise<string | undefined> {
  const { terminal } = terminalScreen(session, pane);
  return readInSlices(session.scheduler.slicer, terminal, function* (text) {
    let all = "";
    yield* dump(text, { join: true, lines: MAX_SCREEN_LINES }, (piece) => {
      all += piece;
    });
    return yield* answerIn(all.split("\n"), bounds);
  });
}

function whyNotWhole(session: Session, pane: Pane, turn: LastTurn | undefined): UserError | undefined {
  const { state } = activityOf(session, pane);
  const hint = "--partial gives what it has said so far.";
  if (state === "working" || state === "blocked" || (state !== "idle" && !turn?.ending)) {
    const message = `The agent in pane ${pane.id} is ${stateText(session, pane)}, so its answer may not be whole.`;
    return new UserError({ code: "conflict", message, hint });
  }
  if (turn?.error !== undefined)
    return failed(`The last turn in pane ${pane.id} failed: ${cleanLabel(turn.error)}`, hint);
  if (turn && turn.ending !== "finished")
    return failed(`The last turn in pane ${pane.id} stopped before its end.`, hint);
  return undefined;
}

export function stateText(session: Session, pane: Pane): string {
  const { state, message } = activityOf(session, pane);
  return `${state === "unknown" ? "in an unknown state" : state}${message ? ` (${message})` : ""}`;
}

export async function lastAnswer(
  session: Session,
  pane: Pane,
  agent: AgentDeclaration,
  mayBePartial: boolean,
): Promise<Answer> {
  const turn = await awaitTranscript(session, pane);
  const stillOpen = (): Pane => requirePane(session, pane.id);
  const text = turn?.text ?? (agent.screenAnswer && (await readScreen(session, stillOpen(), agent.screenAnswer)));
  const refusal = whyNotWhole(session, stillOpen(), turn);
  if (refusal && !mayBePartial) throw refusal;
  if (text !== undefined) return { pane_id: pane.id, text, complete: !refusal, source: turn ? "transcript" : "screen" };
  const message =
    (agent.turns ?? agent.screenAnswer)
      ? `No whole answer of ${labelOf(agent)} in pane ${pane.id} can be found. It may not have been prompted yet.`
      : `The declaration of ${labelOf(agent)} does not say how to read its answers.`;
  throw failed(message, `girih action dump-screen --full --pane-id ${pane.id} gives what the pane has.`);
}
