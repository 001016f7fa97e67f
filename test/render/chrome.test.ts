import { describe, expect, test } from "bun:test";
import { pinRectOf } from "../../src/render/renderer.ts";
import { clientShowing, paneAt, rect, sceneOf, screenOf } from "./support.ts";

const GREEN = 154;
const ORANGE = 166;
const RED = 124;
const BLUE = 45;

async function alone(columns, rows, options, rest) {
  const area = rect(0, 0, columns, rows);
  return screenOf(area, [paneAt(area, options)], rest);
}

describe("a hint", () => {
  const options = { title: "logs", emphasis: "highlighted", hint: "<Drag> resize, <Wheel> grow" };

  test("is on the bottom edge of a box, with as many clauses as fit", async () => {
    const bottom = async (columns) => (await alone(columns, 3, { style: "full", ...options }))[2];
    expect([await bottom(32), await bottom(20), await bottom(10)]).toEqual([
      "└ <Drag> resize, <Wheel> grow ─┘",
      "└ <Drag> resize ───┘",
      "└────────┘",
    ]);
  });

  test("is at the right of a title row, or else on the line below the pane", async () => {
    const drawn = (title) => {
      const decoration = { kind: "lines", title, right: false, bottom: true };
      const pane = { ...paneAt(rect(0, 0, 24, 3), options), decoration, content: undefined };
      return screenOf(rect(0, 0, 24, 3), [pane]);
    };
    expect(await drawn(true)).toEqual(["    logs  <Drag> resize ", " ".repeat(24), "────────────────────────"]);
    expect(await drawn(false)).toEqual([" ".repeat(24), " ".repeat(24), "─ <Drag> resize ────────"]);
  });
});

describe("a box", () => {
  const top = async (columns, options) => (await alone(columns, 3, { style: "full", ...options }))[0];
  const bottom = async (columns, options) => (await alone(columns, 3, { style: "full", ...options }))[2];

  test("has its title at the left and the scroll position at the right", async () => {
    const options = { style: "full", title: "Pane #1", text: "$ ls", scroll: { position: 2, total: 40 } };
    expect(await alone(32, 3, options)).toEqual([
      "┌ Pane #1 ────── SCROLL:  2/40 ┐",
      "│$ ls                          │",
      "└──────────────────────────────┘",
    ]);
    expect([await top(20, options), await top(16, options), await top(12, options), await top(5, options)]).toEqual([
      "┌ Pane #1 ─── 2/40 ┐",
      "┌ Pane #1 ── 2 ┐",
      "┌ Pane #1 ─┐",
      "┌───┐",
    ]);
  });

  test("can have rounded corners", async () => {
    expect(await alone(7, 3, { style: "full", title: "a" }, { roundedCorners: true })).toEqual([
      "╭ a ──╮",
      "│     │",
      "╰─────╯",
    ]);
  });

  test("cuts a long title in the middle, by width", async () => {
    expect(await top(20, { title: "/home/someone/projects/girih" })).toBe("┌ /home/[..]/girih ┐");
    expect(await top(18, { title: "日本語の長い名前です" })).toBe("┌ 日本[...]です ─┐");
  });

  test("shows a title's text and none of its control characters", async () => {
    expect(await top(20, { title: "a\x1b[31mb\r\n\x9b\u202ee\u0301" })).toBe("┌ a[31mbe\u0301 ─────────┐");
  });

  test("says how a command ended and, when focused, what the keys do", async () => {
    const held = { held: { status: 2 }, emphasis: "focused" };
    expect([
      await bottom(74, held),
      await bottom(64, held),
      await bottom(38, held),
      await bottom(38, { held: { status: 0 } }),
      await bottom(12, held),
      await bottom(16, { held: { status: null } }),
      await bottom(54, { held: "waiting", emphasis: "focused" }),
    ]).toEqual([
      "└ [ EXIT CODE: 2 ] <ENTER> re-run, <ESC> drop to shell, <Ctrl-c> exit ───┘",
      "└ [ EXIT CODE: 2 ] <ENTER> re-run <ESC> shell <Ctrl-c> exit ───┘",
      "└ [ EXIT CODE: 2 ] <ENTER> re-run ───┘",
      "└ [ EXIT CODE: 0 ] ──────────────────┘",
      "└ [ 2 ] ───┘",
      "└ [ EXITED ] ──┘",
      "└─ <ENTER> run, <ESC> drop to shell, <Ctrl-c> exit ──┘",
    ]);
  });

  test("takes its colours from the theme", async () => {
    const area = rect(0, 0, 30, 3);
    const show = (options) => clientShowing(sceneOf(area, [paneAt(area, { style: "full", ...options })]));
    expect((await show({})).cell(0, 0).isFgDefault()).toBe(true);
    expect((await show({ emphasis: "focused" })).cell(0, 1).getFgColor()).toBe(GREEN);
    expect((await show({ emphasis: "highlighted" })).cell(0, 1).getFgColor()).toBe(ORANGE);
    expect((await show({ emphasis: "focused", players: { own: 1, others: [] } })).cell(0, 1).getFgColor()).toBe(BLUE);
    expect((await show({ held: { status: 1 } })).cell(15, 2).getFgColor()).toBe(RED);
  });

  test("shows who is focused on it", async () => {
    expect([
      await top(44, { title: "vim", players: { own: 0, others: [] } }),
      await top(44, { title: "vim", players: { own: 0, others: [1] } }),
      await top(44, { title: "vim", players: { others: [1, 2] } }),
      await top(26, { title: "vim", players: { others: [1] } }),
    ]).toEqual([
      "┌ vim ──────────┤ MY FOCUS ├───────────────┐",
      "┌ vim ───────┤ MY FOCUS AND:   ├───────────┐",
      "┌ vim ─────┤ FOCUSED USERS:     ├──────────┐",
      "┌ vim ───┤ U:   ├────────┐",
    ]);
  });

  test("of a floating pane has a pin, where the mouse is told it is", async () => {
    const window = rect(0, 0, 44, 3);
    const options = { floating: true, pinned: true, title: "Pane #2", scroll: { position: 0, total: 1 } };
    const pane = paneAt(rect(2, 0, 40, 3), options);
    const [line] = await screenOf(window, [pane]);
    expect(line).toBe("  ┌ Pane #2 ───── SCROLL:  0/1 | PIN [+] ┐  ");
    expect(pinRectOf(pane)).toEqual(rect(line.indexOf("PIN"), 0, "PIN [+]".length, 1));
    expect(pinRectOf(paneAt(rect(0, 0, 14, 3), options))).toBeUndefined();
    expect(pinRectOf(paneAt(window, { style: "full" }))).toBeUndefined();
  });
});

describe("a title row", () => {
  const row = async (columns, options) => (await alone(columns, 2, { style: "titles", ...options }))[0];

  test("is centred over each pane, with lines between the panes", async () => {
    const viewport = rect(0, 0, 44, 5);
    const pane = (area, title, rest) => paneAt(area, { viewport, style: "titles", title, text: "$", ...rest });
    const panes = [
      pane(rect(0, 0, 14, 5), "Pane #1"),
      pane(rect(14, 0, 30, 3), "test", { scroll: { position: 2, total: 40 } }),
      pane(rect(14, 3, 30, 2), "make", { held: { status: 0 } }),
    ];
    expect(await screenOf(viewport, panes)).toEqual([
      "    Pane #1  │       test  [ SCROLL: 2/40 ] ",
      "$            │$                             ",
      "             ├──────────────────────────────",
      "             │    make  [ EXIT CODE: 0 ]    ",
      "             │$                             ",
    ]);
  });

  test("gives up the end of a long title before the position of a scrolled view", async () => {
    const title = "cargo test --workspace";
    expect(await row(16, { title })).toBe(" cargo test --… ");
    expect(await row(26, { title, scroll: { position: 3, total: 9 } })).toBe(" cargo test --w…  [ 3/9 ] ");
    expect(await row(26, { title, scroll: { position: 0, total: 9 } })).toBe("  cargo test --workspace  ");
  });

  test("marks other clients in their colours", async () => {
    const area = rect(0, 0, 50, 2);
    const client = await clientShowing(
      sceneOf(area, [paneAt(area, { style: "titles", title: "sh", players: { others: [1] } })]),
    );
    expect(client.lines[0]).toBe(" [ FOCUSED USER:   ]    sh                        ");
    expect(client.cell(17, 0).getBgColor()).toBe(BLUE);
  });
});

describe("lines", () => {
  const viewport = rect(0, 0, 12, 7);
  const areas = [
    [rect(0, 0, 8, 2), rect(8, 0, 4, 2)],
    [rect(0, 2, 4, 2), rect(4, 2, 4, 2), rect(8, 2, 4, 2)],
    [rect(0, 4, 8, 3), rect(8, 4, 4, 2), rect(8, 6, 4, 1)],
  ].flat();
  const panes = areas.map((area, index) => paneAt(area, { viewport, emphasis: index === 3 ? "focused" : "none" }));

  test("meet in junctions", async () => {
    expect(await screenOf(viewport, panes)).toEqual([
      "       │    ",
      "───┬───┼────",
      "   │   │    ",
      "───┴───┼────",
      "       │    ",
      "       ├────",
      "       │    ",
    ]);
  });

  test("are in the focused pane's colour all round it", async () => {
    const client = await clientShowing(sceneOf(viewport, panes));
    const green = client.lines.map((line, y) =>
      [...line].map((_, x) => (client.cell(x, y).getFgColor() === GREEN ? "#" : ".")).join(""),
    );
    expect(green.slice(0, 5)).toEqual(["............", "...#####....", "...#...#....", "...#####....", "............"]);
  });
});

describe("a stack", () => {
  const member = (area, title, decoration, rest) => ({
    rect: area,
    inner: { ...area, rows: 0 },
    decoration: { kind: "stack-row", open: false, ...decoration },
    title,
    emphasis: "none",
    floating: false,
    ...rest,
  });

  test("lists its members above the open one", async () => {
    const viewport = rect(0, 0, 52, 4);
    const panes = [
      member(rect(0, 0, 52, 1), "make", { listWidth: 7 }, { held: { status: 2 } }),
      member(rect(0, 1, 52, 1), "Pane #2", { listWidth: 7, open: true }, { scroll: { position: 1, total: 5 } }),
      member(rect(0, 2, 52, 1), "a longer one", { listWidth: 7 }),
      paneAt(rect(0, 3, 52, 1), { viewport, style: "titles", text: "$", placement: { listed: true } }),
    ];
    expect(await screenOf(viewport, panes)).toEqual([
      "                     │ make    │  [ EXIT CODE: 2 ]  ",
      "                   > │ Pane #2 │    [ SCROLL: 1/5 ] ",
      "                     │ a long… │                    ",
      "$                                                   ",
    ]);
  });

  test("without the list has titles on lines that join its sides", async () => {
    const viewport = rect(0, 0, 18, 6);
    const panes = [
      paneAt(rect(0, 0, 3, 6), { viewport }),
      member(rect(3, 0, 13, 1), "one", { right: true }),
      paneAt(rect(3, 1, 13, 2), { viewport, title: "two", text: "$", placement: { stacked: { last: false } } }),
      member(rect(3, 3, 13, 2), "six", { right: true, bottom: true }),
      paneAt(rect(3, 5, 13, 1), { viewport }),
    ];
    expect(await screenOf(viewport, panes)).toEqual([
      "  ├──── one ───┤  ",
      "  ├──── two ───┤  ",
      "  │$           │  ",
      "  ├──── six ───┤  ",
      "  ├────────────┤  ",
      "  │            │  ",
    ]);
  });

  test("among boxes has an edge for each closed member", async () => {
    const panes = [
      member(rect(0, 0, 10, 1), "one", { corners: "top" }),
      paneAt(rect(0, 1, 10, 3), { style: "full", title: "two" }),
      member(rect(0, 4, 10, 1), "six", { corners: "bottom" }),
    ];
    expect(await screenOf(rect(0, 0, 10, 5), panes)).toEqual([
      "┌ one ───┐",
      "┌ two ───┐",
      "│        │",
      "└────────┘",
      "└ six ───┘",
    ]);
  });

  test("and every other decoration stays inside its pane at any width", async () => {
    const scroll = { position: 5, total: 100 };
    const marks = { held: { status: 127 }, scroll, players: { others: [1, 2] }, hint: "<Drag> it, or not" };
    const title = "日本語 and a long title";
    for (let columns = 1; columns <= 70; columns++) {
      const panes = [
        member(rect(1, 0, columns, 1), title, { listWidth: 23 }, marks),
        member(rect(1, 1, columns, 1), title, {}, marks),
        member(rect(1, 2, columns, 1), title, { corners: "top" }, marks),
        paneAt(rect(1, 3, columns, 3), { floating: true, title, emphasis: "focused", ...marks }),
      ];
      const client = await clientShowing(sceneOf(rect(0, 0, columns + 2, 6), panes));
      const margins = client.lines.map((_, y) => client.cell(0, y).getChars() + client.cell(columns + 1, y).getChars());
      expect(margins.join("").trim()).toBe("");
    }
  });
});
