import { decodeOs } from "../../base/os-string.ts";
import { fs } from "../files/fs.ts";
import { addressOf, bind, check, cString, Errno, errno } from "./libc.ts";
import { type Platform, type Poller, READABLE, SIGTTOU_BIT, WRITABLE } from "./platform.ts";

const libc = bind({
  ioctl: { args: ["i32", "u64", "ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
  kill: { args: ["i32", "i32"], returns: "i32" },
  readlink: { args: ["ptr", "ptr", "u32"], returns: "i32" },
  clock_gettime: { args: ["i32", "ptr"], returns: "i32" },
  madvise: { args: ["u64", "u64", "i32"], returns: "i32" },
  syscall: { args: ["i64", "i64", "i64", "i64", "i64"], returns: "i32" },
  epoll_create1: { args: ["i32"], returns: "i32" },
  epoll_ctl: { args: ["i32", "i32", "i32", "ptr"], returns: "i32" },
  epoll_wait: { args: ["i32", "ptr", "i32", "i32"], returns: "i32" },
});

const O_CLOEXEC = 0o2000000;
const MFD_CLOEXEC = 1;
/** The C library has had a function for it only since glibc 2.27. */
const SYS_MEMFD_CREATE = process.arch === "x64" ? 319 : 279;
const MEMORY_FILE_NAME = cString("girih");
/** The C library has had a function for it only since glibc 2.36. */
const SYS_PIDFD_OPEN = 434;
const AF_UNIX = 1;
const IUTF8 = 0o40000;
const [EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD] = [1, 2, 3];
const [EPOLLIN, EPOLLOUT, EPOLLERR, EPOLLHUP] = [1, 4, 8, 16];
const POLLER_LINK = "anon_inode:[eventpoll]";
/** Bounds the search for Bun's poller, which took the first free descriptor. */
const MOST_INHERITED_FDS = 65_536;
const EVENTS_PER_WAIT = 64;
// struct epoll_event is packed on x86-64 only.
const [EVENT_WORDS, DATA_WORD] = process.arch === "x64" ? [3, 1] : [4, 2];

/** Its seconds and nanoseconds are 64 bits each, and fit in the lower halves. */
const timespec = new Uint32Array(4);

class Epoll implements Poller {
  private readonly fd = check(libc.epoll_create1(O_CLOEXEC));
  private readonly request = new Int32Array(EVENT_WORDS);
  private readonly ready = new Int32Array(EVENT_WORDS * EVENTS_PER_WAIT);

  change(fd: number, from: number, to: number): void {
    this.request[0] = (to & READABLE ? EPOLLIN : 0) | (to & WRITABLE ? EPOLLOUT : 0);
    this.request[DATA_WORD] = fd;
    const operation = from === 0 ? EPOLL_CTL_ADD : to === 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD;
    check(libc.epoll_ctl(this.fd, operation, fd, this.request));
  }

  wait(timeoutMs: number): number {
    const count = libc.epoll_wait(this.fd, this.ready, EVENTS_PER_WAIT, timeoutMs);
    return count < 0 && errno() === Errno.EINTR ? 0 : check(count);
  }

  fdAt(index: number): number {
    return this.ready[index * EVENT_WORDS + DATA_WORD]!;
  }

  readinessAt(index: number): number {
    const events = this.ready[index * EVENT_WORDS]!;
    if (events & (EPOLLERR | EPOLLHUP)) return READABLE | WRITABLE;
    return (events & EPOLLIN ? READABLE : 0) | (events & EPOLLOUT ? WRITABLE : 0);
  }
}

/** A process can end, or belong to someone else, at any moment. */
function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** From Linux 6.12 a task may choose its time slice, and one with a short slice preempts the others when it wakes. */
function askForPromptWaking(): void {
  const [SYS_SCHED_SETATTR, SYS_SCHED_GETATTR] = process.arch === "x64" ? [314, 315] : [274, 275];
  const [POLICY, FLAGS, NICE, SLICE, WORDS] = [1, 2, 4, 6, 12];
  const [SCHED_OTHER, SCHED_FLAG_RESET_ON_FORK, SHORTEST_SLICE_NS] = [0, 1, 100_000];
  const attributes = new Int32Array(WORDS);
  if (libc.syscall(SYS_SCHED_GETATTR, 0, addressOf(attributes), attributes.byteLength, 0) < 0) return;
  // The reset would also take from the shells a policy or a raised priority that the user chose.
  if (attributes[POLICY] !== SCHED_OTHER || attributes[NICE]! < 0) return;
  attributes[FLAGS] = SCHED_FLAG_RESET_ON_FORK;
  attributes[SLICE] = SHORTEST_SLICE_NS;
  libc.syscall(SYS_SCHED_SETATTR, 0, addressOf(attributes), 0, 0);
}

export const linux: Platform = {
  constants: {
    O_NONBLOCK: 0o4000,
    O_NOCTTY: 0o400,
    O_CLOEXEC,
    FIONREAD: 0x541b,
    TIOCGWINSZ: 0x5413,
    TIOCSWINSZ: 0x5414,
    F_DUPFD_CLOEXEC: 1030,
    SOL_SOCKET: 1,
    CMSG_HEADER_BYTES: 16,
  },
  ioctl: libc.ioctl,
  fcntl: libc.fcntl,
  enableUtf8(termios: Uint8Array): void {
    new Uint32Array(termios.buffer, termios.byteOffset, 1)[0]! |= IUTF8;
  },
  socketAddress(path: string): Uint8Array {
    return Buffer.concat([Uint8Array.of(AF_UNIX, 0), Buffer.from(`${path}\0`)]);
  },
  sizeSocketBuffers(): void {
    // Linux's default buffers are large enough.
  },
  createPoller: (): Poller => new Epoll(),
  runtimePollerFd(): number | undefined {
    const [F_GETFD, FD_CLOEXEC] = [1, 1];
    const target = Buffer.alloc(POLLER_LINK.length + 1);
    for (let fd = 0; fd < MOST_INHERITED_FDS; fd++) {
      // One that is not close-on-exec was inherited, and is not the runtime's.
      if (libc.fcntl(fd, F_GETFD, 0) !== FD_CLOEXEC) continue;
      const length = libc.readlink(cString(`/proc/self/fd/${fd}`), target, target.length);
      if (length > 0 && target.toString("latin1", 0, length) === POLLER_LINK) return fd;
    }
    return undefined;
  },
  pathOf: (fd: number): string | undefined => ifReadable(() => fs().readlinkSync(`/proc/self/fd/${fd}`)),
  createMemoryFile: (): number => check(libc.syscall(SYS_MEMFD_CREATE, addressOf(MEMORY_FILE_NAME), MFD_CLOEXEC, 0, 0)),
  createSharedMemory: (): number => linux.createMemoryFile(),
  discardPages(address: number, bytes: number): void {
    const MADV_REMOVE = 9;
    libc.madvise(address, bytes, MADV_REMOVE);
  },
  watchProcess(pid: number): number | undefined {
    const fd = libc.syscall(SYS_PIDFD_OPEN, pid, 0, 0, 0);
    return fd < 0 ? undefined : fd;
  },
  exitStatusOf(watch: number): number | undefined {
    // The first word of struct pidfd_info asks for fields, and then says which have been filled in.
    const [PIDFD_GET_INFO, PIDFD_INFO_EXIT, EXIT_CODE, WORDS] = [0xc040ff0b, 8, 15, 16];
    const info = new Int32Array(WORDS);
    info[0] = PIDFD_INFO_EXIT;
    return libc.ioctl(watch, PIDFD_GET_INFO, info) === 0 && info[0] & PIDFD_INFO_EXIT ? info[EXIT_CODE] : undefined;
  },
  adoptOrphans(): void {
    const [SYS_PRCTL, PR_SET_CHILD_SUBREAPER] = [process.arch === "x64" ? 157 : 167, 36];
    // Emulators such as qemu-user refuse PR_SET_CHILD_SUBREAPER. Exit statuses may then be unknown after a crash, and
    // are reported so.
    libc.syscall(SYS_PRCTL, PR_SET_CHILD_SUBREAPER, 1, 0, 0);
  },
  askForPromptWaking,
  isRunning(pid: number): boolean {
    // The state follows the name, which is in brackets and may contain any character.
    const stat = ifReadable(() => fs().readFileSync(`/proc/${pid}/stat`, "latin1"));
    if (stat) return !"ZX".includes(stat[stat.lastIndexOf(")") + 2]!);
    return libc.kill(pid, 0) === 0 || errno() === Errno.EPERM;
  },
  processorTimeOf(pid: number): number | undefined {
    // The id that clock_getcpuclockid gives, without its system call.
    const CPUCLOCK_SCHED = 2;
    if (libc.clock_gettime((~pid << 3) | CPUCLOCK_SCHED, timespec) < 0) return undefined;
    return timespec[0]! * 1e9 + timespec[2]!;
  },
  nameOf: (pid: number): string | undefined =>
    ifReadable(() => fs().readFileSync(`/proc/${pid}/comm`, "utf8").slice(0, -1)),
  directoryOf: (pid: number): string | undefined =>
    ifReadable(() => decodeOs(fs().readlinkSync(`/proc/${pid}/cwd`, "buffer"))),
  sharesStreams(one: number, other: number): boolean {
    const same = (fd: number): boolean =>
      fs().readlinkSync(`/proc/${one}/fd/${fd}`) === fs().readlinkSync(`/proc/${other}/fd/${fd}`);
    return ifReadable(() => same(0) || same(1)) ?? false;
  },
  isPipe: (pid: number, fd: number): boolean =>
    /^(?:pipe|socket):/.test(ifReadable(() => fs().readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ""),
  controlsJobs(pid: number): boolean {
    const status = ifReadable(() => fs().readFileSync(`/proc/${pid}/status`, "latin1"));
    return (Number.parseInt(status?.match(/^SigIgn:.*(\w{8})$/m)?.[1] ?? "0", 16) & SIGTTOU_BIT) !== 0;
  },
  childrenOf(pid: number): number[] {
    const list = ifReadable(() => fs().readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
    return list?.split(" ").filter(Boolean).map(Number) ?? [];
  },
  variablesOf: (pid: number): string[] =>
    ifReadable(() => decodeOs(fs().readFileSync(`/proc/${pid}/environ`)).split("\0")) ?? [],
  argumentsOf(pid: number): string[] | undefined {
    const text = ifReadable(() => decodeOs(fs().readFileSync(`/proc/${pid}/cmdline`)));
    return text ? text.replace(/\0$/, "").split("\0") : undefined;
  },
};
