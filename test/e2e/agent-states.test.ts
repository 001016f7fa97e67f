import { describe, expect, test } from "bun:test";
import { crash, eventually, type Session, startHeadless } from "../support/index.ts";

const AGENTS = ".config/girih/agents.kdl";
const DECLARATION = String.raw`
agent "robot" {
    packages "@acme/robot"
    rule state="blocked" name="a dialog" screen=r"^\(y/n\)$" lines=1
    rule state="working" screen="^busy$" lines=1
    rule state="idle" name="the input box" before_cursor="^> "
    draft cursor_line=r"^> \S"
}`;

/** It shows each line that it is given as a whole screen, with its escapes read. */
const ROBOT = `#!/bin/sh
stty -echo
printf '\\033[?2004h> '
while read -r line; do printf "\\033[H\\033[2J$line"; done
`;

async function listed(mux: Session) {
  return (await mux.panes()).find((pane) => !pane.is_plugin)!;
}

const expectPane = (mux: Session, keys: object) =>
  eventually(async () => expect(await listed(mux)).toMatchObject(keys));
const enter = (mux: Session, line: string) => mux.action("write-chars", "-p", "0", `${line}\n`);
const report = (mux: Session, state: string) => mux.action("set-pane-state", state, "-p", "0");
const explain = async (mux: Session) => JSON.parse((await mux.run(["agent", "explain", "-p", "0", "--json"])).stdout);

async function startRobot(path = "robot", line = (script: string) => script) {
  const mux = await startHeadless({ files: { [AGENTS]: DECLARATION } });
  await enter(mux, line(mux.home.write(path, ROBOT)));
  await expectPane(mux, { agent: "robot", state: "idle", state_source: "rule" });
  return mux;
}

describe("a known agent", () => {
  test("is idle only on proof, and gives its question when blocked", async () => {
    await using mux = await startRobot();
    await enter(mux, "Something new");
    await expectPane(mux, { state: "unknown" });
    await enter(mux, "Delete the\\nbuild folder?\\n(y/n)");
    await expectPane(mux, { state: "blocked", state_message: "Delete the build folder?" });
    await enter(mux, "> \\033[?2004l");
    await expectPane(mux, { state: "working", state_source: "process" });
    await mux.action("send-keys", "-p", "0", "Ctrl c");
    await expectPane(mux, { agent: null, state: "idle", state_source: "process" });
  });

  test("is not idle for an input box that a start-up dialog replaces at once", async () => {
    await using mux = await startHeadless({ files: { [AGENTS]: DECLARATION } });
    const script = mux.home.write(
      "robot",
      "#!/bin/sh\nprintf '\\033[?2004h> '; sleep 0.15; printf '\\n(y/n)'; read x\n",
    );
    await mux.run(["run", "--", script]);
    expect((await mux.run(["wait", "-p", "1", "--state", "idle,blocked"])).stdout).toBe("blocked\n");
  });

  test("changes state although it never stops drawing", async () => {
    await using mux = await startHeadless({ files: { [AGENTS]: DECLARATION } });
    const script = "#!/bin/sh\nprintf '\\033[?2004h'; while :; do printf '\\r> '; sleep 0.01; done\n";
    await mux.run(["run", "--", mux.home.write("robot", script)]);
    expect((await mux.run(["wait", "-p", "1", "--state", "idle", "--timeout", "20"])).stdout).toBe("idle\n");
  });

  test("is followed without being asked, and is done after a turn", async () => {
    await using mux = await startRobot();
    for (const [screen, state] of Object.entries({ busy: "working", "(y/n)": "blocked", "> ": "idle" })) {
      const { mark } = JSON.parse(await mux.action("write-chars", "-p", "0", "--json", `${screen}\\033[m\n`));
      const waited = await mux.run(["wait", "-p", "0", "--state", state, "--since", `${mark}`, "--timeout", "20"]);
      expect(waited.stdout).toBe(`${state}\n`);
    }
    expect(await listed(mux)).toMatchObject({ done: true });
  });

  test("wakes a wait when one question follows another", async () => {
    await using mux = await startRobot();
    await enter(mux, "First?\\n(y/n)");
    await expectPane(mux, { state_message: "First?" });
    const { mark } = JSON.parse(await mux.action("write-chars", "-p", "0", "--json", "Second?\\n(y/n)\n"));
    const waited = await mux.run(["wait", "-p", "0", "--state", "blocked", "--since", `${mark}`, "--timeout", "20"]);
    expect(waited.stdout).toBe("blocked\n");
  });

  test("follows its hooks until the screen shows another state, also through a crash", async () => {
    await using mux = await startRobot();
    await report(mux, "working");
    expect(await listed(mux)).toMatchObject({ state: "working", state_source: "report" });
    await enter(mux, "Interrupted\\n> \\033[m");
    await expectPane(mux, { state: "idle", state_source: "rule" });
    await report(mux, "blocked");
    await enter(mux, "busy");
    await expectPane(mux, { state: "working", state_source: "rule" });
    await crash(mux);
    await enter(mux, "Something new");
    await expectPane(mux, { state: "unknown" });
  });

  test.each([
    ["(y/n)", "blocked"],
    ["busy", "working"],
    ["Something new", "unknown"],
  ])("is not made idle by a hook while it shows %s", async (screen, state) => {
    await using mux = await startRobot();
    await enter(mux, screen);
    await expectPane(mux, { state });
    await report(mux, "idle");
    const guarded = await mux.run(["action", "paste", "-p", "0", "--if-state", "idle", "--submit", "y"]);
    expect(guarded).toMatchObject({ status: 4, stderr: expect.stringContaining(`"${state}"`) });
  });

  test.each([
    ["its package", "node_modules/@acme/robot/cli.js", (script: string) => script],
    ["a wrapper with a helper", "robot", (script: string) => `sh -c 'sleep 100 & ${script}; :'`],
  ])("is recognised through %s, and guards know its name", async (_, path, line) => {
    await using mux = await startRobot(path, line);
    const guard = (name: string) => mux.run(["action", "write-chars", "-p", "0", "--if-command", name, "x"]);
    expect(await guard("robot")).toMatchObject({ status: 0 });
    expect(await guard("claude")).toMatchObject({
      status: 4,
      stderr: expect.stringContaining('"robot", not "claude"'),
    });
  });
});

describe("agent explain", () => {
  test("says which evidence decided, and why the rest did not", async () => {
    await using mux = await startRobot();
    await report(mux, "working");
    await enter(mux, "> half a thought");
    await expectPane(mux, { state: "idle" });
    expect(await explain(mux)).toMatchObject({ agent: "robot", has_draft: true, note: null });
    expect((await mux.run(["agent", "explain", "-p", "0"])).stdout.split("\n")).toEqual([
      "terminal_0 is idle, and done.",
      `It runs robot, known by ${mux.home.path}/robot.`,
      "Its input box holds a draft.",
      "* rule      idle     The screen matches a rule, number 3 of robot: the input box.",
      "  report    working  A hook or a script reported it with set-pane-state. The screen has shown another state since.",
      "",
    ]);
    await enter(mux, "Something new");
    await eventually(async () => expect((await explain(mux)).note).toBe("No rule of robot matches the screen."));
  });

  test("explains a shell too", async () => {
    await using mux = await startHeadless();
    await expectPane(mux, { state: "idle" });
    expect(await explain(mux)).toMatchObject({ agent: null, evidence: [{ source: "process", decides: true }] });
  });
});

test("agent dump prints a declaration that can be used as it is", async () => {
  await using mux = await startHeadless();
  const dump = async (kind: string) => (await mux.run(["agent", "dump", kind])).stdout;
  const kinds = ["claude", "codex", "gemini", "opencode", "pi"];
  const bundled = await Promise.all(kinds.map(dump));
  mux.home.write(AGENTS, bundled.join(""));
  expect(await Promise.all(kinds.map(dump))).toEqual(bundled);
  expect(bundled[0]).toStartWith('agent "claude" {');
  expect(await mux.run(["agent", "dump", "clade"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude"),
  });
});

test("a rule can make an agent's first idle wait", async () => {
  const declaration = DECLARATION.replace('before_cursor="^> "', "$& first_idle_ms=2000");
  await using mux = await startHeadless({ files: { [AGENTS]: declaration } });
  const started = performance.now();
  await enter(mux, mux.home.write("robot", ROBOT));
  await expectPane(mux, { agent: "robot", state: "idle" });
  expect(performance.now() - started).toBeGreaterThan(2000);
});
