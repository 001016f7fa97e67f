import { writeSome } from "../os/descriptor.ts";
import { Loop } from "../os/loop.ts";
import { socketPath } from "../os/paths.ts";
import { connectTo } from "../os/socket.ts";
import { Stream } from "../os/stream.ts";
import {
  enterRawMode,
  identifyTty,
  isTerminal,
  openTty,
  saveSettings,
  type TtyIdentity,
  windowSize,
} from "../os/tty.ts";
import { failed, messageOf, UserError } from "../protocol/errors.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import { LEAVE_HOST } from "../protocol/host-terminal.ts";
import {
  type Attach,
  type ClientMessage,
  type Ended,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Window,
} from "../protocol/messages.ts";

const [STDIN, STDOUT] = [0, 1];
/** A relay stops reading one side while the other has this much waiting. */
const MAX_RELAY_BYTES = 256 * 1024;
/** How long a client that has been told to go waits for the server to let go of its terminal. */
const LEAVE_PATIENCE_MS = 1000;

export type Visit = Pick<Attach, "place" | "options" | "watch">;

export function requireTerminal(): Window {
  if (isTerminal(STDIN) && isTerminal(STDOUT)) return windowSize(STDIN);
  throw failed(
    "girih needs a terminal, and its input or output is not one.",
    "To start a session without one, run `girih attach -b NAME`.",
  );
}

/**
 * Attaches this process's terminal to a session until it detaches or the session ends. Usually the server then
 * uses the terminal itself, and all that is left to do here is to report resizes and put the terminal back.
 */
class TerminalClient {
  readonly outcome = Promise.withResolvers<Ended["reason"]>();
  private readonly loop = new Loop((error) => this.finish(error));
  private readonly tty: TtyIdentity | undefined = identifyTty(STDIN);
  private readonly server: Stream;
  private readonly restoreMode: () => void;
  private relay: Stream | undefined;
  private attached = false;
  private finished = false;

  constructor(name: string, socket: number, visit: Visit) {
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => this.receive(message as unknown as ServerMessage),
      terminal: (bytes) => this.draw(bytes),
    });
    this.server = new Stream(this.loop, socket, {
      data: (buffer, length) => frames.feed(buffer.subarray(0, length)),
      ended: () => this.finish(failed(`The server of session "${name}" has stopped unexpectedly.`)),
      drained: () => this.relay?.setReading(true),
    });
    const settings = saveSettings(STDIN);
    this.restoreMode = enterRawMode(STDIN);
    process.on("SIGWINCH", () => this.send({ type: "resize", window: windowSize(STDIN) }));
    for (const signal of ["SIGTERM", "SIGINT", "SIGQUIT", "SIGHUP"] as const) process.on(signal, () => this.leave());
    // Stopping would leave the server drawing over the shell that took the terminal back.
    process.on("SIGTSTP", () => {});
    const tty = process.env.GIRIH_RELAY ? undefined : this.tty;
    const window = windowSize(STDIN);
    this.send({ type: "attach", protocol: PROTOCOL_VERSION, window, env: { ...process.env }, tty, settings, ...visit });
    this.loop.start();
  }

  private send(message: ClientMessage): void {
    this.server.write(encodeMessage(message));
  }

  private receive(message: ServerMessage): void {
    if (message.type === "attached") {
      this.attached = true;
      if (!message.direct) this.startRelay();
    } else if (message.type === "ended") {
      // Whatever keeps a client from attaching has the one exit status.
      this.finish(message.error && failed(message.error.message, message.error.hint), message.reason);
    }
  }

  private startRelay(): void {
    // After `su` the terminal belongs to another user, and can be opened only as the controlling one.
    const fd = (this.tty && openTty(this.tty.path)) ?? openTty("/dev/tty");
    if (fd === undefined) throw failed("This terminal cannot be opened.");
    this.relay = new Stream(this.loop, fd, {
      data: (buffer, length) => {
        this.server.write(encodeFrame(FrameKind.terminal, buffer.subarray(0, length)));
        if (this.server.queued > MAX_RELAY_BYTES) this.relay?.setReading(false);
      },
      ended: () => this.finish(undefined),
      drained: () => this.server.setReading(true),
    });
  }

  private draw(bytes: Uint8Array): void {
    this.relay?.write(bytes);
    if ((this.relay?.queued ?? 0) > MAX_RELAY_BYTES) this.server.setReading(false);
  }

  private leave(): void {
    this.send({ type: "leave" });
    this.loop.timer(() => this.finish(undefined)).setIn(LEAVE_PATIENCE_MS);
  }

  private finish(error: unknown, reason: Ended["reason"] = "detached"): void {
    if (this.finished) return;
    this.finished = true;
    this.loop.stop();
    this.relay?.close();
    if (this.attached) writeSome(STDOUT, Buffer.from(LEAVE_HOST));
    this.restoreMode();
    if (error === undefined) this.outcome.resolve(reason);
    else this.outcome.reject(error);
  }
}

export function attachTerminal(name: string, visit: Visit): Promise<Ended["reason"]> {
  const path = socketPath(name);
  let socket: number;
  try {
    socket = connectTo(path);
  } catch (error) {
    throw new UserError({ code: "no_session", message: `Cannot reach session "${name}": ${messageOf(error)}.` });
  }
  return new TerminalClient(name, socket, visit).outcome.promise;
}
