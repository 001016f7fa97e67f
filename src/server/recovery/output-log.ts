// What a pane has printed since its last snapshot, which a new server parses again. Each entry is the terminal's stamp
// (8 bytes, a float), a length (4), and that many bytes. The block's serial is the stamp of the snapshot.

import type { ArenaBlock } from "./arena.ts";

export const LOG_BYTES = 128 << 10;
const [LENGTH_AT, HEADER_BYTES] = [8, 12];

/** The log does not hold all that has happened to the terminal since the snapshot. */
const BROKEN = 2;
/** Bytes may have left the PTY, and not be in the log yet. */
const READING = 4;
/** The terminal has pictures, which only an upgrade's snapshot keeps. */
const PICTURES = 8;
/** Input is queued in the server, because the PTY has no room for it. */
const INPUT = 16;

export interface LogEntry {
  stamp: number;
  bytes: Uint8Array;
}

export class OutputLog {
  /** With no block, nothing is logged and the log is always broken. */
  constructor(private block: ArenaBlock | undefined) {}

  get isBroken(): boolean {
    return !this.block || this.hasFlag(BROKEN);
  }

  get wasReading(): boolean {
    return this.hasFlag(READING);
  }

  get hadPictures(): boolean {
    return this.hasFlag(PICTURES);
  }

  get hadInput(): boolean {
    return this.hasFlag(INPUT);
  }

  get snapshotStamp(): number {
    return this.block?.serial ?? 0;
  }

  hasRoom(length: number): boolean {
    const { block } = this;
    return block !== undefined && !this.isBroken && block.length + HEADER_BYTES + length <= LOG_BYTES;
  }

  append(stamp: number, bytes: Uint8Array, length: number): void {
    const { block } = this;
    if (!block || !this.hasRoom(length)) {
      this.breakOff();
      return;
    }
    const at = block.length;
    block.view.setFloat64(at, stamp, true);
    block.view.setUint32(at + LENGTH_AT, length, true);
    block.bytes.set(bytes.subarray(0, length), at + HEADER_BYTES);
    block.length = at + HEADER_BYTES + length;
  }

  breakOff(): void {
    this.setFlag(BROKEN, true);
  }

  setReading(isReading: boolean): void {
    this.setFlag(READING, isReading);
  }

  setPictures(hasPictures: boolean): void {
    this.setFlag(PICTURES, hasPictures);
  }

  setInput(hasInput: boolean): void {
    this.setFlag(INPUT, hasInput);
  }

  /** Call once the snapshot with this stamp is in the journal. Until the last step, the log counts as outdated. */
  restart(stamp: number): void {
    const { block } = this;
    if (!block) return;
    block.length = 0;
    this.setFlag(BROKEN, false);
    block.serial = stamp;
  }

  /** Frees the memory of an empty log. */
  shrink(): void {
    if (this.block?.length === 0) this.block.discard();
  }

  /** Undefined if the log is damaged. */
  entries(): LogEntry[] | undefined {
    const { block } = this;
    if (!block || block.length > block.bytes.length) return undefined;
    const entries: LogEntry[] = [];
    for (let at = 0; at < block.length; ) {
      const from = at + HEADER_BYTES;
      const to = from > block.length ? from : from + block.view.getUint32(at + LENGTH_AT, true);
      if (to > block.length || !Number.isSafeInteger(block.view.getFloat64(at, true))) return undefined;
      entries.push({ stamp: block.view.getFloat64(at, true), bytes: block.bytes.subarray(from, to) });
      at = to;
    }
    return entries;
  }

  close(): void {
    this.block = undefined;
  }

  private hasFlag(flag: number): boolean {
    return ((this.block?.flags ?? 0) & flag) !== 0;
  }

  private setFlag(flag: number, isOn: boolean): void {
    const { block } = this;
    if (block) block.flags = isOn ? block.flags | flag : block.flags & ~flag;
  }
}
