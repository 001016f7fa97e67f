import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { eventually, PROJECT_ROOT, startHeadless, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin } from "../../support/plugin.ts";
import { wasmPlugin, writeWasmPlugin } from "../../support/wasm.ts";

const saying = (text) => wasmPlugin(({ print }) => ({ render: print(text) }));
const paneText = (mux, id) => mux.action("dump-screen", "--pane-id", id);
const downloads = ({ home }) => {
  const folder = `${home.path}/.cache/girih/plugins/downloads`;
  return existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
};
const serve = (fetch) => Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });

test("a default session's code imports no plugin runtime, command or manager", async () => {
  const seen = new Set();
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const visit = async (file) => {
    if (seen.has(file) || !file.endsWith(".ts")) return seen.add(file);
    seen.add(file);
    for (const { kind, path } of transpiler.scanImports(await Bun.file(file).text()))
      if (kind === "import-statement") await visit(path.startsWith(".") ? Bun.resolveSync(path, `${file}/..`) : path);
  };
  await visit(`${PROJECT_ROOT}/src/server/main.ts`);
  expect(seen).toContain(`${PROJECT_ROOT}/src/ui/bars/tab-bar.ts`);
  const runtime =
    /plugins\/(api\/(commands|events)\/(?!view)|(external|sandbox|zellij|host\/components)\/)|ui\/managers\/|quickjs/;
  expect([...seen].filter((file) => runtime.test(file))).toEqual([]);
});

test("a download is made once, and again when the cache is skipped", async () => {
  let requests = 0;
  using server = serve(() => new Response(saying(`copy ${++requests}`)));
  await using mux = await startHeadless({ columns: 200 });
  const url = `${server.url}plugin.wasm`;
  for (const [flags, text] of [
    [[], "copy 1"],
    [[], "copy 1"],
    [["--skip-plugin-cache"], "copy 2"],
  ]) {
    const id = (await mux.action("launch-plugin", ...flags, url)).trim();
    await eventually(async () => expect(await paneText(mux, id)).toContain(text));
  }
});

const endless = () => new Response(new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1 << 20)) }));

test.each([
  ["status 404", () => new Response("", { status: 404 })],
  ["larger than 32 MiB", endless],
  ["not a whole WebAssembly module", () => new Response(saying("cut short").subarray(0, 200))],
  ["a web page", () => new Response("<html>Log in</html>", { headers: { "content-type": "text/html" } })],
])("a download that fails with %p caches nothing", async (reason, respond) => {
  using server = serve(respond);
  await using mux = await startSession({ columns: 240 });
  await mux.action("launch-plugin", `${server.url}plugin.wasm`);
  await mux.waitFor(reason);
  expect(downloads(mux)).toEqual([]);
});

test("a plugin of a downloaded layout waits to be asked for", async () => {
  using server = serve(({ url }) =>
    url.endsWith(".kdl")
      ? new Response(`layout { pane { plugin location="${server.url}p.wasm"; }; }`)
      : new Response(saying("running")),
  );
  await using mux = await startSession({ columns: 160 });
  await mux.action("new-tab", "--layout", `${server.url}layout.kdl`);
  await mux.waitFor("A downloaded layout asks for");
  expect(downloads(mux)).toEqual([]);
  mux.press("Enter");
  await mux.waitFor("running");
});

test("start-or-reload-plugin opens a plugin, and then reads its file again in the same pane", async () => {
  await using mux = await startSession();
  const write = (text) => writeWasmPlugin(`${mux.home.path}/p.wasm`, ({ print }) => ({ render: print(text) }));
  await mux.action("start-or-reload-plugin", write("first build"));
  await mux.waitFor("first build");
  await mux.action("start-or-reload-plugin", write("second build"));
  await mux.waitFor("second build");
  expect((await mux.panes()).filter((pane) => pane.is_plugin)).toHaveLength(1);
});

test("a layout finds an installed plugin by its bare name", async () => {
  await using mux = await startSession();
  await Bun.write(`${mux.home.mkdir(".local/share/zellij/plugins")}/clock.wasm`, saying("tick tock"));
  await mux.action("new-tab", "--layout-string", 'layout { pane { plugin location="file:clock"; }; }');
  await mux.waitFor("tick tock");
});

test("each client has an instance of its own, and the last one's outlives it", async () => {
  await using mux = await startSession();
  const counting = `let keys = 0;
    function start() { girih.subscribe(["Key"]); show("client " + girih.getPluginIds().clientId); }
    export function update({ type }) { if (type === "Key") show("key " + ++keys); }`;
  await openPlugin(mux, showingPlugin(counting));
  mux.press("a", "b");
  await mux.waitFor("key 2");
  const second = await mux.attach();
  await second.waitFor("client 2");
  expect(second.text()).not.toContain("key 1");
  second.press("Ctrl o", "d");
  await second.exited;
  mux.press("Ctrl o", "d");
  await mux.screen.exited;
  const again = await mux.attach();
  again.press("c");
  await again.waitFor("key 3");
});

test("a plugin is told before it closes, even when the session ends", async () => {
  await using mux = await startSession();
  const leaving = `function start() { girih.subscribe(["BeforeClose"]); show("ready"); }
    export function update({ type }) { if (type === "BeforeClose") girih.writeFile("/host/farewell", "bye"); }`;
  await openPlugin(mux, showingPlugin(leaving));
  await mux.waitFor("ready");
  await mux.home.run(["kill-session", "test"]);
  await eventually(() => expect(mux.home.read("farewell")).toBe("bye"));
});

test("a plugin that intercepts keys gets them before the bindings, until it gives them back", async () => {
  await using mux = await startSession();
  const taking = `function start() { girih.subscribe(["InterceptedKeyPress"]); girih.interceptKeyPresses(); show("ready"); }
    export function update({ type, data }) {
      if (type !== "InterceptedKeyPress") return;
      if (data === "Esc") girih.clearKeyPressesIntercepts();
      show("took " + data);
    }`;
  await openPlugin(mux, showingPlugin(taking), { args: ["--no-focus"] });
  await mux.waitFor("ready");
  mux.press("Ctrl q", "Esc");
  await mux.waitFor("took Ctrl q");
  await mux.waitFor("took Esc");
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
});
