import { expect, test } from "bun:test";
import { INPUT_WINDOW_BYTES, InputQueue, MAX_INPUT_AGE_MS, MAX_WAITING_BYTES } from "../../src/protocol/input-queue.ts";
import { SilenceWatch } from "../../src/protocol/silence-watch.ts";

const PASTE_END = "\x1b[201~";

function connected() {
  const clock = { now: 0 };
  const queue = new InputQueue("stream", 0, () => clock.now);
  const resume = (offset: number, isIntact = true) => {
    const sent: string[] = [];
    queue.resume({ offset, isIntact }, (bytes) => sent.push(Buffer.from(bytes).toString()));
    return sent;
  };
  return { clock, queue, resume, sent: resume(0), type: (text: string) => queue.push(Buffer.from(text)) };
}

test("input goes on from the session's count, a key at a time", () => {
  const { queue, resume, type } = connected();
  for (const key of ["ab", "cd", "\x1b", "j"]) type(key);
  queue.acknowledge(1);
  expect(resume(3)).toEqual(["d", "\x1b", "j"]);
});

test("no more than the window is sent ahead, and a count beyond it is ignored", () => {
  const { queue, sent, type } = connected();
  type("x".repeat(3 * INPUT_WINDOW_BYTES));
  queue.acknowledge(2 * INPUT_WINDOW_BYTES);
  expect(sent.join("").length).toBe(INPUT_WINDOW_BYTES);
  queue.acknowledge(INPUT_WINDOW_BYTES);
  expect(sent.join("").length).toBe(2 * INPUT_WINDOW_BYTES);
});

test.each([
  ["a count that is not intact", 2, false],
  ["a count of more than was typed", 9, true],
])("after %s, nothing is taken until the problem is dismissed", (_, offset, isIntact) => {
  const { queue, resume, type } = connected();
  type("ab");
  const sent = resume(offset, isIntact);
  expect([queue.problem, type("\r"), sent]).toEqual(["doubtful", false, []]);
  queue.dismiss();
  type("c");
  expect(sent).toEqual([PASTE_END, "c"]);
});

test("old typing is dropped, but old reports and what had arrived are no problem", () => {
  const { clock, queue, resume, type } = connected();
  for (const text of ["a", "\x1b[O", "\x1b[<35;1;1M"]) type(text);
  clock.now += MAX_INPUT_AGE_MS + 1;
  resume(1);
  expect(queue.problem).toBeUndefined();
  type("b");
  clock.now += MAX_INPUT_AGE_MS + 1;
  expect([resume(1), queue.problem]).toEqual([[], "old"]);
});

test("too much is refused, and so is the key after it", () => {
  const { queue, type } = connected();
  expect([queue.push(new Uint8Array(MAX_WAITING_BYTES + 1)), type("\r"), queue.problem]).toEqual([
    false,
    false,
    "full",
  ]);
});

test("pongs keep a link alive only while its input gets through", () => {
  const watch = new SilenceWatch();
  const beats = (received: number | undefined) =>
    Array.from({ length: 4 }, () => {
      const isLost = watch.beat();
      watch.ponged(received);
      return isLost;
    });
  expect(beats(0)).not.toContain(true);
  watch.sent(1);
  expect(beats(undefined)).not.toContain(true);
  expect(beats(0)).toEqual([false, false, false, true]);
});
