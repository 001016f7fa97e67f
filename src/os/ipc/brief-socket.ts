import { bind } from "../ffi/libc.ts";
import { writeAll } from "./write-all.ts";

const [AF_UNIX, SOCK_STREAM, SOCK_NONBLOCK, SOCK_CLOEXEC, POLLIN] = [1, 1, 0o4000, 0o2000000, 1];
const READ_BYTES = 16 * 1024;

const linux =
  process.platform === "linux"
    ? bind({
        socket: { args: ["i32", "i32", "i32"], returns: "i32" },
        connect: { args: ["i32", "ptr", "u32"], returns: "i32" },
        poll: { args: ["ptr", "u64", "i32"], returns: "i32" },
        read: { args: ["i32", "ptr", "u32"], returns: "i32" },
        close: { args: ["i32"], returns: "i32" },
      })
    : undefined;

/**
 * A connection for one question, in a process that then exits. Most answers come at once, so it blocks, which takes
 * 0.4 ms less than setting up Bun's own sockets.
 */
export class BriefSocket {
  private constructor(private readonly fd: number) {}

  /** Undefined if the connection cannot be had this way. */
  static connect(path: string): BriefSocket | undefined {
    if (!linux) return undefined;
    const fd = linux.socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const address = Buffer.from(`${String.fromCharCode(AF_UNIX, 0)}${path}\0`);
    if (linux.connect(fd, address, address.length) === 0) return new BriefSocket(fd);
    linux.close(fd);
    return undefined;
  }

  write(bytes: Uint8Array): void {
    writeAll(this.fd, bytes);
  }

  /** Blocks the whole process. Returns no bytes if none come in time, or the other side has gone. */
  read(timeoutMs: number): Uint8Array {
    const answer = new Uint8Array(READ_BYTES);
    linux?.poll(Int32Array.of(this.fd, POLLIN), 1, timeoutMs);
    return answer.subarray(0, Math.max(0, linux?.read(this.fd, answer, answer.length) ?? 0));
  }

  rest(): ReadableStream<Uint8Array> {
    return Bun.file(this.fd).stream();
  }
}
