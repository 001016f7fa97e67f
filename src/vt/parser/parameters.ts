import { MAX_PARAMETERS } from "../limits.ts";

/** What stands between the introducer of a sequence and its final byte. It is reused for every sequence. */
export class Parameters {
  /** A parameter that was left out is 0. */
  readonly values = new Int32Array(MAX_PARAMETERS);
  /** At least 1 in a complete control sequence. */
  count = 0;
  /** Bit `n` is set if a colon, not a semicolon, came before parameter `n`. */
  colons = 0;
  /** The private marker and the intermediate bytes, packed a byte each in the order they came. */
  marks = 0;

  at(index: number): number {
    return index < this.count ? this.values[index]! : 0;
  }

  /** A parameter for which 0 and nothing both mean `fallback`. */
  or(index: number, fallback: number): number {
    return this.at(index) || fallback;
  }

  isSubParameter(index: number): boolean {
    return index < this.count && (this.colons & (1 << index)) !== 0;
  }

  list(): Int32Array {
    return this.values.subarray(0, this.count);
  }
}
