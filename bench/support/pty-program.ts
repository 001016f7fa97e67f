const PATIENCE_MS = 20_000;

export type Surroundings = { env: Record<string, string | undefined>; cwd: string };

/** A program on a PTY. Its output is searched and dropped, since to emulate it would add to every time measured. */
export class PtyProgram implements AsyncDisposable {
  private readonly child: Bun.Subprocess;
  private awaited: { text: Buffer; found: (at: number) => void } | undefined;
  /** The end of the last read, in case the awaited text starts there. */
  private tail: Buffer = Buffer.alloc(0);

  constructor(command: string[], surroundings: Surroundings, { columns, rows }: { columns: number; rows: number }) {
    this.child = Bun.spawn(command, {
      ...surroundings,
      terminal: { cols: columns, rows, data: (_, bytes) => this.search(bytes) },
    });
  }

  type(text: string): void {
    this.child.terminal?.write(text);
  }

  /** Resolves to the time at which the text next comes. */
  async waitFor(text: string): Promise<number> {
    const { promise, resolve, reject } = Promise.withResolvers<number>();
    this.awaited = { text: Buffer.from(text), found: resolve };
    this.tail = Buffer.alloc(0);
    const limit = setTimeout(() => reject(new Error(`The program did not print "${text}".`)), PATIENCE_MS);
    return promise.finally(() => clearTimeout(limit));
  }

  /** The milliseconds from typing a key to seeing it. Nothing else on the screen may be that character. */
  async timeEcho(key: string): Promise<number> {
    const seen = this.waitFor(key);
    const start = performance.now();
    this.type(key);
    return (await seen) - start;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.child.kill();
    await this.child.exited;
    this.child.terminal?.close();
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
