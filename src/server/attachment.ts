import { InputDecoder, type InputEvent } from "../input/decoder.ts";
import { keyName } from "../input/key.ts";
import type { InputModes } from "../input/modes.ts";
import type { MouseEvent } from "../input/mouse.ts";
import type { HostReply } from "../input/reply.ts";
import type { Timer } from "../os/loop.ts";
import { Stream } from "../os/stream.ts";
import { leaveRawMode, openSameTty } from "../os/tty.ts";
import { failed, type UserError } from "../protocol/errors.ts";
import {
  ENTER_HOST,
  LEAVE_HOST,
  MOUSE_OFF,
  MOUSE_ON,
  QUERY_HOST,
  QUERY_KITTY_GRAPHICS,
  QUERY_SIXEL_COLORS,
  RESUME_HOST,
} from "../protocol/host-terminal.ts";
import { type Attach, clampWindow, type Ended, type Window } from "../protocol/messages.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import { settle } from "../session/session.ts";
import type { Client, Session } from "../session/state.ts";
import { Autolock } from "./autolock.ts";
import type { Browser } from "./browser.ts";
import type { Connection } from "./connection.ts";
import { Display } from "./display.ts";
import { HostKeyboard } from "./host-keyboard.ts";
import { Keyboard } from "./keyboard.ts";
import { Mouse } from "./mouse.ts";
import { showOpeningNote } from "./opening-note.ts";
import { welcome } from "./recovery/welcome.ts";
import type { Server } from "./server.ts";

const SYNCHRONIZED_OUTPUT_MODE = 2026;
const SIXEL_FEATURE = 4;
/** What a terminal that does not say is taken to have, and all that is ever used. */
const MAX_SIXEL_COLORS = 256;
const WATCHER_EXITS = ["Esc", "Ctrl c", "Ctrl q"];
const MAX_CELL_PIXELS = 1024;

/** An attached terminal: its input decoded and routed, and its screen kept up to date. */
export class Attachment {
  readonly client: Client;
  readonly display: Display;
  /** The variables of the client's process. */
  readonly env: Attach["env"];
  /** Set if the client has come through the web server. */
  readonly browser: Browser | undefined;
  /** Known once the terminal has answered DA1. */
  drawsSixel = false;
  private drawsKittyGraphics = false;
  private sixelColors = MAX_SIXEL_COLORS;
  private readonly hostKeyboard: HostKeyboard;
  /** The terminal itself, if the client could hand it over. Otherwise bytes go through the connection. */
  private readonly tty: Stream | undefined;
  private readonly savedSettings: string;
  private readonly decoder = new InputDecoder((event) => this.handle(event));
  private readonly patience: Timer;
  private readonly keyboard: Keyboard;
  private readonly mouse: Mouse;
  private readonly autolock: Autolock;
  private hasMouse = false;
  private ended = false;

  constructor(
    private readonly server: Server,
    private readonly connection: Connection,
    message: Attach,
  ) {
    const { window, env, tty, settings, watch, web } = message;
    if (web && !server.session.isShared) throw notShared(server.session);
    const kept = watch ? undefined : server.recovery.claim(message.resume);
    const personalize = server.settings.prepare(message, kept?.settings);
    this.env = textVariables(env);
    this.client = server.admit(clampWindow(window), Boolean(watch), kept?.id);
    if (web) this.client.isWeb = true;
    this.client.dark = kept?.dark;
    personalize(this.client);
    welcome(server, this.client, message, kept);
    this.learnCellSize(window);
    const fd = typeof tty?.path === "string" ? openSameTty(tty) : undefined;
    this.tty =
      fd === undefined
        ? undefined
        : new Stream(server.loop, fd, {
            data: (buffer, length) => this.receiveInput(buffer.subarray(0, length)),
            ended: () => this.forceClose(),
          });
    this.savedSettings = String(settings);
    this.patience = server.loop.timer(() => {
      this.decoder.flush();
      this.awaitRest();
    });
    this.display = new Display(server, this.client, this, this.env);
    this.autolock = new Autolock(server, this.client);
    this.keyboard = new Keyboard(server, this.client, this.autolock);
    this.mouse = new Mouse(server, this.client);
    server.attachments.add(this);
    server.refreshEnvironment();
    connection.send({ type: "attached", direct: this.tty !== undefined, clientId: this.client.id });
    if (web) {
      // Loaded here, so that a session that nobody visits from the web does not pay for it.
      const { Browser }: typeof import("./browser.ts") = require("./browser.ts");
      const isTerminal = message.webTerminal === true;
      this.browser = new Browser(server, this, isTerminal, (control) => connection.sendControl(control));
    }
    const isResuming = message.resume !== undefined;
    this.hostKeyboard = new HostKeyboard(this.client.config.options.support_kitty_keyboard_protocol && !watch);
    const setUp = (isResuming ? RESUME_HOST : ENTER_HOST) + this.hostKeyboard.start(isResuming);
    server.queries.probe(this, setUp + QUERY_HOST + (this.allowsKittyGraphics ? QUERY_KITTY_GRAPHICS : ""));
    this.configChanged();
    settle(server.session);
    server.nesting.attached(this);
    showOpeningNote(server, this.client, isResuming);
  }

  /** Either protocol will do, since a picture is sent in the form that the terminal knows. */
  get drawsImages(): boolean {
    return this.drawsSixel || this.drawsKittyGraphics;
  }

  private get allowsKittyGraphics(): boolean {
    return this.client.config.options.support_kitty_graphics_protocol;
  }

  /** Bytes that the terminal has not taken yet. */
  get queued(): number {
    return (this.tty ?? this.connection).queued;
  }

  write(bytes: Uint8Array): void {
    if (this.tty) this.tty.write(bytes);
    else this.connection.sendDrawing(bytes);
  }

  writeText(text: string): void {
    this.write(Buffer.from(text));
  }

  receiveInput(bytes: Uint8Array): void {
    this.decoder.feed(bytes);
    this.awaitRest();
    if (this.keyboard.isPasteBlocked) this.updateReading();
  }

  /** A paste waits in the terminal while its pane has no room for it. */
  updateReading(): void {
    const paused = this.keyboard.isPasteBlocked;
    if (this.tty) this.tty.setReading(!paused);
    else this.connection.pauseInput(paused);
  }

  resize(window: Window): void {
    this.client.size = clampWindow(window);
    this.learnCellSize(window);
    this.updateImages();
    // Terminals reflow or crop on their own, even if they end up at the size they had.
    this.display.repaint();
    this.measured();
  }

  setDark(dark: boolean): void {
    if (dark !== this.client.dark) this.server.settings.change(this.client, { dark });
  }

  printed(screen: PaneScreen, urgent: boolean): void {
    this.display.printed(screen, urgent);
    this.autolock.checkSoon();
  }

  sessionChanged(): void {
    this.display.sessionChanged(true);
    this.browser?.sessionChanged();
    this.autolock.checkSoon();
  }

  followKeyboard(modes: InputModes | undefined): void {
    const change = this.hostKeyboard.follow(modes);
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
    if (config.options.on_force_close === "quit" && !watching && !isWeb) this.server.end();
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
      this.tty.write(Buffer.from(LEAVE_HOST));
      leaveRawMode(this.tty.fd, this.savedSettings);
    }
    this.release();
  }

  private release(): boolean {
    if (this.ended) return false;
    this.server.nesting.leaving(this);
    this.ended = true;
    this.patience.cancel();
    this.display.stop();
    this.browser?.stop();
    this.autolock.stop();
    this.mouse.stop();
    this.tty?.close();
    this.keyboard.endPaste();
    this.server.dismiss(this);
    return true;
  }

  private awaitRest(): void {
    const { patienceMs } = this.decoder;
    if (patienceMs === undefined || this.ended) this.patience.cancel();
    else this.patience.setIn(patienceMs);
  }

  private handle(event: InputEvent): void {
    if (this.ended || this.server.isEnding) return;
    try {
      if (event.type === "reply") this.learn(event.reply);
      else if (this.client.watching) this.watch(event);
      else if (event.type === "key") this.keyboard.press(event.key);
      else if (event.type === "mouse") this.point(event.mouse);
      else if (event.type === "paste-start") this.keyboard.startPaste();
      else if (event.type === "paste") this.keyboard.paste(event.bytes);
      else if (event.type === "paste-end") this.keyboard.endPaste();
      else this.server.focusReports.setWindowFocus(this.client, event.focused);
    } catch (error) {
      this.server.tell(this.client, error);
    }
  }

  point(event: MouseEvent): void {
    this.server.plugins.lifecycle.pointerUsed(this.client);
    this.mouse.handle(event);
  }

  /** All that a watcher can do is leave. */
  private watch(event: InputEvent): void {
    if (event.type === "key" && WATCHER_EXITS.includes(keyName(event.key)))
      this.end({ type: "ended", reason: "detached" });
  }

  private learn(reply: HostReply): void {
    this.learnOfTerminal(reply);
    this.updateImages();
    if (this.client.watching) return;
    if (reply.kind === "notification") this.server.notifications.heard(this, reply.metadata, reply.payload);
    else if (reply.kind === "nesting") this.server.nesting.hostSaid(this, reply.payload);
    else this.server.queries.heard(this, reply);
  }

  /** How to draw for this terminal, which is all that a watcher's replies can change. */
  private learnOfTerminal(reply: HostReply): void {
    if (reply.kind === "cell-size") {
      const before = this.client.cellPixels;
      this.setCellSize(reply.width, reply.height);
      if (!Bun.deepEquals(before, this.client.cellPixels)) this.measured();
    } else if (reply.kind === "device-attributes") {
      const drawsSixel = reply.features.includes(SIXEL_FEATURE);
      if (drawsSixel && !this.drawsImages) this.writeText(QUERY_SIXEL_COLORS);
      this.drawsSixel = drawsSixel;
    } else if (reply.kind === "sixel-colors") {
      this.sixelColors = Math.max(2, Math.min(reply.count, MAX_SIXEL_COLORS));
    } else if (reply.kind === "kitty-graphics") {
      this.drawsKittyGraphics = this.allowsKittyGraphics;
    } else if (reply.kind === "kitty-keyboard") {
      this.hostKeyboard.speaksKitty = true;
      this.display.sessionChanged(false);
    } else if (reply.kind === "theme") {
      this.setDark(reply.dark);
    } else if (reply.kind === "mode" && reply.mode === SYNCHRONIZED_OUTPUT_MODE) {
      this.display.learn({ synchronizedOutput: reply.state === 1 || reply.state === 2 });
    }
  }

  /** A watcher's size is nothing to the session, so it is drawn again alone. */
  private measured(): void {
    if (this.client.watching) this.sessionChanged();
    else settle(this.server.session);
  }

  private updateImages(): void {
    this.display.learnImages(
      this.drawsKittyGraphics ? "kitty" : this.drawsSixel ? "sixel" : undefined,
      this.sixelColors,
    );
  }

  private learnCellSize(window: Window | undefined): void {
    const { columns, rows } = this.client.size;
    this.setCellSize(Math.floor((window?.width ?? 0) / columns), Math.floor((window?.height ?? 0) / rows));
  }

  private setCellSize(width: number, height: number): void {
    if ([width, height].every((side) => side > 0 && side <= MAX_CELL_PIXELS))
      this.client.cellPixels = { width, height };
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
