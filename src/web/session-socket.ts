import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import type { ClientMessage, ServerMessage } from "../protocol/messages.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { socketPaths } from "../storage/paths.ts";

export interface SessionListener {
  message(message: ServerMessage): void;
  terminal(bytes: Uint8Array): void;
  drained(): void;
  closed(): void;
}

/** A connection to a session's server that can be paused, and knows how much is still to be written. */
export class SessionSocket {
  private channel: BunChannel | undefined;

  private constructor(private listener: SessionListener | undefined) {}

  /** Undefined if no server answers to that name. */
  static async open(name: string, listener: SessionListener): Promise<SessionSocket | undefined> {
    const socket = new SessionSocket(listener);
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => socket.listener?.message(message as unknown as ServerMessage),
      terminal: (bytes) => socket.listener?.terminal(bytes),
    });
    socket.channel = await BunChannel.open(socketPaths(name), {
      data: (bytes) => frames.feed(bytes),
      drained: () => socket.listener?.drained(),
      closed: () => socket.listener?.closed(),
    });
    return socket.channel && socket;
  }

  get isBackedUp(): boolean {
    return this.channel?.isBackedUp === true;
  }

  send(message: ClientMessage): void {
    this.write(encodeMessage(message));
  }

  write(frame: Uint8Array): void {
    this.channel?.write(frame);
  }

  setReading(isReading: boolean): void {
    this.channel?.setReading(isReading);
  }

  /** The listener hears nothing more. */
  close(): void {
    this.listener = undefined;
    this.channel?.close();
  }
}
