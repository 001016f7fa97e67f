// Windows' places in sessions. A change to one session's links is made to its whole group.

import { failed } from "../../base/errors.ts";
import { groupOf, linkAt } from "../lookup.ts";
import type { Link, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";

export const MAX_INDEX = 2 ** 31 - 1;

function without<Item>(items: readonly Item[], item: Item): Item[] {
  return items.filter((each) => each !== item);
}

/** The first from `base-index` on. */
export function freeIndex(server: TmuxServer, session: TmuxSession): number {
  const firstFrom = (start: number): number =>
    session.links.reduce((free, { index }) => (index === free ? free + 1 : free), start);
  const index = firstFrom(option(server, "base-index", session));
  return index > MAX_INDEX ? firstFrom(0) : index;
}

/** Links a window to this session alone, and tells nobody. */
export function insertLink(session: TmuxSession, index: number, window: TmuxWindow): Link {
  const link: Link = { session, index, window, alerts: {} };
  session.links.splice(session.links.findLastIndex((each) => each.index < index) + 1, 0, link);
  session.current ??= link;
  window.links.push(link);
  return link;
}

/** With `selects` it becomes the current window, which tmux announces before the link. */
export function linkWindow(
  server: TmuxServer,
  session: TmuxSession,
  index: number,
  window: TmuxWindow,
  selects = false,
): Link {
  for (const member of [session, ...without(groupOf(server, session), session)]) {
    const link = insertLink(member, index, window);
    if (selects && member === session) selectLink(server, link);
    server.events.emit({ name: "window-linked", session: member, link, window });
  }
  return linkAt(session, index)!;
}

/** Takes a link out of its own session, whose current window the caller sees to. */
export function dropLink(server: TmuxServer, link: Link): void {
  const { session, window } = link;
  session.links = without(session.links, link);
  session.lastLinks = without(session.lastLinks, link);
  window.links = without(window.links, link);
  server.events.emit({ name: "window-unlinked", session, window });
}

/** A session that it leaves with no windows is the caller's to close. */
export function unlinkWindow(server: TmuxServer, { session, index }: Link): void {
  for (const member of [session, ...without(groupOf(server, session), session)]) {
    const link = linkAt(member, index);
    if (!link) continue;
    if (member.current === link) selectLink(server, member.lastLinks[0] ?? linkAfter(link, -1));
    dropLink(server, link);
  }
}

/** Puts another window at a link's index. The sessions that had it as their current one still do. */
export function replaceWindow(server: TmuxServer, { session, index }: Link, window: TmuxWindow): Link {
  for (const member of groupOf(server, session)) {
    const old = linkAt(member, index)!;
    const { lastLinks } = member;
    dropLink(server, old);
    const link = insertLink(member, index, window);
    if (member !== session) member.lastLinks = lastLinks.map((each) => (each === old ? link : each));
    server.events.emit({ name: "window-linked", session: member, link, window });
    if (member.current !== old) continue;
    member.current = link;
    server.events.emit({ name: "session-window-changed", session: member });
  }
  return linkAt(session, index)!;
}

/** Exchanges the windows of two links, which keep their indexes. */
export function swapWindows(server: TmuxServer, a: Link, b: Link): void {
  const moves = [
    { links: groupOf(server, a.session).map((member) => linkAt(member, a.index)!), window: b.window },
    { links: groupOf(server, b.session).map((member) => linkAt(member, b.index)!), window: a.window },
  ];
  for (const { links, window } of moves) {
    for (const link of links) {
      link.window.links = without(link.window.links, link);
      link.window = window;
      window.links.push(link);
    }
  }
  server.events.emit({ name: "windows-moved" });
}

/** The link `steps` on, going round at the ends. */
export function linkAfter(link: Link, steps: number): Link {
  const { links } = link.session;
  return links.at((links.indexOf(link) + steps) % links.length)!;
}

export function clearAlerts({ links }: TmuxWindow): void {
  for (const link of links) link.alerts = {};
}

export function selectLink(server: TmuxServer, link: Link): void {
  const { session, window } = link;
  if (session.current === link) return;
  session.lastLinks = [session.current, ...without(session.lastLinks, link)];
  session.current = link;
  clearAlerts(window);
  window.activeAt = Date.now();
  server.events.emit({ name: "session-window-changed", session });
}

function reindex(server: TmuxServer, session: TmuxSession, indexes: readonly number[]): void {
  for (const member of groupOf(server, session)) {
    for (const [position, link] of member.links.entries()) link.index = indexes[position]!;
    member.links.sort((a, b) => a.index - b.index);
  }
  server.events.emit({ name: "windows-moved", session });
}

/** Frees the index of a link, or the one after it, by moving up the windows that are in the way. */
export function makeRoom(server: TmuxServer, { session, index }: Link, isBefore: boolean): number {
  const wanted = isBefore ? index : index + 1;
  let free = wanted;
  const indexes = session.links.map((link) => (link.index === free ? ++free : link.index));
  if (free > MAX_INDEX) throw failed("no free window indexes");
  reindex(server, session, indexes);
  return wanted;
}

export function renumber(server: TmuxServer, session: TmuxSession): void {
  const base = Math.min(option(server, "base-index", session), MAX_INDEX - session.links.length + 1);
  reindex(
    server,
    session,
    session.links.map((_, position) => base + position),
  );
}

/** Shares the indexes that some of a session's links have among them, in this order. */
export function reorder(server: TmuxServer, session: TmuxSession, order: readonly Link[]): void {
  const indexes = order.map(({ index }) => index).sort((a, b) => a - b);
  reindex(
    server,
    session,
    session.links.map((link) => indexes[order.indexOf(link)] ?? link.index),
  );
}
