import { exitedSessions, listPanes, type QueriedSession, querySessions } from "../directory/query.ts";
import { askSession } from "../directory/sessions.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { ListedSession } from "../protocol/web.ts";

interface Lists {
  full: ListedSession[];
  readOnly: ListedSession[];
}

/** How old a list may be that goes out with a phone's state, which can change many times a second. */
const RECENT_MS = 2000;
const WELCOME_PLUGIN = /^((zellij|girih):session-manager|welcome-screen)$/;

/** It has nothing in it but the welcome screen. One that keeps its panes out of lists is asked, and only this is kept. */
export async function isWelcomeOnly(session: QueriedSession): Promise<boolean> {
  const panes = session.metadata_disabled
    ? ((await askSession(session.name, listPanes, () => [])) ?? [])
    : session.panes;
  const selectable = panes.filter((pane) => pane.is_selectable);
  return selectable.length > 0 && selectable.every((pane) => WELCOME_PLUGIN.test(pane.plugin_url ?? ""));
}

function describe(session: SessionInfo & Partial<QueriedSession>): ListedSession {
  return {
    name: session.name,
    web_clients_allowed: session.web_clients_allowed === true,
    tab_count: session.tabs?.length ?? 0,
    pane_count: session.panes?.filter((pane) => pane.is_selectable && !pane.is_suppressed).length ?? 0,
    connected_clients: session.clients,
    creation_secs_ago: Math.max(0, Math.floor((Date.now() - Date.parse(session.created_at)) / 1000)),
  };
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

async function survey(): Promise<Lists> {
  const live = await querySessions();
  const isHidden = await Promise.all(live.map(isWelcomeOnly));
  const shown = live.filter((_, index) => !isHidden[index]).sort(byName);
  const running = shown.map((session) => ({
    ...describe(session),
    blocked: session.panes.filter((pane) => pane.state === "blocked").length,
    attention: session.panes.filter((pane) => pane.attention).length,
  }));
  const exited = exitedSessions(live).map((session) => ({ ...describe(session), exited: true }));
  return {
    full: [...running, ...exited.sort(byName)],
    readOnly: shown.filter((session) => session.web_clients_allowed).map(describe),
  };
}

/** The user's sessions, as each kind of token may know them. However many ask, one survey runs at a time. */
export class Listing {
  private lists: Lists = { full: [], readOnly: [] };
  private madeAt = Number.NEGATIVE_INFINITY;
  private surveying: Promise<void> | undefined;

  get isRecent(): boolean {
    return performance.now() - this.madeAt < RECENT_MS;
  }

  last(isReadOnly: boolean): ListedSession[] {
    return isReadOnly ? this.lists.readOnly : this.lists.full;
  }

  async refresh(): Promise<void> {
    this.surveying ??= survey()
      .then((lists) => {
        this.lists = lists;
        this.madeAt = performance.now();
      })
      .finally(() => {
        this.surveying = undefined;
      });
    await this.surveying;
  }
}
