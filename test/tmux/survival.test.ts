import { expect, test } from "bun:test";
import { system } from "../../src/os/ffi/system.ts";
import { Journal } from "../../src/os/ipc/journal.ts";
import { checkRecords } from "../../src/server/tmux/records.ts";
import { readRecord } from "../../src/tmux/survival/checkpoint.ts";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

const PLACES =
  "#S:#I #W #{window_active}#{window_last_flag} #P #{pane_active} #{pane_width}x#{pane_height} #{@w} #{@p} #{@s}";

async function serverPid(tmux: Tmux) {
  return Number(await tmux.ok("display", "-p", "#{pid}"));
}

async function crash(tmux: Tmux) {
  const pid = await serverPid(tmux);
  process.kill(pid, "SIGKILL");
  await eventually(async () => (await serverPid(tmux)) !== pid);
}

async function upgrade(tmux: Tmux) {
  expect(await tmux.home.run(["upgrade-session", "work"])).toMatchObject({ status: 0, stderr: "" });
}

async function startWork(tmux: Tmux) {
  await tmux.ok("new", "-d", "-s", "work", "-n", "first", "-x", "100", "-y", "30", "-e", "MINE=1");
  await tmux.ok("neww", "-t", ":7", "-n", "seventh", ";", "set", "-w", "@w", "window", ";", "set", "@s", "session");
  await tmux.ok("splitw", "-hb", "-l", "23", ";", "set", "-p", "@p", "pane", ";", "splitw", "-d", "-l", "4");
}

async function girihSessions(tmux: Tmux) {
  return (await tmux.home.run(["ls", "--short"])).stdout.split("\n").filter(Boolean).sort();
}

function expectSaved(tmux: Tmux, name: string) {
  return tmux.home.run(["-s", name, "action", "save-session"]).then(({ status }) => expect(status).toBe(0));
}

test.each([
  ["a crash", crash],
  ["an upgrade", upgrade],
])("everything is as it was after %s", async (_, replace) => {
  await using tmux = createTmux();
  await startWork(tmux);
  await tmux.ok("new", "-d", "-s", "twin", "-t", "work", ";", "set", "-g", "@g", "global", ";", "wait", "-S", "early");
  const screen = tmux.open(["attach", "-t", "twin", "-f", "no-detach-on-destroy"]);
  await screen.waitFor(/^[$#]/m);
  const describe = () =>
    tmux.ok(
      ...["lsp", "-a", "-F", `${PLACES} #{session_id}#{window_id}#D #{pane_pid} #{window_layout} #{@g} #{MINE}`],
      ...[";", "lsc", "-F", "#{client_name} #{client_session} #{client_flags} #{client_height}"],
    );
  const before = await describe();
  await replace(tmux);
  await eventually(async () => expect(await describe()).toBe(before));
  await tmux.ok("wait", "early");
  expect(await tmux.ok("neww", "-P", "-F", "#{window_id} #D")).toBe("@3 %5");
  screen.type("echo $((6 * 7))\r");
  await screen.waitFor("42");
  await tmux.ok("detach");
  await screen.waitFor("[detached (from session twin)]");
});

test("a command that is cut short by a crash fails, but wait-for goes on waiting", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  const [running, waiting] = [tmux.run(["run", "sleep 100"]), tmux.run(["wait-for", "done"])];
  await eventually(async () => expect((await tmux.ok("showmsgs")).match(/run-shell|wait-for/g)).toHaveLength(2));
  await crash(tmux);
  expect(await running).toMatchObject({ status: 1, stderr: "server exited unexpectedly\n" });
  expect(Bun.peek.status(waiting)).toBe("pending");
  await tmux.ok("wait-for", "-S", "done");
  expect(await waiting).toMatchObject({ status: 0 });
});

test("a session is resurrected as tmux, and a new one of its name leaves its save alone", async () => {
  await using tmux = createTmux();
  await startWork(tmux);
  const describe = (name: string) => tmux.ok("lsp", "-s", "-t", name, "-F", `${PLACES.slice(2)} #{MINE}`);
  const before = await describe("work");
  await expectSaved(tmux, "work");
  await tmux.home.cutPower();

  await tmux.ok("new", "-d", "-s", "work");
  await expectSaved(tmux, "work-2");
  await tmux.ok("kill-server");
  expect(await tmux.home.run(["attach", "-b", "work"], { env: tmux.env })).toMatchObject({ status: 0, stderr: "" });
  expect(await describe("work")).toBe(before);
  expect(await girihSessions(tmux)).toEqual(["work"]);
});

test("a server that is told to end by a signal saves what tmux knows", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "work", ";", "movew", "-t", ":5", ";", "set", "@s", "kept");
  process.kill(await serverPid(tmux), "SIGTERM");
  await eventually(() => expect(tmux.home.processes()).toEqual([]));
  await tmux.home.run(["attach", "-b", "work"], { env: tmux.env });
  expect(await tmux.ok("display", "-p", "#S:#I #{@s}")).toBe("work:5 kept");
});

test("a session that is killed, or whose last pane exits, leaves no save", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "killed", ";", "neww", ";", "new", "-d", "-s", "last", ";", "neww");
  await tmux.ok("new", "-d", "-s", "ends", `${tmux.executable} wait go; exit 1`);
  for (const name of ["killed", "last", "ends"]) await expectSaved(tmux, name);
  await tmux.ok("kill-session", "-t", "killed", ";", "wait", "-S", "go");
  await eventually(async () => expect(await girihSessions(tmux)).toEqual(["last"]));
  await tmux.ok("kill-server");
  expect(await girihSessions(tmux)).toEqual([]);
});

test("a resurrected command waits for Enter, under tmux's keys", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "work", "echo ran >>runs; cat");
  await expectSaved(tmux, "work");
  await tmux.home.cutPower();
  const screen = tmux.home.open(["attach", "work"], { env: tmux.env });
  await screen.waitFor("[work] 0:");
  expect(tmux.home.read("runs")).toBe("ran\n");
  screen.press("Enter");
  await eventually(() => tmux.home.read("runs") === "ran\nran\n");
  screen.press("Ctrl b", "d");
  expect(await screen.exited).toBe(0);
});

test("a locked client is still attached after a crash", async () => {
  await using tmux = createTmux();
  const screen = tmux.open(["new", "echo secret; cat"]);
  await screen.waitFor("secret");
  await tmux.ok("set", "-g", "lock-command", "echo locked; read line", ";", "lock");
  await screen.waitFor("locked");
  await crash(tmux);
  screen.type("\r");
  await screen.waitFor("secret");
});

test("a checkpoint of format 1 is read whole, and one with an unknown field stops an upgrade", async () => {
  const stored = Bun.gunzipSync(await Bun.file(`${import.meta.dir}/fixtures/checkpoint-1.json.gz`).bytes());
  const { start, model } = JSON.parse(Buffer.from(stored).toString());
  expect(readRecord(JSON.stringify(model), () => {})).toMatchObject(model);
  const journal = new Journal([system.createMemoryFile(), system.createMemoryFile()]);
  journal.put("tmux-start", Buffer.from(JSON.stringify(start)));
  journal.put("tmux-model", Buffer.from(JSON.stringify(model)));
  checkRecords(journal);
  journal.put("tmux-model", Buffer.from(JSON.stringify({ ...model, newer: 1 })));
  expect(() => checkRecords(journal)).toThrow("It would lose part of tmux's state: tmux.newer is not a known field.");
});

test("a save of format 1 is resurrected beside a program that has its socket", async () => {
  await using tmux = createTmux();
  const save = await Bun.file(`${import.meta.dir}/fixtures/save-1.kdl`).text();
  tmux.home.write(".local/state/girih/sessions/work/session-layout.kdl", save);
  const unix = `${tmux.home.mkdir(`t/tmux-${process.getuid?.()}`)}/default`;
  using _ = Bun.listen({ unix, socket: { data() {} } });
  expect(await tmux.home.run(["attach", "-b", "work"], { env: tmux.env })).toMatchObject({ status: 0, stderr: "" });
  expect((await tmux.ok("-L", "default-girih", "lsp", "-a", "-F", PLACES)).split("\n")).toEqual([
    "work:0 first 01 0 1 100x30   session",
    "work:7 seventh 10 0 1 23x25 window pane session",
    "work:7 seventh 10 1 0 23x4 window  session",
    "work:7 seventh 10 2 0 76x30 window  session",
  ]);
});

test("a pane that opened behind a zoomed one has the window's size after a crash too", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat", ";", "splitw", "-dZ", "cat");
  await crash(tmux);
  expect(await tmux.ok("lsp", "-F", "#{pane_height}")).toBe("24\n24");
});
