import { expect, test } from "bun:test";
import { rgbColor } from "../../src/vt/color.ts";
import { Client, paneAt, rect, sceneOf } from "./support.ts";

const WINDOW = { columns: 20, rows: 3 };

test("the colours that a program sets are drawn in its pane alone, until it resets them", async () => {
  const defaultColors = { foreground: rgbColor(1, 1, 1), background: rgbColor(2, 2, 2) };
  const left = paneAt(rect(0, 0, 10, 3), { text: "a\x1b[31mb\x1b[38;5;1mc", defaultColors });
  const scene = sceneOf(WINDOW, [left, paneAt(rect(10, 0, 10, 3), { text: "\x1b[31md" })]);
  const client = new Client();
  await client.draw(scene);
  const colors = () => [...[0, 1, 2, 10].map((x) => client.cell(x, 0).getFgColor()), client.cell(5, 1).getBgColor()];

  left.content.terminal.writeText("\x1b]4;1;#123456\x07\x1b]10;#aabbcc\x07\x1b]11;#001122\x07");
  await client.draw(scene);
  expect(colors()).toEqual([0xaabbcc, 0x123456, 0x123456, 1, 0x001122]);

  left.content.terminal.writeText("\x1b]104\x07\x1b]110\x07\x1b]111\x07");
  await client.draw(scene);
  expect(colors()).toEqual([0x010101, 1, 1, 1, 0x020202]);
});

test("the cursor has the colour of the focused pane, and is reset only if it was set", async () => {
  const panes = [paneAt(rect(0, 0, 10, 3), { text: "\x1b]12;#ff0000\x07" }), paneAt(rect(10, 0, 10, 3))];
  const client = new Client();
  const focus = (index) => client.draw(sceneOf(WINDOW, panes, { cursor: { pane: panes[index] } }));
  expect(await focus(1)).not.toContain("]112");
  expect(client.renderer.teardown()).toBe("");
  expect(await focus(0)).toContain("\x1b]12;rgb:ffff/0000/0000\x1b\\");
  expect(await focus(1)).toContain("\x1b]112\x1b\\");
  await focus(0);
  expect(client.renderer.teardown()).toBe("\x1b]112\x1b\\");
});
