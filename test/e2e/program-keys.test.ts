// Keys that depend on the program in the foreground: conditions in bindings, and autolock.

import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type AttachedSession, EXECUTABLE, eventually, needs, PROJECT_ROOT, startSession } from "../support/index.ts";

const AUTOLOCK = 'prefix "Ctrl a"\nautolock "nvim" "fzf" "cat"\n';
const locked = (mux: AttachedSession): Promise<void> => mux.waitForGone("PANE");
const unlocked = (mux: AttachedSession): Promise<void> => mux.waitFor(/LOCK.*PANE/);

function recipe(language: string): string {
  const section = readFileSync(join(PROJECT_ROOT, "docs/keys.md"), "utf8").split("### Moving through Neovim")[1]!;
  return section.split(`\`\`\`${language}\n`)[1]!.split("```")[0]!;
}

function expectFocus(mux: AttachedSession, id: number): Promise<void> {
  return eventually(async () => expect((await mux.panes()).find((pane) => pane.is_focused)?.id).toBe(id));
}

test("the first branch that holds runs, and with none the key reaches the pane", async () => {
  const config = `girih { keybinds { normal {
    bind "F5" { IfRunning "less"; WriteChars "no"; IfRunning "top" "cat"; WriteChars "meow"; Otherwise; WriteChars "cat -v\\r"; }
    bind "Ctrl t" { UnlessRunning "cat"; NewTab; }
  }; }; }`;
  await using mux = await startSession({ config });
  mux.press("F5");
  await eventually(async () => expect((await mux.panes())[0]!.pane_command).toBe("cat -v"));
  mux.press("F5", "Ctrl t");
  await mux.waitFor("meow^T");
  expect(await mux.tabs()).toHaveLength(1);
});

test.if(needs("nvim")).each(["", AUTOLOCK])(
  "the manual's recipe moves through splits and panes alike %#",
  async (more) => {
    await using mux = await startSession({
      config: more + recipe("kdl"),
      columns: 160,
      env: { PATH: `${dirname(EXECUTABLE)}:${process.env.PATH}` },
      files: {
        "init.lua": `${recipe("lua")}\nvim.o.statusline = "%{win_getid() == g:actual_curwin ? 'IN-' . winnr() : ''}"`,
      },
    });
    await mux.action("new-pane", "--direction", "right");
    await expectFocus(mux, 1);
    await mux.action("new-pane", "--direction", "down");
    mux.press("Ctrl k");
    await expectFocus(mux, 1);
    mux.type("nvim -n -i NONE -u ~/init.lua +vsplit\r");
    await mux.waitFor("IN-1");
    mux.press("Ctrl l");
    await mux.waitFor("IN-2");
    mux.press("Ctrl h");
    await mux.waitFor("IN-1");
    await expectFocus(mux, 1);
    for (const [key, id] of [
      ["h", 0],
      ["l", 1],
      ["j", 2],
      ["k", 1],
    ] as const) {
      mux.press(`Ctrl ${key}`);
      await expectFocus(mux, id);
    }
  },
);

test.if(needs("nvim", "git"))("autolock sees an editor under git and under a script", async () => {
  const files = { "edit.sh": "nvim --clean\necho edited-$?\n" };
  await using mux = await startSession({ config: AUTOLOCK, files });
  const commit = "git init -q; GIT_EDITOR='nvim --clean' git -c user.name=A -c user.email=a@b commit --allow-empty";
  for (const [line, shown, after] of [
    [commit, "COMMIT_EDITMSG", "Aborting"],
    ["sh ~/edit.sh", "No Name", "edited-0"],
  ] as const) {
    mux.type(`${line}\r`);
    await mux.waitFor(shown);
    await locked(mux);
    mux.type(":q\r");
    await mux.waitFor(after);
    await unlocked(mux);
  }
});

test.if(needs("fzf", "bash", "zsh", "fish")).each([
  ["bash --norc", "seq 3 | fzf\r"],
  ["bash --norc", "echo $(seq 3 | fzf)\r"],
  ["bash --norc", `bind -x '"\\C-r": READLINE_LINE=$(seq 3 | fzf --height 9)'\r\x12`],
  ["zsh -f", "echo $(seq 3 | fzf)\r"],
  ["zsh -f", "w() { BUFFER=$(seq 3 | fzf --height 9) }; zle -N w; bindkey ^R w\r\x12"],
  ["fish -N", "echo (seq 3 | fzf)\r"],
  ["fish -N", "bind \\cr 'seq 3 | fzf --height 9 | read line'\r\x12"],
])("autolock sees fzf in %s: %s", async (shell, typed) => {
  await using mux = await startSession({ config: AUTOLOCK });
  mux.type(`${shell}\r`);
  await eventually(async () => expect((await mux.panes())[0]!.pane_command).toBe(shell));
  const [line, key] = typed.split("\r");
  mux.type(key ? `${line}; echo bound-''now\r` : typed);
  if (key) {
    await mux.waitFor(/bound-now\n.*\S/);
    mux.type(key);
  }
  await mux.waitFor("3/3");
  await locked(mux);
  mux.press("Ctrl c");
  await unlocked(mux);
});

test("autolock locks again after a prefix command, a mode or a floating pane", async () => {
  await using mux = await startSession({ config: AUTOLOCK });
  mux.type("cat -v\r");
  await locked(mux);
  for (const keys of [
    ["Ctrl a", "r"],
    ["Ctrl p", "Enter"],
  ]) {
    mux.press("Ctrl g");
    await unlocked(mux);
    mux.press(...keys, "Ctrl t", "Enter");
    await locked(mux);
  }
  await mux.waitFor("^T\n^T\n^T\n^T\n");
  await mux.action("new-pane", "--floating");
  await unlocked(mux);
  mux.type("exit\r");
  await locked(mux);
});

test("autolock leaves alone a program in the background, and a lock made by hand", async () => {
  await using mux = await startSession({ config: AUTOLOCK });
  mux.type("sleep 60 | cat & echo started-$?\r");
  await mux.waitFor("started-0");
  mux.press("Ctrl t", "r", "a", "Enter", "Ctrl g");
  await eventually(async () => expect((await mux.tabs())[0]!.name).toBe("a"));
  mux.type("echo one | cat - /dev/tty; stty raw -echo; echo ready-$?; head -c 1 | od -An -to1\r");
  await mux.waitFor("\none\n");
  mux.press("Ctrl d");
  await mux.waitFor("ready-0");
  mux.press("Ctrl t");
  await mux.waitFor("024");
});
