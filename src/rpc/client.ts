// Requests to a server, for the command line, `girih/client`, MCP and the directory. It also runs on Node.

import { type ErrorDetails, failed, invalid, UserError } from "../base/errors.ts";
import { deferred } from "../base/timeout.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import type { AlertNews, TellAlerts } from "../protocol/alerts.ts";
import type {
  ConversationHolder,
  FindConversation,
  FindPane,
  Follow,
  ListSessions,
  SessionsUpdate,
} from "../protocol/directory.ts";
import { encodeMessage, MAX_REQUEST_BYTES } from "../protocol/frames.ts";
import type { SessionInfo } from "../protocol/info.ts";
import {
  type Caller,
  type CommandRequest,
  PROTOCOL_VERSION,
  type Printed,
  type Reply,
  type Request,
  type Resumption,
  type ServerMessage,
  type Status,
  type Upgrade,
} from "../protocol/messages.ts";
import { setDeadline, timeoutOf } from "./deadline.ts";
import { Link, type LinkListener, type LinkOptions } from "./link.ts";
import type { Dial } from "./transport.ts";

const MAX_REFUSALS = 8;
/** A request that this many servers have died without answering may be what crashes them, and is not sent again. */
const MAX_SILENT_SERVERS = 5;

type Question =
  Request | CommandRequest | Status | Upgrade | ListSessions | Follow | FindPane | FindConversation | TellAlerts;

export interface CallOptions {
  /** Cancels the call, which then fails with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Given each item of an answer that streams. */
  onItem?: ((item: Json) => void) | undefined;
}

export interface ClientOptions extends LinkOptions {
  /** Whether a refusal may be temporary: macOS refuses callers alike if nothing listens or too many are waiting. */
  mayBeBusy?: () => boolean;
}

/** A wait has timed out here, because its server is stuck. */
export class NoAnswer extends UserError {}

/** The caller's pane is not in the session that was asked, which has done nothing. */
export class PaneElsewhere extends UserError {
  constructor(
    details: ErrorDetails,
    readonly session: string | undefined,
  ) {
    super(details);
  }
}

/** The session ended with no sign of having begun the request. */
export class EndedUnanswered extends UserError {}

interface Call extends CallOptions {
  readonly question: Question;
  readonly outcome: PromiseWithResolvers<Json | undefined>;
  readonly startedAt: number;
  /** A server may have started on it, so it must not be sent as new again. */
  isBegun: boolean;
  isResumed: boolean;
  hasItems: boolean;
  cursor: Json | undefined;
  silentServers: number;
}

/**
 * Makes any number of requests at a time. When the server is replaced, it reconnects and has the next server go on
 * with each from its last cursor. The keeper holds the socket open meanwhile, so a refusal means that the session has ended.
 */
export class RpcClient {
  private readonly calls = new Map<number, Call>();
  private nextId = 1;
  private readonly link: Link;
  private disconnection: PromiseWithResolvers<void> | undefined;
  private closedWith: Error | undefined;

  constructor(
    readonly name: string,
    dial: Dial,
    private readonly options: ClientOptions = {},
  ) {
    const listener: LinkListener = {
      opened: () => {
        for (const call of [...this.calls.values()]) this.send(call);
      },
      message: (message) => this.receive(message),
      lost: () => this.lost(),
      refused: () => this.refused(),
      failed: (error) => this.abandon(error),
      isAwaited: () => this.calls.size > 0,
    };
    this.link = new Link(dial, listener, options);
  }

  /** False if the session is not running. A call connects by itself if it has to. */
  async connect(): Promise<boolean> {
    if (this.closedWith) throw this.closedWith;
    return this.link.open();
  }

  /** Settles when the server has closed the connection, as it does by exiting. */
  async disconnected(): Promise<void> {
    if (!this.link.isOpen) return;
    this.link.setKeepAlive(true);
    this.disconnection ??= deferred();
    await this.disconnection.promise;
  }

  request(action: ActionCall, caller?: Caller, options?: CallOptions): Promise<Json | undefined> {
    return this.ask({ type: "request", protocol: PROTOCOL_VERSION, id: this.nextId++, action, caller }, options);
  }

  async command(name: string, words: readonly string[], caller: Caller, options?: CallOptions): Promise<Printed> {
    const id = this.nextId++;
    return (await this.ask(
      { type: "command", protocol: PROTOCOL_VERSION, id, name, words, caller },
      options,
    )) as Printed;
  }

  async upgrade(executable: string): Promise<void> {
    await this.ask({ type: "upgrade", id: this.nextId++, executable });
  }

  async status(): Promise<SessionInfo> {
    return (await this.ask({ type: "status", id: this.nextId++ })) as SessionInfo;
  }

  /** For a server's own socket. */
  async listSessions(): Promise<SessionInfo[]> {
    return (await this.ask({ type: "sessions", id: this.nextId++ })) as SessionInfo[];
  }

  /** For a server's own socket. A server that takes over is asked again, and starts with all its sessions. */
  async follow(update: (update: SessionsUpdate) => void): Promise<void> {
    await this.ask({ type: "follow", id: this.nextId++ }, { onItem: (item) => update(item as SessionsUpdate) });
  }

  /** For a server's own socket. */
  async findPane(uid: string): Promise<string | undefined> {
    return (await this.ask({ type: "find-pane", id: this.nextId++, uid })) as string | undefined;
  }

  /** For a server's own socket. */
  async findConversation(conversations: readonly string[]): Promise<ConversationHolder[]> {
    return (await this.ask({ type: "find-conversation", id: this.nextId++, conversations })) as ConversationHolder[];
  }

  /** For a server's own socket. */
  async tellAlerts(news: AlertNews): Promise<void> {
    await this.ask({ type: "alerts", id: this.nextId++, ...news });
  }

  /** A client that does not read holds the server's streams back. */
  setReading(isReading: boolean): void {
    this.link.setReading(isReading);
  }

  /** Calls that are still open fail, and the server cancels them. */
  close(reason: Error = failed("The client has been closed.")): void {
    this.closedWith ??= reason;
    this.link.close();
    this.abandon(this.closedWith);
  }

  private async ask(question: Question, options: CallOptions = {}): Promise<Json | undefined> {
    const { signal } = options;
    signal?.throwIfAborted();
    if (this.closedWith) throw this.closedWith;
    const call: Call = {
      ...options,
      question,
      outcome: deferred(),
      startedAt: performance.now(),
      isBegun: false,
      isResumed: false,
      hasItems: false,
      cursor: undefined,
      silentServers: 0,
    };
    const timeoutMs = "protocol" in question ? timeoutOf(question) : undefined;
    const clearDeadline =
      timeoutMs === undefined ? undefined : setDeadline(timeoutMs, () => this.cancel(call, this.timedOut(timeoutMs)));
    const abort = (): void => this.cancel(call, signal?.reason);
    signal?.addEventListener("abort", abort);
    this.calls.set(question.id, call);
    try {
      if (this.link.isOpen) this.send(call);
      else this.link.connect();
      return await call.outcome.promise;
    } finally {
      clearDeadline?.();
      signal?.removeEventListener("abort", abort);
      if (this.calls.size === 0) this.link.setKeepAlive(false);
    }
  }

  private send(call: Call): void {
    const { question, cursor, isBegun } = call;
    const { id } = question;
    let message: Question | Resumption = question;
    if (isBegun && "protocol" in question) {
      if (cursor === undefined && (call.hasItems || call.silentServers >= MAX_SILENT_SERVERS)) {
        this.fail(call, this.interrupted(call));
        return;
      }
      message = { type: "request", id, resumes: question, cursor, elapsedMs: performance.now() - call.startedAt };
      call.isResumed = true;
    }
    const frame = encodeMessage(message);
    // The server hangs up on a request that is too large, which would cost the others on this connection.
    if (frame.length > MAX_REQUEST_BYTES) {
      this.fail(call, invalid(`A request of ${frame.length} bytes is over the limit of ${MAX_REQUEST_BYTES}.`));
      return;
    }
    call.isBegun = true;
    call.silentServers++;
    this.link.setKeepAlive(true);
    this.link.write(frame);
  }

  private refused(): void {
    if (this.link.attempts < MAX_REFUSALS && this.options.mayBeBusy?.()) this.link.reconnect();
    else this.sessionEnded();
  }

  /** A session that has just lost its last pane closes its connections, perhaps with a request of that pane's unread. */
  private sessionEnded(): void {
    for (const call of this.calls.values())
      if (call.cursor === undefined && !call.hasItems) this.fail(call, new EndedUnanswered(this.ended().details));
    this.abandon(this.ended());
  }

  private lost(): void {
    this.disconnect();
    for (const call of this.calls.values()) if (call.question.type === "upgrade") this.fail(call, this.ended());
    if (this.calls.size > 0) this.link.reconnect();
  }

  private disconnect(): void {
    this.link.disconnect();
    this.disconnection?.resolve();
    this.disconnection = undefined;
  }

  private receive(message: ServerMessage): void {
    if (message.type === "ended" && message.error) this.abandon(new UserError(message.error));
    const call = "id" in message ? this.calls.get(message.id) : undefined;
    if (!call) return;
    call.silentServers = 0;
    if (message.type === "reply") this.answered(call, message);
    else if (message.type === "cursor") call.cursor = message.cursor;
    else if (message.type === "item") {
      call.cursor = message.cursor;
      call.hasItems = true;
      call.onItem?.(message.item);
    }
  }

  private answered(call: Call, { result, error, retry, elsewhere }: Reply): void {
    if (retry) {
      if (retry === "unstarted" && !call.isResumed) call.isBegun = false;
      this.send(call);
    } else if (!error) {
      this.calls.delete(call.question.id);
      call.outcome.resolve(result);
    } else if (elsewhere) {
      this.fail(call, new PaneElsewhere(error, elsewhere.session));
    } else {
      this.fail(call, call.isResumed && error.code === "invalid" ? this.interrupted(call) : new UserError(error));
    }
  }

  private cancel(call: Call, reason: unknown): void {
    this.fail(call, reason);
    this.link.send({ type: "cancel", id: call.question.id });
  }

  private fail(call: Call, reason: unknown): void {
    this.calls.delete(call.question.id);
    call.outcome.reject(reason);
  }

  private abandon(reason: unknown): void {
    for (const call of this.calls.values()) this.fail(call, reason);
    this.disconnect();
  }

  private ended(): UserError {
    return new UserError({ code: "no_session", message: `Session "${this.name}" ended before it answered.` });
  }

  private interrupted({ hasItems }: Call): UserError {
    const replaced = `The server of session "${this.name}" was replaced`;
    return hasItems
      ? failed(`${replaced} in the middle of its answer, which is incomplete.`, "The session goes on.")
      : failed(
          `${replaced} before it answered, so the outcome of the request is unknown.`,
          "The session goes on. Check whether the request took effect before you repeat it.",
        );
  }

  private timedOut(timeoutMs: number): UserError {
    const message = `The wait timed out after ${timeoutMs / 1000} s: session "${this.name}" is not answering.`;
    return new NoAnswer({ code: "timeout", message });
  }
}
