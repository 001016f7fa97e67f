import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";

test("an option is inherited until it is set nearer, and again once it is unset", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "splitw", "-d");
  const values = () => tmux.ok("lsp", "-F", "#{remain-on-exit} #{@x}");
  await tmux.ok("set", "-g", "remain-on-exit", "failed", ";", "set", "-g", "@x", "session");
  expect(await values()).toBe("failed session\nfailed session");
  await tmux.ok("set", "remain-on-exit", "on", ";", "setw", "@x", "window");
  await tmux.ok("set", "-p", "remain-on-exit", "off", ";", "set", "-p", "@x", "pane");
  expect(await values()).toBe("off pane\non window");
  expect(await tmux.ok("show", "-pA", "-t", ".1", "remain-on-exit")).toBe("remain-on-exit* on");
  expect(await tmux.ok("show", "-p", "-t", ".1", "remain-on-exit")).toBe("");
  await tmux.ok("set", "-U", "remain-on-exit", ";", "set", "-pu", "@x");
  expect(await values()).toBe("failed window\nfailed window");
  expect(await tmux.ok("set", "-gu", "remain-on-exit", ";", "show", "-gv", "remain-on-exit")).toBe("off");
});

test("values are shown in their usual form, and quoted as the config file needs", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "main");
  const cases: [string[], string][] = [
    [["-g", "mouse"], "mouse on"],
    [["-g", "mouse", "No"], "mouse off"],
    [["-g", "status-keys"], "status-keys vi"],
    [["-g", "window-size"], "window-size latest"],
    [["-g", "status-left-l", "+5"], "status-left-length 5"],
    [["-g", "prefix", "^a"], "prefix C-a"],
    [["-g", "prefix", "none"], "prefix None"],
    [["-g", "clock-mode-color", "#FFaa00"], "clock-mode-colour #ffaa00"],
    [["-ga", "status-style", "bold"], "status-style bg=green,fg=black,bold"],
    [["-ga", "status-left", "$x"], 'status-left "[#{session_name}] \\$x"'],
    [["-g", "default-client-command", "new -A"], "default-client-command new-session -A"],
    [["-g", "default-shell", "/bin/sh"], "default-shell /bin/sh"],
    [["-gF", "@#S", 'a"#S'], `@main 'a"main'`],
    [["-g", "@empty", ""], "@empty ''"],
  ];
  for (const [words, line] of cases) expect(await tmux.ok("set", ...words, ";", "show", "-g", words[1]!)).toBe(line);
});

test("an array keeps its indexes, and new items fill its gaps", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  const after = (...words: string[]) => tmux.ok("set", ...words, ";", "show", "-s", "user-keys");
  expect(await after("-s", "user-keys[1]", "a")).toBe("user-keys[1] a");
  expect(await after("-as", "user-keys[1]", "b")).toBe("user-keys[1] ab");
  expect(await after("-as", "user-keys", "c,,d e")).toBe('user-keys[0] c\nuser-keys[1] ab\nuser-keys[2] "d e"');
  expect(await after("-su", "user-keys[1]")).toBe('user-keys[0] c\nuser-keys[2] "d e"');
  expect(await after("-s", "user-keys", "f")).toBe("user-keys[0] f");
  expect(await after("-su", "user-keys")).toBe("user-keys");
});

test("what is wrong is refused in tmux's words", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  const cases = {
    "set status-l": "ambiguous option: status-l",
    "set constructor 1": "invalid option: constructor",
    "set __proto__ 1": "invalid option: __proto__",
    "set status[1] on": "not an array: status[1]",
    "set @x": "empty value",
    "set -go status on": "already set: status",
    "set base-index -1": "value is too small: -1",
    "set base-index 2147483648": "value is too large: 2147483648",
    "set base-index 0x3": "value is invalid: 0x3",
    "set mouse maybe": "bad value: maybe",
    "set mode-keys VI": "unknown value: VI",
    "set prefix Nothing": "bad key: Nothing",
    "set status-bg none": "bad colour: none",
    "set status-style loud": "invalid style: loud",
    "set default-size 1x": "value is invalid: 1x",
    "set default-shell /bin/nothing": "not a suitable shell: /bin/nothing",
    "set -t nope status on": "no such session: nope",
    "set -p -t nope remain-on-exit on": "no such pane: nope",
    "set-hook -g alert-bell nothing": "unknown command: nothing",
    "show @nothing": "invalid option: @nothing",
  };
  for (const [line, error] of Object.entries(cases)) expect(await tmux.error(...line.split(" "))).toBe(error);
  expect(await tmux.ok("set", "-q", "nothing", "1", ";", "show", "-q", "@nothing")).toBe("");
});

test("an editor of the vi family gives vi's keys", async () => {
  await using tmux = createTmux({ env: { EDITOR: "/usr/bin/nvim" } });
  await tmux.ok("new", "-d");
  expect(await tmux.ok("display", "-p", "#{editor} #{mode-keys} #{status-keys}")).toBe("/usr/bin/nvim vi vi");
});

test("a new pane gets the session's variables over the global ones, less those removed or hidden", async () => {
  await using tmux = createTmux({ env: { GONE: "1", DISPLAY: ":9" } });
  await tmux.ok("new", "-d");
  for (const line of ["-g A global", "A own", "-g B global", "-r GONE", "-h SECRET 1", "__proto__ p", "Q $`"])
    await tmux.ok("setenv", ...line.split(" "));
  const report = 'echo "$A $B [$GONE$SECRET] $__proto__ $DISPLAY" >seen';
  await tmux.ok("neww", "-c", tmux.home.path, report);
  await eventually(() => expect(tmux.home.read("seen")).toBe("own global [] p :9\n"));
  expect(await tmux.ok("showenv", "-h", ";", "showenv", "GONE", ";", "showenv", "-s", "Q")).toBe(
    'SECRET=1\n-GONE\nQ="\\$\\`"; export Q;',
  );
  expect(await tmux.error("showenv", "toString")).toBe("unknown variable: toString");
  expect(await tmux.error("setenv", "A=b", "c")).toBe("variable name contains =");
});
