import type { Timer } from "../../os/loop/loop.ts";
import { askForAttention } from "../../session/activity/attention.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { Pane } from "../../session/state.ts";
import type { Server } from "../server.ts";

/** Also the least time between two bells passed on to the clients' terminals. */
const FLASH_MS = 400;

/** Passes a pane's bell on to the clients, flashes the pane, and leaves it marked unless someone is looking at it. */
export class Bells {
  private readonly flashing = new Set<Pane>();
  private readonly flashEnd: Timer;

  constructor(private readonly server: Server) {
    this.flashEnd = server.loop.timer(() => this.endFlash());
  }

  ring(pane: Pane): void {
    const { server } = this;
    askForAttention(server.session, pane, "bell");
    if (!this.flashEnd.isSet) {
      this.flashEnd.setIn(FLASH_MS);
      for (const attachment of server.attachments) if (attachment.queued === 0) attachment.writeText("\x07");
    }
    if (!server.session.config.options.visual_bell || this.flashing.has(pane)) return;
    this.flashing.add(pane);
    pane.bell = "flashing";
    server.sessionChanged();
  }

  private endFlash(): void {
    const { session } = this.server;
    if (this.server.isEnding) return;
    const watched = new Set(session.clients.map((client) => focusedPane(session, client)));
    for (const pane of this.flashing) pane.bell = watched.has(pane) ? undefined : "rung";
    this.flashing.clear();
    this.server.sessionChanged();
  }
}
