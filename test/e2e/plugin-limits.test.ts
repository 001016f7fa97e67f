import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { countPluginThreads, eventually, startSession } from "../support/index.ts";
import { wasmPlugin } from "../support/wasm.ts";

/** Opens a plugin beside the shell, and gives the focus back to the shell. */
async function openBeside(mux, bytes) {
  const file = join(mux.home.mkdir("plugins"), "faulty.wasm");
  writeFileSync(file, bytes);
  await mux.action("new-pane", "--plugin", `file:${file}`);
  await mux.action("focus-pane-id", "terminal_0");
}

async function expectEcho(mux, number) {
  mux.type(`echo $((${number} + 0))-echoed\r`);
  await mux.waitFor(`${number}-echoed`);
}

const SIZE = { columns: 240, rows: 24 };

test.each([
  ["traps", wasmPlugin(({ trap }) => ({ render: trap })), "The plugin crashed"],
  ["hogs memory", wasmPlugin(({ hog }) => ({ load: hog })), "The plugin ran out of memory"],
  ["floods its pane", wasmPlugin(({ flood }) => ({ render: flood })), "The plugin printed more than 8 MiB"],
  ["is cut short", wasmPlugin(() => ({})).subarray(0, 100), "The plugin's file is cut short"],
  [
    "is too old",
    wasmPlugin(() => ({ imports: `(import "zellij" "host_subscribe" (func))` })),
    "The plugin was built for Zellij 0.37 or older",
  ],
])("a plugin that %s says so in its pane, and the shell goes on", async (_, bytes, message) => {
  await using mux = await startSession(SIZE);
  await openBeside(mux, bytes);
  await mux.waitFor(message);
  await expectEcho(mux, 1);
  expect(mux.text()).toContain(message);
});

test("the shell echoes while a plugin spins, and the plugin is then stopped", async () => {
  await using mux = await startSession(SIZE);
  await openBeside(
    mux,
    wasmPlugin(({ log, spin }) => ({ load: log("spinning\n") + spin })),
  );
  await eventually(() => mux.home.log().includes("spinning"));
  await expectEcho(mux, 1);
  await mux.waitFor("The plugin ran for more than 5 seconds");
  await expectEcho(mux, 2);
  expect(mux.text()).toContain("was stopped");
});

test.if(process.platform === "linux")("a plugin that is closed while it spins leaves no thread behind", async () => {
  await using mux = await startSession(SIZE);
  const pid = await mux.serverPid();
  await openBeside(
    mux,
    wasmPlugin(({ log, spin }) => ({ load: log("spinning\n") + spin })),
  );
  await eventually(() => mux.home.log().includes("spinning"));
  expect(countPluginThreads(pid)).toBe(1);
  const plugin = (await mux.panes()).find((pane) => pane.plugin_url?.endsWith("faulty.wasm"));
  await mux.action("close-pane", "--pane-id", `plugin_${plugin.id}`);
  await eventually(() => countPluginThreads(pid) === 0);
});
