import { version } from "../../../package.json";
import { failed, messageOf, type UserError } from "../../base/errors.ts";
import { parsePaneColor } from "../../config/layouts/pane-attributes.ts";
import type { Size } from "../../layout/rect.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { Children, ExitListener } from "../../os/process/children.ts";
import type { Launch } from "../../os/process/launch-request.ts";
import { Launcher } from "../../os/process/launcher.ts";
import { leadsSession, openPty, type Pty } from "../../os/process/pty.ts";
import { setWindowSize, type WindowSize } from "../../os/process/tty.ts";
import type { ProcessInfo, SessionEvent } from "../../session/ports.ts";
import type { Pane } from "../../session/state.ts";
import { PaneScreen } from "../../session/text/pane-screen.ts";
import type { TerminalCallbacks } from "../../vt/callbacks.ts";
import { FOREGROUND_SLOT } from "../../vt/palette.ts";
import { Terminal } from "../../vt/terminal.ts";
import type { TtyQueries } from "../clients/tty-queries.ts";
import { OutputPace } from "../frames/pacing.ts";
import type { PaneMemory } from "../recovery/pane-memory.ts";
import type { KeptPane, ScreenCheckpoints } from "../recovery/screen-checkpoints.ts";
import { cannotLaunch, earlyExit } from "./launch.ts";
import { PaneInput } from "./pane-input.ts";
import { PaneProcess } from "./pane-process.ts";
import { type ImageFileReader, PaneQuestions, type Reader } from "./pane-questions.ts";
import type { SignalHandlers } from "./pane-signals.ts";
import { PaneLines } from "./typed-line/pane-lines.ts";

/** A pasting client is made to wait while a program has this much input unread. */
export const INPUT_PAUSE_BYTES = 16 * 1024 * 1024;
/** Replies to a program that is not reading are dropped. */
const MAX_UNREAD_FOR_REPLY = 1024 * 1024;
const AT_LIMIT_HINT = "Close some panes, or raise the system's limit.";
const MAX_SYNCHRONIZED_MS = 1000;
/** How much to read after the program has ended, in case something that it left behind is still printing. */
const LAST_OUTPUT_BYTES = 1024 * 1024;
const NOTHING = new Uint8Array(0);
const REDRAW_NUDGE_MS = 100;
/** Output that is costly to parse gets this long at a time. */
const TURN_MS = 1;
/** Before an upgrade, output is parsed without a rest, so its images get only this long. */
const MAX_HURRIED_IMAGES_MS = 250;

/** What a terminal pane needs from the server, and tells it. */
export interface PaneServices
  extends Pick<TerminalCallbacks, "cellPixels" | "isDark" | "allowsChecksum" | "drawsSixel" | "copy" | "copyTooLarge"> {
  readonly images: Pick<TerminalCallbacks, "allowsKittyGraphics" | "showsImages" | "imageBudget">;
  readImageFile: ImageFileReader;
  readonly loop: Loop;
  readonly queries: TtyQueries;
  allowsClipboardRead(): boolean;
  readonly children: Children;
  screens(): ScreenCheckpoints;
  mark(): number;
  /** Advances the session's change counter, and returns it. */
  nextMark(): number;
  printed(pane: TerminalPane, urgent: boolean): void;
  retitled(pane: Pane): void;
  rang(pane: Pane): void;
  signalHandlers(pane: Pane, foregroundJob: () => number | undefined): SignalHandlers;
  isAtPrompt(process: ProcessInfo): boolean;
  /** Its data has changed, though nothing that clients see. */
  paneChanged(pane: Pane): void;
  inputDrained(): void;
  launched(pane: Pane): void;
  /** With `failure`, the program never got going. */
  exited(pane: Pane, status: number | null, failure?: UserError): void;
}

interface TerminalStart extends Size {
  historyLimit: number;
  memory: PaneMemory;
  /** With it, the terminal has that text and size. */
  snapshot?: Uint8Array;
}

/** The running side of a terminal pane: its emulator, and the PTY and process while there is one. */
export class TerminalPane {
  readonly screen: PaneScreen;
  readonly input: PaneInput;
  readonly kept: KeptPane;
  /** Made once, since it is announced for every read. */
  readonly output: SessionEvent;
  /** Set if its program is a shell. */
  lines: PaneLines | undefined;
  private process: PaneProcess | undefined;
  /** Set from a program's start until it is sent input. */
  untouchedSince: number | undefined;
  private readonly questions: PaneQuestions;
  private isHurrying = false;
  private hurriedAt = 0;
  private readonly pace = new OutputPace();
  private readonly thaw: Timer;
  /** Set while the pane rests after costly output. */
  private nextTurn: Timer | undefined;
  private readonly reader: Reader;
  private isPaused = false;
  /** What was read but not parsed when the pane was paused. The rest stays in the PTY. */
  private held: Uint8Array = NOTHING;
  /** Set once the program has ended. It is called when all its output has been parsed. */
  private reportExit: (() => void) | undefined;
  private printedAt = Number.NEGATIVE_INFINITY;
  /** The foreground job during the read in hand, once something in that read has needed it. */
  private job: number | undefined;
  /** The size of a cell that the program was last told. */
  private cell: ReturnType<TerminalCallbacks["cellPixels"]>;

  constructor(
    readonly pane: Pane,
    { columns, rows, historyLimit, memory, snapshot }: TerminalStart,
    private readonly services: PaneServices,
  ) {
    this.input = new PaneInput(
      services.loop,
      pane.id,
      () => this.process?.stream,
      (bytes) => this.lines?.watch.input(bytes),
    );
    this.output = { type: "output", pane };
    this.reader = {
      pause: () => {
        this.isPaused = true;
        this.screen.terminal.pause();
        this.process?.stream.setReading(false);
      },
      resume: () => this.resume(),
    };
    this.questions = new PaneQuestions(services, this.reader);
    const signals = services.signalHandlers(pane, () => this.printingJob());
    const host: TerminalCallbacks = {
      version,
      reply: (text) => {
        if (this.unreadInput < MAX_UNREAD_FOR_REPLY) this.process?.stream.write(Buffer.from(text));
      },
      bell: () => services.rang(pane),
      titleChanged: () => services.retitled(pane),
      ...signals,
      promptMarked: (mark, status) => {
        if (mark === "B") this.lines?.watch.promptEnded();
        signals.promptMarked?.(mark, status);
      },
      copy: services.copy,
      copyTooLarge: services.copyTooLarge,
      cellPixels: services.cellPixels,
      isDark: services.isDark,
      allowsChecksum: services.allowsChecksum,
      drawsSixel: services.drawsSixel,
      ...services.images,
      yieldTurn: () => this.yieldTurn(),
      isOutOfTime: () => this.isHurrying && performance.now() - this.hurriedAt > MAX_HURRIED_IMAGES_MS,
      consult: this.questions.consult,
      readClipboard: this.questions.readClipboard,
      readImageFile: this.questions.readImageFile,
      knownColor: (slot) => {
        const own =
          slot < FOREGROUND_SLOT ? undefined : pane.attributes[slot === FOREGROUND_SLOT ? "default_fg" : "default_bg"];
        return (own && parsePaneColor(own)) || services.queries.colors.get(slot);
      },
    };
    const options = { historyLimit, host, historyStore: memory };
    const terminal = snapshot ? Terminal.restore(snapshot, options) : new Terminal({ columns, rows, ...options });
    this.screen = new PaneScreen(terminal);
    this.kept = { uid: pane.uid, memory, terminal, heldOutput: () => this.held };
    services.screens().follow(this.kept);
    this.thaw = services.loop.timer(() => {
      this.screen.terminal.synchronized = false;
      services.printed(this, true);
    });
  }

  get unreadInput(): number {
    return this.input.unread;
  }

  get running(): { pid: number; master: number } | undefined {
    return this.process;
  }

  unreadBytes(): Uint8Array {
    return this.process?.stream.unwritten() ?? new Uint8Array();
  }

  start(launch: Launch, terminalSettings: string | undefined, spare: Launcher | undefined): void {
    const pty = this.openTerminal(terminalSettings);
    let launcher: Launcher;
    try {
      launcher = spare ?? new Launcher();
    } catch (error) {
      close(pty.programSide);
      close(pty.master);
      throw failed(`Cannot start a process for the pane: ${messageOf(error)}.`, AT_LIMIT_HINT);
    }
    this.services.children.onExit(launcher.pid, this.follow(launcher.pid, pty.master));
    this.process?.launch(launcher, launch, pty, () => this.services.launched(this.pane));
    this.untouchedSince = performance.now();
  }

  /** Takes over a process that an earlier server started. */
  adopt(pid: number, master: number): void {
    // The last server may have resized the PTY after it kept the text. The pane is given its true size next.
    setWindowSize(master, this.windowSize(this.screen.terminal));
    this.services.children.adopt(pid, this.follow(pid, master), () => leadsSession(master, pid));
    this.lines?.adopt();
    if (this.screen.terminal.synchronized) this.thaw.setIn(MAX_SYNCHRONIZED_MS);
  }

  /** Programs redraw when the size changes, and many ignore SIGWINCH if it has not, so it is changed and put back. */
  askForRedraw(): void {
    const { terminal } = this.screen;
    const tell = (extraRows: number): void => {
      if (this.process)
        setWindowSize(
          this.process.master,
          this.windowSize({ columns: terminal.columns, rows: terminal.rows + extraRows }),
        );
    };
    tell(terminal.rows > 1 ? -1 : 1);
    this.services.loop.timer(() => tell(0)).setIn(REDRAW_NUDGE_MS);
  }

  /** Parses all the output that is held back, without waiting for anything. */
  hurry(): void {
    this.isHurrying = true;
    this.hurriedAt = performance.now();
    this.takeTurn();
    this.questions.giveUp();
    this.isHurrying = false;
  }

  /** Starts reading a process's terminal, and returns what to do when it ends. */
  private follow(pid: number, master: number): ExitListener {
    const process = new PaneProcess(this.services.loop, pid, master, {
      data: (buffer, length) => this.receive(buffer, length),
      reading: (isReading) => this.kept.memory.log.setReading(isReading),
      drained: () => this.drained(),
    });
    this.process = process;
    this.lines = this.pane.program.kind === "shell" ? this.watchLines() : undefined;
    this.questions.asksTty = true;
    const report = (status: number | null): void => {
      this.release();
      const { pane, untouchedSince } = this;
      const { failure } = process;
      const error = failure
        ? cannotLaunch(pane, failure.program, failure.reason)
        : earlyExit(pane, status, untouchedSince);
      this.services.exited(pane, status, error);
    };
    return (status) => {
      if (this.process?.pid !== pid) return;
      this.questions.stopAskingTty();
      process.readRest(LAST_OUTPUT_BYTES);
      if (this.isPaused) this.reportExit = () => report(status);
      else report(status);
    };
  }

  resize({ columns, rows }: Size): void {
    const { terminal } = this.screen;
    // A change of font can leave the rows and columns as they were, and programs that draw images need to hear of it.
    const cell = this.services.cellPixels() ?? this.cell;
    const isSameCell = cell?.width === this.cell?.width && cell?.height === this.cell?.height;
    if (terminal.columns === columns && terminal.rows === rows && isSameCell) return;
    // The program is told first, so that it can start redrawing while the emulator reflows.
    const size = this.windowSize({ columns, rows });
    if (this.process) setWindowSize(this.process.master, size);
    terminal.resize(columns, rows);
  }

  write(bytes: Uint8Array): void {
    this.pace.expectEcho();
    this.input.write(bytes);
    if (this.unreadInput > 0) this.kept.memory.log.setInput(true);
  }

  inspect(): ProcessInfo | undefined {
    const { lines } = this;
    const process = this.process?.inspect(performance.now() - this.printedAt);
    if (process && lines) process.typedLine = () => lines.lineOf(process);
    return process;
  }

  close(): void {
    this.thaw.cancel();
    this.nextTurn?.cancel();
    this.questions.abandon();
    this.services.screens().forget(this.kept);
    this.screen.terminal.release();
    this.kept.memory.close();
    const { process, reportExit } = this;
    if (!process) return;
    this.release();
    if (!reportExit) process.dismiss(this.services.children);
  }

  private watchLines(): PaneLines {
    const { pane, services } = this;
    return new PaneLines({
      pane,
      terminal: this.screen.terminal,
      loop: services.loop,
      inspect: () => this.inspect(),
      foregroundJob: () => this.process?.foregroundJob(),
      isAtPrompt: services.isAtPrompt,
      write: (bytes) => this.write(bytes),
      changed: () => services.paneChanged(pane),
    });
  }

  private release(): void {
    this.lines?.close();
    this.process?.closeTerminal();
    this.process = undefined;
    this.reportExit = undefined;
    this.drained();
  }

  private yieldTurn(): void {
    if (!this.questions.mayWait || performance.now() - this.printedAt < TURN_MS) return;
    this.reader.pause();
    this.nextTurn = this.services.loop.timer(() => this.takeTurn());
    this.nextTurn.setIn(0);
  }

  private takeTurn(): void {
    if (!this.nextTurn) return;
    this.nextTurn.cancel();
    this.nextTurn = undefined;
    this.resume();
  }

  private resume(): void {
    const { held } = this;
    this.isPaused = false;
    this.held = NOTHING;
    try {
      if (held.length > 0 || this.screen.terminal.isBusy) this.held = held.subarray(this.parse(held, held.length));
    } finally {
      if (!this.isPaused) this.process?.stream.setReading(true);
      if (!this.isPaused) this.reportExit?.();
    }
  }

  private drained(): void {
    this.kept.memory.log.setInput(false);
    this.input.written();
    this.services.inputDrained();
  }

  /** Only a program's last output is read during a pause. */
  private receive(buffer: Uint8Array, length: number): void {
    this.services.screens().willPrint(this.kept, this.services.mark(), buffer, length);
    const taken = this.isPaused ? 0 : this.parse(buffer, length);
    if (taken < length) this.held = Buffer.concat([this.held, buffer.subarray(taken, length)]);
  }

  /** Returns how much was taken before a pause. */
  private parse(buffer: Uint8Array, length: number): number {
    const { terminal } = this.screen;
    terminal.stamp = Math.max(terminal.stamp, this.services.nextMark() - 1);
    this.printedAt = performance.now();
    this.job = undefined;
    const { questions } = this;
    questions.mayWait = !this.isHurrying;
    const { lines } = this;
    const taken =
      length > 0 && lines?.watch.isListening ? lines.watch.write(buffer, length) : terminal.write(buffer, 0, length);
    if (terminal.images.version > 0) this.kept.memory.log.setPictures(true);
    lines?.printed();
    questions.mayWait = false;
    if (!terminal.synchronized) this.thaw.cancel();
    else if (!this.thaw.isSet) this.thaw.setIn(MAX_SYNCHRONIZED_MS);
    this.services.printed(this, !this.isPaused && this.pace.isUrgent(length, this.printedAt));
    return taken;
  }

  private printingJob(): number | undefined {
    this.job ??= this.process?.foregroundJob();
    return this.job;
  }

  private openTerminal(settings: string | undefined): Pty {
    try {
      return openPty(this.windowSize(this.screen.terminal), settings);
    } catch (error) {
      throw failed(`Cannot open a terminal for the pane: ${messageOf(error)}.`, AT_LIMIT_HINT);
    }
  }

  private windowSize({ columns, rows }: Size): WindowSize {
    const cell = this.services.cellPixels() ?? this.cell;
    this.cell = cell;
    return { columns, rows, width: columns * (cell?.width ?? 0), height: rows * (cell?.height ?? 0) };
  }
}
