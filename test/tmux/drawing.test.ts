// The screens are those of tmux 3.6a.

import { expect, test } from "bun:test";
import { eventually } from "../support/eventually.ts";
import { attachedTmux } from "../support/tmux-screen.ts";

test("the status line is drawn from its formats, at either edge, and follows the session", async () => {
  await using tmux = await attachedTmux(30, 4);
  const { screen } = tmux;
  await tmux.ok("new-window", "-n", "two", "cat", ";", "set", "-g", "status-right", "#[fg=#102030,bold]#{@note}");
  await tmux.ok("set", "-g", "@note", "hi");
  await screen.expectScreen(["", "", "", "[s] 0:w- 1:two*             hi"]);
  expect(screen.cell(0, 3)).toMatchObject({ foreground: 0, background: 2 });
  expect(screen.cell(28, 3)).toMatchObject({ foreground: "#102030", background: 2, bold: true });
  await tmux.ok(
    "set",
    "-g",
    "status-position",
    "top",
    ";",
    "set",
    "-g",
    "status",
    "2",
    ";",
    "set",
    "-g",
    "status-format[1]",
    "#[align=centre]mid",
  );
  screen.type("typed");
  await screen.expectScreen(["[s] 0:w- 1:two*             hi", "              mid", "typed", ""]);
});

test("the status line is made again at its interval, and not for output", async () => {
  await using tmux = await attachedTmux(30, 4);
  await tmux.ok("set", "-g", "status-right", "#{cursor_x}", ";", "set", "-g", "status-interval", "0");
  await tmux.screen.waitFor(/0$/m);
  tmux.screen.type("abc");
  await tmux.screen.expectScreen(["abc", "", "", "[s] 0:w*                     0"]);
  await tmux.ok("set", "-g", "status-interval", "1");
  await tmux.screen.waitFor(/3$/m);
  tmux.screen.type("de");
  await tmux.screen.waitFor(/5$/m);
});

test("borders join, carry their panes' formats, and are coloured around the active pane", async () => {
  await using tmux = await attachedTmux(21, 7);
  const { screen } = tmux;
  await tmux.ok("set", "-g", "status", "off", ";", "split-window", "-h", "cat", ";", "split-window", "cat");
  const side = "          │";
  await screen.expectScreen([side, side, side, "          ├──────────", side, side, side]);
  expect([0, 3, 6].map((y) => screen.cell(10, y).foreground)).toEqual(["default", 2, 2]);
  await tmux.ok(
    "set",
    "pane-border-status",
    "top",
    ";",
    "set",
    "pane-border-format",
    "<#P>",
    ";",
    "set",
    "pane-border-lines",
    "double",
  );
  const double = "          ║";
  await screen.expectScreen(["══<0>═════╦══<1>═════", double, double, "          ╠══<2>═════", double, double, double]);
});

test("a smaller window is filled around, and a larger one follows the cursor", async () => {
  await using tmux = await attachedTmux(10, 4);
  await tmux.ok("set", "-g", "status", "off", ";", "resize-window", "-x", "6", "-y", "2");
  await tmux.screen.expectScreen(["      │···", "      │···", "──────┘···", "··········"]);
  await tmux.ok("resize-window", "-x", "40", "-y", "4");
  tmux.screen.type("abcdefghijklmno");
  await tmux.screen.expectScreen(["klmno", "", "", ""]);
});

test("window-style colours a pane, and the terminal's title is set only with set-titles", async () => {
  await using tmux = await attachedTmux(20, 3);
  await tmux.ok("set", "window-style", "bg=blue");
  await eventually(() => tmux.screen.cell(5, 1).background === 4);
  expect(tmux.screen.title).toBe("");
  await tmux.ok("set", "-g", "set-titles-string", "#S/#W", ";", "set", "-g", "set-titles", "on");
  await eventually(() => tmux.screen.title === "s/w");
});

test("a message goes after its delay, or at a key, which still reaches the pane", async () => {
  await using tmux = await attachedTmux(20, 2);
  await tmux.ok("display-message", "-d", "0", "hello\x1b[2J");
  await tmux.screen.waitFor("hello");
  expect(tmux.screen.cell(19, 1).background).toBe(3);
  tmux.screen.type("x");
  await tmux.screen.expectScreen(["x", "[s] 0:w*"]);
  await tmux.ok("display-message", "-d", "500", "brief");
  await tmux.screen.waitFor("brief");
  await tmux.screen.waitForGone("brief");
});

test("the clock and the panes' numbers go at a key", async () => {
  await using tmux = await attachedTmux(21, 4);
  await tmux.ok("split-window", "-h", "cat", ";", "display-panes", "-b", "-d", "0");
  await tmux.screen.waitFor("     0    │     1");
  tmux.screen.type("0");
  await eventually(async () => (await tmux.ok("display", "-p", "#P")) === "0");
  await tmux.ok("clock-mode");
  await tmux.screen.waitFor(/\d\d:\d\d/);
  tmux.screen.type("ab");
  await tmux.screen.waitFor(/^b +│/);
});

test("girih's finder lies in front of the status line", async () => {
  await using tmux = await attachedTmux(40, 10);
  await tmux.ok("bind", "F", "girih", "open-finder");
  tmux.screen.type("\x02F");
  await tmux.screen.waitFor("Go to");
  expect(tmux.screen.lines().at(-1)).toMatch(/^[└╰]─+[┘╯]$/);
});
