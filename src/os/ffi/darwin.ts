// The constants, layouts and behaviour here are those of xnu 11417 (macOS 15).

import { fs } from "../files/fs.ts";
import {
  firstKqueue,
  PROCESS_INFO_BYTES,
  type ProcessSummary,
  parseArguments,
  parseProcessInfo,
  parseVariables,
  textAt,
} from "./darwin-structs.ts";
import { decodeEvent, EV_ADD, EVFILT_PROC, encodeEvent, KEVENT_BYTES, type KernelQueue, Kqueue } from "./kqueue.ts";
import { addressOf, bind, check, cString, errno, SystemError } from "./libc.ts";
import { type Platform, type Poller, SIGTTOU_BIT } from "./platform.ts";

// On Apple silicon variadic arguments go on the stack, which a fixed signature reaches once it has filled
// the eight argument registers. Passing the value in both places suits Intel too.
const libc = bind({
  ioctl: { args: ["i32", "u64", "ptr", "i32", "i32", "i32", "i32", "i32", "ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i64", "i32", "i32", "i32", "i32", "i32", "i64"], returns: "i32" },
  shm_open: { args: ["ptr", "i32", "u32", "i32", "i32", "i32", "i32", "i32", "u32"], returns: "i32" },
  shm_unlink: { args: ["ptr"], returns: "i32" },
  madvise: { args: ["u64", "u64", "i32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
  kqueue: { args: [], returns: "i32" },
  kevent: { args: ["i32", "ptr", "i32", "ptr", "i32", "ptr"], returns: "i32" },
  setsockopt: { args: ["i32", "i32", "i32", "ptr", "u32"], returns: "i32" },
  // These three return 0 when they fail.
  proc_pidinfo: { args: ["i32", "i32", "u64", "ptr", "i32"], returns: "i32" },
  proc_pidfdinfo: { args: ["i32", "i32", "i32", "ptr", "i32"], returns: "i32" },
  proc_listchildpids: { args: ["i32", "ptr", "i32"], returns: "i32" },
  sysctl: { args: ["ptr", "u32", "ptr", "ptr", "ptr", "u64"], returns: "i32" },
});

const [AF_UNIX, SOL_SOCKET, SO_SNDBUF, SO_RCVBUF] = [1, 0xffff, 0x1001, 0x1002];
/** About Linux's default size. The default on macOS is 8 KB. */
const SOCKET_BUFFER_BYTES = 256 * 1024;
const IUTF8 = 0x4000;
const [NOTE_EXIT, NOTE_EXITSTATUS] = [0x8000_0000, 0x0400_0000];
const [PROC_PIDLISTFDS, PROC_PIDVNODEPATHINFO] = [1, 9];
const [PROC_PIDFDVNODEINFO, PROC_PIDFDPIPEINFO] = [1, 6];
/** struct proc_vnodepathinfo starts with the current directory: a vnode_info, then its path. */
const [VNODE_INFO_BYTES, MAXPATHLEN] = [152, 1024];
const [CTL_KERN, KERN_PROC, KERN_PROC_PID, KERN_PROCARGS2] = [1, 14, 1, 49];
const ARG_MAX = 1024 * 1024;
const MAX_CHILDREN = 4096;

function kernelQueue(fd: number): KernelQueue {
  const timeout = new BigInt64Array(2);
  const orErrno = (result: number): number => (result < 0 ? -errno() : result);
  return {
    submit: (change) => orErrno(libc.kevent(fd, change, 1, null, 0, null)),
    collect(events: Buffer, timeoutMs: number): number {
      timeout[0] = BigInt(Math.floor(timeoutMs / 1000));
      timeout[1] = BigInt((timeoutMs % 1000) * 1e6);
      return orErrno(libc.kevent(fd, null, 0, events, events.length / KEVENT_BYTES, timeoutMs < 0 ? null : timeout));
    },
  };
}

/** The part of `buffer` that the answer took, which is none if there is no answer. */
function askKernel(name: number[], buffer: Buffer): Buffer {
  const length = BigUint64Array.of(BigInt(buffer.length));
  const result = libc.sysctl(Int32Array.of(CTL_KERN, ...name), name.length + 1, buffer, length, null, 0);
  return buffer.subarray(0, result < 0 ? 0 : Number(length[0]));
}

function summaryOf(pid: number): ProcessSummary | undefined {
  return parseProcessInfo(askKernel([KERN_PROC, KERN_PROC_PID, pid], Buffer.alloc(PROCESS_INFO_BYTES)));
}

/** Names the file or pipe behind another process's descriptor. */
function streamOf(pid: number, fd: number): string | undefined {
  // Both answers are a proc_fileinfo and a vinfo_stat, and then more. A pipe has no inode there, but a handle.
  const [DEVICE, INODE, PIPE_HANDLE, ROOM] = [24, 32, 160, 256];
  const info = Buffer.alloc(ROOM);
  if (libc.proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEINFO, info, ROOM) > 0)
    return `${info.readUInt32LE(DEVICE)}:${info.readBigUInt64LE(INODE)}`;
  if (libc.proc_pidfdinfo(pid, fd, PROC_PIDFDPIPEINFO, info, ROOM) > 0) return `${info.readBigUInt64LE(PIPE_HANDLE)}`;
  return undefined;
}

let argumentBuffer: Buffer | undefined;

export const darwin: Platform = {
  constants: {
    O_NONBLOCK: 0x4,
    O_NOCTTY: 0x20000,
    O_CLOEXEC: 0x1000000,
    FIONREAD: 0x4004667f,
    TIOCGWINSZ: 0x40087468,
    TIOCSWINSZ: 0x80087467,
    F_DUPFD_CLOEXEC: 67,
    SOL_SOCKET,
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
  sizeSocketBuffers(socket: number): void {
    // Bytes are held to the sender's limit, and descriptors to the receiver's too.
    for (const option of [SO_SNDBUF, SO_RCVBUF])
      check(libc.setsockopt(socket, SOL_SOCKET, option, Int32Array.of(SOCKET_BUFFER_BYTES), 4));
  },
  createPoller: (): Poller => new Kqueue(kernelQueue(check(libc.kqueue()))),
  runtimePollerFd(): number | undefined {
    const room = libc.proc_pidinfo(process.pid, PROC_PIDLISTFDS, 0, null, 0);
    if (room <= 0) return undefined;
    const table = new Int32Array(room / 4);
    return firstKqueue(table.subarray(0, libc.proc_pidinfo(process.pid, PROC_PIDLISTFDS, 0, table, room) / 4));
  },
  pathOf(fd: number): string | undefined {
    const F_GETPATH = 50;
    const path = Buffer.from(new ArrayBuffer(MAXPATHLEN));
    return darwin.fcntl(fd, F_GETPATH, addressOf(path)) < 0 ? undefined : textAt(path, 0);
  },
  createMemoryFile(): number {
    // Shared memory objects cannot be written to or resized here, so it is a file that is removed at once.
    const path = `${process.env.TMPDIR || "/tmp"}/girih-${crypto.randomUUID()}`;
    const fd = fs().openSync(path, "wx+", 0o600);
    fs().unlinkSync(path);
    return fd;
  },
  createSharedMemory(): number {
    const { O_RDWR, O_CREAT, O_EXCL } = fs().constants;
    // A name may have 31 characters.
    const name = cString(`/girih-${crypto.randomUUID().slice(-17)}`);
    const fd = check(libc.shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0o600, 0, 0, 0, 0, 0, 0o600));
    if (libc.shm_unlink(name) === 0) return fd;
    const failure = new SystemError(errno());
    libc.close(fd);
    throw failure;
  },
  discardPages(address: number, bytes: number): void {
    const MADV_FREE = 5;
    libc.madvise(address, bytes, MADV_FREE);
  },
  askForPromptWaking(): void {
    // The scheduler here favours a thread that mostly sleeps without being asked.
  },
  watchProcess(pid: number): number | undefined {
    const fd = libc.kqueue();
    if (fd < 0) return undefined;
    const watch = (filterFlags: number): boolean =>
      kernelQueue(fd).submit(encodeEvent({ ident: pid, filter: EVFILT_PROC, flags: EV_ADD, filterFlags })) === 0;
    // Only a process's parent, or one that may kill it, can ask for its status.
    if (watch(NOTE_EXIT + NOTE_EXITSTATUS) || watch(NOTE_EXIT)) return fd;
    libc.close(fd);
    return undefined;
  },
  exitStatusOf(watch: number): number | undefined {
    const event = Buffer.alloc(KEVENT_BYTES);
    if (kernelQueue(watch).collect(event, 0) !== 1) return undefined;
    const { filterFlags, data } = decodeEvent(event);
    return filterFlags & NOTE_EXITSTATUS ? data : undefined;
  },
  adoptOrphans(): void {
    // Orphans go to launchd here, and `exitStatusOf` tells how they end.
  },
  isRunning: (pid: number): boolean => summaryOf(pid)?.isZombie === false,
  nameOf: (pid: number): string | undefined => summaryOf(pid)?.name,
  directoryOf(pid: number): string | undefined {
    const info = Buffer.alloc(2 * (VNODE_INFO_BYTES + MAXPATHLEN));
    if (libc.proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, info, info.length) <= 0) return undefined;
    // The call succeeds with an empty path if the kernel cannot name the directory.
    return textAt(info, VNODE_INFO_BYTES) || undefined;
  },
  sharesStreams(one: number, other: number): boolean {
    return [0, 1].some((fd) => {
      const stream = streamOf(one, fd);
      return stream !== undefined && stream === streamOf(other, fd);
    });
  },
  isPipe(pid: number, fd: number): boolean {
    // Pairs of descriptor and type, the lowest first.
    const table = new Int32Array(2 * (fd + 1));
    const bytes = libc.proc_pidinfo(pid, PROC_PIDLISTFDS, 0, table, table.byteLength);
    const [PROX_FDTYPE_SOCKET, PROX_FDTYPE_PIPE] = [2, 6];
    const type = bytes === table.byteLength && table.at(-2) === fd ? table.at(-1) : undefined;
    return type === PROX_FDTYPE_PIPE || type === PROX_FDTYPE_SOCKET;
  },
  controlsJobs: (pid: number): boolean => ((summaryOf(pid)?.ignoredSignals ?? 0) & SIGTTOU_BIT) !== 0,
  childrenOf(pid: number): number[] {
    const pids = new Int32Array(MAX_CHILDREN);
    return [...pids.subarray(0, Math.max(0, libc.proc_listchildpids(pid, pids, pids.byteLength)))];
  },
  variablesOf(pid: number): string[] {
    argumentBuffer ??= Buffer.allocUnsafe(ARG_MAX);
    return parseVariables(askKernel([KERN_PROCARGS2, pid], argumentBuffer));
  },
  argumentsOf(pid: number): string[] | undefined {
    argumentBuffer ??= Buffer.allocUnsafe(ARG_MAX);
    return parseArguments(askKernel([KERN_PROCARGS2, pid], argumentBuffer));
  },
};
