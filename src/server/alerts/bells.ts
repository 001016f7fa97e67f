import type { Loop, Timer } from "../../os/loop/loop.ts";
import { askForAttention } from "../../session/activity/attention.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";

/** Also the least time between two bells passed on to the clients' terminals. */
const FLASH_MS = 400;

export interface BellServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
  readonly attachments: Iterable<AttachedClient>;
}

/** Passes a pane's bell on to the clients, flashes the pane, and leaves it marked unless someone is looking at it. */
export class Bells {
  private readonly flashing = new Set<Pane>();
  private readonly flashEnd: Timer;

  constructor(private readonly runtime: BellServices) {
    this.flashEnd = runtime.loop.timer(() => this.endFlash());
  }

  ring(pane: Pane): void {
    const { runtime } = this;
    askForAttention(runtime.session, pane, "bell");
    if (runtime.session.adapter?.rang?.(pane)) return;
    if (!this.flashEnd.isSet) {
      this.flashEnd.setIn(FLASH_MS);
      for (const attachment of runtime.attachments) if (attachment.queued === 0) attachment.writeText("\x07");
    }
    if (!runtime.session.config.options.visual_bell || this.flashing.has(pane)) return;
    this.flashing.add(pane);
    pane.bell = "flashing";
    markChanged(runtime.session);
  }

  private endFlash(): void {
    const { session } = this.runtime;
    if (this.runtime.isEnding) return;
    const watched = new Set(session.clients.map((client) => focusedPane(session, client)));
    for (const pane of this.flashing) pane.bell = watched.has(pane) ? undefined : "rung";
    this.flashing.clear();
    markChanged(this.runtime.session);
  }
}
