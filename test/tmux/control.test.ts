// The expected lines are those of tmux 3.6a, except where docs/tmux-differences.md says otherwise.

import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";
import { Control, environmentOf, startControl } from "./control-client.ts";

const hasFile = (tmux: Tmux, name: string) => existsSync(join(tmux.home.path, name));
/** A script that prints once the file `go` is there. */
const afterGo = (script: string) => `until [ -e go ]; do sleep 0.02; done; ${script}; touch done; exec cat`;

test("each command has a block, and notifications come between blocks", async () => {
  await using tmux = createTmux();
  const input = "bogus\nlsw -t nope ; display -p skipped\ndisplay -p a ; display -p b\n# nothing\nrenamew x\n";
  const { status, stdout } = await tmux.run(["-C", "new", "-s", "a", "-n", "w", "cat"], { stdin: input });
  const lines = stdout.replace(/^(%begin|%end|%error) \d+ \d+/gm, "$1").split("\n");
  const isNotification = (line: string) => /^%(window|session)/.test(line);
  expect(lines.filter((line) => !isNotification(line)).join("|")).toBe(
    "%begin 0|%end 0|%begin 1|parse error: unknown command: bogus|%error 1|%begin 1|can't find session: nope|%error 1|" +
      "%begin 1|a|%end 1|%begin 1|b|%end 1|%begin 1|%end 1|%exit|",
  );
  expect(lines.filter(isNotification)).toEqual([
    "%window-add @0",
    "%sessions-changed",
    "%session-changed $0 a",
    "%window-renamed @0 x",
  ]);
  expect(status).toBe(1);
});

test("a client hears what its last command did, though the input had ended before that ran", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-n", "w", "cat");
  const { stdout } = await tmux.run(["-C", "attach"], { stdin: "renamew x\n\n" });
  expect(stdout).toEndWith("%window-renamed @0 x\n%exit\n");
});

test("a subscription that goes over a limit says so, and those after it go on", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "-s", "a", "cat");
  await control.ask("refresh -B 'a::#{R:#{R:xx,10000},10000}' -B 'b::#S'");
  await control.sees(/^%subscription-changed a \$0 - - - : <.+>$/);
  await control.sees("%subscription-changed b $0 - - - : a");
});

test("a client counts as attached, hears of other sessions and clients, and leaves with its session", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "-s", "a", "cat");
  expect(await tmux.ok("ls", "-F", "#{session_attached}")).toBe("1");
  await tmux.ok("new", "-d", "-s", "b", "cat", ";", "renamew", "-t", "b:", "far", ";", "rename", "-t", "b", "c");
  for (const line of ["%unlinked-window-add @1", "%unlinked-window-renamed @1 far", "%session-renamed $1 c"])
    await control.sees(line);
  const other = await startControl(tmux, "attach", "-t", "c");
  await control.sees(`%client-session-changed client-${other.child.pid} $1 c`);
  other.send("");
  await control.sees(`%client-detached client-${other.child.pid}`);
  await tmux.ok("kill-session", "-t", "a");
  expect(await control.status).toBe(0);
  expect(control.lines.slice(-2)).toEqual(["%sessions-changed", "%exit"]);
});

test("a pane's output comes whole and escaped, from its first byte, after the reply that names the pane", async () => {
  await using tmux = createTmux();
  const script = String.raw`printf 'a\\b\033[m\303\251\n'; exec cat`;
  const control = await startControl(tmux, "new", "-P", "-F", "#D", script);
  await eventually(() => expect(control.outputOf("%0")).toBe(String.raw`a\134b\033[mé\015\012`));
  expect(control.lines.slice(0, 3)).toEqual(["%begin 0", "%0", "%end 0"]);
  await control.ask("neww 'echo brief'");
  await control.sees(/^%(unlinked-)?window-close @1/);
  expect(control.outputOf("%1")).toBe(String.raw`brief\015\012`);
  await tmux.ok("new", "-d", "echo elsewhere; cat");
  await eventually(async () => expect(await tmux.ok("capturep", "-p", "-t", "%2")).toContain("elsewhere"));
  await control.ask("display -p");
  expect(control.outputOf("%2")).toBe("");
});

test("a capture of a long history and the output after it fit together", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat", ";", "set", "-g", "history-limit", "1000000");
  const control = await startControl(tmux, "attach");
  await control.ask("neww 'seq 300000; exec cat'");
  await control.sees(/^%output %1 .*\\012\d{5}\\015/);
  const captured = (await control.ask("capturep -p -S - -t %1")).slice(0, -1).join(" ");
  await eventually(() => expect(control.outputOf("%1")).toEndWith("300000\\015\\012"));
  const { lines } = control;
  const later = lines.slice(lines.lastIndexOf("%end 1")).filter((line) => line.startsWith("%output %1 "));
  const rest = later.map((line) => line.slice("%output %1 ".length)).join("");
  const digits = (text: string) => text.replace(/\\01[25]|\s/g, "");
  expect(digits(captured + rest).slice(-50_000) === digits(control.outputOf("%1")).slice(-50_000)).toBe(true);
  expect(digits(control.outputOf("%1")).endsWith(digits(captured).slice(-100) + digits(rest))).toBe(true);
});

test("a pane that is off waits, and one that is paused goes on unheard", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", afterGo("echo kept"));
  await control.ask("refresh -A '%0:off'");
  await control.ask(`neww '${afterGo("echo lost")}'`);
  await control.ask("refresh -f pause-after=5 -A '%1:pause'");
  await control.sees("%pause %1");
  tmux.home.write("go", "");
  await eventually(async () => expect(await tmux.ok("capturep", "-p", "-t", "%1")).toContain("lost"));
  expect(await tmux.ok("capturep", "-p", "-t", "%0")).not.toContain("kept");
  await control.ask("refresh -A '%0:on' -A '%1:continue'");
  await control.sees("%continue %1");
  await control.sees(/^%extended-output %0 \d+ : kept/);
  expect(control.outputOf("%1")).toBe("");
});

test("a reader that stops has its panes paused, or else is sent away, and the program goes on", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", afterGo("head -c 50000000 /dev/zero | tr '\\0' x"));
  const [pausing, plain] = [
    await startControl(tmux, "attach", "-f", "pause-after=1"),
    await startControl(tmux, "attach"),
  ];
  tmux.open(["attach"]);
  await eventually(async () => expect(await tmux.ok("ls", "-F", "#{session_attached}")).toBe("3"));
  for (const { child } of [pausing, plain]) child.kill("SIGSTOP");
  tmux.home.write("go", "");
  await eventually(() => hasFile(tmux, "done"), 30_000);
  for (const { child } of [pausing, plain]) child.kill("SIGCONT");
  await pausing.sees("%pause %0");
  expect(await pausing.ask("display -p here")).toEqual(["here", "%end 1"]);
  expect(await plain.status).toBe(1);
  expect(plain.lines.at(-1)).toBe("%exit too far behind");
});

test("a subscription reports each change, and a newline in its value starts no line", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "cat");
  await control.ask("refresh -B 's::#{@v}' -B 'p:%*:#D' -B 'w:@0:#I'");
  for (const line of ["s $0 - - - : ", "p $0 @0 0 %0 : %0", "w $0 @0 0 - : 0"])
    await control.sees(`%subscription-changed ${line}`);
  await tmux.ok("set", "@v", "a\n%exit");
  await control.sees("%subscription-changed s $0 - - - : a\\012%exit");
  expect(control.lines.filter((line) => line.startsWith("%subscription-changed p"))).toHaveLength(1);
});

test("bad values and a line that is too long are refused, and the next line runs", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "cat");
  for (const [line, error] of [
    ["refresh -C x", "bad size argument"],
    ["refresh -C 0x3", "size too small or too big"],
    ["refresh -U x", "adjustment invalid"],
    ["source /nowhere", "No such file or directory: /nowhere"],
    ["x".repeat(5 << 20), "parse error: command too long: at most 4 MiB"],
  ])
    expect(await control.ask(line)).toEqual([error, "%error 1"]);
});

test("a buffer with no newline leaves the guard a line of its own, and files can be read and written", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "cat");
  for (const line of ["setb abc", "saveb copy", "loadb -b again copy"]) await control.ask(line);
  expect(await control.ask("showb -b again")).toEqual(["abc", "%end 1"]);
});

test("a binding that a sent key runs is not taken for a reply", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "-n", "fixed", "cat", ";", "copy-mode");
  await control.sees("%pane-mode-changed %0");
  const from = control.lines.length;
  control.send("send q");
  await control.sees("%pane-mode-changed %0", from);
  expect(control.lines.slice(from, from + 4)).toEqual(["%begin 1", "%end 1", "%begin 0", "%end 0"]);
});

test("the end of the input ends a client whose command would wait for ever", async () => {
  await using tmux = createTmux();
  expect((await tmux.run(["-C", "new", "cat"], { stdin: "wait-for never\n" })).stdout).toEndWith("%exit\n");
});

test("with wait-exit it stays until an empty line", async () => {
  await using tmux = createTmux();
  const control = await startControl(tmux, "new", "-f", "wait-exit", "cat");
  control.send("detach");
  await control.sees("%exit");
  expect(control.child.exitCode).toBeNull();
  control.send("");
  expect(await control.status).toBe(0);
});

test("-CC wraps the stream for the terminal", async () => {
  await using tmux = createTmux();
  let printed = "";
  const env = environmentOf(tmux);
  const data = (_: unknown, bytes: Uint8Array) => {
    printed += Buffer.from(bytes);
  };
  const child = Bun.spawn([tmux.executable, "-CC", "new", "cat"], { env, terminal: { data } });
  await eventually(() => expect(printed).toMatch(/^\x1bP1000p%begin .*%session-changed \$0 0\r\n/s));
  child.terminal!.write("detach\r");
  await eventually(() => expect(printed).toEndWith("%exit\r\n\x1b\\"));
  expect(printed).not.toContain("detach\r");
  child.terminal!.close();
});

test("a command that does not attach has its block, and then exits", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat");
  const control = new Control(tmux, "attach", "-t", "nope");
  expect(await control.status).toBe(1);
  expect(control.lines).toEqual(["%begin 0", "can't find session: nope", "%error 0", "%exit"]);
});
test.each(["a crash", "an upgrade"])("after %s a client has its session, flags and subscriptions", async (event) => {
  await using tmux = createTmux({ allowLoggedErrors: true });
  const control = await startControl(tmux, "new", "-s", "a", afterGo("echo after"));
  await control.ask("refresh -f pause-after=9 -B 's::#{@v};'");
  await control.sees("%subscription-changed s $0 - - - : ;");
  const from = control.lines.length;
  if (event === "a crash") process.kill(Number(await tmux.ok("display", "-p", "#{pid}")), "SIGKILL");
  else expect((await tmux.home.run(["upgrade-session", "a"])).status).toBe(0);
  await control.sees("%session-changed $0 a", from);
  expect(await control.ask("set @v new")).toEqual(["%end 1"]);
  await control.sees("%subscription-changed s $0 - - - : new;");
  tmux.home.write("go", "");
  await control.sees(/^%extended-output %0 \d+ : after/);
  expect(control.lines.slice(from)).not.toContain("%begin 0");
});

test("a client whose command was lost in a crash says so, and the session lives", async () => {
  await using tmux = createTmux({ allowLoggedErrors: true });
  const control = await startControl(tmux, "new", "-s", "a", "cat");
  await control.ask("wait-for never");
  process.kill(Number(await tmux.ok("display", "-p", "#{pid}")), "SIGKILL");
  expect(await control.status).toBe(1);
  expect(control.lines.at(-1)).toBe("%exit server exited unexpectedly");
  expect(await tmux.ok("ls", "-F", "#S")).toBe("a");
});

test("moving panes and ending the server give tmux's notifications, in its order", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-n", "a", "cat", ";", "splitw", "cat", ";", "splitw", "cat");
  await tmux.ok("neww", "-d", "-n", "b", "cat", ";", "new", "-d", "-s", "other", "-n", "c", "cat");
  const control = await startControl(tmux, "attach", "-t", "0");
  const heard = async (line: string) => {
    const from = control.lines.length;
    await tmux.ok(...line.split(" "));
    await tmux.ok("setb", "-b", "end", line);
    await control.sees("%paste-buffer-changed end", from);
    return control.lines
      .slice(from)
      .flatMap((each) => /^%(layout-change|window-pane-changed) @\d/.exec(each)?.[0] ?? []);
  };
  const [first, second] = ["%layout-change @0", "%layout-change @1"];
  await heard("has");
  expect(await heard("rotatew -t 0:0")).toEqual(["%window-pane-changed @0"]);
  await heard("resizep -Z -t 0:0");
  expect(await heard("rotatew -Z -t 0:0")).toEqual([first, "%window-pane-changed @0", first]);
  await heard("resizep -Z -t 0:0");
  expect(await heard("joinp -s 0:0.1 -t 0:1")).toEqual([first, "%window-pane-changed @1", first, second]);
  expect(await heard("joinp -d -s 0:1.0 -t 0:0.0")).toEqual([second, second, first]);
  const from = control.lines.length;
  await tmux.ok("kill-server");
  await control.status;
  expect(control.lines.slice(from)).toEqual(["%sessions-changed", "%sessions-changed", "%exit"]);
});

test("girih counts a control client as attached", async () => {
  await using tmux = createTmux();
  await startControl(tmux, "new", "cat");
  expect(JSON.parse((await tmux.home.run(["ls", "--json"])).stdout)).toMatchObject([{ clients: 1 }]);
});

test("the error of a sourced file is a notification, and no part of the reply", async () => {
  await using tmux = createTmux();
  const path = tmux.home.write("bad.conf", "wobble\n");
  const control = await startControl(tmux, "new", "cat");
  expect(await control.ask(`source ${path}`)).toEqual(["%end 1"]);
  await control.sees(`%config-error ${path}:1: unknown command: wobble`);
});
