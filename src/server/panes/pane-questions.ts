import type { FilePiece, ImageFile, TerminalCallbacks } from "../../vt/callbacks.ts";
import type { TtyQueries } from "../clients/tty-queries.ts";

export interface Reader {
  pause(): void;
  /** Parses what was held back, and reads on. */
  resume(): void;
}

/** Calls `done` later, with nothing if the file cannot be read. */
export type ImageFileReader = (file: ImageFile, done: (piece: FilePiece | undefined) => void) => void;

interface Sources {
  readonly queries: TtyQueries;
  allowsClipboardRead(): boolean;
  readImageFile: ImageFileReader;
}

/** Pauses a pane while it waits for the user's terminal or for a file, so that its output and replies stay in order. */
export class PaneQuestions implements Pick<TerminalCallbacks, "consult" | "readClipboard" | "readImageFile"> {
  /** Only a program's output can wait: text that girih writes itself is answered from the cache. */
  mayWait = false;
  /** False once the program has ended, and nobody would read the answer. */
  asksTty = true;
  private finish: (() => void) | undefined;
  private isReadingFile = false;

  constructor(
    private readonly sources: Sources,
    private readonly reader: Reader,
  ) {}

  readonly consult = (text: string, answer: () => void): void => {
    this.waitFor<string>((done) => this.asksTty && this.sources.queries.consult(this, text, done), answer);
  };

  readonly readClipboard = (target: string, answer: (base64: string) => void): void => {
    if (this.sources.allowsClipboardRead())
      this.waitFor<string>(
        (done) => this.asksTty && this.sources.queries.readClipboard(this, target, done),
        (base64 = "") => answer(base64),
      );
  };

  readonly readImageFile = (file: ImageFile, answer: (piece: FilePiece | undefined) => void): void => {
    this.waitFor<FilePiece>((done) => {
      this.sources.readImageFile(file, done);
      this.isReadingFile = true;
      return true;
    }, answer);
  };

  stopAskingTty(): void {
    this.asksTty = false;
    if (!this.isReadingFile) this.giveUp();
  }

  /** Answers an open question from the cache, at once. */
  giveUp(): void {
    this.sources.queries.forget(this);
    this.finish?.();
  }

  /** Drops an open question. */
  abandon(): void {
    this.sources.queries.forget(this);
    this.finish = undefined;
  }

  /** `ask` returns false if there is nothing to wait for. */
  private waitFor<Answer>(ask: (done: (value?: Answer) => void) => boolean, answer: (value?: Answer) => void): void {
    const finish = (value?: Answer): void => {
      if (this.finish !== finish) return;
      this.finish = undefined;
      this.isReadingFile = false;
      answer(value);
      this.reader.resume();
    };
    if (!this.mayWait || !ask(finish)) {
      answer();
      return;
    }
    this.finish = finish;
    this.reader.pause();
  }
}
