import { type QueriedSession, querySessions } from "../../directory/query.ts";
import { focusablePanes, paneMarks } from "../../session/activity/attention.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { askedOf } from "../../session/focus/questions.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { tabOf } from "../../session/lookup.ts";
import { isFitted } from "../../session/mobile/fit.ts";
import type { MobileView } from "../../session/mobile/mobile.ts";
import { waysToPan } from "../../session/mobile/view.ts";
import type { Client, Session } from "../../session/state.ts";
import { paneTitle, tabName } from "../../session/view/titles.ts";
import type { MobileInfo } from "../api/view.ts";
import { otherNames, POLL_MS, timersOf } from "./other-sessions.ts";

type Sessions = MobileInfo["otherSessions"];

/** It has an entry for each client whose list of sessions is open. */
const surveys = new WeakMap<Client, { sessions: Sessions }>();

function summarize({ name, panes }: QueriedSession): NonNullable<Sessions>[number] {
  const state = panes.some((pane) => pane.state === "blocked") ? "blocked" : undefined;
  return { name, state, attention: panes.some(({ attention }) => attention) };
}

function followOtherSessions(session: Session, client: Client): { sessions: Sessions } {
  const survey: { sessions: Sessions } = { sessions: undefined };
  const ask = async (): Promise<void> => {
    const found = await querySessions(await otherNames(session), timersOf(session));
    const sessions = found.map(summarize);
    if (!Bun.deepEquals(sessions, survey.sessions)) markChanged(session);
    survey.sessions = sessions;
  };
  const poll = (): void => {
    if (client.mobile?.menu !== "sessions" || !session.clients.includes(client)) return void surveys.delete(client);
    // A failure leaves the list as it was until the next round.
    const again = (): unknown => session.scheduler.after(POLL_MS, poll);
    ask().then(again, again);
  };
  poll();
  return survey;
}

export function mobileInfo(session: Session, client: Client, mobile: MobileView, arrangement: Arrangement): MobileInfo {
  const focused = focusedPane(session, client);
  const { menu, sticky } = mobile;
  const survey =
    menu === "sessions" ? surveys.getOrInsertComputed(client, () => followOtherSessions(session, client)) : undefined;
  return {
    menu,
    sticky,
    question: askedOf(client),
    isFitted: isFitted(session, client),
    waysToPan: waysToPan(arrangement),
    panes: focusablePanes(session).map((pane) => ({
      id: pane.id,
      title: paneTitle(session, pane),
      tabName: tabName(tabOf(session, pane)),
      isFocused: pane === focused,
      ...paneMarks(session, pane),
    })),
    otherSessions: survey?.sessions,
  };
}
