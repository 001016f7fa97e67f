import { expect, test } from "bun:test";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { crash, createHome, eventually, expectTabs, type Screen, startSession } from "../support/index.ts";

const CONFIG = ".config/girih/config.kdl";
const newTabOn = (key: string) => `keybinds { normal { bind "${key}" { NewTab; }; }; }\n`;
const palette = (name: string, green: string) =>
  `${name} { fg "#ccc"; bg "#111"; black "#000"; white "#fff"; red "#f00"; green "${green}"; yellow "#ff0"; blue "#00f"; magenta "#f0f"; cyan "#0ff"; orange "#f80"; };`;
const THEMES = `themes { ${palette("one", "#010101")} ${palette("two", "#020202")} ${palette("three", "#030303")} }\n`;
/** The active tab's ribbon has the theme's green behind it. */
const ribbonIs = (color: string) => (screen: Screen) =>
  screen.text().includes("Tab #1") && screen.cell(screen.find("Tab #1").x, 0).background === color;

test("a config saved by renaming takes effect, again and again, and a broken one keeps the last", async () => {
  await using mux = await startSession({ columns: 160, config: `${THEMES}theme "one"\n` });
  const save = (text: string) =>
    renameSync(mux.home.write("draft", text), mux.home.write(`${CONFIG}.tmp`, "").replace(/\.tmp$/, ""));
  await mux.waitFor(ribbonIs("#010101"));
  save(`${THEMES}theme "two"\n${newTabOn("Alt t")}`);
  await mux.waitFor(ribbonIs("#020202"));
  save(`${THEMES}theme "three"\nkeybinds { normal { bind "Alt t" { NewTba; }; }; }\n`);
  await mux.waitFor(/config\.kdl:3:\d+.*NewTba/);
  expect(ribbonIs("#020202")(mux.screen)).toBe(true);
  mux.press("Alt t");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  save("scrol_buffer_size 5\n");
  await mux.waitFor(/config\.kdl:1:1.*scrol_buffer_size/);
});

test("a config behind a symbolic link, or one that did not exist at the start, is followed too", async () => {
  await using mux = await startSession();
  const real = mux.home.write("dot files/zéllij.kdl", `${THEMES}theme "one"`);
  symlinkSync(real, `${mux.home.mkdir(".config/zellij")}/config.kdl`);
  await mux.waitFor(ribbonIs("#010101"));
  mux.home.write("dot files/zéllij.kdl", `${THEMES}theme "two"`);
  await mux.waitFor(ribbonIs("#020202"));
});

test("two clients have their own themes and keys at once, and a saved change reaches both", async () => {
  await using mux = await startSession({ config: `${THEMES}theme "one"\n` });
  const other = mux.home.open(["attach", "test", "options", "--theme", "two"]);
  await other.waitFor(ribbonIs("#020202"));
  await mux.action("reconfigure", "--client-id", "2", 'keybinds { normal { bind "Alt w" { WriteChars "mine"; }; }; }');
  mux.type("stty -icanon; cat -v\r");
  mux.press("Alt w");
  await mux.waitFor("^[w");
  other.press("Alt w");
  await mux.waitFor("mine");
  expect(ribbonIs("#010101")(mux.screen)).toBe(true);

  mux.home.write(CONFIG, `${THEMES}theme "three"\nui { pane_frames { hide_session_name true; }; }\n`);
  await mux.waitFor(ribbonIs("#030303"));
  await other.waitForGone("(test)");
  expect(ribbonIs("#020202")(other)).toBe(true);
});

test("themes come from the theme folder, which is followed, or from the one that a flag names", async () => {
  const themeFile = (green: string) => `themes { ${palette("mine", green)} }`;
  await using mux = await startSession({
    config: 'theme_dir "colours"\ntheme "mine"',
    files: { "colours/mine.kdl": themeFile("#010101"), "elsewhere/own/mine.kdl": themeFile("#030303") },
  });
  await mux.waitFor(ribbonIs("#010101"));
  mux.home.write("colours/mine.kdl", themeFile("#020202"));
  await mux.waitFor(ribbonIs("#020202"));
  for (const words of [
    ["attach", "test"],
    ["--session", "second"],
  ])
    await mux.home.open([...words, "options", "--theme-dir", "own"], { cwd: "elsewhere" }).waitFor(ribbonIs("#030303"));
});

test("a client that changes an option of the whole session does so for everyone, until it leaves", async () => {
  await using mux = await startSession({ files: { greeter: "#!/bin/sh\necho greetings; exec sh" } });
  await mux.action("reconfigure", `default_shell "${mux.home.path}/greeter"`);
  await mux.action("new-pane");
  await mux.waitFor("greetings");

  const other = mux.home.open(["attach", "test", "options", "--pane-frame-style", "full"]);
  await mux.waitFor("┌");
  await other.waitFor("┌");
  other.press("Ctrl o", "d");
  await mux.waitForGone("┌");

  await mux.action("reconfigure", 'pane_frame_style "full"');
  await mux.waitFor("┌");
  await crash(mux);
  await mux.action("new-pane", "--direction", "down");
  await mux.waitFor("┌ Pane #3");
});

test("a client that names its own config file gets it, and a bad one is refused", async () => {
  await using mux = await startSession();
  const other = mux.home.open(["--config", mux.home.write("mine.kdl", `${THEMES}theme "two"`), "attach", "test"]);
  await other.waitFor(ribbonIs("#020202"));
  const refused = mux.home.open(["--config", mux.home.write("bad.kdl", "mouse_mode 1"), "attach", "test"], {
    columns: 160,
  });
  expect(await refused.exited).toBe(1);
  await refused.waitFor("bad.kdl:1:12");
});

test("the theme follows the terminal's dark and light reports, and can be switched by hand", async () => {
  await using mux = await startSession({ config: `${THEMES}theme_dark "one"\ntheme_light "two"\n` });
  mux.type("\x1b[?997;2n");
  await mux.waitFor(ribbonIs("#020202"));
  await mux.action("toggle-theme");
  await mux.waitFor(ribbonIs("#010101"));
  await mux.action("set-light-theme");
  await mux.waitFor(ribbonIs("#020202"));
  mux.home.write(CONFIG, `${THEMES}theme "three"`);
  await mux.waitFor(ribbonIs("#030303"));
  expect((await mux.run(["action", "toggle-theme"])).status).toBe(2);
});

test("the layout's config beats the file's, and flags beat both", async () => {
  await using home = createHome();
  home.write(CONFIG, `${THEMES}theme "one"\nsession_name "filed"\nenv { WHO "file"; }\n`);
  const layout =
    'layout { pane size=1 borderless=true { plugin location="tab-bar"; }; pane; }\ntheme "two"\nsession_name "laid"\nattach_to_session true\n';
  const first = home.open(["--layout-string", layout, "options", "--theme", "three"]);
  await first.waitFor(ribbonIs("#030303"));
  first.type("echo $WHO-$ZELLIJ_SESSION_NAME\r");
  await first.waitFor("file-laid");
  await home.open(["--layout-string", layout]).waitFor("file-laid");
});

test("a config or layout that does not parse stops the start with status 1", async () => {
  await using home = createHome();
  for (const args of [
    ["--config", home.write("c.kdl", 'default_mode "sideways"')],
    ["--layout-string", "layout { pain; }"],
  ]) {
    const { status, stderr } = await home.run([...args, "attach", "-b", "x"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/:1:\d+: .*\n.*\n.*\^/)]);
  }
  expect((await home.run(["list-sessions"])).status).toBe(1);
});

test("any key can be unbound and reaches the pane, and the unlock key can be sent to it", async () => {
  const config = 'keybinds { unbind "Ctrl o"; normal { bind "Alt g" { Write 7; }; }; }';
  await using mux = await startSession({ config });
  mux.type("stty raw -echo; echo ready-$?; cat -v\r");
  await mux.waitFor("ready-0");
  mux.press("Ctrl o", "Alt g");
  await mux.waitFor("^O^G");
});

test("the unlock-first preset starts locked and locks again after an action", async () => {
  await using mux = await startSession({ config: 'keybind_preset "unlock-first"' });
  mux.press("Ctrl g", "t", "n");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  await mux.waitForPrompt();
  mux.type("echo tp$((1+1))\r");
  await mux.waitFor("tp2");
});

test("autolock gives a program all the keys while it is in the foreground", async () => {
  await using mux = await startSession({ config: 'autolock "cat"' });
  mux.type("cat -v\r");
  await mux.waitForGone("PANE");
  mux.press("Ctrl t", "Enter");
  await mux.waitFor("\n^T\n^T\n");
  mux.press("Ctrl c");
  await mux.waitFor("PANE");
});

test("quitting from a key asks first while something is running", async () => {
  await using mux = await startSession({ columns: 100 });
  mux.type("true | cat - /dev/tty\r");
  await eventually(async () => expect((await mux.panes())[0]!.pane_command).toBe("cat - /dev/tty"));
  mux.press("Ctrl q");
  await mux.waitFor("Still running: cat");
  mux.press("x", "n");
  await mux.waitForGone("Still running");
  mux.press("Ctrl q", "d");
  expect(await mux.screen.exited).toBe(0);
  const again = await mux.attach();
  again.press("Ctrl q", "y");
  await again.waitFor("Bye");
});

test("with no bar, a question or a notice takes the bottom row until it is answered", async () => {
  await using mux = await startSession({
    args: ["--layout-string", 'layout { pane command="cat"; }'],
    ready: () => true,
  });
  await eventually(async () => expect(await mux.action("list-clients")).toContain("cat"));
  mux.press("Ctrl q");
  await mux.waitFor((screen) => screen.lines().at(-1)!.includes("Still running: cat. Quit? y: quit"));
  mux.press("n");
  await mux.waitForGone("Still running");
});

test.each([
  ["confirm_quit false", (screen: Screen) => screen.press("Ctrl q")],
  ['on_force_close "quit"', (screen: Screen) => process.kill(screen.pid, "SIGTERM")],
])("%s ends a busy session at once", async (config, act) => {
  await using mux = await startSession({ config });
  await mux.action("new-pane", "--", "cat");
  act(mux.screen);
  await eventually(() => expect(mux.home.processes()).toEqual([]));
});

test("a bell in a pane that nobody is in marks it and its tab until it is focused", async () => {
  await using mux = await startSession();
  await mux.action("new-pane", "--no-focus", "--name", "noisy", "--", "sh", "-c", "printf '\\a'; cat");
  await mux.waitFor("noisy [!]");
  await eventually(async () =>
    expect((await mux.tabs())[0]).toMatchObject({ has_bell_notification: true, is_flashing_bell: false }),
  );
  mux.press("Alt l");
  await mux.waitForGone("[!]");
});

test("a watcher sees what the typist sees, and changes nothing", async () => {
  await using mux = await startSession();
  const watcher = mux.home.open(["watch", "test"], { columns: 40, rows: 10 });
  await watcher.waitFor("$");
  watcher.type("echo sneaky\r");
  watcher.press("Alt n");
  mux.press("Ctrl t", "n");
  mux.type("echo $((6*7))\r");
  await watcher.waitFor("42");
  watcher.press("Ctrl c");
  expect(await watcher.exited).toBe(0);
  expect((await mux.panes()).map((pane) => pane.pane_columns)).toEqual([80, 80]);
  expect(await mux.action("dump-screen", "-p", "0")).not.toContain("sneaky");
});

test("mirrored clients share one focus", async () => {
  await using mux = await startSession({ config: "mirror_session true" });
  const other = await mux.attach();
  mux.press("Ctrl t", "n");
  mux.type("echo $((6*7))\r");
  await other.waitFor("42");
  expect(other.text()).not.toContain("FOCUS");
});

test("a layout given for a running session adds its tabs", async () => {
  await using mux = await startSession();
  const { status } = await mux.run(["--layout-string", 'layout { tab name="a"; tab name="b"; }']);
  expect(status).toBe(0);
  expect(await mux.action("query-tab-names")).toBe("Tab #1\na\nb\n");
});

test("a session whose directory has been deleted can be attached to, and opens panes", async () => {
  await using home = createHome();
  const gone = home.mkdir("gone");
  await home.run(["attach", "-b", "test"], { cwd: gone });
  rmSync(gone, { recursive: true });
  const screen = home.open(["attach", "test"]);
  await screen.waitForPrompt();
  screen.press("Alt n");
  await screen.waitFor("Pane #2");
});
