import { type Pointer, read } from "bun:ffi";
import { bind, cString, readCString } from "../ffi/libc.ts";

/** The login shell in the user's account. */
export function accountShell(): string | undefined {
  const { getpwuid } = bind({ getpwuid: { args: ["u32"], returns: "ptr" } });
  const entry = getpwuid(process.getuid!());
  const SHELL_AT = process.platform === "darwin" ? 56 : 40;
  return entry ? readCString(read.ptr(entry, SHELL_AT) as Pointer) : undefined;
}

export function userIdOf(name: string): number | undefined {
  const entry = bind({ getpwnam: { args: ["ptr"], returns: "ptr" } }).getpwnam(cString(name));
  const UID_AT = 16;
  return entry ? read.u32(entry, UID_AT) : undefined;
}
