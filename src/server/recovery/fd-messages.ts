import { type Descriptors, receiveWithFds, sendWithFds } from "../../os/ipc/passing.ts";
import { encodeMessage, FrameReader, MAX_REQUEST_BYTES } from "../../protocol/frames.ts";

/** Linux takes 253 descriptors in a message. */
const FDS_PER_MESSAGE = 200;

/**
 * Sends copies of descriptors, and then a message, without waiting. They stay open on their way even if the sender
 * dies. Returns false if the socket is closed or full, after which it is of no more use.
 */
export function sendFdMessage(socket: number, message: object, descriptors: Descriptors = new Map()): boolean {
  const entries = [...descriptors];
  for (let from = 0; from < entries.length; from += FDS_PER_MESSAGE) {
    const batch = new Map(entries.slice(from, from + FDS_PER_MESSAGE));
    if (!sendWithFds(socket, encodeMessage({ descriptors: [...batch.keys()] }), [...batch.values()])) return false;
  }
  return sendWithFds(socket, encodeMessage(message), []);
}

/** Receives what `sendFdMessage` sends. */
export class FdMessageReader<Message> {
  private readonly unnamed: number[] = [];
  private named = new Map<string, number>();
  private readonly frames = new FrameReader(MAX_REQUEST_BYTES, { message: (message) => this.take(message) });

  constructor(
    private readonly socket: number,
    private readonly deliver: (message: Message, descriptors: Map<string, number>) => void,
  ) {}

  /** Delivers all that is waiting. Returns false once the other side has closed. */
  read(): boolean {
    for (;;) {
      const received = receiveWithFds(this.socket);
      if (typeof received === "string") return received === "nothing";
      this.unnamed.push(...received.fds);
      this.frames.feed(received.bytes);
    }
  }

  private take(message: Record<string, unknown>): void {
    const names = message.descriptors;
    if (Array.isArray(names)) {
      // At the limit of open files the system drops descriptors, and the names that are left over get none.
      for (const [index, fd] of this.unnamed.splice(0, names.length).entries()) this.named.set(names[index], fd);
      return;
    }
    const descriptors = this.named;
    this.named = new Map();
    this.deliver(message as Message, descriptors);
  }
}
