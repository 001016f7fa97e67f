import type { Socket } from "node:net";
import { currentFolder, isSameSession } from "../os/paths.ts";
import type { ActionCall, Json } from "../protocol/action-call.ts";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES, MAX_REQUEST_BYTES } from "../protocol/frames.ts";
import { type Caller, PROTOCOL_VERSION, type Request, type ServerMessage } from "../protocol/messages.ts";
import { GirihError, toGirihError } from "./error.ts";

interface Waiter {
  resolve(result: Json | undefined): void;
  reject(error: unknown): void;
  item?(item: Json): void;
}

function callerIn(session: string): Caller {
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID } = process.env;
  const isInside = ZELLIJ_PANE_ID && isSameSession(session, ZELLIJ_SESSION_NAME);
  return { cwd: currentFolder(), paneId: isInside ? `terminal_${ZELLIJ_PANE_ID}` : undefined };
}

/** One socket to a server, with any number of requests in flight. It keeps the process alive only while it has some. */
export class Channel {
  private readonly waiters = new Map<number, Waiter>();
  private nextId = 1;
  private failure: GirihError | undefined;

  constructor(
    private readonly session: string,
    readonly socket: Socket,
  ) {
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => this.receive(message as unknown as ServerMessage),
    });
    socket.unref();
    socket.on("data", (bytes: Buffer) => {
      try {
        frames.feed(bytes);
      } catch (error) {
        this.close(toGirihError(error));
      }
    });
    socket.on("close", () =>
      this.close(new GirihError({ code: "no_session", message: `Session "${session}" ended before it answered.` })),
    );
  }

  get isClosed(): boolean {
    return this.failure !== undefined;
  }

  async request(action: ActionCall, signal?: AbortSignal, item?: Waiter["item"]): Promise<Json | undefined> {
    signal?.throwIfAborted();
    if (this.failure) throw this.failure;
    const id = this.nextId++;
    const frame = this.encode(id, action);
    const cancel = (): void => {
      this.socket.write(encodeMessage({ type: "cancel", id }));
      this.waiters.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.waiters.set(id, { resolve, reject, item });
        this.socket.ref().write(frame);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.waiters.delete(id);
      if (this.waiters.size === 0) this.socket.unref();
    }
  }

  /** Requests that are still open fail with `reason`, and the server cancels them. */
  close(reason: GirihError): void {
    this.failure ??= reason;
    for (const waiter of this.waiters.values()) waiter.reject(this.failure);
    this.socket.destroy();
  }

  /** The server hangs up on a request that is too large, which would cost the others on this socket. */
  private encode(id: number, action: ActionCall): Uint8Array {
    const caller = callerIn(this.session);
    const frame = encodeMessage({ type: "request", protocol: PROTOCOL_VERSION, id, action, caller } satisfies Request);
    if (frame.length <= MAX_REQUEST_BYTES) return frame;
    const message = `A request of ${frame.length} bytes is over the limit of ${MAX_REQUEST_BYTES}.`;
    throw new GirihError({ code: "invalid", message });
  }

  private receive(message: ServerMessage): void {
    if (message.type === "item") this.waiters.get(message.id)?.item?.(message.item);
    else if (message.type === "ended" && message.error) this.close(new GirihError(message.error));
    else if (message.type === "reply") {
      const waiter = this.waiters.get(message.id);
      if (message.error) waiter?.reject(new GirihError(message.error));
      else waiter?.resolve(message.result);
    }
  }
}
