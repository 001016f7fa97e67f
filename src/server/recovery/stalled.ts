import { logPath } from "../../os/log.ts";
import type { Loop, Watcher } from "../../os/loop.ts";
import type { Descriptors } from "../../os/passing.ts";
import { READABLE } from "../../os/platform.ts";
import { accept } from "../../os/socket.ts";
import { Stream } from "../../os/stream.ts";
import type { ErrorDetails } from "../../protocol/errors.ts";
import { encodeMessage, FrameReader, MAX_REQUEST_BYTES } from "../../protocol/frames.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { ClientMessage, ServerMessage } from "../../protocol/messages.ts";
import { LISTENING_PREFIX } from "./messages.ts";

/**
 * Answers a session's sockets once the keeper has stopped starting servers: the session is still listed and can be
 * killed, and attaching explains and tries again.
 */
export function standInForServer(loop: Loop, session: SessionInfo, held: Descriptors, tryAgain: () => void): void {
  const explain = (hint: string): ErrorDetails => ({
    code: "failed",
    message: `The server of session "${session.name}" keeps failing; see ${logPath(session.name)}. Its programs are still running.`,
    hint,
  });
  const listening = new Map<number, Watcher>();

  const answer = (message: ClientMessage, send: (reply: ServerMessage) => void): void => {
    if (message.type === "status") {
      send({ type: "reply", id: message.id, result: { ...session, clients: 0, server_pid: null } });
    } else if (message.type === "request" && message.action?.name === "quit") {
      send({ type: "reply", id: message.id });
      process.exit(0);
    } else if ("id" in message) {
      send({ type: "reply", id: message.id, error: explain("Attach to it to try again.") });
    } else if (message.type === "attach") {
      // A client that is only coming back by itself must not set off the next round.
      const retries = message.resume === undefined && listening.size > 0;
      send({
        type: "ended",
        reason: "refused",
        error: explain(retries ? "Another is being started: attach again." : "Attach to it to try again."),
      });
      if (!retries) return;
      for (const [fd, watcher] of listening) loop.watch(fd, 0, watcher);
      listening.clear();
      tryAgain();
    }
  };

  const serve = (fd: number): void => {
    const frames = new FrameReader(MAX_REQUEST_BYTES, {
      message: (message) => answer(message as unknown as ClientMessage, (reply) => stream.write(encodeMessage(reply))),
    });
    const stream: Stream = new Stream(loop, fd, {
      data: (buffer, length) => frames.feed(buffer.subarray(0, length)),
      ended: () => stream.close(),
    });
  };

  for (const [name, fd] of held) {
    if (!name.startsWith(LISTENING_PREFIX)) continue;
    const watcher: Watcher = {
      readable(): void {
        const connection = accept(fd);
        if (connection !== undefined) serve(connection);
      },
    };
    listening.set(fd, watcher);
    loop.watch(fd, READABLE, watcher);
  }
}
