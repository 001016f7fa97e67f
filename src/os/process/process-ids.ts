import { bind } from "../ffi/libc.ts";

const libc = bind({
  getpgid: { args: ["i32"], returns: "i32" },
  getsid: { args: ["i32"], returns: "i32" },
});

/** A process's group, or -1 if it has ended. */
export function groupOf(pid: number): number {
  return libc.getpgid(pid);
}

/** The leader of a process's terminal session, or -1 if it has ended. */
export function leaderOf(pid: number): number {
  return libc.getsid(pid);
}
