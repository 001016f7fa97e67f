import { expect, test } from "bun:test";
import { join } from "node:path";
import { startSession } from "../../support/index.ts";
import { grant } from "../../support/plugin.ts";
import { writeWasmPlugin } from "../../support/wasm.ts";
import { command } from "../wire.ts";

// What Zellij does without promising it, and plugins have come to count on.

const increase = (name: string) => `(global.set $${name} (i32.add (global.get $${name}) (i32.const 1)))`;
const counters = (...names: string[]) => names.map((name) => `(global $${name} (mut i32) (i32.const 0))`).join("");

test("a module draws after each event for which it asks to, however many are waiting", async () => {
  await using mux = await startSession();
  const url = writeWasmPlugin(join(mux.home.path, "each.wasm"), ({ send, print }) => ({
    fields: counters("told", "undrawn", "skipped"),
    load: send(command("Subscribe", ["Key"])),
    update: `${increase("told")} (if (global.get $undrawn) (then ${increase("skipped")})) ${increase("undrawn")}`,
    render: `(global.set $undrawn (i32.const 0)) ${print("ready ")}
      (if (i32.eq (global.get $told) (i32.const 50)) (then
        (if (global.get $skipped) (then ${print("drew: some")}) (else ${print("drew: all")}))))`,
  }));
  await mux.action("plugin", url);
  await mux.waitFor("ready");
  mux.type("x".repeat(50));
  await mux.waitFor(/drew: (some|all)/);
  expect(mux.text()).toContain("drew: all");
});

test("a module from before `WatchFilesystem` has its folder watched by subscribing", async () => {
  await using mux = await startSession();
  const url = writeWasmPlugin(join(mux.home.path, "old.wasm"), ({ send, print }) => ({
    version: "0.39.2",
    fields: counters("told"),
    load: send(command("Subscribe", ["FileSystemUpdate"])),
    update: increase("told"),
    render: `(if (global.get $told) (then ${print("has changed")}) (else ${print("waiting")}))`,
  }));
  await mux.action("plugin", "--cwd", mux.home.mkdir("project"), url);
  await mux.waitFor("waiting");
  mux.home.write("project/tasks", "make");
  await mux.waitFor("has changed");
  expect(mux.text()).not.toContain("waiting");
});

test("a module from before 0.45 keeps being told of an idle session, and again when it is back in sight", async () => {
  await using mux = await startSession();
  const path = join(mux.home.path, "clock.wasm");
  const url = writeWasmPlugin(path, ({ send, print }) => ({
    version: "0.41.2",
    fields: counters("told"),
    load: `${send(command("RequestPluginPermissions", ["ReadApplicationState"]))}
      ${send(command("Subscribe", ["SessionUpdate"]))}`,
    update: increase("told"),
    render: `(local $drawn i32) ${print("ticks:")}
      (loop $each ${print("x")}
        (local.set $drawn (i32.add (local.get $drawn) (i32.const 1)))
        (br_if $each (i32.lt_u (local.get $drawn) (global.get $told))))`,
  }));
  grant(mux.home, path, ["ReadApplicationState"]);
  const tickOn = async (): Promise<void> => {
    await mux.waitFor("ticks:x");
    await mux.waitFor(`${/ticks:x+/.exec(mux.text())![0]}xxx`);
  };

  await mux.action("plugin", url);
  await tickOn();
  await mux.action("new-tab");
  await mux.waitForGone("ticks:");
  await mux.action("go-to-previous-tab");
  await tickOn();
});
