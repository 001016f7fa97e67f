// Finds and meters processes through /proc, so only on Linux.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface RunningProcess {
  pid: number;
  parent: number;
  executable: string;
}

/** Any process may end between two reads. */
function unlessGone<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function readOf(pid: number, file: string): string {
  return unlessGone(() => readFileSync(`/proc/${pid}/${file}`, "latin1"), "");
}

function fieldOf(pid: number, file: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(readOf(pid, file))?.[1] ?? 0);
}

/** Finds the processes that have this environment variable. Unlike the parent pid, it also identifies daemons. */
export function processesWith(variable: string, value: string): RunningProcess[] {
  return unlessGone(() => readdirSync("/proc"), [])
    .map(Number)
    .filter((pid) => pid > 0 && readOf(pid, "environ").split("\0").includes(`${variable}=${value}`))
    .map((pid) => ({
      pid,
      parent: fieldOf(pid, "status", "PPid"),
      executable: unlessGone(() => readlinkSync(`/proc/${pid}/exe`), ""),
    }));
}

export function killAll(processes: readonly RunningProcess[]): void {
  for (const { pid } of processes) unlessGone(() => process.kill(pid, "SIGKILL"), true);
}

/** The time that the processes' living threads have had on a core, and how often they were put on one. */
export function cpuUse(pids: readonly number[]): { milliseconds: number; wakeUps: number } {
  const use = { milliseconds: 0, wakeUps: 0 };
  for (const pid of pids) {
    for (const thread of unlessGone(() => readdirSync(`/proc/${pid}/task`), [])) {
      const [nanoseconds = 0, , turns = 0] = readOf(pid, `task/${thread}/schedstat`).split(" ").map(Number);
      use.milliseconds += nanoseconds / 1e6;
      use.wakeUps += turns;
    }
  }
  return use;
}

export function bytesWritten(pid: number): number {
  return fieldOf(pid, "io", "wchar");
}

/** The device that is the process's standard input. */
export function terminalOf(pid: number): string {
  return readlinkSync(`/proc/${pid}/fd/0`);
}
