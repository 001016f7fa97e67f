import { expect, test } from "bun:test";
import { Hush } from "../../../src/os/loop/hush.ts";

function createFlood() {
  return {
    isHeld: false,
    hold(held: boolean) {
      this.isHeld = held;
    },
  };
}

test("a flood is held for one hush, and for the next only if it has gone on", () => {
  const [hush, flood] = [new Hush(), createFlood()];
  hush.noteFlood(flood);
  hush.begin(100);
  expect(flood.isHeld).toBe(true);
  hush.end(101);
  expect(flood.isHeld).toBe(false);
  hush.begin(200);
  expect(flood.isHeld).toBe(false);
});

test("an answer brings the end nearer, and further keys and answers do not put it off", () => {
  const hush = new Hush();
  hush.begin(100);
  const unanswered = hush.until;
  hush.answered(101);
  const answered = hush.until;
  expect(answered).toBeLessThan(unanswered);
  hush.begin(102);
  hush.answered(102);
  expect(hush.until).toBe(answered);
});

test("a stream of keys with no echo leaves half the time to everything else", () => {
  const hush = new Hush();
  const free = Array.from({ length: 1000 }, (_, now) => now).filter((now) => {
    if (hush.isOn && now >= hush.until) hush.end(now);
    hush.begin(now);
    return !hush.isOn;
  });
  expect(free.length).toBeGreaterThanOrEqual(490);
});
