import { failed } from "../base/errors.ts";
import { describeSession } from "../directory/sessions.ts";
import { InputDecoder } from "../input/decoder.ts";
import { keyName } from "../input/key.ts";
import { writeSome } from "../os/ipc/descriptor.ts";
import { afterOn } from "../os/loop/after.ts";
import { collectGarbageWhenIdle } from "../os/loop/idle-collection.ts";
import { Stream } from "../os/loop/stream.ts";
import { enterRawMode, identifyTty, saveSettings, type TtyIdentity, windowSize } from "../os/process/tty.ts";
import { INPUT_PROBLEMS } from "../protocol/input-queue.ts";
import type { Attach, ClientMessage, Ended, ServerMessage, Window } from "../protocol/messages.ts";
import { HEARTBEAT_MS } from "../protocol/remote.ts";
import { LEAVE_TTY } from "../protocol/tty.ts";
import { AttachedLink, type AttachedListener } from "../rpc/attached-link.ts";
import { openStreamChannel } from "../rpc/stream-channel.ts";
import type { Dial } from "../rpc/transport.ts";
import { hasUsualSocket } from "../storage/usual-socket.ts";
import { truncateToWidth } from "../vt/width.ts";
import { StallWatch } from "./stall-watch.ts";
import { clientLoop, openOwnTerminal, ownWindow, STDIN, STDOUT, STOP_SIGNALS, terminalVariables } from "./terminal.ts";
import { localTransport, type Transport } from "./transport.ts";

/** A relay stops reading one side while the other has this much waiting. */
const MAX_RELAY_BYTES = 256 * 1024;
/** How long a client that has been told to go waits for the server to let go of its terminal. */
const LEAVE_TIMEOUT_MS = 1000;
const REMOTE_BACKOFF = { stepMs: 250, longestMs: 5000 };
const CONTINUE_KEY = "Ctrl y";
const DETACHED: Ended = { type: "ended", reason: "detached" };

export type AttachOptions = Pick<
  Attach,
  "place" | "options" | "warnings" | "lateFlags" | "watch" | "lastSession" | "focus" | "sidebar" | "typedIn" | "ticket"
>;

/** The terminal of a caller on another machine, for whom this process runs a command. */
export interface RemoteTerminal {
  window: Window | undefined;
  attach(name: string, visit: AttachOptions): Promise<Ended>;
}

let remoteTerminal: RemoteTerminal | undefined;

/** From now on, commands that want a terminal get this one. */
export function useRemoteTerminal(terminal: RemoteTerminal): void {
  remoteTerminal = terminal;
}

let hasAttached = false;

/**
 * Attaches without first asking whether the session is running, which would take a sixth of the time.
 * Returns false if it is not running, and the caller then looks it up.
 */
export async function tryAttach(name: string, attach: () => Promise<void>): Promise<boolean> {
  if (remoteTerminal || !ownWindow() || !hasUsualSocket(name)) return false;
  try {
    await attach();
    return true;
  } catch (error) {
    if (hasAttached || (await describeSession(name))) throw error;
    return false;
  }
}

export function requireTerminal(): Window {
  const window = remoteTerminal ? remoteTerminal.window : ownWindow();
  if (window) return window;
  throw failed(
    "girih needs a terminal, and its input or output is not one.",
    "To start a session without one, run `girih attach -b NAME`.",
  );
}

/**
 * Attaches this process's terminal to a session until it detaches or the session ends. Usually the server then
 * uses the terminal itself, and all that is left to do here is to report resizes, come back when the server has
 * been replaced, and put the terminal in order at the end.
 */
class TerminalClient {
  readonly outcome = Promise.withResolvers<Ended>();
  private readonly loop = clientLoop();
  private readonly tty: TtyIdentity | undefined = identifyTty(STDIN);
  private readonly settings = saveSettings(STDIN);
  private readonly restoreMode = enterRawMode(STDIN);
  private readonly signals: [NodeJS.Signals, () => void][] = [
    ["SIGWINCH", () => this.send({ type: "resize", window: windowSize(STDIN) })],
    ...STOP_SIGNALS.map((signal): [NodeJS.Signals, () => void] => [signal, () => this.leave()]),
    // Stopping would leave the server drawing over the shell that took the terminal back.
    ["SIGTSTP", () => {}],
  ];
  private readonly heartbeat = this.loop.timer(() => this.beat());
  private readonly stall = new StallWatch(this.loop, {
    ping: () => this.ping(),
    stalled: () => this.sayStalled(),
    typed: (bytes) => this.server.type(bytes),
    recovered: () => this.recover(),
    leave: () => this.giveUp(),
  });
  private readonly server: AttachedLink;
  /** Reads the keys that answer a banner. */
  private readonly answers = new InputDecoder((event) => event.type === "key" && this.answer(keyName(event.key)));
  private relay: Stream | undefined;
  private finished = false;

  constructor(
    private readonly transport: Transport,
    private visit: AttachOptions,
    socket: number,
  ) {
    this.loop.report = (error) => this.fail(error);
    for (const [signal, handler] of this.signals) process.on(signal, handler);
    this.server = this.createLink(socket);
    this.server.connect();
    if (!transport.isLocal) this.heartbeat.setIn(HEARTBEAT_MS);
    collectGarbageWhenIdle(this.loop);
    this.loop.start();
  }

  private createLink(firstSocket: number): AttachedLink {
    const { loop, transport } = this;
    const dial: Dial = async (listener, attempt) => {
      const socket = attempt === 0 ? firstSocket : await transport.connect(attempt);
      return socket === undefined ? undefined : openStreamChannel(loop, socket, listener);
    };
    const listener: AttachedListener = {
      describe: () => this.describe(),
      opened: () => this.stall.attaching(),
      heard: () => this.stall.heardServer(),
      message: (message) => this.receive(message),
      terminal: (bytes) => this.draw(bytes),
      drained: () => this.relay?.setReading(true),
      lost: () => this.lost(),
      refused: () => this.server.reconnect(),
      failed: (error) => this.fail(error),
    };
    return new AttachedLink(dial, listener, {
      after: afterOn(loop),
      input: transport.input,
      backoff: transport.isLocal ? undefined : REMOTE_BACKOFF,
    });
  }

  private describe(): ReturnType<AttachedListener["describe"]> {
    const { isLocal } = this.transport;
    const env = isLocal ? { ...process.env } : terminalVariables();
    const offer = isLocal && !process.env.GIRIH_RELAY ? { tty: this.tty, settings: this.settings } : {};
    return {
      window: windowSize(STDIN),
      env,
      pid: isLocal ? process.pid : undefined,
      followsSwitch: this.transport.follow !== undefined,
      ...offer,
      ...this.visit,
    };
  }

  private send(message: ClientMessage): void {
    this.server.send(message);
  }

  private beat(): void {
    this.send({ type: "alive" });
    this.heartbeat.setIn(HEARTBEAT_MS);
  }

  private receive(message: ServerMessage): void {
    if (message.type === "attached") {
      hasAttached = true;
      if (message.direct) this.stall.watchTty();
      else this.startRelay();
    } else if (message.type === "input-resumed") {
      this.sayInputProblem();
    } else if (message.type === "switched") {
      this.transport.follow?.(message.session);
      this.visit = { ...this.visit, lastSession: message.from };
    } else if (message.type === "ended") {
      // Every failure to attach has the exit status 1.
      if (message.error) this.fail(failed(message.error.message, message.error.hint));
      else this.finish(() => this.outcome.resolve(message));
    }
  }

  /** A local server is back in a moment, and what is typed meanwhile waits for it in the terminal. */
  private lost(): void {
    if (this.transport.isLocal) this.relay?.setReading(false);
    else if (this.server.clientId !== undefined) this.sayLost();
    else this.fail(failed(`The connection to ${this.transport.label} closed.`));
    this.server.reconnect();
  }

  private sayLost(): void {
    this.stall.reset();
    this.relay?.write(
      Buffer.from(banner(`The link to ${this.transport.label} is down. Reconnecting; Ctrl c gives up.`)),
    );
    this.relay?.setReading(true);
  }

  /** A server that is holding a paste back reads nothing else from its client. */
  private ping(): boolean {
    if (!this.server.isOpen || this.server.queued > 0) return false;
    this.send({ type: "status", id: 0 });
    return true;
  }

  private sayStalled(): void {
    const text = `No answer from ${this.transport.label}. Waiting; Ctrl c leaves.`;
    this.relay?.setReading(false);
    this.stall.say(this.server.clientId === undefined ? `${text}\r\n` : banner(text));
  }

  private recover(): void {
    // A resize has the whole screen drawn again, over the banner.
    this.send({ type: "resize", window: windowSize(STDIN) });
    this.relay?.setReading(true);
  }

  private giveUp(): void {
    hasAttached = true;
    this.send({ type: "left" });
    this.fail(failed(`Left ${this.transport.label}, which is not answering.`, "Its programs keep running."));
  }

  private startRelay(): void {
    if (this.relay) {
      this.relay.setReading(true);
      return;
    }
    this.relay = new Stream(this.loop, openOwnTerminal(), {
      data: (buffer, length) => this.type(buffer.subarray(0, length)),
      ended: () => this.leave(),
      drained: () => this.server.setReading(true),
    });
  }

  /** Unless input is numbered, keys typed while the link is down are dropped. */
  private type(bytes: Uint8Array): void {
    this.server.type(bytes);
    this.stall.keyTyped();
    if (!this.server.isOpen || this.transport.input?.problem) this.answers.feed(bytes);
    this.sayInputProblem();
    if (this.server.queued > MAX_RELAY_BYTES) this.relay?.setReading(false);
  }

  private answer(key: string): void {
    const { input, label } = this.transport;
    if (key === "Ctrl c" && !this.server.isOpen) this.fail(failed(`The link to ${label} was lost.`));
    else if (key === CONTINUE_KEY && input?.problem && this.server.isOpen) {
      input.dismiss();
      this.recover();
    }
  }

  private sayInputProblem(): void {
    const problem = this.transport.input?.problem;
    if (!problem || !this.server.isOpen) return;
    const text = `${CONTINUE_KEY} resumes typing. ${INPUT_PROBLEMS[problem]}`;
    this.relay?.write(Buffer.from(`\x1b7${banner(text)}\x1b8`));
  }

  private draw(bytes: Uint8Array): void {
    this.relay?.write(bytes);
    this.sayInputProblem();
    if ((this.relay?.queued ?? 0) > MAX_RELAY_BYTES) this.server.setReading(false);
  }

  private leave(): void {
    this.send({ type: "leave" });
    const go = (): void => {
      this.send({ type: "left" });
      this.finish(() => this.outcome.resolve(DETACHED));
    };
    this.loop.timer(go).setIn(this.server.isOpen ? LEAVE_TIMEOUT_MS : 0);
  }

  private fail(error: unknown): void {
    this.finish(() => this.outcome.reject(error));
  }

  private finish(settle: () => void): void {
    if (this.finished) return;
    this.finished = true;
    this.loop.stop();
    this.heartbeat.cancel();
    this.stall.stop();
    this.relay?.close();
    if (this.server.clientId !== undefined) writeSome(STDOUT, Buffer.from(LEAVE_TTY));
    this.restoreMode();
    this.server.close();
    for (const [signal, handler] of this.signals) process.off(signal, handler);
    settle();
  }
}

/** One line over the bottom of the screen, whatever state a frame that was cut short has left the terminal in. */
function banner(text: string): string {
  const { columns, rows } = windowSize(STDIN);
  return `\x18\x1b[?2026l\x1b[${rows}H\x1b[0;1;97;41m\x1b[K${truncateToWidth(` ${text}`, columns)}\x1b[m`;
}

export async function attachThrough(transport: Transport, visit: AttachOptions): Promise<Ended> {
  const socket = await transport.connect(0);
  if (socket === undefined) throw failed(`Cannot reach ${transport.label}.`);
  return new TerminalClient(transport, visit, socket).outcome.promise;
}

/** The terminal in which this command was typed, if that may be a pane. */
export function enclosingPane(): AttachOptions["typedIn"] {
  return process.env.GIRIH && !remoteTerminal ? identifyTty(STDIN) : undefined;
}

export function attachTerminal(name: string, visit: AttachOptions): Promise<Ended> {
  return remoteTerminal ? remoteTerminal.attach(name, visit) : attachThrough(localTransport(name), visit);
}

/** What is printed after the client has left the session with this label. */
export function exitMessage(reason: Ended["reason"], label: string): string {
  return reason === "quit" ? "Bye from girih!" : `Detached from ${label}.`;
}
