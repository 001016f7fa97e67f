import { StringDecoder } from "node:string_decoder";
import { printable } from "../base/printable.ts";
import type { Directory } from "../directory/directory.ts";
import type { ConfigPlace, SwitchTarget } from "../protocol/messages.ts";
import { LEAVE_TTY } from "../protocol/tty.ts";
import { BEAT_MS, CLOSE_NO_RECONNECT, CLOSE_REASONS, MAX_CONTROL_BYTES, type SessionControl } from "../protocol/web.ts";
import { ControlChannel } from "./control-channel.ts";
import { type Fields, fieldsOf, parseFields } from "./json.ts";
import type { Credentials } from "./login.ts";
import { Relay } from "./relay.ts";
import { USUAL_DIMENSIONS, updateDimensions, windowOf } from "./window.ts";

/** A picture can take many megabytes, which is more than some clients accept in a frame. */
const MAX_OUTPUT_FRAME_BYTES = 256 * 1024;
const MAX_UNANSWERED_PINGS = 2;
const MAX_CLOSE_REASON_BYTES = 123;
export const CloseCode = { goingAway: 1001, notAllowed: 1008, tooLarge: 1009 } as const;

/** What a WebSocket was opened for. */
export type SocketRole =
  | { client: WebClient; channel: "control" }
  | { client: WebClient; channel: "terminal"; name: string | undefined; query: Fields; isBrowser: boolean };
export type WebSocket = Bun.ServerWebSocket<SocketRole>;

function closeReason(text: string): string {
  const room = new Uint8Array(MAX_CLOSE_REASON_BYTES);
  return text.slice(0, new TextEncoder().encodeInto(text, room).read);
}

/** One browser or remote terminal: its two sockets, joined to a session. */
export class WebClient {
  readonly id: string = crypto.randomUUID();
  private terminal: WebSocket | undefined;
  private readonly controls: ControlChannel;
  private readonly relay: Relay;
  /** Holds back the start of a character until its end comes. */
  private readonly decoder = new StringDecoder("utf8");
  private dimensions = USUAL_DIMENSIONS;
  private unansweredPings = 0;
  private hasDrawn = false;
  private isPaused = false;
  private hasLeft = false;
  private countsInput = false;
  private receivedBytes = 0;
  /** While the client's pings are not read, it is answered unasked. */
  private pongs: ReturnType<typeof setInterval> | undefined;

  constructor(
    readonly credentials: Credentials,
    /** Where it goes unless its terminal socket names another session. */
    private readonly offered: SwitchTarget,
    { directory, place }: { directory: Directory; place: ConfigPlace | undefined },
    private readonly left: () => void,
  ) {
    const { holder } = credentials;
    this.controls = new ControlChannel(directory, holder);
    this.relay = new Relay(holder, directory, place, {
      output: (bytes) => this.draw(bytes),
      control: (control) => this.controls.send(control),
      switched: (name) => this.controls.switched(name),
      left: () => this.resetTerminal(),
      drained: () => this.updateReading(),
      // A client that came back by itself would undo a detach, or start again a session that has been quit.
      ended: (reason) => this.close(CLOSE_NO_RECONNECT, CLOSE_REASONS[reason]),
      refused: (explanation) => this.refuse(explanation),
      broken: () => this.close(CloseCode.goingAway, "The link to the session broke."),
    });
  }

  isOpen(channel: SocketRole["channel"]): boolean {
    return (channel === "terminal" ? this.terminal : this.controls.socket) !== undefined;
  }

  opened(socket: WebSocket): void {
    const { data } = socket;
    if (data.channel === "control") {
      this.controls.socket = socket;
      if (this.isPaused) socket.pause();
      this.controls.flush();
      return;
    }
    this.terminal = socket;
    this.relay.isTerminal = !data.isBrowser;
    this.resize(data.query);
    const { name = this.offered.name } = data;
    if (data.name === undefined) this.controls.switched(name);
    // The size in the query is optional.
    if (data.query.cols === undefined) this.controls.send({ type: "QueryTerminalSize" });
    const { stream, offset = 0, follows, returning } = data.query;
    this.relay.focusUid = data.query.pane?.toString();
    this.countsInput = typeof stream === "string";
    if (typeof stream === "string") this.relay.countInput(stream, Number(offset), follows?.toString());
    this.relay.visit(name === this.offered.name ? this.offered : { name }, returning === "true");
  }

  received(socket: WebSocket, message: string | Buffer): void {
    if (this.hasLeft) return;
    this.heard();
    if (socket === this.terminal) this.type(typeof message === "string" ? Buffer.from(message) : message);
    else if (Buffer.byteLength(message) > MAX_CONTROL_BYTES)
      this.close(CloseCode.tooLarge, "A control message is too large.");
    else this.receiveControl(parseFields(message.toString()));
    this.updateReading();
  }

  heard(): void {
    this.unansweredPings = 0;
  }

  /** Bun's own timeout starts again at each send, so it would miss a dead client of a busy session. */
  ping(): void {
    // Pongs are not read while the sockets are paused.
    if (this.isPaused) return;
    if (this.unansweredPings++ >= MAX_UNANSWERED_PINGS) this.close(CloseCode.goingAway, "No ping was answered.");
    else for (const socket of [this.terminal, this.controls.socket]) socket?.ping();
  }

  drained(socket: WebSocket): void {
    if (socket !== this.terminal) this.controls.flush();
    else if (socket.getBufferedAmount() === 0) this.relay.setReading(true);
  }

  closed(socket: WebSocket): void {
    // With only one of its two sockets a client would seem to work, so both are closed and it reconnects.
    if (socket === this.terminal || socket === this.controls.socket) this.close(CloseCode.goingAway, "");
  }

  close(code: number, reason: string): void {
    if (this.hasLeft) return;
    this.hasLeft = true;
    clearInterval(this.pongs);
    this.relay.stop();
    this.controls.close();
    for (const socket of [this.terminal, this.controls.socket]) socket?.close(code, closeReason(reason));
    this.left();
  }

  private type(bytes: Uint8Array): void {
    this.receivedBytes += bytes.length;
    this.relay.type(bytes);
  }

  private receiveControl({ web_client_id: id, payload }: Fields): void {
    const control = fieldsOf(payload);
    if (typeof control.type !== "string") return;
    if (id !== this.id) this.close(CloseCode.notAllowed, "That web_client_id is not this socket's.");
    else if (control.type === "Ping") this.controls.send({ type: "Pong", received: this.receivedBytes });
    else if (control.type === "TerminalResize" || control.type === "TerminalMetrics") this.resize(control);
    // The session checks the rest, and may be of a later version that knows more of them.
    else this.relay.control(control as SessionControl);
  }

  private resize(reported: Fields): void {
    const before = this.dimensions;
    this.dimensions = updateDimensions(before, reported);
    // Metrics follow each resize, and would cost a second repaint.
    if (reported.type === "TerminalMetrics" && Bun.deepEquals(before, this.dimensions)) return;
    this.relay.resize(windowOf(this.dimensions));
  }

  private draw(bytes: Uint8Array): void {
    this.hasDrawn = true;
    for (let start = 0; start < bytes.length; start += MAX_OUTPUT_FRAME_BYTES) {
      const piece =
        bytes.length > MAX_OUTPUT_FRAME_BYTES ? bytes.subarray(start, start + MAX_OUTPUT_FRAME_BYTES) : bytes;
      const text = this.decoder.write(piece);
      const isQueued = text !== "" && (this.terminal?.sendText(text) ?? 0) < 0;
      if (isQueued) this.relay.setReading(false);
    }
  }

  /** The next session sets the terminal up from the start. */
  private resetTerminal(): void {
    this.terminal?.sendText(LEAVE_TTY);
    this.hasDrawn = false;
  }

  private refuse(explanation: string): void {
    const lines = explanation.split("\n").map((line) => printable(line));
    // Zellij's clients show nothing of a close frame, so it is written on the terminal as well.
    this.terminal?.sendText(`${this.hasDrawn ? LEAVE_TTY : ""}${lines.join("\r\n")}\r\n`);
    this.controls.send({ type: "LogError", lines });
    this.close(CLOSE_NO_RECONNECT, lines.join(" "));
  }

  private updateReading(): void {
    const { isBackedUp } = this.relay;
    if (isBackedUp === this.isPaused || this.hasLeft) return;
    this.isPaused = isBackedUp;
    clearInterval(this.pongs);
    if (isBackedUp && this.countsInput) this.pongs = setInterval(() => this.controls.send({ type: "Pong" }), BEAT_MS);
    for (const socket of [this.terminal, this.controls.socket]) {
      if (isBackedUp) socket?.pause();
      else socket?.resume();
    }
  }
}
