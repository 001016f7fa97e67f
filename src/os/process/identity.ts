// What a process passes on to its children and a launcher cannot set: two processes may share a server only if it is equal.

import { readFileSync, readlinkSync, statSync } from "node:fs";
import { bind } from "../ffi/libc.ts";

const libc = bind({ getpriority: { args: ["i32", "u32"], returns: "i32" } });

const STATUS_FIELDS = /^(Uid|Gid|Groups|Cap\w+|NoNewPrivs|Seccomp\w*|Cpus_allowed|Mems_allowed):.*/gm;
const NAMESPACES = ["cgroup", "ipc", "mnt", "net", "pid", "pid_for_children", "time_for_children", "user", "uts"];

/** Empty for a file that this kernel does not have. */
function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

function linuxIdentity(): string[] {
  return [
    ...(readFileSync("/proc/self/status", "latin1").match(STATUS_FIELDS) ?? []),
    ...NAMESPACES.map((name) => orEmpty(() => readlinkSync(`/proc/self/ns/${name}`))),
    // The label of SELinux or AppArmor.
    orEmpty(() => readFileSync("/proc/self/attr/current", "latin1")),
  ];
}

/** The user, groups, root folder and priority. On Linux also the namespaces, capabilities, filters and processors. */
export function processIdentity(): string {
  const { dev, ino } = statSync("/");
  const credentials = process.platform === "linux" ? linuxIdentity() : [process.geteuid?.(), process.getgroups?.()];
  return JSON.stringify([dev, ino, libc.getpriority(0, 0), process.getegid?.(), credentials]);
}
