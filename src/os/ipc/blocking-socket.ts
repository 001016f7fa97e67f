import { encodeOs } from "../../base/os-string.ts";
import { bind, Errno, errno, SystemError } from "../ffi/libc.ts";

const libc = bind({
  socket: { args: ["i32", "i32", "i32"], returns: "i32" },
  connect: { args: ["i32", "ptr", "u32"], returns: "i32" },
  getpeername: { args: ["i32", "ptr", "ptr"], returns: "i32" },
  read: { args: ["i32", "ptr", "u32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
});

const IS_MACOS = process.platform === "darwin";
const [AF_UNIX, SOCK_STREAM] = [1, 1];
const [PATH_AT, MAX_PATH_BYTES] = [2, IS_MACOS ? 103 : 107];
const READ_BYTES = 32 * 1024;

/** Waits for some bytes, and returns none at the end. */
export function readBlocking(fd: number): Uint8Array {
  const bytes = new Uint8Array(READ_BYTES);
  for (;;) {
    const count = libc.read(fd, bytes, bytes.length);
    if (count >= 0) return bytes.subarray(0, count);
    const code = errno();
    if (code === Errno.ECONNRESET) return bytes.subarray(0, 0);
    // Another process has made a shared descriptor non-blocking.
    if (code === Errno.EAGAIN) Bun.sleepSync(1);
    else if (code !== Errno.EINTR) throw new SystemError(code);
  }
}

/** A connection for a process that has nothing else to do. It loads far less than socket.ts or the runtime's sockets. */
export class BlockingSocket {
  readonly fd: number;

  /** Throws a `SystemError` if it cannot connect. */
  constructor(path: string) {
    const name = encodeOs(path);
    if (name.length > MAX_PATH_BYTES) throw new SystemError(Errno.ENAMETOOLONG);
    const address = new Uint8Array(PATH_AT + name.length + 1);
    address.set(IS_MACOS ? [address.length, AF_UNIX] : [AF_UNIX, 0]);
    address.set(name, PATH_AT);
    this.fd = libc.socket(AF_UNIX, SOCK_STREAM, 0);
    if (this.fd >= 0 && libc.connect(this.fd, address, address.length) === 0) return;
    const error = new SystemError(errno());
    this.close();
    throw error;
  }

  /** The path that the listener was bound to, whatever its file is called now. */
  boundPath(): string {
    const address = Buffer.alloc(PATH_AT + MAX_PATH_BYTES + 2);
    libc.getpeername(this.fd, address, Uint32Array.of(address.length - 1));
    return address.toString("latin1", PATH_AT, address.indexOf(0, PATH_AT));
  }

  close(): void {
    libc.close(this.fd);
  }
}
