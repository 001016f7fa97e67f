import type { FileRunner } from "../os/files/file-workers.ts";
import { fs } from "../os/files/fs.ts";
import { stateFolder } from "./paths.ts";

const MAX_LOG_BYTES = 4 * 1024 * 1024;

export function logPath(session: string): string {
  return `${stateFolder()}/logs/${session}.log`;
}

/** For what is no one session's: a crash's report, or an error in the servers' shared parts. No session's log has the name. */
export function serverLogPath(): string {
  return `${stateFolder()}/logs/server.err`;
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

/** Undefined if the file cannot be opened. One that has grown too large is set aside. */
export function openLog(path: string): number | undefined {
  try {
    fs().mkdirSync(`${stateFolder()}/logs`, { recursive: true, mode: 0o700 });
    if ((fs().statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
      fs().renameSync(path, `${path}.old`);
    return fs().openSync(path, "a", 0o600);
  } catch {
    return undefined;
  }
}

/** For a server, this runs in a file worker. */
export function appendToLog(path: string, text: string): void {
  const fd = openLog(path);
  if (fd === undefined) return;
  try {
    fs().writeFileSync(fd, text);
  } catch {
    // There is nowhere left to say so.
  } finally {
    fs().closeSync(fd);
  }
}

/** A log file. A full, read-only or hung disk costs the log, never the session. */
export class Log {
  private written = 0;
  private unwritten = "";
  private isWriting = false;

  /** `path` follows a session's name. With `files`, the file workers do the writing. */
  constructor(
    private readonly path: () => string,
    private readonly files?: FileRunner,
  ) {}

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
    if (this.written > MAX_LOG_BYTES) return;
    const line = `${new Date().toISOString()} ${level} ${text}\n`;
    this.written += Buffer.byteLength(line);
    this.unwritten += line;
    if (!this.isWriting) void this.flush();
  }

  private async flush(): Promise<void> {
    this.isWriting = true;
    while (this.unwritten !== "") {
      const text = this.unwritten;
      this.unwritten = "";
      if (this.files) await this.files.run(`${stateFolder()}/logs`, appendToLog, this.path(), text).catch(() => {});
      else appendToLog(this.path(), text);
    }
    this.isWriting = false;
  }
}
