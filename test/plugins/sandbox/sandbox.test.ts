import { afterEach, describe, expect, spyOn, test } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { failed, UserError } from "../../../src/base/errors.ts";
import { MainLoop } from "../../../src/os/loop/loop.ts";
import {
  MAX_FILE_BYTES,
  MAX_LOG_CHARACTERS,
  MAX_WAITING_WORKER_MESSAGES,
} from "../../../src/plugins/sandbox/limits.ts";
import { createPools, Pool } from "../../../src/plugins/sandbox/pool.ts";
import { createSharedWords } from "../../../src/plugins/sandbox/shared-words.ts";
import { startSandbox } from "../../../src/plugins/sandbox/start.ts";
import { RemoteInstance } from "../../../src/plugins/sandbox/thread.ts";
import { wasmPlugin } from "../../support/wasm.ts";

const SIZE = { rows: 5, columns: 40 };
const NOTHING = new Uint8Array(0);
const loop = new MainLoop((error) => {
  throw error;
});
const cleanUps = [];

afterEach(() => {
  for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp();
});

const pools = createPools();

function specFor(source) {
  const folder = mkdtempSync(join(tmpdir(), "girih-sandbox-"));
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const [host, data, cache, tmp] = ["host", "data", "cache", "tmp"].map((name) => join(folder, name));
  for (const mount of [host, data, cache, tmp]) mkdirSync(mount);
  const file = join(folder, "plugin.wasm");
  writeFileSync(file, wasmPlugin(source));
  const mounts = { host, data, cache, tmp, hidden: [] };
  return { location: file, kind: "wasm", file, mounts, env: {}, cacheFolder: join(folder, "kept"), skipsCache: false };
}

async function start(spec, handlers = {}) {
  const sandbox = await startSandbox(spec, { command() {}, log() {}, failed() {}, ...handlers }, loop, pools);
  cleanUps.push(() => sandbox.stop());
  return sandbox;
}

const plugin = (source, handlers) => start(specFor(source), handlers);

async function reasonOf(promise) {
  const error = await promise.catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  return error.message;
}

describe("messages", () => {
  test("a plugin tells its version and whether it takes pipes", async () => {
    expect(await plugin(() => ({ version: "0.41.2", pipe: "" }))).toMatchObject({
      version: "0.41.2",
      takesPipes: true,
    });
    expect((await plugin(() => ({}))).takesPipes).toBe(false);
  });

  test("an event arrives as a line of decimal bytes", async () => {
    const sandbox = await plugin(({ read, printRead }) => ({ update: read, render: printRead }));
    expect(await sandbox.call("update", Uint8Array.of(0, 9, 10, 99, 100, 255))).toBe(true);
    expect(await sandbox.render(SIZE)).toBe("[0,9,10,99,100,255]\r\n");
  });

  test("the text around a command is drawn", async () => {
    const commands = [];
    const sandbox = await plugin(({ print, send }) => ({ render: print("[é] ") + send([8, 200]) + print("after") }), {
      command: (message) => void commands.push([...message]),
    });
    expect(await sandbox.render(SIZE)).toBe("[é] after");
    expect(commands).toEqual([[8, 200]]);
  });

  test("a reply replaces one that was left unread, and none outlasts its call", async () => {
    const sandbox = await plugin(
      ({ send, read, printRead }) => ({
        render: read + printRead + send([1]) + send([2]) + read + printRead + send([3]),
      }),
      { command: async (message) => message },
    );
    expect(await sandbox.render(SIZE)).toBe("[2]\r\n");
    expect(await sandbox.render(SIZE)).toBe("[2]\r\n");
  });

  test("a large reply arrives whole", async () => {
    const reply = Uint8Array.from({ length: 150_000 }, (_, index) => index % 251);
    const sandbox = await plugin(({ send, read, printRead }) => ({ render: send([]) + read + printRead }), {
      command: () => reply,
    });
    expect(JSON.parse(await sandbox.render(SIZE))).toEqual([...reply]);
  });

  test("a line that is no command is logged and skipped", async () => {
    const logged = [];
    const sandbox = await plugin(({ print }) => ({ render: `${print("[256]")} (call $command)` }), {
      log: (text) => logged.push(text),
    });
    expect(await sandbox.render(SIZE)).toBe("[256]");
    expect(logged).toEqual(["The plugin called the host without printing a command first."]);
  });

  test("a change made by a command holds as soon as the command returns", async () => {
    const countVariables = `(drop (call $sizes (i32.const 16) (i32.const 20))) (return (i32.load (i32.const 16)))`;
    const sandbox = await plugin(
      ({ send }) => ({
        imports: `(import "wasi_snapshot_preview1" "environ_sizes_get" (func $sizes (param i32 i32) (result i32)))`,
        update: send([1]) + countVariables,
      }),
      { command: () => sandbox.change({ env: { ONE: "1" } }) },
    );
    expect(await sandbox.call("update", NOTHING)).toBe(true);
  });

  test("a flood of logging is cut off", async () => {
    let logged = "";
    const sandbox = await plugin(
      ({ log }) => ({
        fields: "(global $count (mut i32) (i32.const 20000))",
        load: `(loop $again ${log("a line\n")}
          (global.set $count (i32.sub (global.get $count) (i32.const 1))) (br_if $again (global.get $count)))`,
      }),
      { log: (text) => (logged += text) },
    );
    await sandbox.call("load", NOTHING);
    expect(logged.length).toBeLessThan(MAX_LOG_CHARACTERS);
    expect(logged).toEndWith("some of what follows is left out.");
  });
});

describe("failures", () => {
  test.each([
    ["a trap", ({ trap }) => ({ load: trap }), "The plugin crashed: unreachable code should not be executed."],
    ["a memory hog", ({ hog }) => ({ load: hog }), "The plugin ran out of memory: it may use at most 64 MiB."],
    ["a flood", ({ flood }) => ({ load: flood }), "The plugin printed more than 8 MiB at once, and was stopped."],
    [
      "a flood that catches every exception",
      ({ flood }) => ({ load: `(loop $retry (try (do ${flood}) (catch_all)) (br $retry))` }),
      "The plugin printed more than 8 MiB at once, and was stopped.",
    ],
    [
      "a loop of commands",
      ({ send }) => ({ load: `(loop $again ${send([1])} (br $again))` }),
      "The plugin sent more than 50000 commands at once, and was stopped.",
    ],
    [
      "endless recursion",
      () => ({ load: "(call $deeper)", fields: "(func $deeper (call $deeper))" }),
      "The plugin crashed: its calls are nested too deeply.",
    ],
    [
      "an exit",
      () => ({
        imports: `(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))`,
        start: "(call $exit (i32.const 0))",
        load: "(call $exit (i32.const 3))",
      }),
      "The plugin exited with status 3.",
    ],
  ])("%s ends the instance with a sentence", async (_, source, reason) => {
    const sandbox = await plugin(source);
    expect(await reasonOf(sandbox.call("load", NOTHING))).toBe(reason);
    expect(await reasonOf(sandbox.render(SIZE))).toBe(reason);
  });

  test("a plugin that spins is stopped, and the one that waited behind it is not", async () => {
    const spec = specFor(({ spin, print }) => ({ update: spin, render: print("fine") }));
    const [spinner, mate] = await Promise.all([start(spec), start(spec)]);
    const [reason, drawn] = await Promise.all([reasonOf(spinner.call("update", NOTHING)), mate.render(SIZE)]);
    expect(reason).toBe("The plugin ran for more than 5 seconds without finishing, and was stopped.");
    expect(drawn).toBe("fine");
  });

  test("stopping a plugin that waits for a reply frees its thread", async () => {
    const spec = specFor(({ send, spin, print }) => ({ update: send([1]) + spin, render: print("fine") }));
    const asked = Promise.withResolvers();
    const waiter = await start(spec, { command: () => new Promise(() => asked.resolve()) });
    const mate = await start(spec);
    const reason = reasonOf(waiter.call("update", NOTHING));
    await asked.promise;
    waiter.stop();
    expect(await reason).toBe("The plugin was stopped.");
    expect(await mate.render(SIZE)).toBe("fine");
  });

  test("an import that girih lacks is named", async () => {
    expect(await reasonOf(plugin(() => ({ imports: `(import "env" "toString" (func))` })))).toBe(
      'The plugin imports "env.toString", which girih does not have.',
    );
  });

  test("a file that is too large, absent or a folder is refused", async () => {
    const spec = specFor(() => ({}));
    truncateSync(spec.file, MAX_FILE_BYTES + 1);
    expect(await reasonOf(start(spec))).toBe("The plugin's file is larger than 64 MiB.");
    expect(await reasonOf(start({ ...spec, file: `${spec.file}.absent` }))).toStartWith("Cannot read ");
    expect(await reasonOf(start({ ...spec, file: spec.mounts.host }))).toEndWith("is not a file.");
  });
});

describe("workers", () => {
  test("a worker takes messages in order, even when the plugin's file has gone", async () => {
    const spec = specFor(({ read, sendRead }) => ({ workers: { echo: read + sendRead } }));
    const heard = [];
    const done = Promise.withResolvers();
    const sandbox = await start(spec, {
      command: ([byte], from) => void (heard.push(`${from} ${byte}`) === 2 && done.resolve()),
    });
    rmSync(spec.file);
    sandbox.postToWorker("echo", Uint8Array.of(1));
    sandbox.postToWorker("echo", Uint8Array.of(2));
    await done.promise;
    expect(heard).toEqual(["worker 1", "worker 2"]);
    expect(() => sandbox.postToWorker("other", NOTHING)).toThrow('no worker named "other"');
  });

  test("a busy worker does not hold up drawing, and only so many messages wait for it", async () => {
    const sandbox = await plugin(({ spin, print }) => ({ workers: { slow: spin }, render: print("fine") }));
    for (let count = 0; count < MAX_WAITING_WORKER_MESSAGES; count++) sandbox.postToWorker("slow", NOTHING);
    expect(() => sandbox.postToWorker("slow", NOTHING)).toThrow("Too many messages");
    expect(await sandbox.render(SIZE)).toBe("fine");
  });

  test("a worker that traps ends its plugin", async () => {
    const failure = Promise.withResolvers();
    const sandbox = await plugin(({ trap }) => ({ workers: { bad: trap } }), { failed: failure.resolve });
    sandbox.postToWorker("bad", NOTHING);
    expect(await reasonOf(failure.promise)).toStartWith('In its worker "bad": The plugin crashed');
  });
});

describe("the cache", () => {
  const saying = (text) => specFor(({ print }) => ({ render: print(text) }));
  const cachedFile = ({ cacheFolder }) => join(cacheFolder, "modules", ...readdirSync(join(cacheFolder, "modules")));

  async function drawOnce(spec) {
    const sandbox = await start(spec);
    return sandbox.render(SIZE).finally(() => sandbox.stop());
  }

  test("is used unless a fresh start is asked for", async () => {
    const [spec, other] = [saying("own"), saying("kept")];
    await Promise.all([drawOnce(spec), drawOnce(other)]);
    writeFileSync(cachedFile(spec), readFileSync(cachedFile(other)));
    expect(await drawOnce(spec)).toBe("kept");
    expect(await drawOnce({ ...spec, skipsCache: true })).toBe("own");
  });

  test("is not needed: it may be damaged or impossible to write", async () => {
    const spec = saying("own");
    await drawOnce(spec);
    truncateSync(cachedFile(spec), 8);
    expect(await drawOnce(spec)).toBe("own");
    expect(await drawOnce({ ...spec, cacheFolder: spec.file })).toBe("own");
  });

  test("does not hide a change to the file from the next instance", async () => {
    const spec = saying("old");
    await start(spec);
    writeFileSync(spec.file, readFileSync(saying("newer").file));
    expect(await drawOnce(spec)).toBe("newer");
  });
});

describe("threads", () => {
  function instanceIn(pool, location) {
    const thread = pool.threadFor(location, loop);
    const remote = new RemoteInstance(thread, location, { command() {}, log() {}, ended() {} });
    cleanUps.push(() => remote.end(failed("Over.")));
    return { thread, remote };
  }

  test("each location has its own until they run out, and an unused one is given up", () => {
    const pool = new Pool(2, createSharedWords());
    const [first, again, second, third, fourth] = [..."aabcd"].map((location) => instanceIn(pool, location));
    expect([again, second, third, fourth].map(({ thread }) => thread === first.thread)).toEqual([
      true,
      false,
      true,
      false,
    ]);
    second.remote.end(failed("Over."));
    fourth.remote.end(failed("Over."));
    expect([first.thread, second.thread].includes(instanceIn(pool, "e").thread)).toBe(false);
  });

  test("one that shows no sign of life is abandoned", async () => {
    const timers = spyOn(loop, "timer");
    const { thread, remote } = instanceIn(new Pool(1, createSharedWords()), "a");
    const [watch] = timers.mock.lastCall;
    // The thread knows no such instance, so it never answers.
    const reason = reasonOf(remote.run({ type: "render", size: SIZE }));
    for (let round = 0; round < 10; round++) watch();
    expect(await reason).toBe("The plugin's thread stopped responding.");
    expect(thread.instances.size).toBe(0);
  });
});
