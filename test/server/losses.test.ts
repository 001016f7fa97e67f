import { expect, test } from "bun:test";
import { Losses } from "../../src/server/saving/losses.ts";

/** A shell has just taken a line, and exits. */
function afterExit(status: number) {
  const losses = new Losses({ mark: 1, next: { terminal: 3 }, clients: [] } as never, () => performance.now());
  losses.exited({ program: { kind: "shell" } } as never, status);
  return losses;
}

test("a shell that fails just after input stays in the save only if a shutdown follows", () => {
  const losses = afterExit(1);
  expect(losses.deferSaveMs).toBe(0);
  losses.expectShutdown();
  expect(losses.deferSaveMs).toBeGreaterThan(0);
});

test("one that the user has exited leaves it even then", () => {
  const losses = afterExit(0);
  losses.expectShutdown();
  expect(losses.deferSaveMs).toBe(0);
});
