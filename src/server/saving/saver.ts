import type { ErrorDetails } from "../../base/errors.ts";
import { failed, invalid } from "../../base/errors.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Client, Pane, PaneId, Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import type { TerminalPane } from "../panes/terminal-pane.ts";
import type { Settings } from "../settings/settings.ts";
import type { TmuxPort } from "../tmux/port.ts";
import { type Capture, capture, type Processes } from "./capture.ts";
import { encodeSession } from "./format.ts";
import { DiscoveryHook } from "./hook.ts";
import { Losses } from "./losses.ts";
import { keepMissingFolders } from "./missing-folders.ts";
import { type Startup, startupToSave } from "./startup.ts";
import { SavedTexts } from "./texts.ts";
import { SaveWriter } from "./writer.ts";

/** Debounces a burst of changes into one save. */
const CHANGE_DELAY_MS = 500;
/** The first save loads the saving code, so it is timed between the first prompt and the user's first key. */
const FIRST_DELAY_MS = 150;
/** A save costs more the more panes there are, so a very large session gathers changes for longer. */
const DELAY_MS_PER_PANE = 5;
/** How long inspecting processes may hold up the loop at a time. */
const INSPECTING_MS = 2;
const MIN_INTERVAL_SECONDS = 1;

/** Whether the session is more than the one shell that any new session has. */
function isMoreThanOneShell({ sources }: Capture): boolean {
  const panes = [...sources].filter(([, pane]) => pane.selectable);
  return panes.length > 1 || panes.some(([spec]) => spec.program.kind !== "shell" || spec.found);
}

export interface SaverServices {
  readonly server: { readonly tmux: Pick<TmuxPort, "toSave"> | undefined };
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileWorkers;
  readonly log: Log;
  readonly settings: Pick<Settings, "kept">;
  readonly panes: { readonly terminals: ReadonlyMap<PaneId, Pick<TerminalPane, "lines">> };
  explain(error: unknown): ErrorDetails;
  tell(client: Client, error: unknown): void;
}

/** Keeps a session's save up to date. Each timer is set by an event and runs once, so an idle session has none. */
export class Saver {
  private readonly afterChange: Timer;
  private readonly afterOutput: Timer;
  private readonly afterLoss: Timer;
  private readonly losses: Losses;
  private readonly hook: DiscoveryHook;
  private readonly writer: SaveWriter;
  /** The save that is under way. Never rejects. */
  private running: Promise<void> = Promise.resolve();
  /** The next save. It starts when `running` ends, and all requests until then share it. */
  private queued: Promise<void> | undefined;
  private hasChanged = false;
  private hasPrinted = false;
  /** The panes' text is to be saved even if nothing else has changed. */
  private isTextDue = false;
  /** The body of the last save without the panes' text, to detect changes. */
  private lastOutline: string | undefined;
  /** The user has asked for the next save, so no grace period applies (see losses.ts). */
  private isAskedFor = false;
  private isShuttingDown = false;
  private isWorthKeeping = false;
  private isFinished = false;
  /** Its last pane has gone to another session. */
  private hasMovedAway = false;
  /** The errors that have been shown. One that repeats is not shown again. */
  private readonly reported = new Map<"save" | "hook", string>();
  /** An error that no client has been shown yet. */
  private unseen: unknown;
  /** When this server last wrote a save, in milliseconds since the epoch. */
  savedAt: number | undefined;
  private isDiscarded = false;
  /** The last program to exit. */
  private mayHaveBeenKilled = false;

  constructor(private readonly runtime: SaverServices) {
    const { loop } = runtime;
    this.afterChange = loop.timer(() => this.saveQuietly());
    this.afterOutput = loop.timer(() => {
      this.hasPrinted = false;
      this.isTextDue = true;
      this.saveQuietly();
    });
    this.afterLoss = loop.timer(() => this.saveQuietly());
    const inputAt = ({ id }: Pane): number => runtime.panes.terminals.get(id)?.lines?.watch.inputAt ?? -Infinity;
    this.losses = new Losses(runtime.session, inputAt);
    this.hook = new DiscoveryHook(loop, (error) => this.report("hook", error));
    this.writer = new SaveWriter(runtime.files, runtime.session, (keptAs) =>
      this.show(failed(`The latest save was damaged, so the one before it was used. It is kept as ${keptAs}.`)),
    );
  }

  changed(): void {
    if (this.unseen !== undefined) this.show(this.unseen);
    if (!this.isOn || this.afterChange.isSet) return;
    const least = this.hasChanged ? CHANGE_DELAY_MS : FIRST_DELAY_MS;
    this.hasChanged = true;
    this.afterChange.setIn(Math.max(least, DELAY_MS_PER_PANE * this.runtime.panes.terminals.size));
  }

  /** For a change that a power cut should not lose. */
  saveAtOnce(): void {
    if (this.isOn && this.queued === undefined) this.saveQuietly();
  }

  /** Output is the only sign that a directory or a command may have changed. */
  printed(): void {
    if (this.hasPrinted) return;
    this.hasPrinted = true;
    const seconds = Math.max(MIN_INTERVAL_SECONDS, this.runtime.session.config.options.serialization_interval);
    if (this.isOn) this.afterOutput.setIn(seconds * 1000);
  }

  /** Call before the pane is closed. */
  exited(pane: Pane, status: number | null): void {
    this.losses.exited(pane, status);
    this.mayHaveBeenKilled = pane.program.kind === "shell" || status === null || status > 128;
  }

  /** Panes have moved in or out, so no older save may stand: they would be resurrected in both sessions, or neither. */
  panesMoved(): void {
    this.losses.accept();
    this.hasMovedAway = this.runtime.session.tabs.length === 0;
    this.changed();
  }

  /** A transient session is about to be closed on purpose. */
  discard(): void {
    this.isDiscarded = this.isTransient && !this.isShuttingDown;
  }

  /** The session is about to end on a signal, which may also have killed its programs. */
  expectShutdown(): void {
    this.isShuttingDown = true;
    this.losses.expectShutdown();
  }

  /** Copies the last save after a crash has lost the layout, so that the next save does not destroy it. */
  setSaveAside(): void {
    this.writer.keepCopy().then(
      (path) => path && this.runtime.log.warn(`The last save before the crash is kept as ${path}.`),
      (error: unknown) => this.report("save", error),
    );
  }

  async save(): Promise<void> {
    if (!this.runtime.session.config.options.session_serialization) {
      throw invalid("This session is not saved, because session_serialization is off.");
    }
    this.isWorthKeeping = true;
    this.isTextDue = true;
    this.isAskedFor = true;
    await this.enqueue();
  }

  /**
   * Saves for the last time; the session is captured before this returns. When the last pane has exited
   * the last save stands, except that a session which never was more than one shell leaves nothing behind.
   */
  async finish(): Promise<void> {
    if (!this.isOn) return;
    this.isFinished = true;
    this.afterChange.cancel();
    this.afterOutput.cancel();
    this.afterLoss.cancel();
    const { session } = this.runtime;
    try {
      const isEmpty = session.tabs.length === 0;
      const mayBeShutdown = this.mayHaveBeenKilled && this.losses.deferSaveMs > 0;
      if (this.isDiscarded || (this.isTransient && isEmpty && !mayBeShutdown)) {
        await this.running;
        return await this.writer.remove();
      }
      if ((isEmpty || this.isShuttingDown) && this.losses.deferSaveMs > 0) return await this.running;
      if (!isEmpty) {
        const { saved, sources, processes } = this.capture();
        if (this.isShuttingDown) this.losses.restore(sources, processes);
        await using texts = new SavedTexts(session);
        await Promise.all([
          texts.add(sources, true),
          this.hook.apply(session, sources),
          keepMissingFolders(this.runtime, sources),
        ]);
        await this.writer.write(encodeSession(saved), texts.long);
      } else if (this.hasMovedAway || !this.isWorthKeeping) {
        await this.running;
        await (this.hasMovedAway ? this.writer.remove() : this.writer.removeOwn());
      }
    } catch (error) {
      this.report("save", error);
    }
    await this.running;
  }

  async renamed(from: string): Promise<void> {
    this.lastOutline = undefined;
    this.changed();
    await this.writer.moveFrom(from).catch((error: unknown) => this.report("save", error));
  }

  /** It was made as tmux. Tools make thousands of those, so one whose last pane exits leaves no save. */
  private get isTransient(): boolean {
    return this.runtime.session.startFlags?.asTmux === true;
  }

  private capture(processes?: Processes): Capture {
    const { session, server } = this.runtime;
    const captured = capture(session, this.startup(), processes);
    if (this.isTransient) captured.saved.tmux = server.tmux?.toSave(session);
    return captured;
  }

  private get isOn(): boolean {
    return !this.isFinished && this.runtime.session.config.options.session_serialization;
  }

  private startup(): Startup {
    const { settings, session } = this.runtime;
    return startupToSave(settings.kept().startLayers, session.startFlags);
  }

  private saveQuietly(): void {
    this.enqueue().catch((error: unknown) => this.report("save", error));
  }

  private enqueue(): Promise<void> {
    this.queued ??= this.running.then(() => {
      this.queued = undefined;
      const saving = this.write();
      this.running = saving.catch(() => {});
      return saving;
    });
    return this.queued;
  }

  private async write(): Promise<void> {
    const processes = await this.inspectPanes();
    if (!this.isOn) return;
    const { session } = this.runtime;
    const { isTextDue, isAskedFor, losses } = this;
    if (!isAskedFor && losses.deferSaveMs > 0) return this.afterLoss.setIn(losses.deferSaveMs);
    this.isTextDue = false;
    this.isAskedFor = false;
    const captured = this.capture(processes);
    if (isAskedFor) losses.accept();
    const againInMs = losses.restore(captured.sources, processes);
    if (againInMs !== undefined) this.afterLoss.setIn(againInMs);
    this.isWorthKeeping ||= isMoreThanOneShell(captured);
    await Promise.all([this.hook.apply(session, captured.sources), keepMissingFolders(this.runtime, captured.sources)]);
    const outline = encodeSession(captured.saved);
    if (outline === this.lastOutline && !isTextDue) return;
    let body = outline;
    await using texts = new SavedTexts(session);
    if (session.config.options.serialize_pane_viewport) {
      await texts.add(captured.sources, false);
      body = encodeSession(captured.saved);
    }
    if (!this.isOn) return;
    this.lastOutline = outline;
    try {
      await this.writer.write(body, texts.long);
    } catch (error) {
      this.lastOutline = undefined;
      throw error;
    }
    this.savedAt = Date.now();
    this.reported.delete("save");
  }

  private async inspectPanes(): Promise<Processes> {
    const { session } = this.runtime;
    const processes = new Map<Pane, ProcessInfo | undefined>();
    let pauseAt = performance.now() + INSPECTING_MS;
    for (const pane of Object.values(session.panes)) {
      processes.set(pane, session.processes.inspect(pane));
      if (performance.now() < pauseAt) continue;
      await this.nextTurn();
      pauseAt = performance.now() + INSPECTING_MS;
    }
    return processes;
  }

  private nextTurn(): Promise<void> {
    return new Promise((resume) => this.runtime.loop.timer(resume).setIn(0));
  }

  private report(about: "save" | "hook", error: unknown): void {
    const details = this.runtime.explain(error);
    if (this.reported.get(about) === details.message) return;
    this.reported.set(about, details.message);
    this.runtime.log.warn(details.message);
    this.show(failed(details.message));
  }

  /** With nobody attached, the error is kept for the first client. */
  private show(error: unknown): void {
    const { clients } = this.runtime.session;
    this.unseen = clients.length > 0 ? undefined : error;
    for (const client of clients) this.runtime.tell(client, error);
  }
}
