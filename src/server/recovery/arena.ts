// Panes keep their history in shared memory of which the keeper holds a descriptor. So all of it survives a crash or an
// upgrade without ever being copied, and the checkpoint is no larger than the history that it holds.
//
// A segment is cut into slots, and a block is one or more slots in a row. The segment starts with a directory, which
// has an entry for each slot. This layout is part of the checkpoint's format. Numbers are little-endian.
//
//   owner   8  a float; 0 if no block starts at this slot. It is written last, and cleared first
//   serial  8  a float, defined by the owner
//   slots   4
//   length  4  the bytes in use
//   flags   4  defined by the owner

import { messageOf } from "../../base/errors.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { SharedMemory } from "../../os/ipc/shared-memory.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";

const SEGMENT_PREFIX = "arena:";
const SLOT_BYTES = 16 << 10;
const SLOTS = 1024;
const [OWNER, SERIAL, SLOT_COUNT, LENGTH, FLAGS, ENTRY_BYTES] = [0, 8, 16, 20, 24, 32];
const DIRECTORY_SLOTS = (SLOTS * ENTRY_BYTES) / SLOT_BYTES;
/** This many free blocks keep their pages, so that a pane with a full history reuses them with no system call. */
const WARM_BLOCKS = 8;
const DISCARDS_A_TURN = 128;
/** Collect garbage once this much waits to be released, since the collector cannot see the arena's memory. */
const MAX_UNCOLLECTED_BYTES = 8 << 20;

interface Segment {
  readonly name: string;
  readonly memory: SharedMemory;
  readonly directory: DataView;
  /** No slot from here on has been used. */
  top: number;
}

interface Extent {
  readonly segment: Segment;
  readonly slot: number;
  readonly slots: number;
}

export class ArenaBlock {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  private readonly directory: DataView;
  private readonly entry: number;

  constructor(readonly extent: Extent) {
    const { segment, slot, slots } = extent;
    this.bytes = new Uint8Array(segment.memory.buffer, slot * SLOT_BYTES, slots * SLOT_BYTES);
    this.view = new DataView(segment.memory.buffer, slot * SLOT_BYTES, slots * SLOT_BYTES);
    this.directory = segment.directory;
    this.entry = slot * ENTRY_BYTES;
  }

  get serial(): number {
    return this.directory.getFloat64(this.entry + SERIAL, true);
  }

  set serial(serial: number) {
    this.directory.setFloat64(this.entry + SERIAL, serial, true);
  }

  get length(): number {
    return this.directory.getUint32(this.entry + LENGTH, true);
  }

  set length(length: number) {
    this.directory.setUint32(this.entry + LENGTH, length, true);
  }

  get flags(): number {
    return this.directory.getUint32(this.entry + FLAGS, true);
  }

  set flags(flags: number) {
    this.directory.setUint32(this.entry + FLAGS, flags, true);
  }

  setOwner(owner: number): void {
    this.directory.setUint32(this.entry + SLOT_COUNT, this.extent.slots, true);
    this.directory.setFloat64(this.entry + OWNER, owner, true);
  }

  /** Frees the block's pages, but keeps its slots. */
  discard(): void {
    discard(this.extent);
  }
}

function discard({ segment, slot, slots }: Extent): void {
  segment.memory.discard(slot * SLOT_BYTES, slots * SLOT_BYTES);
}

export interface ArenaListener {
  /** Must send the new segment's descriptor to the keeper. */
  grew(segment: Descriptors): void;
  warn(message: string): void;
}

export class Arena {
  private readonly segments: Segment[] = [];
  /** Free extents that still have their pages, and by their size those that do not. */
  private readonly warm: Extent[] = [];
  private readonly cold = new Map<number, Extent[]>();
  /** The blocks that an earlier server left, by owner. */
  private readonly unclaimed = new Map<number, ArenaBlock[]>();
  private readonly cooling: Timer;
  private readonly awaitingCollection = new FinalizationRegistry<Extent>((extent) => this.recycle(extent));
  private uncollectedBytes = 0;
  private hasWarned = false;

  constructor(
    loop: Loop,
    private readonly listener: ArenaListener,
    inherited: Descriptors = new Map(),
  ) {
    this.cooling = loop.timer(() => this.cool());
    for (const [name, fd] of inherited) {
      try {
        if (name.startsWith(SEGMENT_PREFIX)) this.scan(this.add(name, new SharedMemory(fd, SLOTS * SLOT_BYTES)));
      } catch (error) {
        listener.warn(`Some history cannot be read: ${messageOf(error)}.`);
      }
    }
  }

  descriptors(): [string, number][] {
    return this.segments.map(({ name, memory }) => [name, memory.fd]);
  }

  /** Undefined if the system has no shared memory to give. */
  allocate(owner: number, serial: number, bytes: number): ArenaBlock | undefined {
    const extent = this.findRoom(Math.ceil(bytes / SLOT_BYTES));
    if (!extent) return undefined;
    const block = new ArenaBlock(extent);
    block.serial = serial;
    block.length = 0;
    block.flags = 0;
    block.setOwner(owner);
    return block;
  }

  /** With `isStillRead`, the room is used again only when nothing refers to the block's bytes any more. */
  release(block: ArenaBlock, isStillRead: boolean): void {
    block.setOwner(0);
    if (!isStillRead) {
      this.recycle(block.extent);
      return;
    }
    this.awaitingCollection.register(block.bytes, block.extent);
    this.uncollectedBytes += block.bytes.length;
    if (this.uncollectedBytes < MAX_UNCOLLECTED_BYTES) return;
    this.uncollectedBytes = 0;
    Bun.gc(false);
  }

  /** Hands over the blocks that an earlier server left for an owner. */
  claim(owner: number): ArenaBlock[] {
    const blocks = this.unclaimed.get(owner) ?? [];
    this.unclaimed.delete(owner);
    return blocks;
  }

  releaseUnclaimed(): void {
    for (const blocks of this.unclaimed.values()) for (const block of blocks) this.release(block, false);
    this.unclaimed.clear();
  }

  private add(name: string, memory: SharedMemory): Segment {
    const directory = new DataView(memory.buffer, 0, SLOTS * ENTRY_BYTES);
    const segment = { name, memory, directory, top: DIRECTORY_SLOTS };
    this.segments.push(segment);
    return segment;
  }

  private scan(segment: Segment): void {
    const { directory } = segment;
    for (let slot = DIRECTORY_SLOTS; slot < SLOTS; slot++) {
      const owner = directory.getFloat64(slot * ENTRY_BYTES + OWNER, true);
      const slots = directory.getUint32(slot * ENTRY_BYTES + SLOT_COUNT, true);
      if (owner === 0) continue;
      if (slot < segment.top || slots === 0 || slot + slots > SLOTS) {
        directory.setFloat64(slot * ENTRY_BYTES + OWNER, 0, true);
        continue;
      }
      for (; segment.top < slot; segment.top++) this.recycle({ segment, slot: segment.top, slots: 1 });
      segment.top = slot + slots;
      this.unclaimed.getOrInsertComputed(owner, () => []).push(new ArenaBlock({ segment, slot, slots }));
    }
    if (segment.top < SLOTS) discard({ segment, slot: segment.top, slots: SLOTS - segment.top });
  }

  private findRoom(slots: number): Extent | undefined {
    const index = this.warm.findLastIndex((extent) => extent.slots === slots);
    const free = index < 0 ? this.cold.get(slots)?.pop() : this.warm.splice(index, 1)[0];
    if (free) return free;
    const segment = this.segments.find(({ top }) => top + slots <= SLOTS) ?? this.grow();
    if (!segment) return undefined;
    segment.top += slots;
    return { segment, slot: segment.top - slots, slots };
  }

  private grow(): Segment | undefined {
    try {
      const segment = this.add(SEGMENT_PREFIX + crypto.randomUUID(), SharedMemory.create(SLOTS * SLOT_BYTES));
      this.listener.grew(new Map([[segment.name, segment.memory.fd]]));
      return segment;
    } catch (error) {
      if (!this.hasWarned) this.listener.warn(`New history would not survive a crash: ${messageOf(error)}.`);
      this.hasWarned = true;
      return undefined;
    }
  }

  private recycle(extent: Extent): void {
    if (this.warm.push(extent) > WARM_BLOCKS && !this.cooling.isSet) this.cooling.setIn(1);
  }

  private cool(): void {
    for (const extent of this.warm.splice(Math.max(WARM_BLOCKS, this.warm.length - DISCARDS_A_TURN))) {
      discard(extent);
      this.cold.getOrInsertComputed(extent.slots, () => []).push(extent);
    }
    if (this.warm.length > WARM_BLOCKS) this.cooling.setIn(1);
  }
}
