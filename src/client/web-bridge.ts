import { close } from "../os/ipc/descriptor.ts";
import { socketPair } from "../os/ipc/socket.ts";
import { Stream } from "../os/loop/stream.ts";
import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REQUEST_BYTES } from "../protocol/frames.ts";
import type { ClientMessage, Ended, ServerMessage } from "../protocol/messages.ts";
import { clientLoop, ownWindow } from "./terminal.ts";
import type { Ticket, WebSite } from "./web-site.ts";
import { type Destination, type SocketsListener, WebSockets } from "./web-sockets.ts";

/** The client is not read while the network has this much of its input waiting. */
const MAX_UNSENT_BYTES = 256 * 1024;
/** A WebSocket does not say when it has drained. */
const DRAIN_CHECK_MS = 10;

/** Gives the terminal client a socket that speaks girih's protocol, and translates that to and from a pair of WebSockets. */
export class WebBridge {
  private readonly sockets: WebSockets;
  private readonly client: Stream;
  private readonly drainCheck = clientLoop().timer(() => this.updateReading());
  /** The client's end, until it takes it. */
  private socket: number | undefined;
  private isOver = false;

  constructor(
    site: WebSite,
    ticket: Ticket,
    destination: Destination,
    listener: Pick<SocketsListener, "switched" | "attached">,
  ) {
    this.sockets = new WebSockets(site, ticket, destination, ownWindow() ?? { columns: 0, rows: 0 }, {
      output: (bytes) => this.draw(bytes),
      ...listener,
      counted: (message) => this.send(message),
      closed: (ended) => this.end(ended),
    });
    const frames = new FrameReader(MAX_REQUEST_BYTES, {
      message: (message) => this.receive(message as unknown as ClientMessage),
      terminal: (bytes) => this.sockets.type(bytes),
    });
    const [ours, theirs] = socketPair();
    this.socket = theirs;
    this.client = new Stream(clientLoop(), ours, {
      data: (buffer, length) => {
        frames.feed(buffer.subarray(0, length));
        this.updateReading();
      },
      ended: () => this.hangUp(),
      drained: () => (this.isOver ? this.hangUp() : this.sockets.setReading(true)),
    });
    this.send({ type: "attached", direct: false, clientId: 0, countsInput: "stream" in destination.query });
  }

  /** Resolves when a session starts to draw. */
  get opened(): Promise<void> {
    return this.sockets.opened.promise;
  }

  /** The descriptor for the terminal client, which closes it. It is given once. */
  takeSocket(): number | undefined {
    const { socket } = this;
    this.socket = undefined;
    return socket;
  }

  draw(bytes: Uint8Array): void {
    this.client.write(encodeFrame(FrameKind.terminal, bytes));
    if (this.client.queued > 0) this.sockets.setReading(false);
  }

  hangUp(): void {
    this.sockets.hangUp();
    this.drainCheck.cancel();
    this.client.close();
  }

  /** For a bridge whose descriptor will never be taken. */
  discard(): void {
    this.hangUp();
    const socket = this.takeSocket();
    if (socket !== undefined) close(socket);
  }

  private send(message: ServerMessage): void {
    this.client.write(encodeMessage(message));
  }

  private receive(message: ClientMessage): void {
    if (message.type === "attach" || message.type === "resize") this.sockets.resize(message.window);
    // The web carries no requests, but a resize draws the screen again, which is a sign of life too.
    else if (message.type === "status") this.sockets.resize(ownWindow() ?? { columns: 0, rows: 0 });
    else if (message.type === "alive") this.sockets.ping();
    else if (message.type === "leave") this.end({ type: "ended", reason: "detached" });
  }

  private updateReading(): void {
    const isBackedUp = !this.isOver && this.sockets.queued > MAX_UNSENT_BYTES;
    this.client.setReading(!isBackedUp);
    if (isBackedUp) this.drainCheck.setIn(DRAIN_CHECK_MS);
  }

  /** Without an `ended` message, the client treats the close as a broken link and reconnects. */
  private end(ended: Ended | undefined): void {
    this.isOver = true;
    if (ended) this.send(ended);
    if (this.client.queued === 0) this.hangUp();
  }
}
