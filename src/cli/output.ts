import { writeSync } from "node:fs";

const [STDOUT, STDERR] = [1, 2];

/** `process.stdout` would load the stream modules, which take as long as the rest of a command. */
export function writeAll(fd: number, data: string | Uint8Array): boolean {
  let rest = Buffer.from(data);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader has seen enough, as `grep -q` does, or the terminal has gone.
      if (code === "EPIPE" || code === "EIO" || code === "EBADF") return false;
      if (code !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
  return true;
}

/** Returns false if nobody is reading any more. */
export function streamLine(text: string): boolean {
  return writeAll(STDOUT, `${text}\n`);
}

export function printLine(text: string): void {
  streamLine(text);
}

export function printError(text: string): void {
  writeAll(STDERR, `${text}\n`);
}
