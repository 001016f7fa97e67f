// A history as a snapshot has it, and how its chunks are found again in a lasting store.

import { RecordReader } from "./readers.ts";
import { Chunk, holdsWholeRecords } from "./record.ts";
import type { ChunkStore } from "./store.ts";
import { layOut } from "./wrap.ts";

export interface SavedChunk {
  bytes: Uint8Array;
  /** It decides where chunks end, and so how much of a trimmed line is there to be wrapped again. */
  capacity: number;
  row: number;
  column: number;
  lastStamp: number;
}

/** Where a history ended in its store: the last block, and how much of it was filled. */
export interface StoredEnd {
  serial: number;
  length: number;
}

export interface SavedHistory {
  firstRow: number;
  endRow: number;
  mayContinue: boolean;
  /** Undefined in a snapshot of 0.1.0. */
  droppedStamp: number | undefined;
  /** Empty if they are `stored`. */
  chunks: SavedChunk[];
  stored: StoredEnd | undefined;
}

export interface LoadedHistory {
  /** It has rows that were still on the screen, or not yet printed, when the snapshot was taken. */
  isNewer: boolean;
  /** A block was unreadable, and its rows are missing. */
  isDamaged: boolean;
}

interface Found extends LoadedHistory {
  /** Unless `isNewer`, their rows are numbered as they were. */
  chunks: Chunk[];
  nextSerial: number;
}

function lastStampOf(chunk: Chunk, columns: number): number {
  const record = new RecordReader([chunk], 0, columns);
  while (record.next());
  return record.stamp;
}

/** Makes chunks of the store's blocks, and releases the blocks that are not wanted. */
export function chunksInStore(store: ChunkStore, saved: SavedHistory, keepsNewer: boolean, columns: number): Found {
  const end = saved.stored ?? { serial: 0, length: 0 };
  const blocks = store.blocks().sort((a, b) => a.serial - b.serial || b.length - a.length);
  const nextSerial = Math.max(end.serial, blocks.at(-1)?.serial ?? 0) + 1;
  const last = blocks.findLast(({ length }) => length > 0);
  const hasMovedOn = last !== undefined && (last.serial !== end.serial || last.length !== end.length);
  const isNewer = keepsNewer && hasMovedOn && saved.chunks.length === 0;
  const chunks: Chunk[] = [];
  let isDamaged = false;
  for (const block of blocks) {
    const length = !isNewer && block.serial === end.serial ? end.length : block.length;
    // A process that died while copying a block has left two with one serial.
    const isWanted =
      length > 0 && (isNewer || block.serial <= end.serial) && block.serial !== chunks.at(-1)?.block.serial;
    const isWhole = isWanted && length < block.bytes.length && holdsWholeRecords(block.bytes.subarray(0, length));
    isDamaged ||= isWanted && !isWhole;
    if (!isWhole) {
      store.release(block, false);
      continue;
    }
    block.length = length;
    const chunk = Object.assign(new Chunk(block, 0), { length });
    chunk.lastStamp = lastStampOf(chunk, columns);
    chunks.push(chunk);
  }
  const rows = layOut(chunks, 0, columns);
  for (const chunk of chunks) chunk.row += saved.endRow - rows;
  return { chunks, isNewer, isDamaged, nextSerial };
}
