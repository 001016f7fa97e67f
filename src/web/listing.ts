// The web server's directory, and the list of sessions that each kind of token is shown.

import { afterTimeout } from "../base/timeout.ts";
import { Directory, type Listing } from "../directory/directory.ts";
import { savedSessions } from "../directory/sessions.ts";
import { watchPaths } from "../os/files/watch.ts";
import type { SessionEntry } from "../protocol/directory.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { ListedSession } from "../protocol/web.ts";
import type { Holder } from "../storage/tokens.ts";
import { maySee } from "./access.ts";

/** A session makes several files as it starts, which one scan can cover. */
const DEBOUNCE_MS = 50;

export function createDirectory(): Directory {
  return new Directory({
    after: afterTimeout,
    foldersAnswer: async () => {},
    listSaved: async () => savedSessions(),
    watch(folders, changed, signal): void {
      let stop: (() => void) | undefined;
      let timer: ReturnType<typeof setTimeout> | undefined;
      const watchSoon = (milliseconds = DEBOUNCE_MS): void => {
        timer ??= setTimeout(() => {
          timer = undefined;
          changed();
          const stopLast = stop;
          stop = watchPaths(folders, watchSoon);
          stopLast?.();
        }, milliseconds);
      };
      watchSoon(0);
      signal.addEventListener("abort", () => {
        clearTimeout(timer);
        stop?.();
      });
    },
    // The process logs it, and goes on.
    report: (error) => void Promise.reject(error),
  });
}

function describe(session: SessionInfo & Partial<SessionEntry>): ListedSession {
  return {
    name: session.name,
    session_id: session.created_at,
    web_clients_allowed: session.web_clients_allowed === true,
    watchable: session.web_watchable,
    watchers: session.web_watchers || undefined,
    tab_count: session.tabs?.length ?? 0,
    pane_count: session.panes?.filter((pane) => pane.is_selectable && !pane.is_suppressed).length ?? 0,
    connected_clients: session.clients,
    creation_secs_ago: Math.max(0, Math.floor((Date.now() - Date.parse(session.created_at)) / 1000)),
  };
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

/** A read-only token is shown only the sessions that it may watch, and nothing of their panes' states. */
export function listFor({ live, exited }: Listing, holder: Holder): ListedSession[] {
  const shown = live.filter((session) => !session.is_welcome_only && maySee(holder, session)).sort(byName);
  if (holder.readOnly) return shown.map(describe);
  const running = shown.map((session) => ({
    ...describe(session),
    blocked: session.panes.filter((pane) => pane.state === "blocked").length,
    done: session.panes.filter((pane) => pane.done).length || undefined,
    attention: session.panes.filter((pane) => pane.attention).length,
  }));
  return [...running, ...exited.map((session) => ({ ...describe(session), exited: true })).sort(byName)];
}
