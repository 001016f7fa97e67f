import { version } from "../../package.json";
import { encodeFrame, FrameKind } from "../protocol/frames.ts";
import type { InputQueue } from "../protocol/input-queue.ts";
import { type Attach, PROTOCOL_VERSION, type ServerMessage } from "../protocol/messages.ts";
import { Link, type LinkListener, type LinkOptions } from "./link.ts";
import type { Dial } from "./transport.ts";

export interface AttachedListener extends LinkListener {
  /** What the client says of itself to each server, ahead of `opened`. */
  describe(): Omit<Attach, "type" | "protocol" | "version" | "resume" | "input">;
}

export interface AttachedOptions extends LinkOptions {
  /** With this, input is numbered, and waits while the link is down. */
  input?: InputQueue | undefined;
  /** The input stream whose place the client takes, if the session does not know its own. */
  follows?: string | undefined;
}

/** The link of a terminal or a browser. It attaches whenever it opens, and a later server gives it back its view. */
export class AttachedLink extends Link {
  /** Known once a server has attached the client. */
  clientId: number | undefined;
  private readonly input: InputQueue | undefined;

  constructor(dial: Dial, listener: AttachedListener, options: AttachedOptions = {}) {
    const { input: queue, follows } = options;
    const attaching: LinkListener = {
      ...listener,
      opened: () => {
        const resume = this.clientId;
        const input = queue && { stream: queue.stream, offset: queue.offset, follows };
        this.send({ type: "attach", protocol: PROTOCOL_VERSION, version, resume, input, ...listener.describe() });
        listener.opened();
      },
      message: (message) => {
        this.count(message);
        listener.message(message);
        if (message.type === "attached" || message.type === "switched") this.clientId = message.clientId;
      },
    };
    super(dial, attaching, options);
    this.input = queue;
  }

  /** Sends what the client's terminal has sent. */
  type(bytes: Uint8Array): void {
    if (this.input) this.input.push(bytes);
    else this.sendInput(bytes);
  }

  override disconnect(): void {
    this.input?.pause();
    super.disconnect();
  }

  private sendInput(bytes: Uint8Array): void {
    this.write(encodeFrame(FrameKind.terminal, bytes));
  }

  private count(message: ServerMessage): void {
    const send = (bytes: Uint8Array): void => this.sendInput(bytes);
    if (message.type === "input-taken") this.input?.acknowledge(message.offset);
    else if (message.type === "input-resumed") this.input?.resume(message, send);
    else if (message.type === "attached" && !message.countsInput) this.input?.resume(undefined, send);
  }
}
