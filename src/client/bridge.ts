import { adopt, duplicate } from "../os/ipc/descriptor.ts";
import { Stream } from "../os/loop/stream.ts";
import {
  encodeFrame,
  encodeMessage,
  FrameKind,
  FrameReader,
  MAX_REPLY_BYTES,
  MAX_REQUEST_BYTES,
} from "../protocol/frames.ts";
import type { ClientMessage, Ended } from "../protocol/messages.ts";
import { HEARTBEAT_MS, NoticeReader } from "../protocol/remote.ts";
import { clientLoop, STDIN, STDOUT } from "./terminal.ts";

/** sshd may take hours to notice that a link is dead, and meanwhile the session would keep to the client's size. */
const SILENCE_LIMIT_MS = 4 * HEARTBEAT_MS;

/**
 * Joins standard input and output, which ssh leads to a client, to a session's socket. Neither side is read while
 * the other has anything queued, so the server sees a slow link as a slow client, and skips frames for it.
 */
export class Bridge {
  /** Resolves with the `ended` message of a switch, once the client has acknowledged it, and otherwise with undefined. */
  readonly outcome = Promise.withResolvers<Ended | undefined>();
  private readonly loop = clientLoop();
  private readonly input: Stream;
  private readonly output: Stream;
  private readonly server: Stream;
  private readonly silence = this.loop.timer(() => this.heardNothing());
  private ended: Ended | undefined;
  private isServerGone = false;

  constructor(socket: number) {
    const requests = new FrameReader(MAX_REQUEST_BYTES, {
      message: (message) => {
        if (message.type !== "alive") this.toServer(encodeMessage(withLogin(message as unknown as ClientMessage)));
      },
      terminal: (bytes) => this.toServer(encodeFrame(FrameKind.terminal, bytes)),
    });
    const replies = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => {
        if (message.type === "ended") this.ended = message as unknown as Ended;
      },
    });
    // A client that is sent away may stop in the middle of a frame.
    const afterwards = new NoticeReader({ output: () => {}, notice: () => this.finish(this.ended) });

    this.input = new Stream(this.loop, adopt(duplicate(STDIN)), {
      data: (buffer, length) => {
        this.silence.setIn(SILENCE_LIMIT_MS);
        (this.ended ? afterwards : requests).feed(buffer.subarray(0, length));
      },
      ended: () => this.finish(undefined),
    });
    this.output = new Stream(this.loop, adopt(duplicate(STDOUT)), {
      data: () => {},
      ended: () => {},
      drained: () => (this.isServerGone ? this.windDown() : this.server.setReading(true)),
    });
    this.output.setReading(false);
    this.server = new Stream(this.loop, socket, {
      data: (buffer, length) => {
        replies.feed(buffer.subarray(0, length));
        this.output.write(buffer.subarray(0, length));
        if (this.output.queued > 0) this.server.setReading(false);
      },
      ended: () => this.windDown(),
      drained: () => this.input.setReading(true),
    });
    this.loop.report = () => this.finish(undefined);
    this.silence.setIn(SILENCE_LIMIT_MS);
    this.loop.start();
  }

  private toServer(frame: Uint8Array): void {
    this.server.write(frame);
    if (this.server.queued > 0) this.input.setReading(false);
  }

  /** Silence means nothing while back-pressure keeps the client's input, and so its heartbeats, from being read. */
  private heardNothing(): void {
    if (this.server.queued > 0) this.silence.setIn(SILENCE_LIMIT_MS);
    else this.finish(undefined);
  }

  private windDown(): void {
    this.isServerGone = true;
    if (this.output.queued === 0 && this.ended?.reason !== "switch") this.finish(undefined);
  }

  private finish(ended: Ended | undefined): void {
    this.loop.stop();
    this.silence.cancel();
    for (const stream of [this.input, this.output, this.server]) stream.close();
    this.outcome.resolve(ended);
  }
}

/** SSH_AUTH_SOCK, DISPLAY and the like come from the login on this machine. The client sends only its terminal's variables. */
function withLogin(message: ClientMessage): ClientMessage {
  return message.type === "attach" ? { ...message, env: { ...process.env, ...message.env } } : message;
}
