import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { createHome, eventually } from "./index.ts";
import { keyBytes } from "./keys.ts";

const program = "/bin/sh";

test("a program has the PTY as its controlling terminal, and learns of a resize", async () => {
  await using home = createHome();
  const screen = home.open([], { program, columns: 30, rows: 6 });
  await screen.waitForPrompt();

  screen.resize(40, 8);
  screen.type("stty size </dev/tty\r");
  await screen.expectScreen(["$ stty size </dev/tty", "8 40", "$"]);

  screen.type("exec cat\r");
  await eventually(() => home.processes().some(({ command }) => command === "cat"));
  screen.press("Ctrl c");
  expect(await screen.exited).toBe(130);
});

test("all of a program's output is drawn by the time it has exited", async () => {
  await using home = createHome();
  const screen = home.open(["-c", String.raw`seq 20000; printf '\033[?25l😀\033[1;38;2;1;2;3mend'; exit 3`], {
    program,
  });

  expect(await screen.exited).toBe(3);
  expect(screen.find("end")).toEqual({ x: 2, y: 23 });
  expect(screen.cell(2, 23)).toMatchObject({ text: "e", bold: true, foreground: "#010203", background: "default" });
  expect(screen.cursor).toEqual({ x: 5, y: 23, visible: false });
});

test("closing the terminal hangs up on its program", async () => {
  await using home = createHome();
  const screen = home.open(["-c", "echo ready; exec sleep 600"], { program });
  await screen.waitFor("ready");

  screen.close();

  expect(await screen.exited).toBe(129);
});

test("the terminal answers queries", async () => {
  await using home = createHome();
  const screen = home.open(["-c", String.raw`stty raw -echo; printf '\033[6n'; head -c 6 | tail -c 4`], { program });

  await screen.expectScreen(["1;1R"]);
});

test("a wait that cannot succeed shows the screen", async () => {
  await using home = createHome();
  const screen = home.open(["-c", "echo cedar"], { program });

  await expect(screen.waitFor("juniper")).rejects.toThrow(/status 0 while waiting for "juniper".*\|cedar /s);
});

test("leaving a home kills what was left running and removes its files", async () => {
  const home = createHome();
  await home.run(["-c", "sleep 600 >/dev/null 2>&1 &"], { program });
  await eventually(() => home.processes().length === 1);

  await home[Symbol.asyncDispose]();

  expect(home.processes()).toEqual([]);
  expect(existsSync(home.path)).toBe(false);
});

test("an error in a server's log fails the test", async () => {
  const home = createHome();
  home.write(".local/state/girih/logs/test.log", "12:00:00 ERROR out of ink\n");

  await expect(home[Symbol.asyncDispose]()).rejects.toThrow("out of ink");
});

test("keys are sent as a plain terminal sends them", () => {
  const names = ["Ctrl p", "Alt n", "Up", "Alt Left", "F1", "Ctrl PageUp", "Shift Tab"];
  expect(names.map((name) => keyBytes(name)).join(" ")).toBe("\x10 \x1bn \x1b[A \x1b[1;3D \x1bOP \x1b[5;5~ \x1b[Z");
});
