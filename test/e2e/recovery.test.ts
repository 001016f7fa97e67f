import { expect, test } from "bun:test";
import { readdirSync, readlinkSync, statSync, truncateSync } from "node:fs";
import { memoryFileMegabytes } from "../../bench/support/memory.ts";
import { system } from "../../src/os/ffi/system.ts";
import {
  crash,
  eventually,
  expectPaneText,
  expectTabs,
  keeperPid,
  needs,
  type Session,
  startHeadless,
  startSession,
} from "../support/index.ts";

function memoryFiles(pid: number): string[] {
  const files = readdirSync(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`);
  return files.filter((file) => readlinkSync(file).startsWith("/memfd:girih"));
}

const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, line) => from + line).join("\n");

test.if(process.platform === "linux")(
  "after a crash the same processes, panes, text and modes are there, and the client types on",
  async () => {
    await using mux = await startSession({ columns: 100 });
    await mux.action("new-pane", "--name", "side", "--purpose", "logs", "--no-focus");
    await mux.action("new-pane", "--floating", "--no-focus", "--", "sh", "-c", "exit 7");
    await mux.action("new-tab", "--name", "second", "--no-focus");
    mux.type("printf '\\033[?2004h\\033]2;kept-%s\\a' title; seq 1500; kept=yes\r");
    await mux.waitFor(/^1500 .*\n\$ /m);
    await eventually(async () => (await mux.panes()).some((pane) => pane.exit_status === 7));
    const stable = async () => (await mux.panes()).map(({ mark, ...pane }) => pane);
    const [before, text] = [await stable(), await mux.action("dump-screen", "--full")];
    expect(text).toContain(numbers(1, 1500));

    await crash(mux);

    await mux.waitFor("The server crashed and was restarted");
    expect(await stable()).toEqual(before);
    expect(await mux.action("dump-screen", "--full")).toBe(text);
    mux.type("echo kept=$kept; cat -v\r");
    await mux.waitFor("kept=yes");
    mux.paste("x");
    await mux.waitFor("^[[200~x^[[201~");
  },
);

test("what was done in tabs that nobody views is there after a crash, as soon as it is acknowledged", async () => {
  await using mux = await startHeadless();
  await mux.action("new-tab");
  await mux.action("new-tab");
  const stable = async () =>
    (await mux.panes()).map(({ id, uid, pid, tab_name, purpose, pane_columns }) => ({
      ...{ id, uid, pid, tab_name, purpose, pane_columns },
    }));
  for (const words of [
    ["set-pane-purpose", "-p", "0", "logs"],
    ["rename-tab", "--tab-id", "1", "build"],
    ["new-pane", "--tab-id", "0"],
    ["close-pane", "-p", "0"],
  ]) {
    await mux.action(...words);
    const before = await stable();
    await crash(mux);
    expect(await stable()).toEqual(before);
  }
});

test("each client comes back to its own tab and mode, and output waits for the new server", async () => {
  await using mux = await startSession();
  const other = await mux.attach({ env: { GIRIH_RELAY: "1" } });
  other.press("Ctrl t", "n", "Ctrl g");
  await other.waitForGone("PANE");
  mux.type("until [ -e go ]; do sleep 0.02; done; echo mean$((1+1)); : > done\r");
  await mux.waitFor("done");
  const [server, keeper] = [await mux.serverPid(), await keeperPid(mux)];
  process.kill(keeper, "SIGSTOP");
  process.kill(server, "SIGKILL");
  mux.home.write("go", "");
  await eventually(() => mux.home.read("done") === "");
  process.kill(keeper, "SIGCONT");

  await mux.waitFor("mean2");
  await other.waitFor("crashed");
  other.type("echo pane-$ZELLIJ_PANE_ID\r");
  await other.waitFor("pane-1");
  expect(other.lines().at(-1)).toMatch(/LOCK\W*$/);
});

test("scripts go on acting for the client that typed last, even if another is the last to come back", async () => {
  await using mux = await startSession();
  const other = await mux.attach();
  await mux.action("new-tab");
  const activeTab = async () => JSON.parse(await mux.action("list-tabs", "--json")).find((tab) => tab.active).tab_id;
  // Once the panes are quiet, nothing but the change of leader calls for a checkpoint.
  await eventually(async () => (await mux.panes()).every((pane) => pane.is_plugin || pane.state === "idle"));
  expect(await activeTab()).toBe(1);
  mux.type("cedar");
  await mux.waitFor("cedar");
  expect(await activeTab()).toBe(0);

  process.kill(other.pid, "SIGSTOP");
  try {
    await crash(mux);
    await mux.waitFor("crashed");
  } finally {
    process.kill(other.pid, "SIGCONT");
  }
  await other.waitFor("crashed");

  expect(await activeTab()).toBe(0);
});

test.each([
  ["nobody", startHeadless],
  ["someone", startSession],
])("with %s attached, the marked panes are kept through a crash, and marking goes on", async (who, start) => {
  await using mux = await start();
  await mux.action("new-pane");
  await mux.action("toggle-group-marking");

  await crash(mux);
  if (who === "someone") await mux.waitFor("crashed");
  await mux.action("focus-next-pane");

  const terminals = (await mux.panes()).filter((pane) => !pane.is_plugin);
  expect(terminals.map((pane) => Object.values(pane.index_in_pane_group))).toEqual([[1], [0]]);
});

test("a command that outlives its server keeps its exit status, through an upgrade and a second crash too", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--", "sh", "-c", "read line; exit 3");
  await mux.action("new-tab");
  await crash(mux);
  expect((await mux.home.run(["upgrade-session", "test"])).status).toBe(0);
  await crash(mux);
  await mux.action("write-chars", "-p", "1", "\r");
  await eventually(async () => expect((await mux.panes())[1]).toMatchObject({ exited: true, exit_status: 3 }));
  await mux.action("write-chars", "-p", "2", "exit\r");
  await expectTabs(mux, ["Tab #1 *"]);
});

test("a command that ends while there is no server keeps its exit status", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--", "sh", "-c", "until [ -e go ]; do sleep 0.02; done; exit 7");
  const [server, keeper, { pid }] = [await mux.serverPid(), await keeperPid(mux), (await mux.panes())[1]];
  process.kill(keeper, "SIGSTOP");
  process.kill(server, "SIGKILL");
  mux.home.write("go", "");
  await eventually(() => !system.isRunning(pid));
  process.kill(keeper, "SIGCONT");

  await eventually(async () => expect((await mux.panes())[1]).toMatchObject({ exited: true, exit_status: 7 }));
});

test("a crash in a flood keeps the whole history, and the pane says where output was lost", async () => {
  await using mux = await startHeadless({ config: "scroll_buffer_size 5000000" });
  const script = "until [ -e go ]; do sleep 0.02; done; seq 2000000; echo end; exec cat";
  await mux.action("new-pane", "--", "sh", "-c", script);
  const server = await mux.serverPid();
  mux.home.write("go", "");
  await mux.run(["wait", "--pane-id", "1", "--text", "0000"]);
  process.kill(server, "SIGKILL");
  await eventually(async () => (await mux.serverPid()) !== server);
  await mux.run(["wait", "--pane-id", "1", "--text", "end"]);

  const lines = (await mux.action("dump-screen", "-p", "1", "--full")).trimEnd().split("\n").slice(0, -1);
  const notice = lines.indexOf("[girih: lost in a crash: some output]");
  // The line on each side of the loss may be a part of one.
  const [before, after] = notice < 0 ? [lines, []] : [lines.slice(0, notice - 1), lines.slice(notice + 2)];
  expect(before.join("\n") === numbers(1, notice < 0 ? 2e6 : before.length)).toBe(true);
  expect(after.join("\n") === numbers(2e6 - after.length + 1, 2e6)).toBe(true);
  expect(2e6 - before.length - after.length).toBeLessThan(10_000);
});

test("a resize and a clearing are kept as soon as they are acknowledged", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--", "sh", "-c", "seq -s ' ' 3000; echo end; exec cat");
  await expectPaneText(mux, "1", "end");
  for (const words of [["resize", "increase", "left"], ["toggle-fullscreen"], ["clear"]]) {
    await mux.action(...words);
    const before = await mux.action("dump-screen", "--full");
    await crash(mux);
    expect(await mux.action("dump-screen", "--full")).toBe(before);
  }
});

test.if(process.platform === "linux")(
  "the checkpoint of flooded panes stays near the size of their history",
  async () => {
    await using mux = await startHeadless({ config: "scroll_buffer_size 2000" });
    const cell = (index: number) => `\x1b[38;2;${index % 256};${index % 251};9mx`;
    mux.home.write("colours", `${Array.from({ length: 70 }, (_, index) => cell(index)).join("")}\n`.repeat(2000));
    const script = "for round in $(seq 15); do cat colours; done; echo end; exec cat";
    for (let pane = 1; pane <= 4; pane++) await mux.action("new-tab", "--", "sh", "-c", script);
    const server = await mux.serverPid();
    let most = 0;
    await eventually(async () => {
      most = Math.max(most, memoryFileMegabytes([server]));
      // A dump shares the history, whose memory must still come back.
      const texts = await Promise.all(["1", "2", "3", "4"].map((id) => mux.action("dump-screen", "-p", id, "--full")));
      return texts.every((text) => text.includes("end"));
    }, 50_000);

    expect(most).toBeLessThan(32);
    for (const id of ["1", "2", "3", "4"]) await mux.action("close-pane", "-p", id);
    await eventually(() => expect(memoryFileMegabytes([server])).toBeLessThan(12));
  },
);

test("a server that has stopped turning is replaced, and its client types on", async () => {
  await using mux = await startSession({ columns: 100 });
  const [server, [{ pid }]] = [await mux.serverPid(), await mux.panes()];
  process.kill(server, "SIGSTOP");

  await eventually(() => !system.isRunning(server), 30_000);

  await mux.waitFor("The server stopped responding and was restarted");
  mux.type("echo $$-alive\r");
  await mux.waitFor(`${pid}-alive`);
});

test.if(process.platform === "linux").each([
  ["a crash", crash],
  ["an upgrade", (mux: Session) => mux.home.run(["upgrade-session", "test"])],
])("with a damaged checkpoint, every program is there after %s", async (event, bringAbout) => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--name", "side");
  await mux.action("close-pane", "-p", "0");
  await mux.action("new-pane");
  await eventually(async () => (await mux.panes()).every((pane) => pane.state === "idle"));
  const identities = async () => (await mux.panes()).map(({ id, uid, pid }) => ({ id, uid, pid }));
  const before = await identities();
  const journal = memoryFiles(await mux.serverPid()).filter((file) => statSync(file).size < 2 ** 24);
  for (const file of journal) truncateSync(file, 0);

  await bringAbout(mux);

  expect(await identities()).toEqual(before);
  // An upgrade has the session in memory, and needs nothing of the old checkpoint.
  await expectTabs(mux, event === "a crash" ? ["Tab #1 *", "Tab #2"] : ["Tab #1 *"]);
  await mux.action("write-chars", "-p", "2", "echo $$-alive\r");
  await expectPaneText(mux, "2", `${before[1].pid}-alive`);
});

test.if(needs("vim"))("a full-screen program is made to redraw", async () => {
  await using mux = await startSession({ files: { "note.txt": "cedar\n" } });
  mux.type("vim -u NONE -n note.txt\r");
  await mux.waitFor("cedar");
  mux.type("Ajuniper");
  await mux.waitFor("cedarjuniper");
  await crash(mux);
  await mux.waitFor("crashed");
  await mux.waitFor("cedarjuniper");
});

test("a dead keeper is replaced, and killing the session then leaves no process", async () => {
  await using mux = await startSession();
  const [{ pid }] = await mux.panes();
  for (let round = 0; round < 2; round++) {
    const keeper = await keeperPid(mux);
    process.kill(keeper, "SIGKILL");
    await eventually(async () => (await keeperPid(mux)) !== keeper);
    await mux.action("query-tab-names");
    await crash(mux);
  }
  expect((await mux.panes())[0].pid).toBe(pid);
  // A file worker that a crashed server had only just started is no part of the session, and leaves by itself.
  await eventually(() => !mux.home.processes().some(({ command }) => command.endsWith("--file-worker")));
  expect((await mux.home.run(["kill-session", "test"])).status).toBe(0);
  expect(mux.home.processes().filter((each) => each.pid !== mux.screen.pid)).toEqual([]);
  expect(await mux.screen.exited).toBe(0);
});

test("servers that keep failing are tried without plugins, and then again and again", async () => {
  await using mux = await startHeadless();
  const [{ pid }] = await mux.panes();
  await crash(mux);
  for (let failures = 0; failures < 3; failures++) await crash(mux, "SIGVTALRM");
  expect(await mux.action("dump-screen", "-p", "plugin_0")).toContain("Plugins are off");
  for (let failures = 3; failures < 6; failures++) await crash(mux, "SIGVTALRM");
  process.kill(await mux.serverPid(), "SIGVTALRM");

  await eventually(async () => expect((await mux.run(["action", "list-panes"])).stderr).toContain("keeps failing"));
  expect((await mux.home.run(["list-sessions", "--short"])).stdout).toBe("test\n");

  await eventually(async () => (await mux.run(["action", "list-panes"])).status === 0);
  (await mux.attach()).type("echo $$-alive\r");
  await expectPaneText(mux, "0", `${pid}-alive`);
});
