import type { UserError } from "../../base/errors.ts";
import type { Size } from "../../layout/rect.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { WindowSize } from "../../os/process/tty.ts";
import type { SessionEvent } from "../../session/events/bus.ts";
import type { PaneTty, ProcessInfo } from "../../session/ports.ts";
import type { Pane } from "../../session/state.ts";
import { PaneScreen } from "../../session/text/pane-screen.ts";
import type { TerminalCallbacks } from "../../vt/callbacks.ts";
import { Terminal } from "../../vt/terminal.ts";
import { OutputPace } from "../frames/pacing.ts";
import type { PaneMemory } from "../recovery/pane-memory.ts";
import type { KeptPane, ScreenCheckpoints } from "../recovery/screen-checkpoints.ts";
import { cannotLaunch, earlyExit } from "./launch.ts";
import type { FailedLaunch, OpenBackend, PaneBackend, PtyProcess } from "./pane-backend.ts";
import { PaneInput } from "./pane-input.ts";
import { PaneOutput } from "./pane-output.ts";
import { PaneQuestions, type QuestionServices } from "./pane-questions.ts";
import type { PanePipe } from "./pipe/pane-pipe.ts";
import { type CallbackServices, terminalCallbacks } from "./terminal-callbacks.ts";
import { PaneLines } from "./typed-line/pane-lines.ts";

/** A pasting client is made to wait while a program has this much input unread. */
export const INPUT_PAUSE_BYTES = 16 * 1024 * 1024;
/** Replies to a program that is not reading are dropped. */
const MAX_UNREAD_FOR_REPLY = 1024 * 1024;
const MAX_SYNCHRONIZED_MS = 1000;
const REDRAW_NUDGE_MS = 100;

/** What a terminal pane needs from its session, and tells it. */
export interface PaneServices extends CallbackServices, QuestionServices {
  readonly loop: Loop;
  readonly queries: CallbackServices["queries"] & QuestionServices["queries"];
  screens(): Pick<ScreenCheckpoints, "follow" | "forget" | "willPrint">;
  mark(): number;
  /** Advances the session's change counter, and returns it. */
  nextMark(): number;
  printed(pane: TerminalPane, urgent: boolean): void;
  isAtPrompt(process: ProcessInfo): boolean;
  markChanged(): void;
  inputDrained(): void;
  pipeChanged(pane: Pane, problem: string | undefined): void;
  launched(pane: Pane): void;
  /** With `failure`, the program never got going. */
  exited(pane: Pane, status: number | null, failure?: UserError, signal?: number): void;
}

interface TerminalStart extends Size {
  historyLimit: number;
  memory: PaneMemory;
  /** With it, the terminal has that text and size. */
  snapshot?: Uint8Array;
}

/** The running side of a terminal pane. It joins the emulator to a backend, while there is one, and to a session. */
export class TerminalPane {
  readonly screen: PaneScreen;
  readonly input: PaneInput;
  readonly output: PaneOutput;
  readonly kept: KeptPane;
  /** Made once, since it is emitted for every read. */
  outputEvent: SessionEvent;
  /** Set while its output is piped. */
  pipe: PanePipe | undefined;
  /** Set if its program is a shell. */
  lines: PaneLines | undefined;
  /** Is told of all input, while an agent has the terminal. */
  inputTap: { input(bytes: Uint8Array): void } | undefined;
  /** Set from a program's start until it is sent input. */
  untouchedSince: number | undefined;
  /** Set while a line of `girih exec` has the shell. */
  exec: { input(bytes: Uint8Array): void; giveWay(): void } | undefined;
  /** The last such line: the screen's `inputMark` after it, the prompt that it was typed at, and whether it began. */
  lastExec: { mark: number; prompt: string; hasStarted: boolean } | undefined;
  private backend: PaneBackend | undefined;
  private readonly callbacks: TerminalCallbacks;
  private readonly questions: PaneQuestions;
  private readonly pace = new OutputPace();
  /** Ends a synchronized update that its program has left open. */
  private readonly synchronizedTimeout: Timer;
  /** Set from the program's end until all its output has been parsed. */
  private exit: { status: number | null; failure: FailedLaunch | undefined; signal: number | undefined } | undefined;
  /** The foreground job during the current read, once something in that read has needed it. */
  private job: number | undefined;
  /** The size of a cell that the program was last told. */
  private cell: ReturnType<TerminalCallbacks["cellPixels"]>;

  constructor(
    public pane: Pane,
    { columns, rows, historyLimit, memory, snapshot }: TerminalStart,
    private services: PaneServices,
  ) {
    const { loop } = services;
    this.input = new PaneInput(loop, pane.id, {
      backend: () => this.backend,
      sending: (bytes) => {
        this.lines?.watch.input(bytes);
        this.inputTap?.input(bytes);
        this.exec?.input(bytes);
      },
      printedAt: () => this.output.parsedAt,
    });
    this.outputEvent = { type: "pane_output", pane };
    this.questions = new PaneQuestions(services, () => this.output);
    this.callbacks = this.createCallbacks();
    const options = { historyLimit, callbacks: this.callbacks, historyStore: memory };
    const terminal = snapshot ? Terminal.restore(snapshot, options) : new Terminal({ columns, rows, ...options });
    this.screen = new PaneScreen(terminal);
    this.output = new PaneOutput(loop, terminal, {
      setReading: (isReading) => this.backend?.setReading(isReading),
      willParse: () => {
        terminal.stamp = Math.max(terminal.stamp, this.services.nextMark() - 1);
        this.job = undefined;
      },
      parsed: (length) => this.parsed(length),
      caughtUp: () => this.reportExit(),
    });
    this.kept = { uid: pane.uid, memory, terminal, heldOutput: () => this.output.held };
    services.screens().follow(this.kept);
    this.output.tap((buffer, length) =>
      this.services.screens().willPrint(this.kept, this.services.mark(), buffer, length),
    );
    this.synchronizedTimeout = loop.timer(() => {
      terminal.synchronized = false;
      this.services.printed(this, true);
    });
  }

  get unreadInput(): number {
    return this.input.unread;
  }

  get running(): PtyProcess | undefined {
    return this.backend?.process;
  }

  unreadBytes(): Uint8Array {
    return this.backend?.unwritten() ?? new Uint8Array();
  }

  /** Runs the pane's program. */
  start(open: OpenBackend): void {
    this.connect(open);
    this.untouchedSince = performance.now();
  }

  /** Goes on with a program that an earlier server started. */
  adopt(open: OpenBackend): void {
    this.connect(open);
    this.lines?.adopt();
    if (this.screen.terminal.synchronized) this.synchronizedTimeout.setIn(MAX_SYNCHRONIZED_MS);
  }

  /**
   * Makes this the terminal of a pane with the same `uid` in another session of the server. That session's mark must
   * be above the terminal's stamp. Output that was waiting for the old session's client is parsed before this returns.
   */
  moveTo(pane: Pane, services: PaneServices): void {
    this.services.screens().forget(this.kept);
    this.pane = pane;
    this.services = services;
    this.input.paneId = pane.id;
    this.outputEvent = { type: "pane_output", pane };
    // The emulator keeps the object, so that a callback costs no further lookup.
    Object.assign(this.callbacks, this.createCallbacks());
    services.screens().follow(this.kept);
    this.kept.memory.log.setInput(this.unreadInput > 0);
    this.questions.moveTo(services);
  }

  /** Programs redraw when the size changes, and many ignore SIGWINCH if it has not, so it is changed and put back. */
  askForRedraw(): void {
    const { terminal } = this.screen;
    const tell = (extraRows: number): void =>
      this.backend?.resize(this.windowSize({ columns: terminal.columns, rows: terminal.rows + extraRows }));
    tell(terminal.rows > 1 ? -1 : 1);
    this.services.loop.timer(() => tell(0)).setIn(REDRAW_NUDGE_MS);
  }

  /** Parses all the output that is held back, without waiting for anything. */
  hurry(): void {
    this.output.hurry(() => this.questions.giveUp());
  }

  resize({ columns, rows }: Size): void {
    const { terminal } = this.screen;
    // A change of font can leave the rows and columns as they were, and programs that draw images need to hear of it.
    const cell = this.services.cellPixels() ?? this.cell;
    const isSameCell = cell?.width === this.cell?.width && cell?.height === this.cell?.height;
    if (terminal.columns === columns && terminal.rows === rows && isSameCell) return;
    // The program is told first, so that it can start redrawing while the emulator reflows.
    const size = this.windowSize({ columns, rows });
    this.backend?.resize(size);
    terminal.resize(columns, rows);
    this.pipe?.resized({ columns, rows });
  }

  pipeChanged(problem?: string): void {
    this.services.pipeChanged(this.pane, problem);
  }

  write(bytes: Uint8Array): void {
    this.pace.expectEcho();
    this.input.write(bytes);
    if (this.unreadInput > 0) this.kept.memory.log.setInput(true);
  }

  /** Takes what a pipe's command has printed. Returns whether there is room for more. */
  pipeIn(bytes: Uint8Array): boolean {
    this.write(bytes);
    return this.unreadInput < INPUT_PAUSE_BYTES;
  }

  tty(): PaneTty | undefined {
    return this.backend?.tty();
  }

  foregroundJob(): number | undefined {
    return this.backend?.foregroundJob();
  }

  inspect(): ProcessInfo | undefined {
    const { lines } = this;
    const process = this.backend?.inspect(performance.now() - this.output.parsedAt);
    if (!process || !lines) return process;
    process.typedLine = () => lines.lineOf(process);
    process.isShellWorking = () => lines.isShellWorking(process);
    return process;
  }

  suspend(): () => void {
    const [readOn, hearExit] = [this.output.stopReading(), this.backend?.deferExit()];
    return () => {
      readOn();
      hearExit?.();
    };
  }

  /** Hangs up on the program, and keeps the screen. */
  stop(): void {
    if (this.backend) this.disconnect();
    this.hurry();
  }

  close(): void {
    this.synchronizedTimeout.cancel();
    this.pipe?.finish();
    this.output.close();
    this.questions.abandon();
    this.services.screens().forget(this.kept);
    this.screen.terminal.release();
    this.kept.memory.close();
    if (this.backend) this.disconnect();
  }

  private createCallbacks(): TerminalCallbacks {
    const { consult, readClipboard, readImageFile } = this.questions;
    return terminalCallbacks(this.pane, this.services, {
      consult,
      readClipboard,
      readImageFile,
      reply: (text) => {
        if (this.unreadInput < MAX_UNREAD_FOR_REPLY) this.backend?.write(Buffer.from(text));
      },
      yieldTurn: () => this.output.yieldTurn(),
      isOutOfTime: () => this.output.isOutOfTime,
      printingJob: () => {
        this.job ??= this.backend?.foregroundJob();
        return this.job;
      },
      promptEnded: () => this.lines?.watch.promptEnded(),
    });
  }

  private connect(open: OpenBackend): void {
    const { output } = this;
    this.backend = open(this.windowSize(this.screen.terminal), {
      data: (buffer, length) => output.receive(buffer, length),
      reading: (isReading) => this.kept.memory.log.setReading(isReading),
      drained: () => this.drained(),
      launched: () => this.services.launched(this.pane),
      exiting: () => this.questions.stopAskingTty(),
      exited: (status, failure, signal) => {
        this.exit = { status, failure, signal };
        if (!output.isPaused) this.reportExit();
      },
    });
    this.backend.setReading(output.isReading);
    this.lines = this.pane.program.kind === "shell" ? this.watchLines() : undefined;
    output.parsingTap = this.lines?.watch;
    this.questions.asksTty = true;
  }

  private disconnect(): void {
    this.lines?.close();
    this.backend?.close();
    this.backend = undefined;
    this.exit = undefined;
    this.drained();
  }

  private reportExit(): void {
    const { exit, pane } = this;
    if (!exit) return;
    this.disconnect();
    const { status, failure, signal } = exit;
    const error = failure
      ? cannotLaunch(pane, failure.program, failure.reason)
      : earlyExit(pane, status, this.untouchedSince);
    this.services.exited(pane, status, error, signal);
  }

  private watchLines(): PaneLines {
    const owner = this;
    return new PaneLines({
      get pane(): Pane {
        return owner.pane;
      },
      terminal: this.screen.terminal,
      loop: this.services.loop,
      inspect: () => this.inspect(),
      foregroundJob: () => this.foregroundJob(),
      isAtPrompt: (process) => this.services.isAtPrompt(process),
      write: (bytes) => this.write(bytes),
      changed: () => this.services.markChanged(),
    });
  }

  private drained(): void {
    this.kept.memory.log.setInput(false);
    this.input.written();
    this.pipe?.inputDrained();
    this.services.inputDrained();
  }

  private parsed(length: number): void {
    const { output, synchronizedTimeout } = this;
    const { terminal } = this.screen;
    if (terminal.images.version > 0) this.kept.memory.log.setPictures(true);
    this.lines?.printed();
    if (!terminal.synchronized) synchronizedTimeout.cancel();
    else if (!synchronizedTimeout.isSet) synchronizedTimeout.setIn(MAX_SYNCHRONIZED_MS);
    this.services.printed(this, !output.isPaused && this.pace.isUrgent(length, output.parsedAt));
  }

  private windowSize({ columns, rows }: Size): WindowSize {
    const cell = this.services.cellPixels() ?? this.cell;
    this.cell = cell;
    return { columns, rows, width: columns * (cell?.width ?? 0), height: rows * (cell?.height ?? 0) };
  }
}
