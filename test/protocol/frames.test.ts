import { expect, test } from "bun:test";
import fc from "fast-check";
import { encodeFrame, encodeMessage, FrameKind, FrameReader } from "../../src/protocol/frames.ts";

function reader(maxBytes = 4096) {
  const seen: unknown[] = [];
  const frames = new FrameReader(maxBytes, {
    message: (message) => seen.push(message),
    terminal: (bytes) => seen.push(Uint8Array.from(bytes)),
  });
  return { seen, frames };
}

test("frames come out the same however the stream is cut, from a buffer that is reused", () => {
  const item = fc.oneof(fc.uint8Array(), fc.record({ text: fc.string({ unit: "binary" }) }));
  fc.assert(
    fc.property(fc.array(item), fc.integer({ min: 1, max: 40 }), (items, step) => {
      const stream = Buffer.concat(
        items.map((item) => (item instanceof Uint8Array ? encodeFrame(FrameKind.terminal, item) : encodeMessage(item))),
      );
      const { seen, frames } = reader();
      const shared = Buffer.alloc(step);
      for (let at = 0; at < stream.length; at += step) frames.feed(shared.subarray(0, stream.copy(shared, 0, at)));
      expect(seen).toEqual(items);
    }),
    { seed: 1 },
  );
});

test("a frame over the limit is refused on its header alone", () => {
  const { seen, frames } = reader(8);
  frames.feed(encodeFrame(FrameKind.terminal, new Uint8Array(8)));
  expect(seen).toHaveLength(1);
  expect(() => frames.feed(Uint8Array.of(0, 0, 0, 9, 1))).toThrow("over the limit of 8");
});

test.each(["", "{", "null", "7", "[]"])("the payload %j is no message", (payload) => {
  expect(() => reader().frames.feed(encodeFrame(FrameKind.message, Buffer.from(payload)))).toThrow("JSON object");
});

test("a frame of an unknown kind is skipped", () => {
  const { seen, frames } = reader();
  frames.feed(Buffer.concat([encodeFrame(200, Uint8Array.of(1)), encodeMessage({ type: "leave" })]));
  expect(seen).toEqual([{ type: "leave" }]);
});
