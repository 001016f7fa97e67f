import { describe, expect, test } from "bun:test";
import { eventually, type Screen, startSession } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

/** Shows what it is sent, with control characters made visible. */
const RECORDER = "stty raw -echo; printf ready:; cat -v";

async function attach(tmux: Tmux, config: string = "", program: string = RECORDER): Promise<Screen> {
  const file = tmux.home.write("tmux.conf", config);
  const screen = tmux.open(["-f", file, "new", program], { columns: 60, rows: 12 });
  await screen.waitFor("ready:");
  return screen;
}

async function expectFormat(tmux: Tmux, format: string, value: string): Promise<void> {
  await eventually(async () => expect(await tmux.ok("display", "-p", format)).toBe(value) ?? true);
}

describe("send-keys", () => {
  test("sends names, text, bytes and repeats", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux);
    await tmux.ok("send", "C-a", "M-x", "Home", "End", "BTab", "S-F5", "word", "Space", "BSpace", "Enter");
    await tmux.ok(
      "send",
      "-l",
      "Enter",
      ";",
      "send",
      "-H",
      "41",
      "1b",
      "zz",
      ";",
      "send",
      "-N3",
      "x",
      ";",
      "send-prefix",
    );
    await screen.waitFor("ready:^A^[x^[[1~^[[4~^[[Z^[[15;2~word ^?^MEnterA^[xxx^B");
    expect(await tmux.error("send", "-N0", "a")).toBe("repeat count too small");
    expect(await tmux.error("send", "-N4000000000", "a")).toContain("too many keys");
    expect(await tmux.error("send", "-X", "cancel")).toBe("not in a mode");
    expect(await tmux.error("send", "-M")).toBe("no mouse target");
  });

  test("follows the options on spelling", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "set -s backspace C-h\nset -s extended-keys always\n");
    await tmux.ok("send", "BSpace", "C-Tab", ";", "set", "-s", "extended-keys-format", "csi-u", ";", "send", "S-Enter");
    await screen.waitFor("ready:^H^[[27;5;9~^[[13;2u");
  });

  test("with -K goes through the client's tables", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "bind y send bound\n");
    await tmux.ok("send", "-K", "C-b", "y", "z");
    await screen.waitFor("ready:boundz");
  });
});

describe("tables", () => {
  test("are changed and listed", async () => {
    await using tmux = createTmux();
    await tmux.ok("new", "-d");
    expect((await tmux.ok("list-keys")).split("\n")).toHaveLength(267);
    expect(await tmux.ok("list-keys", "Up")).toBe(
      [
        "bind-key    -T copy-mode    Up send-keys -X cursor-up",
        "bind-key    -T copy-mode-vi Up send-keys -X cursor-up",
        "bind-key -r -T prefix       Up select-pane -U",
      ].join("\n"),
    );
    await tmux.ok("bind", "-T", "__proto__", "-N", "Two", "^A", "neww", "\\;", "splitw", "-h");
    expect(await tmux.ok("lsk", "-T", "__proto__")).toBe("bind-key -T __proto__ C-a new-window \\; split-window -h");
    expect(await tmux.ok("lsk", "-N", "-P", "> ", "-T", "__proto__")).toBe("> C-a Two");
    await tmux.ok("bind", "-r", "c");
    expect(await tmux.ok("lsk", "c")).toBe("bind-key -r -T prefix c new-window");
    await tmux.ok("unbind", "-a");
    expect(await tmux.error("lsk", "-T", "prefix")).toBe("table prefix doesn't exist");
    expect(await tmux.error("bind", "nokey", "neww")).toBe("unknown key: nokey");
    expect(await tmux.error("unbind")).toBe("missing key");
    await tmux.ok("unbind", "-q", "nokey");
  });
});

describe("typing", () => {
  test("girih's own keys reach the program, and only the prefix is taken", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux);
    screen.type("\x10\x14\x07\x11\x1bn\x1b[H\x02\x02\x02ya");
    await screen.waitFor("ready:^P^T^G^Q^[n^[[1~^Ba");
    screen.type("\x02c");
    await expectFormat(tmux, "#{session_windows}", "2");
    screen.type("\x02d");
    expect(await screen.exited).toBe(0);
  });

  test("keys keep their order while a bound command runs", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "bind -n F1 { run 'sleep 0.7'; send one }\n");
    screen.type("\x1bOPtwo");
    screen.paste("three");
    screen.type("\x1bOPfour");
    await screen.waitFor("ready:onetwothreeonefour");
  });

  test("a key that has been typed can still be bound, or made the prefix", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux);
    screen.type("ab");
    await screen.waitFor("ready:ab");
    await tmux.ok("bind", "-n", "a", "send", "A");
    screen.type("ab");
    await screen.waitFor("ready:abAb");
    await tmux.ok("set", "-g", "prefix", "b");
    screen.type("b\x02");
    await screen.waitFor("ready:abAbb");
  });

  test("a paste runs no binding, and ends the prefix", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "bind -n a send bound\n");
    screen.type("\x02");
    screen.paste("a\x02c");
    screen.type("ca");
    await screen.waitFor("ready:a^Bccbound");
  });

  test("repeating, a second prefix, tables, Any and user keys", async () => {
    await using tmux = createTmux();
    const config = `set -g prefix2 C-a; set -g repeat-time 60000; set -s user-keys[3] "\\e[5;30012~"
      bind -r r send R; bind g switch-client -T mine; bind -T mine Any send ?; bind -n User3 send U\n`;
    const screen = await attach(tmux, config);
    screen.type("\x01rrcr\x02gzz\x1b[5;30012~");
    await screen.waitFor("ready:RRcr?zU");
    await tmux.ok("set", "-g", "repeat-time", "1", ";", "set", "-s", "prefix-timeout", "1");
    screen.type("\x02r");
    await screen.waitFor("UR");
    await expectFormat(tmux, "#{client_key_table}", "root");
    await tmux.ok("set", "key-table", "mine");
    screen.type("k");
    await screen.waitFor("UR?");
  });

  test("a read-only client types nothing, and can detach", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux);
    const reader = tmux.open(["attach", "-r"], { columns: 60, rows: 12 });
    await reader.waitFor("ready:");
    reader.type("no\x03\x02c");
    await reader.waitFor("Client is read-only");
    reader.type("\x02d");
    expect(await reader.exited).toBe(0);
    screen.type("yes");
    await screen.waitFor("ready:yes");
    await expectFormat(tmux, "#{session_windows}", "1");
  });

  test("synchronize-panes types into each pane that is in no mode", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux);
    await tmux.ok("splitw", "-d", RECORDER, ";", "splitw", "-d", RECORDER);
    await screen.waitFor(/(ready:[\s\S]*){3}/);
    await tmux.ok("set", "synchronize-panes", ";", "copy-mode", "-t%2");
    screen.type("a");
    await screen.waitFor(/(ready:a[\s\S]*){2}/);
    await tmux.ok("copy-mode", "-qt%2", ";", "send", "b");
    await screen.waitFor(/ready:ab[\s\S]*ready:b[\s\S]*ready:ab/);
  });

  test("a key can run one of girih's actions", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "bind y girih write-chars hello\n");
    screen.type("\x02y");
    await screen.waitFor("ready:hello");
    await tmux.ok("bind", "N", "girih", "new-pane", "--floating");
    screen.type("\x02Necho x$((6*7))\r");
    await screen.waitFor("x42");
    expect(await tmux.error("girih", "no-such-action")).toContain("no-such-action");
  });
});

test("a program with the kitty protocol sees neither the press nor the release of a bound key", async () => {
  await using tmux = createTmux();
  const screen = await attach(tmux, "bind % send P\n", `printf '\\033[>11u'; ${RECORDER}`);
  screen.type("\x1b[98;5u\x1b[98;5:3u\x1b[53:37;2u\x1b[53:37;2:3u\x1b[97u\x1b[97;1:3u");
  await screen.waitFor("ready:^[[112;2u^[[97u^[[97;1:3u");
});

test("an ordinary session keeps girih's keys, except in a pane that a script puts in copy mode", async () => {
  await using mux = await startSession({ config: "tmux_shim true" });
  await mux.screen.waitForPrompt();
  mux.screen.type("tmux bind -n x kill-pane; seq 100; tmux copy-mode -u\r");
  await mux.screen.waitFor(/\[\d+\/\d+\]/);
  mux.screen.type("zqecho x$((6*7))\r");
  await mux.screen.waitFor("x42");
});

describe("the mouse", () => {
  test("is left to the terminal while it is off, until a program asks for it", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "", `printf ready:; read x; printf '\\033[?1000h\\033[?1006h'; ${RECORDER}`);
    expect(screen.modes.mouseTrackingMode).toBe("none");
    screen.press("Enter");
    await screen.waitFor(({ modes }) => modes.mouseTrackingMode !== "none");
    await screen.waitFor(/ready:[\s\S]*ready:/);
    screen.click({ x: 4, y: 2 });
    await screen.waitFor("ready:^[[<0;5;3M^[[<0;5;3m");
  });

  test("selects panes and windows, and drags borders", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "set -g mouse on\n");
    await tmux.ok("splitw", "-h", "cat", ";", "neww", "-d", "-n", "other", "cat");
    screen.click({ x: 3, y: 3 });
    await expectFormat(tmux, "#{pane_id}", "%0");
    screen.drag({ x: 30, y: 3 }, { x: 20, y: 3 });
    await expectFormat(tmux, "#{pane_width}", "20");
    await screen.waitFor("1:other");
    screen.click(screen.find("other"));
    await expectFormat(tmux, "#{window_name}", "other");
  });

  test("copies by dragging and by clicking twice, and scrolls with the wheel", async () => {
    await using tmux = createTmux();
    const screen = await attach(tmux, "set -g mouse on\n", "seq 30; echo alpha beta-gamma; printf ready:; cat");
    const { y } = screen.find("alpha");
    screen.drag({ x: 1, y }, { x: 8, y });
    await expectFormat(tmux, "#{buffer_sample} #{pane_in_mode}", "lpha be 0");
    screen.click({ x: 12, y });
    screen.click({ x: 12, y });
    await expectFormat(tmux, "#{buffer_sample} #{pane_in_mode}", "gamma 0");
    screen.wheel({ x: 1, y: 1 }, "up");
    screen.wheel({ x: 1, y: 1 }, "up");
    await screen.waitFor("[5/21]");
    screen.wheel({ x: 1, y: 1 }, "down");
    await screen.waitForGone("/21]");
  });

  test("gives its place to formats", async () => {
    await using tmux = createTmux();
    const config =
      "set -g mouse on\nbind -n C-MouseDown3Pane set -gF @at '#{mouse_x},#{mouse_y} #{mouse_word} #{mouse_pane}'\n";
    const screen = await attach(tmux, config);
    await tmux.ok("splitw", "-hd", "echo; echo one two; cat");
    await screen.waitFor("two");
    screen.click(screen.find("wo"), { button: "right", ctrl: true });
    await expectFormat(tmux, "#{@at}", "5,1 two %1");
  });
});
