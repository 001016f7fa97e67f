import type { Context, Exchange } from "../actions/core/define.ts";
import { dispatch, dispatchWords } from "../actions/core/dispatch.ts";
import { type ErrorDetails, failed, invalid, UserError } from "../base/errors.ts";
import { andThen, attempt, type Eventual } from "../base/eventual.ts";
import type { Json } from "../protocol/action-call.ts";
import type { Caller, CommandRequest, Request, Resumption, ServerMessage } from "../protocol/messages.ts";
import { paneWithUid } from "../session/lookup.ts";
import type { Session } from "../session/state.ts";

const MAX_OPEN_REQUESTS = 1000;

/** What requests need of the server. */
export interface RequestServices {
  readonly session: Session;
  readonly server: { sessionWithPane(uid: string): string | undefined };
  /** An upgrade is waiting for the requests in hand, so no more are started. */
  readonly recovery: { readonly isHandingOver: boolean };
  contextFor(caller: Caller): Context;
  trace(what: string, details: unknown): void;
  explain(error: unknown): ErrorDetails;
}

/** Where answers go. Whatever a caller is told must survive a crash, so each is sent only after a checkpoint. */
export interface Outbox {
  /** For the middle of an action: it goes at the end of the turn. False says to send no more until `drained`. */
  sendSoon(message: ServerMessage): boolean;
  sendNow(message: ServerMessage): void;
  drained(): Promise<void>;
}

interface OpenRequest {
  readonly controller: AbortController;
  isStarted: boolean;
  hasCursor: boolean;
}

/** A cursor as its client holds it. Another session may have taken the name by the time that it comes back. */
type IssuedCursor = { session: number; at: Json };

/** Corrects what a caller's variables say of its pane, which may have moved, or belong to an earlier session of this name. */
function placeCaller(session: Session, caller: Caller): Caller {
  const { paneUid, paneId, formerPaneId } = caller;
  const pane = paneUid === undefined ? undefined : paneWithUid(session, paneUid);
  if (pane) return { ...caller, paneId: pane.id, formerPaneId: formerPaneId === pane.id ? undefined : formerPaneId };
  const isAnother = paneUid !== undefined && paneId !== undefined && paneId in session.panes;
  return { ...caller, paneId: isAnother ? undefined : paneId, formerPaneId: undefined };
}

/** The requests of one connection, from their arrival to their reply. */
export class Requests {
  private readonly open = new Map<number, OpenRequest>();

  constructor(
    private readonly runtime: RequestServices,
    private readonly outbox: Outbox,
  ) {}

  get count(): number {
    return this.open.size;
  }

  /** Whether another server could go on with them all. */
  get areResumable(): boolean {
    return this.open.values().every(({ isStarted, hasCursor }) => hasCursor || !isStarted);
  }

  start(message: Request | CommandRequest | Resumption): void {
    const { id } = message;
    if (this.open.has(id) || this.open.size >= MAX_OPEN_REQUESTS) {
      const refusal = invalid(`A connection can have ${MAX_OPEN_REQUESTS} requests open, each with an id of its own.`);
      this.outbox.sendNow({ type: "reply", id, error: refusal.details });
      return;
    }
    if (this.redirect(message)) return;
    const entry = {
      controller: new AbortController(),
      isStarted: !this.runtime.recovery.isHandingOver,
      hasCursor: false,
    };
    this.open.set(id, entry);
    if (!entry.isStarted) return;
    const reply = (outcome: { result: Json | undefined } | { error: ErrorDetails }): void => {
      if (this.open.get(id) !== entry) return;
      this.open.delete(id);
      this.outbox.sendNow({ type: "reply", id, ...outcome });
    };
    attempt(
      () => andThen(this.perform(message, entry), (result) => reply({ result })),
      (error) => reply({ error: this.runtime.explain(error) }),
    );
  }

  cancel(id: number): void {
    this.open.get(id)?.controller.abort();
  }

  cancelAll(): void {
    for (const { controller } of this.open.values()) controller.abort();
  }

  /** Tells the client to send them all again, for the next server to read. */
  handBack(): void {
    const error: ErrorDetails = {
      code: "no_session",
      message: `The server of session "${this.runtime.session.name}" was replaced before it answered.`,
    };
    for (const [id, { controller, isStarted }] of this.open) {
      this.open.delete(id);
      this.outbox.sendNow({ type: "reply", id, error, retry: isStarted ? "begun" : "unstarted" });
      controller.abort();
    }
  }

  /** Turns away a caller that wants the session of its own pane, unless that is this one. */
  private redirect(message: Request | CommandRequest | Resumption): boolean {
    const { session, server } = this.runtime;
    const uid = !("resumes" in message) && message.caller?.followsPane ? message.caller.paneUid : undefined;
    if (uid === undefined || paneWithUid(session, uid)) return false;
    const { details } = failed(`This pane is no longer in session "${session.name}".`);
    const elsewhere = { session: server.sessionWithPane(uid) };
    this.outbox.sendNow({ type: "reply", id: message.id, error: details, elsewhere });
    return true;
  }

  private perform(message: Request | CommandRequest | Resumption, entry: OpenRequest): Eventual<Json | undefined> {
    const [request, resumed] = "resumes" in message ? [message.resumes, this.resumedFrom(message)] : [message];
    this.runtime.trace("Request", request.type === "request" ? { ...request.action } : [request.name, request.words]);
    entry.hasCursor = resumed?.cursor !== undefined;
    const exchange = { ...this.exchange(message.id, entry, request.caller?.takesParts === true), resumed };
    const context = { ...this.runtime.contextFor(placeCaller(this.runtime.session, request.caller ?? {})), exchange };
    return request.type === "request"
      ? dispatch(context, request.action)
      : dispatchWords(context, request.name, request.words);
  }

  private resumedFrom({ cursor, elapsedMs }: Resumption): Exchange["resumed"] {
    const { name, createdAt } = this.runtime.session;
    const issued = cursor as IssuedCursor | undefined;
    if (issued !== undefined && issued?.session !== createdAt)
      throw new UserError({ code: "no_session", message: `Session "${name}" ended before it answered.` });
    return { cursor: issued?.at, elapsedMs: Math.max(elapsedMs, 0) };
  }

  private exchange(id: number, entry: OpenRequest, takesParts: boolean): Exchange {
    const { outbox } = this;
    const isOpen = (): boolean => this.open.get(id) === entry;
    const issue = (at: Json | undefined): IssuedCursor | undefined => {
      entry.hasCursor = at !== undefined;
      return at === undefined ? undefined : { session: this.runtime.session.createdAt, at };
    };
    const emitPart = (part: Json): Eventual<void> =>
      !isOpen() || outbox.sendSoon({ type: "part", id, part }) ? undefined : outbox.drained();
    return {
      emitPart: takesParts ? emitPart : undefined,
      signal: entry.controller.signal,
      emit: (item, cursor) => !isOpen() || outbox.sendSoon({ type: "item", id, item, cursor: issue(cursor) }),
      setCursor(cursor): void {
        if (isOpen()) outbox.sendSoon({ type: "cursor", id, cursor: issue(cursor) });
      },
      dropCursor(): void {
        if (isOpen()) outbox.sendNow({ type: "cursor", id, cursor: issue(undefined) });
      },
      drained: () => outbox.drained(),
    };
  }
}
