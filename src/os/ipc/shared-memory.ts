import { fstatSync, ftruncateSync } from "node:fs";
import { bind, bufferAt, errno, SystemError } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { close } from "./descriptor.ts";

const libc = bind({ mmap: { args: ["ptr", "u64", "i32", "i32", "i32", "i64"], returns: "i64" } });

const [PROT_READ_WRITE, MAP_SHARED, MAP_FAILED] = [3, 1, -1];

/** Memory that outlives this process while another holds its descriptor. It is never unmapped, so no view can dangle. */
export class SharedMemory {
  readonly buffer: ArrayBuffer;
  private readonly address: number;

  /** Takes the descriptor over, or closes it and throws. A page costs nothing until it is touched. */
  constructor(
    readonly fd: number,
    bytes: number,
  ) {
    try {
      // Touching a page beyond the end would kill the process.
      if (fstatSync(fd).size < bytes) throw new Error("It has been cut short");
      this.address = Number(libc.mmap(null, bytes, PROT_READ_WRITE, MAP_SHARED, fd, 0));
      if (this.address === MAP_FAILED) throw new SystemError(errno());
    } catch (error) {
      close(fd);
      throw error;
    }
    this.buffer = bufferAt(this.address, bytes);
  }

  static create(bytes: number): SharedMemory {
    const fd = system.createSharedMemory();
    try {
      ftruncateSync(fd, bytes);
    } catch (error) {
      close(fd);
      throw error;
    }
    return new SharedMemory(fd, bytes);
  }

  /** Gives whole pages back to the system. What they hold afterwards is undefined. */
  discard(offset: number, bytes: number): void {
    system.discardPages(this.address + offset, bytes);
  }
}
