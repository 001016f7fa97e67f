// What tmux's commands can do to the sessions that girih has started, and girih's to those made as tmux.

import { expect, test } from "bun:test";
import { crash, eventually, type Session, startSession } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";

async function runningNames({ home }: Pick<Session, "home">) {
  const sessions: { name: string; server_pid: number | null }[] = JSON.parse((await home.run(["ls", "--json"])).stdout);
  return sessions.flatMap(({ name, server_pid }) => (server_pid ? name : [])).sort();
}

/** The session `test` has opted in with `tmux-env`, and `other`, in the same server, has not. */
async function startBoth() {
  const mux = await startSession();
  await mux.home.run(["attach", "-b", "other"]);
  mux.type(`girih tmux-env -- sh -c 'echo "\${TMUX%%,*}" >socket'\r`);
  const socket = await eventually(() => /^(.+)\n$/.exec(mux.home.read("socket"))?.[1] ?? null);
  const tmux = (...words: string[]) => mux.home.run(["tmux", "-S", socket, ...words]);
  return Object.assign(mux, { tmux, socket });
}

test("a session that has not opted in is out of tmux's reach, also after a crash", async () => {
  await using mux = await startBoth();
  const sessions: { server_pid: number }[] = JSON.parse((await mux.home.run(["ls", "--json"])).stdout);
  expect(new Set(sessions.map(({ server_pid }) => server_pid)).size).toBe(1);
  const listed = async () => (await mux.tmux("lsp", "-a", "-F", "#S #D #{session_attached}")).stdout;
  expect(await listed()).toBe("test %0 1\n");
  expect(await mux.tmux("send", "-t", "other:", "x")).toMatchObject({ stderr: "can't find session: other\n" });
  await crash(mux);
  await eventually(async () => expect(await listed()).toBe("test %0 1\n"));

  await mux.action("switch-session", "other");
  await eventually(async () => expect(await listed()).toBe("test %0 0\n"));
  await mux.home.run(["-s", "other", "action", "switch-session", "test"]);
  await eventually(async () => expect(await listed()).toBe("test %0 1\n"));
});

test("the commands that clear a server out spare girih's own sessions, and say so", async () => {
  await using mux = await startBoth();
  const refusal = { status: 1, stderr: "girih's own sessions are only killed by name: test\n" };
  await mux.tmux("new", "-d", "-s", "a", ";", "new", "-d", "-s", "b");
  expect(await mux.tmux("kill-session", "-a", "-t", "a")).toMatchObject(refusal);
  expect(await runningNames(mux)).toEqual(["a", "other", "test"]);
  expect(await mux.tmux("kill-server")).toMatchObject(refusal);
  await mux.tmux("set", "-g", "destroy-unattached", "on", ";", "detach", "-s", "test");
  await mux.screen.exited;
  expect(await runningNames(mux)).toEqual(["other", "test"]);
  expect(await mux.tmux("kill-session", "-t", "test")).toMatchObject({ status: 0 });
  expect(await runningNames(mux)).toEqual(["other"]);
});

test("a tool's buffers do not push out the copies of girih's own sessions", async () => {
  await using mux = await startBoth();
  await mux.tmux(...Array.from({ length: 60 }, (_, count) => ["setb", `${count}`, ";"]).flat());
  expect((await mux.tmux("showb", "-b", "buffer0")).stdout).toBe("0");
});

test("girih kill-session leaves a linked window to its other session, and no session behind", async () => {
  await using tmux = createTmux();
  await tmux.ok(
    "new",
    "-d",
    "-s",
    "a",
    "-n",
    "own",
    ";",
    "neww",
    "-n",
    "lent",
    ";",
    "new",
    "-d",
    "-s",
    "b",
    "-n",
    "bs",
  );
  await tmux.ok("linkw", "-s", "a:lent", "-t", "b:5", ";", "linkw", "-s", "b:bs", "-t", "a:5");
  const pid = await tmux.ok("display", "-p", "-t", "a:lent", "#{pane_pid}");
  expect(await tmux.home.run(["kill-session", "a"])).toMatchObject({ status: 0 });
  expect(await tmux.ok("lsw", "-a", "-F", "#S:#I #W #{pane_dead}")).toBe("b:0 bs 0\nb:5 lent 0");
  expect(await tmux.ok("display", "-p", "-t", "b:lent", "#{pane_pid}")).toBe(pid);

  await tmux.home.run(["attach", "-b", "a"], { env: tmux.env });
  expect(await tmux.ok("lsw", "-t", "a", "-F", "#I #W")).toBe("0 own");
});

test("girih kill-session of a session whose only window is linked ends just that session", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-n", "lent", ";", "new", "-d", "-s", "b", "-n", "bs");
  await tmux.ok("linkw", "-s", "a:", "-t", "b:5");
  expect(await tmux.home.run(["kill-session", "a"])).toMatchObject({ status: 0 });
  expect(await tmux.ok("lsw", "-a", "-F", "#S:#I #W")).toBe("b:0 bs\nb:5 lent");
});

test("after a reboot, each window of linked and grouped sessions comes back once", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-n", "one", ";", "neww", "-n", "two", ";", "new", "-d", "-s", "b", "-n", "bs");
  await tmux.ok("linkw", "-s", "a:two", "-t", "b:5", ";", "new", "-d", "-s", "twin", "-t", "a");
  for (const name of ["a", "b"]) await tmux.home.run(["-s", name, "action", "save-session"]);
  await tmux.home.cutPower();
  for (const name of ["b", "a"]) await tmux.home.run(["attach", "-b", name], { env: tmux.env });
  expect(await tmux.ok("lsw", "-a", "-F", "#S:#I #W #{window_active}")).toBe("a:0 one 0\na:1 two 1\nb:0 bs 1");
});
