import { clampWindow, type Ended, type ServerMessage, type Window } from "../protocol/messages.ts";
import { HEARTBEAT_MS } from "../protocol/remote.ts";
import { SilenceWatch } from "../protocol/silence-watch.ts";
import { LEAVE_TTY } from "../protocol/tty.ts";
import {
  BEAT_MS,
  CLOSE_NO_RECONNECT,
  CLOSE_REASONS,
  type ClientControl,
  MAX_CONTROL_BYTES,
  MAX_WEB_CELLS,
} from "../protocol/web.ts";
import { clientLoop } from "./terminal.ts";
import { ANSWER_LIMIT_MS, quote, readObject, type Ticket, WebFailure, type WebSite } from "./web-site.ts";

const SILENCE_LIMIT_MS = 4 * HEARTBEAT_MS;
/** Once the control socket has closed, the terminal socket has this long to bring its last output and say why. */
const FINAL_OUTPUT_MS = 1000;
const [NORMAL_CLOSE, BROKEN] = [1000, 1006];

/** With no session, the server chooses. The query is added to the terminal socket's. */
export type Destination = { session: string | undefined; query: Record<string, string> };

export interface SocketsListener {
  output(bytes: Uint8Array): void;
  switched(name: string): void;
  attached(sessionId: string | undefined): void;
  /** What the session says of its count of the input. */
  counted(message: ServerMessage): void;
  /** Undefined means that the link has broken, and may come back. */
  closed(ended: Ended | undefined): void;
}

type Closing = { code: number; reason: string };

function isOffset(value: unknown): value is number {
  return Number.isSafeInteger(value);
}

/** The terminal and control sockets of one connection to a web server. */
export class WebSockets {
  /** Resolves when a session starts to draw, and rejects if the sockets close before that. */
  readonly opened = Promise.withResolvers<void>();
  private readonly control: Bun.WebSocket;
  private terminal: Bun.WebSocket | undefined;
  private readonly deadline = clientLoop().timer(() => this.close(this.controlClosing));
  private readonly silence = new SilenceWatch();
  private readonly beats = clientLoop().timer(() => this.beat());
  private controlClosing: Closing | undefined;
  private stage: "opening" | "drawing" | "between sessions" | "closed" = "opening";
  /** Text that came while no session was drawing. It is the server's reason for closing. */
  private explanation = "";

  constructor(
    private readonly site: WebSite,
    private readonly ticket: Ticket,
    destination: Destination,
    private window: Window,
    private readonly listener: SocketsListener,
  ) {
    this.deadline.setIn(ANSWER_LIMIT_MS);
    this.control = this.open("/ws/control", {}, (data) => this.receiveControl(data.toString()));
    // In this order, no control message comes before there is a socket for it.
    this.control.addEventListener("open", () => this.openTerminal(destination));
    this.control.addEventListener("close", ({ code, reason }) => {
      if (!this.terminal || this.stage === "closed") return this.close({ code, reason });
      this.controlClosing = { code, reason };
      this.terminal.resume();
      this.deadline.setIn(FINAL_OUTPUT_MS);
    });
  }

  /** Input that the network has not taken yet. */
  get queued(): number {
    return this.terminal?.bufferedAmount ?? 0;
  }

  type(bytes: Uint8Array): void {
    if (this.terminal?.readyState === WebSocket.OPEN) this.terminal.send(Buffer.from(bytes));
    this.silence.sent(bytes.length);
  }

  resize(window: Window): void {
    this.window = window;
    const { columns, rows, width = 0, height = 0 } = this.size;
    this.send({ type: "TerminalResize", rows, cols: columns });
    if (width < columns || height < rows) return;
    this.send({
      type: "TerminalMetrics",
      cell_pixel_width: Math.floor(width / columns),
      cell_pixel_height: Math.floor(height / rows),
      text_area_pixel_width: width,
      text_area_pixel_height: height,
    });
  }

  /** The server sees a slow terminal as a slow client, and skips frames for it. */
  setReading(isReading: boolean): void {
    if (isReading) this.terminal?.resume();
    else if (!this.controlClosing) this.terminal?.pause();
  }

  ping(): void {
    if (this.control.readyState === WebSocket.OPEN) this.control.ping();
  }

  /** The listener hears no more. */
  hangUp(): void {
    this.stage = "closed";
    this.deadline.cancel();
    this.beats.cancel();
    for (const socket of [this.terminal, this.control]) {
      socket?.close(NORMAL_CLOSE);
      socket?.terminate();
    }
  }

  private get size(): Window {
    const { columns, rows } = clampWindow(this.window);
    return { ...this.window, columns: Math.min(columns, MAX_WEB_CELLS), rows: Math.min(rows, MAX_WEB_CELLS) };
  }

  private open(path: string, query: Record<string, string>, receive: (data: string | Buffer) => void): Bun.WebSocket {
    const socket = this.site.openSocket(path, { web_client_id: this.ticket.id, ...query });
    socket.addEventListener("message", ({ data }) => {
      if (this.stage !== "closed") receive(data);
    });
    for (const event of ["message", "ping", "pong"]) socket.addEventListener(event, () => this.heard());
    return socket;
  }

  private openTerminal({ session, query }: Destination): void {
    const path = session === undefined ? "/ws/terminal" : `/ws/terminal/${encodeURIComponent(session)}`;
    const { columns, rows } = this.size;
    this.terminal = this.open(path, { rows: `${rows}`, cols: `${columns}`, ...query }, (data) => this.draw(data));
    this.terminal.addEventListener("open", () => {
      this.resize(this.window);
      if ("stream" in query && this.stage !== "closed") this.beats.setIn(BEAT_MS);
    });
    this.terminal.addEventListener("close", ({ code, reason }) => {
      // A server closes one socket in the normal way when it has lost the other.
      const saysMore = this.controlClosing?.code === CLOSE_NO_RECONNECT || this.controlClosing?.code === BROKEN;
      this.close(saysMore && code !== CLOSE_NO_RECONNECT ? this.controlClosing : { code, reason });
    });
  }

  private beat(): void {
    this.beats.setIn(BEAT_MS);
    if (this.silence.beat()) this.close(this.controlClosing);
    else this.send({ type: "Ping" });
  }

  private heard(): void {
    if (this.stage !== "opening" && this.stage !== "closed" && !this.controlClosing)
      this.deadline.setIn(SILENCE_LIMIT_MS);
  }

  private send(payload: ClientControl): void {
    if (this.control.readyState === WebSocket.OPEN)
      this.control.send(JSON.stringify({ web_client_id: this.ticket.id, payload }));
  }

  private receiveControl(text: string): void {
    const { type, new_session_name: name, session_id: id, offset, is_intact: isIntact, received } = readObject(text);
    const { listener } = this;
    if (type === "QueryTerminalSize") this.resize(this.window);
    else if (type === "Pong") this.silence.ponged(typeof received === "number" ? received : undefined);
    else if (type === "Attached") listener.attached(typeof id === "string" ? id : undefined);
    else if (type === "InputTaken" && isOffset(offset)) listener.counted({ type: "input-taken", offset });
    else if (type === "InputResumed" && isOffset(offset))
      listener.counted({ type: "input-resumed", offset, isIntact: isIntact === true });
    else if (type === "SwitchedSession" && typeof name === "string") this.listener.switched(name.toWellFormed());
  }

  /** A session starts with an escape sequence. Other text outside one is kept back, to be reported as an error. */
  private draw(data: string | Buffer): void {
    this.silence.heardOutput();
    if (typeof data === "string" && data.startsWith(LEAVE_TTY) && this.stage !== "opening") {
      this.stage = "between sessions";
      if (data !== LEAVE_TTY) this.draw(data.slice(LEAVE_TTY.length));
      return;
    }
    if (this.stage !== "drawing" && !data.toString().startsWith("\x1b")) {
      this.explanation = (this.explanation + data.toString()).slice(0, MAX_CONTROL_BYTES);
      return;
    }
    if (this.stage === "between sessions") this.listener.output(Buffer.from(LEAVE_TTY));
    this.stage = "drawing";
    this.explanation = "";
    this.opened.resolve();
    this.listener.output(typeof data === "string" ? Buffer.from(data) : data);
  }

  /** `closing` is undefined if the server has timed out. */
  private close(closing: Closing | undefined): void {
    const { stage } = this;
    if (stage === "closed") return;
    this.hangUp();
    const ended = closing && this.endOf(closing);
    const { host } = this.site;
    if (stage !== "opening") this.listener.closed(ended);
    else if (ended?.error) this.opened.reject(new WebFailure("refusal", ended.error.message, ended.error.hint));
    else if (ended) this.opened.reject(new WebFailure("refusal", `${host} did not let the client into the session.`));
    else {
      const why = closing ? quote(closing.reason) || "the connection closed" : "it does not answer";
      this.opened.reject(new WebFailure("outage", `Cannot open a WebSocket to ${host}: ${why.replace(/\.$/, "")}.`));
    }
  }

  /** Zellij gives no reason, and closes in the normal way when a client detaches or quits. */
  private endOf({ code, reason }: Closing): Ended | undefined {
    if (code !== CLOSE_NO_RECONNECT && code !== NORMAL_CLOSE) return undefined;
    if (reason === CLOSE_REASONS.quit) return { type: "ended", reason: "quit" };
    const [message, hint] = (this.explanation.trim() || reason).split("\n").map(quote);
    if (code === NORMAL_CLOSE || !message || reason === CLOSE_REASONS.detached)
      return { type: "ended", reason: "detached" };
    return {
      type: "ended",
      reason: "refused",
      error: { code: "failed", message: `${this.site.host}: ${message}`, hint },
    };
  }
}
