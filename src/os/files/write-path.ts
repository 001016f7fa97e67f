import { failed, messageOf } from "../../base/errors.ts";
import { bind, cString, errno, SystemError } from "../ffi/libc.ts";
import { writeAll } from "../ipc/write-all.ts";

const libc = bind({
  creat: { args: ["ptr", "u32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
});

/** Linux would open these afresh, which fails for a socket, and empties a file that the shell is appending to. */
const STANDARD_STREAMS: Readonly<Record<string, number>> = { "/dev/stdout": 1, "/dev/stderr": 2 };

/** Writes a file of any kind as a shell's `>` would. Loading `node:fs` would add 0.5 ms to the command. */
export function writeToPath(path: string, text: string): void {
  try {
    if (Object.hasOwn(STANDARD_STREAMS, path)) return void writeAll(STANDARD_STREAMS[path]!, text);
    const fd = libc.creat(cString(path), 0o666);
    if (fd < 0) throw new SystemError(errno());
    if (!writeAll(fd, text) || libc.close(fd) < 0) throw new SystemError(errno());
  } catch (error) {
    throw failed(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}
