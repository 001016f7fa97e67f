import { failed, messageOf, type UserError } from "../../base/errors.ts";
import { attempt, type Eventual } from "../../base/eventual.ts";
import { type Key, keyName } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import { markChanged } from "../../session/changes.ts";
import { isInBackground } from "../../session/panes/background.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { Client, Pane } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Presentation } from "../api/view.ts";
import { looksLikeBar } from "./bar-size.ts";
import { BuiltinPlugin } from "./builtin-plugin.ts";
import type { Builtins } from "./builtins.ts";
import type { InstanceHandle } from "./instance-handle.ts";
import { isApp, loadPlugin } from "./load.ts";
import type { Locals } from "./locals.ts";
import type { PluginInput, RunningPlugin } from "./running-plugin.ts";
import type { PluginServices } from "./services.ts";
import type { StateRound } from "./state-round.ts";

/** Wipes the screen and keeps long rows from wrapping into the next. */
const BLANK_PAGE = "\x1b[m\x1b[?7l\x1b[?25l\x1b[H\x1b[2J";
/** How many keys and clicks are queued while a plugin's code is being imported. */
const MAX_EARLY_EVENTS = 1000;

const NOT_LOADED: RunningPlugin = { input(): void {}, sendStates(): void {}, render: () => "" };

function noPresentation(): Presentation {
  return { noticeRank: 0, showsNotices: false };
}

/** What an instance needs of `Lifecycle`, which starts and ends it. */
export interface InstanceOwner {
  readonly services: PluginServices;
  readonly builtins: Builtins;
  readonly sessionLocals: Locals<PluginServices>;
  /** The session has ended, so nothing starts. */
  readonly isClosed: boolean;
  /** Set if no plugin may start. */
  readonly refusal: UserError | undefined;
  /** Whether the next start of this URL must skip the cache. Asking clears the request. */
  takeSkipCache(url: string): boolean;
  /** Gives a plugin that has just been imported the state of the session. */
  sendFirstStates(instance: Instance): void;
  /** The session does not finish ending before this promise has. */
  awaitClosing(closing: Promise<void>): void;
}

/** One plugin, running in one pane for one client. If it throws, the pane shows why and nothing else is harmed. */
export class Instance {
  screen: PaneScreen | undefined;
  plugin: RunningPlugin = NOT_LOADED;
  presentation = noPresentation();
  isVisible = false;
  private life = new AbortController();
  private loading: { done: Promise<void>; events: PluginInput[] } | undefined;
  private stale = true;
  /** Whoever is calling the plugin has a frame made afterwards, so the plugin need not ask for one. */
  private willBeDrawn = false;
  /** While it starts, its tab is about to be laid out and drawn, so it need not ask for either. */
  private isStarting = false;

  constructor(
    private readonly owner: InstanceOwner,
    readonly pane: Pane,
    public client: Client,
  ) {
    this.start();
  }

  /** Returns whether the plugin now wants to be drawn. */
  send(event: PluginInput): boolean {
    if (this.loading && this.loading.events.length < MAX_EARLY_EVENTS) this.loading.events.push(event);
    if (event.type === "key" && this.screen?.deselect()) this.stale = true;
    this.beforeDrawing((plugin) => plugin.input(event));
    return this.stale;
  }

  sendStates(round: StateRound): void {
    const send = (plugin: RunningPlugin): void => plugin.sendStates(round);
    if (round.occasion === "frame") this.beforeDrawing(send);
    else this.ask(send);
  }

  async pipe(message: PipeMessage): Promise<void> {
    while (this.loading) await this.loading.done;
    const { plugin } = this;
    try {
      if (await plugin.pipe?.(message)) this.redraw();
    } catch (error) {
      if (plugin === this.plugin) this.fail(error);
    }
  }

  /** Whether it takes a key as an overlay. A key `isTyped` if it would otherwise go to the focused pane. */
  wantsKey(key: Key, isTyped: boolean): boolean {
    const wanted = this.presentation.overlayKeys;
    return wanted !== undefined && ((isTyped && wanted.allTyping) || wanted.keys.includes(keyName(key)));
  }

  draw({ columns, rows }: Size): void {
    this.screen ??= this.owner.services.createScreen({ columns, rows });
    const { terminal } = this.screen;
    const resized = terminal.columns !== columns || terminal.rows !== rows;
    if (!resized && !this.stale) return;
    if (resized) terminal.resize(columns, rows);
    this.ask((plugin) => {
      const text = plugin.render({ columns, rows });
      if (!plugin.paint?.(terminal, text)) terminal.writeText(BLANK_PAGE + text.split("\n", rows).join("\r\n"));
      const { cursor } = plugin;
      terminal.writeText(cursor ? `\x1b[${cursor.y + 1};${cursor.x + 1}H\x1b[?25h` : "\x1b[?25l");
    });
    this.stale = false;
  }

  reload(): void {
    this.close();
    this.life = new AbortController();
    this.start();
    this.redraw();
  }

  close(): void {
    this.life.abort();
    this.retire();
  }

  private start(): void {
    const { owner, life } = this;
    if (owner.isClosed) return;
    const begin = (create: () => RunningPlugin): void => {
      this.plugin = create();
    };
    this.isStarting = true;
    try {
      if (owner.refusal) throw owner.refusal;
      const loaded = loadPlugin(owner.builtins, this.handle(life.signal));
      if (loaded instanceof Promise) this.awaitImport(loaded, begin);
      else begin(loaded);
    } catch (error) {
      this.fail(error);
    } finally {
      this.isStarting = false;
    }
  }

  private awaitImport(loaded: Promise<() => RunningPlugin>, begin: (create: () => RunningPlugin) => void): void {
    const { signal } = this.life;
    const events: PluginInput[] = [];
    // Until it has said otherwise it counts as a bar, so that the first keys reach a shell.
    if (this.pane.attributes.borderless) this.pane.selectable = false;
    const finish = (create: () => RunningPlugin): void => {
      if (signal.aborted) return;
      this.loading = undefined;
      begin(create);
      this.owner.sendFirstStates(this);
      for (const event of events) this.send(event);
      this.redraw();
    };
    const done = loaded.then(finish).catch((error) => (signal.aborted ? undefined : this.fail(error)));
    this.loading = { done, events };
  }

  private handle(signal: AbortSignal): InstanceHandle {
    const { pane, owner } = this;
    if (pane.program.kind !== "plugin") throw new Error(`Pane ${pane.id} is not a plugin.`);
    const { url, configuration } = pane.program;
    const instance = this;
    return {
      services: owner.services,
      sessionLocals: owner.sessionLocals,
      presentation: this.presentation,
      isApp: isApp(owner.builtins, url),
      pane,
      url,
      configuration,
      signal,
      skipsCache: owner.takeSkipCache(url),
      get client(): Client {
        return instance.client;
      },
      get isVisible(): boolean {
        return instance.isVisible;
      },
      fail: (error) => (signal.aborted ? undefined : this.fail(error)),
      reload: () => (signal.aborted ? undefined : this.reload()),
      setSelectable: (selectable) => {
        if (signal.aborted || pane.selectable === selectable) return;
        pane.selectable = selectable;
        if (this.screen || !this.isStarting) markChanged(owner.services.session);
      },
      redraw: (evenIfUnseen) => this.redraw(evenIfUnseen),
    };
  }

  private beforeDrawing(call: (plugin: RunningPlugin) => void): void {
    const before = this.willBeDrawn;
    this.willBeDrawn = true;
    try {
      this.ask(call);
    } finally {
      this.willBeDrawn = before;
    }
  }

  private redraw(evenIfUnseen = false): void {
    this.stale = true;
    const isSeen = this.isVisible || this.presentation.box !== undefined || evenIfUnseen;
    if (isSeen && !this.willBeDrawn && !this.isStarting) this.owner.services.redraw();
  }

  private ask<Answer>(question: (plugin: RunningPlugin) => Answer): Answer {
    try {
      return question(this.plugin);
    } catch (error) {
      this.fail(error);
      return question(this.plugin);
    }
  }

  private retire(): void {
    const { plugin, owner } = this;
    this.plugin = NOT_LOADED;
    this.loading = undefined;
    this.presentation = noPresentation();
    attempt(
      (): Eventual<void> => {
        const closing = plugin.close?.();
        if (closing instanceof Promise) owner.awaitClosing(closing);
        return closing;
      },
      (error) => owner.services.report(error),
    );
  }

  private fail(error: unknown): void {
    const { pane, owner, client } = this;
    const reason = messageOf(error);
    owner.services.report(error);
    this.retire();
    const handle = this.handle(this.life.signal);
    this.plugin = new BuiltinPlugin(handle, (host) =>
      owner.builtins.unavailable(host, reason, (size) => looksLikeBar(handle, size)),
    );
    this.redraw();
    // Nobody would see its pane.
    if (isInBackground(pane) || pane.hidden) owner.services.tell(client, failed(`Plugin ${pane.id}: ${reason}`));
  }
}
