import { failed, UserError } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Stream } from "../../os/loop/stream.ts";
import type { Submission } from "../../session/ports.ts";

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const MAX_WAITING_WRITES = 10_000;

/** What is typed into one pane, in order. While a submission is under way, all else waits behind it. */
export class PaneInput {
  private submitting = false;
  private readonly waiting: (() => void)[] = [];
  private waitingBytes = 0;
  private whenWritten: (() => void) | undefined;

  constructor(
    private readonly loop: Loop,
    private readonly paneId: string,
    /** That of the running program, if there is one. */
    private readonly stream: () => Stream | undefined,
    /** Is told of all input, just before the program can read it. */
    private readonly sending: (bytes: Uint8Array) => void,
  ) {}

  /** Bytes that the program has not been given yet. */
  get unread(): number {
    return (this.stream()?.queued ?? 0) + this.waitingBytes;
  }

  get isSubmitting(): boolean {
    return this.submitting;
  }

  write(bytes: Uint8Array): void {
    const kept = this.submitting ? Uint8Array.from(bytes) : bytes;
    this.inTurn(kept.length, () => this.send(this.stream(), kept));
  }

  /** The pause starts when the program has been given all the text, or Enter could still arrive in the same read. */
  submit(text: Uint8Array, { pauseMs, paused, enter }: Submission): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const stream = this.stream();
    const pause = this.loop.timer(() => {
      if (stream && stream === this.stream()) resolve(this.send(stream, enter()));
      else
        reject(
          new UserError({
            code: "gone",
            message: `The program in pane ${this.paneId} ended before the text was submitted.`,
          }),
        );
      this.submitting = false;
      while (!this.submitting && this.waiting.length > 0) this.waiting.shift()?.();
    });
    this.inTurn(text.length, () => {
      this.submitting = true;
      this.whenWritten = () => {
        pause.setIn(pauseMs);
        paused?.();
      };
      this.send(stream, text);
      if (!stream?.queued) this.written();
    });
    return promise;
  }

  /** Call when the stream's queue has emptied, or the program has ended. */
  written(): void {
    this.whenWritten?.();
    this.whenWritten = undefined;
  }

  private send(stream: Stream | undefined, bytes: Uint8Array): void {
    if (!stream) return;
    this.sending(bytes);
    stream.write(bytes);
  }

  private inTurn(bytes: number, send: () => void): void {
    if (this.unread + bytes > MAX_INPUT_BYTES || this.waiting.length >= MAX_WAITING_WRITES) {
      throw failed(`The program in pane ${this.paneId} is not reading, and too much input is waiting for it.`);
    }
    if (!this.submitting) {
      send();
      return;
    }
    this.waitingBytes += bytes;
    this.waiting.push(() => {
      this.waitingBytes -= bytes;
      send();
    });
  }
}
