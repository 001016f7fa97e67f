// The order of commands, what an error skips, and where output goes. The expected results are those of tmux 3.6a.

import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

async function started(): Promise<Tmux> {
  const tmux = createTmux();
  await tmux.ok("new-session", "-d", "-s", "main", "sleep 1000");
  return tmux;
}

/** Standard output, standard error and the exit status. */
async function sourced(tmux: Tmux, text: string, ...flags: string[]) {
  const path = tmux.home.write("c", text);
  const { stdout, stderr, status } = await tmux.run(["source-file", ...flags, path]);
  return [stdout.replaceAll(path, "c"), stderr.replaceAll(path, "c"), status];
}

test("an error skips the rest of its line, or of its string", async () => {
  await using tmux = await started();
  const error = "can't find window: 99\n";
  const lines = "display -p a; killw -t 99; display -p b\ndisplay -p c";
  expect(await sourced(tmux, lines)).toEqual(["a\nc\n", error, 1]);
  expect(await sourced(tmux, `if -F 1 { ${lines} }; display -p d`)).toEqual(["a\nc\nd\n", error, 1]);
  expect(await sourced(tmux, `if -F 1 ${JSON.stringify(lines)}; display -p d`)).toEqual(["a\nd\n", error, 1]);
  const unknown = "c:1: unknown command: foo\n";
  expect(await sourced(tmux, "if -F 1 foo; display -p d\ndisplay -p e")).toEqual(["e\n", unknown, 1]);
  expect(await sourced(tmux, "if true foo; display -p d")).toEqual(["d\n", unknown, 1]);
  expect(await sourced(tmux, "display -p a\nfoo")).toEqual(["c:2: unknown command: foo\n", "", 1]);
});

test("hooks run right after their command, and fire no hooks", async () => {
  await using tmux = await started();
  await tmux.ok("set-hook", "-g", "after-rename-window", 'display -p "#{hook} #{hook_arguments}"; renamew -- -z');
  await tmux.ok("set-hook", "-g", "command-error", 'display -p "#{hook} #{hook_flag_t}"');
  expect(await tmux.ok("renamew", "y", ";", "display", "-p", "#W")).toBe("after-rename-window y\n-z");
  expect(await sourced(tmux, "killw -t 77; display -p x")).toEqual([
    "command-error 77\n",
    "can't find window: 77\n",
    1,
  ]);
  await tmux.ok("set-hook", "-g", "window-linked", "neww -d 'sleep 1000'");
  await tmux.ok("new-window", "-d", "sleep 1000", ";", "run", "true");
  expect(await tmux.ok("display", "-p", "#{session_windows}")).toBe("3");
});

test("run-shell gives its caller the output and the status", async () => {
  await using tmux = await started();
  expect(await sourced(tmux, "run 'exit 3'; display -p d")).toEqual(["'exit 3' returned 3\nd\n", "", 3]);
  expect(await sourced(tmux, "run 'echo a; echo b >&2; printf c'")).toEqual(["a\nc\n", "", 0]);
  expect(await sourced(tmux, "run -E 'echo a; echo b >&2'")).toEqual(["a\nb\n", "", 0]);
  expect(await sourced(tmux, "run 'kill -9 $$'")).toEqual(["'kill -9 $$' terminated by signal 9\n", "", 137]);
  expect(await sourced(tmux, "run -C 'display -p #{pane_id}'; run -c /usr pwd")).toEqual(["%0\n/usr\n", "", 0]);
  expect(await sourced(tmux, "A=1\n%hidden B=2\nrun 'echo $A$B'\ndisplay -p $B")).toEqual(["1\n2\n", "", 0]);
  expect(await tmux.ok("run", "tmux display -p '##{pid}'")).toBe(await tmux.ok("display", "-p", "#{pid}"));
  expect(await tmux.error("run", "-d", "x")).toBe("invalid delay time: x");
  expect(await tmux.error("run", "yes")).toBe("'yes' printed more than 16 MiB");
});

test("commands in the background do not hold their caller up", async () => {
  await using tmux = await started();
  await tmux.ok("if", "-b", "tmux wait go", "set -g @a yes; wait -S done", "set -g @a no; wait -S done");
  expect(await tmux.ok("wait", "-S", "go", ";", "wait", "done", ";", "show", "-gv", "@a")).toBe("yes");
});

describe("source-file", () => {
  test("takes patterns, formats and standard input", async () => {
    await using tmux = await started();
    const first = tmux.home.write("d/{a}.conf", "display -p '#{b:current_file}'");
    const folder = first.replace(/\/[^/]*$/, "");
    tmux.home.write("d/b.conf", "display -p b");
    tmux.home.write("d/.hidden.conf", "display -p hidden");
    expect(await tmux.ok("source", `${folder}/*.conf`, `${folder}/{*`)).toBe("b\n{a}.conf\n{a}.conf");
    expect(await sourced(tmux, "source -F '#{d:current_file}/d/b.conf'")).toEqual(["b\n", "", 0]);
    expect(await tmux.run(["source", "-"], { stdin: "display -p in" })).toMatchObject({ stdout: "in\n", status: 0 });
    expect(await tmux.error("source", "no*")).toBe("No such file or directory: no*");
    expect(await tmux.ok("source", "-q", "none")).toBe("");
    expect(await tmux.error("source", "/dev/zero")).toBe("File too large: /dev/zero");
  });

  test("with -n and -v it shows the commands and runs none", async () => {
    await using tmux = await started();
    const shown = "c:2: set-option -g @a 1 ; kill-server\n";
    expect(await sourced(tmux, "A=1\nset -g @a 1; kill-ser", "-nv")).toEqual([shown, "", 0]);
    expect(await tmux.ok("display", "-p", "#{@a}#{A}")).toBe("");
  });

  test("cycles end, even those that branch", async () => {
    await using tmux = await started();
    const again = "source -F '#{current_file}'\n";
    expect(await sourced(tmux, again + again)).toEqual(["", "too many nested files\n", 1]);
    await tmux.ok("set", "-g", "@x", "run -C '#{@x}'; run -C '#{@x}'");
    expect(await tmux.error("run", "-C", "#{@x}")).toBe("too many nested commands");
  });

  test("others are served during a long file", async () => {
    await using tmux = await started();
    const body = "set -g @a '#{session_name}'\n".repeat(10_000);
    const long = sourced(tmux, `wait ready; set -g @state running; wait -S begun\n${body}set -g @state done`);
    expect(await tmux.ok("wait", "-S", "ready", ";", "wait", "begun", ";", "show", "-gv", "@state")).toBe("running");
    expect(await long).toEqual(["", "", 0]);
  });
});

test("wait-for passes a lock on, and keeps a signal for the next to wait", async () => {
  await using tmux = await started();
  expect(await tmux.error("wait", "-U", "l")).toBe("channel l not locked");
  await tmux.ok("wait", "-L", "l", ";", "wait", "-S", "s", ";", "wait", "s");
  const second = tmux.ok("wait", "-S", "asking", ";", "wait", "-L", "l", ";", "show", "-gv", "@a");
  await tmux.ok("wait", "asking", ";", "set", "-g", "@a", "freed", ";", "wait", "-U", "l");
  expect(await second).toBe("freed");
  await tmux.ok("wait", "-U", "l");
  expect(await tmux.error("wait", "-U", "l")).toBe("channel l not locked");
});

describe("the config", () => {
  test("is loaded before the first command, and can call tmux and see the outer terminal", async () => {
    await using tmux = createTmux();
    tmux.home.write(".tmux.conf", "run 'tmux set -g @a $TERM'\nnew -s early 'sleep 1000'; renamew first");
    tmux.home.write(".config/tmux/tmux.conf", "set -ga @a +xdg");
    const { stdout } = await tmux.run(["start", ";", "display", "-p", "#{@a} #S #W"], { env: { TERM: "outer" } });
    expect(stdout).toBe("outer+xdg early first\n");
  });

  test("shows its errors to the first client that attaches, and goes on after them", async () => {
    await using tmux = createTmux();
    const path = tmux.home.write("c", "set -g wibble 1\nif true wobble\nset -g @a 1");
    const { stdout } = await tmux.run(["-f", path, "-C", "new", "sleep 1000"], { stdin: "show -gv @a\n" });
    expect(stdout.replaceAll(path, "c").match(/^(%config-error .*|1)$/gm)).toEqual([
      "%config-error c:1: invalid option: wibble",
      "%config-error c:2: c:2: unknown command: wobble",
      "1",
    ]);
  });
});

test("list-commands takes a name or the start of one", async () => {
  await using tmux = await started();
  expect(await tmux.ok("lscm", "wait-f")).toBe("wait-for (wait) [-L|-S|-U] channel");
  expect(await tmux.error("lscm", "splitp")).toBe("unknown command: splitp");
});

test("a lock is still held after a crash", async () => {
  await using tmux = await started();
  const pid = await tmux.ok("wait", "-L", "l", ";", "display", "-p", "#{pid}");
  process.kill(Number(pid), "SIGKILL");
  await eventually(async () => (await tmux.ok("display", "-p", "#{pid}")) !== pid);
  await tmux.ok("wait", "-U", "l");
  expect(await tmux.error("wait", "-U", "l")).toBe("channel l not locked");
});

test("an attached client sees config errors and output over its pane, and a binding's error on the status line", async () => {
  await using tmux = createTmux();
  const config = "set -g wibble 1\nbind -n F1 killw -t 99\nbind -n F2 run 'seq 900000; echo end'";
  const screen = tmux.open(["-f", tmux.home.write("c", config), "new", "sleep 1000"]);
  await screen.waitFor("c:1: invalid option: wibble");
  screen.type("q\x1bOP");
  await screen.waitFor("Can't find window: 99");
  screen.type("\x1bOQ");
  await eventually(async () => expect(await tmux.ok("display", "-p", "#{pane_mode}")).toBe("view-mode"));
  await tmux.ok("send", "-X", "history-bottom");
  await screen.waitFor(/^900000 *\nend/m);
});

test("a read-only client's bindings can only leave", async () => {
  await using tmux = await started();
  const screen = tmux.open(["attach", "-r"]);
  await screen.waitFor("[main]");
  screen.type("\x02c");
  await screen.waitFor("Client is read-only");
  screen.type("\x02d");
  await screen.waitFor("[detached");
  expect(await tmux.ok("display", "-p", "#{session_windows}")).toBe("1");
});

test("a session made with -d does not become the target of a file's later lines", async () => {
  await using tmux = await started();
  expect(await sourced(tmux, "new -d -s x 'sleep 1000'\ndisplay -p '#S'")).toEqual(["main\n", "", 0]);
});

test("source-file reads the caller's input by any path that leads to it", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat");
  const cwd = tmux.home.mkdir("links");
  symlinkSync("/dev/stdin", join(cwd, "input"));
  for (const path of ["/dev/stdin", "input"])
    expect((await tmux.run(["source", path], { cwd, stdin: "display -p read" })).stdout).toBe("read\n");
});
