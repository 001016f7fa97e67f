import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { eventually, startSession } from "../support/index.ts";

// sudo's arguments cannot be read on macOS, nor on Linux with hidepid. These programs hide theirs without privileges,
// and take a shell's name.
const PRELUDE = `
  const { symbols: libc } = require("bun:ffi").dlopen("libc.so.6", {
    mprotect: { args: ["u64", "u64", "i32"], returns: "i32" },
    syscall: { args: ["i64", "i64"], returns: "i32" },
    prctl: { args: ["i32", "ptr"], returns: "i32" },
    pause: { args: [], returns: "i32" },
  });
  const PR_SET_NAME = 15;
  libc.prctl(PR_SET_NAME, Buffer.from("bash\\0"));
  console.log("pid", process.pid, "hides");`;

const GUARD_ARGUMENTS = `
  const start = BigInt(require("fs").readFileSync("/proc/self/stat", "utf8").split(" ")[47]);
  libc.mprotect(start & ~4095n, 4096, 0);
  libc.pause();`;

const END_FIRST_THREAD = `
  new Worker(URL.createObjectURL(new Blob(["setInterval(() => {}, 1e6); postMessage(0)"]))).onmessage = () =>
    libc.syscall(60, 0);`;

test.if(process.platform === "linux" && process.arch === "x64").each([
  ["guards its arguments", GUARD_ARGUMENTS],
  ["has ended its first thread", END_FIRST_THREAD],
])("a pane whose program %s is not taken for a shell at its prompt", async (_, hiding) => {
  await using mux = await startSession({ files: { "hide.js": PRELUDE + hiding } });
  mux.type(`${process.execPath} hide.js\r`);
  await mux.waitFor(/pid \d+ hides/);
  const pid = Number(/pid (\d+) hides/.exec(await mux.action("dump-screen"))![1]);
  try {
    await eventually(() => readFileSync(`/proc/${pid}/cmdline`).length === 0);

    expect((await mux.panes())[0]).toMatchObject({ foreground_pid: pid, state: "working" });
    const guarded = await mux.run(["action", "write-chars", "--if-command", "bash", "a password"]);
    expect(guarded.status).not.toBe(0);
  } finally {
    process.kill(pid, "SIGKILL");
  }
  await eventually(async () => expect((await mux.panes())[0].state).toBe("idle"));
});

test.if(process.platform === "linux")("Ctrl q asks first if a shell's arguments cannot be read", async () => {
  await using mux = await startSession({ files: { "hide.js": PRELUDE + GUARD_ARGUMENTS } });
  mux.type(`exec ${process.execPath} hide.js\r`);
  await mux.waitFor(/pid \d+ hides/);
  await eventually(async () => expect((await mux.panes())[0].foreground_command).toBeNull());

  mux.press("Ctrl q");

  await mux.waitFor("Still running: bash. Quit");
});
