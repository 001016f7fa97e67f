// What the save of a session made as tmux holds besides girih's own, and how it is resurrected from that.

import { integer, list, oneOf, optional, pickFields, record, type Shape } from "../../base/shape.ts";
import { markChanged } from "../../session/changes.ts";
import type { Session, Tab } from "../../session/state.ts";
import { updateEnvironment } from "../environment.ts";
import type { Cell } from "../layout/cell.ts";
import { linkAt, ownerOf } from "../lookup.ts";
import type { Environment, PaneData, SessionData, TmuxServer, TmuxSession, TmuxWindow, WindowData } from "../model.ts";
import { paneData, sessionData, windowData } from "../records.ts";
import { freeIndex, insertLink } from "../tree/links.ts";
import { sessionName } from "../tree/names.ts";
import { isNameTaken } from "../tree/open-session.ts";
import { addSession, createSession } from "../tree/sessions.ts";
import { beginSpawning } from "../tree/spawn.ts";
import { watchHome } from "../tree/sync.ts";
import { createWindow } from "../tree/windows.ts";
import { restoreRecent } from "./checkpoint.ts";

const FORMAT = 1;

interface SavedWindow {
  data: WindowData;
  /** Of its tab, from 0. */
  position: number;
  index: number;
  /** A pane's `number` is what girih keeps of it through a resurrection. */
  panes: { data: PaneData; number: number }[];
  /** The id of the active pane. */
  active: number;
}

export interface SavedModel {
  format: typeof FORMAT;
  data: SessionData;
  windows: SavedWindow[];
  /** The index of the current window, and then of those that were. */
  recent: number[];
}

/** One that this version cannot read is left out, and the session comes back with the usual indexes and options. */
const savedModel: Shape<SavedModel | undefined> = optional(
  record<SavedModel>({
    format: oneOf(FORMAT),
    data: sessionData,
    windows: list(
      record<SavedWindow>({
        data: windowData,
        position: integer,
        index: integer,
        panes: list(record<SavedWindow["panes"][number]>({ data: paneData, number: integer })),
        active: integer,
      }),
    ),
    recent: list(integer),
  }),
);

/** Those that came from a client may be secrets, and come again from whoever resurrects the session. */
function ownVariables(session: TmuxSession): Environment {
  return Object.fromEntries(Object.entries(session.environment).filter(([, { isFromClient }]) => !isFromClient));
}

/** Times are left out, so that it changes only when there is something new to save. */
export function modelToSave(server: TmuxServer, home: Session): SavedModel | undefined {
  const session = ownerOf(server, home);
  if (!session?.current) return undefined;
  const own = session.links.filter(({ window }) => window.home === home);
  return {
    format: FORMAT,
    data: {
      ...pickFields(sessionData, session),
      environment: ownVariables(session),
      activeAt: 0,
      attachedAt: undefined,
      group: undefined,
    },
    windows: own.map(({ index, window }) => ({
      data: { ...pickFields(windowData, window), activeAt: 0 },
      position: home.tabs.indexOf(window.tab),
      index,
      panes: window.panes.map((pane) => ({
        data: { ...pickFields(paneData, pane), dead: undefined },
        number: pane.pane.number,
      })),
      active: window.active.id,
    })),
    recent: [session.current, ...session.lastLinks].map(({ index }) => index),
  };
}

/** Undefined if the layout has a pane that has not come back. */
function withNewIds(cell: Cell, ids: ReadonlyMap<number, number>): Cell | undefined {
  if ("pane" in cell) return ids.has(cell.pane) ? { ...cell, pane: ids.get(cell.pane)! } : undefined;
  const children = cell.children.map((child) => withNewIds(child, ids));
  return children.every((child) => child !== undefined) ? { ...cell, children } : undefined;
}

/** The server may have given the old ids to others, so the window and its panes have new ones. */
function reopenWindow(server: TmuxServer, home: Session, tab: Tab, saved: SavedWindow | undefined): TmuxWindow {
  const window = createWindow(server, home, tab, saved?.data.name ?? tab.name ?? "");
  if (!saved) return window;
  const ids = new Map<number, number>();
  const unclaimed = new Set(window.panes);
  const known = saved.panes.flatMap(({ data, number }) => {
    const pane = unclaimed.values().find((each) => each.pane.number === number);
    if (!pane) return [];
    unclaimed.delete(pane);
    ids.set(data.id, pane.id);
    return Object.assign(pane, data, { id: pane.id });
  });
  const { id, activeAt } = window;
  return Object.assign(window, saved.data, {
    id,
    activeAt,
    layout: saved.data.layout && withNewIds(saved.data.layout, ids),
    panes: [...known, ...unclaimed],
    active: server.panes.get(ids.get(saved.active) ?? -1) ?? window.active,
  });
}

function freeName(server: TmuxServer, wanted: string): string {
  let name = wanted;
  for (let number = 2; isNameTaken(server, name); number++) name = `${wanted}-${number}`;
  return name;
}

/** Call it just before the saved tabs are opened in `home`. Returns what to call once they have been, or have failed. */
export function reopenSession(server: TmuxServer, home: Session, stored: unknown): () => void {
  const saved = savedModel(stored, { path: "tmux", dropped: () => {} });
  const { id, activeAt, ...data }: Partial<SessionData> = saved?.data ?? {};
  const name = freeName(server, data.name ?? sessionName(home.name));
  const session: TmuxSession = createSession(server, { cwd: home.cwd, ...data, name });
  session.home = home;
  updateEnvironment(server, session.environment, home.defaults.variables, session);
  watchHome(server, home);
  const endSpawning = beginSpawning(server, session);
  const stop = home.events.subscribe(({ type }) => {
    if (type !== "session_changed") return;
    stop();
    endSpawning();
    for (const [position, tab] of home.tabs.entries()) {
      const window = saved?.windows.find((each) => each.position === position);
      const index = window && !linkAt(session, window.index) ? window.index : freeIndex(server, session);
      insertLink(session, index, reopenWindow(server, home, tab, window));
    }
    restoreRecent(session, saved?.recent ?? []);
    addSession(server, session);
    markChanged(home);
  });
  return endSpawning;
}
