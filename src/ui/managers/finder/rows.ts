// What the finder lists, in order. A pane's row names its session and its tab, and so stands for those too.

import { basename } from "node:path";
import type { PlacePane, PlaceSession, PlacesView } from "../../../plugins/api/places.ts";
import type { ActionCall } from "../../../protocol/action-call.ts";

export const SCOPES = ["all", "sessions", "tabs", "folders"] as const;
export type Scope = (typeof SCOPES)[number];

export interface Row {
  id: string;
  kind: PlaceSession["status"] | "folder";
  name: string;
  tab: string;
  pane: string;
  note: string;
  /** With `~` for the home folder. */
  folder: string;
  calls: readonly ActionCall[];
}

interface Place {
  session: PlaceSession;
  /** Unset if none of the session's panes is known. */
  pane: PlacePane | undefined;
}

function shortPath(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** Shells in one folder all have its name, so those that share a tab too are numbered, the oldest first. */
function toldApart(panes: readonly PlacePane[]): PlacePane[] {
  const groups = Map.groupBy(panes, ({ tabId, title }) => `${tabId} ${title}`);
  return [...groups.values()].flatMap((same) =>
    same.length === 1
      ? same
      : same
          .sort((a, b) => a.id.length - b.id.length || (a.id < b.id ? -1 : 1))
          .map((pane, place) => ({ ...pane, title: `${pane.title} (${place + 1})` })),
  );
}

/** The client's own steps come before what other terminals have done since. Where it is now is first. */
function byRecentUse({ sessions, trail, lastSession }: PlacesView): Place[] {
  const places = sessions.flatMap((session): Place[] =>
    session.panes.length > 0
      ? toldApart(session.panes).map((pane) => ({ session, pane }))
      : [{ session, pane: undefined }],
  );
  places.sort((a, b) => (b.pane?.usedAt ?? 0) - (a.pane?.usedAt ?? 0));
  const steps = trail.map((id) => places.find(({ session, pane }) => session.status === "current" && pane?.id === id));
  const cameFrom = places.find(({ session }) => session.name === lastSession && session.status !== "exited");
  return [...new Set([...steps, cameFrom, ...places])].filter((place) => place !== undefined);
}

function idOf({ session, pane }: Place, scope: Scope): string {
  if (!pane || scope === "sessions") return `session ${session.name}`;
  return scope === "tabs" ? `tab ${pane.tabId} ${session.name}` : `pane ${pane.id} ${session.name}`;
}

function callsFor({ session, pane }: Place): ActionCall[] {
  const args = pane ? { paneId: pane.id } : {};
  if (session.status !== "current") return [{ name: "switch-session", args: { name: session.name, ...args } }];
  return pane ? [{ name: "focus-pane-id", args }] : [];
}

function placeRows(view: PlacesView, scope: Scope): Row[] {
  const rows = new Map<string, Row>();
  for (const place of byRecentUse(view)) {
    const { session, pane } = place;
    const { name, status } = session;
    const id = idOf(place, scope);
    if (rows.has(id) || (scope === "tabs" && !pane)) continue;
    const isHere = status === "current" && pane?.id === view.trail[0];
    const trouble = status === "exited" ? "exited" : status === "silent" ? "no answer" : undefined;
    rows.set(id, {
      id,
      kind: status,
      name,
      tab: pane?.tab ?? "",
      pane: pane?.title === pane?.tab ? "" : (pane?.title ?? ""),
      note: isHere ? "here" : (trouble ?? pane?.state ?? ""),
      folder: shortPath((scope === "sessions" ? undefined : pane?.folder) ?? session.folder ?? "", view.home),
      calls: callsFor(place),
    });
  }
  // Enter goes back, so where the client is now comes after the other places that run.
  const order = ({ kind, note }: Row): number => (kind === "exited" ? 2 : Number(note === "here"));
  return [...rows.values()].sort((a, b) => order(a) - order(b));
}

export function folderRow(path: string, home: string): Row {
  const calls = [{ name: "open-project", args: { cwd: path } }];
  const [name, folder] = [basename(path) || path, shortPath(path, home)];
  return { id: `folder ${path}`, kind: "folder", name, tab: "", pane: "", note: "folder", folder, calls };
}

/**
 * What a typed path may mean: the folders beside it that start with it, and then zoxide's. The path itself is first if it
 * is known to be a folder, and else last. Hidden folders need their dot typed.
 */
export function completionsOf(typed: string, siblings: readonly string[], known: readonly string[]): string[] {
  const cut = typed.lastIndexOf("/") + 1;
  const [parent, start] = [typed.slice(0, cut), typed.slice(cut)];
  const names = siblings.filter((name) => name.startsWith(start) && (start !== "" || !name.startsWith(".")));
  const paths = [...names.map((name) => parent + name), ...known.filter((path) => path.startsWith(typed))];
  const itself = typed.replace(/(?<=.)\/+$/, "");
  const isFolder = /^\.{0,2}$/.test(start) || paths.includes(typed);
  return [...new Set(isFolder ? [itself, ...paths] : [...paths, itself])];
}

export function rowsOf(view: PlacesView, scope: Scope): Row[] {
  if (scope === "sessions" || scope === "tabs") return placeRows(view, scope);
  if (scope === "folders") return view.folders.map((path) => folderRow(path, view.home));
  const open = new Set(view.sessions.map(({ folder }) => folder));
  const folders = view.folders.filter((path) => !open.has(path));
  return [...placeRows(view, scope), ...folders.map((path) => folderRow(path, view.home))];
}
