import { expect, test } from "bun:test";
import { frameDue, OutputPace, SpareTime } from "../../src/server/pacing.ts";

test("the first output after quiet is urgent, a flood is not, and an echo is again", () => {
  const pace = new OutputPace();
  expect(pace.isUrgent(10, 100)).toBe(true);
  expect(pace.isUrgent(4096, 101)).toBe(false);
  expect(pace.isUrgent(1, 102)).toBe(false);
  pace.expectEcho();
  expect(pace.isUrgent(1, 103)).toBe(true);
});

test("a flood is drawn once a frame, or as soon as it pauses", () => {
  expect(frameDue(100, 0, 115)).toBe(frameDue(100, 0, 116));
  expect(frameDue(100, 0, 101)).toBeLessThan(frameDue(100, 0, 115));
});

test("nobody else is drawn between a key and its echo", () => {
  const spare = new SpareTime();
  spare.awaitEcho(100);
  expect(spare.opensAt(101)).toBeGreaterThan(101);
  spare.echoed();
  expect(spare.opensAt(101)).toBe(101);
});

test("a stream of keys with no echo does not shut the others out", () => {
  const spare = new SpareTime();
  const openings = Array.from({ length: 100 }, (_, now) => now).filter((now) => {
    spare.awaitEcho(now);
    return spare.opensAt(now) <= now;
  });
  expect(openings.length).toBeGreaterThan(5);
});

test("those who are not typing get about a tenth of the time, however much they want", () => {
  const spare = new SpareTime();
  let spent = 0;
  for (let now = 0; now < 10_000; now = spare.opensAt(now + 1)) {
    spare.spend(now, now + 1);
    spent++;
  }
  expect(spent).toBeWithin(900, 1100);
});

test("an occasional frame does not wait for the last one", () => {
  const spare = new SpareTime();
  spare.spend(1000, 1001);
  expect(spare.opensAt(1001)).toBe(1001);
});
