import { createConnection } from "node:net";
import { encodeMessage, FrameReader, MAX_REPLY_BYTES } from "../../src/protocol/frames.ts";
import { SESSION_NAME, type Session } from "../support/index.ts";

type Message = Record<string, unknown>;

/** Speaks the socket protocol to a test's session, with no command line in between. */
export async function connect(session: Session) {
  const socket = createConnection(`${session.home.env.ZELLIJ_SOCKET_DIR}/girih/${SESSION_NAME}.sock`);
  const inbox: Message[] = [];
  let changed = Promise.withResolvers<void>();
  const frames = new FrameReader(MAX_REPLY_BYTES, { message: (message) => inbox.push(message) });
  socket.on("data", (bytes: Buffer) => {
    frames.feed(bytes);
    changed.resolve();
  });
  socket.on("close", () => changed.resolve());
  await new Promise((resolve, reject) => socket.on("connect", resolve).on("error", reject));

  const send = (message: object) => socket.write(encodeMessage(message));
  const next = async (type: string): Promise<Message> => {
    for (;;) {
      const index = inbox.findIndex((message) => message.type === type);
      if (index >= 0) return inbox.splice(index, 1)[0]!;
      if (socket.destroyed) throw new Error(`Closed with no "${type}" among ${JSON.stringify(inbox)}.`);
      changed = Promise.withResolvers();
      await changed.promise;
    }
  };
  const request = (name: string) => {
    send({ type: "request", protocol: 1, id: 1, action: { name } });
    return next("reply");
  };
  return { socket, send, next, request, [Symbol.dispose]: () => void socket.destroy() };
}

/** Passes on what the server draws, without the frames that it comes in. */
export function onTerminalText(peer: Awaited<ReturnType<typeof connect>>, listener: (text: string) => void): void {
  const decoder = new TextDecoder();
  const frames = new FrameReader(MAX_REPLY_BYTES, {
    message: () => {},
    terminal: (bytes) => listener(decoder.decode(bytes, { stream: true })),
  });
  peer.socket.on("data", (bytes) => frames.feed(bytes));
}
