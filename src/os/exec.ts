import { close, duplicate, redirect } from "./descriptor.ts";
import { bind, cString, errno, SystemError, stringTable } from "./libc.ts";

const libc = bind({ execve: { args: ["ptr", "ptr", "ptr"], returns: "i32" } });

const STDIN = 0;

/** Runs another program in this process, with `input` as its standard input. If that fails, it throws and changes nothing. */
export function replaceProcess(
  file: string,
  argv: readonly string[],
  env: Readonly<Record<string, string>>,
  input: number,
): never {
  const before = duplicate(STDIN);
  redirect(STDIN, input);
  libc.execve(
    cString(file),
    stringTable(argv),
    stringTable(Object.entries(env).map(([name, value]) => `${name}=${value}`)),
  );
  const failure = new SystemError(errno());
  redirect(STDIN, before);
  close(before);
  throw failure;
}
