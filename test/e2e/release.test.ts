// What the released build runs and stores must open whole in this one.

import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync, readlinkSync, truncateSync } from "node:fs";
import { crash, createHome, eventually, expectPaneText, startHeadless } from "../support/index.ts";
import { needsRelease } from "../support/needs.ts";
import { buildRelease } from "../support/release.ts";
import { Session } from "../support/session.ts";
import { startWeb } from "../support/web.ts";

describe.if(needsRelease())("from the release", () => {
  let program: string;
  beforeAll(async () => {
    program = await buildRelease();
  }, 300_000);

  /** A session of the release with a client, two tabs, history, a named pane and a command that waits for a line. */
  async function startReleased() {
    const mux = new Session(createHome());
    const old = async (...words: string[]) => {
      const result = await mux.home.run(words, { program });
      expect(result).toMatchObject({ status: 0, stderr: "" });
      return result.stdout;
    };
    const client = mux.home.open(["--session", "test"], { program, columns: 100 });
    await client.waitForPrompt();
    client.type("kept=yes; seq 9000\r");
    await client.waitFor("9000\n");
    const act = (...words: string[]) => old("-s", "test", "action", ...words);
    await act("new-pane", "--no-focus", "--name", "side", "--purpose", "logs", "--", "sh", "-c", "read line; exit 7");
    await act("new-tab", "--no-focus", "--name", "second");
    await eventually(async () => (await act("dump-screen", "-p", "2")).includes("$"));
    return Object.assign(mux, { client, old, act });
  }

  const LAYOUT_KEYS = ["id", "title", "purpose", "tab_name", "pane_x", "pane_columns", "terminal_command"];
  const pick = (panes: Record<string, unknown>[], keys: string[]) => panes.map((pane) => keys.map((key) => pane[key]));

  test("a live session is upgraded with its client, and then survives a crash", async () => {
    await using mux = await startReleased();
    const keys = [...LAYOUT_KEYS, "uid", "pid"];
    const panes = pick(JSON.parse(await mux.act("list-panes", "--json")), keys);
    const text = await mux.act("dump-screen", "-p", "0", "--full");

    expect(await mux.home.run(["upgrade-session", "test"])).toMatchObject({ status: 0, stderr: "" });

    await mux.client.waitFor("now runs on");
    for (const round of ["upgraded", "crashed"]) {
      expect(pick(await mux.panes(), keys), round).toEqual(panes);
      expect(await mux.action("dump-screen", "-p", "0", "--full"), round).toBe(text);
      await eventually(() => mux.home.processes().some(({ command }) => command.endsWith("--keeper")));
      if (round === "upgraded") await crash(mux);
    }
    await mux.client.waitFor("crashed");
    mux.client.type("echo kept=$kept\r");
    await mux.client.waitFor("\nkept=yes");
    await mux.action("new-pane", "--", "sh", "-c", 'echo "home is $HOME"');
    await expectPaneText(mux, "3", `home is ${mux.home.path}`);
  });

  test.if(process.platform === "linux")("a live session whose checkpoint is wrecked keeps its programs", async () => {
    await using mux = await startReleased();
    const pids = pick(JSON.parse(await mux.act("list-panes", "--json")), ["pid"]).filter(([pid]) => pid !== null);
    const folder = `/proc/${await mux.serverPid()}/fd`;
    for (const fd of readdirSync(folder))
      if (readlinkSync(`${folder}/${fd}`).startsWith("/memfd:girih")) truncateSync(`${folder}/${fd}`, 0);

    expect(await mux.home.run(["upgrade-session", "test"])).toMatchObject({ status: 0, stderr: "" });

    await mux.client.waitFor("layout was lost");
    expect(pick(await mux.panes(), ["pid"]).filter(([pid]) => pid !== null)).toEqual(pids);
  });

  test("a session cannot be taken back to it, and goes on", async () => {
    await using mux = await startHeadless();
    const refused = await mux.home.run(["upgrade-session", "test"], { program });
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot be downgraded") });
    expect(await mux.panes()).toHaveLength(1);
  });

  test("a save is resurrected", async () => {
    await using mux = await startReleased();
    const panes = pick(JSON.parse(await mux.act("list-panes", "--json")), LAYOUT_KEYS);
    await mux.old("kill-session", "test");

    await mux.home.open(["attach", "-f", "test"], { columns: 100 }).waitFor("side");

    expect(pick(await mux.panes(), LAYOUT_KEYS.slice(1))).toEqual(panes.map((pane) => pane.slice(1)));
  });

  test("logins carry over, what it made from the web cannot be watched, and it refuses a limited token", async () => {
    await using home = createHome();
    const old = await startWeb(home, { program });
    const create = async (...flags: string[]) =>
      /[\da-f-]{36}/.exec((await home.run(["web", ...flags], { program })).stdout)![0];
    const owner = await old.login(await create("--create-token"));
    const guest = await old.login(await create("--create-read-only-token"));
    await (await old.connect("work", { cookie: owner })).waitForPrompt();
    await home.run(["web", "--stop"]);

    const web = await startWeb(home);
    const expectOwnerOnly = async () => {
      await (await web.connect("work", { cookie: owner })).waitForPrompt();
      expect(await web.sessions(guest)).toEqual([]);
      expect((await (await web.connect("work", { cookie: guest })).waitForClose()).reason).toContain("No shared");
    };
    await expectOwnerOnly();
    expect(await home.run(["upgrade-session", "work"])).toMatchObject({ status: 0 });
    await expectOwnerOnly();
    await home.run(["-s", "work", "action", "share-session"]);
    await (await web.connect("work", { cookie: guest })).waitForPrompt();

    expect(await home.run(["web", "--list-tokens"], { program })).toMatchObject({ status: 0 });
    await home.run(["web", "--create-read-only-token", "--only-session", "demo"]);
    expect((await home.run(["web", "--list-tokens"], { program })).stderr).toContain("not in format 1");
  });

  test("a web token logs in", async () => {
    await using home = createHome();
    const token = /[\da-f-]{36}/.exec((await home.run(["web", "--create-token"], { program })).stdout)![0];
    const { url } = await startWeb(home);
    const logIn = async (auth_token: string) => {
      const request = { method: "POST", headers: { "content-type": "application/json" } };
      return (await fetch(`${url}/command/login`, { ...request, body: JSON.stringify({ auth_token }) })).status;
    };
    expect([await logIn(token), await logIn(crypto.randomUUID())]).toEqual([200, 401]);
  });
});
