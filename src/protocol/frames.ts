import { invalid } from "../base/errors.ts";

/** A frame is its payload's length in four big-endian bytes, one byte for its kind, then the payload. */
const HEADER_BYTES = 5;

export const FrameKind = {
  /** One message, as UTF-8 JSON. */
  message: 0,
  /** From a client, what its terminal sent; from the server, what to write to it. */
  terminal: 1,
} as const;

export const MAX_REQUEST_BYTES = 16 * 1024 * 1024;
export const MAX_REPLY_BYTES = 512 * 1024 * 1024;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function encodeFrame(kind: number, payload: Uint8Array): Uint8Array {
  const frame = new Uint8Array(HEADER_BYTES + payload.length);
  const { length } = payload;
  frame.set([length >>> 24, length >>> 16, length >>> 8, length, kind]);
  frame.set(payload, HEADER_BYTES);
  return frame;
}

export function encodeMessage(message: object): Uint8Array {
  return encodeFrame(FrameKind.message, encoder.encode(JSON.stringify(message)));
}

export interface FrameListener {
  message(message: Record<string, unknown>): void;
  terminal?(bytes: Uint8Array): void;
}

/** Cuts a byte stream into frames. Kinds that it does not know are skipped, so the protocol can grow. */
export class FrameReader {
  private chunks: Uint8Array[] = [];
  private held = 0;
  private wanted = HEADER_BYTES;

  constructor(
    private readonly maxBytes: number,
    private readonly listener: FrameListener,
  ) {}

  get isBetweenFrames(): boolean {
    return this.held === 0;
  }

  /** Throws on an oversized or malformed frame, after which the stream must be closed. */
  feed(bytes: Uint8Array): void {
    this.chunks.push(new Uint8Array(bytes));
    this.held += bytes.length;
    while (this.held >= this.wanted) {
      const data = this.chunks.length === 1 ? this.chunks[0]! : Buffer.concat(this.chunks);
      const length = ((data[0]! << 24) | (data[1]! << 16) | (data[2]! << 8) | data[3]!) >>> 0;
      if (length > this.maxBytes) throw invalid(`A message of ${length} bytes is over the limit of ${this.maxBytes}.`);
      const end = HEADER_BYTES + length;
      if (data.length < end) {
        this.chunks = [data];
        this.wanted = end;
        return;
      }
      this.chunks = data.length > end ? [data.subarray(end)] : [];
      this.held -= end;
      this.wanted = HEADER_BYTES;
      this.deliver(data[4]!, data.subarray(HEADER_BYTES, end));
    }
  }

  private deliver(kind: number, payload: Uint8Array): void {
    if (kind === FrameKind.terminal) this.listener.terminal?.(payload);
    else if (kind === FrameKind.message) this.listener.message(parseMessage(payload));
  }
}

function parseMessage(payload: Uint8Array): Record<string, unknown> {
  try {
    const message: unknown = JSON.parse(decoder.decode(payload));
    if (typeof message === "object" && message !== null && !Array.isArray(message))
      return message as Record<string, unknown>;
  } catch {
    // Refused below, like any other payload that is not an object.
  }
  throw invalid("A message must be a JSON object.");
}
