import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { killAll, processesWith, type RunningProcess } from "./processes.ts";
import type { SpawnOptions } from "./pty-program.ts";

const KILLING_ROUNDS = 200;
const ROUND_MS = 10;

const open = new Set<PrivateHome>();

/** Removes every home that is still open when this process is interrupted or fails. */
export function clearHomesOnExit(): void {
  process.on("exit", () => {
    for (const home of open) home.clear();
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
}

/** A temporary folder that is the home, the socket folder and the working directory of what is run in it. */
export class PrivateHome {
  /** Not under $TMPDIR, which may be too long for a socket's path. */
  readonly path: string = mkdtempSync("/tmp/girih-bench-");
  readonly spawnOptions: SpawnOptions = {
    cwd: this.path,
    env: {
      PATH: process.env.PATH,
      HOME: this.path,
      TMPDIR: this.path,
      ZELLIJ_SOCKET_DIR: this.path,
      SHELL: "/bin/sh",
      TERM: "xterm-256color",
      COLORTERM: "truecolor",
      LANG: "C.UTF-8",
    },
  };

  constructor() {
    open.add(this);
  }

  /** Returns the file's full path. */
  write(name: string, text: string): string {
    const path = join(this.path, name);
    writeFileSync(path, text);
    return path;
  }

  /** All that was started here, and all that those have started. */
  processes(): RunningProcess[] {
    return processesWith("HOME", this.path);
  }

  /** Kills in several rounds, since a keeper starts a new server when the old one is killed. */
  endProcesses(): void {
    for (let round = 0; round < KILLING_ROUNDS; round++) {
      const left = this.processes();
      if (left.length === 0) return;
      killAll(left);
      Bun.sleepSync(ROUND_MS);
    }
  }

  clear(): void {
    this.endProcesses();
    rmSync(this.path, { recursive: true, force: true });
    open.delete(this);
  }
}
