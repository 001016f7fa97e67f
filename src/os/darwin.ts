import { closeSync, openSync, rmSync } from "node:fs";
import { bind, check } from "./libc.ts";
import { type Platform, type Poller, READABLE, WRITABLE } from "./platform.ts";

// On Apple silicon variadic arguments go on the stack, which a fixed signature reaches once it has filled
// the eight argument registers. Passing the value in both places suits Intel too.
const libc = bind({
  ioctl: { args: ["i32", "u64", "ptr", "i32", "i32", "i32", "i32", "i32", "ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i64", "i32", "i32", "i32", "i32", "i32", "i64"], returns: "i32" },
  kqueue: { args: [], returns: "i32" },
  kevent: { args: ["i32", "ptr", "i32", "ptr", "i32", "ptr"], returns: "i32" },
  proc_pidinfo: { args: ["i32", "i32", "u64", "ptr", "i32"], returns: "i32" },
  proc_listchildpids: { args: ["i32", "ptr", "i32"], returns: "i32" },
  sysctl: { args: ["ptr", "u32", "ptr", "ptr", "ptr", "u64"], returns: "i32" },
});

const AF_UNIX = 1;
const IUTF8 = 0x4000;
const [EVFILT_READ, EVFILT_WRITE, EVFILT_PROC] = [-1, -2, -5];
const NOTE_EXIT = 0x80000000;
const [EV_ADD, EV_DELETE] = [1, 2];
/** struct kevent: ident at 0, filter at 8, flags at 10, fflags at 12. */
const KEVENT_BYTES = 32;
const EVENTS_PER_WAIT = 64;
const [PROC_PIDLISTFDS, PROC_PIDVNODEPATHINFO] = [1, 9];
const [PROX_FDTYPE_VNODE, PROX_FDTYPE_KQUEUE] = [1, 5];
/** struct proc_vnodepathinfo starts with the current directory: a vnode_info, then its path. */
const [VNODE_INFO_BYTES, MAXPATHLEN] = [152, 1024];
const [CTL_KERN, KERN_PROCARGS2] = [1, 49];
const MAX_ARGUMENT_BYTES = 1 << 20;

class Kqueue implements Poller {
  private readonly fd = check(libc.kqueue());
  private readonly request = Buffer.alloc(KEVENT_BYTES);
  private readonly ready = Buffer.alloc(KEVENT_BYTES * EVENTS_PER_WAIT);
  private readonly timeout = new BigInt64Array(2);

  change(fd: number, from: number, to: number): void {
    if ((from ^ to) & READABLE) this.changeFilter(fd, EVFILT_READ, (to & READABLE) !== 0);
    if ((from ^ to) & WRITABLE) this.changeFilter(fd, EVFILT_WRITE, (to & WRITABLE) !== 0);
  }

  private changeFilter(fd: number, filter: number, wanted: boolean): void {
    this.request.writeInt32LE(fd, 0);
    this.request.writeInt16LE(filter, 8);
    this.request.writeUInt16LE(wanted ? EV_ADD : EV_DELETE, 10);
    check(libc.kevent(this.fd, this.request, 1, null, 0, null));
  }

  wait(timeoutMs: number): number {
    this.timeout[0] = BigInt(Math.floor(timeoutMs / 1000));
    this.timeout[1] = BigInt((timeoutMs % 1000) * 1e6);
    return Math.max(0, libc.kevent(this.fd, null, 0, this.ready, EVENTS_PER_WAIT, timeoutMs < 0 ? null : this.timeout));
  }

  fdAt(index: number): number {
    return this.ready.readInt32LE(index * KEVENT_BYTES);
  }

  readinessAt(index: number): number {
    return this.ready.readInt16LE(index * KEVENT_BYTES + 8) === EVFILT_READ ? READABLE : WRITABLE;
  }
}

export const darwin: Platform = {
  constants: {
    O_NONBLOCK: 0x4,
    O_NOCTTY: 0x20000,
    O_CLOEXEC: 0x1000000,
    TIOCGWINSZ: 0x40087468,
    TIOCSWINSZ: 0x80087467,
    POSIX_SPAWN_SETSID: 0x400,
    F_DUPFD_CLOEXEC: 67,
    SOL_SOCKET: 0xffff,
    CMSG_HEADER_BYTES: 12,
  },
  ioctl: (fd: number, request: number, data: NodeJS.TypedArray): number =>
    libc.ioctl(fd, request, data, 0, 0, 0, 0, 0, data),
  fcntl: (fd: number, command: number, value: number): number => libc.fcntl(fd, command, value, 0, 0, 0, 0, 0, value),
  enableUtf8(termios: Uint8Array): void {
    new Uint32Array(termios.buffer, termios.byteOffset, 1)[0]! |= IUTF8;
  },
  socketAddress(path: string): Uint8Array {
    const name = Buffer.from(`${path}\0`);
    return Buffer.concat([Uint8Array.of(name.length + 2, AF_UNIX), name]);
  },
  createPoller: (): Poller => new Kqueue(),
  runtimePollerFd(): number | undefined {
    // Pairs of descriptor and type.
    const table = new Int32Array(2 * 256);
    const words = libc.proc_pidinfo(process.pid, PROC_PIDLISTFDS, 0, table, table.byteLength) / 4;
    for (let at = 0; at < words; at += 2) if (table[at + 1] === PROX_FDTYPE_KQUEUE) return table[at];
    return undefined;
  },
  createMemoryFile(): number {
    // Shared memory objects cannot be written to or resized here, so it is a file that is removed at once.
    const path = `${process.env.TMPDIR || "/tmp"}/girih-${crypto.randomUUID()}`;
    const fd = openSync(path, "wx+", 0o600);
    rmSync(path);
    return fd;
  },
  askForPromptWaking(): void {
    // The scheduler here favours a thread that mostly sleeps without being asked.
  },
  watchProcess(pid: number): number | undefined {
    const queue = libc.kqueue();
    const request = Buffer.alloc(KEVENT_BYTES);
    request.writeInt32LE(pid, 0);
    request.writeInt16LE(EVFILT_PROC, 8);
    request.writeUInt16LE(EV_ADD, 10);
    request.writeUInt32LE(NOTE_EXIT, 12);
    if (libc.kevent(queue, request, 1, null, 0, null) === 0) return queue;
    if (queue >= 0) closeSync(queue);
    return undefined;
  },
  directoryOf(pid: number): string | undefined {
    const info = Buffer.alloc(2 * (VNODE_INFO_BYTES + MAXPATHLEN));
    if (libc.proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, info, info.length) <= 0) return undefined;
    return info.toString("utf8", VNODE_INFO_BYTES, info.indexOf(0, VNODE_INFO_BYTES));
  },
  sharesStreams(_: number, other: number): boolean {
    // Pairs of descriptor and type, the lowest first. A child that is talked to has pipes or sockets there instead.
    const table = new Int32Array(4);
    libc.proc_pidinfo(other, PROC_PIDLISTFDS, 0, table, table.byteLength);
    return table[1] === PROX_FDTYPE_VNODE || table[3] === PROX_FDTYPE_VNODE;
  },
  // libproc does not say which signals a process ignores, so a shell's helper can be taken for its command.
  controlsJobs: (): boolean => false,
  childrenOf(pid: number): number[] {
    const pids = new Int32Array(1024);
    return [...pids.subarray(0, Math.max(0, libc.proc_listchildpids(pid, pids, pids.byteLength)))];
  },
  argumentsOf(pid: number): string[] | undefined {
    // The count, the executable's path, padding, then the arguments and the environment.
    const block = Buffer.allocUnsafe(MAX_ARGUMENT_BYTES);
    const length = BigUint64Array.of(BigInt(block.length));
    if (libc.sysctl(Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid), 3, block, length, null, 0) < 0) return undefined;
    const strings = block.toString("utf8", 4, Number(length[0])).replace(/^[^\0]*\0+/, "");
    return strings.split("\0", block.readInt32LE(0));
  },
};
