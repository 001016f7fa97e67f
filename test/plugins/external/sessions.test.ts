// Plugins in sessions that share a server.

import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { eventually, startSession } from "../../support/index.ts";
import { showingPlugin, writePlugin } from "../../support/plugin.ts";

/** Starts a second session in the first one's server. */
async function startOther(mux, env = {}) {
  const screen = mux.home.open(["--session", "other"], { columns: 160, env });
  await screen.waitForPrompt();
  const listed = JSON.parse((await mux.home.run(["list-sessions", "--json"])).stdout);
  expect(new Set(listed.map(({ server_pid }) => server_pid)).size).toBe(1);
  return { screen, run: (...args) => mux.home.run(["--session", "other", ...args]) };
}

test("a plugin that spins in one session does not hold up the same plugin in another", async () => {
  await using mux = await startSession({ columns: 160 });
  const other = await startOther(mux);
  const url = writePlugin(
    mux.home,
    showingPlugin(`
    function start() { girih.subscribe(["Key"]); show("ready"); }
    export function update({ type, data }) {
      if (type !== "Key") return;
      if (data === "s") {
        girih.writeFile("/tmp/spinning", "");
        while (!girih.fileInfo("/tmp/released"));
        show("released");
      } else {
        girih.writeFile("/tmp/released", "");
        show("beside a spin: " + Boolean(girih.fileInfo("/tmp/spinning")));
      }
    }`),
  );
  await Promise.all([mux.run(["plugin", "--", url]), other.run("plugin", "--", url)]);
  await Promise.all([mux.waitFor("ready"), other.screen.waitFor("ready")]);
  mux.press("s");
  await eventually(() => found(mux, "tmp/spinning").length > 0);
  other.screen.press("r");
  await other.screen.waitFor("beside a spin: true");
  await mux.waitFor(/released/);
});

function found(mux, pattern) {
  const glob = new Bun.Glob(`.local/state/girih/live/*/plugins/${pattern}`);
  return [...glob.scanSync({ cwd: mux.home.path, dot: true, onlyFiles: false })];
}

test("a plugin's paths and web requests follow its own session's variables", async () => {
  using site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("direct") });
  using proxy = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("proxied") });
  await using mux = await startSession({ columns: 160, env: { PLACE: "first", http_proxy: proxy.url.href } });
  const other = await startOther(mux, { PLACE: "second", http_proxy: "" });
  for (const place of ["first", "second"]) mux.home.mkdir(place);
  const url = writePlugin(
    mux.home,
    showingPlugin(`
    function start() { girih.subscribe(["WebRequestResult"]); girih.webRequest({ url: "${site.url}" }); }
    export function update({ type, data }) {
      if (type === "WebRequestResult") show(girih.getPluginIds().cwd.split("/").at(-1) + " " + girih.decodeText(data.body));
    }`),
  );
  const args = ["plugin", "--configuration", "cwd=~/$PLACE", "--", url];
  await Promise.all([mux.run(args), other.run(...args)]);
  await mux.waitFor("first proxied");
  await other.screen.waitFor("second direct");
});

test.skipIf(process.platform !== "linux")(
  "a session takes its plugins' threads, programs, watches and folders with it",
  async () => {
    await using mux = await startSession();
    const server = await mux.serverPid();
    const other = await startOther(mux);
    const watched = mux.home.mkdir("watched");
    const inode = ` ino:${statSync(watched).ino.toString(16)} `;
    const inEach = (folder, file = "") =>
      readdirSync(`/proc/${server}/${folder}`).map((name) =>
        readFileSync(`/proc/${server}/${folder}/${name}${file}`, "utf8"),
      );
    const isWatching = () => inEach("fdinfo").some((info) => info.includes(inode));
    const url = writePlugin(
      mux.home,
      showingPlugin(`function start() {
    girih.watchFilesystem();
    girih.runCommand({ command: ["sh", "-c", "echo $$ > ../pid; exec sleep 1000"] });
    girih.setTimeout(1000);
    show("ready");
  }`),
    );
    await other.run("plugin", "--cwd", watched, "--", url);
    await other.screen.waitFor("ready");
    const program = await eventually(() => Number(mux.home.read("pid")) || false);
    expect(await eventually(isWatching)).toBe(true);
    expect(found(mux, "data/*")).toHaveLength(1);
    const workers = () => inEach("task", "/comm").filter((name) => name.startsWith("Worker")).length;
    const before = await eventually(workers);

    await mux.home.run(["kill-session", "other"]);

    await eventually(() => workers() < before);
    await eventually(() => !isWatching());
    await eventually(() => !existsSync(`/proc/${program}`));
    await eventually(() => found(mux, "data/*").length === 0);
    mux.type("echo $((6 * 7))x\r");
    await mux.waitFor("42x");
  },
);
