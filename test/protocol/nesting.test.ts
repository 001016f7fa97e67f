import { expect, test } from "bun:test";
import fc from "fast-check";
import {
  decodeNesting,
  encodeNesting,
  MAX_LIST_LENGTH,
  MAX_PAYLOAD_LENGTH,
  MAX_TEXT_BYTES,
  type NestingMessage,
} from "../../src/protocol/nesting.ts";

const base64 = (hex: string) => Buffer.from(hex.replaceAll(" ", ""), "hex").toString("base64");
const payloadOf = (message: NestingMessage) => encodeNesting(message).slice("\x1bP26661n".length, -2);

test.each<[NestingMessage, string]>([
  [{ type: "announce", name: "a" }, "0a06 0a0161 120101"],
  [{ type: "focus-host" }, "1200"],
  [{ type: "focus-host", direction: "up" }, "1202 0803"],
  [{ type: "zoom", on: true }, "1a02 0801"],
  [{ type: "pong" }, "2200"],
  [{ type: "bye" }, "2a00"],
  [{ type: "welcome", ancestry: ["a", "b"], descendKeys: ["["] }, "420c 0a0161 0a0162 120101 1a015b"],
  [{ type: "focus-gained", direction: "right" }, "4a02 0802"],
  [{ type: "focus-lost" }, "5200"],
  [{ type: "zoomed", on: false }, "5a00"],
  [{ type: "ancestry", ancestry: ["a"] }, "6203 0a0161"],
  [{ type: "ping" }, "6a00"],
  [{ type: "shortcuts", ascendKeys: ["]"], descendKeys: ["["] }, "7206 0a015d 12015b"],
])("%j has Zellij's field numbers", (message, hex) => {
  expect(payloadOf(message)).toBe(base64(hex));
  expect(decodeNesting(base64(hex))).toEqual(message);
});

test("unknown fields are skipped, and padding is optional", () => {
  expect(decodeNesting(base64("1a0a 0801 7d00000000 78ac02"))).toEqual({ type: "zoom", on: true });
  expect(decodeNesting("agA")).toEqual({ type: "ping" });
});

test("what is cut short, unknown or too long is no message", () => {
  const payloads = [base64("0a05 0a"), base64("7a00"), "a gA", `agA${"A".repeat(MAX_PAYLOAD_LENGTH)}`];
  for (const payload of payloads) expect(decodeNesting(payload)).toBeUndefined();
});

test("a long ancestry keeps the nearest hosts, and a long name its start", () => {
  const ancestry = Array.from({ length: 100 }, (_, depth) => `${depth}`.padEnd(1000, "x"));
  expect(decodeNesting(payloadOf({ type: "ancestry", ancestry }))).toEqual({
    type: "ancestry",
    ancestry: ancestry.slice(-MAX_LIST_LENGTH).map((name) => name.slice(0, MAX_TEXT_BYTES)),
  });
});

test("any bytes are read without an exception", () => {
  const property = fc.property(fc.nat(15), fc.uint8Array({ maxLength: 40 }), (number, body) => {
    const payload = Buffer.from([(number << 3) | 2, body.length, ...body]).toString("base64");
    expect(() => decodeNesting(payload)).not.toThrow();
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
