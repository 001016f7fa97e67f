/** The memory of one chunk. */
export interface Block {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** Rises from each chunk of a history to the next. */
  readonly serial: number;
  /** How many bytes hold whole records, as far as a process that takes over from this one will know. */
  length: number;
}

/** Where a history keeps its chunks. */
export interface ChunkStore {
  /** Whether blocks outlive the process, so that a snapshot need not copy them. */
  readonly isLasting: boolean;
  allocate(capacity: number, serial: number): Block;
  /** With `isShared`, a copy of the history may still read the bytes. */
  release(block: Block, isShared: boolean): void;
  /** The blocks that have been allocated, here or by an earlier process, and not released. */
  blocks(): Block[];
}

export function heapBlock(buffer: ArrayBufferLike, serial: number): Block {
  return { bytes: new Uint8Array(buffer), view: new DataView(buffer), serial, length: 0 };
}

export class HeapStore implements ChunkStore {
  readonly isLasting = false;
  /** The memory released last, so that a full history allocates none. */
  private spare: ArrayBufferLike | undefined;

  allocate(capacity: number, serial: number): Block {
    const buffer = this.spare?.byteLength === capacity ? this.spare : new ArrayBuffer(capacity);
    this.spare = undefined;
    return heapBlock(buffer, serial);
  }

  release({ bytes }: Block, isShared: boolean): void {
    if (!isShared) this.spare = bytes.buffer;
  }

  blocks(): Block[] {
    return [];
  }
}
