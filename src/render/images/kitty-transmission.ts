import { free } from "../../vt/graphics/picture.ts";
import { ZlibStream } from "../../vt/graphics/zlib.ts";
import type { Steps } from "../../vt/work.ts";
import type { ByteWriter } from "../byte-writer.ts";
import { WORK_PER_SENT_BYTE } from "./frame-budget.ts";
import type { Piece } from "./kitty-pieces.ts";

/** A chunk may have 4,096 characters of base64. */
const CHUNK_BYTES = 3072;
const DEFLATED_BYTES_PER_STEP = 32 << 10;

/** Every command is quiet, since a reply would be of no use. */
export function command(keys: string, payload?: string): string {
  return `\x1b_G${keys},q=2${payload === undefined ? "" : `;${payload}`}\x1b\\`;
}

/** One image on its way to the tty. It is compressed and sent over as many frames as it takes. */
export class Transmission {
  readonly steps: Steps = this.encode();
  pixels = 0;
  /** The tty has been sent some of its chunks. */
  isOpen = false;
  private unsent: string[] = [];

  constructor(
    readonly piece: Piece,
    readonly id: number,
  ) {}

  flush(output: ByteWriter): void {
    if (this.unsent.length === 0) return;
    output.append(Buffer.from(this.unsent.join(""), "latin1"));
    this.unsent = [];
    this.isOpen = true;
  }

  /** Returns what ends the series of chunks, and frees whatever the tty has made of them. */
  abort(): string {
    this.steps.return();
    return this.isOpen ? command("m=0", "") + command(`a=d,d=I,i=${this.id}`) : "";
  }

  private *encode(): Steps {
    const { scale, patch } = this.piece;
    const { width, height, rgba } = scale ? yield* scale() : patch.placed.picture;
    this.pixels = width * height;
    let header = `a=t,i=${this.id},f=32,o=z,s=${width},v=${height},`;
    const add = (bytes: Buffer, more: number): void => {
      this.unsent.push(command(`${header}m=${more}`, bytes.toString("base64")));
      header = "";
    };
    const zlib = new ZlibStream("deflate");
    try {
      let rest = Buffer.alloc(0);
      for (let at = 0; at < rgba.length; at += DEFLATED_BYTES_PER_STEP) {
        const input = rgba.subarray(at, at + DEFLATED_BYTES_PER_STEP);
        for (const bytes of zlib.transform(input, at + input.length === rgba.length)) {
          for (rest = Buffer.concat([rest, bytes]); rest.length > CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) {
            add(rest.subarray(0, CHUNK_BYTES), 1);
            yield CHUNK_BYTES * WORK_PER_SENT_BYTE;
          }
        }
        yield input.length;
      }
      add(rest, 0);
    } finally {
      zlib.close();
      if (scale) free(rgba);
    }
  }
}
