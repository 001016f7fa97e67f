// The server's side of `pipe-pane`. It sends a pane's output to a writer process (writer-main.ts), and keeps `pane.pipe`
// up to date.

import { failed, UserError } from "../../../base/errors.ts";
import { within } from "../../../base/timeout.ts";
import type { Size } from "../../../layout/rect.ts";
import { close } from "../../../os/ipc/descriptor.ts";
import { finishSending, socketPair } from "../../../os/ipc/socket.ts";
import { afterOn } from "../../../os/loop/after.ts";
import type { Loop } from "../../../os/loop/loop.ts";
import { Stream } from "../../../os/loop/stream.ts";
import type { Children } from "../../../os/process/children.ts";
import { spawnRole } from "../../../os/process/self.ts";
import type { Pane, PipeState } from "../../../session/state.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import type { PaneOutput } from "../pane-output.ts";
import { Asciicast } from "./asciicast.ts";
import { DROP_LINE, type PipeReport, type PipeRequest } from "./messages.ts";

const STDIN = 0;
/** How long starting waits for the file to open, and stopping for the reader to finish. */
const WAIT_MS = 5000;

export interface PipedPane {
  readonly pane: Pick<Pane, "pipe">;
  readonly output: Pick<PaneOutput, "tap" | "stopReading">;
  readonly screen: { readonly terminal: Terminal };
  pipe: PanePipe | undefined;
  /** Types into the pane. After false, `inputDrained` says when there is room again. */
  pipeIn(bytes: Uint8Array): boolean;
  /** Its state has changed. People are to be told of `problem`. */
  pipeChanged(problem?: string): void;
}

export class PanePipe {
  private readonly stream: Stream;
  private readonly recording: Asciicast | undefined;
  private readonly untap: () => void;
  private readonly opening = Promise.withResolvers<true>();
  private readonly ending = Promise.withResolvers<true>();
  /** Whoever is starting or stopping it will be given a failure, so nobody else is told. */
  private isAwaited = false;
  private readOn: (() => void) | undefined;
  private reports = Buffer.alloc(0);

  /** `state` is the pane's own `pipe`, which this changes. */
  private constructor(
    private readonly loop: Loop,
    private readonly owner: PipedPane,
    readonly state: PipeState,
    readonly fd: number,
  ) {
    this.recording = state.format === "asciicast" ? new Asciicast(state.startedAt) : undefined;
    this.stream = new Stream(loop, fd, {
      data: (buffer, length) => this.receive(buffer.subarray(0, length)),
      ended: () => this.end("Its writer has been killed."),
      drained: () => this.drained(),
    });
    this.untap = owner.output.tap((buffer, length) => {
      if (state.direction === "in") return;
      const bytes = buffer.subarray(0, length);
      this.send(this.recording ? Buffer.from(this.recording.output(bytes)) : bytes);
    });
    owner.pipe = this;
  }

  /** Output is taken from now on. Follow it with `opened`. */
  static start(
    { loop, children }: { loop: Loop; children: Children },
    owner: PipedPane,
    kind: Pick<PipeState, "target" | "format" | "direction">,
    request: PipeRequest,
  ): PanePipe {
    const [ours, theirs] = socketPair();
    let pid: number;
    try {
      pid = spawnRole("--pipe-writer", { fd: theirs, as: STDIN });
    } catch (error) {
      close(ours);
      throw error;
    } finally {
      close(theirs);
    }
    children.onExit(pid, () => {});
    const pipe = new PanePipe(loop, owner, { ...kind, pid, startedAt: Date.now(), phase: "running" }, ours);
    pipe.send(Buffer.from(`${JSON.stringify(request)}\n${pipe.recording?.start(owner.screen.terminal) ?? ""}`));
    return pipe;
  }

  /** Goes on with an earlier server's pipe. `unsent` is what that had yet to send, which a crash leaves unknown. */
  static adopt(loop: Loop, owner: PipedPane, state: PipeState, fd: number, unsent: Uint8Array | undefined): void {
    const pipe = new PanePipe(loop, owner, state, fd);
    if (!unsent) state.problem = "The server crashed, so a moment's output may be missing.";
    pipe.send(unsent ?? (pipe.recording ? Uint8Array.of(DROP_LINE) : new Uint8Array()));
    if (state.phase === "stopping") pipe.finish();
  }

  unsent(): Uint8Array {
    return this.stream.unwritten();
  }

  resized(size: Size): void {
    if (this.recording && this.state.phase === "running") this.send(Buffer.from(this.recording.resize(size)));
  }

  /** Resolves when the file is open or the command has started. */
  async opened(): Promise<void> {
    if (!(await this.wait(this.opening.promise))) this.kill(`${this.state.target} did not open within 5 seconds.`);
    if (this.state.phase === "failed") throw failed(this.state.problem!);
  }

  /** Resolves when all the output has arrived. Asked a second time, it gives up on the reader. */
  async stop(): Promise<void> {
    if (this.state.phase === "stopping") {
      this.isAwaited = true;
      this.kill(`${this.state.target} was given up on, and may lack the end of the output.`);
      return;
    }
    this.finish();
    if (!(await this.wait(this.ending.promise)))
      throw new UserError({
        code: "timeout",
        message: `${this.state.target} has not finished. It will still get all the output until now.`,
        hint: "Stop the pipe again to give up on it.",
      });
    if (this.state.phase === "failed") throw failed(this.state.problem!);
  }

  /** Takes no more output. The writer ends when it has passed on what there is. */
  finish(): void {
    this.state.phase = "stopping";
    this.untap();
    this.releasePane();
    this.stream.setReading(true);
    if (this.stream.queued === 0) finishSending(this.fd);
    this.owner.pipeChanged();
  }

  /** The same, and the pane hears no more of it. */
  drop(): void {
    this.owner.pipe = undefined;
    this.finish();
    this.owner.pane.pipe = { ...this.state, phase: "stopped" };
  }

  inputDrained(): void {
    this.stream.setReading(true);
  }

  private async wait(event: Promise<true>): Promise<boolean> {
    this.isAwaited = true;
    const hasCome = await within(event, WAIT_MS, afterOn(this.loop));
    this.isAwaited = false;
    return hasCome === true;
  }

  /** The writer has the queue. Here there is at most one read, and then the pane waits. */
  private send(bytes: Uint8Array): void {
    this.stream.write(bytes);
    if (this.stream.queued > 0 && this.state.phase === "running") this.readOn ??= this.owner.output.stopReading();
  }

  private drained(): void {
    this.releasePane();
    if (this.state.phase === "stopping") finishSending(this.fd);
  }

  private releasePane(): void {
    this.readOn?.();
    this.readOn = undefined;
  }

  private receive(bytes: Uint8Array): void {
    const all = Buffer.concat([this.reports, bytes]);
    this.reports = all.subarray(all.lastIndexOf("\n") + 1);
    for (const line of all.toString().split("\n").slice(0, -1)) {
      // A server that crashed may have read the start of it.
      if (!line.startsWith("{")) continue;
      const report = JSON.parse(line) as PipeReport;
      if (report.type === "opened") this.opening.resolve(true);
      else if (report.type === "ended") this.end(report.failure);
      else if (report.type === "input") this.type(Buffer.from(report.base64, "base64"));
      else if (report.type === "behind") {
        const problem = `${this.state.target} is not keeping up, so the pane waits for it.`;
        this.state.problem ??= problem;
        this.owner.pipeChanged(problem);
      }
    }
  }

  private type(bytes: Uint8Array): void {
    if (this.state.phase === "running" && !this.owner.pipeIn(bytes)) this.stream.setReading(false);
  }

  private kill(reason: string): void {
    try {
      // While its socket is open, the pid is still the writer's.
      process.kill(-this.state.pid, "SIGKILL");
    } catch {
      // It has just ended, or leads no group yet and will end with its socket.
    }
    this.end(reason);
  }

  private end(failure: string | undefined): void {
    const { state, owner } = this;
    if (state.phase === "failed" || state.phase === "stopped") return;
    const isDropped = owner.pipe !== this;
    if (!isDropped) owner.pipe = undefined;
    this.untap();
    this.releasePane();
    this.stream.close();
    state.phase = failure ? "failed" : "stopped";
    state.problem = failure ?? state.problem;
    this.opening.resolve(true);
    this.ending.resolve(true);
    if (isDropped) return;
    owner.pipeChanged(failure && !this.isAwaited ? `The pipe has stopped. ${failure}` : undefined);
  }
}
