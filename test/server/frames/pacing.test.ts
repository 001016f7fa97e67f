import { expect, test } from "bun:test";
import { frameDue, OutputPace, SpareTime } from "../../../src/server/frames/pacing.ts";

test("the first output after quiet is urgent, a flood is not, and an echo is again", () => {
  const pace = new OutputPace();
  expect(pace.isUrgent(10, 100)).toBe(true);
  expect(pace.isUrgent(4096, 101)).toBe(false);
  expect(pace.isUrgent(1, 102)).toBe(false);
  pace.expectEcho(102);
  expect(pace.isUrgent(1, 103)).toBe(true);
});

test("a prompt that follows the last of a flood is urgent, but only a few times and soon after input", () => {
  const pace = new OutputPace();
  pace.expectEcho(100);
  expect(pace.isUrgent(4096, 101)).toBe(false);
  expect(pace.isUrgent(2, 102)).toBe(true);
  expect(Array.from({ length: 100 }, () => pace.isUrgent(2, 103)).filter(Boolean).length).toBeLessThan(10);
  pace.expectEcho(200);
  expect(pace.isUrgent(4096, 300)).toBe(false);
  expect(pace.isUrgent(2, 301)).toBe(false);
});

test("a flood is drawn once a frame, or as soon as it pauses", () => {
  expect(frameDue(100, 0, 115)).toBe(frameDue(100, 0, 116));
  expect(frameDue(100, 0, 101)).toBeLessThan(frameDue(100, 0, 115));
});

test("output that never pauses is drawn less often, but still as soon as it does", () => {
  expect(frameDue(100, 0, 140, true)).toBeGreaterThan(frameDue(100, 0, 140));
  expect(frameDue(100, 0, 101, true)).toBe(frameDue(100, 0, 101));
});

test("those who are not typing get about a tenth of the time, however much they want", () => {
  const spare = new SpareTime();
  let spent = 0;
  for (let now = 0; now < 10_000; now = Math.max(spare.opensAt, now + 1)) {
    spare.spend(now, now + 1);
    spent++;
  }
  expect(spent).toBeWithin(900, 1100);
});

test("an occasional frame does not wait for the last one", () => {
  const spare = new SpareTime();
  spare.spend(1000, 1001);
  expect(spare.opensAt).toBeLessThanOrEqual(1001);
});
