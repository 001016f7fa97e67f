import { expect, test } from "bun:test";
import { frameDue, OutputPace } from "../../src/server/pacing.ts";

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
