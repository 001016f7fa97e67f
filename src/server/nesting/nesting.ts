import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { decodeNesting, type NestingMessage } from "../../protocol/nesting.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import { markChanged } from "../../session/changes.ts";
import { answerGuest, askedAbout } from "../../session/focus/guests.ts";
import type { Client, Guest, Pane } from "../../session/state.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import type { GuestServices } from "./guest-link.ts";
import { GuestLink } from "./guest-link.ts";
import { keysTo } from "./key-path.ts";
import type { OuterServices } from "./outer-link.ts";
import { OuterLink } from "./outer-link.ts";

const MAX_MESSAGES_A_TURN = 32;
/** However many announcements a pane prints, it gets no more replies than this allows. */
const MIN_REPLY_INTERVAL_MS = 250;

export interface NestingServices extends GuestServices, OuterServices {}

/** The sessions that run in this one's panes, and those in whose panes its clients run. */
export class Nesting {
  private readonly outerLinks = new Map<Client, OuterLink>();
  private readonly guests = new Map<Pane, GuestLink>();
  /** Messages wait for the end of the turn, because one may resize the screen whose output is being parsed. */
  private readonly inbox = new Map<Pane, { payload: string; job: number }[]>();
  private readonly replyDue = new WeakMap<Pane, number>();
  private knownRevision: number | undefined;

  constructor(private readonly runtime: NestingServices) {}

  attached(attachment: AttachedClient): void {
    const { client } = attachment;
    // A session with tmux's keys has none that would give the keyboard back, so it does not offer to take it.
    const isTrap = this.runtime.session.adapter !== undefined && keysTo("focus-host-session", client).length === 0;
    if (!client.watching && !isTrap) this.outerLinks.set(client, new OuterLink(this.runtime, attachment));
  }

  leaving({ client }: AttachedClient): void {
    this.outerLinks.get(client)?.close();
    this.outerLinks.delete(client);
    for (const { pane } of this.guests.values()) delete pane.guest.choices[client.id];
  }

  outerSaid({ client }: AttachedClient, payload: string): void {
    const message = decodeNesting(payload);
    if (message) this.outerLinks.get(client)?.heard(message);
  }

  tellOuter(client: Client, message: NestingMessage): void {
    if (client.outerSession) this.outerLinks.get(client)?.send(message);
  }

  guestSaid(pane: Pane, payload: string, job: number): void {
    const waiting = this.inbox.getOrInsertComputed(pane, () => []);
    if (waiting.length < MAX_MESSAGES_A_TURN) waiting.push({ payload, job });
  }

  /** Runs after every turn of the loop, and has next to nothing to do in a session that is not nested. */
  update(): void {
    const { runtime, guests } = this;
    if (this.knownRevision === undefined) this.inheritGuests();
    if (this.inbox.size > 0) this.readInbox();
    if (guests.size > 0) this.checkGuests();
    if (this.knownRevision === runtime.session.revision) return;
    if (guests.size > 0) this.answerForClients();
    for (const link of [...guests.values(), ...this.outerLinks.values()]) link.sessionChanged();
    this.knownRevision = runtime.session.revision;
  }

  /** Greets the guest of a pane that has come from another session. */
  adopt(pane: Pane): void {
    if (pane.guest) this.acknowledge(pane, pane.guest);
  }

  /** After a crash or an upgrade, the guests in the checkpoint are greeted again, and keep the keys if they answer. */
  private inheritGuests(): void {
    for (const pane of Object.values(this.runtime.session.panes)) this.adopt(pane);
  }

  private checkGuests(): void {
    for (const link of this.guests.values()) {
      if (!link.isRunning) this.forget(link.pane);
      else if (!link.isOnScreen) link.giveUp();
    }
  }

  private readInbox(): void {
    const all = [...this.inbox];
    this.inbox.clear();
    for (const [pane, waiting] of all) {
      if (!(pane.id in this.runtime.session.panes)) continue;
      for (const { payload, job } of waiting) {
        const message = decodeNesting(payload);
        if (message?.type === "announce") this.announced(pane, cleanLabel(message.name), job);
        else if (message?.type === "bye") this.forget(pane);
        else if (message) this.guests.get(pane)?.heard(message);
      }
    }
  }

  private announced(pane: Pane, name: string, job: number): void {
    const { session } = this.runtime;
    const process = session.processes.inspect(pane);
    if (process?.job !== job || isAtPrompt(session, process)) return;
    if (pane.guest?.job !== job || pane.guest.name !== name) this.forget(pane);
    this.acknowledge(pane, pane.guest ?? { name, job, answering: false, ascendKeys: [], choices: {} });
  }

  private acknowledge(pane: Pane, guest: Guest): void {
    const now = performance.now();
    const last = this.replyDue.get(pane) ?? Number.NEGATIVE_INFINITY;
    const due = last > now ? last : Math.max(now, last + MIN_REPLY_INTERVAL_MS);
    this.replyDue.set(pane, due);
    const hasUnheardOutput = (): boolean =>
      this.inbox.has(pane) || this.runtime.session.paneRuntime.screenOf(pane)?.terminal.isPaused === true;
    this.guests
      .getOrInsertComputed(pane, () => new GuestLink(this.runtime, Object.assign(pane, { guest }), hasUnheardOutput))
      .acknowledge(due);
  }

  private forget(pane: Pane): void {
    this.guests.get(pane)?.giveUp();
    this.guests.delete(pane);
    pane.guest = undefined;
  }

  /** Applies `nested_session_handling` only once a client focuses the guest, so that no guest steals the focus. */
  private answerForClients(): void {
    const { session } = this.runtime;
    for (const client of session.clients) {
      const handling = client.config.options.nested_session_handling;
      const pane = askedAbout(session, client);
      if (!pane || handling === "ask") continue;
      answerGuest(session, client, pane, handling === "never" ? "dismiss" : handling);
      markChanged(session);
    }
  }
}
