import { clientsOf, groupOf } from "../../lookup.ts";
import type { Link, TmuxClient, TmuxSession } from "../../model.ts";
import {
  listOf,
  markedOf,
  ofSession,
  paneText,
  type Subject,
  seconds,
  type Variables,
  variablesOf,
} from "./variable.ts";

const ofGroup = variablesOf(({ server, session }) =>
  session?.group === undefined ? undefined : groupOf(server, session),
);

function clientsOfAll(sessions: readonly TmuxSession[], { server }: Subject): TmuxClient[] {
  return [...server.clients].filter(({ session }) => session && sessions.includes(session));
}

export function alertMarks({ activity, bell, silence }: Link["alerts"]): string {
  return (activity ? "#" : "") + (bell ? "!" : "") + (silence ? "~" : "");
}

function hasAlert({ links }: TmuxSession, kind: keyof Link["alerts"]): boolean {
  return links.some(({ alerts }) => alerts[kind]);
}

export const SESSION_VARIABLES: Variables = {
  active_window_index: ofSession("The index of the session's current window", ({ current }) => current?.index),
  last_window_index: ofSession("The highest index in the session", ({ links }) => links.at(-1)?.index),
  session_active: ofSession(
    "1 if it is the client's session",
    (session, { client }) => client?.session && client.session === session,
  ),
  session_activity: ofSession("When the session was last used", ({ activeAt }) => seconds(activeAt)),
  session_activity_flag: ofSession("1 if a window has an activity alert", (session) => hasAlert(session, "activity")),
  session_alert: ofSession("The marks of all the session's alerts, each once", ({ links }) =>
    [...new Set(links.flatMap(({ alerts }) => [...alertMarks(alerts)]))].join(""),
  ),
  session_alerts: ofSession("The index and the marks of each window that has an alert", ({ links }) =>
    links
      .filter(({ alerts }) => alertMarks(alerts))
      .map(({ index, alerts }) => index + alertMarks(alerts))
      .join(","),
  ),
  session_attached: ofSession(
    "How many clients are attached",
    (session, { server }) => clientsOf(server, session).length,
  ),
  session_attached_list: ofSession("The names of the attached clients", (session, { server }) =>
    listOf(clientsOf(server, session)),
  ),
  session_bell_flag: ofSession("1 if a window has a bell alert", (session) => hasAlert(session, "bell")),
  session_created: ofSession("When the session was made", ({ createdAt }) => seconds(createdAt)),
  session_group: paneText(ofSession("The name of the session's group", ({ group }) => group)),
  session_group_attached: ofGroup(
    "How many clients are attached to the group's sessions",
    (group, subject) => clientsOfAll(group, subject).length,
  ),
  session_group_attached_list: ofGroup("The names of the clients of the group's sessions", (group, subject) =>
    listOf(clientsOfAll(group, subject)),
  ),
  session_group_list: paneText(ofGroup("The names of the group's sessions", listOf)),
  session_group_many_attached: ofGroup(
    "1 if the group's sessions have several clients",
    (group, subject) => clientsOfAll(group, subject).length > 1,
  ),
  session_group_size: ofGroup("How many sessions the group has", (group) => group.length),
  session_grouped: ofSession("1 if the session is in a group", ({ group }) => group !== undefined),
  session_id: ofSession("The session's id, such as `$1`", ({ id }) => `$${id}`),
  session_last_attached: ofSession("When a client last attached", ({ attachedAt }) => seconds(attachedAt)),
  session_many_attached: ofSession(
    "1 if several clients are attached",
    (session, { server }) => clientsOf(server, session).length > 1,
  ),
  session_marked: ofSession(
    "1 if the marked pane is in the session",
    (session, { server }) => markedOf(server)?.session === session,
  ),
  session_name: paneText(ofSession("The session's name", ({ name }) => name)),
  session_path: paneText(ofSession("The directory that the session's panes start in", ({ cwd }) => cwd)),
  session_silence_flag: ofSession("1 if a window has a silence alert", (session) => hasAlert(session, "silence")),
  session_stack: ofSession(
    "The indexes of the windows that have been current, latest first",
    ({ current, lastLinks }) => [current, ...lastLinks].map((link) => link?.index).join(","),
  ),
  session_windows: ofSession("How many windows the session has", ({ links }) => links.length),
};
