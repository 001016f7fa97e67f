import { invalid } from "../../base/errors.ts";
import { requireCondition } from "../../protocol/events.ts";
import { PANE_STATES } from "../../protocol/info.ts";
import { type Conditions, waitCursor, waitFor } from "../../session/activity/wait.ts";
import { readCursor } from "../../session/events/cursor.ts";
import { type ArgValues, arg, toMilliseconds } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";

const WAIT_ARGS = {
  paneId: arg.paneId({ short: "p", required: true, help: "The pane to wait for" }),
  text: arg.text({ help: "Until a line of its screen or history holds this text" }),
  regex: arg.text({ help: "Until a line matches this JavaScript regular expression" }),
  exit: arg.flag({ help: "Until its program has ended" }),
  quiet: arg.duration({ help: "Until it has printed nothing for this long" }),
  state: arg.choices(PANE_STATES)({ help: "Until it is in one of these states" }),
  attention: arg.flag({ help: "Until it wants attention" }),
  since: arg.integer({ help: "Count only lines and changes of state after this mark" }),
  timeout: arg.duration({ help: "Give up after this long, with status 124" }),
  allSessions: arg.flag({ waives: "paneId", help: "Wait for any pane of any session, or any with this id or purpose" }),
  json: arg.flag({ short: "j", help: "Print JSON" }),
};

function conditionsOf(args: ArgValues<typeof WAIT_ARGS>): Conditions {
  const { text, regex, exit, quiet, state, attention, since, timeout } = args;
  requireCondition(args);
  const [quietMs, timeoutMs] = [quiet, timeout].map((time) => (time ? toMilliseconds(time) : undefined));
  return { text, regex, exit, quietMs, states: state, attention, since, timeoutMs };
}

export const wait = defineAction({
  name: "wait",
  summary: "Wait for a pane to print something, to go quiet, to exit or to reach a state.",
  internal: true,
  readOnly: true,
  takesClosedPane: true,
  args: WAIT_ARGS,
  run({ session, exchange }, args) {
    if (!exchange) throw invalid("Only a script can wait.");
    return waitFor(session, { paneId: args.paneId, startMark: session.mark }, conditionsOf(args), exchange);
  },
  resume: ({ session, exchange }, args, cursor) =>
    waitFor(session, readCursor(waitCursor, cursor), conditionsOf(args), exchange),
  print(waited, { json }) {
    if (json) return JSON.stringify(waited);
    if (waited.matched === "exit") return waited.exit_status?.toString();
    return waited.matched === "quiet" ? undefined : (waited.line ?? waited.state);
  },
});
