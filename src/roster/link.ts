import { BriefSocket } from "../os/brief-socket.ts";
import { FORMER_SUFFIX, socketPaths } from "../os/paths.ts";
import { usualSocketPath } from "../os/usual-socket.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import { UserError } from "../protocol/errors.ts";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import type { SessionInfo } from "../protocol/info.ts";
import {
  type Caller,
  type ClientMessage,
  PROTOCOL_VERSION,
  type Printed,
  type ServerMessage,
} from "../protocol/messages.ts";

/** A connection to a session's server, for one request at a time. */
export class Link {
  private socket: Bun.Socket | undefined;
  private brief: BriefSocket | undefined;
  private unsent: Uint8Array = new Uint8Array();
  private waiting: PromiseWithResolvers<Json | undefined> | undefined;
  /** Given each item of an answer that streams. */
  onItem: ((item: Json) => void) | undefined;
  private nextId = 1;
  private readonly closing = Promise.withResolvers<void>();
  private readonly frames = new FrameReader(MAX_REPLY_BYTES, {
    message: (message) => this.receive(message as unknown as ServerMessage),
  });

  private constructor(
    readonly name: string,
    /** The session has been renamed since it had this name, which a new session is free to take. */
    readonly isFormerName: boolean,
  ) {}

  /** Undefined if no server answers to that name. */
  static async open(name: string): Promise<Link | undefined> {
    const usual = usualSocketPath(name);
    let link = usual === undefined ? undefined : await Link.connect(name, usual);
    if (link) return link;
    for (const path of socketPaths(name)) if (path !== usual) link ??= await Link.connect(name, path);
    return link;
  }

  /** Good for one request, in a process that then exits. Undefined if `open` must be tried. */
  static openBriefly(name: string): Link | undefined {
    const usual = usualSocketPath(name);
    const link = new Link(name, false);
    link.brief = usual === undefined ? undefined : BriefSocket.connect(usual);
    return link.brief && link;
  }

  private static async connect(name: string, unix: string): Promise<Link | undefined> {
    const link = new Link(name, unix.endsWith(FORMER_SUFFIX));
    try {
      link.socket = await Bun.connect({
        unix,
        socket: {
          data: (_, bytes) => link.frames.feed(bytes),
          drain: () => link.flush(),
          close: () => link.closed(),
        },
      });
      return link;
    } catch {
      return undefined;
    }
  }

  /** Settles when the server has closed the connection, as it does by exiting. */
  get gone(): Promise<void> {
    return this.closing.promise;
  }

  request(action: ActionCall, caller?: Caller): Promise<Json | undefined> {
    return this.ask({ type: "request", protocol: PROTOCOL_VERSION, id: this.nextId++, action, caller });
  }

  async command(name: string, words: readonly string[], caller: Caller): Promise<Printed> {
    return (await this.ask({
      type: "command",
      protocol: PROTOCOL_VERSION,
      id: this.nextId++,
      name,
      words,
      caller,
    })) as Printed;
  }

  async upgrade(executable: string): Promise<void> {
    await this.ask({ type: "upgrade", id: this.nextId++, executable });
  }

  async status(): Promise<SessionInfo> {
    return (await this.ask({ type: "status", id: this.nextId++ })) as SessionInfo;
  }

  close(): void {
    this.socket?.end();
  }

  private ask(message: ClientMessage): Promise<Json | undefined> {
    const waiting = Promise.withResolvers<Json | undefined>();
    this.waiting = waiting;
    this.unsent = encodeMessage(message);
    if (this.brief) this.askBriefly(this.brief).catch(waiting.reject);
    else if (this.socket) this.flush();
    else this.closed();
    return waiting.promise;
  }

  private async askBriefly(socket: BriefSocket): Promise<void> {
    this.frames.feed(socket.ask(this.unsent));
    if (!this.waiting) return;
    try {
      for await (const bytes of socket.rest()) this.frames.feed(bytes);
    } catch (error) {
      // A server that exits with our request unread resets the connection.
      if ((error as NodeJS.ErrnoException).code !== "ECONNRESET") throw error;
    }
    this.closed();
  }

  private flush(): void {
    this.unsent = this.unsent.subarray(Math.max(0, this.socket?.write(this.unsent) ?? 0));
  }

  private receive(message: ServerMessage): void {
    if (message.type === "attached" || message.type === "control") return;
    if (message.type === "item") this.onItem?.(message.item);
    else if (message.error) this.takeWaiting()?.reject(new UserError(message.error));
    else if (message.type === "reply") this.takeWaiting()?.resolve(message.result);
  }

  private takeWaiting(): PromiseWithResolvers<Json | undefined> | undefined {
    const { waiting } = this;
    this.waiting = undefined;
    return waiting;
  }

  private closed(): void {
    this.socket = undefined;
    this.waiting?.reject(
      new UserError({ code: "no_session", message: `Session "${this.name}" ended before it answered.` }),
    );
    this.closing.resolve();
  }
}
