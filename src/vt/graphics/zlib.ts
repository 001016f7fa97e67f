// Zlib in bounded steps. The public calls of node:zlib either do everything at once or wait for a thread pool, so this
// drives a stream's handle as its `...Sync` functions do. That is undocumented: check it when Bun is upgraded.
import type { Steps } from "../work.ts";
import { ImageError } from "./picture.ts";

const OUTPUT_BYTES = 32 << 10;
const NO_FLUSH = 0;
const FINISH = 4;
const NOTHING = new Uint8Array(0);

interface Internals {
  _handle: {
    writeSync(
      flush: number,
      input: Uint8Array,
      from: number,
      length: number,
      out: Uint8Array,
      at: number,
      room: number,
    ): void;
  };
  /** The room left for output, and the input that has not been taken. */
  _writeState: Uint32Array;
  readonly destroyed: boolean;
  on(event: "error", listener: () => void): void;
  close(): void;
}

export class ZlibStream {
  private readonly stream: Internals;
  private readonly output = new Uint8Array(OUTPUT_BYTES);

  constructor(direction: "inflate" | "deflate") {
    // Loading it takes 1.8 ms, which a server that sees no compressed picture is spared.
    const zlib: typeof import("node:zlib") = require("node:zlib");
    const stream = direction === "inflate" ? zlib.createInflate() : zlib.createDeflate({ level: 1 });
    this.stream = stream as unknown as Internals;
    // A failure also destroys the stream, which is seen at once.
    this.stream.on("error", () => {});
  }

  /** Gives the output in pieces, each valid until the next. */
  *transform(input: Uint8Array, isLast: boolean): Generator<Uint8Array, void, void> {
    const { stream, output } = this;
    for (let left = input.length, room = 0; room === 0; ) {
      stream._handle.writeSync(isLast ? FINISH : NO_FLUSH, input, input.length - left, left, output, 0, output.length);
      if (stream.destroyed) throw damaged();
      [room, left] = [stream._writeState[0]!, stream._writeState[1]!];
      yield output.subarray(0, output.length - room);
    }
  }

  close(): void {
    this.stream.close();
  }
}

function damaged(): ImageError {
  return new ImageError("EINVAL:the compressed data is damaged, or larger than the image");
}

/** Passes what it inflates to `take`, and fails as soon as that is more than `limit`. */
export class Inflater {
  private readonly stream = new ZlibStream("inflate");

  constructor(
    private limit: number,
    private readonly take: (bytes: Uint8Array) => Steps,
  ) {}

  *write(compressed: Uint8Array): Steps {
    for (const bytes of this.stream.transform(compressed, false)) {
      this.limit -= bytes.length;
      if (this.limit < 0) throw damaged();
      yield* this.take(bytes);
    }
  }

  /** Throws if the data has not come to its end. */
  finish(): void {
    this.stream.transform(NOTHING, true).next();
  }

  close(): void {
    this.stream.close();
  }
}
