/// <reference lib="esnext.disposable" preserve="true" />

/** A time in seconds, not milliseconds. Wherever it is taken, so is text with a unit, such as "500ms" or "2m". */
export type Seconds = number;

export interface ConnectOptions {
  /** By default the session that this process runs in, else the only live one. */
  session?: string;
}

export interface CallOptions {
  /** Cancels the call, which then fails with the signal's reason. */
  signal?: AbortSignal;
}

export interface Closable {
  /** Calls in flight fail, and iterators end. */
  close(): void;
  [Symbol.asyncDispose](): Promise<void>;
}

/** What a client has besides a method for each action. */
export interface ClientBase extends Closable {
  readonly session: string;
}
