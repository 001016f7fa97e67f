import type { Mode } from "../../config/keys/modes.ts";
import { markChanged } from "../changes.ts";
import { viewers } from "../lookup.ts";
import type { Client, Session } from "../state.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import type { SearchPorts } from "../text/search.ts";
import { focusedPane } from "./focus.ts";

export function isSearchMode(mode: Mode): boolean {
  return mode === "entersearch" || mode === "search";
}

export function focusedScreen(session: Session, client: Client): PaneScreen | undefined {
  const pane = focusedPane(session, client);
  return pane && session.paneRuntime.screenOf(pane, client);
}

export function searchPorts(session: Session): SearchPorts {
  return { slicer: session.scheduler.slicer, counted: () => markChanged(session) };
}

/** Starts and ends searches and copy cursors, after a client has changed its mode or its focus, or has left. */
export function modeChanged(session: Session, client: Client, previous: Mode): void {
  client.field &&= undefined;
  if (client.mode === "copy") focusedScreen(session, client)?.startCopying();
  if (client.mode === "entersearch") focusedScreen(session, client)?.startSearch(searchPorts(session));
  if (previous === "entersearch" && client.mode === "search")
    session.searchHistory.add(focusedScreen(session, client)?.search?.text ?? "");
  if (previous === "copy" || isSearchMode(previous)) endAbandoned(session);
}

function endAbandoned(session: Session): void {
  const clients = viewers(session);
  const screensOf = (isIn: (mode: Mode) => boolean): (PaneScreen | undefined)[] =>
    clients.filter(({ mode }) => isIn(mode)).map((client) => focusedScreen(session, client));
  const searched = screensOf((mode) => mode === "copy" || isSearchMode(mode));
  const prompted = screensOf((mode) => mode === "entersearch").filter((screen) => screen?.copyTyping.prompt);
  const copiedFrom = [...screensOf((mode) => mode === "copy"), ...prompted];
  for (const pane of Object.values(session.panes)) {
    for (const client of clients) {
      const screen = session.paneRuntime.screenOf(pane, client);
      if (!searched.includes(screen)) screen?.endSearch();
      if (!copiedFrom.includes(screen)) screen?.endCopying();
      else if (screen && !prompted.includes(screen)) screen.copyTyping.prompt = undefined;
    }
  }
}
