import { describe, expect, test } from "bun:test";
import { existsSync, renameSync, rmSync } from "node:fs";
import { createHome, eventually, type Home, needs, type Screen } from "../support/index.ts";
import { type Machines, SSHD, startMachines, USER } from "../support/sshd.ts";

const LINK_DOWN = "Reconnecting";

async function attach({ near }: Machines, ...args: string[]): Promise<Screen> {
  const screen = near.open(["attach", ...args], { columns: 100 });
  await screen.waitForPrompt();
  return screen;
}

async function expectTyping(screen: Screen, word: string): Promise<void> {
  screen.type(`echo ${word}-$((6 * 7))\r`);
  await screen.waitFor(`${word}-42`);
}

async function running(home: Home): Promise<string[]> {
  const sessions: { name: string; exited: boolean }[] = JSON.parse((await home.run(["ls", "--json"])).stdout);
  return sessions.filter(({ exited }) => !exited).map(({ name }) => name);
}

function farEnds({ far }: Machines): unknown[] {
  return far.processes().filter(({ command }) => command.endsWith("--remote"));
}

describe.if(needs("ssh", "ssh-keygen", SSHD))("through a real sshd", () => {
  test("a session is started, typed in, resized and left on the other machine", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", `ssh://${USER}@box:${machines.port}/work`);
    await expectTyping(screen, "far");
    screen.resize(72, 20);
    await eventually(async () => {
      const { stdout } = await machines.far.run(["action", "list-panes", "--json"]);
      expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ is_plugin: false, pane_columns: 72 }));
    });

    screen.press("Ctrl o", "d");

    expect(await screen.exited).toBe(0);
    expect(screen.text()).toContain('Detached from session "work" on box.');
    expect(screen.modes.alternateScreen).toBe(false);
    expect([await running(machines.far), await running(machines.near)]).toEqual([["work"], []]);
    await eventually(() => expect([farEnds(machines), machines.near.processes()]).toEqual([[], []]));
  });

  test("a blocking run on the other machine outlasts an upgrade there", async () => {
    await using machines = await startMachines();
    const { near, far } = machines;
    await far.run(["attach", "-b", "work"]);
    const command = ["sh", "-c", "echo started; read _; exit 7"];
    const running = near.run(["--host", "box", "run", "--purpose", "job", "--block-until-exit", "--", ...command]);
    await eventually(async () => (await far.run(["wait", "--pane-purpose", "job", "--text", "started"])).status === 0);
    expect((await far.run(["upgrade-session", "work"])).status).toBe(0);
    await far.run(["action", "write-chars", "--pane-purpose", "job", "\n"]);
    expect(await running).toEqual({ status: 7, stdout: "", stderr: "" });
  });

  test("--host alone starts a session with that machine's config and login, and this terminal's colours", async () => {
    await using machines = await startMachines();
    machines.far.write(".config/girih/config.kdl", 'session_name "configured"');
    machines.far.write("profile", "export DISPLAY=far:1");
    const screen = machines.near.open(["--host", "box"], { env: { DISPLAY: "near:0", PRIVATE: "secret" } });
    await screen.waitForPrompt();

    screen.type("printf '\\033[38;2;1;2;3m[%s]\\n' $DISPLAY$PRIVATE\r");

    await screen.waitFor("[far:1]");
    const { x, y } = screen.find("[far:1]");
    expect(screen.cell(x, y).foreground).toBe("#010203");
    expect(await running(machines.far)).toEqual(["configured"]);
  });

  test("commands give the output, errors and status that they give there, whatever the login prints", async () => {
    await using machines = await startMachines();
    const { near, far } = machines;
    far.write("profile", "printf 'Welcome\\0 back'; echo 'You have mail' >&2");
    expect(await near.run(["attach", "-b", "ssh://box/work"])).toEqual({ status: 0, stdout: "", stderr: "" });

    for (const [status, ...args] of [
      [0, "ls", "--short"],
      [0, "-s", "work", "action", "query-tab-names"],
      [1, "attach", "-b", "work"],
      [1, "attach", "work"],
      [1, "-s", "absent", "action", "list-panes", "--json"],
      [2, "action", "no-such-action"],
      [3, "action", "close-pane", "--pane-id", "99"],
    ] as const) {
      expect(await near.run(["--host", "box", ...args])).toEqual({ ...(await far.run(args)), status });
    }
  });

  test("names and arguments full of shell syntax stay text", async () => {
    await using machines = await startMachines();
    const { near, far } = machines;
    const names = ["$(touch x); `touch x` 'a\" *", "-oUser=x %h ü"];
    for (const name of names) await near.run(["attach", "-b", `ssh://box/${name}`]);
    expect(await running(far)).toEqual(names);

    await expectTyping(await attach(machines, `ssh://box/${names[0]}`), "odd");

    const text = "'; touch x #\n$HOME \\";
    await near.run(["--host", "box", "-s", names[0]!, "run", "--", "sh", "-c", 'printf %s "$0" >said', text]);

    await eventually(() => expect(far.read("said")).toBe(text));
    expect([near, far].filter((home) => existsSync(`${home.path}/x`))).toEqual([]);
  });

  test("a large paste and a flood both get through", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", "ssh://box/work");
    screen.type("stty -echo; echo go-$((1 + 1)); head -n 20000 >pasted; seq 200000; stty echo\r");
    await screen.waitFor("go-2");
    const text = `${"x".repeat(49)}\n`.repeat(20_000);

    screen.paste(text);

    await screen.waitFor("199999");
    expect(machines.far.read("pasted") === text).toBe(true);
  });

  test("standard input reaches a command that reads it, and is otherwise left for the script", async () => {
    await using machines = await startMachines();
    const { near, far } = machines;
    await far.run(["attach", "-b", "work"]);
    const script = ["-c", '"$0" --host box ls --short; cat', `${far.path}/path/girih`];
    expect((await near.run(script, { program: "/bin/sh", stdin: "next line" })).stdout).toBe("work\nnext line");

    expect((await near.run(["--host", "box", "kill-all-sessions"], { stdin: "n\n" })).status).toBe(1);
    expect(await running(far)).toEqual(["work"]);
    expect((await near.run(["--host", "box", "kill-all-sessions"], { stdin: "y\n" })).status).toBe(0);
    expect(await running(far)).toEqual([]);
  });

  test("a question is answered on the terminal", async () => {
    await using machines = await startMachines();
    await machines.far.run(["attach", "-b", "work"]);
    const screen = machines.near.open(["--host", "box", "kill-all-sessions"]);
    await screen.waitFor("[y/N]");

    screen.type("y\r");

    expect(await screen.exited).toBe(0);
    expect(await running(machines.far)).toEqual([]);
  });

  test("a command whose link is cut says so, and does not linger there", async () => {
    await using machines = await startMachines();
    await machines.far.run(["attach", "-b", "work"]);
    const screen = machines.near.open(["--host", "box", "kill-all-sessions"]);
    await screen.waitFor("[y/N]");

    machines.cable.cut();

    expect(await screen.exited).toBe(1);
    expect(screen.text()).toContain("The link to box closed before the command had finished.");
    await eventually(() => expect(farEnds(machines)).toEqual([]));
  });

  test("after a cut link the client says so, reconnects and types on", async () => {
    await using machines = await startMachines();
    const { cable } = machines;
    const screen = await attach(machines, "-c", "ssh://box/work");
    screen.type("kept=same-shell\r");
    await expectTyping(screen, "before");

    for (const word of ["once", "twice"]) {
      const { calls } = cable;
      cable.cut();
      await screen.waitFor('The link to session "work" on box is down');
      await eventually(() => cable.calls > calls + 1);
      cable.mend();
      await screen.waitForGone(LINK_DOWN);
      screen.type(`echo $kept-${word}\r`);
      await screen.waitFor(`same-shell-${word}`);
    }
    expect(screen.text()).toContain("before-42");
    expect(screen.output).not.toContain("Connection");
  });

  test("a session that has been renamed is found again after a cut", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", "ssh://box/work");
    await machines.near.run(["--host", "box", "action", "rename-session", "play"]);
    machines.cable.cut();
    await screen.waitFor(LINK_DOWN);

    machines.cable.mend();

    await screen.waitForGone(LINK_DOWN);
    await expectTyping(screen, "renamed");
    expect(await running(machines.far)).toEqual(["play"]);
  });

  test("Ctrl c gives up reconnecting, and puts the terminal back", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", "ssh://box/work");
    machines.cable.cut();
    await screen.waitFor(LINK_DOWN);

    screen.press("Ctrl c");

    expect(await screen.exited).toBe(1);
    expect(screen.modes.alternateScreen).toBe(false);
    expect(await running(machines.far)).toEqual(["work"]);
    await eventually(() => expect(machines.near.processes()).toEqual([]));
  });

  test("reconnecting neither starts nor resurrects a session that has ended", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", "ssh://box/work");
    machines.cable.cut();
    await screen.waitFor(LINK_DOWN);
    await machines.far.run(["kill-session", "work"]);

    machines.cable.mend();

    expect(await screen.exited).toBe(1);
    expect(screen.text()).toContain('The session "work" on box is no longer running.');
    expect(await running(machines.far)).toEqual([]);
  });

  test("the client comes back after the server there has crashed", async () => {
    await using machines = await startMachines();
    const screen = await attach(machines, "-c", "ssh://box/work");
    const [{ server_pid }] = JSON.parse((await machines.far.run(["ls", "--json"])).stdout);

    process.kill(server_pid, "SIGKILL");

    await screen.waitFor("The server crashed");
    await expectTyping(screen, "recovered");
  });

  test("switching sessions stays on that machine and on one login, before and after a cut", async () => {
    await using machines = await startMachines();
    const { far, cable } = machines;
    const screen = await attach(machines, "-c", "ssh://box/first");
    await far.run(["-s", "first", "action", "switch-session", "second"]);
    await screen.waitFor("(second)");
    expect(cable.calls).toBe(1);

    cable.cut();
    await screen.waitFor('"second" on box is down');
    cable.mend();
    await screen.waitForGone(LINK_DOWN);
    await far.run(["-s", "second", "action", "switch-session", "first"]);

    await screen.waitFor("(first)");
    await expectTyping(screen, "back");
    expect([await running(far), await running(machines.near)]).toEqual([["first", "second"], []]);
  });

  test("a refused key, an unknown host key and a dead link are told apart", async () => {
    await using machines = await startMachines();
    const { near, far, cable } = machines;
    const failure = async () => {
      const { status, stdout, stderr } = await near.run(["--host", "box", "ls", "--json"]);
      return { status, stdout, ...JSON.parse(stderr) };
    };
    const saying = (text: string) => ({
      status: 1,
      stdout: "",
      error: "failed",
      message: expect.stringContaining(text),
    });

    far.write("authorized_keys", "");
    expect(await failure()).toEqual(saying("box refused the login"));
    near.write("known_hosts", "");
    near.write("ssh_config", `${near.read("ssh_config")}StrictHostKeyChecking yes\n`);
    expect(await failure()).toEqual(saying("The host key of box is unknown or has changed."));
    cable.cut();
    expect(await failure()).toEqual(saying("Cannot reach box: "));
  });

  test("girih is found in ~/.local/bin, and is said to be missing when it is nowhere", async () => {
    await using machines = await startMachines();
    const { near, far } = machines;
    const moved = `${far.mkdir(".local/bin")}/girih`;
    renameSync(`${far.path}/path/girih`, moved);
    expect(await near.run(["--host", "box", "--version"])).toEqual(await far.run(["--version"]));

    rmSync(moved);
    // This machine may have girih in one of the usual folders, so the shell that looks there is given none.
    far.write("profile", 'SSH_ORIGINAL_COMMAND=$(echo "$SSH_ORIGINAL_COMMAND" | sed "s| /[a-z./]*/bin||g")');
    const { status, stderr } = await near.run(["--host", "box", "ls"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("girih is not installed on box")]);
  });
});

describe("before any connection", () => {
  /** A home whose ssh notes its arguments and knows no host. */
  function withMockSsh(): Home {
    const home = createHome();
    const complaint = "ssh: Could not resolve hostname box: Name or service not known";
    home.write("path/ssh", `#!/bin/sh\nprintf '%s\\n' "$@" >arguments\necho '${complaint}' >&2\nexit 255\n`);
    home.env.PATH = `${home.path}/path`;
    return home;
  }

  test("an unknown host is reported in ssh's words, and ssh is told nothing of the session", async () => {
    await using home = withMockSsh();
    const { status, stderr } = await home.run(["attach", "-b", "ssh://ana@corp@[::1]:2222/notes"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("Cannot reach ::1: Could not resolve hostname")]);
    expect(home.read("arguments")).toContain("-l\nana@corp\n-p\n2222\n--\n::1\n");
    expect(home.read("arguments")).not.toContain("notes");
  });

  test.each(["", "-v", "a b", "$(id)", "a;b@box", "-x@box", "box:0", "box:65536", "box:x"])(
    "the host %p is refused without running ssh",
    async (host) => {
      await using home = withMockSsh();
      for (const args of [
        [`--host=${host}`, "ls"],
        ["attach", `ssh://${host}/work`],
      ]) {
        expect(await home.run(args)).toMatchObject({
          status: 2,
          stderr: expect.stringContaining("cannot name a host"),
        });
      }
      expect(existsSync(`${home.path}/arguments`)).toBe(false);
    },
  );

  test("a machine with no ssh says so", async () => {
    await using home = createHome({ env: { PATH: "/nonexistent" } });
    const { status, stderr } = await home.run(["--host", "box", "ls"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("there is no ssh on the PATH")]);
  });
});
