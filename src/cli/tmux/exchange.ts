// One command's exchange with its server: prints what it is sent, and reads and writes the files that it is asked to.

import { osPath } from "../../base/os-string.ts";
import { fs } from "../../os/files/fs.ts";
import { type BlockingSocket, readBlocking } from "../../os/ipc/blocking-socket.ts";
import { writeAll } from "../../os/ipc/write-all.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REPLY_BYTES } from "../../protocol/frames.ts";
import type { FromTmuxCommand, ResumePoint, ToTmuxCommand } from "../../protocol/tmux.ts";
import { printError } from "../output.ts";
import { systemText } from "./socket.ts";

export const [STDIN, STDOUT] = [0, 1];

/** `lost` is a connection that has closed with no last word. */
export type Outcome =
  Extract<ToTmuxCommand, { type: "exit" | "attach" | "gone" }> | { type: "lost"; hadAnswer: boolean };

export class Exchange {
  outcome: Outcome | undefined;
  protected resumePoint: ResumePoint | undefined;
  protected inputBytes = 0;
  private hadAnswer = false;
  /** The file that is being written. It has no descriptor if it could not be opened. */
  private file: { fd?: number; error?: string } | undefined;
  private readonly frames = new FrameReader(MAX_REPLY_BYTES, {
    message: (message) => this.receive(message as ToTmuxCommand),
    terminal: (bytes) => (this.file ? this.addToFile(bytes) : this.print(bytes)),
  });

  constructor(
    protected readonly socket: BlockingSocket,
    private readonly report: (error: string) => void = printError,
  ) {}

  send(message: FromTmuxCommand): void {
    writeAll(this.socket.fd, encodeMessage(message));
  }

  async finish(): Promise<Outcome> {
    while (!this.outcome) this.readServer();
    return this.outcome;
  }

  protected readServer(): void {
    this.take(readBlocking(this.socket.fd));
  }

  /** No bytes stand for the end. */
  protected take(bytes: Uint8Array): void {
    if (bytes.length === 0) this.outcome ??= { type: "lost", hadAnswer: this.hadAnswer };
    this.hadAnswer = true;
    this.frames.feed(bytes);
  }

  protected print(bytes: Uint8Array): void {
    writeAll(STDOUT, bytes);
  }

  /** False at the end of the file, or if the server has gone. */
  protected sendSome(fd: number): boolean {
    const bytes = readBlocking(fd);
    this.inputBytes += bytes.length;
    return bytes.length > 0 && writeAll(this.socket.fd, encodeFrame(FrameKind.terminal, bytes));
  }

  protected sendFile(path: string): void {
    let fd: number | undefined;
    try {
      if (path !== "-") fd = fs().openSync(osPath(path), "r");
      while (this.sendSome(fd ?? STDIN));
      this.send({ type: "file-done" });
    } catch (error) {
      this.send({ type: "file-done", error: systemText(error) });
    } finally {
      if (fd !== undefined) fs().closeSync(fd);
    }
  }

  private receive(message: ToTmuxCommand): void {
    if (message.type === "error") this.report(message.text);
    else if (message.type === "resume-point") this.resumePoint = message;
    else if (message.type === "read") this.sendFile(message.path);
    else if (message.type === "write") this.openFile(message.path, message.appends);
    else if (message.type === "close") this.closeFile();
    else if (["exit", "attach", "gone"].includes(message.type)) this.outcome ??= message;
  }

  private openFile(path: string, appends: boolean): void {
    try {
      this.file = { fd: fs().openSync(osPath(path), appends ? "a" : "w", 0o644) };
    } catch (error) {
      this.file = { error: systemText(error) };
    }
  }

  private addToFile(bytes: Uint8Array): void {
    const file = this.file!;
    try {
      if (file.fd !== undefined && !file.error) fs().writeFileSync(file.fd, bytes);
    } catch (error) {
      file.error = systemText(error);
    }
  }

  private closeFile(): void {
    const { fd, error } = this.file ?? {};
    this.file = undefined;
    if (fd !== undefined) fs().closeSync(fd);
    this.send({ type: "file-done", error });
  }
}
