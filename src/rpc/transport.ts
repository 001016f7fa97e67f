/** One connection to a server: any stream of bytes. */
export interface Channel {
  /** What cannot be written at once is queued. */
  write(bytes: Uint8Array): void;
  close(): void;
  setReading?(isReading: boolean): void;
  /** Whether it keeps the process from exiting. */
  setKeepAlive?(keepsAlive: boolean): void;
}

export interface ChannelListener {
  data(bytes: Uint8Array): void;
  closed(): void;
  /** Whether any call is waiting for its answer. */
  isAwaited(): boolean;
}

/** Opens a channel to a session's server. Undefined if nothing listens, which means that the session is not running. */
export type Dial = (listener: ChannelListener) => Promise<Channel | undefined>;
