import { close, duplicate } from "../os/ipc/descriptor.ts";
import { finishSending, socketPair } from "../os/ipc/socket.ts";
import { Stream } from "../os/loop/stream.ts";
import {
  encodeNotice,
  encodeRequest,
  NoticeReader,
  type RemoteNotice,
  type RemoteRequest,
} from "../protocol/remote.ts";
import { explainFailure, type Host, lostLink, type SshFailure, sshCommand } from "./ssh.ts";
import { clientLoop } from "./terminal.ts";

/** Of what ssh and the login scripts say on standard error, this much of the end is kept. */
const MAX_COMPLAINT_CHARACTERS = 4096;
/** How long to wait for the end of ssh's standard error, which a shared connection may hold open. */
const FINAL_OUTPUT_MS = 200;

/** Where a command's streams go on this machine. A stream with no destination is dropped. */
export interface CallStreams {
  input?(): AsyncIterable<Uint8Array>;
  output?(bytes: Uint8Array): void;
  errors?(bytes: Uint8Array): void;
  /** What ssh prints before girih answers, which may be a request to touch a key or to open a link. */
  login?(bytes: Uint8Array): void;
}

export type CallOutcome = Extract<RemoteNotice, { type: "attach" | "exit" }> | ({ type: "failure" } & SshFailure);

/** One run of ssh, with girih at its far end. */
export class SshCall {
  private readonly loop = clientLoop();
  private readonly ssh: Bun.Subprocess<number, number, "pipe">;
  private readonly channel: Stream;
  private readonly closed = Promise.withResolvers<void>();
  private turn = Promise.withResolvers<CallOutcome>();
  private drained: (() => void) | undefined;
  /** The last notice on standard output. */
  private latest: RemoteNotice | undefined;
  private complaint = "";

  constructor(
    private readonly host: Host,
    private readonly request: RemoteRequest,
    private streams: CallStreams,
  ) {
    const argv = sshCommand(host, request.rejoin !== undefined);
    const [ours, theirs] = socketPair();
    this.ssh = Bun.spawn(argv, { stdio: [theirs, theirs, "pipe"] });
    close(theirs);
    const notices = new NoticeReader({
      output: (bytes) => this.latest?.type === "ready" && this.streams.output?.(bytes),
      notice: (notice) => this.receive(notice),
    });
    this.channel = new Stream(this.loop, ours, {
      data: (buffer, length) => notices.feed(buffer.subarray(0, length)),
      ended: () => this.closed.resolve(),
      drained: () => this.drained?.(),
    });
    this.awaitEnd().catch((error) => this.turn.reject(error));
    this.loop.start();
  }

  /** Settles when the command has ended, or wants the terminal. */
  get outcome(): Promise<CallOutcome> {
    return this.turn.promise;
  }

  /** Once the command wants the terminal: a descriptor that speaks the socket protocol, for the caller to close. */
  openSocket(): number {
    return duplicate(this.channel.fd);
  }

  /** Lets the command go on after its session has sent the client to another. */
  proceed(streams: CallStreams): void {
    this.streams = streams;
    this.turn = Promise.withResolvers();
    this.channel.setReading(true);
    this.channel.write(encodeNotice({ type: "ready" }));
    this.loop.start();
  }

  hangUp(): void {
    this.channel.close();
    this.ssh.kill();
  }

  private receive(notice: RemoteNotice): void {
    if (notice.type === "ready" && !this.latest) this.sendRequest().catch((error) => this.turn.reject(error));
    if (notice.type === "ready" || notice.type === "exit" || notice.type === "attach") this.latest = notice;
    if (notice.type !== "attach") return;
    // The far end sends nothing more until the client has spoken, so none of the session's bytes have been read.
    this.channel.setReading(false);
    this.turn.resolve(notice);
  }

  private async sendRequest(): Promise<void> {
    await this.send(encodeRequest(this.request));
    const { input } = this.streams;
    for await (const bytes of input?.() ?? []) await this.send(bytes);
    // A command that is given a terminal may yet attach it.
    if (input || !this.request.window) finishSending(this.channel.fd);
  }

  private async send(bytes: Uint8Array): Promise<void> {
    this.channel.write(bytes);
    if (this.channel.queued === 0) return;
    await new Promise<void>((resolve) => {
      this.drained = resolve;
    });
  }

  private async readErrors(): Promise<void> {
    let stage: RemoteNotice["type"] | undefined;
    const notices = new NoticeReader({
      output: (bytes) => {
        this.complaint = (this.complaint + Buffer.from(bytes).toString()).slice(-MAX_COMPLAINT_CHARACTERS);
        if (stage === undefined) this.streams.login?.(bytes);
        else if (stage === "ready") this.streams.errors?.(bytes);
      },
      notice: ({ type }) => {
        stage = type;
      },
    });
    for await (const bytes of this.ssh.stderr) notices.feed(bytes);
  }

  private async awaitEnd(): Promise<void> {
    const errors = this.readErrors();
    const [status] = await Promise.all([this.ssh.exited, this.closed.promise]);
    const late = Promise.withResolvers<void>();
    this.loop.timer(late.resolve).setIn(FINAL_OUTPUT_MS);
    await Promise.race([errors, late.promise]);
    if (this.latest?.type === "exit") return this.turn.resolve(this.latest);
    const failure = this.latest ? lostLink(this.host) : explainFailure(this.host, status, this.complaint);
    this.turn.resolve({ type: "failure", ...failure });
  }
}
