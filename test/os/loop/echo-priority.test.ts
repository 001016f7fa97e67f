import { expect, test } from "bun:test";
import { EchoPriority } from "../../../src/os/loop/echo-priority.ts";

function createFlood() {
  return {
    isHeld: false,
    hold(held: boolean) {
      this.isHeld = held;
    },
  };
}

test("a flood is held for one hush, and for the next only if it has gone on", () => {
  const [echoPriority, flood] = [new EchoPriority(), createFlood()];
  echoPriority.noteFlood(flood);
  echoPriority.begin(100);
  expect(flood.isHeld).toBe(true);
  echoPriority.end(101);
  expect(flood.isHeld).toBe(false);
  echoPriority.begin(200);
  expect(flood.isHeld).toBe(false);
});

test("an answer brings the end nearer, and further keys and answers do not put it off", () => {
  const echoPriority = new EchoPriority();
  echoPriority.begin(100);
  const unanswered = echoPriority.until;
  echoPriority.answered(101);
  const answered = echoPriority.until;
  expect(answered).toBeLessThan(unanswered);
  echoPriority.begin(102);
  echoPriority.answered(102);
  expect(echoPriority.until).toBe(answered);
});

test("a stream of keys with no echo leaves half the time to everything else", () => {
  const echoPriority = new EchoPriority();
  const free = Array.from({ length: 1000 }, (_, now) => now).filter((now) => {
    if (echoPriority.isOn && now >= echoPriority.until) echoPriority.end(now);
    echoPriority.begin(now);
    return !echoPriority.isOn;
  });
  expect(free.length).toBeGreaterThanOrEqual(490);
});
