import { bind, check, Errno, errno, SystemError } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { fs } from "../files/fs.ts";
import { adopt, close } from "./descriptor.ts";

const libc = bind({
  socket: { args: ["i32", "i32", "i32"], returns: "i32" },
  socketpair: { args: ["i32", "i32", "i32", "ptr"], returns: "i32" },
  bind: { args: ["i32", "ptr", "u32"], returns: "i32" },
  shutdown: { args: ["i32", "i32"], returns: "i32" },
  listen: { args: ["i32", "i32"], returns: "i32" },
  accept: { args: ["i32", "ptr", "ptr"], returns: "i32" },
  connect: { args: ["i32", "ptr", "u32"], returns: "i32" },
});

const [AF_UNIX, SOCK_STREAM] = [1, 1];
const BACKLOG = 1024;

function withSocket(path: string, use: (fd: number, address: Uint8Array) => void): number {
  const fd = adopt(check(libc.socket(AF_UNIX, SOCK_STREAM, 0)));
  try {
    system.sizeSocketBuffers(fd);
    use(fd, system.socketAddress(path));
    return fd;
  } catch (error) {
    close(fd);
    throw error;
  }
}

export function listenAt(path: string): number {
  return withSocket(path, (fd, address) => {
    check(libc.bind(fd, address, address.length));
    fs().chmodSync(path, 0o600);
    check(libc.listen(fd, BACKLOG));
  });
}

export function connectTo(path: string): number {
  return withSocket(path, (fd, address) => check(libc.connect(fd, address, address.length)));
}

/** Returns the next waiting connection, if there is one. */
export function accept(listener: number): number | undefined {
  const fd = libc.accept(listener, null, null);
  if (fd >= 0) return adopt(fd);
  const code = errno();
  // On macOS, a caller that has given up meanwhile is an error.
  if (code === Errno.EAGAIN || code === Errno.EINTR || code === Errno.ECONNABORTED) return undefined;
  throw new SystemError(code);
}

/** Two connected, non-blocking sockets. */
export function socketPair(): [number, number] {
  const fds = new Int32Array(2);
  check(libc.socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
  try {
    for (const fd of fds) system.sizeSocketBuffers(adopt(fd));
  } catch (error) {
    for (const fd of fds) close(fd);
    throw error;
  }
  return [fds[0]!, fds[1]!];
}

/** The other side reads the end of its input, and can still answer. */
export function finishSending(fd: number): void {
  const SHUT_WR = 1;
  // macOS refuses if the other side has closed, which the next read reports.
  if (libc.shutdown(fd, SHUT_WR) < 0 && errno() !== Errno.ENOTCONN) throw new SystemError(errno());
}
