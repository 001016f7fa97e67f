// Reads what the macOS kernel says of processes. The layouts are the same on both processors.

import { decodeOs } from "../../base/os-string.ts";

/** The text that starts at `at`, up to a NUL or the end of the bytes. */
export function textAt(bytes: Buffer, at: number): string {
  const end = bytes.indexOf(0, at);
  return decodeOs(bytes.subarray(at, end < 0 ? bytes.length : end));
}

/** KERN_PROCARGS2 gives the count, the executable's path padded to 8 bytes, the arguments, and the environment. */
function parseProcessBlock(block: Buffer): { words: string[]; end: number } {
  const [COUNT_BYTES, ALIGNMENT] = [4, 8];
  const pathEnd = block.indexOf(0, COUNT_BYTES);
  if (pathEnd < 0) return { words: [], end: block.length };
  const count = block.readInt32LE(0);
  const words: string[] = [];
  // Skipping every NUL in place of the padding would lose an empty first argument, and take a variable for the last.
  let at = COUNT_BYTES + Math.ceil((pathEnd + 1 - COUNT_BYTES) / ALIGNMENT) * ALIGNMENT;
  while (words.length < count && at < block.length) {
    words.push(textAt(block, at));
    at = block.indexOf(0, at) + 1 || block.length;
  }
  return { words, end: at };
}

export function parseArguments(block: Buffer): string[] | undefined {
  const { words } = parseProcessBlock(block);
  return words.length > 0 ? words : undefined;
}

/** The variables follow the arguments, up to an empty word. */
export function parseVariables(block: Buffer): string[] {
  const variables: string[] = [];
  for (let at = parseProcessBlock(block).end; block[at]; at = block.indexOf(0, at) + 1 || block.length)
    variables.push(textAt(block, at));
  return variables;
}

/** Of struct kinfo_proc, which any user may read. */
export const PROCESS_INFO_BYTES = 648;

export interface ProcessSummary {
  /** The first 16 bytes of the executable's name. */
  name: string;
  isZombie: boolean;
  /** Signal N is bit N - 1. */
  ignoredSignals: number;
}

/** KERN_PROC_PID gives no bytes for a process that does not exist. */
export function parseProcessInfo(info: Buffer): ProcessSummary | undefined {
  const [P_STAT, P_SIGIGNORE, P_COMM, SZOMB] = [36, 232, 243, 5];
  if (info.length < PROCESS_INFO_BYTES) return undefined;
  return {
    name: textAt(info, P_COMM),
    isZombie: info[P_STAT] === SZOMB,
    ignoredSignals: info.readUInt32LE(P_SIGIGNORE),
  };
}

/** PROC_PIDLISTFDS gives pairs of a descriptor and its type, the lowest first. */
export function firstKqueue(table: Int32Array): number | undefined {
  const PROX_FDTYPE_KQUEUE = 5;
  for (let at = 0; at < table.length; at += 2) if (table[at + 1] === PROX_FDTYPE_KQUEUE) return table[at];
  return undefined;
}
