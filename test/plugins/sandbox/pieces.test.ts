import { expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { join, SLICE_BYTES } from "../../../src/plugins/sandbox/pieces.ts";

/** A loop whose turns the test takes. */
function manualLoop() {
  const due: (() => void)[] = [];
  return {
    timer: (run: () => void) => ({ setIn: () => void due.push(run) }),
    /** Gives how many turns there were. */
    finish(): number {
      let turns = 0;
      for (; due.length > 0; turns++) due.shift()!();
      return turns;
    },
  };
}

test("a few bytes are joined at once, in a buffer of their own", () => {
  const whole = join([Buffer.from([1, 2]), new Uint8Array(), Uint8Array.of(3)], manualLoop()) as Uint8Array;
  expect([...new Uint8Array(whole.buffer)]).toEqual([1, 2, 3]);
});

test("many bytes are joined a slice in each turn", async () => {
  const loop = manualLoop();
  const pieces = [5, SLICE_BYTES * 3, 0, SLICE_BYTES - 5, 1, 0].map((length) => randomBytes(length));
  const whole = join(pieces, loop);
  expect(loop.finish()).toBe(4);
  expect(Buffer.concat(pieces).equals(await whole)).toBe(true);
});
