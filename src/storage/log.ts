import type { FileRunner } from "../os/files/file-workers.ts";
import { fs } from "../os/files/fs.ts";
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

/** Undefined if the file cannot be opened. One that has grown too large is set aside. */
function openLog(session: string): number | undefined {
  const path = logPath(session);
  try {
    fs().mkdirSync(`${stateFolder()}/logs`, { recursive: true, mode: 0o700 });
    if ((fs().statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
      fs().renameSync(path, `${path}.old`);
    return fs().openSync(path, "a", 0o600);
  } catch {
    return undefined;
  }
}

/** For a session's server, this runs in a file worker. */
export function appendToLog(session: string, text: string): void {
  const fd = openLog(session);
  if (fd === undefined) return;
  try {
    fs().writeFileSync(fd, text);
  } catch {
    // There is nowhere left to say so.
  } finally {
    fs().closeSync(fd);
  }
}

/** A session's log. A full, read-only or hung disk costs the log, never the session. */
export class Log {
  private written = 0;
  private unwritten = "";
  private isWriting = false;
  private append: (text: string) => Promise<void> | void = (text) => appendToLog(this.session, text);

  constructor(private readonly session: string) {}

  /** For a process's standard error. Undefined if the file cannot be opened. */
  open(): number | undefined {
    return openLog(this.session);
  }

  /** From now on the file workers write it, under the session's name as it is at the time. */
  writeThrough(files: FileRunner, session: () => string): void {
    this.append = (text) => files.run(`${stateFolder()}/logs`, appendToLog, session(), text).catch(() => {});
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
      const appending = this.append(text);
      if (appending) await appending;
    }
    this.isWriting = false;
  }
}
