import { conflict, failed } from "../../base/errors.ts";
import type { StateRule } from "../../config/state-rules/rules.ts";
import type { Size } from "../../layout/rect.ts";
import { removeTemporaryFile } from "../../os/files/text-files.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import { jobExists } from "../../os/process/pty.ts";
import { echoesInput, isCanonical } from "../../os/process/tty.ts";
import type { PluginInstances } from "../../plugins/host/instances.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import type { RuleSubject } from "../../session/activity/rule-matching.ts";
import { markChanged } from "../../session/changes.ts";
import { isPlugin, leadingClient } from "../../session/lookup.ts";
import { programEnded } from "../../session/panes/panes.ts";
import type {
  HeldInput,
  LineRequest,
  Matcher,
  MatchingPort,
  PaneBytes,
  PanePort,
  PaneTty,
  PipeDestination,
  ProcessInfo,
  ProcessPort,
  ProcessSummary,
} from "../../session/ports.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Pane, PaneId, PipeState } from "../../session/state.ts";
import type { Echoer } from "../../session/text/echo.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { ImageBudget } from "../../vt/graphics/budget.ts";
import { BACKGROUND_SLOT } from "../../vt/palette.ts";
import { AgentCatalog } from "../activity/agent-catalog.ts";
import type { FollowedFileServices } from "../activity/followed-file.ts";
import { MatcherProcess } from "../activity/matcher.ts";
import type { ProcessWatchServices } from "../activity/process-watch.ts";
import { ProcessWatch } from "../activity/process-watch.ts";
import { StateRules } from "../activity/state-rules.ts";
import type { BellServices } from "../alerts/bells.ts";
import { Bells } from "../alerts/bells.ts";
import type { Clipboard } from "../alerts/clipboard.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { isDark } from "../clients/color-scheme.ts";
import type { TtyQueries } from "../clients/tty-queries.ts";
import type { PaneMemory } from "../recovery/pane-memory.ts";
import type { ScreenCheckpoints } from "../recovery/screen-checkpoints.ts";
import type { Saver } from "../saving/saver.ts";
import type { SpareLauncher } from "../spare-launcher.ts";
import { LineRun } from "./exec/line-run.ts";
import { awaitsCommand } from "./exec/readiness.ts";
import { readImageFile } from "./image-file.ts";
import { environmentOf, launchFor } from "./launch.ts";
import type { PtyProcess } from "./pane-backend.ts";
import { PaneFolders } from "./pane-folders.ts";
import type { SignalServices } from "./pane-signals.ts";
import { dropShellProgress, signalHandlers } from "./pane-signals.ts";
import { PanePipe } from "./pipe/pane-pipe.ts";
import { summarizeProcess } from "./process-summary.ts";
import { PtyBackend } from "./pty-backend.ts";
import { INPUT_PAUSE_BYTES, type PaneServices, TerminalPane } from "./terminal-pane.ts";

export interface PaneRuntimeServices extends ProcessWatchServices, FollowedFileServices, BellServices, SignalServices {
  readonly loop: Loop;
  /** A pane may move to another session, so its timers must not end with this one. */
  readonly server: {
    readonly loop: Loop;
    readonly children: Children;
    readonly spareLauncher: SpareLauncher;
    checkRoomForPane(): void;
  };
  readonly recovery: { readonly screens: ScreenCheckpoints; pipesChanged(): void };
  readonly queries: TtyQueries;
  readonly clipboard: Pick<Clipboard, "copyEncoded">;
  readonly saver: Pick<Saver, "printed" | "exited">;
  readonly plugins: Pick<PluginInstances, "lifecycle" | "screenOf">;
  attachmentOf(client: Client): AttachedClient | undefined;
  tell(client: Client, error: unknown): void;
}

/** Gives a session's panes their emulators, processes and plugins, and carries what they do back to the server. */
export class PaneRuntime implements PanePort, ProcessPort, MatchingPort {
  readonly terminals = new Map<PaneId, TerminalPane>();
  readonly agents: AgentCatalog;
  private readonly folders = new PaneFolders();
  private readonly matchers = new Set<MatcherProcess>();
  private readonly launching = new Set<Pane>();
  private readonly services: PaneServices;
  private readonly activity: ProcessWatch;
  private readonly rules: StateRules;

  constructor(private readonly runtime: PaneRuntimeServices) {
    const { loop } = runtime.server;
    this.activity = new ProcessWatch(runtime, this.terminals);
    const recheckAll = (): void => this.activity.recheckAll();
    this.rules = new StateRules(runtime, recheckAll);
    this.agents = new AgentCatalog(runtime, recheckAll);
    const bells = new Bells(runtime);
    const leading = (): Client => leadingClient(runtime.session);
    this.services = {
      loop,
      screens: () => runtime.recovery.screens,
      mark: () => runtime.session.mark,
      nextMark: () => ++runtime.session.mark,
      cellPixels: () => leading().cellPixels,
      queries: runtime.queries,
      isDark: () => isDark(leading(), runtime.queries.colors.get(BACKGROUND_SLOT)),
      allowsChecksum: () => runtime.session.config.options.allow_screen_checksum,
      allowsClipboardRead: () => leading().config.options.dangerously_enable_paste_buffer_read,
      drawsSixel: () => runtime.attachmentOf(leading())?.drawsSixel === true,
      images: {
        allowsKittyGraphics: () => runtime.session.config.options.support_kitty_graphics_protocol,
        showsImages: () => {
          const attachments = [...runtime.attachments].filter(({ client }) => !client.watching);
          return attachments.length === 0 || attachments.some(({ drawsImages }) => drawsImages);
        },
        imageBudget: new ImageBudget(),
      },
      readImageFile: (file, done) => {
        const reading = runtime.files.run(file.path, readImageFile, file);
        reading.then(done, () => done(undefined)).catch(loop.report);
      },
      copied: (pane, base64, target, isWrapped) => {
        const { adapter } = runtime.session;
        const copy = (): void => runtime.clipboard.copyEncoded(leading(), base64, target);
        if (adapter?.programCopies) adapter.programCopies(pane, isWrapped, copy);
        else copy();
      },
      named: (pane, name) => runtime.session.adapter?.named?.(pane, name),
      copyTooLarge: () => runtime.tell(leading(), failed("Copy failed: a program tried to copy more than 16 MiB.")),
      rang: (pane) => bells.ring(pane),
      signalHandlers: (pane, job) => signalHandlers(runtime, pane, job, this.folders),
      printed: (terminal, urgent) => {
        for (const attachment of runtime.attachments) attachment.printed(terminal.screen, urgent);
        runtime.saver.printed();
        this.activity.recheck(terminal.pane);
        runtime.session.events.emit(terminal.outputEvent);
      },
      retitled: (pane) => {
        runtime.session.adapter?.retitled?.(pane);
        this.runtime.session.events.emit({ type: "pane_reported", pane });
        this.activity.markChangedSoon();
      },
      isAtPrompt: (process) => isAtPrompt(runtime.session, process),
      markChanged: () => markChanged(runtime.session),
      inputDrained: () => {
        for (const attachment of runtime.attachments) attachment.updateReading();
      },
      pipeChanged: (pane, problem) => {
        runtime.recovery.pipesChanged();
        markChanged(runtime.session);
        if (problem === undefined) return;
        const warning = failed(`Pane ${pane.id}: ${problem}`);
        runtime.log.warn(warning.message);
        for (const client of runtime.session.clients) runtime.tell(client, warning);
      },
      launched: (pane) => {
        this.launching.delete(pane);
        this.folders.launched(runtime.session, pane);
        this.activity.recheck(pane);
        this.runtime.session.events.emit({ type: "pane_launched", pane });
      },
      exited: (pane, status, failure, signal) => {
        this.launching.delete(pane);
        runtime.saver.exited(pane, status);
        this.runtime.session.events.emit({ type: "pane_exited", pane, status, failure });
        programEnded(runtime.session, pane, status, { failure, signal });
        markChanged(runtime.session);
        reconcile(runtime.session);
      },
    };
  }

  fit(pane: Pane, size: Size): void {
    const terminal = this.terminals.get(pane.id);
    if (terminal) terminal.resize(size);
    else this.createTerminal(pane, size);
  }

  /** With a snapshot, the terminal has that text and size. */
  createTerminal(
    pane: Pane,
    size: Size,
    memory: PaneMemory = this.runtime.recovery.screens.memoryFor(pane.uid),
    snapshot?: Uint8Array,
  ): TerminalPane {
    const historyLimit = pane.rules?.historyLimit ?? this.runtime.session.config.options.scroll_buffer_size;
    const terminal = new TerminalPane(pane, { ...size, historyLimit, memory, snapshot }, this.services);
    this.terminals.set(pane.id, terminal);
    this.activity.recheck(pane);
    return terminal;
  }

  start(pane: Pane): void {
    const { session, plugins, server } = this.runtime;
    if (isPlugin(pane)) {
      plugins.lifecycle.start(pane);
      return;
    }
    server.checkRoomForPane();
    const launch = { ...launchFor(session, pane), spelling: this.folders.starting(session, pane) };
    const start = { launch, settings: session.defaults.terminal };
    this.terminals.get(pane.id)?.start((size, listener) => PtyBackend.spawn(server, start, size, listener));
    this.launching.add(pane);
    this.activity.recheck(pane);
    this.runtime.session.events.emit({ type: "pane_started", pane });
  }

  stop(pane: Pane): void {
    const terminal = this.terminals.get(pane.id);
    if (!terminal?.running) return;
    this.launching.delete(pane);
    terminal.stop();
    this.runtime.session.events.emit({ type: "pane_exited", pane, status: null });
  }

  suspend(pane: Pane): () => void {
    return this.terminals.get(pane.id)?.suspend() ?? (() => {});
  }

  outputOf(pane: Pane): PaneBytes | undefined {
    return this.terminals.get(pane.id)?.output;
  }

  /** Gives a pane the process that an earlier server started in it. */
  adopt(terminal: TerminalPane, pty: PtyProcess): void {
    terminal.adopt((size, listener) => PtyBackend.adopt(this.runtime.server, pty, size, listener));
  }

  /** Gives another session a pane's terminal, which goes on as `pane`'s once the returned function is called. */
  giveTo(other: PaneRuntime, before: Pane, pane: Pane): () => void {
    const terminal = this.terminals.get(before.id);
    this.runtime.plugins.lifecycle.closePane(before);
    this.activity.forget(before);
    this.terminals.delete(before.id);
    this.folders.giveTo(other.folders, before, pane);
    if (this.launching.delete(before)) other.launching.add(pane);
    if (!terminal) return () => {};
    other.terminals.set(pane.id, terminal);
    other.activity.recheck(pane);
    return () => terminal.moveTo(pane, other.services);
  }

  /** For a session that has ended. */
  dispose(): void {
    this.rules.close();
    this.agents.close();
  }

  launchingPanes(): Pane[] {
    return [...this.launching];
  }

  close(pane: Pane): void {
    this.launching.delete(pane);
    this.runtime.session.events.emit({ type: "pane_closed", pane });
    this.runtime.plugins.lifecycle.closePane(pane);
    this.terminals.get(pane.id)?.close();
    this.activity.forget(pane);
    this.terminals.delete(pane.id);
    const { program } = pane;
    if (program.kind !== "edit" || !program.temporary) return;
    this.runtime.files
      .run(program.file, removeTemporaryFile, program.file)
      .catch((error) => this.runtime.log.error(error));
  }

  screenOf(pane: Pane, client?: Client): PaneScreen | undefined {
    return (
      this.terminals.get(pane.id)?.screen ??
      (client && this.runtime.plugins.screenOf(pane, client, this.runtime.session))
    );
  }

  write(pane: Pane, bytes: Uint8Array): void {
    this.terminals.get(pane.id)?.write(bytes);
    this.typedInto(pane);
  }

  async holdInput<Result>(pane: Pane, bytes: number, use: (input: HeldInput) => Promise<Result>): Promise<Result> {
    this.typedInto(pane);
    try {
      return await this.terminals.get(pane.id)!.input.hold(bytes, use);
    } finally {
      this.typedInto(pane);
    }
  }

  isInputHeld(pane: Pane): boolean {
    return this.terminals.get(pane.id)?.input.isSubmitting ?? false;
  }

  runLine(pane: Pane, request: LineRequest): Promise<number> {
    return new LineRun(this.runtime.session, this.terminals.get(pane.id)!, request).start();
  }

  awaitsCommand(pane: Pane): boolean {
    const terminal = this.terminals.get(pane.id);
    return terminal !== undefined && awaitsCommand(this.runtime.session, terminal);
  }

  echoerOf(pane: Pane): Echoer {
    const master = this.terminals.get(pane.id)?.running?.master;
    if (master === undefined) return "nobody";
    return echoesInput(master) ? "terminal" : isCanonical(master) ? "nobody" : "program";
  }

  startPipe(pane: Pane, destination: PipeDestination, format: PipeState["format"]): Promise<void> {
    const { server, session } = this.runtime;
    const terminal = this.terminals.get(pane.id)!;
    if (terminal.pipe)
      throw conflict(`Pane ${pane.id} is piped to ${terminal.pipe.state.target} already.`, "Stop that with --stop.");
    server.checkRoomForPane();
    const isFile = "path" in destination;
    const target = isFile ? destination : { env: environmentOf(session, pane, destination.cwd), ...destination };
    const direction = isFile ? undefined : destination.direction;
    const { limits, umask } = session.defaults;
    const request = { target, isRecording: format === "asciicast", limits, umask };
    const pipe = PanePipe.start(
      server,
      terminal,
      { target: isFile ? destination.path : destination.argv[0]!, format, direction },
      request,
    );
    pane.pipe = pipe.state;
    terminal.pipeChanged();
    return pipe.opened();
  }

  stopPipe(pane: Pane): Promise<void> {
    const pipe = this.terminals.get(pane.id)?.pipe;
    if (pipe) return pipe.stop();
    if (pane.pipe?.phase === "failed") throw failed(`The pipe had already stopped. ${pane.pipe.problem}`);
    throw failed(`Pane ${pane.id} is not piped.`);
  }

  dropPipe(pane: Pane): void {
    this.terminals.get(pane.id)?.pipe?.drop();
  }

  private typedInto(pane: Pane): void {
    const terminal = this.terminals.get(pane.id);
    if (!terminal) return;
    terminal.untouchedSince = undefined;
    dropShellProgress(pane);
    this.activity.typedInto(pane);
  }

  startMatcher(regex: RegExp): Matcher {
    return new MatcherProcess(this.runtime.loop, regex, this.matchers);
  }

  isInputFull(pane: Pane): boolean {
    return (this.terminals.get(pane.id)?.unreadInput ?? 0) >= INPUT_PAUSE_BYTES;
  }

  inspect(pane: Pane): ProcessInfo | undefined {
    return this.terminals.get(pane.id)?.inspect();
  }

  ttyOf(pane: Pane): PaneTty | undefined {
    return this.terminals.get(pane.id)?.tty();
  }

  summarize(pid: number): ProcessSummary | undefined {
    return summarizeProcess(pid);
  }

  folderOf(pane: Pane, inspected: ProcessInfo | undefined = this.inspect(pane)): string {
    return this.folders.folderOf(this.runtime.session, pane, inspected);
  }

  jobExists(job: number): boolean {
    return jobExists(job);
  }

  matchRule(subject: RuleSubject): StateRule | undefined {
    return this.rules.match(subject);
  }
}
