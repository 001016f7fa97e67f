import { readFileSync } from "node:fs";
import { system } from "../os/ffi/system.ts";
import { lockPath } from "../os/ipc/name-lock.ts";
import { socketFolders, socketNames } from "../storage/paths.ts";

const SERVER_ROLES: readonly (string | undefined)[] = ["--server", "--resume"];

function readPid(path: string): number {
  try {
    return Number(readFileSync(path, "utf8"));
  } catch {
    return 0;
  }
}

/** The pid of a session's server, read from its lock file. Between servers that holds a stale pid, so the process is checked. */
export function findServerPid(name: string): number | undefined {
  const pids = socketFolders().map((folder) => readPid(lockPath(folder, name)));
  return pids.find((pid) => pid > 0 && SERVER_ROLES.includes(system.argumentsOf(pid)?.[1]));
}

/** Whether another session's lock names the same server, which may be one that has just died. */
export function sharesServer(name: string): boolean {
  const others = socketNames().filter((other) => other !== name);
  return socketFolders().some((folder) => {
    const pid = readPid(lockPath(folder, name));
    return pid > 0 && others.some((other) => readPid(lockPath(folder, other)) === pid);
  });
}
