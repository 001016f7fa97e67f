import { describe, expect, test } from "bun:test";
import { crash, eventually, type Session, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInEnv, standInLog } from "../support/stand-in-agent.ts";

const AGENTS = ".config/girih/agents.kdl";
type Ran = Awaited<ReturnType<Session["run"]>>;

function agent(mux: Session, ...words: string[]): Promise<Ran> {
  return mux.run(["agent", ...words], { env: standInEnv(mux.home) });
}

function prompt(mux: Session, ...words: string[]): Promise<Ran> {
  return agent(mux, "prompt", "-p", "1", ...words);
}

async function withAgent(flags: string[] = [], files = STAND_IN_FILES): Promise<Session> {
  const mux = await startHeadless({ files });
  await agent(mux, "start", "standin", "--new-tab", "--", ...flags);
  return mux;
}

function given(mux: Session): string[] {
  return standInLog(mux.home).flatMap(({ prompt, answer }) => prompt ?? answer ?? []);
}

function refusal(status: number, text: string): Partial<Ran> {
  return { status, stdout: "", stderr: expect.stringContaining(text) };
}

describe("agent start", () => {
  test("returns when the agent is ready or blocked, and answers no dialog", async () => {
    await using mux = await startHeadless({ files: STAND_IN_FILES });
    expect(await agent(mux, "start", "standin")).toMatchObject({ status: 0, stdout: "terminal_1\n", stderr: "" });
    expect((await mux.panes())[1]).toMatchObject({ agent: "standin", state: "idle" });
    const { stdout } = await agent(mux, "start", "standin", "--json", "--", "--trust");
    expect(JSON.parse(stdout)).toMatchObject({
      pane_id: "terminal_2",
      state: "blocked",
      message: "Do you trust this folder?",
    });
    expect((await agent(mux, "start", "standin", "--", "--trust")).stderr).toContain("is blocked: Do you trust");
    expect(await agent(mux, "prompt", "-p", "2", "yes")).toMatchObject(refusal(4, "Do you trust this folder?"));
    expect(given(mux)).toEqual([]);
  });

  test("says why an agent did not get ready", async () => {
    await using mux = await startHeadless({ files: STAND_IN_FILES });
    expect(await agent(mux, "start", "standim")).toMatchObject(refusal(2, "standin"));
    expect(await agent(mux, "start", "standin", "--", "--exit", "7")).toMatchObject(
      refusal(5, "standin cannot start."),
    );
    expect(await agent(mux, "start", "standin", "--timeout", "1s", "--", "--hang")).toMatchObject(
      refusal(124, "neither ready"),
    );
    expect(await mux.run(["agent", "start", "standin"])).toMatchObject({ status: 1, stdout: "" });
    expect(await mux.panes()).toHaveLength(3);
  });
});

describe("agent prompt", () => {
  test("returns once the turn has begun, and of several at once only one is typed", async () => {
    await using mux = await withAgent(["--lag", "200"]);
    const texts = ["HOLD a", "HOLD b", "HOLD c", "HOLD d"];
    const statuses = (await Promise.all(texts.map((text) => prompt(mux, text)))).map(({ status }) => status);
    expect(statuses.toSorted()).toEqual([0, 4, 4, 4]);
    expect(given(mux)).toEqual([texts[statuses.indexOf(0)]!]);
    expect(await prompt(mux, "more")).toMatchObject(refusal(4, "is working"));
    expect(await agent(mux, "read", "-p", "1")).toMatchObject(refusal(4, "is working"));
  });

  test("never joins a draft, even one that the agent has yet to show", async () => {
    await using mux = await withAgent(["--lag", "700"]);
    await mux.action("paste", "-p", "1", "half a thought");
    expect(await prompt(mux, "hello")).toMatchObject(refusal(4, "draft"));
    await mux.action("paste", "-p", "1", "--submit", "!");
    expect(given(mux)).toEqual(["half a thought!"]);
  });

  test("refuses a shell, and text that is no prompt", async () => {
    await using mux = await withAgent();
    expect(await agent(mux, "prompt", "-p", "0", "ls")).toMatchObject(refusal(4, "not running a known agent"));
    for (const text of [" ", "/new", "!ls", "a\x1b[201~b"]) expect((await prompt(mux, text)).status).toBe(2);
    await mux.run(["agent", "prompt", "-p", "1", "--stdin"], { stdin: "\ufeff/etc/hosts is wrong\r\nsee @notes\r\n" });
    expect(given(mux)).toEqual(["/etc/hosts is wrong\nsee @notes "]);
  });

  test("fails if no turn begins, and presses no Enter on a dialog", async () => {
    await using mux = await withAgent();
    expect(await prompt(mux, "LOST")).toMatchObject(refusal(1, "began no turn"));
    expect(await prompt(mux, "DEAF")).toMatchObject(refusal(1, "did not submit"));
    await mux.action("send-keys", "-p", "1", "Ctrl u");
    await eventually(async () => !(await mux.action("dump-screen", "-p", "1")).includes("characters"));
    expect(await prompt(mux, "POPUP")).toMatchObject(refusal(4, "Enter was not pressed"));
    expect(given(mux)).toEqual([]);
  });

  test("submits to a silent agent that looks busy only because of the prompt in its box", async () => {
    const rule = 'rule state="working" screen=r"^>> \\S" lines=2\n    rule state="idle"';
    const files = { ...STAND_IN_FILES, [AGENTS]: STAND_IN_FILES[AGENTS]!.replace('rule state="idle"', rule) };
    await using mux = await withAgent([], files);
    expect(await prompt(mux, "--wait", "hello")).toMatchObject({ status: 0, stdout: "finished\n" });
    expect(given(mux)).toEqual(["hello"]);
  });

  test("--wait says how the turn ended", async () => {
    await using mux = await withAgent();
    expect(await prompt(mux, "--wait", "hello")).toMatchObject({ status: 0, stdout: "finished\n" });
    expect(await prompt(mux, "--wait", "QUICK")).toMatchObject({ status: 0, stdout: "finished\n" });
    expect(await prompt(mux, "--wait", "FAIL")).toMatchObject({ status: 1, stdout: "interrupted\n" });
    expect(await agent(mux, "read", "-p", "1")).toMatchObject(refusal(1, "stopped before its end"));
    expect(await prompt(mux, "--wait", "ASK")).toMatchObject({
      status: 6,
      stdout: "blocked\tMay I run the command?\n",
    });
    await mux.action("send-keys", "-p", "1", "y");
    await mux.action("wait", "-p", "1", "--state", "idle");
    expect(await prompt(mux, "--wait", "QUIT")).toMatchObject({ status: 5, stdout: "exited\n" });
  });

  test("--wait goes on through a crash, and --timeout leaves the turn running", async () => {
    await using mux = await withAgent();
    const waiting = prompt(mux, "--wait", "HOLD on");
    await mux.action("wait", "-p", "1", "--state", "working");
    await crash(mux);
    await mux.action("send-keys", "-p", "1", "Ctrl g");
    expect(await waiting).toMatchObject({ status: 0, stdout: "finished\n" });
    expect(await prompt(mux, "--wait", "--timeout", "300ms", "HOLD again")).toMatchObject(refusal(124, "It goes on"));
    expect(given(mux)).toEqual(["HOLD on", "HOLD again"]);
  });
});

describe("agent read", () => {
  const long = (prompts: number): string =>
    `${Array.from({ length: 150 }, (_, index) => `long line ${index + 1}\n`).join("")}FINISHED prompts=${prompts}\n`;

  test("gives the whole of the last answer, and only that", async () => {
    await using mux = await withAgent();
    expect(await agent(mux, "read", "-p", "1")).toMatchObject(refusal(1, "not have been prompted"));
    await prompt(mux, "--wait", "hello");
    await prompt(mux, "--wait", "LONG");
    expect((await agent(mux, "read", "-p", "1")).stdout).toBe(long(2));
  });

  test("reads the pane of an agent with no transcript", async () => {
    const declaration = STAND_IN_FILES[AGENTS]!.replace(/turns .*/, 'screen_answer after="^you: " before="^-+$"');
    await using mux = await withAgent(["--inline"], { ...STAND_IN_FILES, [AGENTS]: declaration });
    expect(await prompt(mux, "--wait", "LONG")).toMatchObject({ status: 0, stdout: "idle\n" });
    expect((await agent(mux, "read", "-p", "1")).stdout).toBe(long(1));
  });
});

test("agent list has the agents and the reporting panes of every session", async () => {
  await using mux = await withAgent();
  await mux.home.run(["attach", "-b", "other"]);
  await mux.home.run(["-s", "other", "action", "set-pane-state", "-p", "0", "blocked"]);
  await prompt(mux, "--wait", "hello");
  const listed = JSON.parse((await mux.home.run(["agent", "list", "--json"])).stdout);
  expect(listed).toMatchObject([
    { pane_id: "terminal_1", agent: "standin", state: "idle", done: true, state_seconds: expect.any(Number) },
    { session: "other", pane_id: "terminal_0", agent: null, state: "blocked" },
  ]);
  expect(Object.keys(listed[0])).toEqual(expect.arrayContaining(Object.keys((await mux.panes())[1])));
  expect((await mux.home.run(["-s", "other", "agent", "list"])).stdout).toMatch(
    /^SESSION +TAB +PANE +STATE +FOR\nother +Tab #1 +terminal_0 +blocked +\d+s\n$/,
  );
});
