import { describe, expect, test } from "bun:test";
import { indexedColor } from "../../src/vt/color.ts";
import { Client, clientShowing, paneAt, rect, sceneOf, screenOf, terminalOf } from "./support.ts";

const contentOf = (terminal) => ({ terminal, scrolledTo: undefined, frozen: false });

describe("wide characters", () => {
  const window = rect(0, 0, 10, 3);
  const text = "日本語日本".repeat(3);

  test("are blanked where a floating pane hides half of them", async () => {
    expect(await screenOf(window, [paneAt(window, { text }), paneAt(rect(3, 0, 4, 3), { floating: true })])).toEqual([
      "日 ┌──┐ 本",
      "日 │  │ 本",
      "日 └──┘ 本",
    ]);
  });

  test("are blanked where the window's edges cut them", async () => {
    expect(await screenOf(rect(0, 0, 8, 1), [paneAt(rect(-1, 0, 10, 3), { text })])).toEqual([" 本語日 "]);
  });

  test("are blanked at the edge of a pane whose terminal is wider than it", async () => {
    const pane = paneAt(rect(0, 0, 5, 4), {
      style: "full",
      content: contentOf(terminalOf(rect(0, 0, 10, 1), "日本語")),
    });
    expect(await screenOf(pane.rect, [pane])).toEqual(["┌───┐", "│日 │", "│   │", "└───┘"]);
  });

  test("that the host measures otherwise leave the frame and the neighbours in place", async () => {
    const viewport = rect(0, 0, 9, 1);
    const left = paneAt(rect(0, 0, 5, 1), { viewport, text: "abcd" });
    const scene = sceneOf(viewport, [left, paneAt(rect(5, 0, 4, 1), { viewport, text: "next" })]);
    const client = await clientShowing(scene);
    const from = (x) => client.host.buffer.active.getLine(0).translateToString(false, x);

    // This host takes an emoji for one cell.
    left.content.terminal.writeText("\r🚀!");
    await client.draw(scene);
    expect([client.cell(1, 0).getChars().trim(), from(2)]).toEqual(["", "!d│next"]);

    // It takes this one for two cells, the second of which is the line's.
    left.content.terminal.writeText("\x1b[4G\u3248");
    expect(await client.draw(scene)).toContain("\u3248");
    expect(from(4)).toBe("│next");
  });
});

describe("a frozen pane", () => {
  test("shows its last whole frame while its neighbour goes on, and then catches up", async () => {
    const viewport = rect(0, 0, 12, 1);
    const panes = [paneAt(rect(0, 0, 6, 1), { viewport, text: "whole" }), paneAt(rect(6, 0, 6, 1), { viewport })];
    const scene = sceneOf(viewport, panes);
    const client = await clientShowing(scene);
    panes[0].content.frozen = true;
    panes[0].content.terminal.writeText("\r\x1b[Khalf");
    panes[1].content.terminal.writeText("live");
    await client.draw(scene);
    expect(client.lines).toEqual(["whole│live  "]);

    panes[0].content.frozen = false;
    await client.draw(scene);
    expect(client.lines).toEqual(["half │live  "]);
  });

  test("keeps that frame and its cursor when it is uncovered, resized and repainted", async () => {
    const window = rect(0, 0, 8, 3);
    const pane = paneAt(window, { text: "whole" });
    const client = await clientShowing(sceneOf(window, [pane, paneAt(window, { floating: true })]));
    pane.content.frozen = true;
    pane.content.terminal.writeText("\x1b[2J\x1b[Hhalf");
    const boxed = paneAt(rect(0, 0, 9, 3), { style: "full", content: pane.content });
    await client.draw(sceneOf(boxed.rect, [boxed], { cursor: { pane: boxed } }));
    expect(client.lines).toEqual(["┌───────┐", "│whole  │", "└───────┘"]);
    expect(client.cursor).toEqual({ x: 6, y: 1 });
  });
});

describe("the cursor", () => {
  const window = rect(0, 0, 8, 4);

  test("is the program's, in its shape", async () => {
    const pane = paneAt(window, { style: "full", text: "ab\x1b[5 q" });
    const scene = sceneOf(window, [pane], { cursor: { pane } });
    const client = new Client();
    expect(await client.draw(scene)).toContain("\x1b[5 q");
    expect(client.cursor).toEqual({ x: 3, y: 1 });
    pane.content.terminal.writeText("\x1b[?25l");
    expect(await client.draw(scene)).toBe("\x1b[?25l");
  });

  test("is hidden under a floating pane", async () => {
    const pane = paneAt(window, { text: "ab" });
    const scene = sceneOf(window, [pane, paneAt(rect(2, 0, 4, 3), { floating: true })], { cursor: { pane } });
    expect((await clientShowing(scene)).cursor).toBeUndefined();
  });

  test("is hidden when scrolled out of view, unless it is put on a row there", async () => {
    const pane = paneAt(window, { text: "1\r\n2\r\n3\r\n4\r\n5\r\n6" });
    const scene = sceneOf(window, [pane], { cursor: { pane } });
    const client = await clientShowing(scene);
    const { firstRow } = pane.content.terminal;
    pane.content.scrolledTo = firstRow;
    await client.draw(scene);
    expect([client.lines.join("").replaceAll(" ", ""), client.cursor]).toEqual(["1234", undefined]);
    await client.draw({ ...scene, cursor: { pane, at: { row: firstRow + 1, column: 4 } } });
    expect(client.cursor).toEqual({ x: 4, y: 1 });
  });
});

describe("colours", () => {
  const window = rect(0, 0, 8, 1);
  const backgrounds = (client) => Array.from({ length: 8 }, (_, x) => client.cell(x, 0).getBgColor());

  test("of highlights cover whole characters and blanks, with the current match on top", async () => {
    const highlights = [
      { kind: "current-match", row: 0, start: 0, end: 1 },
      { kind: "match", row: 0, start: 0, end: 2 },
      { kind: "selection", row: 0, start: 4, end: 7 },
    ];
    const client = await clientShowing(sceneOf(window, [paneAt(window, { text: "abc日", highlights })]));
    expect(backgrounds(client)).toEqual([166, 154, -1, 238, 238, 238, 238, -1]);
  });

  test("that stand in for the defaults fill the pane, and leave a program's own alone", async () => {
    const defaultColors = { foreground: indexedColor(20), background: indexedColor(30) };
    const client = await clientShowing(sceneOf(window, [paneAt(window, { text: "a\x1b[41mb", defaultColors })]));
    expect(backgrounds(client)).toEqual([30, 1, 30, 30, 30, 30, 30, 30]);
    expect(client.cell(1, 0).getFgColor()).toBe(20);
  });

  test("that are reduced to black lose their bold, which would turn them grey", async () => {
    const pane = paneAt(window, { text: "\x1b[1;38;5;16ma\x1b[30mb" });
    const client = await clientShowing(sceneOf(window, [pane]), { colors: 16 });
    expect([0, 1].map((x) => client.cell(x, 0).isBold() !== 0)).toEqual([false, true]);
  });

  test("are swapped all over in reverse video", async () => {
    const pane = paneAt(window, { text: "a\x1b[7mb" });
    const scene = sceneOf(window, [pane]);
    const client = await clientShowing(scene);
    pane.content.terminal.writeText("\x1b[?5h");
    await client.draw(scene);
    expect([0, 1, 7].map((x) => client.cell(x, 0).isInverse() !== 0)).toEqual([true, false, true]);
  });
});

test("a window of one cell shows what is there, and the panes come back when it grows", async () => {
  const window = rect(0, 0, 6, 3);
  const panes = [paneAt(window, { text: "日x" }), paneAt(rect(3, 0, 3, 3), { floating: true, text: "f" })];
  const client = await clientShowing(sceneOf(rect(0, 0, 1, 1), panes));
  expect(client.lines).toEqual([" "]);
  await client.draw(sceneOf(window, panes));
  expect(client.lines).toEqual(["日x┌─┐", "   │f│", "   └─┘"]);
});

test("clusters on the screen outlast any number of others", async () => {
  const window = rect(0, 0, 100, 2);
  const pane = paneAt(window, { text: "e\u0301" });
  const scene = sceneOf(window, [pane]);
  const client = new Client();
  const marks = Array.from({ length: 100 }, (_, index) => String.fromCodePoint(0x300 + (index % 70)));
  for (const mark of marks.slice(0, 70)) {
    const line = marks.map((second) => `a${mark}${second}`).join("");
    pane.content.terminal.writeText(`\x1b[2H${line}`);
    await client.draw(scene);
    expect(client.lines[1]).toBe(line);
  }
  client.renderer.invalidate();
  await client.draw(scene);
  expect(client.lines[0].trim()).toBe("e\u0301");
});

test.each(["👨‍👩‍👧‍👦", "🇳🇿", "❤️", "👍🏽", "⌚︎"])(
  "a frame stays in place beside %s, which the host does not join",
  async (cluster) => {
    const size = { columns: 24, rows: 3 };
    const panes = [rect(0, 0, 8, 3), rect(8, 0, 16, 3)].map((area) =>
      paneAt(area, { viewport: rect(0, 0, 24, 3), style: "full" }),
    );
    const scene = sceneOf(size, panes);
    const client = await clientShowing(scene);
    panes[0].content.terminal.writeText(`\x1b[?2027habcd${cluster}`);
    await client.draw(scene);
    expect([7, 8, 9, 23].map((x) => client.cell(x, 1).getChars().trim())).toEqual(["│", "│", "", "│"]);
  },
);
