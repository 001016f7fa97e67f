import { expect, test } from "bun:test";
import { eventually, type Session, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInLog, standInPath } from "../support/stand-in-agent.ts";

async function withAgent(...flags: string[]): Promise<Session> {
  const mux = await startHeadless({ files: STAND_IN_FILES });
  await mux.action("new-pane", "--", standInPath(mux.home), ...flags);
  await mux.action("wait", "--pane-id", "1", "--state", "idle");
  return mux;
}

function given(mux: Session): string[] {
  return standInLog(mux.home).flatMap(({ prompt, answer }) => prompt ?? answer ?? []);
}

test("Enter waits for an agent that is slow to take a paste, and would take an early one for a line break", async () => {
  await using mux = await withAgent("--lag", "600", "--paste-guard", "40");
  await mux.action("paste", "--pane-id", "1", "--submit", "hello");
  expect(given(mux)).toEqual(["hello"]);
});

test("text that stays in an agent's box is a failure", async () => {
  await using mux = await withAgent();
  const { status, stderr } = await mux.run(["action", "paste", "--pane-id", "1", "--submit", "DEAF"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("still in its input box")]);
});

test("Enter does not answer a dialog that opens after the paste, but does answer one that was open", async () => {
  await using mux = await withAgent();
  const { status, stderr } = await mux.run(["action", "paste", "--pane-id", "1", "--submit", "POPUP"]);
  expect([status, stderr, given(mux)]).toEqual([4, expect.stringContaining("opened a dialog"), []]);
  await mux.action("paste", "--pane-id", "1", "--submit", "");
  await eventually(() => given(mux).join() === "\r");
});

test("a program that is no agent gets Enter in a read of its own, although it reads late", async () => {
  await using mux = await startHeadless();
  const script = "stty raw -echo; echo ready; sleep 0.6; dd bs=99 count=1 of=first; dd bs=99 count=1 of=second";
  await mux.action("new-pane", "--", "sh", "-c", script);
  await mux.action("wait", "--pane-id", "1", "--text", "ready");
  await mux.action("paste", "--pane-id", "1", "--submit", "text");
  await mux.action("wait", "--pane-id", "1", "--exit");
  expect([mux.home.read("first"), mux.home.read("second")]).toEqual(["text", "\r"]);
});
