// Follows what programs and terminals do by themselves, for alerts, windows' names, the clipboard and hooks.

import type { SessionAdapter } from "../session/adapter.ts";
import type { SessionEvent } from "../session/events/bus.ts";
import type { Pane, Session } from "../session/state.ts";
import { Alerts } from "./alerts.ts";
import { bufferAdded, dropCopyNotice, findBuffer } from "./buffers.ts";
import { followActivity } from "./clients/activity.ts";
import { ClientChanges } from "./hooks/client-changes.ts";
import { runNotificationHooks } from "./hooks/notifications.ts";
import { clientsOf, ownerOf, paneFor } from "./lookup.ts";
import type { Link, TmuxServer } from "./model.ts";
import { option } from "./options/read.ts";
import { followRuleOptions, giveRules } from "./pane-rules.ts";
import { WindowNames } from "./window-names.ts";

const MOVES_FOCUS = new Set([
  "session-window-changed",
  "window-pane-changed",
  "client-session-changed",
  "client-detached",
]);

interface Monitors {
  alerts: Alerts;
  names: WindowNames;
  clients: ClientChanges;
}

const started = new WeakMap<TmuxServer, Monitors>();

export function startMonitors(server: TmuxServer): void {
  const clients = new ClientChanges(server);
  runNotificationHooks(server);
  followRuleOptions(server);
  followActivity(server);
  server.events.subscribe(({ name }) => {
    if (MOVES_FOCUS.has(name)) clients.update();
  });
  started.set(server, { alerts: new Alerts(server), names: new WindowNames(server), clients });
}

function follow(server: TmuxServer, home: Session, monitors: Monitors, event: SessionEvent): void {
  if (event.type === "pane_output") {
    const pane = paneFor(server, event.pane);
    if (pane) monitors.alerts.noteActivity(pane.window);
  } else if (event.type === "pane_inspected" || event.type === "pane_reported") {
    const pane = paneFor(server, event.pane);
    if (pane) monitors.names.recheck(pane);
  } else if (event.type === "pane_started") giveRules(server, home, event.pane);
  else if (event.type === "session_changed") monitors.clients.update();
}

/** In tmux a program that may pass sequences through can send a wrapped copy whatever `set-clipboard` says. */
function mayCopy(server: TmuxServer, own: Pane, isWrapped: boolean): boolean {
  const pane = paneFor(server, own);
  const passthrough = isWrapped ? option(server, "allow-passthrough", pane) : "off";
  if (option(server, "set-clipboard") === "on" || passthrough === "all") return true;
  const isShown = (link: Link): boolean => link.session.current === link && clientsOf(server, link.session).length > 0;
  return passthrough === "on" && pane !== undefined && pane.window.links.some(isShown);
}

type Signals = Pick<SessionAdapter, "rang" | "named" | "retitled" | "programCopies" | "hidesFocus" | "escapeMs">;

/** Starts to follow a girih session. One that is ordinary keeps girih's own bell, clipboard and reading of keys. */
export function monitorHome(server: TmuxServer, home: Session): Signals {
  const monitors = started.get(server)!;
  const isOrdinary = (): boolean => ownerOf(server, home)?.isOrdinary === true;
  const announce = (name: "pane-title-changed" | "pane-set-clipboard", own: Pane): void => {
    const pane = paneFor(server, own);
    // A program may do these with every line, and only a hook wants to know.
    if (pane && option(server, name, pane).length > 0) server.events.emit({ name, pane });
  };
  home.events.subscribe((event) => follow(server, home, monitors, event));
  return {
    rang(own): boolean {
      const pane = paneFor(server, own);
      if (pane) monitors.alerts.raise(pane.window, "bell");
      return pane !== undefined && !isOrdinary();
    },
    named(own, name): void {
      const pane = paneFor(server, own);
      if (pane) monitors.names.takeFromProgram(pane, name);
    },
    retitled: (pane) => announce("pane-title-changed", pane),
    programCopies(pane, isWrapped, copy): void {
      if (!isOrdinary() && !mayCopy(server, pane, isWrapped)) return;
      const before = findBuffer(server, undefined);
      copy();
      if (!isOrdinary()) for (const client of home.clients) dropCopyNotice(client);
      const added = findBuffer(server, undefined);
      if (added && added !== before && !isOrdinary()) bufferAdded(server, added);
      announce("pane-set-clipboard", pane);
    },
    hidesFocus: () => !isOrdinary() && !option(server, "focus-events"),
    escapeMs: () => (isOrdinary() ? undefined : option(server, "escape-time")),
  };
}
