import { failed, invalid, messageOf } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { encodeOs } from "../../base/os-string.ts";
import { byTag, flag, ifPresent, list, number, optional, readAs, record, text, unchecked } from "../../base/shape.ts";
import { duplicate } from "../../os/ipc/descriptor.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { Stream } from "../../os/loop/stream.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REPLY_BYTES } from "../../protocol/frames.ts";
import type { Ended } from "../../protocol/messages.ts";
import type { Departure, FromTmuxCommand, ResumePoint, TmuxCall, ToTmuxCommand } from "../../protocol/tmux.ts";
import type { ClientProcess } from "../../tmux/client-process.ts";
import { processDefaults } from "../recovery/records/index.ts";

const FRAME_BYTES = 1024 * 1024;

const fromCommand = byTag<FromTmuxCommand, "type">("type", {
  tmux: {
    words: list(text),
    pid: number,
    cwd: text,
    defaults: processDefaults,
    tty: optional(text),
    size: optional(record<NonNullable<TmuxCall["size"]>>({ columns: number, rows: number })),
    isControl: ifPresent(flag),
    isResuming: optional(flag),
    isStarter: optional(flag),
    features: optional(list(text)),
    resurrects: unchecked,
  },
  "file-done": { error: ifPresent(text) },
});

export interface ConnectionListener {
  called(connection: TmuxConnection, call: TmuxCall): void;
  /** A terminal has come with its ticket. It takes the descriptor and what was read from it, or says why not. */
  attaching(ticket: unknown, take: () => { fd: number; received: Uint8Array }): Ended | undefined;
  /** Resolves when all that its commands have done is complete. */
  settled(connection: TmuxConnection): Eventual<void>;
  closed(connection: TmuxConnection): void;
  /** When this returns, all that has been done so far would survive a crash. */
  commit(): void;
}

/** A file that the command is reading or writing. They are done one at a time, in order. */
interface Transfer {
  done: PromiseWithResolvers<void>;
  take?: ((bytes: Uint8Array) => Eventual<void>) | undefined;
}

/** One connection to the tmux socket. */
export class TmuxConnection implements ClientProcess {
  onDrained: (() => void) | undefined;
  onLeaving: (() => void) | undefined;
  /** It has been told to attach, and so reads no more from here. */
  private isAttaching = false;
  private readonly stream: Stream;
  /** A resurrected session brings its panes' text. */
  private readonly frames = new FrameReader(MAX_REPLY_BYTES, {
    message: (message) => this.receive(message),
    terminal: (bytes) => this.receiveBytes(bytes),
  });
  /** All that has been read, until the first message has said who is calling. */
  private received: Uint8Array[] | undefined = [];
  /** Nothing is sent before the checkpoint has been written. Output gathers first, to go in few frames. */
  private output: Uint8Array[] = [];
  private unsent: Uint8Array[] = [];
  private unsentBytes = 0;
  private readonly sendTimer: Timer;
  private readonly transfers: Transfer[] = [];
  private waitingTakes = 0;
  private isLeaving = false;
  private isFinished = false;
  private isClosed = false;

  constructor(
    loop: Loop,
    fd: number,
    private readonly listener: ConnectionListener,
  ) {
    this.stream = new Stream(loop, fd, {
      data: (buffer, length) => this.feed(buffer.subarray(0, length)),
      ended: () => this.close(),
      drained: () => this.drained(),
    });
    this.sendTimer = loop.timer(() => this.flush());
  }

  get queued(): number {
    return this.stream.queued + this.unsentBytes;
  }

  write(output: string | Uint8Array): void {
    if (this.isFinished) return;
    const bytes = typeof output === "string" ? encodeOs(output) : new Uint8Array(output);
    this.output.push(bytes);
    this.unsentBytes += bytes.length;
    if (!this.sendTimer.isSet) this.sendTimer.setIn(0);
  }

  writeError(text: string): void {
    this.send({ type: "error", text });
  }

  markResumePoint(point: ResumePoint): void {
    this.send({ type: "resume-point", ...point });
  }

  readFile(path: string, take: (bytes: Uint8Array) => Eventual<void>): Promise<void> {
    this.send({ type: "read", path });
    return this.awaitTransfer(take);
  }

  async writeFile(path: string, bytes: Uint8Array, appends: boolean): Promise<void> {
    if (path === "-") return this.write(bytes);
    this.send({ type: "write", path, appends });
    this.write(bytes);
    this.send({ type: "close" });
    return this.awaitTransfer(undefined);
  }

  attach(ticket: string): void {
    this.isAttaching = true;
    this.send({ type: "attach", ticket });
  }

  exit(departure: Departure): void {
    // One that is attaching is told through its ticket.
    if (this.isLeaving || this.isAttaching) return;
    this.leave();
    const finish = (): void => this.finish({ type: "exit", ...departure });
    const settling = this.listener.settled(this);
    if (settling instanceof Promise) void settling.then(finish);
    else finish();
  }

  /** Closes once the message is out. */
  finish(message: ToTmuxCommand | Ended): void {
    this.send(message);
    this.isFinished = true;
    this.flush();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.isFinished = true;
    this.sendTimer.cancel();
    this.stream.close();
    this.leave();
    for (const { done } of this.transfers.splice(0)) done.reject(failed("Interrupted system call"));
    this.listener.closed(this);
  }

  private leave(): void {
    if (this.isLeaving) return;
    this.isLeaving = true;
    this.onLeaving?.();
  }

  private awaitTransfer(take: Transfer["take"]): Promise<void> {
    const done = Promise.withResolvers<void>();
    if (this.isFinished) done.reject(failed("Bad file descriptor"));
    else this.transfers.push({ done, take });
    return done.promise;
  }

  private frameOutput(): void {
    const all = Buffer.concat(this.output.splice(0));
    for (let at = 0; at < all.length; at += FRAME_BYTES)
      this.unsent.push(encodeFrame(FrameKind.terminal, all.subarray(at, at + FRAME_BYTES)));
  }

  private send(message: ToTmuxCommand | Ended): void {
    if (this.isFinished) return;
    this.frameOutput();
    this.unsent.push(encodeMessage(message));
    if (!this.sendTimer.isSet) this.sendTimer.setIn(0);
  }

  private flush(): void {
    if (this.isClosed) return;
    this.listener.commit();
    this.sendTimer.cancel();
    this.frameOutput();
    this.unsentBytes = 0;
    this.stream.write(Buffer.concat(this.unsent.splice(0)), true);
    if (this.stream.queued === 0) this.drained();
  }

  private drained(): void {
    if (this.isFinished) this.close();
    else if (this.queued === 0) this.onDrained?.();
  }

  private feed(bytes: Uint8Array): void {
    try {
      this.received?.push(new Uint8Array(bytes));
      if (!this.isFinished) this.frames.feed(bytes);
    } catch (error) {
      this.writeError(messageOf(error));
      this.finish({ type: "exit", status: 1 });
    }
  }

  private receive(json: Record<string, unknown>): void {
    const { received } = this;
    this.received = undefined;
    if (this.isFinished) return;
    if (json.type === "attach" && received) {
      const take = (): { fd: number; received: Uint8Array } => ({
        fd: duplicate(this.stream.fd),
        received: Buffer.concat(received),
      });
      const refusal = this.listener.attaching(json.ticket, take);
      if (refusal) this.finish(refusal);
      else this.close();
      return;
    }
    const message = readAs(fromCommand, json, "message", (reason) => invalid(`At a tmux socket, ${reason}.`));
    if (message.type === "file-done") {
      const done = this.transfers.shift()?.done;
      if (message.error === undefined) done?.resolve();
      else done?.reject(failed(message.error));
    } else if (received) {
      this.listener.called(this, message);
    }
  }

  private receiveBytes(bytes: Uint8Array): void {
    const [transfer] = this.transfers;
    if (!transfer?.take) return;
    const stop = (error: unknown): void => {
      transfer.take = undefined;
      transfer.done.reject(error);
    };
    try {
      const taking = transfer.take(bytes);
      if (!(taking instanceof Promise)) return;
      this.waitingTakes++;
      this.stream.setReading(false);
      void taking.catch(stop).finally(() => this.stream.setReading(--this.waitingTakes === 0));
    } catch (error) {
      stop(error);
    }
  }
}
