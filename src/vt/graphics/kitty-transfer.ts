import type { FilePiece, TerminalCallbacks } from "../callbacks.ts";
import { noteGarbage } from "../garbage.ts";
import { MAX_IMAGE_BYTES } from "../limits.ts";
import { type Steps, WORK_PER_CHECK } from "../work.ts";
import type { ImageBudget } from "./budget.ts";
import type { Command } from "./kitty-command.ts";
import { decoderFor } from "./kitty-formats.ts";
import { type Decoder, ImageError, tooLarge } from "./picture.ts";
import type { Picture } from "./view.ts";

const BASE64_GROUP = 4;
/** On its way to the decoder, data has been bytes, a string and bytes again. */
const COPIES_OF_DATA = 4;
/** The actions whose payload is an image. */
const SENDING_ACTIONS = ["", "t", "T", "q"];

/** The image of one kitty command, decoded as its chunks come. After a failure, the rest of them are only read. */
export class Transfer {
  private decoder: Decoder | undefined;
  private length = 0;
  /** Base64 that waits for the rest of its group. */
  private leftOver = "";
  private failure: ImageError | undefined;

  constructor(
    readonly command: Command,
    private readonly budget: ImageBudget,
    private readonly callbacks: Pick<TerminalCallbacks, "readImageFile">,
  ) {}

  get isInStream(): boolean {
    return this.command.medium === "" || this.command.medium === "d";
  }

  private get isInFile(): boolean {
    return this.command.medium === "f" || this.command.medium === "t";
  }

  *append(base64: string, isLast: boolean): Steps {
    if (this.command.isMalformed || !SENDING_ACTIONS.includes(this.command.action)) return;
    const text = this.leftOver + base64;
    const whole = isLast ? text.length : text.length - (text.length % BASE64_GROUP);
    this.leftOver = text.slice(whole);
    const data = Buffer.from(text.slice(0, whole), "base64");
    if (this.isInStream) yield* this.decode(data);
    else if (this.isInFile) yield* this.decodeFile(data.toString());
    else this.fail(new ImageError("ENOTSUPPORTED:images come only in the stream or in files"));
  }

  /** Every failure with a file reads the same, so that a program on another machine learns nothing of this one's. */
  finish(): Picture {
    this.budget.release(this);
    try {
      if (this.failure) throw this.failure;
      return (this.decoder ?? decoderFor(this.command)).finish();
    } catch (error) {
      throw error instanceof ImageError && this.isInFile ? unreadable() : error;
    }
  }

  release(): void {
    this.budget.release(this);
    this.decoder?.close();
    this.decoder = undefined;
  }

  private *decodeFile(path: string): Steps {
    const { fileOffset, fileBytes, medium } = this.command;
    for (let isLast = false; !isLast; ) {
      const rest = { offset: fileOffset + this.length, length: fileBytes && fileBytes - this.length };
      const answers: (FilePiece | undefined)[] = [];
      this.callbacks.readImageFile?.({ path, ...rest, isTemporary: medium === "t" }, (piece) => answers.push(piece));
      // The pane keeps the terminal paused until it has answered.
      yield 0;
      const [piece] = answers;
      if (!piece || this.length > MAX_IMAGE_BYTES) return this.fail(unreadable());
      yield* this.decode(piece.bytes);
      isLast = piece.isLast;
    }
  }

  private *decode(data: Uint8Array): Steps {
    this.length += data.length;
    noteGarbage(COPIES_OF_DATA * data.length);
    if (this.length > MAX_IMAGE_BYTES) this.fail(tooLarge());
    try {
      for (let at = 0; at < data.length && !this.failure; at += WORK_PER_CHECK) {
        this.decoder ??= decoderFor(this.command);
        const { decoder } = this;
        for (const work of decoder.write(data.subarray(at, at + WORK_PER_CHECK))) {
          this.budget.hold(this, decoder.bytes, this.evict);
          yield work;
          // Another pane may have taken the room meanwhile.
          if (this.failure) return;
        }
      }
    } catch (error) {
      if (!(error instanceof ImageError)) throw error;
      this.fail(error);
    }
  }

  private readonly evict = (): void => this.fail(new ImageError("ENOSPC:out of room"));

  private fail(failure: ImageError): void {
    this.failure = failure;
    this.release();
  }
}

function unreadable(): ImageError {
  return new ImageError("EBADF:the file cannot be read as an image");
}
