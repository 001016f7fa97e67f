import { expect, test } from "bun:test";
import { eventually, startSession } from "../../support/index.ts";
import { openPlugin, showingPlugin } from "../../support/plugin.ts";

const WIDE = { columns: 240 };

test("a plugin is reloaded when it or an import is saved, and recovers from a syntax error", async () => {
  await using session = await startSession({ ...WIDE, files: { "plugins/word.ts": "export default 'first';" } });
  const main = (greeting) => `import word from "./word.ts"; export const render = () => "${greeting} " + word;`;
  await openPlugin(session, main("hello"));
  await session.waitFor("hello first");

  session.home.write("plugins/plugin.ts", main("howdy"));
  await session.waitFor("howdy first");
  session.home.write("plugins/word.ts", "\nexport default default;");
  await session.waitFor("word.ts:2: SyntaxError");
  session.home.write("plugins/word.ts", "export default 'second';");
  await session.waitFor("howdy second");
});

test("a plugin that is broken from the start runs once it is mended", async () => {
  await using session = await startSession(WIDE);
  await openPlugin(session, "let a: = 1;");
  await session.waitFor("plugin.ts:1: SyntaxError");

  session.home.write("plugins/plugin.ts", "export const render = () => 'mended';");
  await session.waitFor("mended");
});

test("a command throws until its permission has been granted at the prompt", async () => {
  await using session = await startSession(WIDE);
  const source = `import { getFocusedPaneInfo, requestPluginPermissions } from "girih/plugin";
    const tries = [];
    function attempt() { try { tries.push(getFocusedPaneInfo().paneId); } catch (error) { tries.push(error.message); } }
    export function load() { attempt(); requestPluginPermissions(["ReadApplicationState"]); }
    export const update = attempt;
    export const render = () => tries.map((each, index) => index + " " + each).join("\\n");`;
  const paneId = await openPlugin(session, source, { permissions: [] });
  await session.waitFor("See the session");

  session.press("y");

  await session.waitFor(`1 ${paneId}`);
  expect(session.text()).toMatch(/0 getFocusedPaneInfo: .*ReadApplicationState/);
});

test("bad arguments, and a message to a worker, throw errors that a plugin can catch", async () => {
  await using session = await startSession(WIDE);
  const body = `function start() {
    const calls = [() => girih.newTab({ nmae: "x" }), () => girih.hideSelf(1), () => girih.postMessageTo({ worker: "w", name: "", payload: "" })];
    for (const call of calls) try { call(); } catch (error) { show(error.message); }
  }`;
  await openPlugin(session, showingPlugin(body));

  await session.waitFor(/postMessageTo: .*worker/);
  expect(session.text()).toContain('newTab: The value has no field "nmae"');
  expect(session.text()).toContain("hideSelf: It takes no argument.");
});

test("timers and the log work with no subscription and no permission", async () => {
  await using session = await startSession();
  const source = `let ticks = 0;
    export async function load({ word }) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      const timer = setInterval(() => ++ticks === 3 && clearInterval(timer), 10);
      console.log("logged", word);
    }
    export const render = () => "ticks " + ticks;`;
  await openPlugin(session, source, { permissions: [], args: ["--configuration", "word=cedar"] });

  await session.waitFor("ticks 3");
  await eventually(() => expect(session.home.log()).toContain("logged cedar"));
});

test.each([
  ["an endless loop", "for (;;);", "more than 5 seconds"],
  ["a runaway regex", "/(a+)+b/.test('a'.repeat(80));", "more than 5 seconds"],
  ["endless promise jobs", "(async () => { for (;;) await 1; })();", "more than 5 seconds"],
  ["deep recursion", "render();", "ran out of stack"],
  ["a hog", "for (const all = []; ; ) all.push(new Array(1e5).fill(1));", "more than 32 MiB of memory"],
  ["a flood of output", "return 'x'.repeat(9e6);", "drew more than 8 MiB"],
])("%s ends the plugin with a message, while another pane echoes", async (_, body, message) => {
  await using session = await startSession(WIDE);
  await openPlugin(session, `export function render() { ${body} }`);
  await session.action("move-focus", "left");

  session.type("echo $((6 * 7))\r");

  await session.waitFor(/\b42\b/);
  await session.waitFor(message);
  expect(session.text()).toContain(message);
});

test("a plugin has nothing of the runtime that girih is built on", async () => {
  await using session = await startSession(WIDE);
  const body = `async function start() {
    const names = ["process", "require", "fetch", "Bun", "WebAssembly", "Worker", "std", "os"];
    const global = girih.readFile.constructor("return globalThis")();
    show("found " + names.filter((name) => name in global).length);
    await import("../outside.ts").catch((error) => show(error.message));
  }`;
  session.home.write("outside.ts", "");
  await openPlugin(session, showingPlugin(body));

  await session.waitFor("outside the plugin's folder");
  expect(session.text()).toContain("found 0");
});
