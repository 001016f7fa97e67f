// The poller of macOS. It is given the system call, so that it can be tested on any system.

import { SystemError } from "./libc.ts";
import { type Poller, READABLE, WRITABLE } from "./platform.ts";

export const [EVFILT_READ, EVFILT_WRITE, EVFILT_PROC] = [-1, -2, -5];
export const [EV_ADD, EV_DELETE, EV_ONESHOT] = [0x1, 0x2, 0x10];
export const NOTE_LOWAT = 0x1;
export const KEVENT_BYTES = 32;
/** Where the fields of struct kevent are. */
const [IDENT, FILTER, FLAGS, FILTER_FLAGS, DATA] = [0, 8, 10, 12, 16];
const [ENOENT, EINTR, EINVAL] = [2, 4, 22];
const EVENTS_PER_WAIT = 64;

export interface KernelEvent {
  ident: number;
  filter: number;
  flags: number;
  filterFlags?: number;
  data?: number;
}

export function encodeEvent({ ident, filter, flags, filterFlags = 0, data = 0 }: KernelEvent): Buffer {
  const bytes = Buffer.alloc(KEVENT_BYTES);
  bytes.writeInt32LE(ident, IDENT);
  bytes.writeInt16LE(filter, FILTER);
  bytes.writeUInt16LE(flags, FLAGS);
  bytes.writeUInt32LE(filterFlags, FILTER_FLAGS);
  bytes.writeInt32LE(data, DATA);
  return bytes;
}

export function decodeEvent(bytes: Buffer): Required<KernelEvent> {
  return {
    ident: bytes.readInt32LE(IDENT),
    filter: bytes.readInt16LE(FILTER),
    flags: bytes.readUInt16LE(FLAGS),
    filterFlags: bytes.readUInt32LE(FILTER_FLAGS),
    data: bytes.readInt32LE(DATA),
  };
}

/** The two uses of `kevent` on one queue. A failure is returned as minus its errno. */
export interface KernelQueue {
  submit(change: Buffer): number;
  /** Fills `events` and returns their number. A timeout of -1 waits for ever. */
  collect(events: Buffer, timeoutMs: number): number;
}

export class Kqueue implements Poller {
  private readonly events = Buffer.alloc(KEVENT_BYTES * EVENTS_PER_WAIT);
  private count = 0;
  /**
   * A terminal is revoked when its session's leader exits. The kernel reports that once, drops the filter, and refuses
   * a new one. Such descriptors are reported from here, for as long as they are watched, as epoll reports a hang-up.
   */
  private readonly revoked = new Set<number>();
  /** Those of `revoked` that the last wait reported, after the kernel's events. */
  private reported: number[] = [];

  constructor(private readonly kernel: KernelQueue) {}

  change(fd: number, from: number, to: number): void {
    if ((from ^ to) & READABLE) this.setFilter(fd, EVFILT_READ, (to & READABLE) !== 0);
    if ((from ^ to) & WRITABLE) this.setFilter(fd, EVFILT_WRITE, (to & WRITABLE) !== 0);
    if (to === 0) this.revoked.delete(fd);
  }

  wait(timeoutMs: number): number {
    const { events, revoked } = this;
    if (revoked.size > 0 || this.reported.length > 0) this.reported = [...revoked];
    const result = this.kernel.collect(events, revoked.size > 0 ? 0 : timeoutMs);
    if (result < 0 && result !== -EINTR) throw new SystemError(-result);
    this.count = Math.max(0, result);
    for (let index = 0; index < this.count; index++)
      if (events.readUInt16LE(index * KEVENT_BYTES + FLAGS) & EV_ONESHOT) revoked.add(this.fdAt(index));
    return this.count + this.reported.length;
  }

  fdAt(index: number): number {
    if (index >= this.count) return this.reported[index - this.count]!;
    return this.events.readInt32LE(index * KEVENT_BYTES + IDENT);
  }

  readinessAt(index: number): number {
    if (index >= this.count) return READABLE | WRITABLE;
    return this.events.readInt16LE(index * KEVENT_BYTES + FILTER) === EVFILT_READ ? READABLE : WRITABLE;
  }

  private setFilter(fd: number, filter: number, wanted: boolean): void {
    const change = { ident: fd, filter, flags: wanted ? EV_ADD : EV_DELETE };
    let result = this.kernel.submit(encodeEvent(change));
    // /dev/tty cannot say how many bytes it has, and is taken only from a caller that asks for no more than one.
    if (wanted && result === -EINVAL)
      result = this.kernel.submit(encodeEvent({ ...change, filterFlags: NOTE_LOWAT, data: 1 }));
    if (result === -ENOENT) this.revoked.add(fd);
    else if (result < 0) throw new SystemError(-result);
  }
}
