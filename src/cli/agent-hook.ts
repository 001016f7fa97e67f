// `girih agent hook`. An agent waits for its hooks and acts on their output, so this is quick, silent and never fails.

import { isatty } from "node:tty";
import { within } from "../base/timeout.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { ReportedState } from "../protocol/info.ts";
import { findTarget } from "./find-session.ts";
import { correctOwnPane } from "./own-pane.ts";

const TIMEOUT_MS = 2000;

/** Empty if the input is not a JSON object, so that the state is still reported. */
async function readEvent(): Promise<Record<string, unknown>> {
  try {
    return isatty(0) ? {} : { ...(await Bun.stdin.json()) };
  } catch {
    return {};
  }
}

async function report(state: ReportedState | undefined): Promise<void> {
  const { session_id: id, transcript_path: transcript } = await readEvent();
  const isByConversation = await correctOwnPane(typeof id === "string" ? id : undefined);
  if (!process.env.ZELLIJ_SESSION_NAME) return;
  const calls: ActionCall[] = [];
  // A pane that was found by its conversation would only be told what it had guessed, as if that were proof.
  if (typeof id === "string" && !isByConversation)
    calls.push({
      name: "agent-report-conversation",
      args: { id, ...(typeof transcript === "string" && transcript && { transcript }) },
    });
  if (state) calls.push({ name: "set-pane-state", args: { state } });
  const target = await findTarget(undefined);
  for (const call of calls) await target((link, caller) => link.request(call, caller)).catch(() => {});
}

export async function runHook(state: ReportedState | undefined): Promise<void> {
  if (process.env.GIRIH) await within(report(state), TIMEOUT_MS).catch(() => {});
}
