import { type ClientControl, MAX_INPUT_FRAME_BYTES, type ServerControl } from "../../protocol/web.ts";
import { urlOf } from "./address.ts";
import type { Measures } from "./screen.ts";

const FRAME_BYTES = MAX_INPUT_FRAME_BYTES / 16;
const PACE_MS = 4;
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

function socketTo(path: string, query: Record<string, string | number>): WebSocket {
  const url = urlOf(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  return Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
}

/** The two sockets of one admission, which open and close together. */
export class Channels {
  private readonly control: WebSocket;
  private terminal: WebSocket | undefined;
  private readonly unsent: Uint8Array<ArrayBuffer>[] = [];
  private readonly listening = new AbortController();
  private pace: number | undefined;
  private deadline: number;

  constructor(
    private readonly clientId: string,
    session: string,
    { rows, cols, width, height }: Measures,
    private readonly listener: ChannelListener,
  ) {
    const { signal } = this.listening;
    const cell = { cell_width: Math.round(width / cols), cell_height: Math.round(height / rows) };
    this.deadline = setTimeout(() => this.lose({ code: ABNORMAL_CLOSURE, reason: "" }), OPENING_TIMEOUT_MS);
    this.control = this.watch(socketTo("ws/control", { web_client_id: clientId }));
    this.control.addEventListener("message", ({ data }) => listener.control(JSON.parse(data)), { signal });

    // The control channel comes first, so that it is there for what the session says on attaching.
    const attach = (): void => {
      const path = `ws/terminal/${encodeURIComponent(session)}`;
      this.terminal = this.watch(socketTo(path, { web_client_id: clientId, rows, cols, ...cell }));
      const receive = ({ data }: MessageEvent): void =>
        listener.output(typeof data === "string" ? data : new Uint8Array(data));
      const open = (): void => {
        if (this.control.readyState !== WebSocket.OPEN) return;
        clearTimeout(this.deadline);
        listener.opened();
      };
      this.terminal.addEventListener("message", receive, { signal });
      this.terminal.addEventListener("open", open, { signal });
    };
    this.control.addEventListener("open", attach, { signal });
  }

  /** A long paste goes in pieces, each when the last has left, and keys wait behind it. */
  sendInput(text: string): void {
    if (this.terminal?.readyState !== WebSocket.OPEN) return;
    const bytes = new TextEncoder().encode(text);
    for (let at = 0; at < bytes.length; at += FRAME_BYTES) this.unsent.push(bytes.subarray(at, at + FRAME_BYTES));
    this.flush(this.terminal);
  }

  sendControl(payload: ClientControl): void {
    if (this.control.readyState !== WebSocket.OPEN) return;
    this.control.send(JSON.stringify({ web_client_id: this.clientId, payload }));
  }

  close(): void {
    this.listening.abort();
    clearTimeout(this.pace);
    clearTimeout(this.deadline);
    this.terminal?.close();
    this.control.close();
  }

  private flush(socket: WebSocket): void {
    clearTimeout(this.pace);
    while (this.unsent.length > 0 && socket.bufferedAmount < FRAME_BYTES) socket.send(this.unsent.shift()!);
    if (this.unsent.length > 0) this.pace = setTimeout(() => this.flush(socket), PACE_MS);
  }

  private watch(socket: WebSocket): WebSocket {
    const closed = (closure: Closure): void => {
      clearTimeout(this.deadline);
      if (closure.reason !== "") this.lose(closure);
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
