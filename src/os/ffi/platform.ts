export const READABLE = 1;
export const WRITABLE = 2;

/**
 * SIGTTOU's bit in a set of signals. An interactive shell ignores it, to take the terminal back from a job. Its
 * subshells do not.
 */
export const SIGTTOU_BIT: number = 1 << 21;

/** Level-triggered readiness of many descriptors. */
export interface Poller {
  /** Interests are `READABLE | WRITABLE`; 0 stands for not watched at all. */
  change(fd: number, from: number, to: number): void;
  /** Blocks for at most `timeoutMs` (-1: for ever) and returns how many descriptors are ready. */
  wait(timeoutMs: number): number;
  fdAt(index: number): number;
  /** A hang-up or an error counts as both readable and writable, so that the next call reports it. */
  readinessAt(index: number): number;
}

/** All that differs between the systems that girih runs on. */
export interface Platform {
  readonly constants: {
    O_NONBLOCK: number;
    O_NOCTTY: number;
    O_CLOEXEC: number;
    FIONREAD: number;
    TIOCGWINSZ: number;
    TIOCSWINSZ: number;
    F_DUPFD_CLOEXEC: number;
    SOL_SOCKET: number;
    /** The size of struct cmsghdr, which ends with its level and type. */
    CMSG_HEADER_BYTES: number;
  };
  /** `ioctl` and `fcntl` are variadic, and platforms pass such arguments differently. */
  ioctl(fd: number, request: number, data: NodeJS.TypedArray): number;
  fcntl(fd: number, command: number, value: number): number;
  /** Tells the line discipline that input is UTF-8, so that Backspace takes a whole character. */
  enableUtf8(termios: Uint8Array): void;
  socketAddress(path: string): Uint8Array;
  /** Lets a new socket hold 200 KB or so unread. Connections that a listening socket accepts take after it. */
  sizeSocketBuffers(socket: number): void;
  createPoller(): Poller;
  /** The descriptor on which the JavaScript runtime's own loop waits. Ask before `createPoller`. */
  runtimePollerFd(): number | undefined;
  /** Where a file that this process has open is now. */
  pathOf(fd: number): string | undefined;
  /** A nameless file that lasts while someone has it open, and is kept off the disk where the system can. */
  createMemoryFile(): number;
  /** Nameless memory that can be given a size once, mapped and passed on, and is never written to a file. */
  createSharedMemory(): number;
  /**
   * Lets the system take back mapped pages of such memory. If it does not, they only stay in use. macOS widens the
   * range to whole pages, which have 16 KB there.
   */
  discardPages(address: number, bytes: number): void;
  /**
   * A descriptor that becomes readable when a process ends, which need not be our child. On macOS it cannot be had once
   * the process has ended, and is lost in an exec and in a message.
   */
  watchProcess(pid: number): number | undefined;
  /**
   * The status, as `waitpid` gives it, once a descriptor of `watchProcess` is readable. Linux tells it from 6.15, and only
   * when the process has been reaped.
   */
  exitStatusOf(watch: number): number | undefined;
  /** Makes this process the parent of any descendant whose own parent dies. Only Linux can. */
  adoptOrphans(): void;
  /** Asks the scheduler for a shorter wake-up latency, though no more CPU time. New processes do not inherit that. */
  askForPromptWaking(): void;
  /** Whether a process exists and is no zombie. It may be another user's. */
  isRunning(pid: number): boolean;
  /** In nanoseconds, where that is much cheaper to ask than its arguments. While it stands still, so do they. */
  processorTimeOf?(pid: number): number | undefined;
  /** The start of its executable's name, which can often be read when its arguments cannot. */
  nameOf(pid: number): string | undefined;
  directoryOf(pid: number): string | undefined;
  /** Whether two processes have the same standard input, or the same standard output. */
  sharesStreams(one: number, other: number): boolean;
  /** Whether a process's descriptor is a pipe or a socket. */
  isPipe(pid: number, fd: number): boolean;
  /** Whether it is an interactive shell. */
  controlsJobs(pid: number): boolean;
  childrenOf(pid: number): number[];
  /** Undefined does not mean that it has ended: macOS, and Linux with `hidepid`, withhold those of other users. */
  argumentsOf(pid: number): string[] | undefined;
  /** The `NAME=value` words that it was started with, as far as they can be read. */
  variablesOf(pid: number): string[];
}
