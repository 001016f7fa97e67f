import { expect, test } from "bun:test";
import { readClientMessage } from "../../src/protocol/client-messages.ts";

const request = { type: "request", protocol: 1, id: 3, action: { name: "rename-pane", args: { name: "a" } } };

test("unknown messages and fields are ignored", () => {
  for (const type of ["later", "constructor", 7, undefined]) expect(readClientMessage({ type })).toBeUndefined();
  expect(readClientMessage({ ...request, later: true })).toEqual(request);
});

test("what only describes a client is dropped if it is wrong", () => {
  const caller = { cwd: 5, path: "/bin", paneId: "plugin_1", layout: { path: "/a.kdl" } };
  expect(readClientMessage({ ...request, caller })).toEqual({ ...request, caller: { path: "/bin" } });
  expect(
    readClientMessage({ type: "attach", window: { columns: "wide", rows: 9 }, env: { A: "a", B: 1 } }),
  ).toStrictEqual({
    type: "attach",
    protocol: 1,
    window: { columns: 0, rows: 9 },
    env: { A: "a" },
  });
});

test("a resumption holds a request of either kind", () => {
  for (const resumes of [request, { type: "command", protocol: 1, id: 3, name: "wait", words: ["--idle"] }]) {
    const message = { type: "request", id: 4, resumes, cursor: { at: 1 }, elapsedMs: 20 };
    expect(readClientMessage(message)).toEqual(message);
  }
});

test.each([
  [{ type: "request", id: 1 }, "request.action is missing"],
  [{ type: "request", id: 1, resumes: null }, "request.resumes is not an object"],
  [{ type: "command", id: 1, name: "wait", words: ["a", 2] }, "command.words.1 is not text"],
  [{ type: "upgrade", id: 1, executable: "girih" }, "upgrade.executable is not a full path"],
  [{ type: "attach", watch: "yes" }, "attach.watch is not true or false"],
  [{ type: "attach", web: 1 }, "attach.web is not true or false"],
])("%j is refused, and the error names the field", (message, reason) => {
  expect(() => readClientMessage(message)).toThrow(reason);
});
