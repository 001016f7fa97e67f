import { expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

const USAGE = `usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]`;

function socketOf(tmux: Tmux, name = "default") {
  return join(tmux.env.TMUX_TMPDIR, `tmux-${process.getuid?.()}`, name);
}

test("the flags that need no server", async () => {
  await using tmux = createTmux();
  expect(await tmux.ok("-V")).toBe("tmux 3.6a");
  expect(await tmux.home.run(["tmux", "-V"])).toMatchObject({ status: 0, stdout: "tmux 3.6a\n" });
  expect(await tmux.ok("-h")).toBe(USAGE);
  expect(await tmux.error("-Z")).toBe(`tmux: unknown option -- Z\n${USAGE}`);
  expect(await tmux.error("-uL")).toBe(`tmux: option requires an argument -- L\n${USAGE}`);
  expect(await tmux.error("-c", "true", "ls")).toBe(USAGE);
});

test("only some commands start a server, and it goes with its last session", async () => {
  await using tmux = createTmux();
  const socket = socketOf(tmux);
  expect(await tmux.error("ls")).toBe(`error connecting to ${socket} (No such file or directory)`);
  expect(await tmux.error("-N", "new", "-d")).toContain("error connecting");
  expect(await tmux.error("attach")).toBe("no sessions");
  expect(await tmux.error("ls")).toBe(`no server running on ${socket}`);
  expect(await tmux.error("new")).toBe("open terminal failed: not a terminal");
  await tmux.ok("new", "-d", "-s", "one");
  expect(await tmux.ok("display", "-p", "#{socket_path}")).toBe(socket);
  expect(await tmux.error("nothing")).toBe("unknown command: nothing");
  await tmux.ok("kill-session");
  expect(await tmux.error("ls")).toBe(`no server running on ${socket}`);
  await eventually(() => expect(tmux.home.processes()).toEqual([]));
});

test("with exit-empty off, a server outlasts its sessions until it is killed", async () => {
  await using tmux = createTmux();
  await tmux.ok("start", ";", "set", "-s", "exit-empty", "off");
  await tmux.ok("new", "-d", ";", "kill-session");
  expect(await tmux.ok("ls")).toBe("");
  await tmux.ok("kill-server");
  await eventually(() => expect(tmux.home.processes()).toEqual([]));
});

test("-S comes before -L, and that before TMUX", async () => {
  await using tmux = createTmux();
  await tmux.ok("-Lother", "new", "-d", "-s", "named");
  await tmux.ok("-S", "here", "-L", "other", "new", "-d", "-s", "path");
  const env = { TMUX: `${tmux.home.path}/here,1,0` };
  expect((await tmux.run(["ls", "-F", "#S"], { env })).stdout).toBe("path\n");
  expect((await tmux.run(["-L", "other", "ls", "-F", "#S"], { env })).stdout).toBe("named\n");
});

test("a socket's place is checked, and a file that is there is kept", async () => {
  await using tmux = createTmux();
  expect(await tmux.error("-S", "no/socket", "new", "-d")).toBe("error creating no/socket (No such file or directory)");
  tmux.home.write("notes", "mine");
  expect(await tmux.error("-S", "notes", "new", "-d")).toBe("error creating notes (File exists)");
  expect(tmux.home.read("notes")).toBe("mine");
  const folder = tmux.home.mkdir(join(socketOf(tmux), ".."));
  chmodSync(folder, 0o777);
  expect(await tmux.error("new", "-d")).toBe(`directory ${folder} has unsafe permissions`);
});

test("commands that start at once share one server", async () => {
  await using tmux = createTmux();
  await Promise.all(["a", "b", "c", "d", "e"].map((name) => tmux.ok("new", "-d", "-s", name)));
  expect(await tmux.ok("ls", "-F", "#S")).toBe("a\nb\nc\nd\ne");
  expect(readdirSync(join(socketOf(tmux), ".."))).toEqual(["default"]);
});

test("a name is free as soon as its session or its server has been killed", async () => {
  await using tmux = createTmux();
  for (const killer of ["kill-server", "kill-session", "kill-server"]) {
    await tmux.ok("new", "-d", "-s", "again");
    expect((await tmux.home.run(["ls", "--short"])).stdout).toBe("again\n");
    await tmux.ok(killer);
  }
});

test("girih's name for a session is tmux's, or as near as it can be", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "work", ";", "new", "-d", "-s", "a/b");
  await tmux.ok("-L", "two", "new", "-d", "-s", "work");
  const names = async () => (await tmux.home.run(["ls", "--short"])).stdout.trim().split("\n").sort();
  expect(await names()).toEqual(["a_b", "work", "work@two"]);
  await tmux.ok("rename", "-t", "a/b", "c");
  await eventually(async () => expect(await names()).toEqual(["c", "work", "work@two"]));
});

test("another program's socket is refused, and is sent nothing", async () => {
  await using tmux = createTmux();
  const unix = join(tmux.home.path, "theirs");
  const received: Uint8Array[] = [];
  using _ = Bun.listen({ unix, socket: { data: (_, bytes) => void received.push(bytes) } });
  expect(await tmux.error("-S", unix, "kill-server")).toContain(`${unix} belongs to a real tmux server, and`);
  const inside = await tmux.home.run(["tmux", "new", "-d"], { env: { ...tmux.env, TMUX: `${unix},1,0` } });
  expect(inside).toMatchObject({ status: 1, stderr: expect.stringContaining("in which this terminal runs") });
  expect(received).toEqual([]);
  expect(existsSync(unix)).toBe(true);
});

test("-c runs a command with the default shell", async () => {
  await using tmux = createTmux();
  expect(await tmux.run(["-c", "echo $0; exit 3"])).toMatchObject({ status: 3, stdout: "sh\n" });
});

test("-D stays until the server has gone", async () => {
  await using tmux = createTmux();
  const foreground = tmux.run(["-D"]);
  await eventually(async () => (await tmux.ok("show", "-sv", "exit-empty")) === "off");
  await tmux.ok("kill-server");
  expect(await foreground).toMatchObject({ status: 0, stderr: "" });
});

test("show-messages has the commands and the errors, latest first", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  await tmux.error("detach");
  expect((await tmux.ok("showmsgs")).replace(/^\d\d:\d\d: \S+ /gm, "").split("\n")).toEqual([
    "command: show-messages",
    "message: no current client",
    "command: detach-client",
    "command: new-session -d",
  ]);
});

test("server-access lets nobody in", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  expect(await tmux.ok("server-access", "-l")).toBe("");
  expect(await tmux.error("server-access", "-a", "root")).toBe("root owns the server, can't change access");
  expect(await tmux.error("server-access", "-a", "no-such-user")).toBe("unknown user: no-such-user");
  expect(await tmux.error("server-access", "-a", "nobody")).toContain("lets no other user connect");
});
