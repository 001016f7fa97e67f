import { failed, UserError } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Submission } from "../../session/ports.ts";
import type { PaneBackend } from "./pane-backend.ts";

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
    /** For messages. It changes when the pane moves to another session. */
    public paneId: string,
    /** Undefined while no program is running. */
    private readonly backend: () => PaneBackend | undefined,
    /** Is told of all input, just before the program can read it. */
    private readonly sending: (bytes: Uint8Array) => void,
  ) {}

  /** Bytes that the program has not been given yet. */
  get unread(): number {
    return (this.backend()?.queued ?? 0) + this.waitingBytes;
  }

  get isSubmitting(): boolean {
    return this.submitting;
  }

  write(bytes: Uint8Array): void {
    const kept = this.submitting ? Uint8Array.from(bytes) : bytes;
    this.inTurn(kept.length, () => this.send(this.backend(), kept));
  }

  /** The pause starts when the program has been given all the text, or Enter could still arrive in the same read. */
  submit(text: Uint8Array, { pauseMs, paused, enter }: Submission): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const backend = this.backend();
    const pause = this.loop.timer(() => {
      if (backend && backend === this.backend()) resolve(this.send(backend, enter()));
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
      this.send(backend, text);
      if (!backend?.queued) this.written();
    });
    return promise;
  }

  /** Call when the backend's queue has emptied, or the program has ended. */
  written(): void {
    this.whenWritten?.();
    this.whenWritten = undefined;
  }

  private send(backend: PaneBackend | undefined, bytes: Uint8Array): void {
    if (!backend) return;
    this.sending(bytes);
    backend.write(bytes);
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
