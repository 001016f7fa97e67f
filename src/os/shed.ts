import { close, readSome } from "./descriptor.ts";
import { bind, cString } from "./libc.ts";
import type { Loop, Timer } from "./loop.ts";

/** A process is quiet if it uses less than the second figure of processor time within the first. */
const [WINDOW_MS, QUIET_MS] = [100, 2];
/** Long enough for a start to be over, and short enough that a person has seldom begun to type. */
const QUIET_WINDOWS = 3;
/** The collector's and the allocator's threads go on for this long after a collection. */
const AFTERMATH_MS = 150;
const MADV_DONTNEED = 4;
const O_RDONLY_CLOEXEC = 0o2000000;
/** A file's mapping that cannot be written, then how much of it was changed while it could: the loader does so. */
const READ_ONLY_MAPPING = /^([\da-f]+)-([\da-f]+) r-[x-]p [^/\n]*(\/.*)\n(?:[A-Z].*\n)*?Anonymous: +(\d+)/gm;

interface Range {
  from: bigint;
  to: bigint;
}

/** The mappings of `file` in the text of /proc/PID/smaps that hold nothing but what is in the file. */
export function unchangedRanges(mappings: string, file: string): Range[] {
  return [...mappings.matchAll(READ_ONLY_MAPPING)]
    .filter(([, , , path, changed]) => path === file && changed === "0")
    .map(([, from, to]) => ({ from: BigInt(`0x${from}`), to: BigInt(`0x${to}`) }));
}

/**
 * Returns a function that lets go of the executable's pages, most of which served only to start the process. They stay
 * in the system's cache, from which those that are still in use come back at their next use.
 */
function prepareToUnmapCode(): () => void {
  const libc = bind({
    open: { args: ["ptr", "i32"], returns: "i32" },
    madvise: { args: ["u64", "u64", "i32"], returns: "i32" },
  });
  const fd = libc.open(cString("/proc/self/smaps"), O_RDONLY_CLOEXEC);
  const buffer = Buffer.alloc(16 * 1024);
  let mappings = "";
  for (let length = readSome(fd, buffer); length > 0; length = readSome(fd, buffer))
    mappings += buffer.toString("utf8", 0, length);
  close(fd);
  const ranges = unchangedRanges(mappings, process.execPath);
  return () => {
    for (const { from, to } of ranges) libc.madvise(from, to - from, MADV_DONTNEED);
  };
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Gives back, once, the memory that only starting needed. It waits for a lull, since it takes a few milliseconds. */
export function shedWhenSettled(loop: Loop): void {
  let used = processorMs();
  let quietWindows = 0;
  const shed = (): void => {
    if (process.platform === "linux") loop.timer(prepareToUnmapCode()).setIn(AFTERMATH_MS);
    Bun.gc(true);
  };
  const timer: Timer = loop.timer(() => {
    const before = used;
    used = processorMs();
    quietWindows = used - before < QUIET_MS ? quietWindows + 1 : 0;
    if (quietWindows === QUIET_WINDOWS) shed();
    else timer.setIn(WINDOW_MS);
  });
  timer.setIn(WINDOW_MS);
}
