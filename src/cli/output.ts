import { writeAll } from "../os/ipc/write-all.ts";

const [STDOUT, STDERR] = [1, 2];

/** Returns false if nobody is reading any more. */
export function streamLine(text: string): boolean {
  return writeAll(STDOUT, `${text}\n`);
}

export function streamBytes(bytes: Uint8Array): boolean {
  return writeAll(STDOUT, bytes);
}

export function printLine(text: string): void {
  streamLine(text);
}

export function printError(text: string): void {
  writeAll(STDERR, `${text}\n`);
}
