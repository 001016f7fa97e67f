import { bind, cString, errno, SystemError, stringTable } from "../ffi/libc.ts";
import { close, duplicate, redirect, setInheritable } from "../ipc/descriptor.ts";

const libc = bind({ execve: { args: ["ptr", "ptr", "ptr"], returns: "i32" } });

const STDIN = 0;

/**
 * Runs another program in this process, with `input` as its standard input and `kept` open under the same numbers.
 * If that fails, it throws and changes nothing.
 */
export function replaceProcess(
  file: string,
  argv: readonly string[],
  env: Readonly<Record<string, string | undefined>>,
  input: number,
  kept: readonly number[],
): never {
  const before = duplicate(STDIN);
  try {
    redirect(STDIN, input);
    for (const fd of kept) setInheritable(fd, true);
    libc.execve(
      cString(file),
      stringTable(argv),
      stringTable(Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))),
    );
    throw new SystemError(errno());
  } finally {
    redirect(STDIN, before);
    close(before);
    for (const fd of kept) setInheritable(fd, false);
  }
}
