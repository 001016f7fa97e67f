/** One connection to a server: any stream of bytes. */
export interface Channel {
  /** What cannot be written at once is queued. */
  write(bytes: Uint8Array): void;
  close(): void;
  /** How many bytes are queued. */
  readonly queued?: number;
  setReading?(isReading: boolean): void;
  /** Whether it keeps the process from exiting. */
  setKeepAlive?(keepsAlive: boolean): void;
}

export interface ChannelListener {
  data(bytes: Uint8Array): void;
  /** All that was queued has been written. */
  drained(): void;
  closed(): void;
  /** Whether anything more is expected from the server. */
  isAwaited(): boolean;
}

/** Opens a channel to a server. Undefined if nothing listens. `attempt` is 0 at first, and counts up in reconnecting. */
export type Dial = (listener: ChannelListener, attempt: number) => Promise<Channel | undefined>;

/** Opens a Unix socket to the first of the paths at which something listens. */
export type OpenSocket = (paths: Iterable<string>, listener: ChannelListener) => Promise<Channel | undefined>;
