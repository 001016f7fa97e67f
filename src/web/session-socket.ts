import { socketPaths } from "../os/paths.ts";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import type { ClientMessage, ServerMessage } from "../protocol/messages.ts";

export interface SessionListener {
  message(message: ServerMessage): void;
  terminal(bytes: Uint8Array): void;
  drained(): void;
  closed(): void;
}

/** A connection to a session's server that can be paused, and knows how much is still to be written. */
export class SessionSocket {
  private socket: Bun.Socket | undefined;
  private readonly unsent: Uint8Array[] = [];

  private constructor(private listener: SessionListener | undefined) {}

  /** Undefined if no server answers to that name. */
  static async open(name: string, listener: SessionListener): Promise<SessionSocket | undefined> {
    for (const unix of socketPaths(name)) {
      const connection = new SessionSocket(listener);
      if (await connection.connect(unix)) return connection;
    }
    return undefined;
  }

  get isBackedUp(): boolean {
    return this.unsent.length > 0;
  }

  send(message: ClientMessage): void {
    this.write(encodeMessage(message));
  }

  write(frame: Uint8Array): void {
    if (this.unsent.push(frame) === 1) this.flush();
  }

  setReading(isReading: boolean): void {
    if (isReading) this.socket?.resume();
    else this.socket?.pause();
  }

  /** The listener hears nothing more. */
  close(): void {
    this.listener = undefined;
    this.socket?.terminate();
  }

  private async connect(unix: string): Promise<boolean> {
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => this.listener?.message(message as unknown as ServerMessage),
      terminal: (bytes) => this.listener?.terminal(bytes),
    });
    this.socket = await Bun.connect({
      unix,
      socket: {
        data: (_, bytes) => frames.feed(bytes),
        drain: () => {
          this.flush();
          if (!this.isBackedUp) this.listener?.drained();
        },
        close: () => this.listener?.closed(),
        error: (socket) => socket.terminate(),
      },
    }).catch(() => undefined);
    return this.socket !== undefined;
  }

  private flush(): void {
    for (let frame = this.unsent[0]; frame; frame = this.unsent[0]) {
      const taken = Math.max(0, this.socket?.write(frame) ?? 0);
      if (taken < frame.length) {
        this.unsent[0] = frame.subarray(taken);
        return;
      }
      this.unsent.shift();
    }
  }
}
