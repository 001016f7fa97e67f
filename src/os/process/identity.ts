// What a process passes on to its children and a launcher cannot set: two processes may share a server only if it is equal.

import { readFileSync, readlinkSync, statSync } from "node:fs";
import { bind } from "../ffi/libc.ts";

const libc = bind({ getpriority: { args: ["i32", "u32"], returns: "i32" } });

const STATUS_FIELDS = /^(Uid|Gid|Groups|Cap\w+|NoNewPrivs|Seccomp\w*|Cpus_allowed|Mems_allowed):.*/gm;
const NAMESPACES = ["cgroup", "ipc", "mnt", "net", "pid", "pid_for_children", "time_for_children", "user", "uts"];
const SYS_IOPRIO_GET = process.arch === "x64" ? 252 : 31;
const IOPRIO_WHO_PROCESS = 1;
const SCHED_RESET_ON_FORK = 0x40000000;
/** Desktops give each application an OOM adjustment of 100 to 300, which is no reason to keep their sessions apart. */
const OOM_STEP = 500;

/** Empty for a file that this kernel does not have, or that may not be read. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

function procFile(pid: number | string, name: string): string {
  return orEmpty(() => readFileSync(`/proc/${pid}/${name}`, "latin1"));
}

function seccompOf(status: string): string | undefined {
  return status.match(/^Seccomp\w*:.*/gm)?.join();
}

/**
 * A seccomp filter cannot be read, so it is known by the oldest ancestor that has as many. Filters that the first
 * process has too are the whole container's.
 */
function seccompOrigin(status: string): string {
  const own = seccompOf(status);
  if (!/^Seccomp:\s*2/m.test(status) || seccompOf(procFile(1, "status")) === own) return "";
  let origin = `${process.pid}`;
  for (let parent = `${process.ppid}`; parent !== "0"; ) {
    const parents = procFile(parent, "status");
    if (seccompOf(parents) !== own) break;
    origin = parent;
    parent = parents.match(/^PPid:\s*(\d+)/m)?.[1] ?? "0";
  }
  return origin;
}

function linuxIdentity(): unknown[] {
  const linux = bind({
    syscall: { args: ["i64", "i64", "i64"], returns: "i32" },
    sched_getscheduler: { args: ["i32"], returns: "i32" },
  });
  const status = procFile("self", "status");
  return [
    status.match(STATUS_FIELDS),
    seccompOrigin(status),
    NAMESPACES.map((name) => orEmpty(() => readlinkSync(`/proc/self/ns/${name}`))),
    // The label of SELinux or AppArmor.
    procFile("self", "attr/current"),
    procFile("self", "personality"),
    Math.trunc(Number(procFile("self", "oom_score_adj")) / OOM_STEP),
    linux.syscall(SYS_IOPRIO_GET, IOPRIO_WHO_PROCESS, 0),
    linux.sched_getscheduler(0) & ~SCHED_RESET_ON_FORK,
  ];
}

/** The user, groups, root folder and priority. On Linux also the namespaces, capabilities, filters and scheduling. */
export function processIdentity(): string {
  const { dev, ino } = statSync("/");
  const more = process.platform === "linux" ? linuxIdentity() : process.getgroups?.();
  return JSON.stringify([dev, ino, libc.getpriority(0, 0), process.geteuid?.(), process.getegid?.(), more]);
}

/**
 * A Landlock sandbox shows in no file, but it keeps a process from inspecting any other that is outside it. So two
 * processes that can each inspect the other are in the same sandbox, or in none.
 */
export function canInspect(pid: number): boolean {
  return process.platform !== "linux" || orEmpty(() => readlinkSync(`/proc/${pid}/exe`)) !== "";
}
