import type { Link, TmuxClient, TmuxServer, TmuxSession, TmuxWindow } from "../../model.ts";
import { isZoomed } from "../../panes/geometry.ts";
import { alertMarks } from "./session.ts";
import { listOf, markedOf, ofLink, ofWindow, paneText, seconds, type Variables } from "./variable.ts";

/** What tmux assumes until a terminal has said. */
const USUAL_CELL = { width: 16, height: 32 };

export function flagsOf(server: TmuxServer, link: Link): string {
  const { session } = link;
  const order = session.current === link ? "*" : session.lastLinks[0] === link ? "-" : "";
  return (
    alertMarks(link.alerts) + order + (markedOf(server)?.link === link ? "M" : "") + (isZoomed(link.window) ? "Z" : "")
  );
}

function viewers({ clients }: TmuxServer, window: TmuxWindow): TmuxClient[] {
  const found: TmuxClient[] = [];
  for (const client of clients) if (client.session?.current.window === window) found.push(client);
  return found;
}

function sessionsShowing({ links }: TmuxWindow): TmuxSession[] {
  return links.filter((link) => link.session.current === link).map(({ session }) => session);
}

function cellPixels(server: TmuxServer, window: TmuxWindow): typeof USUAL_CELL {
  return (
    viewers(server, window).find(({ viewer }) => viewer?.client.cellPixels)?.viewer?.client.cellPixels ?? USUAL_CELL
  );
}

export const WINDOW_VARIABLES: Variables = {
  window_active: ofLink("1 if it is the session's current window", (link) => link.session.current === link),
  window_active_clients: ofWindow(
    "How many clients show the window",
    (window, { server }) => viewers(server, window).length,
  ),
  window_active_clients_list: ofWindow("The names of the clients that show the window", (window, { server }) =>
    listOf(viewers(server, window)),
  ),
  window_active_sessions: ofWindow(
    "In how many sessions it is the current window",
    (window) => sessionsShowing(window).length,
  ),
  window_active_sessions_list: paneText(
    ofWindow("The names of the sessions whose current window it is", (window) => listOf(sessionsShowing(window))),
  ),
  window_activity: ofWindow("When something last happened in the window", ({ activeAt }) => seconds(activeAt)),
  window_activity_flag: ofLink("1 if the window has an activity alert", ({ alerts }) => alerts.activity === true),
  window_bell_flag: ofLink("1 if the window has a bell alert", ({ alerts }) => alerts.bell === true),
  window_cell_height: ofWindow("A cell's height in pixels", (window, { server }) => cellPixels(server, window).height),
  window_cell_width: ofWindow("A cell's width in pixels", (window, { server }) => cellPixels(server, window).width),
  window_end_flag: ofLink("1 for the session's last window by index", (link) => link.session.links.at(-1) === link),
  window_flags: ofLink("The window's marks, such as `*`, with `#` doubled for the status line", (link, { server }) =>
    flagsOf(server, link).replace("#", "##"),
  ),
  window_id: ofWindow("The window's id, such as `@1`", ({ id }) => `@${id}`),
  window_index: ofLink("The window's index in the session", ({ index }) => index),
  window_last_flag: ofLink(
    "1 if it was the current window before this one",
    (link) => link.session.lastLinks[0] === link,
  ),
  window_linked: ofWindow("1 if the window has more than one link", ({ links }) => links.length > 1),
  window_linked_sessions: ofWindow("How many sessions have the window. A group counts once", ({ links }) =>
    links.length === 1 ? 1 : new Set(links.map(({ session }) => session.group ?? session)).size,
  ),
  window_linked_sessions_list: paneText(
    ofWindow("The names of the sessions that have the window", ({ links }) =>
      listOf(links.map(({ session }) => session)),
    ),
  ),
  window_marked_flag: ofLink(
    "1 if the marked pane is in the window",
    (link, { server }) => markedOf(server)?.link === link,
  ),
  window_name: paneText(ofWindow("The window's name", ({ name }) => name)),
  window_panes: ofWindow("How many panes the window has", ({ panes }) => panes.length),
  window_raw_flags: ofLink("The window's marks, such as `*`", (link, { server }) => flagsOf(server, link)),
  window_silence_flag: ofLink("1 if the window has a silence alert", ({ alerts }) => alerts.silence === true),
  window_stack_index: ofLink(
    "How many windows ago it was the current one, or else 0",
    (link) => link.session.lastLinks.indexOf(link) + 1,
  ),
  window_start_flag: ofLink("1 for the session's first window by index", (link) => link.session.links[0] === link),
  window_zoomed_flag: ofWindow("1 if a pane fills the window", isZoomed),
};
