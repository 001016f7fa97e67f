import type { ErrorDetails } from "../base/errors.ts";
import { messageOf, UserError } from "../base/errors.ts";
import type { Limits } from "../base/process-defaults.ts";
import { Stream } from "../os/loop/stream.ts";
import { canInspect } from "../os/process/identity.ts";
import type { AlertNews } from "../protocol/alerts.ts";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../protocol/frames.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { ServerMessage } from "../protocol/messages.ts";
import { findHolders } from "./conversations/holders.ts";
import { readServerRequest, type ServerRequest } from "./server-requests.ts";
import { type FeedServices, SessionFeed } from "./session-feed.ts";
import type { StartupConfig } from "./startup.ts";

export interface ServerConnectionServices extends FeedServices {
  readonly alerts: { receive(news: AlertNews): void };
  listSessions(): SessionInfo[];
  sessionWithPane(uid: string): string | undefined;
  canHold(limits: Limits | undefined): boolean;
  /** Keeps the server from exiting, until the function that it returns is called. */
  expectSession(): () => void;
  openSession(key: string, startup: StartupConfig): Promise<void>;
}

/** Whatever keeps a session from starting has the one exit status, except that its name is taken. */
function detailsOf(error: unknown): ErrorDetails {
  if (!(error instanceof UserError)) return { code: "failed", message: messageOf(error) };
  return { ...error.details, code: error.code === "conflict" ? "conflict" : "failed" };
}

/** One connection to the server's own socket. */
export class ServerConnection {
  private readonly stream: Stream;
  /** A resurrected session brings its panes' text. */
  private readonly frames = new FrameReader(MAX_REPLY_BYTES, {
    message: (message) => this.receive(readServerRequest(message)),
  });
  private sessionFeed: SessionFeed | undefined;
  private stopExpecting: (() => void) | undefined;

  constructor(
    private readonly server: ServerConnectionServices,
    fd: number,
  ) {
    this.stream = new Stream(server.loop, fd, {
      data: (buffer, length) => this.feed(buffer.subarray(0, length)),
      ended: () => this.close(),
      drained: () => {
        this.stream.setReading(true);
        this.sessionFeed?.resume();
      },
    });
  }

  private feed(bytes: Uint8Array): void {
    try {
      this.frames.feed(bytes);
    } catch (error) {
      this.send({ type: "ended", reason: "refused", error: detailsOf(error) });
      this.close();
    }
  }

  private receive(request: ServerRequest): void {
    const { id } = request;
    const refuse = (error: unknown): void => this.send({ type: "reply", id, error: detailsOf(error) });
    if (request.type === "sessions") {
      this.send({ type: "reply", id, result: this.server.listSessions() });
    } else if (request.type === "follow") {
      this.sessionFeed?.close();
      this.sessionFeed = new SessionFeed(this.server, (item) => {
        this.send({ type: "item", id, item });
        return this.stream.queued === 0;
      });
    } else if (request.type === "find-pane") {
      this.send({ type: "reply", id, result: this.server.sessionWithPane(request.uid) });
    } else if (request.type === "find-conversation") {
      const sessions = this.server.runningSessions().map(({ session }) => session);
      findHolders(sessions, request.conversations).then((result) => this.send({ type: "reply", id, result }), refuse);
    } else if (request.type === "alerts") {
      this.server.alerts.receive(request);
      this.send({ type: "reply", id });
    } else if (request.type === "prepare-session") {
      const canHold = this.server.canHold(request.limits) && (request.pid === undefined || canInspect(request.pid));
      this.send({ type: "reply", id, result: canHold && process.pid });
      if (canHold) this.stopExpecting ??= this.server.expectSession();
    } else {
      this.server.openSession(request.key, request.startup).then(() => this.send({ type: "reply", id }), refuse);
    }
  }

  /** A caller that leaves its replies unread is not read from. */
  private send(message: ServerMessage): void {
    this.stream.write(encodeMessage(message));
    this.stream.setReading(this.stream.queued === 0);
  }

  private close(): void {
    this.stream.close();
    this.sessionFeed?.close();
    this.stopExpecting?.();
    this.stopExpecting = undefined;
  }
}
