import { expect, test } from "bun:test";
import { eventually, type Screen, startSession } from "../support/index.ts";

const WINDOW = { columns: 100, rows: 12 };
const topLine = (text: string) => (screen: Screen) => screen.lines()[1] === text;

test("scroll mode moves by lines, pages and half pages, and typing returns to the bottom", async () => {
  await using mux = await startSession(WINDOW);
  mux.type("seq 100\r");
  await mux.waitFor("\n100\n$");
  mux.press("Ctrl s");
  for (const [key, top] of [
    ["k", 91],
    ["PageUp", 82],
    ["u", 78],
    ["j", 79],
    ["d", 83],
    ["Ctrl b", 74],
    ["Ctrl f", 83],
  ] as const) {
    mux.press(key);
    await mux.waitFor(topLine(`${top}`));
  }
  mux.press("Enter");
  await mux.waitFor(/SCROLL: 9\/92[\s\S]*QUIT/);
  mux.type("#");
  await mux.waitFor(topLine("92"));
  mux.screen.wheel({ x: 5, y: 5 }, "up");
  await mux.waitFor(topLine("89"));
  await mux.action("scroll-to-top");
  await mux.waitFor(topLine("$ seq 100"));
  mux.press("Ctrl s", "Ctrl c");
  await mux.waitForGone("SCROLL");
});

test("a scrolled view holds its place while the program prints and the window changes", async () => {
  await using mux = await startSession(WINDOW);
  mux.type("mkfifo go; seq 100; cat go; seq 1000 4000\r");
  await mux.waitFor("\n100\n");
  mux.press("Ctrl s", "PageUp");
  await mux.waitFor(topLine("83"));
  await mux.home.run(["-c", ": > go"], { program: "/bin/sh" });
  await eventually(async () => (await mux.action("dump-screen", "--full")).includes("\n4000\n"));
  await mux.waitFor("SCROLL: 3010/3093");
  expect(mux.lines()[1]).toBe("83");
  mux.resize(70, 20);
  await mux.waitFor((screen) => screen.lines()[1] === "83" && screen.lines()[18] === "100");
});

test("scroll mode goes with the scrolled pane, across panes and tabs", async () => {
  await using mux = await startSession(WINDOW);
  mux.type("seq 100\r");
  await mux.waitFor("\n100\n$");
  mux.press("Ctrl t", "n", "Ctrl t", "1", "Ctrl p", "r", "Alt h", "Ctrl s", "k");
  await mux.waitFor(/SCROLL: 1\/[\s\S]*Half/);
  for (const [away, back] of [
    ["Alt l", "Alt h"],
    ["Alt h", "Alt l"],
  ] as const) {
    mux.press(away);
    await mux.waitFor("QUIT");
    mux.press(back);
    await mux.waitFor(/SCROLL: 1\/[\s\S]*Half/);
  }
});
