// Linux gives a signal key its effect under a lock that a program holds while it prints. One that never stops printing
// takes the lock back each time, until the kernel forces a handover some 4 to 8 ms later.

import { close } from "./descriptor.ts";
import { bind } from "./libc.ts";
import { openProgramSide } from "./pty.ts";

const libc = process.platform === "linux" ? bind({ tcflow: { args: ["i32", "i32"], returns: "i32" } }) : undefined;

const [TCOOFF, TCOON] = [0, 1];
/** Ctrl c, Ctrl z and Ctrl \. */
const SIGNAL_KEYS = [0x03, 0x1a, 0x1c];
/** Enough for the kernel to get to the key, and too short to hold anything else up. */
const STOP_MS = 0.15;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));

export function isSignalKey(bytes: Uint8Array): boolean {
  return bytes.length === 1 && SIGNAL_KEYS.includes(bytes[0]!);
}

/** Keeps a PTY's programs from printing while `send` writes a signal key, and for a moment after. */
export function withOutputStopped(master: number, send: () => void): void {
  const programSide = libc && openProgramSide(master);
  if (!libc || programSide === undefined) {
    send();
    return;
  }
  try {
    libc.tcflow(programSide, TCOOFF);
    send();
    Atomics.wait(neverNotified, 0, 0, STOP_MS);
  } finally {
    libc.tcflow(programSide, TCOON);
    close(programSide);
  }
}

/** For a PTY whose last server may have died within that moment. A user's Ctrl s stays in force. */
export function undoOutputStop(master: number): void {
  const programSide = libc && openProgramSide(master);
  if (!libc || programSide === undefined) return;
  libc.tcflow(programSide, TCOON);
  close(programSide);
}
