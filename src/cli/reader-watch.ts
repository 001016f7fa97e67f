import { bind } from "../os/ffi/libc.ts";

const STDOUT = 1;
const [POLLOUT, POLLERR, POLLHUP] = [4, 8, 16];
const LOOK_MS = 100;

/** Exits when standard output is closed. A quiet stream may never write again, so waiting for EPIPE would hang a pipeline. */
export function exitWhenReaderLeaves(): void {
  const { poll } = bind({ poll: { args: ["ptr", "u64", "i32"], returns: "i32" } });
  // A `struct pollfd`: the descriptor, then the events asked for and those that hold.
  const entry = Int32Array.of(STDOUT, 0);
  const events = new Int16Array(entry.buffer, 4);
  events[0] = POLLOUT;
  setInterval(() => {
    if (poll(entry, 1, 0) > 0 && events[1]! & (POLLERR | POLLHUP)) process.exit(0);
  }, LOOK_MS).unref();
}
