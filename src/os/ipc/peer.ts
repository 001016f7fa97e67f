import { bind } from "../ffi/libc.ts";

/** SO_PEERCRED gives a pid and then the user, and macOS's LOCAL_PEERCRED a version and then the user. */
const [LEVEL, OPTION, BYTES] = process.platform === "darwin" ? [0, 1, 76] : [1, 17, 12];

const libc = bind({ getsockopt: { args: ["i32", "i32", "i32", "ptr", "ptr"], returns: "i32" } });

/** The id of the user at the other end of a socket, or -1 if the system does not say. */
export function peerUserOf(fd: number): number {
  const credentials = new Uint32Array(BYTES / 4);
  return libc.getsockopt(fd, LEVEL, OPTION, credentials, Uint32Array.of(BYTES)) === 0 ? credentials[1]! : -1;
}
