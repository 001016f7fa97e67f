import { readFileSync, writeSync } from "node:fs";
import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import { type Descriptors, receiveWithFds, sendWithFds } from "../../os/ipc/passing.ts";
import { encodeMessage, FrameReader, MAX_REQUEST_BYTES } from "../../protocol/frames.ts";

/** Linux allows at most 253 descriptors in a message. */
const FDS_PER_MESSAGE = 200;
/** A socket holds some 200 KB, so longer contents travel in a memory file. */
const MAX_INLINE_LENGTH = 16 * 1024;

interface Contents {
  names: string[];
  message: object;
}

/** Returns a memory file whose offset is at the start. */
export function fileOf(text: string): number {
  const bytes = Buffer.from(text);
  const file = system.createMemoryFile();
  try {
    for (let at = 0; at < bytes.length; ) at += writeSync(file, bytes, at, bytes.length - at, at);
    return file;
  } catch (error) {
    close(file);
    throw error;
  }
}

function sendInBatches(socket: number, descriptors: Descriptors, header: (names: string[]) => object): boolean {
  const entries = [...descriptors];
  for (let from = 0; from < entries.length; from += FDS_PER_MESSAGE) {
    const batch = new Map(entries.slice(from, from + FDS_PER_MESSAGE));
    if (!sendWithFds(socket, encodeMessage(header([...batch.keys()])), [...batch.values()])) return false;
  }
  return true;
}

/**
 * Sends copies of descriptors, and then a message, without waiting. The descriptors stay open in transit even if the
 * sender dies. Returns false if the socket is closed or full, after which it must not be used.
 */
export function sendFdMessage(socket: number, message: object, descriptors: Descriptors = new Map()): boolean {
  const contents = JSON.stringify({ names: [...descriptors.keys()], message } satisfies Contents);
  if (contents.length <= MAX_INLINE_LENGTH) {
    return (
      sendInBatches(socket, descriptors, (names) => ({ descriptors: names })) &&
      sendWithFds(socket, encodeMessage(message), [])
    );
  }
  const file = fileOf(contents);
  const isSent =
    sendInBatches(socket, descriptors, () => ({ descriptors: [] })) &&
    sendWithFds(socket, encodeMessage({ isInFile: true }), [file]);
  close(file);
  return isSent;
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

  private take(frame: Record<string, unknown>): void {
    const { names, message } = frame.isInFile ? this.readFile() : { names: frame.descriptors, message: frame };
    if (Array.isArray(names)) {
      // At the limit of open files the system drops descriptors, and the names that are left over get none.
      for (const [index, fd] of this.unnamed.splice(0, names.length).entries()) this.named.set(names[index], fd);
      if (!frame.isInFile) return;
    }
    const descriptors = this.named;
    this.named = new Map();
    this.deliver(message as Message, descriptors);
  }

  private readFile(): Contents {
    const file = this.unnamed.pop()!;
    try {
      return JSON.parse(readFileSync(file, "utf8")) as Contents;
    } finally {
      close(file);
    }
  }
}
