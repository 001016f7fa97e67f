// Follows an agent from the opening of its pane until it can take a prompt, or needs an answer first.

import { UserError } from "../../base/errors.ts";
import type { Readiness } from "../../protocol/agents.ts";
import { activityOf } from "../activity/activity.ts";
import { markChanged } from "../changes.ts";
import { allPanes, isSelectable } from "../lookup.ts";
import { closePane } from "../panes/panes.ts";
import type { Pane, Session } from "../state.ts";
import { EVER, endRowOf, linesFrom } from "../text/lines.ts";
import { awaitRest, type RestWaiter } from "./rest.ts";

/** Agents draw their input box while they are still starting, and may then put a dialog over it. */
const STEADY_MS = 700;
const LAST_LINES = 5;

function lastLinesOf(session: Session, pane: Pane): string | undefined {
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  const lines = terminal ? linesFrom(terminal, endRowOf(terminal) - terminal.rows, EVER, { join: true }) : [];
  return (
    lines
      .flatMap(({ text }) => text || [])
      .slice(-LAST_LINES)
      .join("\n") || undefined
  );
}

export async function awaitStart(session: Session, pane: Pane, kind: string, waiter: RestWaiter): Promise<Readiness> {
  let failure: UserError | undefined;
  using cleanUp = new DisposableStack();
  cleanUp.defer(
    session.events.subscribe((event) => {
      if (event.type === "pane_exited" && event.pane === pane) failure = event.failure;
    }),
  );
  const state = await awaitRest(session, pane, waiter, STEADY_MS);
  if (state !== "exited") return { agent: kind, state, message: activityOf(session, pane).message };
  const isOpen = session.panes[pane.id] === pane;
  if (failure) {
    // It has nothing to show, but the session is not to end over this.
    if (isOpen && allPanes(session).some((other) => other !== pane && isSelectable(other))) closePane(session, pane);
    markChanged(session);
    throw failure;
  }
  const status = typeof pane.held === "object" && pane.held.status !== null ? ` with status ${pane.held.status}` : "";
  throw new UserError({
    code: "gone",
    message: `${kind} in pane ${pane.id} ended${status} before it was ready.`,
    hint: isOpen ? lastLinesOf(session, pane) : undefined,
  });
}
