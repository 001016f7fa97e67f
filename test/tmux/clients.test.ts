import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";
import { startWeb } from "../support/web.ts";

function expectClients(tmux: Tmux, format: string, lines: string) {
  return eventually(async () => expect(await tmux.ok("lsc", "-F", format)).toBe(lines));
}

async function attach(tmux: Tmux, ...args: string[]) {
  const screen = tmux.open(args);
  await screen.waitFor(/^[$#]/m);
  return screen;
}

test("a terminal attaches, types, and is told why it has left", async () => {
  await using tmux = createTmux();
  const first = await attach(tmux, "new", "-s", "a");
  first.type("echo $((6 * 7))\r");
  await first.waitFor("42");
  expect(await tmux.ok("lsc")).toMatch(/^\/dev\/\S+: a \[80x24 xterm-256color\] \(attached,focused,UTF-8\)$/);
  const second = await attach(tmux, "attach", "-d");
  await first.waitFor("[detached (from session a)]");
  expect(await first.exited).toBe(0);
  await tmux.ok("kill-server");
  await second.waitFor("[server exited]");
  expect(await second.exited).toBe(1);
  const third = await attach(tmux);
  third.type("exit\r");
  await third.waitFor("[exited]");
  expect(await third.exited).toBe(0);
});

test("a client that is signalled says so, and leaves its session running", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "new", "-s", "a");
  process.kill(Number(await tmux.ok("lsc", "-F", "#{client_pid}")), "SIGTERM");
  await screen.waitFor("[terminated]");
  expect(await screen.exited).toBe(1);
  expect(await tmux.ok("ls", "-F", "#S #{session_attached}")).toBe("a 0");
});

test("a session whose program ends at once has exited", async () => {
  await using tmux = createTmux();
  const screen = tmux.open(["new", "true"]);
  await screen.waitFor("[exited]");
  expect(await screen.exited).toBe(0);
});

test("a pane refuses to attach to its own server", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "new");
  screen.type(`${tmux.executable} attach\r`);
  await screen.waitFor("sessions should be nested with care, unset $TMUX to force");
});

test("switch-client goes by name, round the sessions and back", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "b", "echo in-b; cat", ";", "new", "-d", "-s", "c", "echo in-c; cat");
  const screen = await attach(tmux, "new", "-s", "a");
  expect(await tmux.error("switchc", "-l")).toBe("can't find last session");
  expect(await tmux.error("switchc", "-c", "nobody")).toBe("can't find client: nobody");
  await tmux.ok("switchc", "-t", "b");
  await screen.waitFor("in-b");
  await tmux.ok("switchc", "-n");
  await screen.waitFor("in-c");
  await tmux.ok("switchc", "-n", ";", "switchc", "-l");
  await expectClients(tmux, "#{client_session} #{client_last_session}", "c a");
  await tmux.ok("detach", "-s", "c");
  await screen.waitFor("[detached (from session c)]");
});

test("detach-on-destroy chooses where a client goes", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "echo in-a; cat", ";", "new", "-d", "-s", "c");
  await tmux.ok("set", "-g", "detach-on-destroy", "previous");
  const screen = await attach(tmux, "new", "-s", "b");
  screen.type("exit\r");
  await screen.waitFor("in-a");
  await tmux.ok("set", "-g", "detach-on-destroy", "on", ";", "kill-session", "-t", "a");
  await screen.waitFor("[exited]");
});

test("destroy-unattached and exit-unattached", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "kept");
  await attach(tmux, "new", "-s", "brief", ";", "set", "destroy-unattached", "on");
  await tmux.ok("switchc", "-t", "kept");
  expect(await tmux.ok("ls", "-F", "#S")).toBe("kept");
  await tmux.ok("set", "-s", "exit-unattached", "on");
  await tmux.ok("detach");
  await eventually(() => expect(tmux.home.processes()).toEqual([]));
});

test("detach-client -E puts a command in the client's place", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "new");
  await tmux.ok("detach", "-E", "echo replaced; exit 5");
  await screen.waitFor("replaced");
  expect(await screen.exited).toBe(5);
});

test("a locked client runs lock-command, keeps its session and comes back", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "new", "echo '$ secret'; cat", ";", "set", "destroy-unattached", "on");
  await tmux.ok("set", "-g", "lock-command", "echo locked; read line", ";", "lock");
  await screen.waitFor("locked");
  expect(screen.text()).not.toContain("secret");
  screen.type("\r");
  await screen.waitFor("secret");
});

test("a suspended client gives the shell its terminal until fg", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "echo inside; cat");
  const shell = tmux.open(["-i"], { program: "/bin/sh" });
  shell.type(`${tmux.executable} attach\r`);
  await shell.waitFor("inside");
  await tmux.ok("suspendc");
  await shell.waitFor(/Stopped|Suspended/);
  shell.type("fg\r");
  await shell.waitFor("inside");
});

test("a client that came by girih attach is one of tmux's too", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "echo in-a; cat", ";", "new", "-d", "-s", "b", "echo in-b; cat");
  const screen = tmux.home.open(["attach", "a"]);
  await screen.waitFor("in-a");
  await expectClients(tmux, "#{client_session}", "a");
  await tmux.home.run(["-s", "a", "action", "switch-session", "b"]);
  await screen.waitFor("in-b");
  await expectClients(tmux, "#{client_session} #{client_last_session}", "b a");
  await tmux.ok("detach");
  expect(await screen.exited).toBe(0);
});

test("switch-client to a pane unzooms its window, unless told not to", async () => {
  await using tmux = createTmux();
  await attach(tmux, "new", ";", "splitw", ";", "resizep", "-Z");
  const after = (...flags: string[]) => tmux.ok("switchc", ...flags, ";", "display", "-p", "#D #{window_zoomed_flag}");
  expect(await after("-Z", "-t", "%0")).toBe("%0 1");
  expect(await after("-t", "%1")).toBe("%1 0");
});

test("a browser is a client, and goes to no session that is not shared", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "open", "echo in-open; cat", ";", "new", "-d", "-s", "private");
  await tmux.home.run(["-s", "open", "action", "share-session"]);
  const browser = await (await startWeb(tmux.home)).connect("open");
  await browser.waitFor("in-open");
  await expectClients(tmux, "#{client_session}", "open");
  expect(await tmux.error("switchc", "-t", "private")).toBe("session private is not shared on the web");
  await tmux.ok("set", "-g", "detach-on-destroy", "off", ";", "kill-session", "-t", "open");
  await browser.waitForClose();
  await expectClients(tmux, "#{client_session}", "");
});

test.each([">out 2>&1", "</dev/tty >out"])("a terminal attaches with %s", async (redirection) => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "echo inside; cat");
  const shell = tmux.open(["-c", `${tmux.executable} attach ${redirection}; echo after`], { program: "/bin/sh" });
  await shell.waitFor("inside");
  await tmux.ok("detach");
  await shell.waitFor("after");
  expect(shell.text()).not.toContain("inside");
  expect(tmux.home.read("out")).toBe("[detached (from session a)]\n");
});

test("the flag active-pane is refused, and not ignored", async () => {
  await using tmux = createTmux();
  await attach(tmux, "new");
  expect(await tmux.error("refresh", "-f", "active-pane")).toStartWith("active-pane is not supported");
});

test("a doubled prefix reaches a nested tmux, with no question in the way", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "new", "-s", "outer");
  await tmux.ok("send", "TMUX= tmux -L inner new -s inner", "Enter");
  await screen.waitFor("[inner]");
  screen.type("\x02\x02%");
  await eventually(async () => expect(await tmux.ok("-L", "inner", "display", "-p", "#{window_panes}")).toBe("2"));
  expect(await tmux.ok("display", "-p", "#{window_panes}")).toBe("1");
  expect(screen.text()).not.toContain("Nested session");
});
