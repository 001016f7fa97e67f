import type { TerminalHost } from "../vt/host.ts";
import type { HostQueries } from "./host-queries.ts";

export interface Reader {
  pause(): void;
  /** Parses what was held back, and reads on. */
  resume(held: Uint8Array | undefined): void;
}

/** Pauses a pane while its program's question is with the user's terminal, so that its replies stay in order. */
export class PaneQuestions implements Pick<TerminalHost, "consult" | "readClipboard"> {
  /** Only a program's output can wait: text that girih writes itself is answered from the cache. */
  mayWait = false;
  /** What followed the question in the same read. The rest stays in the PTY. */
  held: Uint8Array | undefined;
  private finish: ((answer?: string) => void) | undefined;

  constructor(
    private readonly queries: HostQueries,
    private readonly reader: Reader,
    private readonly allowsClipboardRead: () => boolean,
  ) {}

  readonly consult = (text: string, answer: () => void): void => {
    this.waitFor((done) => this.queries.consult(this, text, done), answer);
  };

  readonly readClipboard = (target: string, answer: (base64: string) => void): void => {
    if (this.allowsClipboardRead())
      this.waitFor(
        (done) => this.queries.readClipboard(this, target, done),
        (base64 = "") => answer(base64),
      );
  };

  /** Answers an open question from the cache, at once. */
  giveUp(): void {
    this.queries.forget(this);
    this.finish?.();
  }

  /** Drops an open question, and the output behind it. */
  abandon(): void {
    this.queries.forget(this);
    this.finish = undefined;
    this.held = undefined;
  }

  private waitFor(ask: (done: (answer?: string) => void) => boolean, answer: (text?: string) => void): void {
    const finish = (text?: string): void => {
      const { held } = this;
      this.finish = undefined;
      this.held = undefined;
      answer(text);
      this.reader.resume(held);
    };
    if (!this.mayWait || !ask(finish)) {
      answer();
      return;
    }
    this.finish = finish;
    this.reader.pause();
  }
}
