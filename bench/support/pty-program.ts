import { TerminalAnswers, type WindowSize } from "./terminal-answers.ts";

const TIMEOUT_MS = 60_000;

export type SpawnOptions = { env: Record<string, string | undefined>; cwd: string };

/** A program on a PTY. Its output is searched and dropped, since to emulate it would add to every time measured. */
export class PtyProgram implements AsyncDisposable {
  /** How many bytes it has printed. */
  received = 0;
  private readonly child: Bun.Subprocess;
  private readonly answers = new TerminalAnswers();
  private size: WindowSize;
  private awaited: { text: Buffer; found: (at: number) => void } | undefined;
  /** The end of the last read, in case the awaited text starts there. */
  private tail: Buffer = Buffer.alloc(0);

  constructor(command: string[], spawnOptions: SpawnOptions, size: WindowSize) {
    this.size = size;
    this.child = Bun.spawn(command, {
      ...spawnOptions,
      terminal: { cols: size.columns, rows: size.rows, data: (_, bytes) => this.read(bytes) },
    });
  }

  get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  type(text: string): void {
    this.child.terminal?.write(text);
  }

  resize(size: WindowSize): void {
    this.size = size;
    this.child.terminal?.resize(size.columns, size.rows);
  }

  /** Resolves to the time at which the text next comes. */
  async waitFor(text: string): Promise<number> {
    const { promise, resolve, reject } = Promise.withResolvers<number>();
    this.awaited = { text: Buffer.from(text), found: resolve };
    this.tail = Buffer.alloc(0);
    const limit = setTimeout(() => reject(new Error(`The program did not print "${text}".`)), TIMEOUT_MS);
    return promise.finally(() => clearTimeout(limit));
  }

  /** The milliseconds from doing something to seeing the text. */
  async timeUntil(text: string, act: () => void): Promise<number> {
    const seen = this.waitFor(text);
    const start = performance.now();
    act();
    return (await seen) - start;
  }

  /** The milliseconds from typing a key to seeing it. Nothing else on the screen may be that character. */
  timeEcho(key: string): Promise<number> {
    return this.timeUntil(key, () => this.type(key));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.kill();
    await this.child.exited;
    this.child.terminal?.close();
  }

  private read(bytes: Uint8Array): void {
    this.received += bytes.length;
    this.search(bytes);
    const output = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
    const answers = this.answers.to(output, this.size);
    if (answers) this.type(answers);
  }

  private search(bytes: Uint8Array): void {
    if (!this.awaited) return;
    const { text, found } = this.awaited;
    const recent = Buffer.concat([this.tail, bytes]);
    this.tail = recent.subarray(-text.length);
    if (!recent.includes(text)) return;
    this.awaited = undefined;
    found(performance.now());
  }
}
