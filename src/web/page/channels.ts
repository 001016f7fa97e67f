import { SilenceWatch } from "../../protocol/silence-watch.ts";
import { BEAT_MS, type ClientControl, type ServerControl } from "../../protocol/web.ts";
import { socketTo } from "./address.ts";
import type { Measures } from "./screen.ts";

const OPENING_TIMEOUT_MS = 15_000;
/** When one socket closes, the other may be about to say why. */
const LAST_WORD_MS = 250;
const ABNORMAL_CLOSURE = 1006;

export type Closure = { code: number; reason: string };

export interface ChannelListener {
  opened(): void;
  output(data: string | Uint8Array): void;
  control(control: ServerControl): void;
  /** Called at most once, and not after `close`. */
  lost(closure: Closure): void;
}

/** The two sockets of one admission, which open and close together. */
export class Channels {
  private readonly control: WebSocket;
  private terminal: WebSocket | undefined;
  private readonly early: Uint8Array<ArrayBuffer>[] = [];
  private readonly silence = new SilenceWatch();
  private readonly listening = new AbortController();
  private beats: number | undefined;
  private deadline: number;

  constructor(
    private readonly clientId: string,
    session: string,
    query: Record<string, string | number>,
    { rows, cols, width, height }: Measures,
    private readonly listener: ChannelListener,
  ) {
    const { signal } = this.listening;
    const cell = { cell_width: Math.round(width / cols), cell_height: Math.round(height / rows) };
    this.deadline = setTimeout(() => this.lose({ code: ABNORMAL_CLOSURE, reason: "" }), OPENING_TIMEOUT_MS);
    this.control = this.watch(socketTo("ws/control", { web_client_id: clientId }));
    this.control.addEventListener("message", ({ data }) => this.receiveControl(JSON.parse(data)), { signal });

    // The control channel comes first, so that it is there for what the session says on attaching.
    const attach = (): void => {
      const path = `ws/terminal/${encodeURIComponent(session)}`;
      this.terminal = this.watch(socketTo(path, { web_client_id: clientId, rows, cols, ...cell, ...query }));
      const receive = ({ data }: MessageEvent): void => {
        this.silence.heardOutput();
        listener.output(typeof data === "string" ? data : new Uint8Array(data));
      };
      const open = (): void => {
        for (const bytes of this.early.splice(0)) this.terminal?.send(bytes);
        if (this.control.readyState !== WebSocket.OPEN) return;
        clearTimeout(this.deadline);
        this.beats = setInterval(() => this.beat(), BEAT_MS);
        listener.opened();
      };
      this.terminal.addEventListener("message", receive, { signal });
      this.terminal.addEventListener("open", open, { signal });
    };
    this.control.addEventListener("open", attach, { signal });
  }

  sendInput(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.terminal?.readyState === WebSocket.OPEN) this.terminal.send(bytes);
    // The session may answer on the control socket before the page has heard that this one is open.
    else if (this.terminal?.readyState === WebSocket.CONNECTING) this.early.push(bytes);
    this.silence.sent(bytes.length);
  }

  sendControl(payload: ClientControl): void {
    if (this.control.readyState !== WebSocket.OPEN) return;
    this.control.send(JSON.stringify({ web_client_id: this.clientId, payload }));
  }

  close(): void {
    this.listening.abort();
    clearInterval(this.beats);
    clearTimeout(this.deadline);
    this.terminal?.close();
    this.control.close();
  }

  private receiveControl(control: ServerControl): void {
    if (control.type === "Pong") this.silence.ponged(control.received);
    else this.listener.control(control);
  }

  private beat(): void {
    if (this.silence.beat()) this.lose({ code: ABNORMAL_CLOSURE, reason: "" });
    else this.sendControl({ type: "Ping" });
  }

  private watch(socket: WebSocket): WebSocket {
    const closed = (closure: Closure): void => {
      clearTimeout(this.deadline);
      const isOtherOpen = [this.control, this.terminal].some((each) => each && each.readyState !== WebSocket.CLOSED);
      if (closure.reason !== "" || !isOtherOpen) this.lose(closure);
      else this.deadline = setTimeout(() => this.lose(closure), LAST_WORD_MS);
    };
    socket.addEventListener("close", closed, { signal: this.listening.signal });
    return socket;
  }

  private lose(closure: Closure): void {
    this.close();
    this.listener.lost(closure);
  }
}
