// The client's end of girih's socket protocol: framing and reconnecting, over any channel. It also runs on Node.

import { type After, afterTimeout } from "../base/timeout.ts";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import type { ServerMessage } from "../protocol/messages.ts";
import { joiningParts } from "../protocol/parts.ts";
import type { Channel, ChannelListener, Dial } from "./transport.ts";

export interface LinkListener {
  /** A channel has opened, to a server that knows nothing of the earlier ones. */
  opened(): void;
  message(message: ServerMessage): void;
  terminal?(bytes: Uint8Array): void;
  /** Some bytes have come, though perhaps not a whole frame. */
  heard?(): void;
  drained?(): void;
  /** The channel has closed. `reconnect` opens another. */
  lost(): void;
  /** `reconnect` has found nothing listening. Call it again to keep trying. */
  refused(): void;
  /** Dialling has thrown, or a frame could not be read or handled. */
  failed(error: unknown): void;
  /** Whether anything more is expected from the server. By default it always is. */
  isAwaited?(): boolean;
}

export interface LinkOptions {
  after?: After | undefined;
  /** While servers say nothing, the pause before each attempt to reconnect grows by a step, up to the longest. */
  backoff?: { stepMs: number; longestMs: number } | undefined;
}

const LOCAL_BACKOFF = { stepMs: 20, longestMs: 500 };

/** A connection that can outlive its server. The keeper holds the socket open while the server is replaced. */
export class Link {
  /** Attempts to reconnect since a server last sent a message. */
  attempts = 0;
  private channel: Channel | undefined;
  private opening: Promise<boolean> | undefined;
  private cancelRetry: (() => void) | undefined;
  private isReading = true;
  private isClosed = false;

  constructor(
    private readonly dial: Dial,
    private readonly listener: LinkListener,
    private readonly options: LinkOptions = {},
  ) {}

  get isOpen(): boolean {
    return this.channel !== undefined;
  }

  /** Bytes that the server has not taken yet. */
  get queued(): number {
    return this.channel?.queued ?? 0;
  }

  /** False if nothing listens. */
  async open(): Promise<boolean> {
    if (this.channel) return true;
    this.opening ??= this.openChannel().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** Like `open`, but the outcome goes to the listener. */
  connect(): void {
    this.open()
      .then((isOpen) => isOpen || this.isClosed || this.listener.refused())
      .catch((error: unknown) => this.isClosed || this.listener.failed(error));
  }

  /** Connects at once the first time, and after that with back-off. */
  reconnect(): void {
    const { after = afterTimeout, backoff = LOCAL_BACKOFF } = this.options;
    const pause = Math.min(this.attempts++ * backoff.stepMs, backoff.longestMs);
    this.cancelRetry?.();
    if (this.isClosed) return;
    if (pause === 0) this.connect();
    else this.cancelRetry = after(pause, () => this.isAwaited() && this.connect());
  }

  /** It is dropped if no channel is open. */
  write(frame: Uint8Array): void {
    this.channel?.write(frame);
  }

  send(message: object): void {
    this.write(encodeMessage(message));
  }

  /** A client that does not read holds the server back. It lasts through reconnecting. */
  setReading(isReading: boolean): void {
    if (isReading !== this.isReading) this.channel?.setReading?.(isReading);
    this.isReading = isReading;
  }

  setKeepAlive(keepsAlive: boolean): void {
    this.channel?.setKeepAlive?.(keepsAlive);
  }

  /** Closes the channel, of which the listener hears no more. The link can be opened again. */
  disconnect(): void {
    const { channel } = this;
    this.channel = undefined;
    this.cancelRetry?.();
    channel?.close();
  }

  close(): void {
    this.isClosed = true;
    this.disconnect();
  }

  private isAwaited(): boolean {
    return this.listener.isAwaited?.() ?? true;
  }

  private async openChannel(): Promise<boolean> {
    const { listener } = this;
    let channel: Channel | undefined;
    let hasClosed = false;
    const isCurrent = (): boolean => channel === this.channel && !this.isClosed;
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: joiningParts((message) => {
        if (!isCurrent()) return;
        this.attempts = 0;
        listener.message(message);
      }),
      terminal: (bytes) => isCurrent() && listener.terminal?.(bytes),
    });
    const events: ChannelListener = {
      data(bytes): void {
        if (!isCurrent()) return;
        try {
          listener.heard?.();
          frames.feed(bytes);
        } catch (error) {
          listener.failed(error);
        }
      },
      drained: () => isCurrent() && listener.drained?.(),
      closed: () => {
        hasClosed = true;
        if (!channel || !isCurrent()) return;
        this.disconnect();
        listener.lost();
      },
      isAwaited: () => this.isAwaited(),
    };
    channel = await this.dial(events, this.attempts);
    if (!channel) return false;
    if (this.isClosed) {
      channel.close();
      return true;
    }
    if (hasClosed) return this.openChannel();
    this.channel = channel;
    if (!this.isReading) channel.setReading?.(false);
    listener.opened();
    return true;
  }
}
