import type { ErrorDetails } from "../../base/errors.ts";
import { READABLE } from "../../os/ffi/platform.ts";
import { accept } from "../../os/ipc/socket.ts";
import type { Loop, Watcher } from "../../os/loop/loop.ts";
import { Stream } from "../../os/loop/stream.ts";
import { encodeMessage, FrameReader, MAX_REQUEST_BYTES } from "../../protocol/frames.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { ClientMessage, ServerMessage } from "../../protocol/messages.ts";
import { logPath } from "../../storage/log.ts";

function answer(message: ClientMessage, session: SessionInfo, send: (reply: ServerMessage) => void): void {
  const error: ErrorDetails = {
    code: "failed",
    message: `The server of session "${session.name}" keeps failing; see ${logPath(session.name)}.`,
    hint: "Its programs are still running, and another server is started every few seconds.",
  };
  // Clients and requests that are only coming back by themselves wait for the next server.
  if ("resumes" in message || (message.type === "attach" && message.resume !== undefined)) return;
  if (message.type === "status") {
    send({ type: "reply", id: message.id, result: { ...session, clients: 0, server_pid: null } });
  } else if (message.type === "request" && message.action?.name === "quit") {
    send({ type: "reply", id: message.id });
    process.exit(0);
  } else if (message.type === "attach") {
    send({ type: "ended", reason: "refused", error });
  } else if ("id" in message) {
    send({ type: "reply", id: message.id, error });
  }
}

/**
 * Answers a session's sockets between servers that keep failing, so that the session is still listed and can be killed,
 * and other callers are told why not. Returns the function that ends this.
 */
export function answerForServer(loop: Loop, session: SessionInfo, sockets: readonly number[]): () => void {
  const streams: Stream[] = [];
  const serve = (fd: number): void => {
    const send = (reply: ServerMessage): void => stream.write(encodeMessage(reply));
    const frames = new FrameReader(MAX_REQUEST_BYTES, {
      message: (message) => answer(message as unknown as ClientMessage, session, send),
    });
    const stream: Stream = new Stream(loop, fd, {
      data: (buffer, length) => frames.feed(buffer.subarray(0, length)),
      ended: () => stream.close(),
    });
    streams.push(stream);
  };
  const listening = sockets.map((socket) => {
    const watcher: Watcher = {
      readable(): void {
        const connection = accept(socket);
        if (connection !== undefined) serve(connection);
      },
    };
    loop.watch(socket, READABLE, watcher);
    return { socket, watcher };
  });
  return () => {
    for (const { socket, watcher } of listening) loop.watch(socket, 0, watcher);
    for (const stream of streams) stream.close();
  };
}
