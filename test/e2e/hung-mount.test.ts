import { describe, expect, test } from "bun:test";
import { readdirSync, renameSync, symlinkSync } from "node:fs";
import { MAX_FILE_WORKERS } from "../../src/os/files/file-workers.ts";
import { canHangMounts, HungMount } from "../support/hung-mount.ts";
import { type AttachedSession, eventually, type Session, startSession } from "../support/index.ts";
import { openPlugin, showingPlugin } from "../support/plugin.ts";

const SAVE = ".local/state/girih/sessions/test/session-layout.kdl";
const NO_ANSWER = "No answer from";

let echoes = 0;

async function expectEcho(mux: AttachedSession): Promise<void> {
  mux.type(`echo ali''ve${++echoes}\r`);
  await mux.waitFor(`alive${echoes}`);
}

/** Waits until something is stuck in the mount, and shows that it is not the session. */
async function expectUnharmed(mux: AttachedSession, mount: HungMount): Promise<void> {
  await eventually(() => mount.requests > 0);
  await expectEcho(mux);
}

function workersOf({ home }: Session): number[] {
  return home.processes().flatMap(({ pid, command }) => (command.endsWith("--file-worker") ? pid : []));
}

async function enter(mux: AttachedSession, folder: string): Promise<void> {
  mux.type(`cd ${folder}; clear; echo some wo''rds\r`);
  await mux.waitFor("some words");
}

describe.if(canHangMounts())("with a mount that has hung", () => {
  test("a shell that sits in it is still saved, with its folder", async () => {
    await using mux = await startSession();
    await enter(mux, mux.home.mkdir("mnt"));
    using mount = new HungMount(`${mux.home.path}/mnt`);
    await mux.action("rename-tab", "cedar");
    await eventually(() => expect(mux.home.read(SAVE)).toContain("cedar"));
    expect(mux.home.read(SAVE)).toContain("mnt");
    expect(await mux.action("dump-layout")).toContain("mnt");
    expect(mount.requests).toBe(0);
  });

  test("a pane that cannot start in it says why it is empty", async () => {
    await using mux = await startSession({ columns: 240 });
    const folder = mux.home.mkdir("mnt");
    await enter(mux, folder);
    using mount = new HungMount(folder);
    mux.press("Alt n");
    await mux.waitFor(`Still starting /bin/sh in ${mount.path}.`);
  });

  test("the pointer may pass over that shell's text", async () => {
    await using mux = await startSession();
    await enter(mux, mux.home.mkdir("mnt"));
    using mount = new HungMount(`${mux.home.path}/mnt`);
    for (const word of ["some", "words"]) mux.screen.hover(mux.screen.find(word));
    await expectUnharmed(mux, mount);
    expect(mount.requests).toBe(1);
  });

  test("a layout that is written out may include a file of it", async () => {
    await using mux = await startSession({ files: { "tabs.kdl": 'tab name="alder"' } });
    const include = (path: string) =>
      mux.run(["action", "new-tab", "--layout-string", `layout { include "${path}"; }`]);
    expect(await include("~/tabs.kdl")).toMatchObject({ status: 0 });
    expect(await mux.action("query-tab-names")).toContain("alder");
    using mount = new HungMount(mux.home.mkdir("mnt"));
    const opening = include(`${mount.path}/tabs.kdl`);
    await expectUnharmed(mux, mount);
    mount[Symbol.dispose]();
    expect(await opening).toMatchObject({ status: 2 });
  });

  test("actions that name it fail with its path, and take one worker between them", async () => {
    await using mux = await startSession();
    using mount = new HungMount(mux.home.mkdir("mnt"));
    const { path } = mount;
    const calls = [
      ["new-tab", "--layout", "work", "--layout-dir", path],
      ["override-layout", "work", "--layout-dir", path],
      ["launch-plugin", `file:${path}/plugin.wasm`],
      ["switch-session", "other", "--cwd", path],
      ...Array.from({ length: MAX_FILE_WORKERS }, (_, index) => ["new-pane", "--cwd", `${path}/${index}`]),
    ].map((words) => mux.run(["action", ...words]));
    await expectUnharmed(mux, mount);
    await mux.action("new-pane", "--cwd", mux.home.mkdir("healthy"));
    for (const { status, stderr } of await Promise.all(calls)) {
      expect(status).not.toBe(0);
      expect(stderr).toContain(`${NO_ANSWER} ${path}`);
    }
    expect(mount.requests).toBe(1);
  });

  test("however many links lead into it, the workers are limited and the session is saved", async () => {
    await using mux = await startSession();
    const { home } = mux;
    mux.type("for n in $(seq 20); do ln -s mnt link$n; done; echo lin''ked\r");
    await mux.waitFor("linked");
    using mount = new HungMount(home.mkdir("mnt"));
    const links = readdirSync(home.path).filter((name) => name.startsWith("link"));
    const results = await Promise.all(links.map((link) => mux.run(["action", "new-pane", "--cwd", link])));
    expect(results.filter(({ status }) => status === 0)).toEqual([]);
    expect(mount.requests).toBeLessThan(MAX_FILE_WORKERS);
    await mux.action("rename-tab", "cedar");
    await mux.action("save-session");
    expect(home.read(SAVE)).toContain("cedar");
    mount[Symbol.dispose]();
    await eventually(() => mux.action("new-pane", "--cwd", links[0]!));
  });

  test("the session can be upgraded and ended while a worker is stuck in it", async () => {
    await using mux = await startSession();
    using mount = new HungMount(mux.home.mkdir("mnt"));
    const server = await mux.serverPid();
    expect((await mux.run(["action", "new-pane", "--cwd", mount.path])).stderr).toContain(NO_ANSWER);
    expect(await mux.home.run(["upgrade-session", "test"])).toMatchObject({ status: 0 });
    await expectEcho(mux);
    expect(await mux.home.run(["kill-session", "test"])).toMatchObject({ status: 0 });
    await eventually(() => mux.home.processes().every(({ pid }) => pid !== server));
  });

  test("a plugin that is stuck in it holds up an upgrade, and nothing else", async () => {
    await using mux = await startSession();
    using mount = new HungMount(mux.home.mkdir("mnt"));
    const source = showingPlugin('function start() { girih.readFile("/host/mnt/file"); }');
    await openPlugin(mux, source, { args: ["--no-focus"] });
    await expectUnharmed(mux, mount);
    expect((await mux.home.run(["upgrade-session", "test"])).stderr).toContain("A plugin is waiting for a mount");
    await expectEcho(mux);
  });

  test("a program that is stuck in it can be inspected and saved", async () => {
    await using mux = await startSession();
    using mount = new HungMount(mux.home.mkdir("mnt"));
    mux.type("mnt/program\r");
    await eventually(() => mount.requests > 0);
    expect(await mux.panes()).not.toEqual([]);
    await mux.action("save-session");
  });

  test("a copy_command in it fails", async () => {
    await using mux = await startSession({ config: 'copy_command "mnt/copy"' });
    await enter(mux, ".");
    using mount = new HungMount(mux.home.mkdir("mnt"));
    mux.screen.drag(mux.screen.find("some"), mux.screen.find("words"));
    await expectUnharmed(mux, mount);
    await mux.waitFor("did not finish within 5 seconds");
  });

  test("the file picker lists what is beside it, and refuses to enter it", async () => {
    await using mux = await startSession({ columns: 140, files: { "cedar.txt": "" } });
    using _mount = new HungMount(mux.home.mkdir("mnt"));
    await mux.action("launch-plugin", "strider");
    await mux.waitFor("cedar.txt");
    mux.type("mnt\r");
    await mux.waitFor(NO_ANSWER);
  });

  test("a config whose link is swapped into it says so, and is followed out of it", async () => {
    await using mux = await startSession({ config: "", columns: 140 });
    mux.home.write(".config/girih/config.kdl", "juniper 1");
    await mux.waitFor('"juniper"');
    using mount = new HungMount(mux.home.mkdir("mnt"));
    const [draft, file] = [`${mux.home.path}/draft`, `${mux.home.path}/.config/girih/config.kdl`];
    symlinkSync(`${mount.path}/config.kdl`, draft);
    renameSync(draft, file);
    await expectUnharmed(mux, mount);
    await mux.waitFor(NO_ANSWER);
    renameSync(mux.home.write("draft", "cedar 1"), file);
    await mux.waitFor('"cedar"');
  });

  test("a home that is in it costs the saves and the log, and the session can still end", async () => {
    await using elsewhere = await startSession();
    const runtime = elsewhere.home.mkdir("sockets");
    await using mux = await startSession({ columns: 140, args: ["--debug"], env: { ZELLIJ_SOCKET_DIR: runtime } });
    const server = await mux.serverPid();
    using mount = new HungMount(mux.home.path);
    mux.press("Ctrl t", "r", "x", "Enter");
    await expectUnharmed(mux, mount);
    mux.press("Ctrl o", "w");
    await eventually(() => mount.requests > 1);
    mux.press("Esc", "Esc");
    process.kill(server, "SIGTERM");
    await eventually(() => mux.home.processes().every(({ pid }) => pid !== server));
  });
});

test("a session at rest has no file workers", async () => {
  await using mux = await startSession();
  await mux.action("save-session");
  await eventually(() => expect(workersOf(mux)).toEqual([]));
});

test("what is typed after a key that reads a layout goes to the tab that it opens", async () => {
  const config = 'keybinds { normal { bind "Alt y" { NewTab { layout "work"; }; WriteChars "echo fi"; }; }; }';
  const files = { ".config/girih/layouts/work.kdl": "layout { pane; }" };
  await using mux = await startSession({ config, files });
  mux.type("\x1by''rst\r");
  await eventually(async () => expect(await mux.action("dump-screen", "--pane-id", "1")).toContain("first"));
});
