import { FileError } from "./file-error.ts";
import { MAX_PATH_BYTES } from "./reach.ts";

const MAX_VECTORS = 1024;
const VECTOR_BYTES = 8;

/** A module's memory, with every address and length checked. Its views are good until the module next runs. */
export class GuestMemory {
  private readonly decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

  constructor(private readonly memory: () => WebAssembly.Memory) {}

  bytes(address: number, length: number): Uint8Array {
    const { buffer } = this.memory();
    if (!(address >= 0 && length >= 0 && address + length <= buffer.byteLength)) throw new FileError("EFAULT");
    return new Uint8Array(buffer, address, length);
  }

  view(address: number, length: number): DataView {
    return new DataView(this.bytes(address, length).buffer, address, length);
  }

  /** A structure that is about to be filled in. */
  cleared(address: number, length: number): DataView {
    this.bytes(address, length).fill(0);
    return this.view(address, length);
  }

  /** Checks the address first, so that nothing is done whose result could not be told. */
  give32(address: number, work: () => number): void {
    this.view(address, 4).setUint32(0, work(), true);
  }

  give64(address: number, work: () => number | bigint): void {
    this.view(address, 8).setBigUint64(0, BigInt(work()), true);
  }

  path(address: number, length: number): string {
    if (length > MAX_PATH_BYTES) throw new FileError("ENAMETOOLONG");
    const bytes = this.bytes(address, length);
    try {
      return this.decoder.decode(bytes);
    } catch {
      throw new FileError("EILSEQ");
    }
  }

  /** The buffers of a read or write. They may overlap, so they are cut to the size of the memory in all. */
  vectors(address: number, count: number): Uint8Array[] {
    if (count > MAX_VECTORS) throw new FileError("EINVAL");
    const table = this.view(address, count * VECTOR_BYTES);
    let room = table.buffer.byteLength;
    const buffers: Uint8Array[] = [];
    for (let at = 0; at < table.byteLength; at += VECTOR_BYTES) {
      const buffer = this.bytes(table.getUint32(at, true), table.getUint32(at + 4, true)).subarray(0, room);
      room -= buffer.length;
      if (buffer.length > 0) buffers.push(buffer);
    }
    return buffers;
  }
}
