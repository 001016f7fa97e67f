// Bells, activity and silence in windows: the flags of their links, the alert hooks, and what clients are told.

import type { Timer } from "../os/loop/loop.ts";
import { showMessage } from "./draw/message.ts";
import { clientsOf } from "./lookup.ts";
import type { Link, Notification, TmuxServer, TmuxSession, TmuxWindow } from "./model.ts";
import { option } from "./options/read.ts";

type Kind = keyof Link["alerts"];

const LABELS: Readonly<Record<Kind, string>> = { bell: "Bell", activity: "Activity", silence: "Silence" };

export class Alerts {
  /** They are gathered for a turn, since a flood raises one with every read. */
  private readonly pending = new Map<TmuxWindow, Set<Kind>>();
  private readonly checking: Timer;
  private readonly silences = new WeakMap<TmuxWindow, { since: number; timer: Timer }>();
  private readonly known = new WeakSet<TmuxWindow>();

  constructor(private readonly server: TmuxServer) {
    this.checking = server.host.loop.timer(() => this.checkPending());
    server.events.subscribe((notification) => this.follow(notification));
  }

  /** Called for every read of a flood. */
  noteActivity(window: TmuxWindow): void {
    window.activeAt = Date.now();
    this.raise(window, "activity");
    this.restartSilence(window);
  }

  raise(window: TmuxWindow, kind: Kind): void {
    if (!option(this.server, `monitor-${kind}`, window)) return;
    this.pending.getOrInsertComputed(window, () => new Set()).add(kind);
    if (!this.checking.isSet) this.checking.setIn(0);
  }

  private follow({ name, option: changed, session, window, client }: Notification): void {
    if (changed === "monitor-silence" || name === "server-restored") this.restartSilences();
    else if (name === "session-window-changed" && session) this.noteActivity(session.current.window);
    else if (name === "client-session-changed" && client?.session) this.restartSilence(client.session.current.window);
    else if (name === "window-linked" && window && !this.known.has(window)) {
      this.known.add(window);
      this.noteActivity(window);
    } else if (name === "window-unlinked" && window?.links.length === 0) {
      this.silences.get(window)?.timer.cancel();
    }
  }

  private restartSilences(): void {
    for (const window of this.server.windows.values()) {
      this.known.add(window);
      this.silences.get(window)?.timer.cancel();
      this.restartSilence(window);
    }
  }

  /** Output only moves the start of the silence. The timer finds that out when it fires. */
  private restartSilence(window: TmuxWindow): void {
    const seconds = option(this.server, "monitor-silence", window);
    if (seconds === 0) return;
    const silence = this.silences.getOrInsertComputed(window, () => ({
      since: 0,
      timer: this.server.host.loop.timer(() => this.checkSilence(window)),
    }));
    silence.since = performance.now();
    if (!silence.timer.isSet) silence.timer.setIn(seconds * 1000);
  }

  private checkSilence(window: TmuxWindow): void {
    const { since, timer } = this.silences.get(window)!;
    const due = since + option(this.server, "monitor-silence", window) * 1000;
    if (due > performance.now()) {
      timer.setAt(due);
      return;
    }
    this.check(window, "silence");
    // A window that someone looks at gets no flag, and alerts again after each interval.
    if (window.links.some(({ alerts }) => !alerts.silence)) this.restartSilence(window);
  }

  private checkPending(): void {
    const pending = [...this.pending];
    this.pending.clear();
    for (const [window, kinds] of pending) for (const kind of kinds) this.check(window, kind);
  }

  private check(window: TmuxWindow, kind: Kind): void {
    const { server } = this;
    const told = new Set<TmuxSession>();
    for (const link of window.links) {
      // Only a bell alerts again while its flag is up.
      if (kind !== "bell" && link.alerts[kind]) continue;
      const { session } = link;
      const isCurrent = session.current === link;
      if (!link.alerts[kind] && (!isCurrent || clientsOf(server, session).length === 0)) {
        link.alerts = { ...link.alerts, [kind]: true };
        server.events.emit({ name: "alerts-changed", session, link, window });
      }
      const action = option(server, `${kind}-action`, session);
      if (action !== "any" && action !== (isCurrent ? "current" : "other")) continue;
      server.events.emit({ name: `alert-${kind}`, session, link, window });
      if (!told.has(session)) this.tellClients(link, kind);
      told.add(session);
    }
  }

  private tellClients(link: Link, kind: Kind): void {
    const { server } = this;
    const { session, index } = link;
    const visual = option(server, `visual-${kind}`, session);
    const text = `${LABELS[kind]} in ${session.current === link ? "current window" : `window ${index}`}`;
    for (const client of clientsOf(server, session)) {
      // In an ordinary session girih has passed the bell on.
      if (!client.viewer || (kind === "bell" && session.isOrdinary)) continue;
      if (visual !== "on") client.viewer.home.clientRuntime.ring(client.viewer.client);
      if (visual !== "off") showMessage(server, client, text);
    }
  }
}
