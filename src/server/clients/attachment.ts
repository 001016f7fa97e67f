import { failed, type UserError } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import type { InputEvent } from "../../input/decoder.ts";
import type { Key } from "../../input/key.ts";
import type { InputModes } from "../../input/modes.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { TtyReply } from "../../input/reply.ts";
import type { Size } from "../../layout/rect.ts";
import type { Loop } from "../../os/loop/loop.ts";
import {
  type Attach,
  clampWindow,
  type Ended,
  type ServerMessage,
  type SwitchTarget,
  type Window,
} from "../../protocol/messages.ts";
import { ENTER_TTY, QUERY_BACKGROUND, QUERY_TTY, RESUME_TTY } from "../../protocol/tty.ts";
import type { ServerControl } from "../../protocol/web.ts";
import { colorDepthFrom, drawsPowerline } from "../../render/abilities.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane, focusPane } from "../../session/focus/focus.ts";
import { modeChanged } from "../../session/focus/mode-effects.ts";
import { paneWithUid } from "../../session/lookup.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import { rgbColor } from "../../vt/color.ts";
import type { Notifications } from "../alerts/notifications.ts";
import { Display } from "../frames/display.ts";
import type { FrameScheduler } from "../frames/frame-scheduler.ts";
import { ClientInput, type InputServices } from "../input/client-input.ts";
import type { Nesting } from "../nesting/nesting.ts";
import type { InputCount } from "../recovery/records/client.ts";
import type { Personalize, Settings } from "../settings/settings.ts";
import type { TmuxPort } from "../tmux/port.ts";
import type { AttachedClient } from "./attached-client.ts";
import { Browser, type BrowserServices } from "./browser.ts";
import { ClientTty, type Relay, type TtyListener } from "./client-tty.ts";
import { isDarkColor } from "./color-scheme.ts";
import { InputStream, type StreamServices } from "./input-stream.ts";
import type { OpeningNote } from "./opening-note.ts";
import { type ReturningClient, type ReturnServices, restoreClient } from "./returning.ts";
import { callsToShow, runsInside, type SessionPtys } from "./switching.ts";
import type { TtyQueries } from "./tty-queries.ts";
import { TtyTraits } from "./tty-traits.ts";

/** What an attachment needs of its session, besides what it hands on to its parts. */
export interface AttachmentServices extends InputServices, BrowserServices, ReturnServices, SessionPtys {
  readonly server: {
    readonly loop: Loop;
    readonly tmux: Pick<TmuxPort, "arrived" | "left"> | undefined;
    find(name: string): AttachmentServices | undefined;
  };
  readonly plugins: InputServices["plugins"] & BrowserServices["plugins"];
  readonly attachments: Set<AttachedClient>;
  readonly openingNote: OpeningNote;
  readonly frameScheduler: FrameScheduler;
  readonly recovery: StreamServices["recovery"] & {
    claim(id: number | undefined): ReturningClient | undefined;
    claimPlace(stream: string | undefined): ReturningClient | undefined;
    keepPlace(client: Client): void;
    readCount(stream: string): InputCount | undefined;
  };
  readonly settings: Pick<Settings, "change" | "prepare" | "apply">;
  readonly queries: Pick<TtyQueries, "probe" | "heard">;
  readonly notifications: Pick<Notifications, "heard">;
  readonly nesting: Pick<Nesting, "attached" | "leaving" | "outerSaid">;
  admit(size: Size, watching: boolean, wantedId: number | undefined): Client;
  /** Undoes `admit`, and takes the attachment out of `attachments`. */
  dismiss(attachment: AttachedClient): void;
  refreshEnvironment(): void;
  end(): void;
}

/** The socket to the client's process. */
export interface ClientConnection extends Relay {
  send(message: ServerMessage): void;
  sendControl(control: ServerControl): void;
  /** From now on it belongs to another session of the server. */
  moveTo(sessionName: string, attachment: Attachment): void;
  /** Closes once all that has been sent is out. */
  finish(): void;
}

/** One terminal's stay in one session. It joins the terminal's bytes to a client's input and display. */
export class Attachment implements AttachedClient, TtyListener {
  readonly client: Client;
  readonly display: Display;
  readonly env: Attach["env"];
  /** Set if the client has come through the web server. */
  private readonly browser: Browser | undefined;
  private readonly tty: ClientTty;
  private readonly input: ClientInput;
  private readonly stream: InputStream | undefined;
  private readonly traits: TtyTraits;
  /** Undoes each step of attaching, in reverse. */
  private readonly teardown: DisposableStack;
  /** Whether to close the terminal at the end. It is handed on when the client switches. */
  private ownsTty: boolean;

  /** Attaches, or throws and leaves the session as it was. With `previous`, it takes the terminal over from that. */
  constructor(
    private readonly runtime: AttachmentServices,
    readonly connection: ClientConnection,
    readonly message: Attach,
    personalize: Personalize,
    previous?: Attachment,
  ) {
    const { session } = runtime;
    const { window, watch, web } = message;
    if (web && !(watch ? session.isWatchable : session.isShared)) throw notShared(session);
    this.env = message.env;
    const numbered = watch ? undefined : message.input;
    const kept = watch || previous ? undefined : claimPlace(runtime, message);

    using steps = new DisposableStack();
    const client = runtime.admit(clampWindow(window), Boolean(watch), kept?.id);
    this.client = client;
    steps.defer(() => {
      // A session keeps the size of the last client to leave, and one that never arrived does not count.
      if (!this.teardown) client.size = session.headlessClient.size;
      if (this.teardown && client.inputStream !== undefined) runtime.recovery.keepPlace(client);
      runtime.dismiss(this);
    });
    client.inputStream = numbered?.stream;
    if (web) client.isWeb = true;
    client.dark = (previous?.client ?? kept)?.dark;
    client.darkBackground = previous?.client.darkBackground;
    client.hasOnly16Colors = colorDepthFrom(this.env) === 16;
    // The page brings a font with the arrows.
    client.drawsPowerline = web ? !message.webTerminal : drawsPowerline(this.env);
    client.inBackground = (previous?.client ?? kept)?.inBackground;
    // This comes before anything reconciles, which would count the pane that had the focus as seen.
    const wanted = web ? paneWithUid(session, message.focusUid ?? "") : session.panes[message.focus ?? ""];
    if (wanted && message.resume === undefined && !watch) focusPane(session, client, wanted);
    personalize(client, kept?.settings);
    restoreClient(runtime, client, message, kept);
    this.input = new ClientInput(runtime, client, {
      replied: (reply) => this.hear(reply),
      replay: (event) => this.tty.listener?.handle(event),
      watcherLeft: () => {
        // A page has its own ways out, and its user presses these keys to leave full screen or to copy.
        if (!web || message.webTerminal) this.end({ type: "ended", reason: "detached" });
      },
    });
    steps.defer(() => this.input.stop());
    this.tty = previous?.tty ?? new ClientTty(runtime.server.loop, connection, message);
    this.ownsTty = !previous;
    steps.defer(() => {
      if (this.ownsTty) this.tty.close();
    });
    this.display = steps.adopt(new Display(runtime.frameScheduler, client, this, this.env), (each) => each.stop());
    this.stream = previous ? previous.stream : numbered && this.openStream(numbered, kept);
    this.traits = new TtyTraits(this);
    this.traits.learnWindow(window);
    runtime.attachments.add(this);
    runtime.server.tmux?.arrived(session, this);
    steps.defer(() => runtime.server.tmux?.left(this));
    runtime.refreshEnvironment();

    if (previous) this.takeOver(previous);
    else this.setUpTty();
    if (web) this.browser = steps.adopt(this.openBrowser(), (browser) => browser.stop());
    this.configChanged();
    markChanged(session);
    reconcile(session);
    // Leaving has ended its search or its copy cursor.
    if (kept?.input && message.resume === undefined) modeChanged(session, client, client.config.baseMode);
    if (previous) this.stream?.moveTo(runtime, client);
    else this.stream?.start(kept?.input?.paneId === focusedPane(session, client)?.id);
    steps.defer(() => runtime.nesting.leaving(this));
    runtime.nesting.attached(this);
    this.tty.listener = this;
    this.teardown = steps.move();
    runtime.openingNote.offerTo(client, message.resume !== undefined);
  }

  get queued(): number {
    return this.tty.queued;
  }

  get lastSession(): string | undefined {
    return this.message.lastSession;
  }

  get drawsSixel(): boolean {
    return this.traits.drawsSixel;
  }

  get drawsImages(): boolean {
    return this.traits.drawsImages;
  }

  write(bytes: Uint8Array, isLasting: boolean = false): void {
    this.tty.write(bytes, isLasting);
  }

  writeText(text: string): void {
    this.tty.write(Buffer.from(text));
  }

  /** Takes the bytes that a client relays. */
  receiveInput(bytes: Uint8Array): void {
    (this.stream ?? this.tty).receive(bytes);
  }

  receiveControl(json: unknown): void {
    this.browser?.receive(json);
  }

  sendControl(control: ServerControl): void {
    this.browser?.send(control);
  }

  handle(event: InputEvent): void {
    this.input.handle(event);
  }

  handled(): void {
    if (this.input.keyboard.isPasteBlocked) this.tty.setReading(false);
  }

  escapeMs(): number | undefined {
    return this.runtime.session.adapter?.escapeMs?.();
  }

  hungUp(): void {
    this.forceClose();
  }

  press(key: Key): void {
    this.input.tap(key);
  }

  point(event: MouseEvent): void {
    this.input.point(event);
  }

  /** A paste waits in the terminal while its pane has no room for it. */
  updateReading(): void {
    this.tty.setReading(!this.input.keyboard.isPasteBlocked);
  }

  resize(window: Window): void {
    this.client.size = clampWindow(window);
    this.traits.learnWindow(window);
    // Terminals reflow or crop on their own, even if they end up at the size they had.
    this.repaint();
    this.measured();
  }

  /** A watcher's size does not affect the session, so only its own screen is drawn again. */
  measured(): void {
    if (this.client.watching) this.sessionChanged();
    else markChanged(this.runtime.session);
  }

  setDark(dark: boolean): void {
    if (dark === this.client.dark) return;
    // The background that the terminal reported before it turned is outdated.
    if (this.client.dark !== undefined) {
      this.client.darkBackground = undefined;
      this.writeText(QUERY_BACKGROUND);
    }
    this.runtime.settings.change(this.client, { dark });
  }

  printed(screen: PaneScreen, urgent: boolean): void {
    this.display.printed(screen, urgent);
    this.browser?.printed(screen);
  }

  sessionChanged(): void {
    this.redraw(true);
    this.browser?.sessionChanged();
    this.input.autolock.sessionChanged();
  }

  redraw(urgent: boolean): void {
    this.display.invalidate(urgent);
  }

  repaint(): void {
    this.display.repaint();
  }

  followKeyboard(modes: InputModes | undefined): void {
    const change = this.traits.keyboard.follow(modes, this.input.keyboard.takesCommands);
    if (change) this.writeText(change);
    // An adapter may leave the mouse to the terminal until a program asks for it.
    if (this.runtime.session.adapter) this.followMouse();
  }

  configChanged(): void {
    this.followMouse();
    this.display.configChanged();
  }

  private followMouse(): void {
    const { client } = this;
    const isWanted = this.runtime.session.adapter?.wantsMouse?.(client) ?? client.config.options.mouse_mode;
    this.tty.setMouse(isWanted && !client.watching);
  }

  /** The terminal was closed, or the client was told by a signal to go. */
  forceClose(): void {
    const { config, watching, isWeb } = this.client;
    if (config.options.on_force_close === "quit" && !watching && !isWeb) this.runtime.end();
    else this.end({ type: "ended", reason: "detached" });
  }

  /** Within the server the terminal is handed over. Otherwise the client is told to attach there itself. */
  switchTo(target: SwitchTarget, notes: Pick<Attach, "warnings" | "lateFlags"> = {}): Eventual<void> {
    const { runtime, message, client } = this;
    const next = runtime.server.find(target.name);
    const sidebar = client.sidebar?.isDocked || undefined;
    if (next?.session.name !== target.name || next.isEnding || !message.followsSwitch || client.watching) {
      this.end({ type: "ended", reason: "switch", target: { ...target, sidebar } });
      return;
    }
    if (next === runtime || runsInside(next, message))
      throw failed(`This terminal is inside session "${target.name}" already.`);
    const { warnings, lateFlags } = notes;
    const lastSession = runtime.session.name;
    const arrival = { ...message, resume: undefined, lastSession, focus: target.paneId, sidebar, warnings, lateFlags };
    return andThen(next.settings.prepare(arrival), (personalize) => {
      if (this.teardown.disposed) throw failed("The client has left.");
      const arrived = this.handOver(next, { ...arrival, window: client.size }, personalize);
      next.run(arrived.client, callsToShow(target));
      runtime.inputHolds.flush(client);
    });
  }

  end(message: Ended): void {
    if (this.teardown.disposed) return;
    if (!message.isReplaced) this.stream?.acknowledgeAll();
    // Only a broken link keeps the client's place. After a switch, the next session counts its input.
    if (!message.isReplaced) this.client.inputStream = undefined;
    this.teardown.dispose();
    this.connection.send({ ...message, session: this.runtime.session.name });
    this.connection.finish();
  }

  /** The client has died, so nobody else will put its terminal back in order. */
  abandon(): void {
    if (this.teardown.disposed) return;
    this.display.stop();
    this.tty.restore();
    this.teardown.dispose();
  }

  private get sessionId(): string {
    return new Date(this.runtime.session.createdAt).toISOString();
  }

  private openStream({ stream, offset }: NonNullable<Attach["input"]>, kept: ReturningClient | undefined): InputStream {
    const { runtime, client, connection } = this;
    const known = kept?.input?.stream === stream ? runtime.recovery.readCount(stream) : undefined;
    const count = known ?? { offset, isIntact: false, unfinished: "" };
    return new InputStream(stream, count, { runtime, client }, this.tty, (message) => connection.send(message));
  }

  private setUpTty(): void {
    const { traits } = this;
    this.connection.send({
      type: "attached",
      direct: this.tty.isDirect,
      clientId: this.client.id,
      sessionId: this.sessionId,
      countsInput: this.stream && true,
    });
    const isResuming = this.message.resume !== undefined;
    const setUp = (isResuming ? RESUME_TTY : ENTER_TTY) + traits.keyboard.start(isResuming);
    this.runtime.queries.probe(this, setUp + traits.questions);
  }

  private handOver(next: AttachmentServices, arrival: Attach, personalize: Personalize): Attachment {
    const { connection } = this;
    try {
      const arrived = new Attachment(next, connection, arrival, personalize, this);
      connection.moveTo(next.session.name, arrived);
      return arrived;
    } catch (error) {
      // A refusal comes while the client is still here. After `takeOver` it is in neither session.
      if (!this.ownsTty) {
        connection.send({ type: "ended", reason: "refused", error: next.explain(error) });
        connection.finish();
      }
      throw error;
    }
  }

  /** Ends the terminal's stay in its last session, with nothing that the user would see. */
  private takeOver(previous: Attachment): void {
    const { runtime, client, traits } = this;
    this.display.takeOver(previous.display);
    traits.inherit(previous.traits);
    const wishes = previous.client.mobileWishes;
    if (wishes) client.mobileWishes = { device: wishes.device, chosen: wishes.chosen };
    [previous.ownsTty, this.ownsTty] = [false, true];
    previous.client.inputStream = undefined;
    previous.teardown.dispose();
    this.updateReading();
    const from = previous.runtime.session.name;
    this.connection.send({
      type: "switched",
      session: runtime.session.name,
      from,
      clientId: client.id,
      sessionId: this.sessionId,
    });
    // Each session keeps the terminal's colours for its own panes.
    runtime.queries.probe(this, previous.traits.keyboard.stop() + traits.keyboard.start(false) + QUERY_TTY);
  }

  private openBrowser(): Browser {
    return new Browser(this.runtime, this, this.message.webTerminal === true, (control) =>
      this.connection.sendControl(control),
    );
  }

  private learnBackground(isDark: boolean): void {
    if (isDark === this.client.darkBackground) return;
    this.client.darkBackground = isDark;
    this.runtime.settings.apply(this.client);
  }

  private hear(reply: TtyReply): void {
    this.traits.learn(reply);
    if (reply.kind === "color" && reply.which === "background")
      this.learnBackground(isDarkColor(rgbColor(reply.red, reply.green, reply.blue)));
    if (this.client.watching) return;
    if (reply.kind === "notification") this.runtime.notifications.heard(this, reply.metadata, reply.payload);
    else if (reply.kind === "nesting") this.runtime.nesting.outerSaid(this, reply.payload);
    else this.runtime.queries.heard(this, reply);
  }
}

/** A stream has one connection. Its last may still look open, and must take nothing after the count has been read. */
function claimPlace(
  { attachments, recovery }: AttachmentServices,
  { input, resume }: Attach,
): ReturningClient | undefined {
  if (!input) return recovery.claim(resume);
  const last = attachments.values().find(({ client }) => client.inputStream === input.stream);
  last?.end({ type: "ended", reason: "detached", isReplaced: true });
  return recovery.claimPlace(input.stream) ?? recovery.claimPlace(input.follows) ?? recovery.claim(resume);
}

function notShared({ name, config }: Session): UserError {
  const isDisabled = config.options.web_sharing === "disabled";
  return failed(
    `Session "${name}" is not shared on the web.`,
    isDisabled ? 'It was started with web_sharing "disabled".' : "Run `girih action share-session` in it.",
  );
}
