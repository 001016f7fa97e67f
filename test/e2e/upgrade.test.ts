import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, readlinkSync, rmSync } from "node:fs";
import { connect } from "../server/peer.ts";
import {
  crash,
  EXECUTABLE,
  eventually,
  expectPaneText,
  keeperPid,
  needs,
  type Session,
  startHeadless,
  startSession,
} from "../support/index.ts";

function install(session: Session, name: string): string {
  const path = `${session.home.mkdir(name)}/girih`;
  copyFileSync(EXECUTABLE, path);
  return path;
}

test.if(needs("vim"))(
  "an upgrade in the middle of a flood, with vim open, loses and repeats no line",
  async () => {
    const LINES = 5_000_000;
    await using mux = await startSession({
      config: `scroll_buffer_size ${LINES + 100}`,
      files: { "note.txt": "cedar\n" },
    });
    mux.type("vim -u NONE -n note.txt\r");
    await mux.waitFor("cedar");
    mux.type("Ajuni");
    // The second half waits for nothing but is slow, so that the flood is sure to be under way.
    await mux.action(
      "new-tab",
      "--no-focus",
      "--",
      "sh",
      "-c",
      `seq 1 ${LINES} | { head -c 1000000; until [ -e go ]; do head -c 20000; sleep 0.01; done; cat; }; exit 9`,
    );
    await expectPaneText(mux, "1", /\d{6}/);

    const upgraded = await mux.home.run(["upgrade-session", "test"], { program: install(mux, "new") });
    expect(upgraded).toMatchObject({ status: 0, stderr: "" });
    expect((await mux.panes())[1].exited).toBe(false);
    mux.home.write("go", "");

    await mux.waitFor("now runs on");
    mux.type("per");
    await mux.waitFor("cedarjuniper");
    await eventually(async () => expect((await mux.panes())[1].exit_status).toBe(9), 120_000);
    const lines = (await mux.action("dump-screen", "--full", "-p", "1")).trimEnd().split("\n");
    expect([lines.length, lines.findIndex((line, index) => line !== `${index + 1}`)]).toEqual([LINES, -1]);
  },
  240_000,
);

test.if(process.platform === "linux")(
  "a half-received sequence and unread input carry over, and the old executable is let go",
  async () => {
    await using mux = await startHeadless();
    const script =
      "stty raw -echo; printf 'ready\\033]2;ha'; until [ -e go ]; do sleep 0.02; done; printf 'lf\\a'; head -c 100000 | wc -c";
    await mux.action("new-pane", "--", "sh", "-c", script);
    await expectPaneText(mux, "1", "ready");
    await mux.action("write-chars", "x".repeat(100_000));
    const [newer, keeper] = [install(mux, "new"), await keeperPid(mux)];

    expect((await mux.home.run(["upgrade-session", "--all"], { program: newer })).status).toBe(0);
    mux.home.write("go", "");

    await expectPaneText(mux, "1", "100000");
    expect((await mux.panes())[1].title).toBe("half");
    await eventually(() => readlinkSync(`/proc/${keeper}/exe`) === newer);
    for (const pid of [await mux.serverPid(), await keeperPid(mux)])
      expect(readlinkSync(`/proc/${pid}/exe`)).toBe(newer);
    // A session recovers even when its executable is no longer on the disk.
    rmSync(newer);
    await crash(mux);
    expect(await mux.panes()).toHaveLength(2);
  },
);

test("input that one upgrade carried over is not typed again by the next", async () => {
  await using mux = await startHeadless();
  const script = "stty raw -echo; echo ready; until [ -e go ]; do sleep 0.02; done; head -c 100000 | wc -c; head -c 4";
  await mux.action("new-pane", "--", "sh", "-c", script);
  await expectPaneText(mux, "1", "ready");
  await mux.action("write-chars", "x".repeat(100_000));
  expect((await mux.home.run(["upgrade-session", "test"])).status).toBe(0);
  mux.home.write("go", "");
  await expectPaneText(mux, "1", "100000");

  expect((await mux.home.run(["upgrade-session", "test"])).status).toBe(0);
  await mux.action("write-chars", "next");

  await expectPaneText(mux, "1", "next");
});

test.each([
  ["is not there", undefined, /could not take.*(no such file|ENOENT)/is],
  ["fails at once", "echo 'libfoo is missing' >&2; exit 1", /could not take.*libfoo is missing/],
  ["is not girih", "exit 0", /could not take.*took nothing over/],
])("an executable that %s leaves the session as it was", async (_, script, reason) => {
  await using mux = await startSession();
  const executable = `${mux.home.path}/new`;
  if (script) chmodSync(mux.home.write("new", `#!/bin/sh\n${script}\n`), 0o755);
  const before = await mux.serverPid();
  using peer = await connect(mux);

  peer.send({ type: "upgrade", id: 1, executable });

  expect((await peer.next("reply")).error).toMatchObject({ code: "failed", message: expect.stringMatching(reason) });
  expect(await mux.serverPid()).toBe(before);
  mux.type("echo $((6*7))\r");
  await mux.waitFor("42");
});

test("an executable that dies only once it has the session is replaced by the old one, with all the history", async () => {
  await using mux = await startSession();
  mux.type("seq 5000; kept=yes\r");
  await mux.waitFor("5000\n");
  const tried = `${mux.home.path}/tried`;
  const executable = mux.home.write("new", `#!/bin/sh\n[ -e ${tried} ] && exit 1\n: > ${tried}; printf ready\n`);
  chmodSync(executable, 0o755);
  using peer = await connect(mux);

  peer.send({ type: "upgrade", id: 1, executable });

  await mux.waitFor("restarted");
  mux.type("echo $kept-$?\r");
  await mux.waitFor("yes-0");
  expect(await mux.action("dump-screen", "--full")).toContain("\n1\n2\n3\n");
});

test("a client of another version attaches, and is told once how to upgrade", async () => {
  await using mux = await startHeadless();
  using peer = await connect(mux);
  let drawn = "";
  peer.socket.on("data", (bytes) => {
    drawn += bytes;
  });
  peer.send({
    type: "attach",
    protocol: 9,
    version: "9.0.0",
    window: { columns: 160, rows: 9 },
    env: {},
    novelty: true,
  });
  await peer.next("attached");
  await eventually(() => expect(drawn).toContain("upgrade-session"));
});
