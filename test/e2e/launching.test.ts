import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { canHangMounts, HungMount } from "../support/hung-mount.ts";
import { createHome, EXECUTABLE, eventually, startHeadless, startSession } from "../support/index.ts";
import { Session } from "../support/session.ts";

/** Runs a command in a pane to its end. */
async function outcomeOf(mux: Session, ...args: string[]): Promise<{ status: number; text: string }> {
  const { status } = await mux.run(["run", "--floating", "--width", "100%", "--block-until-exit", ...args]);
  const pane = (await mux.panes()).findLast(({ is_plugin }) => !is_plugin)!;
  return { status, text: (await mux.action("dump-screen", "--pane-id", `${pane.id}`)).trim() };
}

test("a program has a controlling terminal, which has its size from the start", async () => {
  await using mux = await startHeadless();
  const { text } = await outcomeOf(mux, "--", "sh", "-c", "stty size </dev/tty");
  const pane = (await mux.panes()).at(-1)!;
  expect(text).toBe(`${pane.pane_content_rows} ${pane.pane_content_columns}`);
});

test.if(process.platform === "linux")("nothing of the runtime's start is left in a program", async () => {
  await using mux = new Session(createHome());
  // As under nohup, or in a script's background.
  const script = 'trap "" HUP INT QUIT TSTP USR1; exec "$0" attach -b test';
  await mux.home.run(["-c", script, EXECUTABLE], { program: "/bin/sh" });
  const signals = await outcomeOf(mux, "--", "grep", "-cE", "^Sig(Ign|Blk):.0+$", "/proc/self/status");
  expect(signals.text).toBe("2");
  // The fourth is the listing's own.
  expect((await outcomeOf(mux, "--", "ls", "-m", "/proc/self/fd")).text).toBe("0, 1, 2, 3");
});

describe("a program is found and run as a shell would", () => {
  const files = {
    "locked/tool": "echo locked",
    "locked/only": "echo locked",
    "folder/tool/file": "",
    "bin/tool": "#!/bin/sh\necho bin",
    here: "#!/bin/sh\necho here",
    plain: 'echo "plain $1"',
    foreign: "\x7fELF\0\0",
    orphan: "#!/no/interpreter",
  };
  test.each([
    ["locked:folder:bin", ["tool"], 0, "bin"],
    ["locked::bin", ["here"], 0, "here"],
    ["bin", ["./plain", "a b"], 0, "plain a b"],
    ["bin", ["here"], 127, "Command not found: here"],
    ["folder", ["tool"], 127, "Command not found: tool"],
    ["locked", ["only"], 126, "Cannot run only: Permission denied"],
    ["bin", ["./folder"], 126, "Cannot run ./folder: Is a directory"],
    ["bin", ["./foreign"], 126, "Cannot run ./foreign: Exec format error"],
    ["bin", ["./orphan"], 126, "Cannot run ./orphan: its interpreter was not found"],
  ])("with PATH=%s, %j", async (path, argv, status, text) => {
    await using mux = await startHeadless({ files });
    for (const name of ["plain", "foreign"]) chmodSync(`${mux.home.path}/${name}`, 0o755);
    expect(await outcomeOf(mux, "--env", `PATH=${path}`, "--", ...argv)).toEqual({ status, text });
  });
});

test("a script is answered once its program runs, so Ctrl c reaches it", async () => {
  await using mux = await startHeadless();
  const id = (await mux.action("new-pane", "--", "sleep", "1000")).trim();
  await mux.action("write", "--pane-id", id, "3");
  expect(JSON.parse(await mux.action("wait", "--pane-id", id, "--exit", "--json")).exit_status).toBe(130);
});

test("a shell that is not there fails a script's call and leaves no pane, and tells a person in the pane", async () => {
  await using mux = await startSession({ files: { shell: "#!/bin/sh\nexec sh" }, config: 'default_shell "./shell"' });
  chmodSync(`${mux.home.path}/shell`, 0o644);
  const before = (await mux.panes()).length;
  for (const action of ["new-pane", "new-tab"]) {
    const stderr = expect.stringMatching(/^Cannot start the shell .*: Permission denied/);
    expect(await mux.run(["action", action])).toMatchObject({ status: 1, stderr });
    expect(await mux.panes()).toHaveLength(before);
  }
  mux.press("Alt n");
  await mux.waitFor("Cannot start the shell");
});

test.each([0, 1])("a shell that exits at once with %d shows its own words, and can be tried again", async (status) => {
  await using home = createHome();
  const SHELL = home.write("shell", `#!/bin/sh\necho 'bad profile' >&2\nexit ${status}`);
  const screen = home.open([], { env: { SHELL } });
  await screen.waitFor(new RegExp(`bad profile[^]*The shell exited as it started, with status ${status}`));
  home.write("shell", "#!/bin/sh\nexec sh");
  screen.press("Enter");
  await screen.waitForPrompt();
  screen.type("exit 3\r");
  await screen.waitFor("Bye from girih!");
});

test.each([false, true])("a command that stops itself is continued (after a crash: %p)", async (crashes) => {
  await using mux = await startHeadless();
  const id = (await mux.action("new-pane", "--", "sh", "-c", "read line; kill -STOP 0; exit 5")).trim();
  if (crashes) process.kill(await mux.serverPid(), "SIGKILL");
  await mux.action("write-chars", "--pane-id", id, "\r");
  expect(JSON.parse(await mux.action("wait", "--pane-id", id, "--exit", "--json")).exit_status).toBe(5);
});

test.if(canHangMounts())("a pane that opens in a hung mount holds up no other, and can be closed", async () => {
  await using mux = await startSession();
  const folder = mux.home.mkdir("mount");
  mux.type("cd mount; echo at $((1 + 1))\r");
  await mux.waitFor("at 2");
  using mount = new HungMount(folder);
  mux.press("Alt n");
  await eventually(() => mount.requests > 0);
  await mux.action("close-pane");
  mux.type("echo still $((1 + 2))\r");
  await mux.waitFor("still 3");
});

test("an editor's full path needs no quotes for its spaces", async () => {
  await using home = createHome();
  const EDITOR = home.write("my editor", '#!/bin/sh\necho "$@" >part; mv part seen');
  await home.run(["attach", "-b", "s"], { env: { EDITOR } });
  await home.run(["edit", "notes"]);
  await eventually(() => existsSync(`${home.path}/seen`));
  expect(home.read("seen")).toBe(`${home.path}/notes\n`);
});
