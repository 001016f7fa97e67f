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
import { looksLikeBar } from "./bar-look.ts";
import { BuiltinPlugin } from "./builtin-plugin.ts";
import type { Builtins } from "./builtins.ts";
import { isApp, loadPlugin } from "./load.ts";
import type { Locals } from "./locals.ts";
import type { PluginInput, RunningPlugin } from "./running-plugin.ts";
import type { Seat } from "./seat.ts";
import type { PluginServices } from "./services.ts";
import type { StateRound } from "./state-round.ts";

/** Wipes the screen and keeps long rows from wrapping into the next. */
const BLANK_PAGE = "\x1b[m\x1b[?7l\x1b[?25l\x1b[H\x1b[2J";
/** Of the keys and clicks that come while a plugin's code is being imported. */
const MAX_EARLY_EVENTS = 1000;

const NOT_LOADED: RunningPlugin = { input(): void {}, sendStates(): void {}, render: () => "" };

function noPresentation(): Presentation {
  return { noticeRank: 0, showsNotices: false };
}

/** What an instance needs of those that keep it. */
export interface Keeper {
  readonly services: PluginServices;
  readonly builtins: Builtins;
  readonly sessionLocals: Locals<PluginServices>;
  /** The session has ended, so nothing starts. */
  readonly isClosed: boolean;
  /** Set if no plugin may start. */
  readonly refusal: UserError | undefined;
  /** Whether the cached copy of a plugin is to be passed over, this once. */
  takeFreshness(url: string): boolean;
  /** Gives a plugin that has just been imported the state of the session. */
  introduce(instance: Instance): void;
  /** The server does not exit before this has settled. */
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
  /** Whatever starts a plugin lays its tab out next. After that, the plugin must ask. */
  private isStarting = false;

  constructor(
    private readonly keeper: Keeper,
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
    this.screen ??= this.keeper.services.createScreen({ columns, rows });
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
    const { keeper, life } = this;
    if (keeper.isClosed) return;
    const begin = (create: () => RunningPlugin): void => {
      this.plugin = create();
    };
    this.isStarting = true;
    try {
      if (keeper.refusal) throw keeper.refusal;
      const loaded = loadPlugin(keeper.builtins, this.seat(life.signal));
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
      this.keeper.introduce(this);
      for (const event of events) this.send(event);
      this.redraw();
    };
    const done = loaded.then(finish).catch((error) => (signal.aborted ? undefined : this.fail(error)));
    this.loading = { done, events };
  }

  private seat(signal: AbortSignal): Seat {
    const { pane, keeper } = this;
    if (pane.program.kind !== "plugin") throw new Error(`Pane ${pane.id} is not a plugin.`);
    const { url, configuration } = pane.program;
    const instance = this;
    return {
      services: keeper.services,
      sessionLocals: keeper.sessionLocals,
      presentation: this.presentation,
      isApp: isApp(keeper.builtins, url),
      pane,
      url,
      configuration,
      signal,
      isFresh: keeper.takeFreshness(url),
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
        if (this.screen || !this.isStarting) markChanged(keeper.services.session);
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
    if (isSeen && !this.willBeDrawn && !this.isStarting) this.keeper.services.redraw();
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
    const { plugin, keeper } = this;
    this.plugin = NOT_LOADED;
    this.loading = undefined;
    this.presentation = noPresentation();
    attempt(
      (): Eventual<void> => {
        const closing = plugin.close?.();
        if (closing instanceof Promise) keeper.awaitClosing(closing);
        return closing;
      },
      (error) => keeper.services.report(error),
    );
  }

  private fail(error: unknown): void {
    const { pane, keeper, client } = this;
    const reason = messageOf(error);
    keeper.services.report(error);
    this.retire();
    const seat = this.seat(this.life.signal);
    this.plugin = new BuiltinPlugin(seat, (host) =>
      keeper.builtins.unavailable(host, reason, (size) => looksLikeBar(seat, size)),
    );
    this.redraw();
    // Nobody would see its pane.
    if (isInBackground(pane) || pane.hidden) keeper.services.tell(client, failed(`Plugin ${pane.id}: ${reason}`));
  }
}
