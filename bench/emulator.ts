/**
 * Measures the emulator alone, in megabytes for each second of CPU time.
 *
 *   bun bench/emulator.ts FILE...
 *
 * Each file is recorded terminal output. It is replayed in a process of its own, so that the first pass pays for
 * the JIT as a new server would, and in reads of the size that a PTY gives.
 */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { TerminalCallbacks } from "../src/vt/callbacks.ts";
import { Terminal } from "../src/vt/terminal.ts";

const READ_BYTES = 4095;
const COLUMNS = 198;
const ROWS = 46;
const HISTORY_LIMIT = 10_000;

const silentCallbacks: TerminalCallbacks = {
  version: "0",
  reply: () => undefined,
  bell: () => undefined,
  titleChanged: () => undefined,
  directoryChanged: () => undefined,
  copy: () => undefined,
  cellPixels: () => undefined,
  knownColor: () => undefined,
};

function cpuMilliseconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function measure(path: string): string {
  const bytes = readFileSync(path);
  const terminal = new Terminal({
    columns: COLUMNS,
    rows: ROWS,
    historyLimit: HISTORY_LIMIT,
    callbacks: silentCallbacks,
  });
  const replay = (): void => {
    for (let at = 0; at < bytes.length; at += READ_BYTES) {
      terminal.write(bytes, at, Math.min(at + READ_BYTES, bytes.length));
    }
  };
  const rate = (): string => (bytes.length / 1000 / cpuMilliseconds(replay)).toFixed(0).padStart(4);
  const cold = rate();
  const warm = rate();
  const resizes = [COLUMNS / 2, COLUMNS, COLUMNS / 2, COLUMNS].map((columns) =>
    cpuMilliseconds(() => terminal.resize(columns, ROWS)).toFixed(1),
  );
  return `${basename(path).padEnd(16)} cold ${cold} MB/s   warm ${warm} MB/s   resizes ${resizes.join(" ")} ms`;
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: bun bench/emulator.ts FILE...");
  process.exitCode = 2;
} else if (paths.length === 1) {
  console.log(measure(paths[0]!));
} else {
  for (const path of paths) Bun.spawnSync([process.execPath, import.meta.path, path], { stdio: ["ignore", 1, 2] });
}
