import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { TextFeed } from "../../base/text-feed.ts";
import type { ConfigChange } from "../../config/config.ts";
import { locatePlugin } from "../../config/data-folder.ts";
import { readPluginUrl } from "../../config/kdl/plugins.ts";
import type { Layout, LayoutSource } from "../../config/layouts/layout.ts";
import { isRemoteLayout, layoutPlace, loadLayout } from "../../config/layouts/load.ts";
import type { StateRule } from "../../config/state-rules/rules.ts";
import type { Key } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { Size } from "../../layout/rect.ts";
import { isEnterable } from "../../os/files/files.ts";
import { removeTemporaryFile } from "../../os/files/text-files.ts";
import { Children } from "../../os/process/children.ts";
import type { Launcher } from "../../os/process/launcher.ts";
import { jobExists } from "../../os/process/pty.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { SwitchTarget } from "../../protocol/messages.ts";
import type { NestingMessage } from "../../protocol/nesting.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import type { RuleSubject } from "../../session/activity/rule-matching.ts";
import { isPlugin, leadingClient, tabOf } from "../../session/lookup.ts";
import { programEnded } from "../../session/panes/panes.ts";
import { holdFailed } from "../../session/panes/programs.ts";
import type {
  Matcher,
  PluginControl,
  ProcessInfo,
  ProcessSummary,
  SessionEvent,
  SessionHost,
  Spool,
  Submission,
} from "../../session/ports.ts";
import { reconcileLocally } from "../../session/session.ts";
import type { Client, Pane, PaneId } from "../../session/state.ts";
import { markDirty } from "../../session/tab-snapshots.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { Slicer } from "../../session/text/slices.ts";
import { ownFoldersAnswer } from "../../storage/own-folders.ts";
import { ImageBudget } from "../../vt/graphics/budget.ts";
import { BACKGROUND_SLOT } from "../../vt/palette.ts";
import { ActivityWatch } from "../activity/activity-watch.ts";
import { MatcherProcess } from "../activity/matcher.ts";
import { StateRules } from "../activity/state-rules.ts";
import { Bells } from "../alerts/bells.ts";
import { isDark } from "../clients/color-scheme.ts";
import type { PaneMemory } from "../recovery/pane-memory.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { findLayout } from "../startup.ts";
import { readImageFile } from "./image-file.ts";
import { launchFor } from "./launch.ts";
import { PaneFolders } from "./pane-folders.ts";
import { dropShellProgress, signalHandlers } from "./pane-signals.ts";
import { INPUT_PAUSE_BYTES, type PaneServices, TerminalPane } from "./terminal-pane.ts";
import { TextSpool } from "./text-spool.ts";

/** Gives a session's panes their emulators, processes and plugins, and carries what they do back to the server. */
export class PaneRuntime implements SessionHost {
  readonly children: Children;
  readonly terminals = new Map<PaneId, TerminalPane>();
  /** One that was started ahead of need, for the next pane. */
  spareLauncher: Launcher | undefined;
  private readonly folders = new PaneFolders();
  readonly slicer = new Slicer((run) => void this.after(0, run));
  private readonly launching = new Set<Pane>();
  private readonly observers = new Set<(event: SessionEvent) => void>();
  private readonly services: PaneServices;
  private readonly activity: ActivityWatch;
  private readonly rules: StateRules;

  constructor(private readonly runtime: SessionRuntime) {
    const { loop } = runtime;
    const children = new Children(loop);
    this.children = children;
    this.activity = new ActivityWatch(runtime);
    this.rules = new StateRules(runtime, () => {
      for (const { pane } of this.terminals.values()) this.activity.recheck(pane);
    });
    const bells = new Bells(runtime);
    const leading = (): Client => leadingClient(runtime.session);
    this.services = {
      loop,
      children,
      screens: () => runtime.recovery.screens,
      mark: () => runtime.session.mark,
      nextMark: () => ++runtime.session.mark,
      cellPixels: () => leading().cellPixels,
      queries: runtime.queries,
      isDark: () => isDark(leading(), runtime.queries.colors.get(BACKGROUND_SLOT)),
      allowsChecksum: () => runtime.session.config.options.allow_screen_checksum,
      allowsClipboardRead: () => leading().config.options.dangerously_enable_paste_buffer_read,
      drawsSixel: () => runtime.attachmentOf(leading())?.traits.drawsSixel === true,
      images: {
        allowsKittyGraphics: () => runtime.session.config.options.support_kitty_graphics_protocol,
        showsImages: () => {
          const attachments = [...runtime.attachments].filter(({ client }) => !client.watching);
          return attachments.length === 0 || attachments.some(({ traits }) => traits.drawsImages);
        },
        imageBudget: new ImageBudget(),
      },
      readImageFile: (file, done) => {
        const reading = runtime.files.run(file.path, readImageFile, file);
        reading.then(done, () => done(undefined)).catch(loop.report);
      },
      copy: (base64, target) => runtime.clipboard.copyEncoded(leading(), base64, target),
      copyTooLarge: () => runtime.tell(leading(), failed("Copy failed: a program tried to copy more than 16 MiB.")),
      rang: (pane) => bells.ring(pane),
      signalHandlers: (pane, job) => signalHandlers(runtime, pane, job, this.folders),
      printed: (terminal, urgent) => {
        for (const attachment of runtime.attachments) attachment.printed(terminal.screen, urgent);
        runtime.saver.printed();
        this.activity.recheck(terminal.pane);
        this.emit(terminal.output);
      },
      retitled: (pane) => {
        this.emit({ type: "announced", pane });
        markDirty(runtime.session.tabs.filter(({ id }) => id === pane.tabId));
        runtime.titleRevision++;
        for (const { display } of runtime.attachments) display.sessionChanged(false);
      },
      isAtPrompt: (process) => isAtPrompt(runtime.session, process),
      paneChanged: (pane) => {
        markDirty(runtime.session.tabs.filter(({ id }) => id === pane.tabId));
        runtime.revision++;
      },
      inputDrained: () => {
        for (const attachment of runtime.attachments) attachment.updateReading();
      },
      launched: (pane) => {
        this.launching.delete(pane);
        this.folders.launched(runtime.session, pane);
        this.activity.recheck(pane);
        this.emit({ type: "launched", pane });
      },
      exited: (pane, status, failure) => {
        this.launching.delete(pane);
        runtime.saver.exited(pane, status);
        this.emit({ type: "exited", pane, status, failure });
        const tab = tabOf(runtime.session, pane);
        if (failure) holdFailed(runtime.session, pane, failure, status);
        else programEnded(runtime.session, pane, status);
        reconcileLocally(runtime.session, tab);
      },
    };
  }

  get plugins(): PluginControl {
    return this.runtime.plugins.lifecycle;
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
    const historyLimit = this.runtime.session.config.options.scroll_buffer_size;
    const terminal = new TerminalPane(pane, { ...size, historyLimit, memory, snapshot }, this.services);
    this.terminals.set(pane.id, terminal);
    this.activity.recheck(pane);
    return terminal;
  }

  start(pane: Pane): void {
    const { session, plugins } = this.runtime;
    if (isPlugin(pane)) {
      plugins.lifecycle.start(pane);
      return;
    }
    const launch = { ...launchFor(session, pane), spelling: this.folders.starting(session, pane) };
    this.terminals.get(pane.id)?.start(launch, session.defaults.terminal, this.spareLauncher);
    this.spareLauncher = undefined;
    this.launching.add(pane);
    this.activity.recheck(pane);
    this.emit({ type: "started", pane });
  }

  dismissSpareLauncher(): void {
    if (this.spareLauncher) this.children.onExit(this.spareLauncher.pid, () => {});
    this.spareLauncher?.close();
    this.spareLauncher = undefined;
  }

  launchingPanes(): Pane[] {
    return [...this.launching];
  }

  close(pane: Pane): void {
    this.launching.delete(pane);
    this.emit({ type: "closing", pane });
    this.runtime.plugins.lifecycle.closePane(pane);
    this.terminals.get(pane.id)?.close();
    this.terminals.delete(pane.id);
    this.activity.forget(pane);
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

  async submit(pane: Pane, text: Uint8Array, submission: Submission): Promise<void> {
    this.typedInto(pane);
    await this.terminals.get(pane.id)?.input.submit(text, submission);
    this.typedInto(pane);
  }

  private typedInto(pane: Pane): void {
    const terminal = this.terminals.get(pane.id);
    if (!terminal) return;
    terminal.untouchedSince = undefined;
    dropShellProgress(pane);
    this.activity.recheck(pane);
  }

  observe(observer: (event: SessionEvent) => void): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  emit(event: SessionEvent): void {
    for (const observer of this.observers) {
      try {
        observer(event);
      } catch (error) {
        this.runtime.explain(error);
      }
    }
  }

  after(milliseconds: number, run: () => void): () => void {
    const timer = this.runtime.loop.timer(run);
    timer.setIn(milliseconds);
    return () => timer.cancel();
  }

  startMatcher(regex: RegExp): Matcher {
    return new MatcherProcess(this.runtime.loop, regex);
  }

  isInputFull(pane: Pane): boolean {
    return (this.terminals.get(pane.id)?.unreadInput ?? 0) >= INPUT_PAUSE_BYTES;
  }

  inspect(pane: Pane): ProcessInfo | undefined {
    return this.terminals.get(pane.id)?.inspect();
  }

  summarize(pid: number): ProcessSummary | undefined {
    // Loaded here, since binding its system calls would slow the start.
    const { summarizeProcess }: typeof import("./process-summary.ts") = require("./process-summary.ts");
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

  reconcileSoon(): void {
    this.activity.reconcileSoon();
  }

  openSpool(): Spool {
    return new TextSpool(this.runtime.files, process.env.TMPDIR || "/tmp");
  }

  isFolder(path: string): Promise<boolean> {
    return this.runtime.files.run(path, isEnterable, path);
  }

  locatePlugin(url: string, cwd: string): Promise<string> {
    const { files, session } = this.runtime;
    return files.run(
      readPluginUrl(url, cwd).slice("file:".length),
      locatePlugin,
      url,
      cwd,
      session.startFlags?.dataFolder,
    );
  }

  loadLayout(source: LayoutSource): Eventual<Layout> {
    const { text, name = "default" } = source;
    if (text !== undefined || isRemoteLayout(name)) return findLayout(source);
    return this.runtime.files.run(layoutPlace(source), loadLayout, source);
  }

  copy(client: Client, text: string | TextFeed): void {
    this.runtime.clipboard.copy(client, text);
  }

  reconfigure(client: Client, change: ConfigChange): Eventual<void> {
    return this.runtime.settings.change(client, change);
  }

  press(client: Client, key: Key): void {
    this.runtime.attachmentOf(client)?.input.keyboard.press(key);
  }

  point(client: Client, event: MouseEvent): void {
    const attachment = this.runtime.attachmentOf(client);
    if (!attachment) throw failed("No client is attached.");
    attachment.input.point(event);
  }

  runConfirmed(client: Client, call: ActionCall): void {
    this.runtime.run(client, [call], false);
  }

  save(): Promise<void> {
    return this.runtime.saver.save();
  }

  ownFoldersAnswer(): Promise<void> {
    return ownFoldersAnswer(this.runtime.files);
  }

  async rename(name: string): Promise<void> {
    const { listener, session, saver } = this.runtime;
    await this.ownFoldersAnswer();
    this.runtime.refuseIfEnding();
    const before = session.name;
    listener.rename(name);
    session.name = name;
    this.changed();
    await saver.renamed(before);
  }

  switchClient(client: Client, target: SwitchTarget): void {
    this.runtime.attachmentOf(client)?.end({ type: "ended", reason: "switch", target });
  }

  tellOuterSession(client: Client, message: NestingMessage): void {
    this.runtime.nesting.tellOuter(client, message);
  }

  detach(client: Client): void {
    this.runtime.attachmentOf(client)?.end({ type: "ended", reason: "detached" });
  }

  end(): void {
    this.runtime.end();
  }

  changed(): void {
    this.runtime.sessionChanged();
  }

  reconciled(): void {
    this.runtime.revision++;
    this.emit({ type: "settled" });
  }
}
