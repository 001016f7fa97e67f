import { expect, test } from "bun:test";
import { copyFileSync, readdirSync } from "node:fs";
import { countPluginThreads, EXECUTABLE, eventually, startSession } from "../support/index.ts";
import { openPlugin, showingPlugin, writePlugin } from "../support/plugin.ts";

const WIDE = { columns: 200, rows: 40 };

/** Counts its messages, and answers each with the count. */
const COUNTER = showingPlugin(`let count = 0;
  function start() { show("started"); }
  export function pipe({ name, source }) {
    show("count " + ++count);
    if (name === "block") girih.blockCliPipeInput(source.pipeId);
    else girih.cliPipeOutput({ pipeId: source.pipeId, output: count + ";" });
  }`);

const ping = async (mux) => (await mux.run(["pipe", "--name", "ping", "--", "x"])).stdout;

test("the largest output of a program reaches a script as bytes", async () => {
  await using mux = await startSession(WIDE);
  const body = `function start() {
      girih.subscribe(["RunCommandResult"]);
      girih.runCommand({ command: ["sh", "-c", "head -c 16777209 /dev/zero; printf end; printf oops >&2"] });
    }
    export function update({ type, data }) {
      if (type !== "RunCommandResult") return;
      const { stdout, stderr } = data;
      show([stdout.constructor.name, stdout.length, girih.decodeText(stdout.subarray(-3)), girih.decodeText(stderr)].join());
    }`;
  await openPlugin(mux, showingPlugin(body));
  await mux.waitFor("Uint8Array,16777212,end,oops");
  expect(mux.home.log()).not.toContain("failed");
});

test.each([
  ["a crash", async (mux) => void process.kill(await mux.serverPid(), "SIGKILL")],
  [
    "an upgrade",
    async (mux) => {
      const program = `${mux.home.path}/newer`;
      copyFileSync(EXECUTABLE, program);
      expect(await mux.home.run(["upgrade-session", "test"], { program })).toMatchObject({ status: 0 });
    },
  ],
])("after %s, plugins start afresh, in sight or not, and a blocked pipe has ended", async (_, interrupt) => {
  await using mux = await startSession(WIDE);
  await openPlugin(mux, COUNTER);
  await mux.action("launch-plugin", "--background", writePlugin(mux.home, COUNTER, { name: "unseen.ts" }));
  expect(await ping(mux)).toBe("1;1;");
  const blocked = mux.run(["pipe", "--name", "block", "--", "x"]);
  await mux.waitFor("count 2");

  await interrupt(mux);

  expect((await blocked).status).not.toBe(0);
  await mux.waitForGone("count 2");
  await mux.waitFor("started");
  expect(await ping(mux)).toBe("1;1;");
});

test("a resurrected session runs its plugin again", async () => {
  await using mux = await startSession(WIDE);
  await openPlugin(mux, COUNTER);
  await mux.action("save-session");
  await mux.home.run(["kill-session", "test"]);
  const screen = await mux.attach(WIDE);
  await screen.waitFor("started");
  expect(await ping(mux)).toBe("1;");
});

test("a plugin that spins delays one that shares its thread, which is not blamed", async () => {
  await using mux = await startSession(WIDE);
  const spinner = "export function pipe({ name }) { if (name === 'spin') for (console.log('spinning'); ; ); }";
  await openPlugin(mux, spinner, { name: "spinner.ts", args: ["--floating"] });
  for (const name of "abcd")
    await mux.action("launch-plugin", "--background", writePlugin(mux.home, COUNTER, { name: `${name}.ts` }));
  expect(await ping(mux)).toBe("1;1;1;1;");

  expect((await mux.run(["pipe", "--name", "spin", "--", "x"])).stdout).toBe("2;2;2;2;");

  await mux.waitFor("ran for more than 5 seconds");
  expect(await ping(mux)).toBe("3;3;3;3;");
});

test.if(process.platform === "linux")("reloading leaves no thread, descriptor or folder behind", async () => {
  await using mux = await startSession(WIDE);
  const pid = await mux.serverPid();
  const held = () => ({
    threads: countPluginThreads(pid),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    folders: [...new Bun.Glob("**/plugins/data/*/kept").scanSync({ cwd: mux.home.path, dot: true })].length,
  });
  const body = `function start() {
    girih.writeFile("/data/kept", "");
    girih.subscribe(["BeforeClose", "FileSystemUpdate", "SessionUpdate"]);
    girih.setTimeout(1000);
    girih.writeFile("/cache/starts", ".", { append: true });
    const starts = girih.readFile("/cache/starts").length;
    if (starts > 1 && starts < 20) girih.reloadPlugin(girih.getPluginIds().pluginId);
    else show("start " + starts + ".");
  }`;
  const id = await openPlugin(mux, showingPlugin(body));
  await mux.waitFor("start 1.");
  const before = held();

  await mux.action("reload-plugin", "-p", id);

  await mux.waitFor("start 20.");
  await eventually(() => Object.entries(held()).every(([name, count]) => count <= before[name]));
  expect(held()).toMatchObject({ threads: 1, folders: 1 });
});

test("a plugin that asks again on every answer still gets its messages", async () => {
  await using mux = await startSession(WIDE);
  await openPlugin(mux, `${COUNTER} export const update = () => girih.requestPluginPermissions([]);`);
  expect(await ping(mux)).toBe("1;");
});

test("the last of a long run of costly drawings is shown", async () => {
  await using mux = await startSession(WIDE);
  const source = `let turn = 0;
    export function load() { const timer = setInterval(() => ++turn === 30 && clearInterval(timer), 10); }
    export const render = () => "\\x1b[31mx".repeat(20000) + "\\x1b[Hturn " + turn + ".";`;
  await openPlugin(mux, source);
  await mux.waitFor("turn 30.");
  expect(mux.home.log()).not.toContain("failed");
});

test("a plugin that spins while it closes is not given a whole call's time", async () => {
  await using mux = await startSession(WIDE);
  const body = `function start() { girih.subscribe(["BeforeClose"]); show("started"); }
    export function update({ type }) { while (type === "BeforeClose"); }`;
  const id = await openPlugin(mux, showingPlugin(body));
  await mux.waitFor("started");
  await mux.action("close-pane", "--pane-id", id);
  await eventually(() => mux.home.log().includes("stopped"));
  expect(mux.home.log()).not.toContain("5 seconds");
});
