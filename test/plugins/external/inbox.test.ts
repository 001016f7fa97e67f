import { expect, test } from "bun:test";
import { Inbox } from "../../../src/plugins/external/inbox.ts";

const LARGE = 15 * 1024 * 1024;

test.each([
  ["a program's output", { kind: "event", name: "RunCommandResult", payload: { stdout: new Uint8Array(LARGE) } }],
  ["a message to itself", { kind: "event", name: "CustomMessage", payload: { payload: "x".repeat(LARGE) } }],
  ["a pipe's arguments", { kind: "pipe", message: { args: { key: "x".repeat(LARGE) } }, done() {} }],
])("the size of %s counts towards what may wait for a plugin", (_, letter) => {
  const inbox = new Inbox();
  expect(Array.from({ length: 5 }, () => inbox.add(letter))).toEqual([true, true, true, true, false]);
  inbox.take();
  expect(inbox.add(letter)).toBe(true);
});

test("states go first, but one that is always new does not keep a key waiting", () => {
  const inbox = new Inbox();
  inbox.add({ kind: "event", name: "Key", payload: "a" });
  const taken = Array.from({ length: 100 }, (_, turn) => {
    inbox.addState("TabUpdate", turn);
    return inbox.take().name;
  });
  expect(taken[0]).toBe("TabUpdate");
  expect(taken).toContain("Key");
});
