import { bind } from "./libc.ts";

const libc = bind({ waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" } });

const WNOHANG = 1;

/** The status is the exit code, 128 + N for signal N, or null if it cannot be known. */
export type ExitListener = (status: number | null) => void;

/** Reaps the processes started on PTYs. It asks for each by pid, leaving the runtime's own children alone. */
export class Children {
  private readonly listeners = new Map<number, ExitListener>();

  constructor() {
    process.on("SIGCHLD", () => this.reap());
  }

  get count(): number {
    return this.listeners.size;
  }

  onExit(pid: number, listener: ExitListener): void {
    this.listeners.set(pid, listener);
  }

  /** Signals a child and its process group. Until it has been reaped, its pid cannot be someone else's. */
  signal(pid: number, signal: NodeJS.Signals): void {
    if (!this.listeners.has(pid)) return;
    try {
      process.kill(-pid, signal);
    } catch {
      // The group is empty, or its members have changed user.
    }
  }

  private reap(): void {
    const status = new Int32Array(1);
    for (const [pid, listener] of [...this.listeners]) {
      const result = libc.waitpid(pid, status, WNOHANG);
      if (result === 0) continue;
      this.listeners.delete(pid);
      const signal = status[0]! & 0x7f;
      listener(result < 0 ? null : signal === 0 ? (status[0]! >> 8) & 0xff : 128 + signal);
    }
  }
}
