import { readdirSync, readFileSync } from "node:fs";
import { eventually } from "./eventually.ts";

export type ProcessInfo = { pid: number; command: string };

/** The living processes that have `tag` (NAME=VALUE) in their environment, however far they have detached. */
export function taggedProcesses(tag: string): ProcessInfo[] {
  return process.platform === "linux" ? findInProc(tag) : findWithPs(tag);
}

/** Repeats until none is left, because a process may start another while it is being killed. */
export async function killTagged(tag: string): Promise<void> {
  await eventually(() => {
    const found = taggedProcesses(tag);
    signalEach(found, "SIGKILL");
    return found.length === 0;
  });
}

export function signalEach(processes: readonly ProcessInfo[], signal: NodeJS.Signals): void {
  for (const { pid } of processes) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended by itself.
    }
  }
}

/** The threads in which a server runs outside plugins. Only Linux can tell. */
export function countPluginThreads(pid: number): number {
  return readdirSync(`/proc/${pid}/task`).filter((id) => {
    try {
      return readFileSync(`/proc/${pid}/task/${id}/comm`, "utf8") === "Worker\n";
    } catch {
      // The runtime's own threads come and go.
      return false;
    }
  }).length;
}

function findInProc(tag: string): ProcessInfo[] {
  const fields = (pid: string, file: string): string[] => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        if (!fields(pid, "environ").includes(tag)) return [];
        return [{ pid: Number(pid), command: fields(pid, "cmdline").join(" ").trim() }];
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
}

function findWithPs(tag: string): ProcessInfo[] {
  const ps = (...args: string[]): string => Bun.spawnSync(["ps", "-ww", ...args]).stdout.toString();
  return ps("-AE", "-o", "pid=,command=")
    .split("\n")
    .filter((line) => line.split(" ").includes(tag))
    .map((line) => Number.parseInt(line, 10))
    .map((pid) => ({ pid, command: ps("-o", "command=", "-p", String(pid)).trim() }));
}
