import { fs } from "./fs.ts";
import { stateFolder } from "./paths.ts";

const MAX_LOG_BYTES = 4 * 1024 * 1024;

export function logPath(session: string): string {
  return `${stateFolder()}/logs/${session}.log`;
}

/** Whoever has the log open goes on writing to it. */
export function renameLog(from: string, to: string): void {
  for (const suffix of ["", ".old"]) {
    try {
      fs().renameSync(logPath(from) + suffix, logPath(to) + suffix);
    } catch {
      // There is no such log, or it stays under the old name.
    }
  }
}

/** A session's log. A full or read-only disk costs the log, never the session. */
export class Log {
  /** Undefined if the file could not be opened. */
  readonly fd: number | undefined;
  private written = 0;

  constructor(session: string) {
    const path = logPath(session);
    try {
      fs().mkdirSync(`${stateFolder()}/logs`, { recursive: true, mode: 0o700 });
      if ((fs().statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
        fs().renameSync(path, `${path}.old`);
      this.fd = fs().openSync(path, "a", 0o600);
    } catch {
      this.fd = undefined;
    }
  }

  /** For a fault in girih itself. */
  error(error: unknown): void {
    this.write("ERROR", error instanceof Error ? (error.stack ?? error.message) : String(error));
  }

  debug(message: string): void {
    this.write("DEBUG", message);
  }

  warn(message: string): void {
    this.write("WARN", message);
  }

  private write(level: string, text: string): void {
    if (this.fd === undefined || this.written > MAX_LOG_BYTES) return;
    try {
      this.written += fs().writeSync(this.fd, `${new Date().toISOString()} ${level} ${text}\n`);
    } catch {
      // There is nowhere left to say so.
    }
  }
}
