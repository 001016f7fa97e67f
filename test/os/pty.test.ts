import { expect, test } from "bun:test";
import { Children } from "../../src/os/children.ts";
import { close } from "../../src/os/descriptor.ts";
import { openPty, spawnOnPty } from "../../src/os/pty.ts";
import { Stream } from "../../src/os/stream.ts";
import { runLoop } from "./run-loop.ts";

const size = { columns: 33, rows: 7 };
const children = new Children();

test("a program gets its terminal, size, directory and variables, and its status comes back", async () => {
  const master = openPty(size);
  let output = "";
  const status = await runLoop<number | null>((loop, done) => {
    const argv = ["sh", "-c", 'stty size </dev/tty; pwd; echo "$WORD"; exit 5'];
    const pid = spawnOnPty(master, {
      file: "/bin/sh",
      argv,
      cwd: "/usr",
      env: { WORD: "größe", PATH: "/usr/bin:/bin" },
    });
    const stream = new Stream(loop, master, {
      data: (buffer, length) => {
        output += Buffer.from(buffer.subarray(0, length));
      },
      ended() {},
    });
    children.onExit(pid, (status) => {
      stream.readWaiting(1000);
      stream.close();
      done(status);
    });
  });
  expect({ output, status }).toEqual({ output: "7 33\r\n/usr\r\ngröße\r\n", status: 5 });
});

test.each([
  ["/no/program", "/", "No such file"],
  ["/usr", "/", "Permission denied"],
  ["/bin/sh", "/no/folder", "No such file"],
])("starting %s in %s fails with the system's reason", (file, cwd, reason) => {
  const master = openPty(size);
  expect(() => spawnOnPty(master, { file, argv: [file], cwd, env: {} })).toThrow(reason);
  close(master);
});
