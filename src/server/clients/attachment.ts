import { failed, type UserError } from "../../base/errors.ts";
import type { InputEvent } from "../../input/decoder.ts";
import type { Key } from "../../input/key.ts";
import type { InputModes } from "../../input/modes.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { TtyReply } from "../../input/reply.ts";
import type { Size } from "../../layout/rect.ts";
import {
  type Attach,
  clampWindow,
  type Ended,
  type ServerMessage,
  type SwitchTarget,
  type Window,
} from "../../protocol/messages.ts";
import { ENTER_TTY, RESUME_TTY } from "../../protocol/tty.ts";
import type { ServerControl } from "../../protocol/web.ts";
import { markChanged } from "../../session/changes.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Notifications } from "../alerts/notifications.ts";
import { Display } from "../frames/display.ts";
import type { FrameScheduler } from "../frames/frame-scheduler.ts";
import { ClientInput, type InputServices } from "../input/client-input.ts";
import type { Nesting } from "../nesting/nesting.ts";
import type { Personalize, Settings } from "../settings/settings.ts";
import type { AttachedClient } from "./attached-client.ts";
import { Browser, type BrowserServices } from "./browser.ts";
import { ClientTty, type Relay, type TtyListener } from "./client-tty.ts";
import { type OpeningNoteServices, showOpeningNote } from "./opening-note.ts";
import { type ReturningClient, type ReturnServices, restoreClient } from "./returning.ts";
import type { TtyQueries } from "./tty-queries.ts";
import { TtyTraits } from "./tty-traits.ts";

/** What an attachment needs of its session, besides what it hands on to its parts. */
export interface AttachmentServices extends InputServices, BrowserServices, OpeningNoteServices, ReturnServices {
  readonly attachments: Set<AttachedClient>;
  readonly frameScheduler: FrameScheduler;
  readonly recovery: { claim(id: number | undefined): ReturningClient | undefined };
  readonly settings: Pick<Settings, "change">;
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
  /** Closes once all that has been sent is out. */
  finish(): void;
}

/** One terminal's stay in one session. It joins the terminal's bytes to a client's input and display. */
export class Attachment implements AttachedClient, TtyListener {
  readonly client: Client;
  readonly display: Display;
  readonly env: Attach["env"];
  /** Set if the client has come through the web server. */
  readonly browser: Browser | undefined;
  private readonly tty: ClientTty;
  private readonly input: ClientInput;
  private readonly traits: TtyTraits;
  /** Undoes each step of attaching, in reverse. */
  private readonly teardown: DisposableStack;

  /** Attaches, or throws and leaves the session as it was. */
  constructor(
    private readonly runtime: AttachmentServices,
    private readonly connection: ClientConnection,
    private readonly message: Attach,
    personalize: Personalize,
  ) {
    const { session } = runtime;
    const { window, watch, web } = message;
    if (web && !session.isShared) throw notShared(session);
    this.env = textVariables(message.env);
    const kept = watch ? undefined : runtime.recovery.claim(message.resume);

    using steps = new DisposableStack();
    const client = runtime.admit(clampWindow(window), Boolean(watch), kept?.id);
    this.client = client;
    steps.defer(() => {
      // A session keeps the size of the last client to leave, and one that never arrived does not count.
      if (!this.teardown) client.size = session.headlessClient.size;
      runtime.dismiss(this);
    });
    if (web) client.isWeb = true;
    client.dark = kept?.dark;
    personalize(client, kept?.settings);
    restoreClient(runtime, client, message, kept);
    this.input = new ClientInput(runtime, client, {
      replied: (reply) => this.hear(reply),
      replay: (event) => this.tty.listener?.handle(event),
      watcherLeft: () => this.end({ type: "ended", reason: "detached" }),
    });
    steps.defer(() => this.input.stop());
    this.tty = steps.adopt(new ClientTty(runtime.loop, connection, message), (tty) => tty.close());
    this.display = steps.adopt(new Display(runtime.frameScheduler, client, this, this.env), (each) => each.stop());
    this.traits = new TtyTraits(this);
    this.traits.learnWindow(window);
    runtime.attachments.add(this);
    runtime.refreshEnvironment();

    connection.send({ type: "attached", direct: this.tty.isDirect, clientId: client.id });
    if (web) this.browser = steps.adopt(this.openBrowser(message), (browser) => browser.stop());
    const isResuming = message.resume !== undefined;
    const setUp = (isResuming ? RESUME_TTY : ENTER_TTY) + this.traits.keyboard.start(isResuming);
    runtime.queries.probe(this, setUp + this.traits.questions);
    this.configChanged();
    markChanged(session);
    reconcile(session);
    steps.defer(() => runtime.nesting.leaving(this));
    runtime.nesting.attached(this);
    this.tty.listener = this;
    this.teardown = steps.move();
    showOpeningNote(runtime, client, isResuming);
  }

  get queued(): number {
    return this.tty.queued;
  }

  get lastSession(): string | undefined {
    const { lastSession } = this.message;
    return typeof lastSession === "string" ? lastSession : undefined;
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
    this.tty.receive(bytes);
  }

  handle(event: InputEvent): void {
    this.input.handle(event);
  }

  handled(): void {
    if (this.input.keyboard.isPasteBlocked) this.tty.setReading(false);
  }

  hungUp(): void {
    this.forceClose();
  }

  press(key: Key): void {
    this.input.keyboard.press(key);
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
    if (dark !== this.client.dark) this.runtime.settings.change(this.client, { dark });
  }

  printed(screen: PaneScreen, urgent: boolean): void {
    this.display.printed(screen, urgent);
    this.input.autolock.checkSoon();
  }

  sessionChanged(): void {
    this.redraw(true);
    this.browser?.sessionChanged();
    this.input.autolock.checkSoon();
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
  }

  configChanged(): void {
    const { config, watching } = this.client;
    this.tty.setMouse(config.options.mouse_mode && !watching);
    this.display.configChanged();
  }

  /** The terminal was closed, or the client was told by a signal to go. */
  forceClose(): void {
    const { config, watching, isWeb } = this.client;
    if (config.options.on_force_close === "quit" && !watching && !isWeb) this.runtime.end();
    else this.end({ type: "ended", reason: "detached" });
  }

  switchTo(target: SwitchTarget): void {
    this.end({ type: "ended", reason: "switch", target });
  }

  end(message: Ended): void {
    if (this.teardown.disposed) return;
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

  private openBrowser({ webTerminal }: Attach): Browser {
    return new Browser(this.runtime, this, webTerminal === true, (control) => this.connection.sendControl(control));
  }

  private hear(reply: TtyReply): void {
    this.traits.learn(reply);
    if (this.client.watching) return;
    if (reply.kind === "notification") this.runtime.notifications.heard(this, reply.metadata, reply.payload);
    else if (reply.kind === "nesting") this.runtime.nesting.outerSaid(this, reply.payload);
    else this.runtime.queries.heard(this, reply);
  }
}

function notShared({ name, config }: Session): UserError {
  const isDisabled = config.options.web_sharing === "disabled";
  return failed(
    `Session "${name}" is not shared on the web.`,
    isDisabled ? 'It was started with web_sharing "disabled".' : "Run `girih action share-session` in it.",
  );
}

/** A message is whatever JSON the other side chose to send. */
function textVariables(env: Attach["env"] | undefined): Attach["env"] {
  return Object.fromEntries(Object.entries(env ?? {}).filter(([, value]) => typeof value === "string"));
}
