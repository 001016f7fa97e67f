// All that a control client has yet to be sent, in the order in which it happened.

import { escapeOctal } from "../capture/octal.ts";

/** Counted for each entry, so that a trickle of single bytes is bounded too. */
const ENTRY_OVERHEAD = 128;
/** The rest waits here, where a paused pane's share can still be dropped. */
const MAX_IN_SOCKET = 16 * 1024;
const NEWLINE = Buffer.from("\n");

export interface Entry {
  bytes: Uint8Array;
  /** Set if the bytes are a pane's raw output. `at` is by `performance.now()`. */
  output?: { pane: number; at: number };
  /** Called when the bytes have been written. */
  sent?(): void;
}

export interface Channel {
  readonly queued: number;
  write(bytes: Uint8Array): void;
}

export function costOf({ bytes }: Entry): number {
  return bytes.length + ENTRY_OVERHEAD;
}

export class Outbox {
  /** What all entries cost. */
  size = 0;
  private entries: Entry[] = [];
  private next = 0;
  /** By pane: what its entries cost, and when each was read, oldest first. */
  private readonly backlogs = new Map<number, { size: number; times: Set<{ at: number }> }>();

  constructor(
    private readonly channel: Channel,
    private readonly tellsAge: () => boolean,
  ) {}

  add(entry: Entry): void {
    this.entries.push(entry);
    this.size += costOf(entry);
    if (!entry.output) return;
    const backlog = this.backlogs.getOrInsertComputed(entry.output.pane, () => ({ size: 0, times: new Set() }));
    backlog.size += costOf(entry);
    backlog.times.add(entry.output);
  }

  backlogOf(pane: number): number {
    return this.backlogs.get(pane)?.size ?? 0;
  }

  /** How many milliseconds a pane's oldest entry has waited. */
  ageOf(pane: number): number {
    const oldest = this.backlogs.get(pane)?.times.values().next().value;
    return oldest ? performance.now() - oldest.at : 0;
  }

  /** Forgets one pane's output, or with no pane everything. */
  drop(pane?: number): void {
    if (pane !== undefined && !this.backlogs.has(pane)) return;
    const kept = pane === undefined ? [] : this.entries.slice(this.next).filter(({ output }) => output?.pane !== pane);
    [this.entries, this.next, this.size] = [[], 0, 0];
    this.backlogs.clear();
    for (const entry of kept) this.add(entry);
  }

  /** Sends as much as the client has room for. */
  send(room: number = MAX_IN_SOCKET): void {
    while (this.next < this.entries.length && this.channel.queued < room) {
      const entry = this.take();
      this.channel.write(this.encode(entry));
      entry.sent?.();
    }
    if (2 * this.next >= this.entries.length) [this.entries, this.next] = [this.entries.slice(this.next), 0];
  }

  private take(): Entry {
    const entry = this.entries[this.next++]!;
    this.size -= costOf(entry);
    if (!entry.output) return entry;
    const backlog = this.backlogs.get(entry.output.pane)!;
    backlog.size -= costOf(entry);
    backlog.times.delete(entry.output);
    if (backlog.size === 0) this.backlogs.delete(entry.output.pane);
    return entry;
  }

  private encode({ bytes, output }: Entry): Uint8Array {
    if (!output) return bytes;
    const age = Math.floor(performance.now() - output.at);
    const head = this.tellsAge() ? `%extended-output %${output.pane} ${age} : ` : `%output %${output.pane} `;
    return Buffer.concat([Buffer.from(head), escapeOctal(bytes), NEWLINE]);
  }
}
