import { EXIT_STATUS, invalid, UserError } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import { integer, record, text as textShape } from "../../base/shape.ts";
import { commandsOf } from "../../config/agents/declaration.ts";
import { requireAgent } from "../../config/agents/lookup.ts";
import type { AgentInfo, Outcome, Prompted, Readiness } from "../../protocol/agents.ts";
import { lastAnswer } from "../../session/agents/answer.ts";
import type { RestWaiter } from "../../session/agents/rest.ts";
import { awaitStart } from "../../session/agents/start.ts";
import { asPrompt, type Prompter, promptCursor, requireAgentIn, Turn } from "../../session/agents/turn.ts";
import { markChanged } from "../../session/changes.ts";
import { readCursor } from "../../session/events/cursor.ts";
import { requirePane } from "../../session/lookup.ts";
import { inspectPanes } from "../../session/view/describe.ts";
import { type ArgValues, arg, toMilliseconds } from "../core/arg.ts";
import type { Opened } from "../core/blocking.ts";
import { contextAfterWait, REQUIRED_PANE } from "../core/common.ts";
import { type Context, defineAction, type Exchange } from "../core/define.ts";
import { PLACE_ARGS } from "../core/placement.ts";
import { trackingFocus } from "../core/safeguards.ts";
import { alignedTable, cellText, json } from "../core/table.ts";
import { givenText, TEXT_ARGS } from "../core/text-args.ts";
import { newPane, newTab } from "./opening.ts";

const USUAL_START_TIMEOUT = "60s";
/** The exit status for a turn that has stopped at a question. */
const BLOCKED_STATUS = 6;
const asJson = arg.flag({ short: "j", help: "Print JSON" });

function exchangeOf({ exchange }: Context): Exchange {
  if (exchange) return exchange;
  throw invalid("Only a script can wait for an agent.");
}

/** `what` says what has not happened in time. */
function waiterFor({ signal, resumed }: Exchange, timeout: string | undefined, what: () => string): RestWaiter {
  const timeoutMs = timeout === undefined ? undefined : toMilliseconds(timeout);
  return {
    signal,
    deadline: timeoutMs === undefined ? undefined : performance.now() + timeoutMs - (resumed?.elapsedMs ?? 0),
    timedOut: () => new UserError({ code: "timeout", message: `After ${(timeoutMs ?? 0) / 1000} s, ${what()}.` }),
  };
}

function ageOf(seconds: number | null): string | undefined {
  if (seconds === null) return undefined;
  if (seconds < 60) return `${seconds}s`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)}m` : `${Math.floor(seconds / 3600)}h`;
}

export const agentList = defineAction({
  name: "agent-list",
  summary: "List the panes that run a known agent or have reported a state.",
  internal: true,
  readOnly: true,
  args: { allSessions: arg.flag({ help: "List those of every running session" }), json: asJson },
  async run({ session }): Promise<AgentInfo[]> {
    await session.agents.all();
    return inspectPanes(session)
      .filter(
        ({ id, is_plugin, agent }) =>
          !is_plugin && (agent !== null || session.panes[`terminal_${id}`]?.signals?.report),
      )
      .map((pane) => {
        const stateMs = pane.state_since === null ? null : Math.max(0, Date.now() - Date.parse(pane.state_since));
        const state_seconds = stateMs === null ? null : Math.floor(stateMs / 1000);
        return { ...pane, session: session.name, pane_id: `terminal_${pane.id}`, state_seconds };
      });
  },
  print(agents, args) {
    if (args.json) return json(agents);
    return alignedTable<AgentInfo>(agents, {
      SESSION: (pane) => pane.session,
      TAB: (pane) => pane.tab_name,
      PANE: (pane) => pane.pane_id,
      AGENT: (pane) => pane.agent,
      STATE: (pane) => (pane.done ? "done" : pane.state),
      FOR: (pane) => ageOf(pane.state_seconds),
      BRANCH: (pane) => pane.git_branch,
      PURPOSE: (pane) => pane.purpose,
      MESSAGE: (pane) => pane.state_message,
    });
  },
});

/** What opens a pane within a tab, and so means nothing for a new one. */
const NOT_WITH_NEW_TAB = Object.keys(PLACE_ARGS).filter(
  (name) => !["name", "purpose", "cwd", "noFocus", "json"].includes(name),
);

const START_ARGS = {
  kind: arg.text({ positional: true, required: true, help: "The kind of agent, as its declaration names it" }),
  ...PLACE_ARGS,
  newTab: arg.flag({ excludes: NOT_WITH_NEW_TAB, help: "Open it in a new tab, which --name then names" }),
  env: arg.variables({ help: "Set a variable for the agent; repeat the flag for each" }),
  timeout: arg.duration({ help: `Give up after this long, with status 124 (${USUAL_START_TIMEOUT})` }),
  json: asJson,
  args: { ...arg.command({ help: "Arguments for the agent" }), placeholder: "ARGS" },
};

type StartCursor = Omit<Opened, "exit_status">;
const startCursor = record<StartCursor>({ tab_id: integer, pane_id: textShape, uid: textShape });

async function started(
  context: Context,
  args: ArgValues<typeof START_ARGS>,
  opened: StartCursor,
): Promise<StartCursor & Readiness> {
  const { session } = context;
  const waiter = waiterFor(
    exchangeOf(context),
    args.timeout ?? USUAL_START_TIMEOUT,
    () => `${args.kind} in pane ${opened.pane_id} is neither ready nor blocked. The pane stays open`,
  );
  return { ...opened, ...(await awaitStart(session, requirePane(session, opened.pane_id), args.kind, waiter)) };
}

export const agentStart = defineAction({
  name: "agent-start",
  summary: "Start an agent in a new pane, wait until it is ready or blocked, and print the pane's id.",
  internal: true,
  args: START_ARGS,
  async run(given, args) {
    const exchange = exchangeOf(given);
    const agent = requireAgent(await given.session.agents.all(), args.kind);
    const context = contextAfterWait(given);
    const command = [commandsOf(agent)[0]!, ...(args.args ?? [])];
    const opening = trackingFocus(context, () => (args.newTab ? newTab : newPane).run(context, { ...args, command }));
    const opened = opening as StartCursor;
    markChanged(context.session);
    exchange.setCursor(opened);
    return started(context, args, opened);
  },
  async resume(context, args, cursor) {
    await context.session.agents.all();
    return started(context, args, readCursor(startCursor, cursor));
  },
  print: (result, args) => (args.json ? JSON.stringify(result) : result.pane_id),
  note: ({ pane_id, state, message }, args) =>
    state === "blocked" && !args.json
      ? `The agent in pane ${pane_id} is blocked${message ? `: ${cellText(message)}` : "."}`
      : undefined,
});

const PROMPT_ARGS = {
  ...TEXT_ARGS,
  ...REQUIRED_PANE,
  wait: arg.flag({ short: "w", help: "Wait until the turn ends or the agent is blocked" }),
  timeout: arg.duration({ needs: ["wait"], help: "Stop waiting after this long, with status 124" }),
  json: asJson,
};

const OUTCOME_STATUS: Readonly<Record<Outcome, number>> = {
  started: 0,
  finished: 0,
  idle: 0,
  failed: EXIT_STATUS.failed,
  interrupted: EXIT_STATUS.failed,
  exited: EXIT_STATUS.gone,
  blocked: BLOCKED_STATUS,
};

function prompterFor(exchange: Exchange, paneId: string, timeout: string | undefined): Prompter {
  const waiter = waiterFor(exchange, timeout, () => `the turn in pane ${paneId} has not ended. It goes on`);
  return { ...waiter, setCursor: exchange.setCursor, dropCursor: exchange.dropCursor };
}

export const agentPrompt = defineAction({
  name: "agent-prompt",
  summary: "Give an idle agent a prompt, and confirm that its turn has begun.",
  internal: true,
  target: "pane",
  args: PROMPT_ARGS,
  async run(context, args): Promise<Prompted> {
    const { session, pane } = context;
    const text = asPrompt(givenText(context, args));
    const prompter = prompterFor(exchangeOf(context), pane.id, args.timeout);
    if (!session.agents.isLoaded) await session.agents.all();
    const turn = await Turn.begin(session, requirePane(session, pane.id), text, prompter);
    return args.wait ? turn.end() : turn.started;
  },
  async resume({ session, exchange }, args, given): Promise<Prompted> {
    const cursor = readCursor(promptCursor, given);
    await session.agents.all();
    const pane = session.panes[cursor.paneId];
    if (!pane)
      throw new UserError({ code: "gone", message: `Pane ${cursor.paneId} has closed since it was prompted.` });
    const turn = await Turn.resume(session, pane, cursor, prompterFor(exchange, pane.id, args.timeout));
    return args.wait ? turn.end() : turn.started;
  },
  print(result, args) {
    if (args.json) return JSON.stringify(result);
    if (!args.wait && result.outcome === "started") return undefined;
    return result.message === null ? result.outcome : `${result.outcome}\t${cellText(result.message)}`;
  },
  status: ({ outcome }) => OUTCOME_STATUS[outcome],
});

export const agentRead = defineAction({
  name: "agent-read",
  summary: "Print the whole of an agent's last answer.",
  internal: true,
  readOnly: true,
  target: "pane",
  args: {
    ...REQUIRED_PANE,
    partial: arg.flag({ help: "Print what there is, even if the turn is under way, has failed or was interrupted" }),
    json: asJson,
  },
  async run({ session, pane }, { partial }) {
    await session.agents.all();
    return lastAnswer(session, pane, requireAgentIn(session, requirePane(session, pane.id)), partial === true);
  },
  // A model's text must not steer the terminal that it is printed in.
  print: (answer, args) =>
    args.json ? JSON.stringify(answer) : answer.text.replace(/[^\n\t]+/g, (part) => printable(part, "")),
});
