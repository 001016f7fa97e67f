// The screens of prompts, menus and popups are those of tmux 3.6a.

import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fillTemplate } from "../../src/tmux/draw/template.ts";
import { eventually } from "../support/eventually.ts";
import type { Tmux } from "../support/tmux.ts";
import { attachedTmux } from "../support/tmux-screen.ts";

function becomes(tmux: Tmux, name: string, value: string) {
  return eventually(async () => expect(await tmux.ok("show", "-gqv", name)).toBe(value) ?? true);
}

test("answers take the places of a template's marks, and are not searched for more", () => {
  expect(fillTemplate("%1-%2 %% %% %3", ["a%2", "b"])).toBe("a%2-b a%2 b %3");
  expect(fillTemplate('"%%%"', ['a"; $b'])).toBe('"a\\"\\; \\$b"');
});

test("a prompt asks each question in turn, is edited, and remembers", async () => {
  await using tmux = await attachedTmux(30, 5);
  const { screen } = tmux;
  const file = join(tmux.home.mkdir("history"), "lines");
  writeFileSync(file, "command:older\r\nsearch:found\r\n");
  await tmux.ok("set", "history-file", file);
  const asking = tmux.ok("command-prompt", "-p", "one,two", "-I", "x,#S", 'set -g @a "%1|%2"');
  await screen.waitFor("one x");
  screen.type("hello world\x1bb\x14\r\x01z\r");
  await asking;
  expect(await tmux.ok("show", "-gv", "@a")).toBe("xhellow orld|zs");
  expect(await tmux.ok("show-prompt-history", "-T", "command")).toBe(
    "History for command:\n\n1: older\n2: xhellow orld\n3: zs\n",
  );
  await eventually(
    () => readFileSync(file, "utf8") === "command:older\ncommand:xhellow orld\ncommand:zs\nsearch:found\n",
  );
  screen.type("\x02:");
  screen.press("Up", "Up");
  await screen.waitFor(":xhellow orld");
  screen.type("\x15new-\t");
  await screen.expectScreen([
    "┌─────────────────┐",
    "│ new-session (0) │",
    "│ new-window  (1) │",
    "└─────────────────┘",
    ":new-",
  ]);
  screen.type("1 -n made cat\r");
  await screen.waitFor("1:made*");
});

test("prompts for a key, a number and each change", async () => {
  await using tmux = await attachedTmux(30, 3);
  await tmux.ok("command-prompt", "-bk", 'set -g @a "%%"');
  tmux.screen.type("\x1bx");
  await becomes(tmux, "@a", "M-x");
  await tmux.ok("command-prompt", "-bN", "-I", "1", 'set -g @a "%%"');
  tmux.screen.type("23x");
  await becomes(tmux, "@a", "123");
  await tmux.screen.waitFor(/^x/);
  await tmux.ok("command-prompt", "-i", "-I", "old", 'set -ga @b "%%|"');
  tmux.screen.type("ab\x12\x13\x7f\x7f\x12\r");
  await becomes(tmux, "@b", "=|=a|=ab|-ab|+ab|=a|=|=old|");
});

test("confirm-before runs its command only for yes", async () => {
  await using tmux = await attachedTmux(40, 3);
  for (const [key, status, value] of [
    ["n", 1, ""],
    ["y", 0, "1"],
  ] as const) {
    const asking = tmux.run(["confirm-before", "set -g @c 1"]);
    await tmux.screen.waitFor("Confirm 'set-option'? (y/n)");
    tmux.screen.type(key);
    expect([(await asking).status, await tmux.ok("show", "-gqv", "@c")]).toEqual([status, value]);
    await tmux.screen.waitForGone("Confirm");
  }
});

test("a menu skips what is disabled, and takes keys and the mouse", async () => {
  await using tmux = await attachedTmux(24, 7);
  const { screen } = tmux;
  const items = ["One", "a", "set -g @m one", "", "-Off", "d", "", "Longer", "C-x", "set -g @m #S"];
  const choose = async (flags: string[], how: () => void, value: string) => {
    const open = tmux.ok("display-menu", ...flags, "-T", "t", "-x", "0", "-y", "0", ...items);
    await screen.expectScreen([
      "┌─t────────────┐",
      "│ One      (a) │",
      "├──────────────┤",
      "│ Off          │",
      "│ Longer (C-x) │",
      "└──────────────┘",
      "[s] 0:w*",
    ]);
    how();
    await open;
    await becomes(tmux, "@m", value);
    await screen.waitForGone("Longer");
  };
  await choose([], () => screen.press("Down", "Enter"), "s");
  await choose([], () => screen.type("da"), "one");
  await choose(["-M"], () => screen.click({ x: 3, y: 4 }), "s");
});

test("a pane's title in a menu's command stays text", async () => {
  await using tmux = await attachedTmux(30, 6);
  const file = join(tmux.home.mkdir("titles"), "ran");
  const title = `'" ; run "touch ${file}" ; '$(touch ${file})`;
  await tmux.ok("select-pane", "-T", title);
  const open = tmux.ok(
    "display-menu",
    "Go",
    "g",
    `set-buffer "#{pane_title}" ; run-shell 'true #{pane_title}' ; set -g @done 1`,
  );
  await tmux.screen.waitFor("Go (g)");
  tmux.screen.type("g");
  await open;
  await becomes(tmux, "@done", "1");
  expect(await tmux.ok("show-buffer")).toBe(title);
  expect(existsSync(file)).toBe(false);
});

test("a pane's title that is offered as an answer stays text in nested commands, or is refused", async () => {
  await using tmux = await attachedTmux(200, 6);
  const file = join(tmux.home.path, "ran");
  const title = `'" ; run "touch ${file}" ; '$(touch ${file})#(touch ${file})`;
  await tmux.ok("select-pane", "-T", title.replaceAll("#", "##"));
  const answer = async (template: string) => {
    const asking = tmux.run(["command-prompt", "-p", "ask", "-I", "#T", template]);
    await tmux.screen.waitFor("ask '");
    tmux.screen.type("\r");
    const result = await asking;
    await tmux.screen.waitForGone("ask '");
    return result;
  };
  for (const template of [
    `if -F 1 "set-buffer '%%'"`,
    `run -C "if true \\"set-buffer '%%'\\""`,
    `run "tmux set-buffer %%"`,
    `set -g @a "%%" ; run "tmux set-buffer #{@a}"`,
  ]) {
    await answer(template);
    expect(await tmux.ok("show-buffer", ";", "delete-buffer")).toBe(title);
  }
  expect((await answer("new-window 'echo %%'")).stderr).toBe(
    "text from a pane has characters that new-window could run\n",
  );
  expect(existsSync(file)).toBe(false);
});

test("a pane's title that set -F has copied stays text", async () => {
  await using tmux = await attachedTmux(60, 6);
  const title = "#{pid} $(echo a) 'b";
  await tmux.ok("select-pane", "-T", title.replaceAll("#", "##"));
  await tmux.ok("set", "-gF", "@a", "#T", ";", "set", "-gF", "@b", "##I #{@a}", ";", "set", "-ga", "@b", "!");
  expect(await tmux.ok("show", "-gv", "@b")).toBe(`#I ${title}!`);
  expect(await tmux.ok("display", "-p", "#{E:@b}|#{=3:@a}|#{==:#{@a},#T}")).toBe(`0 ${title}!|#{p|1`);
  expect(await tmux.ok("run", "printf '[%s]' #{@a} #{q:@a} '#{@a}'", ";", "run", "-C", "set-buffer '#{@a}'")).toBe(
    `[${title}]`.repeat(3),
  );
  await tmux.ok("set", "-gF", "status-format[0]", "<#T>");
  await tmux.screen.waitFor(`<${title}>`);
  expect(await tmux.error("set", "-gF", "default-command", "echo #{@a}")).toBe(
    "text from a pane can only go in a user option or a format: default-command",
  );
});

test("a popup has its size, takes every key, and gives its program's status", async () => {
  await using tmux = await attachedTmux(20, 6);
  const { screen } = tmux;
  const open = tmux.run([
    "display-popup",
    "-E",
    "-T",
    "#S",
    "-w",
    "12",
    "-h",
    "4",
    "-x",
    "2",
    "-y",
    "6",
    "-e",
    "A=b",
    "echo $A $(stty size)$TMUX_PANE; read x; exit $x",
  ]);
  await screen.expectScreen(["", "", "  ┌─s────────┐", "  │b 2 10    │", "  │          │", "[s└──────────┘"]);
  screen.type("\x02\x7f4\r");
  expect((await open).status).toBe(4);
  await screen.expectScreen(["", "", "", "", "", "[s] 0:w*"]);
  expect(await tmux.ok("list-panes", "-a", "-F", "#{pane_id}")).toBe("%0");
});

test("without -E a popup stays when its program ends, and -C closes it", async () => {
  await using tmux = await attachedTmux(30, 8);
  await tmux.ok("set", "-g", "cursor-style", "bar", ";", "set", "-w", "cursor-style", "block");
  const open = tmux.run(["display-popup", "echo over; exit 3"]);
  await tmux.screen.waitFor("over");
  const panes = async () => (await tmux.home.run(["-s", "s", "action", "list-panes", "--json"])).stdout;
  await eventually(async () => /"is_held": ?true/.test(await panes()));
  await tmux.ok("set", "status-right", "later");
  await tmux.screen.waitFor("later");
  await eventually(() => tmux.screen.cursor.visible);
  expect(tmux.screen.output).toContain("\x1b[6 q");
  tmux.screen.type("\rx\x03");
  expect((await open).status).toBe(3);
  const running = tmux.run(["display-popup", "echo running; cat"]);
  await tmux.screen.waitFor("running");
  await tmux.ok("display-popup", "-C");
  expect((await running).status).toBe(129);
  expect(await tmux.error("display-popup", "-h", "100")).toBe("height too large");
});

test("choose-tree switches, filters and fills its template", async () => {
  await using tmux = await attachedTmux(60, 10);
  const { screen } = tmux;
  await tmux.ok("new-session", "-d", "-s", "it's", "-n", "far", "cat");
  await tmux.ok("choose-tree", "-t", "s:", "-w", "-f", "#{==:#{window_name},far}", 'set -g @t "%%"');
  await screen.waitFor("0: far*");
  expect(screen.text()).not.toContain("0: w*");
  expect(await tmux.ok("display", "-p", "-t", "s:", "#{pane_mode}")).toBe("tree-mode");
  screen.type("1");
  await becomes(tmux, "@t", "=it's:0.");
  await tmux.ok("find-window", "-t", "s:", "-N", "fa");
  await screen.waitFor("0: far*");
  screen.press("Down", "Enter");
  await screen.waitFor("[it's] 0:far*");
});

test("choose-buffer deletes and pastes, and customize-mode sets an option", async () => {
  await using tmux = await attachedTmux(60, 10);
  const { screen } = tmux;
  await tmux.ok("set-buffer", "-b", "a", "kept", ";", "set-buffer", "-b", "b", "dropped", ";", "choose-buffer");
  await screen.waitFor("dropped");
  screen.type("d");
  await screen.waitForGone("dropped");
  screen.type("\r");
  await screen.waitFor(/^kept/);
  await tmux.ok("customize-mode");
  await screen.waitFor("Session options");
  screen.type("/status-left-length\r\r\x1522\r");
  await becomes(tmux, "status-left-length", "22");
});

test("a popup follows its client to another window, and does not hold it up in another session", async () => {
  await using tmux = await attachedTmux(30, 8);
  const { screen } = tmux;
  await tmux.ok(
    "new-session",
    "-d",
    "-s",
    "other",
    "-n",
    "w",
    "cat",
    ";",
    "bind",
    "P",
    "display-popup",
    "-E",
    "echo up; cat",
  );
  screen.type("\x02P");
  await screen.waitFor("│up");
  await tmux.ok("new-window", "-t", "s:", "-n", "two", "cat");
  await screen.waitFor("1:two*");
  screen.type("in");
  await screen.waitFor("│in");
  await tmux.ok("switch-client", "-t", "other");
  await screen.waitFor("[other]");
  screen.type("\x02:");
  await screen.waitFor(/^:/m);
});

test("an answer is for the window that was asked about, and never for another", async () => {
  await using tmux = await attachedTmux(40, 3);
  const { screen } = tmux;
  screen.type("\x02,");
  await screen.waitFor("(rename-window) w");
  await tmux.ok("new-window", "-n", "two", "cat");
  screen.type("1\r");
  await screen.waitFor("0:w1- 1:two*");
  screen.type("\x02&");
  await screen.waitFor("kill-window two?");
  await tmux.ok("kill-window", "-t", ":1");
  screen.type("y");
  await screen.waitFor("Can't find pane: %1");
  expect(await tmux.ok("list-windows", "-F", "#W")).toBe("w1");
});
