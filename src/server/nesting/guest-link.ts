import type { Loop, Timer } from "../../os/loop/loop.ts";
import { encodeNesting, type NestingMessage, PING_EVERY_MS } from "../../protocol/nesting.ts";
import { markChanged } from "../../session/changes.ts";
import { ascend, descendedInto, type GuestPane, isZoomed, leaveGuest, zoom } from "../../session/focus/guests.ts";
import { leadingClient } from "../../session/lookup.ts";
import type { Client, Pane, PaneId, Session } from "../../session/state.ts";
import { keysTo } from "./key-path.ts";

const GIVE_UP_MS = 5000;

export interface GuestServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
  readonly panes: { readonly terminals: ReadonlyMap<PaneId, { readonly input: { write(bytes: Uint8Array): void } }> };
  isInputFull(pane: Pane): boolean;
}

/**
 * The outer session's side: a pane in which a session has announced itself. Any output can claim that, so the claim
 * gets one reply, and counts for nothing until the ping in that reply is answered.
 */
export class GuestLink {
  private readonly session: Session;
  private readonly pinger: Timer;
  private readonly timeout: Timer;
  private owesWelcome = false;
  private awaitsPong = false;
  /** The last sequence sent on each topic. */
  private readonly told = new Map<string, string>();
  private wasZoomed = false;

  constructor(
    private readonly runtime: GuestServices,
    readonly pane: GuestPane,
    /** Whether output has been read from the pane whose messages have not reached `heard` yet. */
    private readonly hasUnheardOutput: () => boolean,
  ) {
    this.session = runtime.session;
    this.pinger = runtime.loop.timer(() => this.ping());
    this.timeout = runtime.loop.timer(() => this.giveUp());
  }

  get isRunning(): boolean {
    const { session, pane } = this;
    return pane.id in session.panes && session.processes.jobExists(pane.guest.job);
  }

  /** Sessions draw on the alternate screen, so leaving that screen shows at once that a guest has gone. */
  get isOnScreen(): boolean {
    return this.session.paneRuntime.screenOf(this.pane)?.terminal.alternateScreen === true;
  }

  /** Replies to an announcement, no sooner than `due`. Announcing again buys no more time. */
  acknowledge(due: number): void {
    if (!this.owesWelcome) this.pinger.setAt(due);
    this.owesWelcome = true;
    if (!this.timeout.isSet) this.timeout.setIn(GIVE_UP_MS);
  }

  heard(message: NestingMessage): void {
    const { session, pane } = this;
    if (message.type === "pong") {
      this.ponged();
      return;
    }
    if (message.type === "shortcuts") {
      pane.guest.ascendKeys = message.ascendKeys;
      markChanged(this.runtime.session);
      return;
    }
    // A guest can take the window, or move the focus, only of those who have given it their keys.
    const clients = this.descendedClients();
    const makesWay = message.type === "zoom" && !message.on && pane.guest.answering;
    if (clients.length === 0 && !makesWay) return;
    if (message.type === "zoom") zoom(session, pane, message.on);
    if (message.type === "focus-host") {
      for (const client of clients) {
        if (message.direction) leaveGuest(session, client, pane, message.direction);
        else ascend(session, client, pane);
      }
    }
    markChanged(session);
  }

  /** Tells the guest whatever it does not know yet. */
  sessionChanged(): void {
    const { guest } = this.pane;
    const direction = guest.enteredGoing;
    guest.enteredGoing = undefined;
    this.wasZoomed = isZoomed(this.session, this.pane);
    if (!guest.answering || this.owesWelcome) return;
    const { ancestry, descendKeys } = this.describeOuter();
    this.tell("ancestry", { type: "ancestry", ancestry });
    this.tell("keys", { type: "shortcuts", ascendKeys: [], descendKeys });
    this.tell("zoom", { type: "zoomed", on: this.wasZoomed });
    const descended = this.descendedClients().length > 0;
    if (descended && direction) this.send({ type: "focus-gained", direction });
    this.tell("focus", { type: descended ? "focus-gained" : "focus-lost" });
  }

  /** Takes back the keys and the window. The clients' choices stay, in case the guest speaks again. */
  giveUp(): void {
    const { session, pane } = this;
    this.pinger.cancel();
    this.timeout.cancel();
    this.owesWelcome = false;
    this.awaitsPong = false;
    if (!pane.guest.answering || this.runtime.isEnding) return;
    pane.guest.answering = false;
    if (pane.id in session.panes) zoom(session, pane, false);
    else if (this.wasZoomed)
      for (const client of session.clients) session.clientRuntime.tellOuterSession(client, { type: "zoom", on: false });
    markChanged(session);
  }

  private descendedClients(): Client[] {
    return this.session.clients.filter((client) => descendedInto(this.session, client) === this.pane);
  }

  private describeOuter(): { ancestry: string[]; descendKeys: string[] } {
    const client = leadingClient(this.session);
    const isIgnored = client.config.options.nested_session_handling === "never";
    return {
      ancestry: [...(client.outerSession?.ancestry ?? []), this.session.name],
      descendKeys: isIgnored ? [] : keysTo("focus-guest-session", client),
    };
  }

  private ping(): void {
    // A pong that was printed before the first ping must not pass for its answer.
    if (!this.pane.guest.answering && this.hasUnheardOutput()) {
      this.pinger.setIn(0);
      return;
    }
    if (this.owesWelcome) {
      this.owesWelcome = false;
      this.told.clear();
      this.send({ type: "welcome", ...this.describeOuter() });
      markChanged(this.runtime.session);
    }
    this.awaitsPong = true;
    this.send({ type: "ping" });
  }

  /** The next ping waits for the answer to the last, so they never pile up before whatever reads the pane next. */
  private ponged(): void {
    if (!this.awaitsPong) return;
    this.awaitsPong = false;
    this.timeout.setIn(GIVE_UP_MS);
    if (!this.owesWelcome) this.pinger.setIn(PING_EVERY_MS);
    if (this.pane.guest.answering) return;
    this.pane.guest.answering = true;
    markChanged(this.session);
  }

  private tell(topic: string, message: NestingMessage): void {
    const sequence = encodeNesting(message);
    if (this.told.get(topic) !== sequence) this.send(message);
    this.told.set(topic, sequence);
  }

  /** Only the job that announced itself is ever written to. */
  private send(message: NestingMessage): void {
    const { runtime, pane } = this;
    if (runtime.isEnding || !this.isOnScreen || runtime.isInputFull(pane)) return;
    if (this.session.processes.inspect(pane)?.job === pane.guest.job)
      runtime.panes.terminals.get(pane.id)?.input.write(Buffer.from(encodeNesting(message)));
  }
}
