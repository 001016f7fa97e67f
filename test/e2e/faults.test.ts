import { expect, test } from "bun:test";
import { cpSync, lstatSync } from "node:fs";
import fc from "fast-check";
import { type AttachedSession, createHome, eventually, startSession } from "../support/index.ts";

/** CI runs the short form. The long one is `GIRIH_TEST_KILLS=100`. */
const KILLS = Number(process.env.GIRIH_TEST_KILLS ?? 8);
const MOST_PANES = 6;
const PRINTER = ["sh", "-c", "while :; do seq 300; sleep 0.01; done"];

/** What the session has acknowledged: the panes that must be there, with their names, and those that must not. */
type Promised = { open: Map<string, string | undefined>; closed: Set<string> };

async function act(mux: AttachedSession, { open, closed }: Promised, dice: number): Promise<void> {
  const run = async (...args: string[]) => {
    const { status, stdout } = await mux.run(["action", ...args]);
    return status === 0 ? stdout.trim() : undefined;
  };
  const id = [...open.keys()][dice % Math.max(1, open.size)];
  const kind = Math.floor(dice / 100) % 6;
  if (!id || (kind <= 1 && open.size < MOST_PANES)) {
    const opened = await run(
      "new-pane",
      "--no-focus",
      "--name",
      `n${dice}`,
      ...(kind === 0 ? ["--floating"] : []),
      "--",
      ...PRINTER,
    );
    if (opened) open.set(opened, `n${dice}`);
  } else if (kind <= 2) {
    // An action that was not acknowledged may have happened or not.
    open.delete(id);
    if ((await run("close-pane", "-p", id)) !== undefined) closed.add(id);
  } else if (kind === 3) {
    open.set(id, undefined);
    if ((await run("rename-pane", "-p", id, `r${dice}`)) !== undefined) open.set(id, `r${dice}`);
  } else if (kind === 4) {
    mux.resize(140 + (dice % 20), 44 + (dice % 7));
    await run("resize", "-p", id, "increase", "left");
  } else {
    await run("save-session");
  }
}

async function expectSaveToLoad(mux: AttachedSession): Promise<void> {
  await using other = createHome();
  const isPlain = (path: string) => !lstatSync(path).isSocket() && !lstatSync(path).isSymbolicLink();
  await eventually(() =>
    cpSync(mux.home.env.XDG_STATE_HOME!, other.env.XDG_STATE_HOME!, { recursive: true, filter: isPlain }),
  );
  expect((await other.run(["list-sessions", "--no-formatting"])).stdout).toContain("EXITED");
  expect(await other.run(["attach", "-b", "test"])).toMatchObject({ status: 0, stderr: "" });
  // A program that was started just before a kill, and that no checkpoint names, comes back in a tab of its own.
  expect((await other.run(["action", "query-tab-names"])).stdout).toMatch(/^home\n(Tab #\d+\n)*$/);
}

test(
  `killed at ${KILLS} random moments, the server loses no process, no acknowledged action and no save`,
  async () => {
    await using mux = await startSession({ columns: 150, rows: 48 });
    await mux.action("rename-tab", "home");
    await mux.action("save-session");
    const dice = fc.sample(fc.noBias(fc.nat(1e6)), { seed: 4, numRuns: KILLS * 200 }).values();
    const roll = () => dice.next().value ?? 0;
    const promised: Promised = { open: new Map(), closed: new Set() };
    const pids = new Map<string, unknown>();

    for (let round = 0; round < KILLS; round++) {
      const server = await mux.serverPid();
      let killed = false;
      const acting = (async () => {
        while (!killed) await act(mux, promised, roll());
      })();
      await Bun.sleep(roll() % 250);
      process.kill(server, "SIGKILL");
      killed = true;
      await acting;

      const panes = new Map((await eventually(() => mux.panes())).map((pane) => [`terminal_${pane.id}`, pane]));
      for (const [id, name] of promised.open)
        expect(panes.get(id)).toMatchObject({ exited: false, ...(name && { title: name }) });
      for (const id of promised.closed) expect(panes.has(id)).toBe(false);
      for (const [id, { pid, exited }] of panes) {
        if (!promised.open.has(id) && id !== "terminal_0") await mux.action("close-pane", "-p", id);
        else
          expect([id, pids.getOrInsert(id, pid), exited, process.kill(pid as number, 0)]).toEqual([
            id,
            pid,
            false,
            true,
          ]);
      }
      await eventually(async () => (await mux.action("list-clients")).includes("terminal_0"));
      mux.type(`echo round-$((${round}+1000))\r`);
      await eventually(async () =>
        expect(await mux.action("dump-screen", "--full", "-p", "0")).toContain(`round-${round + 1000}`),
      );
      await expectSaveToLoad(mux);
    }
    expect(promised.closed.size + promised.open.size).toBeGreaterThan(0);
  },
  KILLS * 10_000,
);

test(
  `killed at ${KILLS} random moments while panes move between sessions, the server loses and doubles none`,
  async () => {
    await using home = createHome();
    const names = ["a", "b", "c"];
    const dice = fc.sample(fc.noBias(fc.nat(1e6)), { seed: 14, numRuns: KILLS * 400 }).values();
    const roll = (sides: number) => (dice.next().value ?? 0) % sides;
    const json = async (...args: string[]) => JSON.parse((await home.run([...args, "--json"])).stdout);
    const census = async () => (await json("action", "list-panes", "--all-sessions")).filter((pane) => !pane.is_plugin);
    /** By uid. */
    const pids = new Map<string, number>();

    for (let round = 0; round < KILLS; round++) {
      // A session ends when its last pane leaves.
      for (const name of names) await home.run(["attach", "-b", name]);
      if (round < MOST_PANES) await home.run(["-s", names[roll(3)], "action", "new-tab", "--", ...PRINTER]);
      const panes = await census();
      for (const { uid, pid } of panes) pids.getOrInsert(uid, pid);
      const [{ server_pid }] = await json("list-sessions", "--live");
      /** The session to which each pane's last move was acknowledged, unless a later move may have happened. */
      const promised = new Map<string, string>();
      let killed = false;
      const moving = (async () => {
        while (!killed) {
          const pane = panes[roll(panes.length)];
          const to = names.filter((name) => name !== pane.session)[roll(2)];
          const how = roll(2)
            ? ["move-tab-to-session", to, "-t", `${pane.tab_id}`]
            : ["move-pane-to-session", to, "-p", `${pane.id}`];
          const { status, stdout } = await home.run(["-s", pane.session, "action", ...how, "--json"]);
          if (status !== 0) for (const each of panes) if (each.session === pane.session) promised.delete(each.uid);
          const moved = status === 0 ? JSON.parse(stdout) : { panes: [] };
          for (const { uid, pane_id } of moved.panes.filter((each) => pids.has(each.uid))) {
            const now = { session: to, tab_id: moved.tab_id, id: pane_id.replace("terminal_", "") };
            Object.assign(
              panes.find((each) => each.uid === uid),
              now,
            );
            promised.set(uid, to);
          }
        }
      })();
      await Bun.sleep(roll(150));
      process.kill(server_pid, "SIGKILL");
      killed = true;
      await moving;

      const after = await eventually(census);
      expect(after.map(({ uid, pid }) => [uid, pid]).sort()).toEqual([...pids].sort());
      for (const { uid, pid, exited, session } of after)
        expect([exited, process.kill(pid, 0), session]).toEqual([false, true, promised.get(uid) ?? session]);
    }
  },
  KILLS * 10_000,
);
