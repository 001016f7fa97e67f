import type { ProcessDefaults } from "../../base/process-defaults.ts";
import type { Layout, PaneSpec, TabSpec } from "../../config/layouts/layout.ts";
import { SHELL } from "../../session/panes/specs.ts";
import type { Session } from "../../session/state.ts";
import { sessionNamed } from "../lookup.ts";
import type { TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { insertLink } from "./links.ts";
import { addSession } from "./sessions.ts";
import { beginSpawning, specOf, started, type WindowRequest, windowOf } from "./spawn.ts";
import { sync, watchHome } from "./sync.ts";

/** Those whose girih sessions are being opened, each with what resolves once that has worked or failed. */
const opening = new Map<TmuxSession, Promise<void>>();

export function openingNamed(name: string): Promise<void> | undefined {
  return opening.entries().find(([session]) => session.name === name)?.[1];
}

export function isNameTaken(server: TmuxServer, name: string): boolean {
  return sessionNamed(server, name) !== undefined || openingNamed(name) !== undefined;
}

function layoutOf(first: PaneSpec): Layout {
  const tab = (pane: PaneSpec): TabSpec => ({ tiled: { pane }, floating: [] });
  return { tabs: [tab(first)], newTab: tab(SHELL), swaps: { tiled: [], floating: [] } };
}

/** Gives a new session its girih session and its first window. `opened` is called before its program can have ended. */
export async function openSession(
  server: TmuxServer,
  request: WindowRequest,
  defaults: ProcessDefaults | undefined,
  opened: () => void,
): Promise<void> {
  const { session, size } = request;
  let endSpawning: (() => void) | undefined;
  let starting: Promise<void> | undefined;
  const prepare = (home: Session): void => {
    session.home = home;
    watchHome(server, home);
    endSpawning = beginSpawning(server, session);
    const stop = home.events.subscribe(({ type }) => {
      if (type !== "session_changed") return;
      stop();
      endSpawning?.();
      insertLink(session, option(server, "base-index", session), windowOf(server, home, request));
      addSession(server, session);
      starting = started(session.current.window.active);
      // It is awaited below, unless opening the session has failed too.
      starting.catch(() => {});
      opened();
    });
  };
  const settled = Promise.withResolvers<void>();
  opening.set(session, settled.promise);
  try {
    const { name, cwd } = session;
    await server.host.openHome({ name, cwd, size, layout: layoutOf(specOf(server, request)), defaults, prepare });
    await starting;
  } finally {
    opening.delete(session);
    settled.resolve();
    endSpawning?.();
    sync(server);
  }
}
