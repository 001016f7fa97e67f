import { expect, test } from "bun:test";
import { expectLayout, startHeadless, startSession } from "../support/index.ts";

async function refusal(mux, ...words) {
  const { status, stderr } = await mux.run(["action", ...words]);
  expect(status).not.toBe(0);
  return stderr;
}

test("a script splits and resizes to exact sizes, and is told what it can have instead", async () => {
  await using mux = await startHeadless({ columns: 100, rows: 42 });
  await mux.action("new-pane", "--width", "30");
  await mux.run(["run", "-d", "up", "--height", "25%", "--", "cat"]);
  await expectLayout(mux, ["0 0,1 70x40", "1 70,11 30x30", "2 70,1 30x10 *"]);
  await mux.action("resize", "--width", "45%", "--height", "12");
  await mux.action("resize", "increase", "down", "--cells", "3");
  const sized = ["0 0,1 55x40", "1 55,16 45x25", "2 55,1 45x15 *"];
  await expectLayout(mux, sized);

  expect(await refusal(mux, "resize", "--width", "99", "--height", "20")).toContain("it can be from 5 to 95");
  expect(await refusal(mux, "resize", "increase", "down", "--cells", "30")).toContain("there is room for 20");
  expect(await refusal(mux, "new-pane", "--width", "95")).toContain("it can be from 5 to 90");
  expect(await refusal(mux, "new-pane", "-d", "down", "--width", "20")).toContain("only --height");
  expect(await refusal(mux, "resize", "increase", "--width", "20")).toContain("cannot be used with");
  expect(await refusal(mux, "arrange-panes", "tiled", "--main-size", "20")).toContain("no main pane");
  await expectLayout(mux, sized);
});

test("a floating pane takes exact sizes too", async () => {
  await using mux = await startHeadless({ columns: 100, rows: 42 });
  await mux.action("new-pane", "--floating");
  await mux.action("resize", "--width", "90", "--height", "50%");
  await mux.action("resize", "decrease", "left", "--cells", "7");
  await expectLayout(mux, ["0 0,1 100x40 *", "1 17,11 83x20 *"]);
  expect(await refusal(mux, "resize", "--height", "41")).toContain("it can be from 5 to 40");
});

test("keys arrange, size and equalise the panes", async () => {
  const binds = 'bind "Alt w" { Resize width=20; }; bind "Alt c" { Resize "increase" "left" cells=500; };';
  await using mux = await startSession({ columns: 90, config: `girih { keybinds { normal { ${binds} }; }; }` });
  mux.press("Alt n", "Alt n", "Ctrl b", "Alt 4");
  await expectLayout(mux, ["0 54,1 36x11", "1 54,12 36x11", "2 0,1 54x22 *"]);
  mux.press("Ctrl b", "Alt 1", "Alt w");
  await expectLayout(mux, ["0 20,1 40x22", "1 60,1 30x22", "2 0,1 20x22 *"]);
  mux.press("Alt c");
  await expectLayout(mux, ["0 5,1 55x22", "1 60,1 30x22", "2 0,1 5x22 *"]);
  mux.press("Ctrl b", "E");
  await expectLayout(mux, ["0 30,1 30x22", "1 60,1 30x22", "2 0,1 30x22 *"]);
});
