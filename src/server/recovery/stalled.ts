// The keeper answers the sockets between servers that keep failing, so that sessions are still listed and can be
// killed, and other callers are told why they are not served.

import type { ErrorDetails } from "../../base/errors.ts";
import { READABLE } from "../../os/ffi/platform.ts";
import { accept } from "../../os/ipc/socket.ts";
import type { Loop, Watcher } from "../../os/loop/loop.ts";
import { Stream } from "../../os/loop/stream.ts";
import { readClientMessage } from "../../protocol/client-messages.ts";
import { encodeMessage, FrameReader, MAX_REQUEST_BYTES } from "../../protocol/frames.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { ClientMessage, ServerMessage } from "../../protocol/messages.ts";
import { serverLogPath } from "../../storage/log.ts";
import { readServerRequest, type ServerRequest } from "../server-requests.ts";

export interface HeldSessions {
  readonly sessions: ReadonlyMap<string, SessionInfo>;
  /** The listening sockets, each with the key of its session. The server's own has none. */
  readonly sockets: ReadonlyMap<number, string | undefined>;
  /** Closes the session's descriptors. */
  end(key: string): void;
}

type Send = (reply: ServerMessage) => void;

function withoutServer(session: SessionInfo): SessionInfo {
  return { ...session, clients: 0, server_pid: null };
}

function failure(server: string): ErrorDetails {
  return {
    code: "failed",
    message: `${server} keeps failing; see ${serverLogPath()}.`,
    hint: "Its programs are still running, and another server is started every few seconds.",
  };
}

function answerForSession(message: ClientMessage, session: SessionInfo, send: Send, end: () => void): void {
  const error = failure(`The server of session "${session.name}"`);
  // Clients and requests that are reconnecting get no error: they wait for the next server.
  if ("resumes" in message || (message.type === "attach" && message.resume !== undefined)) return;
  if (message.type === "status") {
    send({ type: "reply", id: message.id, result: withoutServer(session) });
  } else if (message.type === "request" && message.action.name === "quit") {
    send({ type: "reply", id: message.id });
    end();
  } else if (message.type === "attach") {
    send({ type: "ended", reason: "refused", error });
  } else if ("id" in message) {
    send({ type: "reply", id: message.id, error });
  }
}

/** A new session is sent to another server. */
function answerOwnSocket({ type, id }: ServerRequest, { sessions }: HeldSessions, send: Send): void {
  if (type === "sessions") send({ type: "reply", id, result: [...sessions.values()].map(withoutServer) });
  else if (type === "prepare-session") send({ type: "reply", id, result: false });
  else send({ type: "reply", id, error: failure("The server") });
}

/** Returns the function that stops the answering. */
export function answerForServer(loop: Loop, held: HeldSessions): () => void {
  const stops = new Set<{ key: string | undefined; stop(): void }>();
  const end = (key: string): void => {
    for (const each of stops) if (each.key === key && stops.delete(each)) each.stop();
    held.end(key);
  };
  const serve = (fd: number, key: string | undefined): void => {
    const send: Send = (reply) => stream.write(encodeMessage(reply));
    const frames = new FrameReader(MAX_REQUEST_BYTES, {
      message(json): void {
        if (key === undefined) {
          answerOwnSocket(readServerRequest(json), held, send);
          return;
        }
        const [message, session] = [readClientMessage(json), held.sessions.get(key)];
        if (message && session) answerForSession(message, session, send, () => end(key));
      },
    });
    const stream: Stream = new Stream(loop, fd, {
      data(buffer, length): void {
        try {
          frames.feed(buffer.subarray(0, length));
        } catch {
          // A caller that sends what no server would take loses its connection.
          stream.close();
        }
      },
      ended: () => stream.close(),
    });
    stops.add({ key, stop: () => stream.close() });
  };
  for (const [socket, key] of held.sockets) {
    const watcher: Watcher = {
      readable(): void {
        const connection = accept(socket);
        if (connection !== undefined) serve(connection, key);
      },
    };
    loop.watch(socket, READABLE, watcher);
    stops.add({ key, stop: () => loop.watch(socket, 0, watcher) });
  }
  return () => {
    for (const { stop } of stops) stop();
  };
}
