import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { crash, createHome, EXECUTABLE, type Home, startHeadless, startSession } from "../support/index.ts";

const READING = [
  "list_sessions",
  "list_tabs",
  "list_panes",
  "read_screen",
  "wait",
  "list_worktrees",
  "list_agents",
  "read_agent",
  "explain_agent",
];
const CHANGING = [
  "start_agent",
  "prompt_agent",
  "new_tab",
  "run",
  "exec",
  "add_worktree",
  "remove_worktree",
  "send_text",
  "send_keys",
  "set_pane_state",
  "move_pane_to_session",
  "move_tab_to_session",
  "close_pane",
  "close_tab",
];
const SETUP = ["agent_status", "install_agents", "uninstall_agents"];

async function startAgent(home: Home, args = ["mcp"], env = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: EXECUTABLE, args, env: { ...home.env, ...env }, cwd: home.path }),
  );
  const text = async (name, given, isError) => {
    const result = await client.callTool({ name, arguments: given });
    expect(result.isError, result.content[0].text).toBe(isError);
    expect(result.structuredContent).toBeObject();
    return result.content[0].text;
  };
  return {
    client,
    tools: async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool])),
    call: async (name, given = {}) => JSON.parse(await text(name, given, undefined)),
    failure: async (name, given = {}) => JSON.parse(await text(name, given, true)),
    read: (given) => text("read_screen", given, undefined),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

test("the tools are listed with their flags in snake case, even with no session", async () => {
  await using home = createHome();
  await using agent = await startAgent(home);

  const tools = await agent.tools();

  expect(Object.keys(tools)).toEqual([...READING, ...CHANGING, ...SETUP]);
  expect([...READING, SETUP[0]]).toEqual(Object.keys(tools).filter((name) => tools[name].annotations.readOnlyHint));
  expect(tools.send_text.inputSchema).toMatchObject({
    required: ["text"],
    properties: { session: { type: "string" }, submit: { type: "boolean" }, if_state: { type: "array" } },
  });
  expect(tools.run.inputSchema.required).toEqual(["command"]);
  expect(tools.wait.inputSchema.properties.timeout.default).toBe("60s");
  const offered = Object.values(tools).flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect(offered.filter((name) => /[^a-z_]|^(json|stdin|no_focus|in_place)$/.test(name))).toEqual([]);
  expect(tools.read_screen.inputSchema.properties).not.toHaveProperty("path");
  expect(await agent.call("list_sessions")).toEqual([]);
  expect(await agent.failure("list_panes")).toMatchObject({ error: "no_session" });
});

test("an agent lists and waits across sessions", async () => {
  await using home = createHome();
  for (const name of ["one", "two"]) await home.run(["attach", "-b", name]);
  await using agent = await startAgent(home);

  await agent.call("set_pane_state", { session: "two", pane_id: 0, state: "blocked" });

  expect(await agent.call("list_panes", { all_sessions: true })).toMatchObject([
    { session: "one" },
    { session: "two" },
  ]);
  expect(await agent.call("wait", { all_sessions: true, state: ["blocked"] })).toMatchObject({ session: "two" });
  expect(await agent.failure("list_panes", { all_sessions: true, session: "one" })).toMatchObject({ error: "invalid" });
});

test("an agent opens a pane, waits for its output and reads it", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);

  const { pane_id } = await agent.call("run", { command: ["sh"], purpose: "sums", env: { TERMS: "40 + 2" } });
  const { mark } = await agent.call("send_text", { pane_purpose: "sums", text: "echo sum=$(($TERMS))", submit: true });

  expect(await agent.call("wait", { pane_id, text: "sum=42", since: mark })).toMatchObject({ matched: "text" });
  expect(await agent.read({ pane_id })).toContain("sum=42");
  await agent.call("send_keys", { pane_id, keys: ["Ctrl d"] });
  expect(await agent.call("wait", { pane_id, exit: true })).toMatchObject({ exit_status: 0 });
  expect(await agent.call("wait", { pane_id: [0, pane_id], exit: true })).toMatchObject({ pane_id });
  await agent.call("close_pane", { pane_id });
  expect(await agent.call("list_panes", { pane_purpose: "sums" })).toEqual([]);
});

test("read_screen gives the last 200 lines unless told otherwise", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);
  const { pane_id } = await agent.call("run", { command: ["sh", "-c", "seq 500; exec cat"] });
  await agent.call("wait", { pane_id, regex: "^500$" });

  expect(await agent.read({ pane_id })).toMatch(/^301\n.*\n500$/s);
  expect(await agent.read({ pane_id, lines: 2 })).toBe("499\n500");
  expect(await agent.read({ pane_id, full: true })).toStartWith("1\n2\n");
});

test("a list or a text is under a key of structuredContent, and an unknown tool is the protocol's error", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);
  const structured = async (name) => (await agent.client.callTool({ name })).structuredContent;

  expect(await structured("list_sessions")).toMatchObject({ sessions: [{ name: "test" }] });
  expect(await structured("list_tabs")).toMatchObject({ tabs: [{ tab_id: 0 }] });
  expect(await structured("list_panes")).toMatchObject({ panes: [{ id: 0 }] });
  expect(await structured("read_screen")).toEqual({ text: expect.any(String) });
  await expect(structured("explode")).rejects.toMatchObject({ code: -32602 });
});

test("a pane's text is cut to a size, and says so", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);
  const script = "echo before; head -c 100000 /dev/zero | tr '\\0' x; echo END; echo after; exec cat";
  const { pane_id } = await agent.call("run", { command: ["sh", "-c", script] });
  await agent.call("wait", { pane_id, text: "after" });

  expect(await agent.read({ pane_id })).toMatch(/^before\nx+\[girih: cut \d+ bytes of this line.*\]x+END\nafter$/);
  expect(await agent.read({ pane_id, max_bytes: 200_000 })).toHaveLength(100_016);
  const { line, truncated } = await agent.call("wait", { pane_id, text: "END" });
  expect(truncated).toBe(true);
  expect(line.length).toBeLessThanOrEqual(30_000);
});

test("a long call reports its progress until it is cancelled", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);
  const [seen, stop] = [[], new AbortController()];
  const onprogress = ({ progress }) => seen.push(progress) === 2 && stop.abort("enough");

  const call = { name: "wait", arguments: { pane_id: 0, text: "never" } };
  await expect(agent.client.callTool(call, undefined, { onprogress, signal: stop.signal })).rejects.toThrow("enough");

  expect(seen).toEqual([1, 2]);
});

test("nothing that an agent opens takes the focus", async () => {
  await using mux = await startSession();
  await using agent = await startAgent(mux.home);

  for (const place of [{}, { floating: true }, { stacked: true }])
    await agent.call("run", { command: ["cat"], ...place });
  const { tab_id } = await agent.call("new_tab", { name: "theirs" });

  await mux.type("still mine");
  await agent.call("wait", { pane_id: 0, text: "still mine" });
  await agent.call("close_tab", { tab_id });
  expect(await agent.call("list_tabs")).toMatchObject([{ active: true, are_floating_panes_visible: false }]);
});

test("a failure sets isError and carries the error object", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);

  for (const [name, given, error, words] of [
    ["read_screen", { pane_id: 99 }, "not_found", "terminal_99"],
    ["read_screen", { pane_id: "--first" }, "invalid", 'pane_id takes terminal_N, plugin_N or a number, not "--first"'],
    ["read_screen", { paneId: 0 }, "invalid", "paneId"],
    ["list_tabs", { session: "absent" }, "no_session", "absent"],
    ["list_tabs", { session: 1 }, "invalid", "session takes text"],
    ["send_text", { pane_id: 0, text: "x", if_purpose: "mine" }, "conflict", "Nothing was done"],
    ["wait", { pane_id: 0, text: "never", timeout: "1ms" }, "timeout", ""],
    ["run", { command: ["cat"], no_focus: false }, "invalid", "no_focus"],
    ["close_pane", { pane_id: null }, "invalid", "pane_id or pane_purpose is required"],
    ["close_tab", { tab_id: [] }, "invalid", "tab_id takes a whole number"],
    ["close_tab", {}, "invalid", "tab_id is required"],
    ["send_text", { pane_id: 0 }, "invalid", "is required"],
    ["read_screen", { max_bytes: 5 }, "invalid", "max_bytes takes a number from 1000"],
  ]) {
    expect(await agent.failure(name, given)).toMatchObject({ error, message: expect.stringContaining(words) });
  }
  expect(await mux.panes()).toHaveLength(1);
});

test("--read-only offers and allows only the tools that read", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home, ["mcp", "--read-only"]);

  expect(Object.keys(await agent.tools())).toEqual([...READING, SETUP[0]]);
  for (const name of CHANGING) expect((await agent.failure(name)).message).toContain("read-only");
  expect(await agent.failure("read_screen", { path: "written" })).toMatchObject({ error: "invalid" });
  expect(existsSync(join(mux.home.path, "written"))).toBe(false);
  expect(await agent.call("list_panes")).toHaveLength(1);
});

test("set_pane_state is about the agent's own pane, not the focused one", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane");
  await using agent = await startAgent(mux.home, ["mcp"], { ZELLIJ_SESSION_NAME: "test", ZELLIJ_PANE_ID: "0" });

  await agent.call("set_pane_state", { state: "blocked", message: "Which branch?" });

  expect(await mux.panes()).toMatchObject([{ id: 0, state: "blocked" }, { state_message: null }]);
});

test("--session chooses the session of calls that name none", async () => {
  await using mux = await startHeadless();
  await mux.home.run(["attach", "-b", "other"]);
  await mux.action("rename-tab", "marked");
  await using agent = await startAgent(mux.home, ["--session", "test", "mcp"]);

  expect(await agent.call("list_sessions")).toMatchObject([{ name: "test" }, { name: "other" }]);
  expect(await agent.call("list_tabs")).toMatchObject([{ name: "marked" }]);
  expect(await agent.call("list_tabs", { session: "other" })).not.toMatchObject([{ name: "marked" }]);
});

/** Pipes messages in, and gives the ids of those that were answered by the time the server ended. */
async function answered(home: Home, messages) {
  const stdin = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const { status, stdout, stderr } = await home.run(["mcp"], { stdin });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout.split("\n").flatMap((line) => (line ? JSON.parse(line).id : []));
}

const toolCall = (id, name, given) => ({ id, method: "tools/call", params: { name, arguments: given } });

test("a cancelled wait is not answered, and holds nothing up", async () => {
  await using mux = await startHeadless();

  const ids = await answered(mux.home, [
    toolCall(1, "wait", { pane_id: 0, quiet: "1ms" }),
    { method: "notifications/cancelled", params: { requestId: 1 } },
    toolCall(2, "wait", { pane_id: 0, quiet: "50ms" }),
  ]);

  expect(ids).toEqual([2]);
});

test("the server ends with its input, even during a wait", async () => {
  await using mux = await startHeadless();

  const ids = await answered(mux.home, [toolCall(1, "wait", { pane_id: 0, text: "never" }), toolCall(2, "list_tabs")]);

  expect(ids).toEqual([2]);
});

test("a wait outlasts a crash of the server", async () => {
  await using mux = await startHeadless({ allowLoggedErrors: true });
  await using agent = await startAgent(mux.home);
  const waiting = agent.call("wait", { pane_id: 0, regex: "^42$" });
  await agent.call("list_panes");
  await crash(mux);
  await agent.call("send_text", { pane_id: 0, text: "echo $((6*7))", submit: true });
  expect(await waiting).toMatchObject({ line: "42" });
});

test("an agent sets another up only when it says yes", async () => {
  await using home = createHome();
  await using agent = await startAgent(home);
  const kind = ["gemini"];
  const hooks = async () => (await agent.call("agent_status", { kind }))[0].hooks.state;

  expect(await agent.call("install_agents", { kind })).toMatchObject({ applied: false, changes: [{}, {}] });
  expect(await hooks()).toBe("missing");
  await agent.call("install_agents", { kind, yes: true });
  expect(await hooks()).toBe("installed");
  await agent.call("uninstall_agents", { yes: true });
  expect(existsSync(join(home.path, ".gemini"))).toBe(false);
});

test("an agent asks why a pane has its state", async () => {
  await using mux = await startHeadless();
  await using agent = await startAgent(mux.home);
  await agent.call("set_pane_state", { pane_id: 0, state: "blocked" });

  expect(await agent.call("explain_agent", { pane_id: 0 })).toMatchObject({ state: "blocked" });
});
