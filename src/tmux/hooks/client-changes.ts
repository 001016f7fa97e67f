// Emits the notifications of what no command does: the focus moves, or a client's terminal changes.

import type { Client } from "../../session/state.ts";
import { locate } from "../lookup.ts";
import type { TmuxClient, TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";

interface Seen {
  isFocused: boolean;
  isDark?: boolean | undefined;
  size?: string;
}

function seenOf({ inBackground, dark, size }: Client, was: Seen): Seen {
  return { isFocused: !inBackground, isDark: dark ?? was.isDark, size: `${size.columns}x${size.rows}` };
}

export class ClientChanges {
  private readonly seen = new WeakMap<TmuxClient, Seen>();
  private focused = new Set<TmuxPane>();

  constructor(private readonly server: TmuxServer) {}

  /** Compares with the last call. */
  update(): void {
    const { server, focused: before } = this;
    const reportsFocus = option(server, "focus-events");
    const focused = new Set<TmuxPane>();
    const blurred: TmuxClient[] = [];
    for (const client of server.clients) {
      const { session, viewer } = client;
      if (!session?.links.length) continue;
      // A client has no viewer while it goes from one girih session to another.
      const was = this.seen.get(client) ?? { isFocused: true };
      const now = viewer ? seenOf(viewer.client, was) : was;
      this.seen.set(client, now);
      if (now.isFocused) focused.add(session.current.window.active);
      if (reportsFocus && now.isFocused && !was.isFocused) server.events.emit({ name: "client-focus-in", client });
      if (was.isFocused && !now.isFocused) blurred.push(client);
      if (now.size !== was.size) server.events.emit({ name: "client-resized", client });
      if (now.isDark !== was.isDark)
        server.events.emit({ name: now.isDark ? "client-dark-theme" : "client-light-theme", client });
    }
    this.focused = focused;
    if (!reportsFocus) return;
    for (const pane of before.difference(focused)) this.announce("pane-focus-out", pane);
    for (const pane of focused.difference(before)) this.announce("pane-focus-in", pane);
    for (const client of blurred) server.events.emit({ name: "client-focus-out", client });
  }

  private announce(name: string, pane: TmuxPane): void {
    if (this.server.panes.get(pane.id) === pane && locate(pane)) this.server.events.emit({ name, pane });
  }
}
