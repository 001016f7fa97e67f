import { fs } from "./fs.ts";
import { EAGER_JIT } from "./jit.ts";
import { isSameFile } from "./paths.ts";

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

export function serverEnvironment(): Record<string, string> {
  return { ...(process.env as Record<string, string>), ...EAGER_JIT };
}

/** Starts a girih process in a session of its own, with a socket as its input. */
export function spawnRole(
  role: string,
  socket: number,
  env = process.env,
  executable = ownExecutable(),
): Bun.Subprocess {
  const child = Bun.spawn([executable, role], {
    stdio: [socket, "ignore", "inherit"],
    argv0: "girih",
    cwd: "/",
    env,
    detached: true,
  });
  child.unref();
  return child;
}
