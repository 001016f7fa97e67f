import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { createHome, EXECUTABLE, eventually, type Home, type RunOptions } from "../support/index.ts";

const isLinux = process.platform === "linux";
const canUnshare = isLinux && Bun.which("unshare") !== null && Bun.spawnSync(["unshare", "-rn", "true"]).success;
if (!canUnshare) console.warn("Skipped: the test of a network namespace needs `unshare -rn`.");

async function succeed(home: Home, args: string[], options?: RunOptions) {
  const { status, stdout, stderr } = await home.run(args, options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

async function open(home: Home, ...names: string[]) {
  for (const name of names) await succeed(home, ["attach", "-b", name]);
}

/** Starts a session from a shell that has first run `setup`. */
function openAfter(home: Home, setup: string, name: string, ...flags: string[]) {
  return succeed(home, ["-c", `${setup}; "$@"; exit`, "sh", EXECUTABLE, ...flags, "attach", "-b", name], {
    program: "sh",
  });
}

async function servers(home: Home): Promise<Record<string, number>> {
  const sessions = JSON.parse(await succeed(home, ["list-sessions", "--json"]));
  return Object.fromEntries(sessions.filter(({ exited }) => !exited).map(({ name, server_pid }) => [name, server_pid]));
}

/** What a command prints in a session's first shell. */
async function ask(home: Home, name: string, command: string) {
  const file = `answer-${crypto.randomUUID()}`;
  const line = `(${command}) > ~/${file}.part 2>&1; mv ~/${file}.part ~/${file}`;
  await succeed(home, ["-s", name, "action", "write-chars", "--pane-id", "0", "--submit", line]);
  await eventually(() => existsSync(`${home.path}/${file}`));
  return home.read(file).trim();
}

const shellPids = (home: Home, names: string[]) => Promise.all(names.map((name) => ask(home, name, "echo $$")));

describe("sessions in one server", () => {
  test("keep their own variables, umasks, limits and configs", async () => {
    await using home = createHome();
    const config = (word: string) => ["--config", home.write(`${word}.kdl`, `env { FROM_CONFIG "${word}"; }\n`)];
    await openAfter(home, "export ONLY_A=1 WHO=a; umask 077; ulimit -S -n 200", "a", ...config("one"));
    await openAfter(home, "export WHO=b; umask 002; ulimit -n 300", "b", ...config("two"));

    const { a, b } = await servers(home);
    expect(b).toBe(a);
    const probe = 'echo "$WHO [$ONLY_A] $FROM_CONFIG $(umask) $(ulimit -n)"';
    expect(await ask(home, "a", probe)).toBe("a [1] one 0077 200");
    expect(await ask(home, "b", probe)).toBe("b [] two 0002 300");
  });

  test("are not held to the soft limits of the command that started the server", async () => {
    await using home = createHome();
    await openAfter(home, "ulimit -S -f 100000", "a");
    await open(home, "b");

    expect(await ask(home, "a", "ulimit -f")).toBe("100000");
    expect(await ask(home, "b", "ulimit -f")).toBe("unlimited");
    const first = (await servers(home)).a;
    process.kill(first, "SIGKILL");
    await ask(home, "b", "true");
    if (isLinux) expect(home.read(`/proc/${(await servers(home)).a}/limits`)).toMatch(/file size +unlimited/);
  });

  test("lose nothing when one is killed while their server is stopped", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    const shells = await shellPids(home, ["b"]);
    const stopped = (await servers(home)).a;
    process.kill(stopped, "SIGSTOP");

    const { status, stderr } = await home.run(["kill-session", "a"]);

    expect([status, stderr]).toEqual([0, expect.stringContaining(`process ${stopped}, was not answering`)]);
    expect(Object.keys(await servers(home))).toEqual(["b"]);
    expect(await shellPids(home, ["b"])).toEqual(shells);
  });

  test("all come back from a crash and go through an upgrade, with their programs", async () => {
    await using home = createHome();
    const names = ["a", "b", "c"];
    await open(home, ...names, "ended");
    await succeed(home, ["kill-session", "ended"]);
    const screen = home.open(["attach", "b"]);
    await screen.waitForPrompt();
    const [shells, before] = [await shellPids(home, names), (await servers(home)).a];

    process.kill(before, "SIGKILL");
    await screen.waitFor("crashed");
    expect(await shellPids(home, names)).toEqual(shells);
    await succeed(home, ["upgrade-session", "a"]);
    await screen.waitFor("now runs on");
    expect(await shellPids(home, names)).toEqual(shells);

    await open(home, "late");
    const after = await servers(home);
    expect(after.a).not.toBe(before);
    expect(after).toEqual({ a: after.a, b: after.a, c: after.a, late: after.a });
  });

  test("outlive one that quits or cannot start, and the server leaves nothing behind after the last", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    const [ended, kept] = await shellPids(home, ["a", "b"]);
    const server = (await servers(home)).b;

    await succeed(home, ["kill-session", "a"]);
    const shell = home.write("bad.kdl", 'default_shell "/no/such/shell"\n');
    const refusal = await home.run(["--config", shell, "attach", "-b", "bad"]);

    expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining("/no/such/shell") });
    expect(home.processes().map(({ pid }) => `${pid}`)).not.toContain(ended);
    expect(await servers(home)).toEqual({ b: server });
    expect(await shellPids(home, ["b"])).toEqual([kept]);
    await succeed(home, ["kill-session", "b"]);
    expect(readdirSync(`${home.env.ZELLIJ_SOCKET_DIR}/girih`)).toEqual([]);
    await eventually(() => home.processes().length === 0);
  });

  test("that start at the same moment all end up in it", async () => {
    await using home = createHome();
    await Promise.all(["a", "b", "c", "d", "e", "f"].map((name) => open(home, name)));

    const pids = Object.values(await servers(home));
    expect(pids).toEqual(Array(6).fill(pids[0]));
  });

  test("can start while the last one is ending", async () => {
    await using home = createHome();
    await open(home, "s0");
    for (let index = 0; index < 6; index++)
      await Promise.all([succeed(home, ["kill-session", `s${index}`]), open(home, `s${index + 1}`)]);

    expect(Object.keys(await servers(home))).toEqual(["s6"]);
  });

  test.skipIf(!isLinux)("hold no descriptor once they have ended", async () => {
    await using home = createHome();
    const cycle = async (name: string) => {
      await open(home, name);
      await ask(home, name, "true");
      await succeed(home, ["kill-session", name]);
    };
    await open(home, "kept");
    await cycle("first");
    const server = (await servers(home)).kept;
    const keeper = home.processes().find(({ command }) => command.endsWith("--keeper")).pid;
    const counts = () => [server, keeper].map((pid) => readdirSync(`/proc/${pid}/fd`).length);
    const noWorkers = () =>
      eventually(() => home.processes().every(({ command }) => !command.includes("--file-worker")));
    await noWorkers();
    const before = counts();

    for (const name of ["x", "y", "z"]) await cycle(name);

    await noWorkers();
    await eventually(() => counts().every((count, index) => count <= before[index]));
  });
});

describe("a session gets a server of its own", () => {
  test("if its hard limits are above the server's", async () => {
    await using home = createHome();
    await openAfter(home, "ulimit -n 300", "low");
    await openAfter(home, "ulimit -n 400", "high");
    await openAfter(home, "ulimit -n 400", "also");

    const { low, high, also } = await servers(home);
    expect([high === low, also === high]).toEqual([false, true]);
    expect(await ask(home, "high", "ulimit -n")).toBe("400");
  });

  test.each(["nice -n 5", "env NODE_TLS_REJECT_UNAUTHORIZED=0", "env TZ=Asia/Tokyo"])("under %s", async (wrapper) => {
    await using home = createHome();
    const [program, ...words] = wrapper.split(" ");
    await succeed(home, [...words, EXECUTABLE, "attach", "-b", "wrapped"], { program });
    await open(home, "usual");

    const { usual, wrapped } = await servers(home);
    expect(wrapped).not.toBe(usual);
  });

  test("if the server's descriptors would not last through a crash, and no pane takes the last of them", async () => {
    await using home = createHome();
    const names = ["a", "b", "c", "d", "e", "f", "g"];
    for (const name of names) await openAfter(home, "ulimit -n 140", name);
    const pids = await servers(home);
    const refusal = await eventually(async () => {
      const { status, stderr } = await home.run(["-s", "a", "action", "new-tab"]);
      return status !== 0 && stderr;
    }, 40_000);
    const shells = await shellPids(home, names);

    process.kill(pids.a, "SIGKILL");

    expect(new Set(Object.values(pids)).size).toBe(2);
    expect(refusal).toContain("too many open files for the limit of 140");
    expect(await shellPids(home, names)).toEqual(shells);
  });

  test.skipIf(!canUnshare)("in another network namespace, which nothing enters or leaves", async () => {
    await using home = createHome();
    const flags = process.getuid() === 0 ? "-n" : "-cn";
    await open(home, "before");
    await succeed(home, [flags, EXECUTABLE, "attach", "-b", "inside"], { program: "unshare" });
    await open(home, "after");

    const { before, inside, after } = await servers(home);
    expect([inside === before, after === before]).toEqual([false, true]);
    const [outer, inner] = await Promise.all(
      ["after", "inside"].map((name) => ask(home, name, "readlink /proc/self/ns/net")),
    );
    expect(inner).not.toBe(outer);
  });
});
