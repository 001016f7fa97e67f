import { failed, UserError } from "../base/errors.ts";
import { andThen, attempt } from "../base/eventual.ts";
import { ENDED, writeSome } from "../os/ipc/descriptor.ts";
import type { Loop, Timer } from "../os/loop/loop.ts";
import { Stream } from "../os/loop/stream.ts";
import { readClientMessage } from "../protocol/client-messages.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REQUEST_BYTES } from "../protocol/frames.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type {
  Attach,
  ClientMessage,
  CommandRequest,
  Request,
  Resumption,
  ServerMessage,
  Upgrade,
} from "../protocol/messages.ts";
import type { ServerControl } from "../protocol/web.ts";
import { Attachment, type AttachmentServices, type ClientConnection } from "./clients/attachment.ts";
import { viewerOfPane } from "./clients/switching.ts";
import { type Outbox, type RequestServices, Requests } from "./requests.ts";
import type { Personalize } from "./settings/settings.ts";

/** Requests are not read from a caller that has this much of its replies waiting. */
const MAX_UNREAD_REPLY_BYTES = 1024 * 1024;

export interface ConnectionServices extends AttachmentServices, Omit<RequestServices, "server" | "recovery"> {
  readonly server: {
    readonly loop: Loop;
    readonly tmux: AttachmentServices["server"]["tmux"];
    readonly sessions: ReadonlyMap<unknown, ConnectionServices>;
    find(name: string): ConnectionServices | undefined;
    sessionWithPane(uid: string): string | undefined;
  };
  readonly recovery: AttachmentServices["recovery"] & RequestServices["recovery"] & { commit(): void };
  readonly connections: Set<Connection>;
  forget(connection: Connection): void;
  status(): SessionInfo;
  upgrade(executable: string, asker: Connection, requestId: number): Promise<never>;
}

/** One connection to the session's socket: a script's requests, or an attached terminal. */
export class Connection implements Outbox, ClientConnection {
  private readonly stream: Stream;
  private readonly frames = new FrameReader(MAX_REQUEST_BYTES, {
    message: (message) => this.check(message),
    terminal: (bytes) => this.receiveInput(bytes),
  });
  private attachment: Attachment | undefined;
  private requests: Requests;
  /** Frames that wait for the checkpoint, which cannot be written in the middle of an action. */
  private uncommitted: Uint8Array[] = [];
  private uncommittedBytes = 0;
  private readonly commitTimer: Timer;
  /** While the other side is behind, only the newest control message of each type waits for it. */
  private readonly heldControls = new Map<ServerControl["type"], ServerControl>();
  private whenDrained: PromiseWithResolvers<void> | undefined;
  /** What has been received while an attaching client's config is being read. */
  private early: (() => void)[] | undefined;
  private finishing = false;
  private inputPaused = false;

  constructor(
    private runtime: ConnectionServices,
    readonly fd: number,
  ) {
    this.stream = new Stream(runtime.server.loop, fd, {
      data: (buffer, length) => this.feed(buffer.subarray(0, length)),
      ended: () => this.close(),
      drained: () => this.emptied(),
    });
    this.requests = new Requests(runtime, this);
    this.commitTimer = runtime.server.loop.timer(() => this.commitAndSend());
  }

  /** Bytes that the other side has not taken yet. */
  get queued(): number {
    return this.stream.queued;
  }

  get isOwedAnswer(): boolean {
    return this.requests.count > 0 || this.queued > 0;
  }

  /** It is a script's, and is in the middle of nothing, so another server could go on with it. */
  get isAtRest(): boolean {
    return !this.attachment && !this.early && !this.finishing && !this.isOwedAnswer && this.frames.isBetweenFrames;
  }

  /** Nothing would be cut short by `handBack`. A stream that is behind can be: its client knows where it was. */
  get canHandBack(): boolean {
    const { requests } = this;
    const isQuiet = this.frames.isBetweenFrames && (this.queued === 0 || requests.count > 0);
    return this.attachment !== undefined || (requests.areResumable && isQuiet);
  }

  handBack(): void {
    this.requests.handBack();
  }

  sendSoon(message: ServerMessage): boolean {
    const frame = encodeMessage(message);
    this.uncommitted.push(frame);
    this.uncommittedBytes += frame.length;
    if (!this.commitTimer.isSet) this.commitTimer.setIn(0);
    return this.queued + this.uncommittedBytes < MAX_UNREAD_REPLY_BYTES;
  }

  sendNow(message: ServerMessage): void {
    this.sendSoon(message);
    this.commitAndSend();
  }

  async drained(): Promise<void> {
    if (this.queued + this.uncommittedBytes === 0) return;
    this.whenDrained ??= Promise.withResolvers();
    await this.whenDrained.promise;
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

  moveTo(sessionName: string, attachment: Attachment): void {
    const runtime = this.runtime.server.find(sessionName)!;
    this.requests.cancelAll();
    this.runtime.forget(this);
    runtime.connections.add(this);
    this.runtime = runtime;
    this.requests = new Requests(runtime, this);
    this.attachment = attachment;
  }

  /** Closes once all that has been sent is out. */
  finish(): void {
    this.finishing = true;
    this.attachment = undefined;
    if (this.queued === 0) this.close();
    else this.pauseInput(false);
  }

  private commitAndSend(): void {
    this.commitTimer.cancel();
    this.runtime.recovery.commit();
    const frames = this.uncommitted;
    this.uncommitted = [];
    this.uncommittedBytes = 0;
    for (const frame of frames) this.stream.write(frame);
    this.updateReading();
    if (this.queued === 0) this.wakeSenders();
  }

  private wakeSenders(): void {
    this.whenDrained?.resolve();
    this.whenDrained = undefined;
  }

  private emptied(): void {
    this.wakeSenders();
    if (this.finishing) this.close();
    else this.catchUp();
  }

  private catchUp(): void {
    const held = [...this.heldControls.values()];
    this.heldControls.clear();
    for (const control of held) this.sendControl(control);
    this.updateReading();
  }

  close(): void {
    this.requests.cancelAll();
    this.wakeSenders();
    const { attachment } = this;
    this.attachment = undefined;
    this.finishing = true;
    this.stream.close();
    this.runtime.forget(this);
    attachment?.abandon();
  }

  private updateReading(): void {
    this.stream.setReading(
      !this.inputPaused && (this.attachment !== undefined || this.queued < MAX_UNREAD_REPLY_BYTES),
    );
  }

  /** Takes what has been read from the socket. */
  feed(bytes: Uint8Array): void {
    try {
      if (!this.finishing) this.frames.feed(bytes);
    } catch (error) {
      this.dismiss(error);
    }
  }

  private dismiss(error: unknown): void {
    if (this.finishing) return;
    const details = this.runtime.explain(error);
    if (this.attachment) {
      this.attachment.end({ type: "ended", reason: "refused", error: details });
    } else {
      this.send({ type: "ended", reason: "refused", error: details });
      this.finish();
    }
  }

  private receiveInput(bytes: Uint8Array): void {
    if (this.early) this.early.push(this.receiveInput.bind(this, new Uint8Array(bytes)));
    else this.attachment?.receiveInput(bytes);
  }

  /** A message that is wrong is refused alone if it has an id to answer to. Otherwise it ends the connection. */
  private check(json: Record<string, unknown>): void {
    let message: ClientMessage | undefined;
    try {
      message = readClientMessage(json);
    } catch (error) {
      if (typeof json.id !== "number") throw error;
      this.refuse(json.id, error);
    }
    if (message) this.receive(message);
  }

  private receive(message: ClientMessage): void {
    if (this.finishing || this.early?.push(() => this.receive(message))) return;
    if (message.type === "request" || message.type === "command") this.answer(message);
    else if (message.type === "status") this.send({ type: "reply", id: message.id, result: this.runtime.status() });
    else if (message.type === "upgrade") this.upgrade(message).catch((error) => this.refuse(message.id, error));
    else if (message.type === "cancel") this.requests.cancel(message.id);
    else if (message.type === "attach") this.attach(message);
    else if (message.type === "resize") this.attachment?.resize(message.window);
    else if (message.type === "control") this.control(message.control);
    else if (message.type === "leave") this.attachment?.forceClose();
    else if (message.type === "left") this.attachment?.end({ type: "ended", reason: "detached" });
  }

  private control(control: unknown): void {
    if (!this.runtime.isEnding) this.attachment?.receiveControl(control);
  }

  private answer(request: Request | CommandRequest | Resumption): void {
    if (this.attachment?.client.watching) this.refuse(request.id, watcherRefusal());
    else this.requests.start(request);
  }

  private refuse(id: number, error: unknown): void {
    this.sendNow({ type: "reply", id, error: this.runtime.explain(error) });
  }

  /** If it works, the next server answers. */
  private async upgrade({ id, executable }: Upgrade): Promise<never> {
    if (this.attachment?.client.watching) throw watcherRefusal();
    return this.runtime.upgrade(executable, this, id);
  }

  /** For an attach that was typed in a pane: has the client that is looking at the pane come here instead. */
  private redirect({ typedIn, resume, warnings, lateFlags }: Attach): boolean {
    const { server, session } = this.runtime;
    const viewer = typedIn && resume === undefined ? viewerOfPane(server.sessions.values(), typedIn) : undefined;
    if (!viewer) return false;
    const done = (): void => {
      this.send({ type: "ended", reason: "redirected" });
      this.finish();
    };
    attempt(
      () => andThen(viewer.switchTo({ name: session.name }, { warnings, lateFlags }), done),
      (error) => this.dismiss(error),
    );
    return true;
  }

  private attach(message: Attach): void {
    if (this.attachment) throw new UserError({ code: "conflict", message: "This connection is attached already." });
    // A client that gave up while the server was stuck has its terminal back, which must not be touched.
    if (writeSome(this.fd, new Uint8Array(1).subarray(1)) === ENDED) return;
    if (this.redirect(message)) return;
    const join = (personalize: Personalize): void => {
      if (!this.finishing) this.attachment = new Attachment(this.runtime, this, message, personalize);
    };
    const preparing = this.runtime.settings.prepare(message);
    if (!(preparing instanceof Promise)) {
      join(preparing);
      return;
    }
    const early: (() => void)[] = [];
    this.early = early;
    this.pauseInput(true);
    preparing
      .finally(() => {
        this.early = undefined;
        if (!this.finishing) this.pauseInput(false);
      })
      .then((personalize) => {
        join(personalize);
        for (const step of early) step();
      })
      .catch((error: unknown) => this.dismiss(error));
  }
}

function watcherRefusal(): UserError {
  return failed("A client that only watches can make no requests.");
}
