// capture-pane, clear-history, pipe-pane, respawning and remain-on-exit. The expected texts are tmux 3.6a's.

import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";
import { startControl } from "./control-client.ts";

const prints = (tmux: Tmux, args: string[], text: string) =>
  eventually(async () => expect(await tmux.ok(...args)).toBe(text));
const shows = (tmux: Tmux, format: string, text: string) => prints(tmux, ["display", "-p", format], text);
const start = (tmux: Tmux, script: string, ...more: string[]) =>
  tmux.ok("new", "-d", "-s", "a", "-x", "30", "-y", "3", script, ...more);

test("history can be captured under the alternate screen, and cleared", async () => {
  await using tmux = createTmux();
  await start(tmux, String.raw`seq 4; printf '\033[?1049h\033[Halt\033]0;ti\\t'; exec cat`);
  await prints(tmux, ["capturep", "-pPC"], String.raw`\033]0;ti\134t`);
  expect(await tmux.ok("capturep", "-p", "-S", "-")).toBe("1\n2\nalt\n\n");
  expect(await tmux.ok("capturep", "-pa", "-S", "-")).toBe("3\n4\n");
  await tmux.ok("clearhist");
  expect(await tmux.ok("capturep", "-p", "-S", "-")).toBe("alt\n\n");
});

test("with no alternate screen -a is an error, unless it is quiet", async () => {
  await using tmux = createTmux();
  await start(tmux, "cat");
  expect(await tmux.error("capturep", "-pa")).toBe("no alternate screen");
  expect((await tmux.run(["capturep", "-paq"])).stdout).toBe("\n");
});

test("an emoji of several parts takes two cells, and a pane may name its colour", async () => {
  await using tmux = createTmux();
  await start(tmux, "printf '👍🏻🤷‍♂️🇸🇪❤️\\033]11;DodgerBlue4\\007'; exec cat");
  await shows(tmux, "#{cursor_x} #{pane_bg}", "8 #104e8b");
});

test("a dead pane says how it ended, ignores keys, and can be started again", async () => {
  await using tmux = createTmux();
  await start(
    tmux,
    "cat",
    ";",
    "set",
    "remain-on-exit",
    "on",
    ";",
    "set",
    "remain-on-exit-format",
    "end #{pane_dead_status}",
  );
  await tmux.ok("set-hook", "-g", "pane-died", "set -gF @died '#{hook_pane}'");
  expect(await tmux.error("respawnp")).toBe("respawn pane failed: pane a:0.0 still active");
  expect(await tmux.error("respawnw")).toBe("respawn window failed: window a:0 still active");
  const state = "#{pane_dead}|#{pane_dead_status}|#{pane_dead_signal}|#{pane_height}";
  await tmux.ok("respawnp", "-k", "-c", "/tmp", "-e", "A=1", 'echo; echo "$A $PWD"; exit 3');
  await shows(tmux, state, "1|3||3");
  expect(await tmux.ok("capturep", "-p")).toBe("1 /tmp\n\nend 3");
  await shows(tmux, "#{@died}", "%0");
  expect(await tmux.error("pipep", "cat")).toBe("target pane has exited");
  await tmux.home.run(["--session", "a", "action", "write", "3"]);
  await tmux.ok("respawnp", "kill $$");
  await shows(tmux, state, "1||15|3");
  await tmux.ok("respawnw", "cat");
  await shows(tmux, `${state} #{pane_start_command} #{pane_start_path}`, "0|||3 cat /tmp");
});

test("respawning ends the old program, and with `failed` a success closes the pane", async () => {
  await using tmux = createTmux();
  await start(tmux, "cat", ";", "neww", "exec sleep 1000", ";", "set", "remain-on-exit", "failed");
  await tmux.ok("respawnp", "-k", "false");
  await shows(tmux, "#{pane_dead_status}", "1");
  await eventually(() => !tmux.home.processes().some(({ command }) => command === "sleep 1000"));
  await tmux.ok("respawnp", "true");
  await shows(tmux, "#{session_windows}", "1");
});

test("the rest of a command line runs before a new pane's program is heard from", async () => {
  await using tmux = createTmux();
  await start(tmux, "cat");
  for (let round = 0; round < 10; round++)
    await tmux.ok("neww", "true", "now", ";", "neww", "-d", "cat", ";", "set", "remain-on-exit", "on");
  await tmux.ok("neww", "-d", "-t9999", "echo first", ";", "pipep", "-t9999", "cat >log");
  await eventually(() => expect(tmux.home.read("log")).toBe("first\r\n"));
  await prints(tmux, ["lsw", "-f", "#{pane_dead}", "-F", "x"], Array(10).fill("x").join("\n"));
});

test("a new program's own command sees what it has printed, while the line that started it goes on", async () => {
  await using tmux = createTmux();
  const more = Array.from({ length: 10 }, () => [";", "neww", "-d", "cat"]).flat();
  await start(tmux, "echo mine; tmux capturep -pE0 >seen; exec cat", ...more);
  await eventually(() => expect(tmux.home.read("seen")).toBe("mine\n"));
});

test("a pipe takes a pane's output, is replaced or toggled at once, and can type into the pane", async () => {
  await using tmux = createTmux();
  await start(tmux, "stty -echo; echo ready; exec cat");
  await prints(tmux, ["capturep", "-pE0"], "ready");
  await tmux.ok("pipep", "cat >first; sleep 1000", ";", "pipep", "-IO", "echo typed; cat >'#S.log'");
  await eventually(() => expect(tmux.home.read("a.log")).toBe("typed\r\n"));
  await shows(tmux, "#{pane_pipe}", "1");
  await tmux.ok("pipep", "-o", "cat");
  await shows(tmux, "#{pane_pipe}", "0");
  await tmux.ok("pipep", "-I", "cat; echo more");
  await prints(tmux, ["capturep", "-pS-1"], "ready\ntyped\nmore\n");
  await shows(tmux, "#{pane_pipe}", "0");
  expect(tmux.home.read("first")).toBe("");
});

test("an empty pane's pid is 0", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat");
  expect(await tmux.ok("splitw", "-PF", "#{pane_pid}", "")).toBe("0");
});

test("a pane has the PATH of a caller that is not attached, and otherwise its session's", async () => {
  await using tmux = createTmux();
  const report = (name: string) => `echo "\${PATH#*:}" >${tmux.home.path}/${name}; read line`;
  const call = (name: string, ...words: string[]) =>
    tmux.run([...words, report(name)], { env: { PATH: `/${name}:/usr/bin:/bin` } });
  await tmux.ok("new", "-d", "-s", "first");
  await call("session", "new", "-d", "-s", "s", "-e", "PATH=/of-session");
  await call("window", "neww", "-t", "s:1");
  await call("split", "splitw", "-t", "s:1", "-e", "PATH=/given");
  await call("again", "respawnp", "-k", "-t", "s:1");
  for (const name of ["session", "window", "split", "again"])
    await eventually(() => tmux.home.read(name) === `/${name}:/usr/bin:/bin\n`);
  const control = await startControl(tmux, "attach", "-t", "s");
  await control.ask(`neww '${report("attached")}'`);
  await eventually(() => tmux.home.read("attached") === "/of-session\n");
});

test("without wrapping, the cursor stays in the last column", async () => {
  await using tmux = createTmux();
  await start(tmux, "printf '\\033[?7l%040dend'; cat");
  await eventually(async () => (await tmux.ok("capturep", "-p")).includes("d"));
  await shows(tmux, "#{cursor_x}", "29");
});
