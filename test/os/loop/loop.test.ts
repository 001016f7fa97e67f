import { expect, test } from "bun:test";
import { MainLoop } from "../../../src/os/loop/loop.ts";
import { runLoop } from "./run-loop.ts";

test("a timer runs once, at the time that it was last given, unless it is cancelled", async () => {
  const ran: string[] = [];
  await runLoop<void>((loop, done) => {
    const cancelled = loop.timer(() => ran.push("cancelled"));
    cancelled.setIn(0);
    cancelled.cancel();
    const moved = loop.timer(() => {
      ran.push("moved");
      loop.timer(done).setIn(5);
    });
    moved.setIn(60_000);
    moved.setIn(1);
  });
  expect(ran).toEqual(["moved"]);
});

test("an exception is reported, and the loop goes on", async () => {
  const errors: unknown[] = [];
  const loop = new MainLoop((error) => errors.push(error));
  await new Promise<void>((resolve) => {
    const last = loop.timer(() => resolve(loop.stop()));
    loop
      .timer(() => {
        last.setIn(0);
        throw new Error("broken");
      })
      .setIn(0);
    loop.start();
  });
  expect(errors).toEqual([new Error("broken")]);
});
