import type { Eventual } from "../../base/eventual.ts";
import type { Json } from "../../protocol/action-call.ts";

/** Where a stream's items go. */
export interface Sink<Item> {
  /** Aborted when the reader has gone. */
  readonly signal: AbortSignal;
  /** False says to send no more until `drained`. */
  emit(item: Item, cursor?: Json): boolean;
  setCursor(cursor: Json): void;
  /** Sends a part of the next item, if the reader takes parts. It returns a promise if the next part must wait. */
  emitPart?: ((part: Partial<Item>) => Eventual<void>) | undefined;
  drained(): Promise<void>;
}

/** The sending side of a stream, with back-pressure. It queues nothing: its owner works out what is due whenever the reader has room. */
export class Sender<Item> {
  /** Runs when the stream is over. */
  readonly cleanUp = new DisposableStack();
  private readonly outcome = Promise.withResolvers<undefined>();
  private isBehind = false;

  constructor(
    private readonly sink: Sink<Item>,
    private readonly sendWhatIsDue: () => void,
  ) {
    sink.signal.addEventListener("abort", () => this.finish());
  }

  get finished(): Promise<undefined> {
    return this.outcome.promise;
  }

  get hasRoom(): boolean {
    return !this.isBehind && !this.cleanUp.disposed;
  }

  flush(): void {
    try {
      if (this.hasRoom) this.sendWhatIsDue();
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error: unknown): void {
    this.outcome.reject(error);
    this.finish();
  }

  send(item: Item, cursor?: Json): void {
    if (this.sink.emit(item, cursor) || this.isBehind) return;
    this.isBehind = true;
    this.sink.drained().then(() => {
      this.isBehind = false;
      this.flush();
    });
  }

  finish(): void {
    this.outcome.resolve(undefined);
    this.cleanUp.dispose();
  }
}
