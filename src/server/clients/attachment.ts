import { failed, type UserError } from "../../base/errors.ts";
import type { InputModes } from "../../input/modes.ts";
import type { TtyReply } from "../../input/reply.ts";
import { Stream } from "../../os/loop/stream.ts";
import { leaveRawMode, openSameTty } from "../../os/process/tty.ts";
import { type Attach, clampWindow, type Ended, type Window } from "../../protocol/messages.ts";
import { ENTER_TTY, LEAVE_TTY, MOUSE_OFF, MOUSE_ON, RESUME_TTY } from "../../protocol/tty.ts";
import { reconcile } from "../../session/session.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { Connection } from "../connection.ts";
import { Display } from "../frames/display.ts";
import { ClientInput } from "../input/client-input.ts";
import { welcome } from "../recovery/welcome.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import type { Personalize } from "../settings/settings.ts";
import type { Browser } from "./browser.ts";
import { showOpeningNote } from "./opening-note.ts";
import { TtyTraits } from "./tty-traits.ts";

/** An attached terminal, from its arrival to its leaving. It joins the client's input and display to its bytes. */
export class Attachment {
  readonly client: Client;
  readonly display: Display;
  readonly input: ClientInput;
  readonly traits: TtyTraits;
  /** The variables of the client's process. */
  readonly env: Attach["env"];
  /** Set if the client has come through the web server. */
  readonly browser: Browser | undefined;
  /** The terminal itself, if the client could hand it over. Otherwise bytes go through the connection. */
  private readonly tty: Stream | undefined;
  private readonly savedSettings: string;
  private hasMouse = false;
  private ended = false;

  constructor(
    private readonly runtime: SessionRuntime,
    private readonly connection: Connection,
    message: Attach,
    personalize: Personalize,
  ) {
    const { window, env, tty, settings, watch, web } = message;
    if (web && !runtime.session.isShared) throw notShared(runtime.session);
    const kept = watch ? undefined : runtime.recovery.claim(message.resume);
    this.env = textVariables(env);
    this.client = runtime.admit(clampWindow(window), Boolean(watch), kept?.id);
    if (web) this.client.isWeb = true;
    this.client.dark = kept?.dark;
    personalize(this.client, kept?.settings);
    welcome(runtime, this.client, message, kept);
    const fd = typeof tty?.path === "string" ? openSameTty(tty) : undefined;
    this.tty =
      fd === undefined
        ? undefined
        : new Stream(runtime.loop, fd, {
            data: (buffer, length) => this.receiveInput(buffer.subarray(0, length)),
            ended: () => this.forceClose(),
          });
    this.savedSettings = String(settings);
    this.display = new Display(runtime, this.client, this, this.env);
    this.traits = new TtyTraits(this);
    this.traits.learnWindow(window);
    this.input = new ClientInput(runtime, this.client, {
      replied: (reply) => this.hear(reply),
      watcherLeft: () => this.end({ type: "ended", reason: "detached" }),
    });
    runtime.attachments.add(this);
    runtime.refreshEnvironment();
    connection.send({ type: "attached", direct: this.tty !== undefined, clientId: this.client.id });
    if (web) {
      // Loaded here, so that a session that nobody visits from the web does not pay for it.
      const { Browser }: typeof import("./browser.ts") = require("./browser.ts");
      const isTerminal = message.webTerminal === true;
      this.browser = new Browser(runtime, this, isTerminal, (control) => connection.sendControl(control));
    }
    const isResuming = message.resume !== undefined;
    const setUp = (isResuming ? RESUME_TTY : ENTER_TTY) + this.traits.keyboard.start(isResuming);
    runtime.queries.probe(this, setUp + this.traits.questions);
    this.configChanged();
    reconcile(runtime.session);
    runtime.nesting.attached(this);
    showOpeningNote(runtime, this.client, isResuming);
  }

  /** Bytes that the terminal has not taken yet. */
  get queued(): number {
    return (this.tty ?? this.connection).queued;
  }

  /** See `Stream.write`. */
  write(bytes: Uint8Array, isLasting: boolean = false): void {
    if (this.tty) this.tty.write(bytes, isLasting);
    else this.connection.sendDrawing(bytes);
  }

  writeText(text: string): void {
    this.write(Buffer.from(text));
  }

  receiveInput(bytes: Uint8Array): void {
    this.input.feed(bytes);
    if (this.input.keyboard.isPasteBlocked) this.updateReading();
  }

  /** A paste waits in the terminal while its pane has no room for it. */
  updateReading(): void {
    const paused = this.input.keyboard.isPasteBlocked;
    if (this.tty) this.tty.setReading(!paused);
    else this.connection.pauseInput(paused);
  }

  resize(window: Window): void {
    this.client.size = clampWindow(window);
    this.traits.learnWindow(window);
    // Terminals reflow or crop on their own, even if they end up at the size they had.
    this.display.repaint();
    this.measured();
  }

  /** A watcher's size is nothing to the session, so it is drawn again alone. */
  measured(): void {
    if (this.client.watching) this.sessionChanged();
    else reconcile(this.runtime.session);
  }

  setDark(dark: boolean): void {
    if (dark !== this.client.dark) this.runtime.settings.change(this.client, { dark });
  }

  printed(screen: PaneScreen, urgent: boolean): void {
    this.display.printed(screen, urgent);
    this.input.autolock.checkSoon();
  }

  sessionChanged(): void {
    this.display.sessionChanged(true);
    this.browser?.sessionChanged();
    this.input.autolock.checkSoon();
  }

  followKeyboard(modes: InputModes | undefined): void {
    const change = this.traits.keyboard.follow(modes, this.input.keyboard.takesCommands);
    if (change) this.writeText(change);
  }

  configChanged(): void {
    const { config, watching } = this.client;
    const wantsMouse = config.options.mouse_mode && !watching;
    if (wantsMouse !== this.hasMouse) this.writeText(wantsMouse ? MOUSE_ON : MOUSE_OFF);
    this.hasMouse = wantsMouse;
    this.display.configChanged();
  }

  /** The terminal was closed, or the client was told by a signal to go. */
  forceClose(): void {
    const { config, watching, isWeb } = this.client;
    if (config.options.on_force_close === "quit" && !watching && !isWeb) this.runtime.end();
    else this.end({ type: "ended", reason: "detached" });
  }

  end(message: Ended): void {
    if (!this.release()) return;
    this.connection.send(message);
    this.connection.finish();
  }

  /** The client has died, so nobody else will put its terminal back in order. */
  abandon(): void {
    if (this.tty && !this.ended) {
      this.display.stop();
      this.tty.write(Buffer.from(LEAVE_TTY));
      leaveRawMode(this.tty.fd, this.savedSettings);
    }
    this.release();
  }

  private release(): boolean {
    if (this.ended) return false;
    this.runtime.nesting.leaving(this);
    this.ended = true;
    this.display.stop();
    this.browser?.stop();
    this.tty?.close();
    this.input.stop();
    this.runtime.dismiss(this);
    return true;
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
