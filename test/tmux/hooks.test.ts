import { expect, test } from "bun:test";
import { eventually, startSession } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

/** Has each hook add a format to a log, and returns a wait for that log. */
async function logHooks(tmux: Tmux, names: readonly string[], format: string) {
  await tmux.ok("set", "-g", "@log", "");
  for (const name of names) await tmux.ok("set-hook", "-g", name, `set -gaF @log '${format};'`);
  return (...entries: string[]) =>
    eventually(async () => expect((await tmux.ok("show", "-gv", "@log")).split(";").slice(0, -1)).toEqual(entries));
}

const shows = (tmux: Tmux, format: string, text: string, target = "") =>
  eventually(async () => expect(await tmux.ok("display", "-p", "-t", target, format)).toBe(text));

test("a command's hook runs before the notifications that it caused, and knows its arguments", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "main");
  const names = ["after-new-window", "window-linked", "session-window-changed", "command-error"];
  const logged = await logHooks(tmux, names, "#{hook} #{hook_flag_n} #{hook_session_name} #{hook_window} #I");
  await tmux.ok("neww", "-n", "two");
  await tmux.error("selectw", "-t", "9");
  await logged(
    "after-new-window two   1",
    "session-window-changed  main  1",
    "window-linked  main @1 1",
    "command-error    1",
  );
});

test("the nearest hook runs, in the order of its indexes, and what it does fires no hooks", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-n", "a", ";", "neww", "-n", "b");
  const logged = await logHooks(tmux, ["window-renamed"], "global #W");
  await tmux.ok("set-hook", "-w", "window-renamed[5]", "set -gaF @log 'own #W;'");
  await tmux.ok("set-hook", "-wa", "window-renamed", "renamew '#W!'");
  expect(await tmux.ok("show-hooks", "-w")).toStartWith('window-renamed[0] rename-window "#W!"\nwindow-renamed[5] ');
  await tmux.ok("renamew", "-t", "a", "c");
  await tmux.ok("renamew", "d");
  await logged("global c", "own d!");
  await tmux.ok("set", "@mine", "set -gaF @log '#{hook};'", ";", "set-hook", "-R", "@mine");
  await logged("global c", "own d!", "@mine");
});

test("the focus is reported to hooks and programs while focus-events is on", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "stty raw; printf '\\033[?1004hready'; cat >got", ";", "splitw");
  await tmux.ok("set", "focus-events", "on");
  const names = ["pane-focus-in", "pane-focus-out", "client-focus-out"];
  const logged = await logHooks(tmux, names, "#{hook}#{hook_pane}");
  const screen = tmux.open(["attach"]);
  await screen.waitFor("ready");
  await tmux.ok("selectp", "-t", "%0");
  await eventually(() => tmux.home.read("got") === "\x1b[I");
  screen.type("\x1b[O");
  await eventually(() => tmux.home.read("got") === "\x1b[I\x1b[O");
  await logged("pane-focus-in%1", "pane-focus-out%1", "pane-focus-in%0", "pane-focus-out%0", "client-focus-out");
});

test("a bell, output and silence flag a window until it is selected", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat", ";", "neww", "-d", "read a; printf '\\a'; cat");
  const logged = await logHooks(tmux, ["alert-bell", "alert-activity", "alert-silence"], "#{hook} #I");
  const screen = tmux.open(["attach"]);
  await shows(tmux, "#{session_attached}", "1");
  await tmux.ok("send", "-t", ":1", "Enter");
  await shows(tmux, "#F", "!", ":1");
  await eventually(() => /(?<!\x1b\][^\x07\x1b]*)\x07/.test(screen.output));
  await tmux.ok("set", "visual-activity", "on", ";", "set", "-t", ":1", "monitor-activity", "on");
  await tmux.ok("send", "-t", ":1", "x");
  await screen.waitFor("Activity in window 1");
  await tmux.ok("set", "-t", ":1", "monitor-silence", "1");
  await shows(tmux, "#F", "##!~", ":1");
  await logged("alert-bell 1", "alert-activity 1", "alert-silence 1");
  expect(await tmux.ok("selectw", "-t", ":1", ";", "display", "-p", "#F")).toBe("*");
});

test("a window is named for its program, until someone names it", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "send", "cat", "Enter");
  await shows(tmux, "#W", "cat");
  await tmux.ok("set", "automatic-rename-format", "in #{pane_current_command}", ";", "send", "C-d");
  await shows(tmux, "#W", "in sh");
  await tmux.ok("send", "clear; printf '\\033kone\\033\\\\%s\\n' x", "Enter");
  await eventually(async () => /^x$/m.test(await tmux.ok("capturep", "-p")));
  expect(await tmux.ok("display", "-p", "#W")).not.toBe("one");
  await tmux.ok("set", "allow-rename", "on", ";", "send", "printf '\\033ktwo\\033\\\\'", "Enter");
  await shows(tmux, "#W #{automatic-rename}", "two 0");
});

test("options decide what a pane's program may do to its screen", async () => {
  await using tmux = createTmux();
  const program = "seq 50; printf '\\033[H\\033[2J\\033]2;mine\\007\\033[?1049hend'; cat";
  const run = async () => {
    await tmux.ok("neww", program);
    await eventually(async () => (await tmux.ok("capturep", "-p")).includes("end"));
    return tmux.ok("display", "-p", "#{history_limit} #{history_size} #{alternate_on} #{==:#T,mine}");
  };
  await tmux.ok("new", "-d");
  expect(await run()).toBe("2000 50 1 1");
  for (const name of ["scroll-on-clear", "allow-set-title", "alternate-screen"])
    await tmux.ok("set", "-g", name, "off");
  await tmux.ok("set", "history-limit", "100");
  expect(await run()).toBe("100 27 0 0");
});

test("a session that is left alone locks, and again after each unlocking", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "set", "lock-after-time", "1", ";", "set", "lock-command", "echo locked >>~/locks");
  tmux.open(["attach"]);
  await eventually(() => expect(tmux.home.read("locks")).toStartWith("locked\nlocked\n"));
});

test("a client's hooks run when it is resized, and when it takes over from another", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  const logged = await logHooks(tmux, ["client-resized", "client-active"], "#{hook}");
  const first = tmux.open(["attach"]);
  await first.waitFor("[0]");
  await tmux.open(["attach"]).waitFor("[0]");
  await logged("client-resized", "client-resized");
  first.type("x");
  await logged("client-resized", "client-resized", "client-active");
  first.resize(50, 20);
  await logged("client-resized", "client-resized", "client-active", "client-resized");
});

test("Escape waits for escape-time, and is Alt with a key that comes within it", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "set", "escape-time", "10000", ";", "bind", "-n", "M-x", "set", "-g", "@alt", "1");
  const screen = tmux.open(["attach"]);
  await screen.waitFor("[0]");
  screen.type("\x1b");
  // Longer than girih waits by itself.
  await Bun.sleep(200);
  screen.type("x");
  await shows(tmux, "#{@alt}", "1");
});

test("the last session's hook runs before the server ends", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "last");
  await tmux.ok("set-hook", "-g", "session-closed", "run 'echo #{hook_session_name} >~/closed'", ";", "kill-session");
  await eventually(() => expect(tmux.home.read("closed")).toBe("last\n"));
});

test("a name that a program chose is only text to a hook's shell command", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "set", "-g", "allow-rename", "on");
  await tmux.ok("set-hook", "-g", "window-renamed", "run 'echo #{hook_window_name} >>~/names'");
  await tmux.ok("neww", "printf '\\033k$(echo ran)\\033\\\\'; cat");
  await eventually(() => expect(tmux.home.read("names")).toContain("$(echo ran)\n"));
});

test("panes' options, hooks, buffers and the watch for silence outlast a crash", async () => {
  await using tmux = createTmux();
  await tmux.ok(
    "start",
    ";",
    "set",
    "-g",
    "history-limit",
    "15000",
    ";",
    "set",
    "-g",
    "alternate-screen",
    "off",
    ";",
    "new",
    "-d",
    "seq 20000; printf '\\033kname\\033\\\\\\033[?1049hend'; cat",
  );
  await eventually(async () => (await tmux.ok("capturep", "-p")).endsWith("20000\nend"));
  const logged = await logHooks(tmux, ["alert-silence"], "#{hook}");
  await tmux.ok("setb", "one", ";", "setb", "two", ";", "setb", "-b", "buffer0", "-n", "first");
  await tmux.ok("set", "silence-action", "any", ";", "set", "monitor-silence", "2");
  const pid = await tmux.ok("display", "-p", "#{pid}");
  process.kill(Number(pid), "SIGKILL");
  await eventually(async () => (await tmux.ok("display", "-p", "#{pid}")) !== pid);
  expect(await tmux.ok("capturep", "-p")).toEndWith("20000\nend");
  expect(await tmux.ok("display", "-p", "#{history_limit} #{history_size} #{alternate_on}")).toBe("15000 15000 0");
  expect(await tmux.ok("lsb", "-F", "#{buffer_name}")).toBe("buffer1\nfirst");
  await logged("alert-silence");
});

test("a session that girih started has names for its windows, and alerts", async () => {
  await using mux = await startSession();
  mux.screen.type("girih tmux-env -- sh\r");
  mux.screen.type(
    `tmux neww -d "printf '\\\\a'; exec cat"; until tmux lsw -F '<#W#F>' | grep '<cat!>'; do sleep 0.1; done\r`,
  );
  await mux.screen.waitFor(/^\W*<cat!>/m);
});

test("what a command's hook does still fires the hooks of notifications", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-n", "a", ";", "set-hook", "-g", "after-new-window", "renamew c");
  const logged = await logHooks(tmux, ["window-renamed", "after-rename-window"], "#{hook} #W");
  await tmux.ok("neww", "-n", "b");
  await logged("window-renamed c");
});
