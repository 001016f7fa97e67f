// The pane of a caller whose agent gives it another pane's variables, or none. A shell stands in for Codex's daemon.

import { expect, test } from "bun:test";
import { EXECUTABLE, eventually, type Session, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInLog, standInPath } from "../support/stand-in-agent.ts";

const DECLARATION = `agent "standin" {
  rule state="idle" screen="^standin is ready$" lines=1
  resume { args "--resume" "{id}"; names "--resume"; record file="~/.standin/running/{pid}.json" id="id"; }
}`;
const FILES = { ...STAND_IN_FILES, ".config/girih/agents.kdl": DECLARATION };
const REPORT = "girih action set-pane-state blocked";

/** Opens a stand-in in a session, and gives its conversation's id. */
async function openAgent({ home }: Session, session: string, ...args: string[]): Promise<string> {
  await home.run(["attach", "-b", session]);
  const pane = (await home.run(["-s", session, "run", "--", standInPath(home), ...args])).stdout.trim();
  await home.run(["-s", session, "wait", "--pane-id", pane, "--state", "idle"]);
  return standInLog(home).findLast(({ started }) => started)!.id;
}

/** Runs a line under a daemon that has the variables of pane 0 of the session "test". */
async function underDaemon(mux: Session, line: string, env = {}) {
  const [{ uid }] = await mux.panes();
  const pane = { ZELLIJ_SESSION_NAME: "test", ZELLIJ_PANE_ID: "0", GIRIH_PANE_UID: uid, GIRIH_PANE_ORIGIN: "test/0" };
  const script = `girih() { '${EXECUTABLE}' "$@"; }; ${line}; exit $?`;
  const words = ["-c", 'exec -a codex bash -c "$0" app-server', script];
  return mux.home.run(words, { program: "bash", env: { GIRIH: "1", ...pane, ...env } });
}

async function blocked({ home }: Session): Promise<string[]> {
  const panes = JSON.parse((await home.run(["action", "list-panes", "--all-sessions", "--json"])).stdout);
  return panes.filter(({ state }) => state === "blocked").map(({ session, id }) => `${session}/${id}`);
}

/** A line that makes one MCP call, with the few variables that Codex passes on. */
function mcpCall(_meta: object): string {
  const params = { name: "set_pane_state", arguments: { state: "blocked" }, _meta };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  return `echo '${request}' | env -i HOME="$HOME" '${EXECUTABLE}' mcp`;
}

const hook = (id: string) => `echo '{"session_id": "${id}"}' | girih agent hook blocked`;

test.each([
  ["a command", (id: string) => `CODEX_THREAD_ID=${id} ${REPORT}`],
  ["a subagent's command", (id: string) => `CODEX_THREAD_ID=sub CODEX_SESSION_ID=${id} ${REPORT}`],
  ["a hook", hook],
  ["an MCP call", (id: string) => mcpCall({ threadId: id })],
])("%s under the daemon acts on the pane of its conversation, or on none", async (_, lineFor) => {
  await using mux = await startHeadless({ files: FILES });
  await openAgent(mux, "test");
  const id = await openAgent(mux, "other");

  await underDaemon(mux, lineFor("in-no-pane"));
  expect(await blocked(mux)).toEqual([]);

  expect(await underDaemon(mux, lineFor(id))).toMatchObject({ status: 0, stderr: "" });
  expect(await blocked(mux)).toEqual(["other/1"]);
});

test("a caller with no conversation, or one that two panes hold, is refused", async () => {
  await using mux = await startHeadless({ files: FILES });
  const id = await openAgent(mux, "test");
  await openAgent(mux, "test", "--resume", id);
  const refusal = { status: 2, stderr: expect.stringContaining("--pane-id is required") };

  expect(await underDaemon(mux, REPORT)).toMatchObject(refusal);
  expect(await underDaemon(mux, REPORT, { CODEX_THREAD_ID: id })).toMatchObject(refusal);
  expect(await blocked(mux)).toEqual([]);
});

test("the daemon's $ZELLIJ_PANE_ID is refused as a target, and a full id or variables set by hand are not", async () => {
  await using mux = await startHeadless({ files: FILES });
  const env = { CODEX_THREAD_ID: await openAgent(mux, "test") };

  const { status, stderr } = await underDaemon(mux, 'girih action close-pane --pane-id "$ZELLIJ_PANE_ID"', env);

  expect(status).toBe(4);
  expect(stderr).toContain("Give terminal_0 for the pane of that number, or terminal_1 for your own.");
  await underDaemon(mux, `${REPORT} --pane-id terminal_0`, env);
  await underDaemon(mux, `ZELLIJ_PANE_ID=1 ${REPORT}`);
  expect(await blocked(mux)).toEqual(["test/0", "test/1"]);
});

test("a session that an agent's command starts does not belong to the agent", async () => {
  await using mux = await startHeadless({ files: FILES });
  const env = { CODEX_THREAD_ID: await openAgent(mux, "test") };

  await underDaemon(mux, "girih attach -b new", env);
  await mux.home.run(["-s", "new", "run", "--", "sh", "-c", `test -z "$CODEX_THREAD_ID" && ${REPORT}; exec cat`]);

  await eventually(async () => expect(await blocked(mux)).toEqual(["new/1"]));
});

test("an MCP server that is given no variables finds the pane of the agent that started it", async () => {
  await using mux = await startHeadless();
  await mux.home.run(["attach", "-b", "other"]);

  await mux.action("new-pane", "--", "sh", "-c", `${mcpCall({})}; exec cat`);

  await eventually(async () => expect(await blocked(mux)).toEqual(["test/1"]));
});
