import { bind } from "../ffi/libc.ts";
import { fs } from "../files/fs.ts";
import { isSameFile } from "../files/stats.ts";
import { type SpawnOptions, spawn } from "./spawn.ts";

/** For starting a child of this process. Linux's link involves none of the user's paths, and outlasts a reinstall. */
export const RUNNING_EXECUTABLE = process.platform === "linux" ? "/proc/self/exe" : process.execPath;

/** A path that runs this very program, even if a new version has been installed over it or it has been removed. */
export function ownExecutable(): string {
  if (process.platform !== "linux") return process.execPath;
  const running = `/proc/${process.pid}/exe`;
  return isSameFile(fs().statSync(running), fs().statSync(process.execPath, { throwIfNoEntry: false }))
    ? process.execPath
    : running;
}

/** Where this program was installed. */
export function installedExecutable(): string {
  return process.execPath.replace(/ \(deleted\)$/, "");
}

/** Version 0.1 gave its servers settings for the engine. After an upgrade, they must not pass for the user's variables. */
export function forgetEngineSettings(): void {
  for (const name of Object.keys(process.env)) if (name.startsWith("BUN_JSC_")) delete process.env[name];
}

/** The first step of a role that `spawnRole` starts: posix_spawn can do this only from glibc 2.26. */
export function leadOwnSession(): void {
  // It fails only for a process that leads one already, as after an upgrade.
  bind({ setsid: { args: [], returns: "i32" } }).setsid();
}

/** Starts a girih process, and returns its pid. The caller reaps it. */
export function spawnRole(role: string, input: SpawnOptions["input"]): number {
  return spawn(ownExecutable(), ["girih", role], { env: process.env, input });
}
