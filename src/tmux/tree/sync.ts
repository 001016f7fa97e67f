// Keeps the model and girih's sessions in step. Either may have changed, so girih's changes are taken in first.

import { reconcile } from "../../session/reconcile.ts";
import type { Session } from "../../session/state.ts";
import type { TmuxServer } from "../model.ts";
import { applyModel } from "./apply.ts";
import { followArrivals, followHome, forgetClosedPanes } from "./follow.ts";
import { seenHomes } from "./seen.ts";

interface SyncState {
  /** Those that have been seen, until their end has been. */
  homes: Set<Session>;
  hasModelChanged: boolean;
  isSyncing: boolean;
}

const states = new WeakMap<TmuxServer, SyncState>();

function stateOf(server: TmuxServer): SyncState {
  return states.getOrInsertComputed(server, () => {
    const state = { homes: new Set<Session>(), hasModelChanged: true, isSyncing: false };
    server.events.subscribe(({ option }) => {
      // A theme sets hundreds of user options, and only formats read them.
      if (!option?.startsWith("@")) state.hasModelChanged = true;
    });
    return state;
  });
}

/** Gives a girih session its adapter, and follows it from now on. */
export function watchHome(server: TmuxServer, home: Session): void {
  if (seenHomes.has(home)) return;
  seenHomes.set(home, { revision: -1, name: home.name, ownerName: undefined, tabs: [] });
  stateOf(server).homes.add(home);
  home.adapter = server.adapterFor(home);
  home.events.subscribe((event) => {
    if (event.type === "session_changed") server.host.changed();
    // Its clients may have windows to go to elsewhere, and must leave before it lets them go.
    if (event.type === "session_ended") sync(server);
  });
}

/**
 * Call it before reading the model, and after changing it. It costs next to nothing unless a session has been marked as
 * changed or a notification has been emitted.
 */
export function sync(server: TmuxServer): void {
  const state = stateOf(server);
  if (state.isSyncing) return;
  const running = server.host.homes();
  for (const home of running) if (home.tabs.length > 0) watchHome(server, home);
  const hasEnded = (home: Session): boolean => !running.includes(home);
  const isStale = (home: Session): boolean => seenHomes.get(home)!.revision !== home.revision;
  const changed = [...state.homes].filter(
    (home) => isStale(home) || (state.homes.size !== running.length && hasEnded(home)),
  );
  if (changed.length === 0 && !state.hasModelChanged) return;
  state.isSyncing = true;
  try {
    for (const home of changed) if (!hasEnded(home) && home.tabs.length > 0) followArrivals(server, home);
    for (const home of changed) {
      followHome(server, home, hasEnded(home) ? undefined : seenHomes.get(home));
      if (hasEnded(home)) state.homes.delete(home);
    }
    applyModel(server);
    for (const home of server.host.homes()) {
      const seen = seenHomes.get(home);
      if (!seen || !isStale(home)) continue;
      reconcile(home);
      Object.assign(seen, { revision: home.revision, tabs: [...home.tabs] });
    }
    if (Object.keys(server.paneIds).length > server.panes.size) forgetClosedPanes(server, running);
    state.hasModelChanged = false;
  } finally {
    state.isSyncing = false;
  }
}

/** For a change that may end a girih session, whose sync would find the model half changed. */
export function syncAround(server: TmuxServer, change: () => void): void {
  const state = stateOf(server);
  const { isSyncing } = state;
  sync(server);
  state.isSyncing = true;
  try {
    change();
  } finally {
    state.isSyncing = isSyncing;
  }
  sync(server);
}
