// A control client has no screen, but is asked questions and given popups, as in tmux 3.6a.

import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";
import { startControl } from "./control-client.ts";

test("send-keys -K answers a control client's prompts", async () => {
  await using tmux = createTmux();
  await startControl(tmux, "new", "cat");
  const name = await tmux.ok("lsc", "-F", "#{client_name}");
  const press = (...keys: string[]) => tmux.ok("send", "-K", "-c", name, ...keys);
  await tmux.ok("command-prompt", "-b", "-t", name, "-I", "ne", "set -g @typed '%1'");
  await press("Tab", "C-u", "ab", "Left", "x", "Enter");
  for (const key of ["y", "n"]) {
    await tmux.ok("confirm", "-b", "-t", name, `set -g @confirmed ${key}`);
    await press(key);
  }
  expect(await tmux.ok("display", "-p", "#{@typed} #{@confirmed}")).toBe("axb y");
});

test("a control client's popup has a terminal, takes its keys, and is seen by nobody", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "cat");
  const name = await tmux.ok("lsc", "-F", "#{client_name}");
  const popup = (command: string) => tmux.run(["popup", "-c", name, "-E", "-d", tmux.home.path, command]);
  expect(await popup("stty size >size; exit 3")).toMatchObject({ status: 3, stderr: "" });
  expect(tmux.home.read("size")).toBe("10 38\n");

  await control.ask("refresh -C 100x40");
  const reading = popup("stty size >size; read status; exit $status");
  await eventually(() => tmux.home.read("size") === "18 48\n");
  const screen = tmux.open(["attach"]);
  await screen.waitFor("[0]");
  screen.type("for the pane");
  await eventually(async () => (await tmux.ok("capturep", "-p")).includes("for the pane"));
  await tmux.ok("send", "-K", "-c", name, "7", "Enter");
  expect((await reading).status).toBe(7);

  const abandoned = popup("echo waits >size; cat");
  await eventually(() => tmux.home.read("size") === "waits\n");
  await tmux.ok("detach", "-t", name);
  expect((await abandoned).status).toBe(129);
});
