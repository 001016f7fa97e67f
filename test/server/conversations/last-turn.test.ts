import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import type { LastTurn, TurnFormat } from "../../../src/config/agents/answers.ts";
import {
  claudeTurns,
  codexTurns,
  geminiTurns,
  opencodeTurns,
  piTurns,
} from "../../../src/config/agents/bundled/turns.ts";
import { findLastTurn, readLastTurn } from "../../../src/server/conversations/last-turn.ts";
import { createHome } from "../../support/index.ts";

function lastTurn(format: TurnFormat, ...entries: object[]): LastTurn | undefined {
  return findLastTurn(entries.map((entry) => JSON.stringify(entry)).reverse(), format);
}

test("Claude Code's turn goes on through a tool's result, and a slash command after it hides nothing", () => {
  const user = (content: unknown, more = {}): object => ({ type: "user", message: { content }, ...more });
  const says = (text: string, stop_reason?: string): object => ({
    type: "assistant",
    message: { content: [{ text }], stop_reason },
  });
  const start = [
    user("old"),
    says("before", "end_turn"),
    user("go", { timestamp: "1970-01-01T00:00:05Z" }),
    says("one", "tool_use"),
  ];
  const rest = [user([{}], { toolUseResult: "x" }), says("two", "end_turn"), user("<command-name>/model")];
  expect(lastTurn(claudeTurns, ...start, ...rest)).toEqual({
    text: "one\n\ntwo",
    ending: "finished",
    promptedAt: 5000,
  });
  expect(lastTurn(claudeTurns, ...start)?.ending).toBeUndefined();
  expect(lastTurn(claudeTurns, ...start, user([{ text: "[Request interrupted by user]" }]))).toMatchObject({
    text: "one",
    ending: "interrupted",
  });
  expect(lastTurn(claudeTurns, ...start, { ...says("API Error"), isApiErrorMessage: true })).toMatchObject({
    ending: "failed",
    error: "API Error",
  });
});

test("a Codex turn that completes with an error has failed", () => {
  const event = (type: string, more = {}): object => ({ type: "event_msg", payload: { type, ...more } });
  const turn = lastTurn(codexTurns, event("task_started"), event("task_complete", { error: { message: "no" } }));
  expect(turn).toMatchObject({ ending: "failed", error: "no" });
});

test("an entry that Gemini CLI writes again counts once", () => {
  const first = { id: "a", type: "gemini", content: "one" };
  const result = { type: "user", content: [{ functionResponse: {} }] };
  const entries = [
    { type: "user" },
    first,
    { ...first, toolCalls: [{}] },
    result,
    { id: "b", type: "gemini", content: "two" },
  ];
  expect(lastTurn(geminiTurns, ...entries)).toMatchObject({ text: "one\n\ntwo", ending: "finished" });
});

test("a file is read from its end, whatever its line ends, through long lines and past a half-written one", async () => {
  await using home = createHome();
  const text = "é".repeat(400_000);
  const entries = [
    { message: { role: "user" } },
    { message: { role: "assistant", content: [{ text }], stopReason: "stop" } },
  ];
  const path = home.write("pi.jsonl", `\ufeff${entries.map((entry) => JSON.stringify(entry)).join("\r\n")}\r\n{"mess`);
  expect(readLastTurn(path, "id", piTurns)).toMatchObject({ text, ending: "finished" });
  expect(readLastTurn(`${path}.gone`, "id", piTurns)).toBeUndefined();
});

test("opencode's database gives the turn of the conversation asked for", async () => {
  await using home = createHome();
  const path = join(home.path, "opencode.db");
  using database = new Database(path);
  database.run(`CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
    INSERT INTO message VALUES (1, 'a', 1, '{"role":"user"}'), (2, 'a', 2, '{"role":"assistant","finish":"stop"}'), (3, 'b', 3, '{"role":"user"}');
    INSERT INTO part VALUES (1, 2, '{"type":"reasoning","text":"hm"}'), (2, 2, '{"type":"text","text":"yes"}')`);
  expect(readLastTurn(path, "a", opencodeTurns)).toMatchObject({ text: "yes", ending: "finished" });
});
