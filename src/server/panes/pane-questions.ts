import type { FilePiece, ImageFile, TerminalCallbacks } from "../../vt/callbacks.ts";
import type { TtyQueries } from "../clients/tty-queries.ts";
import type { PaneOutput } from "./pane-output.ts";

/** Calls `done` later, with nothing if the file cannot be read. */
export type ImageFileReader = (file: ImageFile, done: (piece: FilePiece | undefined) => void) => void;

export interface QuestionServices {
  readonly queries: Pick<TtyQueries, "consult" | "readClipboard" | "forget">;
  allowsClipboardRead(): boolean;
  readImageFile: ImageFileReader;
}

/** Pauses a pane while it waits for the user's terminal or for a file, so that its output and replies stay in order. */
export class PaneQuestions implements Pick<TerminalCallbacks, "consult" | "readClipboard" | "readImageFile"> {
  /** False once the program has ended, and nobody would read the answer. */
  asksTty = true;
  private finish: (() => void) | undefined;
  private isReadingFile = false;

  constructor(
    private services: QuestionServices,
    private readonly output: () => Pick<PaneOutput, "mayPause" | "pause" | "resume">,
  ) {}

  readonly consult = (text: string, answer: () => void): void => {
    this.waitFor<string>((done) => this.asksTty && this.services.queries.consult(this, text, done), answer);
  };

  readonly readClipboard = (target: string, answer: (base64: string) => void): void => {
    if (this.services.allowsClipboardRead())
      this.waitFor<string>(
        (done) => this.asksTty && this.services.queries.readClipboard(this, target, done),
        (base64 = "") => answer(base64),
      );
  };

  readonly readImageFile = (file: ImageFile, answer: (piece: FilePiece | undefined) => void): void => {
    this.waitFor<FilePiece>((done) => {
      this.services.readImageFile(file, done);
      this.isReadingFile = true;
      return true;
    }, answer);
  };

  /** The old session's terminal would answer to nobody, so an open question to it is answered from the cache. */
  moveTo(services: QuestionServices): void {
    const before = this.services;
    this.services = services;
    before.queries.forget(this);
    if (!this.isReadingFile) this.finish?.();
  }

  stopAskingTty(): void {
    this.asksTty = false;
    if (!this.isReadingFile) this.giveUp();
  }

  /** Answers an open question from the cache, at once. */
  giveUp(): void {
    this.services.queries.forget(this);
    this.finish?.();
  }

  /** Drops an open question. */
  abandon(): void {
    this.services.queries.forget(this);
    this.finish = undefined;
  }

  /** `ask` returns false if there is nothing to wait for. */
  private waitFor<Answer>(ask: (done: (value?: Answer) => void) => boolean, answer: (value?: Answer) => void): void {
    const finish = (value?: Answer): void => {
      if (this.finish !== finish) return;
      this.finish = undefined;
      this.isReadingFile = false;
      answer(value);
      this.output().resume();
    };
    // Text that girih writes itself cannot wait, and is answered from the cache.
    if (!this.output().mayPause || !ask(finish)) {
      answer();
      return;
    }
    this.finish = finish;
    this.output().pause();
  }
}
