import { expect, test } from "bun:test";
import { version } from "../../package.json";
import { COMMANDS } from "../../src/cli/commands.ts";
import { createHome, eventually, expectPaneText, startHeadless } from "../support/index.ts";

const failure = (status: number, message: string) => ({ status, stdout: "", stderr: expect.stringContaining(message) });

test("the version and the help of every level need no session", async () => {
  await using home = createHome();
  expect(await home.run(["--version"])).toEqual({ status: 0, stdout: `girih ${version}\n`, stderr: "" });
  for (const path of [[], ...COMMANDS.map(({ name }) => [name]), ["action", "new-pane"]]) {
    const help = await home.run([...path, "--help"]);
    expect(help).toEqual({
      status: 0,
      stdout: expect.stringContaining(["Usage: girih", ...path].join(" ")),
      stderr: "",
    });
    expect(await home.run(["help", ...path])).toEqual(help);
  }
});

test("bad usage exits 2 and a missing session 1, with the cause on stderr", async () => {
  await using home = createHome();
  const cases = [
    ["atach", 2, "attach"],
    ["--sesion x", 2, "--session"],
    ["action new-pan", 2, "new-pane"],
    ["action move-focus sideways", 2, "left, right, up, down"],
    ["run", 2, "COMMAND is required"],
    ["run ls", 2, '"--"'],
    ["attach -b x --size 0x0", 2, "--size"],
    ["attach -b a/b", 2, "name"],
    ["list-sessions", 1, "No active"],
    ["action list-panes", 1, "no active session"],
    ["attach nowhere", 1, "nowhere"],
    ["kill-session nowhere", 1, "nowhere"],
    ["delete-session nowhere", 1, "nowhere"],
  ] as const;
  for (const [line, status, message] of cases)
    expect(await home.run(line.split(" "))).toEqual(failure(status, message));
});

test("a command that was asked for JSON fails in one line of JSON", async () => {
  await using home = createHome();
  for (const flag of ["--json", "-j", "-aj"]) {
    for (const [more, status, error] of [
      [[], 1, "no_session"],
      [["--bad"], 2, "invalid"],
    ] as const) {
      const result = await home.run(["action", "list-panes", ...more, flag]);
      expect(result).toEqual({ status, stdout: "", stderr: expect.stringMatching(/^.*\n$/) });
      expect(JSON.parse(result.stderr)).toEqual({ error, message: expect.any(String) });
    }
  }
});

test("a live session's refusals, and help, honour flags written together", async () => {
  await using mux = await startHeadless();
  expect(JSON.parse((await mux.run(["action", "list-panes", "-aj", "--bad"])).stderr).error).toBe("invalid");
  expect(await mux.action("list-panes", "-ah")).toContain("Usage:");
  expect(await mux.run(["action", "new-pane", "-njob", "--tab-id=9"])).toEqual(failure(3, "list-tabs"));
});

test("sessions are created, listed, chosen, killed and deleted", async () => {
  await using home = createHome();
  const run = (line: string, env = {}) => home.run(line.split(" "), { env });
  expect(await run("attach -b one --size 90x30")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect((await run("attach -b one")).stderr).toContain("Session already exists");
  const size = async (line: string, env = {}) =>
    (await run(`${line} list-tabs -d`, env)).stdout.trim().split("  ").slice(-2);
  expect(await size("action")).toEqual(["30", "90"]);

  await run("attach -b two");
  expect((await run("ls --short --reverse")).stdout).toBe("two\none\n");
  expect((await run("ls -n", { ZELLIJ_SESSION_NAME: "two" })).stdout).toMatch(
    /^one \[Created \d+s ago\] \ntwo .* \(current\)\n$/,
  );
  expect(await run("action list-tabs")).toEqual(failure(1, "one, two"));
  expect(await run("-s on action list-tabs")).toEqual(failure(1, '"on"'));
  expect(await size("action", { ZELLIJ_SESSION_NAME: "two" })).toEqual(["50", "120"]);
  expect(await size("-s one action", { ZELLIJ_SESSION_NAME: "two" })).toEqual(["30", "90"]);

  const byPrefix = home.open(["attach", "tw"]);
  await byPrefix.waitFor("(two)");
  const created = home.open(["attach", "-c", "tw"]);
  await created.waitFor("(tw)");
  expect(await run("kill-session two")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(await byPrefix.exited).toBe(0);
  expect(await run("delete-session one")).toEqual(failure(1, "--force"));
  expect((await run("delete-session -f one")).stdout).toBe('Session: "one" successfully deleted.\n');
  expect((await run("ls -s")).stdout).toBe("two\ntw\n");
  await run("kill-session tw");
  await eventually(() => expect(home.processes()).toEqual([]));
});

test("run starts a command with no shell, in the caller's directory, with nobody attached", async () => {
  await using mux = await startHeadless({ files: { "work/deeper/notes": "" } });
  expect((await mux.run(["run", "--", "echo", "$HOME;", "--help"])).stdout).toBe("terminal_1\n");
  await expectPaneText(mux, "terminal_1", "$HOME; --help");
  await mux.run(["run", "--", "ls"], { cwd: "work" });
  await expectPaneText(mux, "2", "deeper");
  await mux.run(["run", "--name", "job", "--cwd", "deeper", "--", "sh", "-c", "ls; exit 7"], { cwd: "work" });
  await expectPaneText(mux, "3", "notes");
  await eventually(async () => expect((await mux.panes())[3]).toMatchObject({ title: "job", exit_status: 7 }));

  for (const words of [["run"], ["action", "new-pane"], ["action", "new-tab"]]) {
    for (const cwd of ["nowhere", "work/deeper/notes"]) {
      expect(await mux.run([...words, "--cwd", cwd, "--", "ls"])).toEqual(failure(2, cwd));
    }
  }
  expect(await mux.panes()).toHaveLength(4);
});

test("help is a command at every level", async () => {
  await using home = createHome();
  for (const line of [
    "action help edit",
    "action help pipe",
    "attach help",
    "attach help options",
    "setup help",
    "ls help",
  ])
    expect([line, (await home.run(line.split(" "))).stdout]).toEqual([line, expect.stringContaining("Usage: girih")]);
});

test("list-aliases names the built-in aliases and the config's", async () => {
  await using home = createHome();
  home.write(".config/girih/config.kdl", 'plugins { mine location="file:/mine.wasm"; }');
  expect((await home.run(["la"])).stdout.split("\n")).toEqual(expect.arrayContaining(["mine", "tab-bar"]));
});

test("--max-panes closes the oldest, --data-dir finds plugins, and --debug logs requests", async () => {
  await using home = createHome();
  const installed = home.write("data/plugins/mine.wasm", "");
  const run = (line: string) => home.run(line.split(" "));
  expect(await run("--max-panes 0 attach -b one")).toEqual(failure(2, "--max-panes"));
  await run("--max-panes 2 --data-dir data -d attach -b one");
  for (const line of ["action new-pane", "action new-pane", "plugin -f -- file:mine", "action close-tab-by-id 9"])
    await run(line);
  const panes = JSON.parse((await run("action list-panes --json")).stdout);
  expect(panes.map(({ id, plugin_url }) => plugin_url ?? id)).toEqual([`file:${installed}`, 1, 2]);
  await eventually(() =>
    expect(home.log()).toMatch(/DEBUG Request: .*close-tab-by-id.*\n.*DEBUG Refused: .*not_found/),
  );
  expect((await run("--data-dir data setup --check")).stdout).toContain(`${home.path}/data\n`);
});

test("a bad global flag is reported as JSON to a caller that asks for JSON", async () => {
  await using home = createHome();
  const { status, stderr } = await home.run(["--sesion", "x", "action", "list-panes", "--json"]);
  expect([status, JSON.parse(stderr).error]).toEqual([2, "invalid"]);
});

test("a session whose server is stopped is listed with the time that it started", async () => {
  await using home = createHome();
  await home.run(["attach", "-b", "one"]);
  const listed = async () => JSON.parse((await home.run(["ls", "--json"])).stdout)[0];
  process.kill((await listed()).server_pid, "SIGSTOP");
  const stopped = Date.now();
  expect(Date.parse((await listed()).created_at)).toBeLessThanOrEqual(stopped);
});

test("upgrade-session with no name takes --session or the session that it runs in, and never guesses", async () => {
  await using mux = await startHeadless();
  const upgraded = { status: 0, stdout: expect.stringContaining('Session "test" now runs') };
  expect(await mux.run(["upgrade-session"])).toMatchObject(upgraded);
  expect(await mux.home.run(["upgrade-session"], { env: { ZELLIJ_SESSION_NAME: "test" } })).toMatchObject(upgraded);
  expect((await mux.home.run(["upgrade-session"])).status).toBe(2);
});
