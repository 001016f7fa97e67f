// The size that a window's clients and options ask for.

import type { Size } from "../../layout/rect.ts";
import { clampWindow } from "../../protocol/messages.ts";
import { isDesktop } from "../../session/mobile/mobile.ts";
import { statusRows, viewportOf } from "../draw/viewport.ts";
import type { TmuxClient, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";

export type SizeRule = "largest" | "smallest" | "latest";

/** What a client's terminal leaves for a window. A phone has no say: girih fits a tab to it for a while. */
function roomOf(server: TmuxServer, client: TmuxClient, session: TmuxSession, window?: TmuxWindow): Size | undefined {
  if (client.isControl) return (window && client.windowSizes?.get(window.id)) ?? client.controlSize;
  const { viewer, size } = client;
  if (!viewer) return size && { columns: size.columns, rows: size.rows - statusRows(server, session, size.rows) };
  return isDesktop(viewer.client) && !viewer.client.watching ? viewportOf(server, client)?.area : undefined;
}

/** Those with `ignore-size` count only while there is no other. */
function sizingClients({ clients }: TmuxServer): TmuxClient[] {
  const attached = [...clients].filter(({ session, isSuspended }) => session?.links.length && !isSuspended);
  const heeded = attached.filter(({ flags }) => !flags.has("ignore-size"));
  return heeded.length > 0 ? heeded : attached;
}

function combine(sizes: readonly Size[], pick: (...lengths: number[]) => number): Size {
  return { columns: pick(...sizes.map(({ columns }) => columns)), rows: pick(...sizes.map(({ rows }) => rows)) };
}

function sizeFor(server: TmuxServer, clients: TmuxClient[], rule: SizeRule, window?: TmuxWindow): Size | undefined {
  const shows = (client: TmuxClient): number => Number(client.session!.current.window === window);
  const rooms = clients
    .sort((a, b) => shows(a) - shows(b) || a.activeAt - b.activeAt)
    .flatMap((client) => roomOf(server, client, client.session!, window) ?? []);
  if (rooms.length === 0) return undefined;
  const size = rule === "latest" ? rooms.at(-1)! : combine(rooms, rule === "largest" ? Math.max : Math.min);
  const limits = clients.flatMap(({ windowSizes }) => (window && windowSizes?.get(window.id)) ?? []);
  return clampWindow(combine([size, ...limits], Math.min));
}

function hasWindow({ session }: TmuxClient, { links }: TmuxWindow): boolean {
  return links.some((link) => link.session === session);
}

export function defaultSize(server: TmuxServer, session: TmuxSession): Size {
  const [columns = 0, rows = 0] = option(server, "default-size", session).split("x").map(Number);
  return clampWindow({ columns, rows });
}

/** Of the clients whose sessions have the window. */
export function sizeOfClients(server: TmuxServer, window: TmuxWindow, rule: SizeRule): Size | undefined {
  const clients = sizingClients(server).filter((client) => hasWindow(client, window));
  return sizeFor(server, clients, rule, window);
}

/** Undefined if the window is to stay as it is. */
export function wantedSize(server: TmuxServer, window: TmuxWindow): Size | undefined {
  const rule = option(server, "window-size", window) as SizeRule | "manual";
  if (rule === "manual") return window.manualSize;
  const clients = sizingClients(server).filter((client) => hasWindow(client, window));
  const showing = clients.filter(({ session }) => session!.current.window === window);
  if (option(server, "aggressive-resize", window)) return sizeFor(server, showing, rule, window);
  // A window out of sight is resized when it is shown. A control client shows them all.
  const isSeen = showing.length > 0 || clients.some(({ isControl }) => isControl);
  return isSeen ? sizeFor(server, clients, rule, window) : undefined;
}

/** The size at which a window opens. `client` has asked for it, and may be about to attach. */
export function newWindowSize(server: TmuxServer, session: TmuxSession, client: TmuxClient | undefined): Size {
  if (session.isOrdinary) return session.current.window.tab.size;
  const rule = option(server, "window-size") as SizeRule | "manual";
  if (rule === "manual") return defaultSize(server, session);
  const isAttaching = client !== undefined && session.links.length === 0;
  const own = isAttaching || (rule === "latest" && client?.session) ? roomOf(server, client, session) : undefined;
  if (own) return clampWindow(own);
  const attached = sizingClients(server).filter((each) => each.session === session);
  return sizeFor(server, attached, rule) ?? defaultSize(server, session);
}
