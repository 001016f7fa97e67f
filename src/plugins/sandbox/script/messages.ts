// What a script's thread and the server say to each other, besides events and pipe messages.

import { type Packed, pack, unpack } from "./packing.ts";

const LINE_FEED = 0x0a;

/** The message of the `load` call. The names of the commands come with it, so that the thread need not load them all. */
export interface Opening {
  configuration: Readonly<Record<string, string>>;
  /** Under the names of their functions. */
  commands: Readonly<Record<string, string>>;
}

export interface CommandRequest {
  name: string;
  payload?: unknown;
}

export interface CommandAnswer {
  value?: unknown;
  refusal?: string;
}

/** A line with the lengths of the pieces, and then the pieces: the JSON, and each byte array. */
export function toPieces(message: unknown): Uint8Array[] {
  const [json, ...arrays] = pack(message);
  const pieces = [Buffer.from(json), ...arrays];
  return [Buffer.from(`${pieces.map(({ length }) => length)}\n`), ...pieces];
}

export function toBytes(message: unknown): Uint8Array {
  return Buffer.concat(toPieces(message));
}

/** The arrays are views of `bytes`. */
export function piecesOf(bytes: Uint8Array): Packed {
  const decoder = new TextDecoder();
  let at = bytes.indexOf(LINE_FEED) + 1;
  const lengths = decoder.decode(bytes.subarray(0, at)).split(",").map(Number);
  const [json, ...arrays] = lengths.map((length) => {
    at += length;
    return new Uint8Array(bytes.buffer, bytes.byteOffset + at - length, length);
  });
  return [decoder.decode(json), ...arrays];
}

export function fromBytes<Message>(bytes: Uint8Array): Message {
  return unpack(...piecesOf(bytes)) as Message;
}
