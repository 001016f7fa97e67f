import { invalid } from "../../base/errors.ts";
import { requireCondition, type Waited } from "../../protocol/events.ts";
import { PANE_STATES } from "../../protocol/info.ts";
import type { Conditions } from "../../session/activity/wait.ts";
import { anyCursor, startCursor, waitForAny } from "../../session/activity/wait-any.ts";
import { readCursor } from "../../session/events/cursor.ts";
import { type ArgValues, arg, toMilliseconds } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";
import { checkGuards, closedWithPurpose, GUARDS, paneWithPurpose } from "../core/targets.ts";

const WAIT_ARGS = {
  paneId: arg.oneOrMorePaneIds({
    short: "p",
    required: true,
    greedy: true,
    unless: "panePurpose",
    help: "The pane to wait for, or several to wait for any of them",
  }),
  panePurpose: arg.oneOrMoreTexts({
    excludes: ["paneId"],
    help: "Choose each pane by its purpose, in place of its id",
  }),
  text: arg.text({ help: "Until a line of its screen or history holds this text" }),
  regex: arg.text({ help: "Until a line matches this JavaScript regular expression" }),
  exit: arg.flag({ help: "Until its program has ended" }),
  quiet: arg.duration({ help: "Until it has printed nothing for this long" }),
  state: arg.choices(PANE_STATES)({ help: "Until it is in one of these states" }),
  done: arg.flag({ help: "Until it has gone from working to idle, and nobody has looked at it" }),
  attention: arg.flag({ help: "Until it wants attention" }),
  since: arg.integer({ help: "Count only lines and changes of state after this mark" }),
  timeout: arg.duration({ help: "Give up after this long, with status 124" }),
  allSessions: arg.flag({ waives: "paneId", help: "Wait for any pane of any session, or any with this id or purpose" }),
  json: arg.flag({ short: "j", help: "Print JSON" }),
  ...GUARDS,
};

function conditionsOf(args: ArgValues<typeof WAIT_ARGS>): Conditions {
  const { text, regex, exit, quiet, state, done, attention, since, timeout } = args;
  requireCondition(args);
  const [quietMs, timeoutMs] = [quiet, timeout].map((time) => (time ? toMilliseconds(time) : undefined));
  return { text, regex, exit, quietMs, states: state, done, attention, since, timeoutMs };
}

function whatWasFound({ matched, exit_status, line, state }: Waited): string | undefined {
  if (matched === "exit") return exit_status?.toString();
  if (matched === "done") return matched;
  return matched === "quiet" ? undefined : (line ?? state);
}

export const wait = defineAction({
  name: "wait",
  summary: "Wait for a pane to print something, to go quiet, to exit or to reach a state.",
  internal: true,
  readOnly: true,
  args: WAIT_ARGS,
  run({ session, client, exchange }, args) {
    if (!exchange) throw invalid("Only a script can wait.");
    const paneIds =
      args.panePurpose?.map((purpose) => closedWithPurpose(session, purpose) ?? paneWithPurpose(session, purpose).id) ??
      args.paneId;
    for (const paneId of paneIds) checkGuards(session, client, { ...args, paneId, panePurpose: undefined });
    return waitForAny(session, startCursor(session, paneIds), conditionsOf(args), exchange);
  },
  resume: ({ session, exchange }, args, cursor) =>
    waitForAny(session, readCursor(anyCursor, cursor), conditionsOf(args), exchange),
  print(waited, { json, paneId, panePurpose, allSessions }) {
    if (json) return JSON.stringify(waited);
    const found = whatWasFound(waited);
    if (!allSessions && (panePurpose ?? paneId).length === 1) return found;
    return found === undefined ? waited.pane_id : `${waited.pane_id}\t${found}`;
  },
});
