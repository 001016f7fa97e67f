import type { Eventual } from "../../base/eventual.ts";
import type { Timer } from "../../os/loop/loop.ts";

/** Copying this much into new memory takes about a third of a millisecond. */
export const SLICE_BYTES = 512 * 1024;

/** Bytes that belong together, and have not been copied into one array yet. */
export type Pieces = readonly Uint8Array[];

export function lengthOf(pieces: Pieces): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

/** Copies the pieces into an array with a buffer of its own. A large one takes several turns of the loop. */
export function join(pieces: Pieces, loop: { timer(run: () => void): Pick<Timer, "setIn"> }): Eventual<Uint8Array> {
  const whole = new Uint8Array(lengthOf(pieces));
  let [copied, index, offset] = [0, 0, 0];
  const copySlice = (): boolean => {
    const end = Math.min(copied + SLICE_BYTES, whole.length);
    while (copied < end) {
      const part = pieces[index]!.subarray(offset, offset + end - copied);
      whole.set(part, copied);
      copied += part.length;
      offset += part.length;
      if (offset === pieces[index]!.length) [index, offset] = [index + 1, 0];
    }
    return copied === whole.length;
  };
  if (copySlice()) return whole;
  return new Promise((resolve) => {
    const nextTurn = loop.timer(() => (copySlice() ? resolve(whole) : nextTurn.setIn(0)));
    nextTurn.setIn(0);
  });
}
