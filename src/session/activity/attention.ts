import { printable } from "../../base/printable.ts";
import { REPORTED_STATES, type ReportedState } from "../../protocol/info.ts";
import { needOf } from "../../protocol/needs.ts";
import { markChanged } from "../changes.ts";
import { focusedPane, layerOrder } from "../focus/focus.ts";
import { allPanesOf, floatingPanes, isSelectable, tiledPanes } from "../lookup.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { activityOf } from "./activity.ts";
import { isDone } from "./done.ts";

const BY_URGENCY: readonly ReportedState[] = ["blocked", "working", "idle"];

/** What a title or a tab shows beside its name. */
export interface Badges {
  state?: ReportedState;
  done?: boolean;
  attention?: boolean;
}

/** The word for a state in a tab or a list. What needs the user comes before work that goes on. */
export function stateLabel({ state, done }: Badges): string | undefined {
  return done && state !== "blocked" ? "done" : state;
}

export function askForAttention(session: Session, pane: Pane, cause: "bell" | "notification"): void {
  if (pane.attention && (pane.attentionCause === cause || cause === "bell")) return;
  pane.attention = true;
  pane.attentionCause = cause;
  markChanged(session);
}

/** Only a state that a program has stated, or a rule has recognised, is shown: shells and editors get no badge. */
function shownState({ activity, signals }: Pane): ReportedState | undefined {
  if (!activity || activity.source === "prompt" || activity.source === "process") return undefined;
  if (activity.source === "progress" && activity.state === "idle" && signals?.progress?.fromShell) return undefined;
  return REPORTED_STATES.find((state) => state === activity.state);
}

/** A bell shows no badge on a focused pane, nor on any pane if `visual_bell` is off. */
function showsAttention(session: Session, pane: Pane): boolean {
  if (!pane.attention) return false;
  if (pane.attentionCause === "notification") return true;
  return session.config.options.visual_bell && !session.clients.some((each) => focusedPane(session, each) === pane);
}

export function paneBadges(session: Session, pane: Pane): Badges {
  const attention = pane.bell !== undefined || showsAttention(session, pane);
  return { state: shownState(pane), done: isDone(session, pane), attention };
}

export function titleBadges(session: Session, pane: Pane): string {
  const state = isDone(session, pane) ? "done" : shownState(pane);
  const message = pane.activity?.message ? `: ${printable(pane.activity.message)}` : "";
  return (state ? ` [${state}${message}]` : "") + (pane.bell || showsAttention(session, pane) ? " [!]" : "");
}

export function tabBadges(session: Session, tab: Tab): Badges {
  const panes = allPanesOf(session, tab);
  const states = panes.map(shownState);
  return {
    state: BY_URGENCY.find((state) => states.includes(state)),
    done: panes.some((pane) => isDone(session, pane)),
    attention: panes.some((pane) => showsAttention(session, pane)),
  };
}

/** By tab, and in each in the order in which the focus steps through them. */
export function focusablePanes(session: Session): Pane[] {
  return session.tabs.flatMap((tab) =>
    [tiledPanes(session, tab), floatingPanes(session, tab)].flatMap((layer) => {
      const member = layer.find(isSelectable);
      return member ? layerOrder(session, member) : [];
    }),
  );
}

/** The panes in sight and the popups that come after a client's focus, and those before it: by tab, and then oldest first. */
export function panesAroundFocus(session: Session, client: Client): { later: Pane[]; earlier: Pane[] } {
  const all = session.tabs.flatMap((tab) =>
    allPanesOf(session, tab).filter((pane) => pane.selectable && (!pane.hidden || pane.popup)),
  );
  const focused = focusedPane(session, client);
  const at = focused ? all.indexOf(focused) : -1;
  return { later: all.slice(at + 1), earlier: all.slice(0, Math.max(0, at)) };
}

export function needsUser(session: Session, pane: Pane): boolean {
  const { state } = activityOf(session, pane);
  return needOf({ state, done: isDone(session, pane), attention: pane.attention }) !== undefined;
}
