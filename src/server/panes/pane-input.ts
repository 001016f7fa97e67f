import { failed, UserError } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { HeldInput } from "../../session/ports.ts";
import type { PaneBackend } from "./pane-backend.ts";

const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const MAX_WAITING_WRITES = 10_000;

export interface InputOwner {
  /** Undefined while no program is running. */
  backend(): PaneBackend | undefined;
  /** Is told of all input, just before the program can read it. */
  sending(bytes: Uint8Array): void;
  printedAt(): number;
}

/** What is typed into one pane, in order. While a submission is under way, all else waits behind it. */
export class PaneInput {
  private submitting = false;
  private readonly waiting: (() => void)[] = [];
  private waitingBytes = 0;
  private whenWritten: (() => void) | undefined;
  private sentAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly loop: Loop,
    /** For messages. It changes when the pane moves to another session. */
    public paneId: string,
    private readonly owner: InputOwner,
  ) {}

  /** Bytes that the program has not been given yet. */
  get unread(): number {
    return (this.owner.backend()?.queued ?? 0) + this.waitingBytes;
  }

  get isSubmitting(): boolean {
    return this.submitting;
  }

  write(bytes: Uint8Array): void {
    const kept = this.submitting ? Uint8Array.from(bytes) : bytes;
    this.inTurn(kept.length, () => this.send(kept));
  }

  /** Calls `use`, at once unless another submission is under way, and holds all other input back until it is done. */
  hold<Result>(bytes: number, use: (input: HeldInput) => Promise<Result>): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const input = this.inputTo(this.owner.backend());
    const release = (): void => {
      this.submitting = false;
      while (!this.submitting && this.waiting.length > 0) this.waiting.shift()?.();
    };
    this.inTurn(bytes, () => {
      this.submitting = true;
      use(input).finally(release).then(resolve, reject);
    });
    return promise;
  }

  /** Call when the backend's queue has emptied, or the program has ended. */
  written(): void {
    this.whenWritten?.();
    this.whenWritten = undefined;
  }

  /** It serves one run of the program, so nothing reaches a command that was started again meanwhile. */
  private inputTo(backend: PaneBackend | undefined): HeldInput {
    const isRunning = (): boolean => backend !== undefined && backend === this.owner.backend();
    return {
      isRunning,
      isRead: () => !isRunning() || backend!.hasReadAll(),
      readsLines: () => isRunning() && backend!.readsLines(),
      sentAt: () => this.sentAt,
      printedAt: () => this.owner.printedAt(),
      sleep: (milliseconds) => new Promise((resolve) => this.loop.timer(resolve).setIn(milliseconds)),
      write: (bytes) => {
        if (!isRunning()) {
          const message = `The program in pane ${this.paneId} ended before the text was submitted.`;
          throw new UserError({ code: "gone", message });
        }
        if (bytes.length > 0) this.send(bytes);
      },
      written: () =>
        new Promise((resolve) => {
          if (isRunning() && backend!.queued > 0) this.whenWritten = resolve;
          else resolve();
        }),
    };
  }

  private send(bytes: Uint8Array): void {
    const backend = this.owner.backend();
    if (!backend) return;
    this.owner.sending(bytes);
    this.sentAt = performance.now();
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
