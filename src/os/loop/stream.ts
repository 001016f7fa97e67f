import { READABLE, WRITABLE } from "../ffi/platform.ts";
import { close, ENDED, readSome, writeSome } from "../ipc/descriptor.ts";
import type { Flood } from "./echo-priority.ts";
import type { Loop, Watcher } from "./loop.ts";

export interface StreamListener {
  /** The first `length` bytes of a shared buffer, valid only during the call. */
  data(buffer: Uint8Array, length: number): void;
  /** Comes before a read, and after one that brings no data. */
  reading?(isReading: boolean): void;
  /** Nothing more can be read. */
  ended(): void;
  /** All that was queued has been written, or dropped because the other side has gone. */
  drained?(): void;
}

/** How long one stream may be read before the others get their turn. A flood is slowed by not reading it. */
const READ_BUDGET_MS = 0.3;
/** A read this short has emptied the source, so another would be a wasted call. */
const SHORT_READ = 256;
/** Small writes share queue blocks of this size, so that the queue's overhead stays in proportion. */
const BLOCK_BYTES = 16 * 1024;

const readBuffer = new Uint8Array(32 * 1024);

interface Block {
  bytes: Uint8Array;
  from: number;
  to: number;
}

/** A non-blocking descriptor in the loop. Writes never wait: the owner bounds the queue by watching `queued`. */
export class Stream implements Watcher, Flood {
  queued = 0;
  private blocks: Block[] = [];
  private reading = true;
  private held = false;
  private hungUp = false;
  private closed = false;

  constructor(
    private readonly loop: Loop,
    readonly fd: number,
    private readonly listener: StreamListener,
  ) {
    this.updateInterest();
  }

  setReading(reading: boolean): void {
    if (reading === this.reading) return;
    this.reading = reading;
    if (reading) this.hungUp = false;
    this.updateInterest();
  }

  hold(held: boolean): void {
    if (held === this.held) return;
    this.held = held;
    this.updateInterest();
  }

  /** What cannot be written at once is copied, unless the caller promises that the bytes will not change. */
  write(bytes: Uint8Array, isLasting: boolean = false): void {
    if (this.closed || bytes.length === 0) return;
    const written = this.queued === 0 ? writeSome(this.fd, bytes) : 0;
    // The next read may bring the echo of this write, so the stream is not paused as a flood.
    this.loop.echoPriority.spare(this);
    if (written === bytes.length || written === ENDED || this.hungUp) return;
    this.enqueue(bytes.subarray(written), isLasting);
    this.updateInterest();
  }

  /** A copy of what is queued. */
  unwritten(): Uint8Array {
    return Buffer.concat(this.blocks.map(({ bytes, from, to }) => bytes.subarray(from, to)));
  }

  /** Reads what is waiting, even if reading is paused. A limit of time would lose some of it on a busy machine. */
  readWaiting(mostBytes: number): void {
    for (let left = mostBytes; left > 0 && !this.closed; ) {
      const length = this.readOnce();
      if (length <= 0) return;
      left -= length;
    }
  }

  close(): void {
    if (this.closed) return;
    this.loop.watch(this.fd, 0, this);
    this.closed = true;
    this.loop.echoPriority.spare(this);
    this.dropQueue();
    close(this.fd);
  }

  readable(): void {
    if (this.readOnce() < SHORT_READ || this.closed) return;
    this.loop.echoPriority.noteFlood(this);
    const deadline = performance.now() + READ_BUDGET_MS;
    while (this.reading && !this.closed && this.readOnce() >= SHORT_READ && performance.now() < deadline);
  }

  writable(): void {
    for (let block = this.blocks[0]; block; block = this.blocks[0]) {
      const written = writeSome(this.fd, block.bytes.subarray(block.from, block.to));
      if (written === ENDED) break;
      block.from += written;
      this.queued -= written;
      if (block.from < block.to) return;
      this.blocks.shift();
    }
    this.finishWriting();
  }

  private readOnce(): number {
    this.listener.reading?.(true);
    const length = readSome(this.fd, readBuffer);
    if (length <= 0) this.listener.reading?.(false);
    if (length > 0) {
      this.listener.data(readBuffer, length);
    } else if (length === ENDED) {
      this.setReading(false);
      // A hung-up PTY takes no more input, yet stays "ready" for ever, so nothing may wait for it.
      this.hungUp = true;
      if (this.queued > 0) this.finishWriting();
      this.listener.ended();
    }
    return length;
  }

  private finishWriting(): void {
    this.dropQueue();
    this.updateInterest();
    this.listener.drained?.();
  }

  private enqueue(bytes: Uint8Array, isLasting: boolean): void {
    this.queued += bytes.length;
    if (isLasting) {
      this.blocks.push({ bytes, from: 0, to: bytes.length });
      return;
    }
    let last = this.blocks.at(-1);
    if (!last || last.bytes.length - last.to < bytes.length) {
      last = { bytes: new Uint8Array(Math.max(BLOCK_BYTES, bytes.length)), from: 0, to: 0 };
      this.blocks.push(last);
    }
    last.bytes.set(bytes, last.to);
    last.to += bytes.length;
  }

  private dropQueue(): void {
    this.blocks = [];
    this.queued = 0;
  }

  private updateInterest(): void {
    if (this.closed) return;
    this.loop.watch(this.fd, (this.reading && !this.held ? READABLE : 0) | (this.queued > 0 ? WRITABLE : 0), this);
  }
}
