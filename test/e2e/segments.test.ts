import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { hostname } from "node:os";
import {
  crash,
  eventually,
  expectLayout,
  OWN_LOOK,
  type Session,
  startHeadless,
  startSession,
} from "../support/index.ts";

const bar = (...segments: string[]) => `girih {\nbar {\n${segments.join("\n")}\n}\n}\n`;
const endsRow = (text: string) => (screen) => screen.lines()[0].trimEnd().endsWith(text);

test("segments show in order, and come back after a crash", async () => {
  const config = bar("session", "host", 'command "echo one; echo two" label="says"', 'clock format="%Y"');
  await using mux = await startSession({ columns: 160, config });
  const wanted = `· ${hostname().split(".")[0]} · says one · ${new Date().getFullYear()}`;
  await mux.waitFor(endsRow(`test ${wanted}`));
  await crash(mux);
  await mux.action("rename-session", "other");
  await mux.waitFor(endsRow(`other ${wanted}`));
});

test("the directory and the branch follow the focused pane, and HEAD", async () => {
  const files = { "repo/.git/HEAD": "ref: refs/heads/main\n", "plain/file": "" };
  await using mux = await startSession({ config: bar("directory", 'branch label="on"'), files });
  mux.type("cd ~/repo\r");
  await mux.waitFor(endsRow("~/repo · on main"));
  mux.home.write("repo/.git/HEAD", "ref: refs/heads/topic\n");
  await mux.waitFor(endsRow("~/repo · on topic"));
  await mux.action("new-pane", "--cwd", `${mux.home.path}/plain`);
  await mux.waitFor(endsRow(" ~/plain"));
  await mux.action("focus-next-pane");
  await mux.waitFor(endsRow("~/repo · on topic"));
});

test("a directory's name and a command's output stay text", async () => {
  const name = "a\x1b[2J\n$(touch ran)";
  const command = String.raw`command r#"printf '\033[31mred\033]0;title\007\r\b!\n'; pwd >> ~/folders"# follow_directory=true`;
  await using mux = await startSession({ columns: 120, config: bar("directory", command) });
  const folder = mux.home.mkdir(name);
  await mux.action("new-pane", "--cwd", folder);
  await mux.waitFor(endsRow("~/a[2J$(touch ran) · red!"));
  await eventually(() => expect(mux.home.read("folders")).toEndWith(`${folder}\n`));
  expect(existsSync(`${folder}/ran`)).toBe(false);
});

test("a command that hangs holds up nothing, and one that fails says why", async () => {
  const slow = 'command "while [ ! -e ~/go ]; do sleep 0.05; done; echo late"';
  await using mux = await startSession({ columns: 120, config: bar(slow, 'command "echo broken >&2; exit 3"') });
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
  await mux.waitFor(endsRow("  ! exit 3: broken"));
  mux.home.write("go", "");
  await mux.waitFor(endsRow("late · ! exit 3: broken"));
});

test.each(["yes", "yes >&2"])("a command that floods is stopped: %s", async (line) => {
  await using mux = await startSession({ config: bar(`command "${line}"`) });
  await mux.waitFor(endsRow("! printed more than 64 KiB"));
});

test("a command runs again at its interval, but not for another tab, nor while nobody sees it", async () => {
  const counter = (file: string, interval: number) =>
    `command "echo >> ~/${file}; wc -l < ~/${file}" interval=${interval}`;
  await using mux = await startSession({ config: bar(counter("often", 1), counter("once", 0)) });
  await mux.waitFor(endsRow("1 · 1"));
  await mux.action("new-tab");
  await mux.waitFor(/[2-9] · 1 *\n/);
  await mux.action("toggle-bars");
  await Bun.sleep(300);
  const runs = mux.home.read("often");
  await Bun.sleep(1500);
  expect(mux.home.read("often")).toBe(runs);
  await mux.action("toggle-bars");
  await mux.waitFor(endsRow(`${runs.length + 1} · 2`));
});

test("a clock goes on by itself", async () => {
  await using mux = await startSession({ config: bar('clock format="%T"') });
  await mux.waitFor(/\d\d:\d\d:\d\d/);
  await mux.waitForGone(mux.text().match(/\d\d:\d\d:\d\d/)![0]);
});

test("hidden bars give their rows to the panes of every tab, also after a crash", async () => {
  await using mux = await startSession();
  mux.press("Ctrl b", "b");
  await mux.waitFor("The bars are hidden.");
  mux.type("stty size\r");
  await mux.waitFor(/^\$ stty size *\n24 80/);
  mux.press("Ctrl t");
  await mux.waitFor("TAB mode");
  mux.press("n");
  await mux.waitForGone("stty");
  await mux.action("new-pane", "--direction", "down");
  await crash(mux);
  await expectLayout(mux, ["1 0,0 80x12", "2 0,12 80x12 *"]);
  await mux.action("toggle-bars");
  await expectLayout(mux, ["1 0,1 80x11", "2 0,12 80x11 *"]);
  await mux.waitFor("girih (test)");
});

test("a layout that is dumped while the bars are hidden has them", async () => {
  await using mux = await startSession();
  await mux.action("new-pane", "--direction", "down");
  const before = await mux.action("dump-layout");
  await mux.action("toggle-bars");
  expect(await mux.action("dump-layout")).toBe(before);
});

test("with the bars hidden, panes lie as they would in a window that is two rows taller", async () => {
  await using hidden = await startHeadless({ columns: 120, rows: 40 });
  await using shown = await startHeadless({ columns: 120, rows: 42 });
  await hidden.action("toggle-bars");
  const steps = `new-pane, new-pane, new-pane, resize increase up, resize decrease down, next-swap-layout, move-focus up,
    resize increase up, resize decrease up, move-pane down, toggle-fullscreen, toggle-fullscreen, new-pane --stacked,
    close-pane, arrange-panes tiled, resize increase, close-pane, equalise-panes, new-pane --floating, break-pane`;
  for (const step of steps.split(",")) {
    const after = async (mux: Session, top: number) => {
      const { status } = await mux.run(["action", ...step.trim().split(" ")]);
      const panes = (await mux.panes()).filter((pane) => !pane.is_plugin);
      return [
        step,
        status,
        ...panes.map((pane) => [pane.pane_x, pane.pane_y - top, pane.pane_columns, pane.pane_rows]),
      ];
    };
    expect(await after(hidden, 0)).toEqual(await after(shown, 1));
  }
  expect(await hidden.tabs()).toHaveLength(2);
});

test("at 80x24 the default bar says how to open a pane and get help, and the prefix's hints start with help", async () => {
  await using mux = await startSession({ env: OWN_LOOK });
  await mux.waitFor(" Ctrl + g LOCK  p PANE  t TAB  o SESSION  q QUIT  Alt n New Pane  Ctrl b ? Help");
  mux.press("Ctrl b");
  await mux.waitFor(/TMUX +\? Help {2}% Right {2}" Down {2}c Tab {2}d Detach/);
});

test("girih in a command finds the session, as it does in a command on an event", async () => {
  await using mux = await startSession({ config: bar('command "echo in=$ZELLIJ_SESSION_NAME pane=$ZELLIJ_PANE_ID."') });
  await mux.waitFor(endsRow("in=test pane=."));
});
