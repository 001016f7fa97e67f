import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { type AttachedSession, createHome, eventually, type Home, startSession } from "../support/index.ts";
import { needsRelease } from "../support/needs.ts";
import { buildRelease } from "../support/release.ts";
import { startInOtherServer } from "../support/servers.ts";

const SIZE = { columns: 160, rows: 44, allowLoggedErrors: true };

async function serverPids(home: Home): Promise<Record<string, number>> {
  const sessions: { name: string; server_pid: number }[] = JSON.parse((await home.run(["ls", "--json"])).stdout);
  return Object.fromEntries(sessions.map(({ name, server_pid }) => [name, server_pid]));
}

async function openManager(mux: AttachedSession): Promise<void> {
  await mux.action("launch-or-focus-plugin", "--floating", "session-manager");
  await mux.waitFor(/test +current/);
}

const STARTS: [string, (home: Home, name: string) => Promise<unknown>][] = [
  ["the same server", (home, name) => home.run(["attach", "-b", name])],
  ["another server", startInOtherServer],
];
if (needsRelease())
  STARTS.push([
    "a server of the release",
    async (home, name) => home.run(["attach", "-b", name], { program: await buildRelease() }),
  ]);

describe.each(STARTS)("a session of %s", (_, start) => {
  test("is seen to start, change, be renamed, exit and be deleted", async () => {
    await using mux = await startSession(SIZE);
    await openManager(mux);

    await start(mux.home, "cedar");
    await mux.waitFor(/cedar +1 tab/);
    await mux.home.run(["-s", "cedar", "action", "new-tab"]);
    await mux.waitFor(/cedar +2 tabs/);
    await mux.home.run(["-s", "cedar", "action", "rename-session", "willow"]);
    await mux.waitFor(/willow +2 tabs/);
    await eventually(() => !mux.text().includes("cedar"));
    await mux.home.run(["kill-session", "willow"]);
    await mux.waitFor(/willow +exited/);
    await mux.home.run(["delete-session", "willow"]);
    await eventually(() => !mux.text().includes("willow"));
  });

  test("is listed once, is covered by --all-sessions, and is upgraded by --all", async () => {
    await using home = createHome();
    await home.run(["attach", "-b", "first"]);
    await start(home, "cedar");

    expect((await home.run(["ls", "--short"])).stdout).toBe("first\ncedar\n");
    await home.run(["-s", "cedar", "action", "set-pane-state", "blocked", "-p", "0"]);
    expect((await home.run(["wait", "--all-sessions", "--state", "blocked"])).stdout).toStartWith("cedar\t");
    const upgraded = await home.run(["upgrade-session", "--all"]);
    expect([upgraded.status, upgraded.stdout.match(/"\w+"/g)]).toEqual([0, ['"first"', '"cedar"']]);
  });
});

test("another server is followed through a crash", async () => {
  await using mux = await startSession(SIZE);
  await startInOtherServer(mux.home, "cedar");
  await openManager(mux);
  await mux.waitFor(/cedar +1 tab/);
  const { cedar } = await serverPids(mux.home);

  process.kill(cedar!, "SIGKILL");
  await eventually(async () => (await serverPids(mux.home)).cedar !== cedar);
  await mux.home.run(["-s", "cedar", "action", "new-tab"]);

  await mux.waitFor(/cedar +2 tabs/);
});

test.skipIf(process.platform !== "linux")("another server is let go of once nobody follows it", async () => {
  await using mux = await startSession(SIZE);
  await startInOtherServer(mux.home, "cedar");
  const { cedar } = await serverPids(mux.home);
  const countSockets = (): number => readdirSync(`/proc/${cedar}/fd`).length;
  await openManager(mux);
  await mux.waitFor(/cedar +1 tab/);
  const whileFollowed = countSockets();

  mux.press("Esc");

  await eventually(() => countSockets() < whileFollowed);
});

test("upgrade-session names every session that its server has carried over", async () => {
  await using home = createHome();
  for (const name of ["one", "two"]) await home.run(["attach", "-b", name]);
  await startInOtherServer(home, "apart");

  expect((await home.run(["upgrade-session", "two"])).stdout.match(/"\w+"/g)).toEqual(['"one"', '"two"']);
});
