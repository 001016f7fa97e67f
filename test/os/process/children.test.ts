import { expect, test } from "bun:test";
import type { Loop } from "../../../src/os/loop/loop.ts";
import { Children } from "../../../src/os/process/children.ts";

test("a child that has no process group of its own yet gets its signal", async () => {
  await using child = Bun.spawn(["sleep", "600"]);
  const listeners = new Set(process.listeners("SIGCHLD"));
  const children = new Children({} as Loop);
  // The runtime reaps this child.
  for (const listener of process.listeners("SIGCHLD")) if (!listeners.has(listener)) process.off("SIGCHLD", listener);
  children.onExit(child.pid, () => {});
  children.signal(child.pid, "SIGHUP");
  await child.exited;
  expect(child.signalCode).toBe("SIGHUP");
});
