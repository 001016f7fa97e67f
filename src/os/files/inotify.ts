import { bind, check, cString } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { readSome } from "../ipc/descriptor.ts";

export const IN = {
  MODIFY: 0x2,
  ATTRIB: 0x4,
  CLOSE_WRITE: 0x8,
  OPEN: 0x20,
  /** Moved from, moved to, created and deleted. */
  ENTRY_MOVES: 0x3c0,
  /** Deleted and moved. */
  SELF_MOVES: 0xc00,
  Q_OVERFLOW: 0x4000,
  IGNORED: 0x8000,
  DONT_FOLLOW: 0x200_0000,
  MASK_ADD: 0x2000_0000,
  ISDIR: 0x4000_0000,
} as const;

const EVENT_BYTES = 16;
/** The longest event has a name of 255 bytes and its NUL. */
const MIN_READ_BYTES = EVENT_BYTES + 256;
/** Most names are short. */
const USUAL_EVENT_BYTES = EVENT_BYTES + 32;

const FUNCTIONS = {
  inotify_init1: { args: ["i32"], returns: "i32" },
  inotify_add_watch: { args: ["i32", "ptr", "u32"], returns: "i32" },
  inotify_rm_watch: { args: ["i32", "i32"], returns: "i32" },
} as const;

let bound: ReturnType<typeof bind<typeof FUNCTIONS>> | undefined;

/** Only Linux has these, so they are bound on first use. */
function libc(): NonNullable<typeof bound> {
  bound ??= bind(FUNCTIONS);
  return bound;
}

export interface InotifyEvent {
  watch: number;
  mask: number;
  /** Undefined if the event is about the watched path itself. */
  entry: string | undefined;
}

export function createInotify(): number {
  return check(libc().inotify_init1(system.constants.O_NONBLOCK | system.constants.O_CLOEXEC));
}

/** Returns the watch's number, or -1 with `errno` set. */
export function addWatch(fd: number, path: string, mask: number): number {
  return libc().inotify_add_watch(fd, cString(path), mask);
}

/** The system has removed it already if its path has gone. */
export function removeWatch(fd: number, watch: number): void {
  libc().inotify_rm_watch(fd, watch);
}

/** Reads about `count` events at most. */
export function* readEvents(fd: number, count: number): Generator<InotifyEvent> {
  const events = Buffer.allocUnsafe(Math.max(count * USUAL_EVENT_BYTES, MIN_READ_BYTES));
  for (let at = 0, end = readSome(fd, events); at < end; ) {
    const [watch, mask] = [events.readInt32LE(at), events.readUInt32LE(at + 4)];
    const start = at + EVENT_BYTES;
    at = start + events.readUInt32LE(at + 12);
    yield { watch, mask, entry: at === start ? undefined : events.toString("utf8", start, events.indexOf(0, start)) };
  }
}
