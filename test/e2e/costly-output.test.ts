import { expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, startSession } from "../support/index.ts";

test("a command's exit is reported only after all its costly output", async () => {
  await using mux = await startSession({ columns: 300, rows: 100 });
  const script = `printf '\\033#8%.0s' $(seq 1000); printf '\\033[2J\\033[3J\\033[Hlast words'; exit 3`;
  const { stdout } = await mux.run(["run", "--", "sh", "-c", script]);
  const pane = ["--pane-id", stdout.trim()];
  await eventually(async () => expect(await mux.action("list-panes", "--json")).toMatch(/"exit_status": ?3/));
  expect(await mux.action("dump-screen", ...pane)).toStartWith("last words");
});

test("an image in a file of several pieces is read and deleted, and replies keep their order", async () => {
  await using mux = await startSession();
  const path = join("/tmp", `tty-graphics-protocol-${crypto.randomUUID()}`);
  writeFileSync(path, Buffer.alloc(1000 * 1000 * 4));
  const image = `\\033_Gi=7,s=1000,v=1000,t=t;${Buffer.from(path).toString("base64")}\\033\\\\`;
  const script = `stty raw -echo; printf '${image}\\033[5n'; head -c 15 | cat -v`;
  await mux.run(["run", "--", "sh", "-c", script]);
  await mux.screen.waitFor("^[_Gi=7;OK^[\\^[[0n");
  expect(existsSync(path)).toBe(false);
});
