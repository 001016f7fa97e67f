// Keeps a mistake from destroying work: a person is asked before a program dies, and a script's close does not follow
// a person's focus to another pane. Actions call these before they change anything.

import { UserError } from "../../base/errors.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { tabOf } from "../../session/lookup.ts";
import { programsIn } from "../../session/panes/jobs.ts";
import type { Pane, Session, Tab } from "../../session/state.ts";
import type { Context } from "./define.ts";
import { GUARDS, type Selectors } from "./targets.ts";

const MOST_NAMED = 3;

/** Stops an action until the person has said yes. `dispatch` asks, and then runs it again on `target`. */
export class Unconfirmed extends Error {
  constructor(
    question: string,
    readonly target: Pick<Selectors, "paneId" | "tabId">,
  ) {
    super(question);
  }
}

/** A sentence that names the programs in some panes, if there are any. */
export function stillRunning(session: Session, panes: readonly Pane[]): string | undefined {
  const names = [...new Set(panes.flatMap((pane) => programsIn(session, pane)))];
  if (names.length === 0) return undefined;
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return `Still running: ${cleanLabel(names.slice(0, MOST_NAMED).join(", "))}${more}.`;
}

/** Hidden panes outlive their tab, but not the last pane that is in sight, which takes the session with it. */
function endingWith(session: Session, panes: readonly Pane[]): readonly Pane[] {
  const all = Object.values(session.panes);
  const closing = new Set(panes);
  return all.every((pane) => closing.has(pane) || pane.hidden || !pane.selectable) ? all : panes;
}

export function confirmClosing(
  { session, client, mayAsk }: Context,
  panes: readonly Pane[],
  question: string,
  target: Unconfirmed["target"] = {},
): void {
  if (!mayAsk || !client.config.options.confirm_close) return;
  const running = stillRunning(session, endingWith(session, panes));
  if (running) throw new Unconfirmed(`${running} ${question}`, target);
}

/** Runs a change, and notes who has moved the focus, if it does. Keys, clicks and plugins move it for a person. */
export function trackingFocus<Result>(
  { session, client, caller }: Context,
  change: () => Result,
  isMove = false,
): Result {
  const focus = (): Pane | undefined => (session.tabs.length > 0 ? focusedPane(session, client) : undefined);
  const before = focus();
  const result = change();
  const [pane, { view }] = [focus(), client];
  if (!pane || (pane === before && !isMove)) return result;
  if (!caller) view.chosen = { paneId: pane.id };
  else if (view.chosen && caller.paneId !== undefined) {
    const { paneId } = view.chosen;
    const hasFallenBack = before !== undefined && !(before.id in session.panes);
    view.chosen = { paneId, overriddenBy: caller.paneId, wasRevisited: pane.id === paneId && !hasFallenBack };
  }
  return result;
}

/** Refuses to destroy the focused pane or tab for a script in another, if it has the focus because a person went there. */
export function refuseStrayTarget({ session, client, caller }: Context, args: object, target: Pane | Tab): void {
  const own = caller?.paneId;
  const { chosen } = client.view;
  if (own === undefined || !chosen || chosen.paneId === own) return;
  const holds = (pane: Pane | undefined): boolean => !!pane && (target === pane || target === tabOf(session, pane));
  if (chosen.overriddenBy === own && (chosen.wasRevisited || !holds(session.panes[chosen.paneId]))) return;
  if (["paneId", "tabId", ...Object.keys(GUARDS)].some((name) => name in args)) return;
  if (holds(session.panes[own])) return;
  const kind = "tabId" in target ? "pane" : "tab";
  throw new UserError({
    code: "conflict",
    message: `Someone has moved the focus from this script's ${kind} to ${kind} ${target.id}. Nothing was done.`,
    hint: kind === "pane" ? 'Name the pane, as in --pane-id "$ZELLIJ_PANE_ID".' : "Name the tab, or go to it first.",
  });
}
