// Resolves `-t` and `-s`: session:window.pane, in which each part is an id, a name, a pattern or a token.

import { failed, UserError } from "../base/errors.ts";
import type { TargetRule } from "./command.ts";
import { bestSession, clientsOf, isValid, linkAt, linkTo, locate, sessionsByName, targetOf } from "./lookup.ts";
import type { Link, Origin, Target, TmuxClient, TmuxPane, TmuxServer, TmuxSession, TmuxWindow } from "./model.ts";
import { option } from "./options/read.ts";
import { matchesGlob } from "./patterns.ts";
import { paneAtPlace } from "./places.ts";
import { linkAfter, MAX_INDEX } from "./tree/links.ts";

const WINDOW_TOKENS = new Map([
  ["{start}", "^"],
  ["{last}", "!"],
  ["{end}", "$"],
  ["{next}", "+"],
  ["{previous}", "-"],
]);
const PANE_TOKENS = new Map([...WINDOW_TOKENS].filter(([, short]) => "!+-".includes(short)));
const PLACES = /^\{(top|bottom|left|right|(?:top|bottom)-(?:left|right))\}$/;

/** Where a window is to go. With no index, it takes the first that is free. */
export interface Place {
  session: TmuxSession;
  index: number | undefined;
  /** What is at that index now. */
  link: Link | undefined;
}

interface Parts {
  session?: string | undefined;
  window?: string | undefined;
  pane?: string | undefined;
  /** The part came with its separator, so it cannot stand for a larger thing. */
  isOnlyWindow?: boolean;
  isOnlyPane?: boolean;
}

function numberIn(text: string, prefix = ""): number | undefined {
  const digits = text.startsWith(prefix) ? text.slice(prefix.length) : "";
  return /^\d+$/.test(digits) && Number(digits) <= MAX_INDEX ? Number(digits) : undefined;
}

/** `+` and `-`, with a count or without. */
function offsetIn(text: string): number | undefined {
  const [, sign, digits] = /^([+-])(\d*)$/.exec(text) ?? [];
  return sign === undefined ? undefined : Number(`${sign}${digits || 1}`);
}

/** The only one of that name, or else the only one that starts with it, or else the only one that it matches. */
function byName<Item>(items: readonly Item[], nameOf: (item: Item) => string, text: string): Item | undefined {
  const isExact = text.startsWith("=");
  const wanted = isExact ? text.slice(1) : text;
  const tests = [(name: string): boolean => name === wanted];
  if (!isExact)
    tests.push(
      (name) => name.startsWith(wanted),
      (name) => matchesGlob(wanted, name),
    );
  for (const test of tests) {
    const found = items.filter((item) => test(nameOf(item)));
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

function bare(text: string): string {
  return text.replace(/^=/, "");
}

function sessionFor(server: TmuxServer, text: string): TmuxSession | undefined {
  const name = bare(text);
  if (name.startsWith("$")) return server.sessions.get(numberIn(name, "$") ?? -1);
  const sessions = sessionsByName(server);
  const isNamed = ({ name: own }: TmuxClient): boolean => own === name || own === `/dev/${name}`;
  return (
    sessions.find((session) => session.name === name) ??
    server.clients.values().find(isNamed)?.session ??
    byName(sessions, (session) => session.name, text)
  );
}

function linkFor(server: TmuxServer, session: TmuxSession, text: string): Link | undefined {
  const name = WINDOW_TOKENS.get(bare(text)) ?? bare(text);
  if (name.startsWith("@")) {
    const window = server.windows.get(numberIn(name, "@") ?? -1);
    return window && linkTo(session, window);
  }
  if (!text.startsWith("=")) {
    const offset = offsetIn(name);
    if (offset !== undefined) return linkAfter(session.current, offset);
    if (name === "!") return session.lastLinks[0];
    if (name === "^" || name === "$") return session.links.at(name === "^" ? 0 : -1);
  }
  return linkAt(session, numberIn(name) ?? -1) ?? byName(session.links, ({ window }) => window.name, text);
}

function paneIn(server: TmuxServer, window: TmuxWindow, text: string): TmuxPane | undefined {
  const name = PANE_TOKENS.get(text) ?? text;
  const { panes, active } = window;
  if (name.startsWith("%")) return panes.find(({ id }) => id === numberIn(name, "%"));
  if (name === "!") return window.lastPanes[0];
  const offset = offsetIn(name);
  if (offset !== undefined) return panes.at((panes.indexOf(active) + offset) % panes.length);
  const index = numberIn(name);
  if (index !== undefined) return panes[index - option(server, "pane-base-index", window)];
  return paneAtPlace(window, PLACES.exec(name)?.[1] ?? name.toLowerCase());
}

/** The pane that a caller runs in. */
export function callersPane(server: TmuxServer, { tty, defaults }: TmuxClient): TmuxPane | undefined {
  const { GIRIH_PANE_UID: uid = "", TMUX_PANE: id = "", TMUX: socket = "" } = defaults.variables;
  const isOurs = socket === "" || socket.startsWith(`${server.host.socketPath},`);
  const named = isOurs ? server.panes.get(numberIn(id, "%") ?? -1) : undefined;
  const own = Object.hasOwn(server.paneIds, uid) ? server.panes.get(server.paneIds[uid]!) : undefined;
  // A job that a pane has started may have been given another's id on purpose, but a terminal is where it is.
  return tty === undefined ? (named ?? own) : (own ?? named);
}

/** What a command acts on when it is not told. */
export function defaultTarget(server: TmuxServer, origin: Origin, prefersUnattached = false): Target | undefined {
  const { client, current } = origin;
  if (isValid(server, current)) return current;
  if (client?.session?.links.length) return targetOf(client.session.current);
  const pane = client && callersPane(server, client);
  const place = pane && locate(pane);
  if (place) return place;
  const sessions = [...server.sessions.values()];
  const unattached = prefersUnattached ? sessions.filter((each) => clientsOf(server, each).length === 0) : [];
  const session = bestSession(unattached) ?? bestSession(sessions);
  return session && targetOf(session.current);
}

function split(text: string, kind: TargetRule["kind"]): Parts {
  const [, session, window, pane] = /^(?:([^:]*):)?([^.]*)(?:\.(.*))?$/s.exec(text)!;
  if (session !== undefined || pane !== undefined) {
    const parts = { session: session || undefined, window: window || undefined, pane: pane || undefined };
    return { ...parts, isOnlyWindow: session !== undefined, isOnlyPane: pane !== undefined };
  }
  return { [{ $: "session", "@": "window", "%": "pane" }[text[0]!] ?? kind]: text };
}

/** One target's search, which keeps what it has found so far. */
class Search {
  found: Partial<Target> = {};

  constructor(
    private readonly server: TmuxServer,
    private readonly current: Target | undefined,
  ) {}

  resolve(parts: Parts): Target {
    const { server, current } = this;
    const session = parts.session === undefined ? undefined : this.session(parts.session);
    const { window, pane } = parts;
    if (window === undefined && pane !== undefined) return this.pane(session, pane, parts.isOnlyPane === true);
    if (window === undefined) return session ? targetOf(session.current) : current!;
    const link = session ? linkFor(server, session, window) : this.link(window, parts.isOnlyWindow === true);
    if (!link) throw failed(`can't find window: ${WINDOW_TOKENS.get(bare(window)) ?? bare(window)}`);
    this.found = { session: link.session, link, window: link.window };
    return pane === undefined ? targetOf(link) : targetOf(link, this.require(paneIn(server, link.window, pane), pane));
  }

  session(text: string): TmuxSession {
    const session = sessionFor(this.server, text);
    if (!session) throw failed(`can't find session: ${bare(text)}`);
    this.found = { session };
    return session;
  }

  /** With no session named, it is looked for in the current one, and then as a session. */
  link(text: string, isOnlyWindow: boolean): Link | undefined {
    const { server, current } = this;
    if (text.startsWith("@")) {
      const window = server.windows.get(numberIn(text, "@") ?? -1);
      return window && locate(window.active)?.link;
    }
    this.found = isOnlyWindow && current ? { session: current.session } : {};
    const link = current && linkFor(server, current.session, text);
    return link ?? (isOnlyWindow ? undefined : sessionFor(server, text)?.current);
  }

  private pane(session: TmuxSession | undefined, text: string, isOnlyPane: boolean): Target {
    const { server, current } = this;
    if (text.startsWith("%")) {
      const pane = this.require(server.panes.get(numberIn(text, "%") ?? -1), text);
      return targetOf(this.require(session ? linkTo(session, pane.window) : locate(pane)?.link, text), pane);
    }
    const near = session?.current ?? current?.link;
    if (near) this.found = { session: near.session, link: near, window: near.window };
    const pane = near && paneIn(server, near.window, text);
    if (pane) return targetOf(near, pane);
    return targetOf(this.require(session || isOnlyPane ? undefined : this.link(text, false), text));
  }

  private require<Value>(value: Value | undefined, pane: string): Value {
    if (value === undefined)
      throw failed(`can't find pane: ${PANE_TOKENS.get(pane) ?? PLACES.exec(pane)?.[1] ?? pane}`);
    return value;
  }
}

/** The targets that are one token. */
function special(server: TmuxServer, origin: Origin, text: string): Target | undefined {
  if (text === "~" || text === "{marked}") {
    if (!isValid(server, server.marked)) throw failed("no marked target");
    return server.marked;
  }
  if (text !== "=" && text !== "{mouse}") return undefined;
  const { session, link = session?.current, pane } = origin.mouse?.target ?? {};
  const target = link && targetOf(link, pane);
  if (!isValid(server, target)) throw failed("no mouse target");
  return target;
}

/** Throws tmux's error, unless the rule says that it may fail. Then it gives as much as was found. */
export function resolveTarget(
  server: TmuxServer,
  origin: Origin,
  rule: TargetRule,
  text: string | undefined,
): Partial<Target> {
  const marked = rule.prefersMarked && isValid(server, server.marked) ? server.marked : undefined;
  const current = marked ?? defaultTarget(server, origin, rule.prefersUnattached);
  const search = new Search(server, current);
  try {
    if (!current) throw failed("no current target");
    return text ? (special(server, origin, text) ?? search.resolve(split(text, rule.kind))) : current;
  } catch (error) {
    if (!rule.mayFail || !(error instanceof UserError)) throw error;
    return search.found;
  }
}

export function requireTarget(server: TmuxServer, origin: Origin, kind: TargetRule["kind"], text?: string): Target {
  return resolveTarget(server, origin, { kind }, text) as Target;
}

/** For `-t` of the commands that put a window somewhere, where an index need not be in use. */
export function resolvePlace(server: TmuxServer, origin: Origin, text: string | undefined): Place {
  const current = requireTarget(server, origin, "window");
  const placeOf = ({ session, link }: Target): Place => ({ session, index: link.index, link });
  const token = text ? special(server, origin, text) : undefined;
  if (token) return { ...placeOf(token), index: undefined };
  const parts = split(text ?? "", "window");
  if (parts.pane !== undefined) throw failed("can't specify pane here");
  const search = new Search(server, current);
  const session = parts.session === undefined ? current.session : search.session(parts.session);
  if (!parts.window) return { session, index: undefined, link: session.current };
  const name = WINDOW_TOKENS.get(parts.window) ?? parts.window;
  const offset = offsetIn(name);
  const index = offset === undefined ? numberIn(bare(name)) : session.current.index + offset;
  if (index !== undefined && index >= 0 && index <= MAX_INDEX) return { session, index, link: linkAt(session, index) };
  if (index !== undefined) throw failed(`can't find window: ${name}`);
  const isLoose = parts.session === undefined && !parts.isOnlyWindow && !name.startsWith("@");
  const other = isLoose && !linkFor(server, session, name) ? sessionFor(server, name) : undefined;
  return other ? { session: other, index: undefined, link: other.current } : placeOf(search.resolve(parts));
}
