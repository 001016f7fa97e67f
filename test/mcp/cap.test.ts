import { expect, test } from "bun:test";
import fc from "fast-check";
import { capText } from "../../src/mcp/cap.ts";

test("the newest lines are kept, under a note of those that were cut", () => {
  const lines = Array.from({ length: 1000 }, (_, index) => `${index}`.padStart(9, "0"));

  const [note, ...kept] = capText(lines.join("\n"), 1000).split("\n");

  expect(note).toBe("[girih: cut the first 920 lines (9200 bytes) to fit max_bytes]");
  expect(kept).toEqual(lines.slice(920));
});

test("any text fits its limit with whole characters, and is changed only if it did not fit", () => {
  const line = fc.tuple(fc.constantFrom("a", "é", "漢", "😀"), fc.nat(1500)).map(([unit, times]) => unit.repeat(times));
  const property = fc.property(fc.array(line), fc.integer({ min: 1000, max: 9000 }), (lines, limit) => {
    const text = lines.join("\n");
    const capped = capText(text, limit);
    expect(Buffer.byteLength(capped)).toBeLessThanOrEqual(limit);
    expect(capped).not.toContain("\ufffd");
    if (Buffer.byteLength(text) <= limit) expect(capped).toBe(text);
    else expect(capped).toContain("[girih: cut");
  });
  fc.assert(property, { seed: 1 });
});
