import type { Context, Exchange } from "../actions/define.ts";
import { dispatch, dispatchWords } from "../actions/dispatch.ts";
import { Stream } from "../os/stream.ts";
import type { Json } from "../protocol/action-call.ts";
import { failed, invalid, UserError } from "../protocol/errors.ts";
import { andThen, attempt, type Eventual } from "../protocol/eventual.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REQUEST_BYTES } from "../protocol/frames.ts";
import type { Attach, ClientMessage, CommandRequest, Request, ServerMessage, Upgrade } from "../protocol/messages.ts";
import type { ServerControl } from "../protocol/web.ts";
import { Attachment } from "./attachment.ts";
import type { Server } from "./server.ts";

/** Requests are not read from a caller that has this much of its replies waiting. */
const MAX_UNREAD_REPLY_BYTES = 1024 * 1024;

const MAX_OPEN_REQUESTS = 1000;

/** One connection to the session's socket: a script's requests, or an attached terminal. */
export class Connection {
  private readonly stream: Stream;
  private readonly frames = new FrameReader(MAX_REQUEST_BYTES, {
    message: (message) => this.receive(message as unknown as ClientMessage),
    terminal: (bytes) => this.attachment?.receiveInput(bytes),
  });
  private attachment: Attachment | undefined;
  /** The requests that have not been answered yet, by id. */
  private readonly open = new Map<number, AbortController>();
  /** While the other side is behind, only the newest control message of each type waits for it. */
  private readonly heldControls = new Map<ServerControl["type"], ServerControl>();
  private whenDrained: PromiseWithResolvers<void> | undefined;
  private finishing = false;
  private inputPaused = false;

  constructor(
    private readonly server: Server,
    readonly fd: number,
  ) {
    this.stream = new Stream(server.loop, fd, {
      data: (buffer, length) => this.feed(buffer.subarray(0, length)),
      ended: () => this.close(),
      drained: () => this.drained(),
    });
  }

  /** Bytes that the other side has not taken yet. */
  get queued(): number {
    return this.stream.queued;
  }

  get isOwedAnswer(): boolean {
    return this.open.size > 0 || this.queued > 0;
  }

  /** It is a script's, and is in the middle of nothing, so another server could go on with it. */
  get isAtRest(): boolean {
    return !this.attachment && !this.finishing && !this.isOwedAnswer && this.frames.isBetweenFrames;
  }

  send(message: ServerMessage): void {
    this.stream.write(encodeMessage(message));
    this.updateReading();
  }

  sendControl(control: ServerControl): void {
    if (this.heldControls.size > 0 || this.queued >= MAX_UNREAD_REPLY_BYTES)
      this.heldControls.set(control.type, control);
    else this.send({ type: "control", control });
  }

  sendDrawing(bytes: Uint8Array): void {
    this.stream.write(encodeFrame(FrameKind.terminal, bytes));
  }

  pauseInput(paused: boolean): void {
    this.inputPaused = paused;
    this.updateReading();
  }

  /** Closes once all that has been sent is out. */
  finish(): void {
    this.finishing = true;
    this.attachment = undefined;
    if (this.queued === 0) this.close();
    else this.pauseInput(false);
  }

  private drained(): void {
    this.whenDrained?.resolve();
    this.whenDrained = undefined;
    if (this.finishing) this.close();
    else this.catchUp();
  }

  private catchUp(): void {
    const held = [...this.heldControls.values()];
    this.heldControls.clear();
    for (const control of held) this.sendControl(control);
    this.updateReading();
  }

  private close(): void {
    for (const request of this.open.values()) request.abort();
    this.whenDrained?.resolve();
    const { attachment } = this;
    this.attachment = undefined;
    this.finishing = true;
    this.stream.close();
    this.server.forget(this);
    attachment?.abandon();
  }

  private updateReading(): void {
    this.stream.setReading(
      !this.inputPaused && (this.attachment !== undefined || this.queued < MAX_UNREAD_REPLY_BYTES),
    );
  }

  private feed(bytes: Uint8Array): void {
    try {
      if (!this.finishing) this.frames.feed(bytes);
    } catch (error) {
      const details = this.server.explain(error);
      if (this.attachment) {
        this.attachment.end({ type: "ended", reason: "refused", error: details });
      } else {
        this.send({ type: "ended", reason: "refused", error: details });
        this.finish();
      }
    }
  }

  private receive(message: ClientMessage): void {
    if (this.finishing) return;
    if (message.type === "request" || message.type === "command") this.answer(message);
    else if (message.type === "status") this.send({ type: "reply", id: message.id, result: this.server.status() });
    else if (message.type === "upgrade") this.reply(message.id, () => this.upgrade(message));
    else if (message.type === "cancel") this.open.get(message.id)?.abort();
    else if (message.type === "attach") this.attach(message);
    else if (message.type === "resize") this.attachment?.resize(message.window);
    else if (message.type === "control") this.control(message.control);
    else if (message.type === "leave") this.attachment?.forceClose();
  }

  private control(control: unknown): void {
    if (!this.server.isEnding) this.attachment?.browser?.receive(control);
  }

  private answer(request: Request | CommandRequest): void {
    const { id, caller } = request;
    this.server.trace("Request", request.type === "request" ? { ...request.action } : [request.name, request.words]);
    const { cwd, pwd, path, paneId, input, stdin, opensPaths } = caller ?? {};
    const from = {
      cwd: typeof cwd === "string" ? cwd : undefined,
      pwd: typeof pwd === "string" ? pwd : undefined,
      path: typeof path === "string" ? path : undefined,
      paneId: /^terminal_\d+$/.test(`${paneId}`) ? paneId : undefined,
      input: typeof input === "string" ? input : undefined,
      stdin: stdin === "terminal" || stdin === "stream" ? stdin : undefined,
      opensPaths: opensPaths === true,
    };
    this.reply(id, () => {
      if (this.open.has(id) || this.open.size >= MAX_OPEN_REQUESTS) {
        throw invalid(`A connection can have ${MAX_OPEN_REQUESTS} requests open, each with an id of its own.`);
      }
      const controller = new AbortController();
      const result = perform(
        {
          ...this.server.contextFor(from),
          exchange: this.exchange(id, controller.signal, caller?.takesParts === true),
        },
        request,
      );
      if (!(result instanceof Promise)) return result;
      this.open.set(id, controller);
      return result.finally(() => this.open.delete(id));
    });
  }

  private exchange(id: number, signal: AbortSignal, takesParts: boolean): Exchange {
    const drained = async (): Promise<void> => {
      if (this.queued === 0) return;
      this.whenDrained ??= Promise.withResolvers();
      await this.whenDrained.promise;
    };
    const emitPart = (part: Json): Eventual<void> => {
      this.send({ type: "part", id, part });
      return this.queued < MAX_UNREAD_REPLY_BYTES ? undefined : drained();
    };
    return {
      signal,
      emit: (item) => {
        this.send({ type: "item", id, item });
        return this.queued < MAX_UNREAD_REPLY_BYTES;
      },
      emitPart: takesParts ? emitPart : undefined,
      drained,
    };
  }

  /** Whatever has been acknowledged survives a crash, so the checkpoint comes before the answer. */
  private reply(id: number, work: () => Eventual<Json | undefined>): void {
    const succeed = (result: Json | undefined): void => {
      this.server.recovery.commit();
      this.send({ type: "reply", id, result });
    };
    attempt(
      () => {
        if (this.attachment?.client.watching) throw failed("A client that only watches can make no requests.");
        return andThen(work(), succeed);
      },
      (error) => this.send({ type: "reply", id, error: this.server.explain(error) }),
    );
  }

  private async upgrade({ id, executable }: Upgrade): Promise<never> {
    if (typeof executable !== "string" || !executable.startsWith("/"))
      throw invalid("An upgrade needs an executable's full path.");
    return (await import("./recovery/upgrade.ts")).upgrade(this.server, executable, this, id);
  }

  private attach(message: Attach): void {
    if (this.attachment) throw new UserError({ code: "conflict", message: "This connection is attached already." });
    this.attachment = new Attachment(this.server, this, message);
  }
}

function perform(context: Context, request: Request | CommandRequest): Eventual<Json | undefined> {
  if (request.type === "request") {
    if (typeof request.action?.name !== "string") throw invalid("A request must name an action.");
    return dispatch(context, request.action);
  }
  const { name, words } = request;
  if (typeof name === "string" && Array.isArray(words) && words.every((word) => typeof word === "string")) {
    return dispatchWords(context, name, words);
  }
  throw invalid("A command is the name of an action and a list of words.");
}
