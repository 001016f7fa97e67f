import { type Block, type ChunkStore, heapBlock } from "../../vt/history/store.ts";
import { type Arena, ArenaBlock } from "./arena.ts";
import { LOG_BYTES, OutputLog } from "./output-log.ts";

/** The flag of the block that holds the output log. The log's own flags are above it. */
const IS_LOG = 1;

/** Derives a pane's owner id in the arena. It must be stable, and not 0. */
function ownerOf(uid: string): number {
  return Number(BigInt.asUintN(52, Bun.hash.xxHash64(uid))) + 1;
}

/** One pane's part of the arena: the chunks of its history, and the log of its latest output. */
export class PaneMemory implements ChunkStore {
  readonly log: OutputLog;
  private readonly owner: number;
  private readonly logBlock: ArenaBlock | undefined;
  private readonly chunks: Set<ArenaBlock>;
  /** The chunks for which the arena had no room. */
  private heapChunks = 0;

  constructor(
    private readonly arena: Arena,
    uid: string,
  ) {
    this.owner = ownerOf(uid);
    this.chunks = new Set(arena.claim(this.owner));
    const inherited = this.chunks.values().find(({ flags }) => flags & IS_LOG);
    if (inherited) this.chunks.delete(inherited);
    this.logBlock = inherited ?? arena.allocate(this.owner, 0, LOG_BYTES);
    if (this.logBlock) this.logBlock.flags |= IS_LOG;
    this.log = new OutputLog(this.logBlock);
  }

  get isLasting(): boolean {
    return this.heapChunks === 0;
  }

  allocate(capacity: number, serial: number): Block {
    const block = this.arena.allocate(this.owner, serial, capacity);
    if (block) {
      this.chunks.add(block);
      return block;
    }
    this.heapChunks++;
    this.log.breakOff();
    return heapBlock(new ArrayBuffer(capacity), serial);
  }

  release(block: Block, isShared: boolean): void {
    if (!(block instanceof ArenaBlock)) this.heapChunks--;
    else if (this.chunks.delete(block)) this.arena.release(block, isShared);
  }

  blocks(): Block[] {
    return [...this.chunks];
  }

  /** Call when the history has released its chunks. */
  close(): void {
    this.log.close();
    if (this.logBlock) this.arena.release(this.logBlock, false);
  }
}
