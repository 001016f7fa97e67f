// Finds and runs a program by a shell's rules. It may wait for any mount, so only a launcher calls it.

import { bind, cString, Errno, errno, SystemError, stringTable } from "../ffi/libc.ts";
import type { LaunchFailure } from "./launch-request.ts";

const libc = bind({
  access: { args: ["ptr", "i32"], returns: "i32" },
  execve: { args: ["ptr", "ptr", "ptr"], returns: "i32" },
  // It is variadic, but takes no third argument unless it creates a file.
  open: { args: ["ptr", "i32"], returns: "i32" },
  read: { args: ["i32", "ptr", "u32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
});

const [F_OK, X_OK, O_RDONLY, ENOEXEC] = [0, 1, 0, 8];
/** How much of a file is looked at to tell a script from a program for another machine. */
const SAMPLE_BYTES = 128;

export function exists(path: string): boolean {
  return libc.access(cString(path), F_OK) === 0;
}

function isFolder(path: string): boolean {
  return exists(`${path}/`);
}

/** The first match that may be run, or else the first that may not. An empty entry is the current directory. */
function search(name: string, searchPath: string): string | undefined {
  let forbidden: string | undefined;
  for (const folder of searchPath.split(":")) {
    const path = `${folder || "."}/${name}`;
    if (!exists(path) || isFolder(path)) continue;
    if (libc.access(cString(path), X_OK) === 0) return path;
    forbidden ??= path;
  }
  return forbidden;
}

/** A script has no NUL in its first line. */
function isScript(path: string): boolean {
  const fd = libc.open(cString(path), O_RDONLY);
  if (fd < 0) return false;
  const sample = new Uint8Array(SAMPLE_BYTES);
  const length = libc.read(fd, sample, sample.length);
  libc.close(fd);
  return length >= 0 && sample.subarray(0, length).find((byte) => byte === 0 || byte === 10) !== 0;
}

function explain(path: string, code: number): LaunchFailure {
  if (code === Errno.ENOENT)
    return exists(path) ? { status: 126, reason: "its interpreter was not found" } : { status: 127 };
  return { status: 126, reason: isFolder(path) ? "Is a directory" : new SystemError(code).message };
}

/** Replaces this process with the program, and so returns only if it cannot. `prepare` is the last step before that. */
export function runProgramHere(
  argv: readonly string[],
  env: Readonly<Record<string, string>>,
  prepare: () => void,
  isLogin: boolean = false,
): LaunchFailure {
  const [name = "", ...args] = argv;
  const path = name.includes("/") ? name : search(name, env.PATH ?? "");
  if (path === undefined) return { status: 127 };
  const variables = stringTable(Object.entries(env).map(([key, value]) => `${key}=${value}`));
  const called = isLogin ? `-${name.slice(name.lastIndexOf("/") + 1)}` : name;
  const [file, words] = [cString(path), stringTable([called, ...args])];
  prepare();
  libc.execve(file, words, variables);
  const code = errno();
  // A script with no #! line is for the shell.
  if (code === ENOEXEC && isScript(path))
    libc.execve(cString("/bin/sh"), stringTable(["/bin/sh", "--", path, ...args]), variables);
  return explain(path, code);
}
