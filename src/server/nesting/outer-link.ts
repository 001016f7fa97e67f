import type { Loop, Timer } from "../../os/loop/loop.ts";
import { encodeNesting, type NestingMessage, PING_EVERY_MS } from "../../protocol/nesting.ts";
import { MOUSE_ON } from "../../protocol/tty.ts";
import { markChanged } from "../../session/changes.ts";
import { enterFromOuterSession } from "../../session/focus/guests.ts";
import type { OuterSession, Session } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { keysTo } from "./key-path.ts";

const SILENCE_MS = PING_EVERY_MS + 1000;
const MAX_UNANSWERED_ANNOUNCEMENTS = 3;
/** These terminals show the text of a DCS that they do not know, or hand it on to be shown. */
const PRINTS_UNKNOWN_STRINGS = /^(?:linux|screen|dumb|vt\d|Apple_Terminal)/;
/** The alternate screen, no autowrap, bracketed paste and focus events, by sequences that can be sent twice. */
const REASSERT_MODES = "\x1b[?47h\x1b[?7l\x1b[?2004h\x1b[?1004h";

export interface OuterServices {
  readonly session: Session;
  readonly loop: Loop;
}

/** The guest's side: one client's terminal, which may be a pane of another session. */
export class OuterLink {
  /** Runs only once an outer session has answered. */
  private readonly silence: Timer;
  private unanswered = 0;
  private toldKeys: string | undefined;

  constructor(
    private readonly runtime: OuterServices,
    private readonly attachment: AttachedClient,
  ) {
    this.silence = runtime.loop.timer(() => this.outerWentSilent());
    // No variable crosses ssh to say that there is an outer session, so every other terminal is asked.
    const { ZELLIJ, TERM = "", TERM_PROGRAM = "" } = attachment.env;
    if (ZELLIJ !== undefined || ![TERM, TERM_PROGRAM].some((name) => PRINTS_UNKNOWN_STRINGS.test(name)))
      this.announce();
  }

  send(message: NestingMessage): void {
    this.attachment.writeText(encodeNesting(message));
  }

  heard(message: NestingMessage): void {
    const { client } = this.attachment;
    if (message.type === "welcome") {
      const { ancestry, descendKeys } = message;
      client.outerSession = { ancestry, descendKeys, zoomed: false, descended: false };
      this.toldKeys = undefined;
    }
    if (!client.outerSession) return;
    this.unanswered = 0;
    this.silence.setIn(SILENCE_MS);
    if (message.type === "ping") {
      this.send({ type: "pong" });
      return;
    }
    client.outerSession = { ...client.outerSession, ...changeFrom(message) };
    if (message.type === "focus-gained" && message.direction)
      enterFromOuterSession(this.runtime.session, client, message.direction);
    markChanged(this.runtime.session);
  }

  sessionChanged(): void {
    const { client } = this.attachment;
    if (!client.outerSession) return;
    const ascendKeys = keysTo("focus-host-session", client);
    if (this.toldKeys !== ascendKeys.join()) this.send({ type: "shortcuts", ascendKeys, descendKeys: [] });
    this.toldKeys = ascendKeys.join();
  }

  close(): void {
    this.silence.cancel();
    if (this.attachment.client.outerSession) this.send({ type: "bye" });
  }

  private announce(): void {
    this.send({ type: "announce", name: this.runtime.session.name });
  }

  /** The outer session may have given up on a slow link, or have crashed and lost the modes that this client set. */
  private outerWentSilent(): void {
    const { client } = this.attachment;
    if (++this.unanswered > MAX_UNANSWERED_ANNOUNCEMENTS) {
      client.outerSession = undefined;
      markChanged(this.runtime.session);
    } else {
      this.attachment.writeText(REASSERT_MODES + (client.config.options.mouse_mode ? MOUSE_ON : ""));
      this.announce();
      this.attachment.repaint();
      this.silence.setIn(SILENCE_MS);
    }
  }
}

function changeFrom(message: NestingMessage): Partial<OuterSession> {
  switch (message.type) {
    case "ancestry":
      return { ancestry: message.ancestry };
    case "shortcuts":
      return { descendKeys: message.descendKeys };
    case "zoomed":
      return { zoomed: message.on };
    case "focus-gained":
    case "focus-lost":
      return { descended: message.type === "focus-gained" };
    default:
      return {};
  }
}
