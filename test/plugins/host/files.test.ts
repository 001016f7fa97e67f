import { expect, test } from "bun:test";
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { system } from "../../../src/os/ffi/system.ts";
import { crash, eventually, type Home, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin } from "../../support/plugin.ts";
import { writeWasmPlugin } from "../../support/wasm.ts";

const WIDE = { columns: 160, rows: 30 };

/** A module that tries to open each path under `/host`, and shows whether it could. */
function writeProbe(home: Home, paths: string[], fd = 3, creates = false): string {
  const at = (index: number) => 0x20000 + index * 256;
  return writeWasmPlugin(join(home.path, "probe.wasm"), ({ print }) => ({
    imports: `(import "wasi_snapshot_preview1" "path_open"
      (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))`,
    fields: paths.map((path, index) => `(data (i32.const ${at(index)}) "${path}")`).join("\n"),
    render: paths
      .map(
        (path, index) => `(if (call $open (i32.const ${fd}) (i32.const 1) (i32.const ${at(index)})
            (i32.const ${path.length}) (i32.const ${Number(creates)}) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 16))
          (then ${print(`refused ${path}\n`)}) (else ${print(`opened ${path}\n`)}))`,
      )
      .join("\n"),
  }));
}

function dataFiles(home: Home): string[] {
  const names = readdirSync(join(home.path, ".local/state/girih"), { recursive: true, encoding: "utf8" });
  return names.filter((name) => /^live\/\w+\/plugins\/.*\/kept$/.test(name));
}

test("a module is refused `..` and a link out of its folder, while another pane goes on echoing", async () => {
  await using session = await startSession(WIDE);
  const { home } = session;
  home.write("secret", "");
  home.write("project/own", "");
  symlinkSync("..", join(home.path, "project/link"));
  const url = writeProbe(home, ["own", "../secret", "link/secret"]);
  await session.run(["plugin", "--", url], { cwd: join(home.path, "project") });
  for (const line of ["opened own", "refused ../secret", "refused link/secret"]) await session.waitFor(line);
  session.press("Alt Left");
  session.type("echo still-$((6 * 7))\r");
  await session.waitFor("still-42");
  expect(session.text()).toContain("refused link/secret");
});

test("a module in the home folder cannot reach girih's files or Zellij's, even where they are linked", async () => {
  await using session = await startSession(WIDE);
  const { home } = session;
  home.write("dotfiles/zellij/config.kdl", "");
  symlinkSync("../dotfiles/zellij", join(home.mkdir(".config"), "zellij"));
  const files = [".cache/zellij/permissions.kdl", ".local/share/girih/token", ".cache/girih/kept"];
  for (const file of files) home.write(file, "");
  const hidden = [
    ...files,
    ".config/zellij/config.kdl",
    "dotfiles/zellij/config.kdl",
    ".sockets/girih",
    ".local/state/girih",
  ];
  await session.run(["plugin", "--", writeProbe(home, [...hidden, "dotfiles"])]);
  await session.waitFor("opened dotfiles");
  for (const path of hidden) expect(session.text()).toContain(`refused ${path}`);
});

test("`/data` goes with its plugin, and with a server that crashed", async () => {
  await using session = await startSession(WIDE);
  const { home } = session;
  const { stdout } = await session.run(["plugin", "--", writeProbe(home, ["kept"], 4, true)]);
  const [first] = await eventually(() => dataFiles(home).length === 1 && dataFiles(home));
  await crash(session);
  await eventually(() => dataFiles(home).length === 1 && dataFiles(home)[0] !== first);
  await session.action("close-pane", "--pane-id", stdout.trim());
  await eventually(() => expect(dataFiles(home)).toEqual([]));
});

test("`/data` is cleared of a server that is dead but not yet reaped, and not of one that runs", async () => {
  await using session = await startSession(WIDE);
  const { home } = session;
  await using parent = Bun.spawn(["sh", "-c", "sleep 1000 & echo $!; exec sleep 1000"]);
  const child = Number(new TextDecoder().decode((await parent.stdout.getReader().read()).value));
  await eventually(() => system.argumentsOf(parent.pid)?.[0] === "sleep");
  process.kill(child, "SIGKILL");
  await eventually(() => system.argumentsOf(child) === undefined);
  const boot = readdirSync(join(home.path, ".local/state/girih/live")).find((name) => /^\w+$/.test(name));
  const fileOf = (pid: number): string => `live/${boot}/plugins/data/${pid}-0-1/kept`;
  for (const pid of [parent.pid, child]) home.write(`.local/state/girih/${fileOf(pid)}`, "");

  await session.action("plugin", writeProbe(home, ["absent"]));
  await session.waitFor("refused absent");

  await eventually(() => expect(dataFiles(home)).toEqual([fileOf(parent.pid)]));
});

test("a plugin scans and watches its folder, and the watch moves with it", async () => {
  await using session = await startSession({ ...WIDE, files: { "one/first": "", "two/second": "" } });
  const { home } = session;
  const events = [
    "FileSystemCreate",
    "FileSystemUpdate",
    "FileSystemDelete",
    "HostFolderChanged",
    "FailedToChangeHostFolder",
  ];
  const source = `
    function start() {
      girih.subscribe(${JSON.stringify(events)});
      girih.watchFilesystem();
      girih.changeHostFolder("absent");
      girih.changeHostFolder("two");
    }
    export function update({ type, data }) {
      if (type === "HostFolderChanged") girih.scanHostFolder("/host");
      for (const { path } of data?.files ?? [{ path: data }]) show(type + " " + path);
    }`;
  await openPlugin(session, showingPlugin(source));
  await session.waitFor(`FailedToChangeHostFolder ${home.path}/absent`);
  await session.waitFor("FileSystemUpdate /host/second");
  home.write("one/unwatched", "");
  home.write("two/deep/third", "");
  await session.waitFor("FileSystemCreate /host/deep/third");
  rmSync(join(home.path, "two/second"));
  await session.waitFor("FileSystemDelete /host/second");
  expect(session.text()).not.toContain("unwatched");
});

test.if(process.platform === "linux")(
  "a plugin that watches is told of files being read, but not of hidden ones",
  async () => {
    await using session = await startSession({ ...WIDE, files: { "deep/notes": "", ".config/girih/token": "" } });
    const { home } = session;
    const source = `
    function start() {
      girih.watchFilesystem();
      girih.subscribe(["FileSystemRead"]);
    }
    export function update({ data }) {
      for (const { path } of data?.files ?? []) if (/notes|token/.test(path)) show("read " + path);
    }`;
    await openPlugin(session, showingPlugin(source));
    // Nothing tells when the watch has reached a folder.
    await eventually(() => {
      for (const file of [".config/girih/token", "deep/notes"]) home.read(file);
      return session.text().includes("read /host/deep/notes");
    });
    expect(session.text()).not.toContain("token");
  },
);
