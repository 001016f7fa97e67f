import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { startScript } from "../../../src/plugins/sandbox/script/guest.ts";
import { fromBytes, toBytes } from "../../../src/plugins/sandbox/script/messages.ts";
import { MAX_MODULES } from "../../../src/plugins/sandbox/script/sources.ts";
import { createHome } from "../../support/index.ts";

const COMMANDS = { subscribe: "Subscribe", setTimeout: "SetTimeout", closeSelf: "CloseSelf" };

/** Runs `main.ts` on this thread. Its time is up when it has asked `timeout` times. */
async function start(home, files, timeout = Number.POSITIVE_INFINITY) {
  for (const [name, text] of Object.entries(files)) home.write(`plugin/${name}`, text);
  const [host, data, cache, tmp] = ["host", "data", "cache", "tmp"].map((name) => home.mkdir(name));
  const mounts = { host, data, cache, tmp, hidden: [join(home.path, "plugin/secret")] };
  const [sent, logged] = [[], []];
  let asked = 0;
  const begin = await startScript(
    { file: join(home.path, "plugin/main.ts"), mounts, env: { USER: "ada" } },
    {
      command(message) {
        sent.push(fromBytes(message));
        return toBytes(sent.at(-1).name === "CloseSelf" ? { refusal: "Not now." } : {});
      },
      log: (line) => logged.push(line),
      interruption: () => (++asked > timeout ? new Error("Time is up.") : undefined),
      shared: new Int32Array(new SharedArrayBuffer(16)),
    },
  );
  const guest = begin();
  return {
    guest,
    sent,
    logged,
    load: () => guest.call("load", toBytes({ configuration: {}, commands: COMMANDS })),
    wake: () => guest.call("update", toBytes({ type: "Timer", data: 0 })),
    render: () => guest.render({ rows: 1, columns: 80 }),
  };
}

async function outcome(files, { timeout, prepare } = {}) {
  await using home = createHome();
  const plugin = await start(home, typeof files === "string" ? { "main.ts": files } : files, timeout);
  prepare?.(home);
  try {
    plugin.load();
    return plugin.render();
  } catch (error) {
    return error.message;
  }
}

const rendering = (expression) => `import * as girih from "girih/plugin"; export const render = () => ${expression};`;

test.each([
  ["interface A {\n  a: 1;\n}\nexport function load(): void {\n  null.x;\n}", "main.ts:5: TypeError: cannot read"],
  ["export async function load() {\n  await 1;\n  throw new Error('late');\n}", "main.ts:3: late"],
  ["import { closeSelf } from 'girih/plugin';\ncloseSelf();", "main.ts:2: Not now."],
  ["\nlet a: = 1;", "main.ts:2: SyntaxError"],
  ["throw null;", "an error with no message"],
  ["import { nope } from 'girih/plugin'; nope();", "'nope' in module 'girih/plugin'"],
  ["export const render = () => 5;", "render must return a string, not number"],
  ["export default {};", "exports none of load, update, pipe and render"],
  ["await new Promise(() => {});", "top level"],
  [rendering("girih.truncate('a', -1)"), "must be a whole number"],
])("the fault in %j is explained", async (source, message) => {
  expect(await outcome(source)).toContain(message);
});

test("a rejection that is handled later in the same call is no fault", async () => {
  expect(await outcome("export const load = () => void Promise.reject(1).catch(() => {});")).toBe("");
});

test.each([
  "for (;;) try { for (;;); } catch {}",
  "/(a+)+b/.test('a'.repeat(80))",
  "for (;;) await 1",
  "'a'.repeat(4e6).indexOf('a'.repeat(2e6) + 'b')",
  "const bytes = new Uint8Array(2e7); for (;;) bytes.fill(1)",
  "for (;;) try { console.log(1) } catch {}",
])("%s is stopped when its time is up", async (body) => {
  expect(await outcome(`export async function load() { ${body} }`, { timeout: 50 })).toContain("Time is up.");
});

test("imports may be TypeScript, JavaScript or JSON, named as TypeScript allows", async () => {
  const files = {
    "main.ts": `import { A } from "./lib/a.js"; import b from "./b"; import c from "./c.json" with { type: "json" };
      export const render = () => [A.One, b, c.name].join();`,
    "lib/a.ts": "export enum A { One = 1 }",
    "b/index.js": "export default 'b';",
    "c.json": '{ "name": "c" }',
  };
  expect(await outcome(files)).toBe("1,b,c");
});

test.each([
  ["../outside.ts", "outside the plugin's folder"],
  ["./link.ts", "outside the plugin's folder"],
  ["/outside.ts", "only a relative path"],
  ["node:fs", 'only "girih/plugin" and its own files'],
  ["./notes.txt", "no TypeScript, JavaScript or JSON file"],
  ["./secret/tokens.json", "hidden from plugins"],
])("an import of %s is refused", async (specifier, reason) => {
  const prepare = (home) => symlinkSync(home.write("outside.ts", ""), join(home.path, "plugin/link.ts"));
  for (const source of [`import "${specifier}";`, `await import("${specifier}");`]) {
    const files = { "main.ts": source, "notes.txt": "", "secret/tokens.json": "1" };
    expect(await outcome(files, { prepare })).toContain(reason);
  }
});

test("the number and size of modules are bounded", async () => {
  const names = Array.from({ length: MAX_MODULES }, (_, index) => `m${index}.js`);
  const many = Object.fromEntries(names.map((name) => [name, ""]));
  many["main.ts"] = names.map((name) => `import "./${name}";`).join("");
  expect(await outcome(many)).toContain("more than 256 modules");
  expect(await outcome({ "main.ts": "import './big.js';", "big.js": " ".repeat(5e6) })).toContain("4 MiB of source");
});

test("a broken or missing import is among the sources, so that mending it is noticed", async () => {
  for (const files of [{ "a.ts": "let :" }, {}]) {
    await using home = createHome();
    const { guest } = await start(home, { "main.ts": "import './a.ts';", ...files });
    expect(guest.info.sources).toContain(join(home.path, "plugin/a.ts"));
  }
});

test("many timers cost the server one timeout, and run in order", async () => {
  await using home = createHome();
  const plugin = await start(home, {
    "main.ts": `export function load() {
      for (let count = 0; count < 2000; count++) setTimeout(() => console.log("far"), 1e9);
      setTimeout(console.log, 0, "first");
      clearTimeout(setTimeout(console.log, 0, "cleared"));
      setTimeout(console.log, 0, "second", new Set([1]));
    }`,
  });
  plugin.load();
  expect(plugin.sent.map(({ name }) => name)).toEqual(["Subscribe", "SetTimeout"]);
  expect(plugin.wake()).toBe(true);
  expect(plugin.logged).toEqual(["first", "second [1]"]);
});

test("Timer events answer only the plugin's own SetTimeout", async () => {
  await using home = createHome();
  const plugin = await start(home, {
    "main.ts": `import * as girih from "girih/plugin";
      export function load() { girih.subscribe(["Timer"]); setTimeout(() => {}); girih.setTimeout(0); }
      export const update = ({ type }) => console.log(type);`,
  });
  plugin.load();
  plugin.wake();
  expect(plugin.logged).toEqual(["Timer"]);
});

test("files are read and written in the mounts, and nowhere else", async () => {
  const steps = `(girih.makeFolder("/data/d"), girih.writeFile("/data/d/a", "é"), girih.writeFile("/data/d/a", "!", { append: true }),
    girih.moveFile("/data/d/a", "b"), girih.removeFile("/data/d"),
    JSON.stringify([girih.readFile("/host/b"), girih.fileInfo("b").size, girih.fileInfo("/data/d"), girih.listFolder("/host")]))`;
  expect(JSON.parse(await outcome(rendering(steps)))).toEqual(["é!", 3, null, [{ name: "b", kind: "file" }]]);
  expect(await outcome(rendering("girih.readFile('../plugin/main.ts')"))).toContain(
    "outside what the plugin may reach",
  );
});

test.each([
  ["girih.environment().USER + girih.textWidth('a日') + girih.truncate('日本', 3)", "ada3日"],
  ["girih.decodeText(girih.encodeText('é'))", "é"],
  ["girih.encodeText('é').constructor.name + girih.decodeText([104, 105])", "Uint8Arrayhi"],
  ["girih.decodeText(girih.encodeText('cedar').subarray(1, 3))", "ed"],
  ["'' + girih.decodeText(new Uint8Array(8e6).fill(97)).length", "8000000"],
  ["girih.closeSelf(Array(9).fill(new Uint8Array(2 ** 20)))", "main.ts:1: The plugin sent more than 8 MiB at once."],
  ["girih.text({ text: 'Hi', selected: true, emphasis1: [0] })", "\x1bPztext;x$0$72,105\x1b\\"],
  [
    "girih.ribbon({ text: 'é!', emphasis0: true }, { x: 1, y: 2, width: 9 })",
    "\x1bPzribbon;1/2/9/;0,1$195,169,33\x1b\\",
  ],
  ["girih.table([['a', 'b'], ['c']])", "\x1bPztable;2;2;97;98;99;32\x1b\\"],
  ["girih.nestedList(['a', { text: 'b', depth: 2 }])", "\x1bPznested_list;97;||98\x1b\\"],
])("%s gives its text", async (expression, text) => {
  expect(await outcome(rendering(expression))).toBe(text);
});
