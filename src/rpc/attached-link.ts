import { version } from "../../package.json";
import { encodeFrame, FrameKind } from "../protocol/frames.ts";
import { type Attach, PROTOCOL_VERSION } from "../protocol/messages.ts";
import { Link, type LinkListener, type LinkOptions } from "./link.ts";
import type { Dial } from "./transport.ts";

export interface AttachedListener extends LinkListener {
  /** What the client says of itself to each server, ahead of `opened`. */
  describe(): Omit<Attach, "type" | "protocol" | "version" | "resume">;
}

/** The link of a terminal or a browser. It attaches whenever it opens, and a later server gives it back its view. */
export class AttachedLink extends Link {
  /** Known once a server has attached the client. */
  clientId: number | undefined;

  constructor(dial: Dial, listener: AttachedListener, options?: LinkOptions) {
    const attaching: LinkListener = {
      ...listener,
      opened: () => {
        const resume = this.clientId;
        this.send({ type: "attach", protocol: PROTOCOL_VERSION, version, resume, ...listener.describe() });
        listener.opened();
      },
      message: (message) => {
        listener.message(message);
        if (message.type === "attached" || message.type === "switched") this.clientId = message.clientId;
      },
    };
    super(dial, attaching, options);
  }

  /** Sends what the client's terminal has sent. */
  type(bytes: Uint8Array): void {
    this.write(encodeFrame(FrameKind.terminal, bytes));
  }
}
