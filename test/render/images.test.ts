import { describe, expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { inflateSync } from "node:zlib";
import { Renderer } from "../../src/render/renderer.ts";
import { imageTerminal } from "../vt/pictures.ts";
import { CAPABLE_HOST, Client, paneAt, rect, sceneOf } from "./support.ts";

const WINDOW = { columns: 40, rows: 12 };
const CELL = { width: 4, height: 6 };
let lastKey = 0;

/** Its top half is red and the rest blue, but for a first pixel that is transparent. */
function pictureOf(width, height) {
  const rgba = new Uint8Array(width * height * 4);
  for (let at = 1; at < width * height; at++) {
    rgba.set(at < (width * height) / 2 ? [255, 0, 0, 255] : [0, 0, 255, 255], at * 4);
  }
  return { key: ++lastKey, width, height, rgba, pins: 0, isDropped: false };
}

function placedAt({ x, y, columns, rows }, rest = {}) {
  const picture = rest.picture ?? pictureOf(columns * CELL.width, rows * CELL.height);
  const source = { x: 0, y: 0, width: picture.width, height: picture.height };
  return { picture, source, row: y, column: x, columns, rows, width: columns, height: rows, z: 0, ...rest };
}

/** One pane whose pictures the test sets, and a client that draws it. */
function stage(protocol, placed, { window = WINDOW, area = rect(0, 0, window.columns, window.rows) } = {}) {
  const pane = paneAt(area);
  const { terminal } = pane.content;
  const between = (from, to) => placed.filter(({ row, rows }) => row < to && row + rows > from);
  const images = { version: 1, between };
  Object.defineProperty(terminal, "images", { value: images });
  const abilities = { ...CAPABLE_HOST, images: protocol && { protocol, cell: CELL, sixelColors: 256 } };
  const renderer = new Renderer(abilities);
  const scene = sceneOf(window, [pane], { cursor: { pane } });
  const draw = (shown = scene) => Buffer.from(renderer.draw(shown)).toString();
  const print = (text) => {
    terminal.writeText(text);
    return draw();
  };
  const replace = (others) => {
    placed.splice(0, placed.length, ...others);
    images.version++;
    return draw();
  };
  const cover = (area) => draw(sceneOf(window, [pane, paneAt(area, { floating: true, style: "full" })]));
  return { pane, renderer, abilities, draw, print, replace, cover };
}

/** Each Sixel image, as the cells that it was put in. */
const sixelsIn = (sent) =>
  [...sent.matchAll(/\x1b\[(\d+);(\d+)H\x1bP0;1q"1;1;(\d+);(\d+)/g)].map(([, y, x, width, height]) =>
    rect(x - 1, y - 1, width / CELL.width, height / CELL.height),
  );

const commandsIn = (sent, action) =>
  [...sent.matchAll(/\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\/g)]
    .map(([, keys, payload]) => ({ ...Object.fromEntries(keys.split(",").map((key) => key.split("="))), payload }))
    .filter(({ a }) => a === action);

test("a host with neither protocol is sent nothing of a picture", () => {
  expect(stage(undefined, [placedAt(rect(2, 1, 4, 2))]).draw()).not.toMatch(/\x1b[P_]/);
});

describe.each(["sixel", "kitty"])("with %s", (protocol) => {
  test("typing and erasing beside a picture send only themselves", () => {
    const { draw, print } = stage(protocol, [placedAt(rect(2, 0, 4, 2))]);
    draw();
    expect(print("ab")).toBe("ab");
    expect(print("\b \b")).toBe("\b \b");
    expect(print("\r\x1b[K")).not.toMatch(/\x1b[P_]/);
  });

  test("a frozen pane keeps its picture", () => {
    const { pane, draw, replace } = stage(protocol, [placedAt(rect(2, 1, 4, 2))]);
    draw();
    pane.content.frozen = true;
    expect(replace([])).toBe("");
    pane.content.frozen = false;
    expect(draw()).not.toBe("");
  });

  test("the host's lines are not scrolled under a picture", () => {
    const { print } = stage(protocol, [placedAt(rect(22, 5, 4, 2))]);
    print(Array.from({ length: 12 }, (_, line) => `${line}`.repeat(10)).join("\r\n"));
    expect(print("\r\n")).not.toMatch(/\x1b\[\d*M/);
  });

  test("large pictures are spread over frames, and then nothing more is sent", () => {
    const placed = [0, 1, 2].map((index) => placedAt(rect(1, 1 + index * 170, 250, 170)));
    const { renderer, draw } = stage(protocol, placed, { window: { columns: 260, rows: 520 } });
    const frames = [draw()];
    while (renderer.isBehind) frames.push(draw());
    expect(frames.length).toBeWithin(10, 200);
    const sent = frames.join("");
    expect(protocol === "kitty" ? commandsIn(sent, "p").length : sixelsIn(sent).length / 17).toBe(3);
    expect(draw()).toBe("");
  });

  test("a film that is faster than its encoding is seen, in small frames, and ends on its last picture", () => {
    const area = rect(1, 1, 120, 60);
    const noise = () => {
      const picture = pictureOf(area.columns * CELL.width, area.rows * CELL.height);
      picture.rgba.set(randomBytes(picture.rgba.length));
      return [placedAt(area, { picture })];
    };
    const { renderer, draw, replace, print } = stage(protocol, noise(), { window: { columns: 130, rows: 70 } });
    const shownIn = (sent) => (protocol === "kitty" ? commandsIn(sent, "p").length : sixelsIn(sent).length / 6);
    const frames = Array.from({ length: 100 }, () => replace(noise()));
    expect(shownIn(frames.join(""))).toBeGreaterThan(1);
    expect(Math.max(...frames.map(({ length }) => length))).toBeLessThan(250_000);
    expect(print("typed")).toContain("typed");

    replace([placedAt(area)]);
    let rest = "";
    while (renderer.isBehind) rest += draw();
    if (protocol === "sixel") expect(rest.slice(rest.lastIndexOf("\x1bP"))).toMatch(/^[^#]*#0;2;0;0;100#0/);
    else expect(commandsIn(rest, "p").at(-1).i).toBe(commandsIn(rest, "t").at(-1).i);
  });

  test("a picture that goes while it is being sent leaves nothing half said", () => {
    const picture = pictureOf(480, 360);
    picture.rgba.set(randomBytes(picture.rgba.length));
    const window = { columns: 130, rows: 70 };
    const { renderer, draw, replace } = stage(protocol, [placedAt(rect(1, 1, 120, 60), { picture })], { window });
    const sent = draw() + draw() + replace([]);
    expect(renderer.isBehind).toBe(false);
    expect(sent.match(/m=\d/g)?.at(-1)).toBe(protocol === "kitty" ? "m=0" : undefined);
  });
});

test("a picture that is sent to kitty over many frames arrives whole", () => {
  const picture = pictureOf(480, 360);
  picture.rgba.set(randomBytes(picture.rgba.length));
  const window = { columns: 130, rows: 70 };
  const { renderer, draw } = stage("kitty", [placedAt(rect(1, 1, 120, 60), { picture })], { window });
  const host = imageTerminal(window.columns, window.rows).feed(draw());
  while (renderer.isBehind) host.writeText(draw());
  expect(host.images.between(0, Number.POSITIVE_INFINITY)[0]!.picture.rgba).toEqual(picture.rgba);
});

describe("Sixel", () => {
  test("has the picture's colours, and leaves its transparent pixels alone", () => {
    const sent = stage("sixel", [placedAt(rect(2, 1, 2, 2))]).draw();
    expect(sent).toContain('\x1b[2;3H\x1bP0;1q"1;1;8;12#0;2;0;0;100#1;2;100;0;0#1}!7~$-#0!8~$\x1b\\');
  });

  test("has no more colours than the host has registers", () => {
    const picture = pictureOf(64, 48);
    picture.rgba.set(picture.rgba.map((_, at) => (at % 4 === 3 ? 255 : (at * 37) % 251)));
    const { renderer, abilities, draw } = stage("sixel", [placedAt(rect(2, 1, 16, 8), { picture })]);
    renderer.setAbilities({ ...abilities, images: { ...abilities.images, sixelColors: 16 } });
    expect(draw().match(/#\d+;2;/g)).toHaveLength(16);
  });

  test("is scaled to the host's cells, clipped to the pane, and kept out of the last row", () => {
    const placed = [placedAt(rect(6, 8, 10, 10), { picture: pictureOf(500, 500) })];
    expect(sixelsIn(stage("sixel", placed, { area: rect(5, 0, 10, 12) }).draw())).toEqual([rect(11, 8, 4, 3)]);
  });

  test("is wiped under a floating pane, and only that part is drawn again", () => {
    const { draw, cover } = stage("sixel", [placedAt(rect(2, 1, 10, 6))]);
    draw();
    const covered = cover(rect(8, 4, 10, 5));
    expect(covered.match(/\x1b\[4X/g)).toHaveLength(3);
    expect(sixelsIn(covered)).toEqual([]);
    expect(sixelsIn(draw())).toEqual([rect(8, 4, 4, 3)]);
  });

  test("moves with the text, and is wiped when it goes", () => {
    const { draw, print, replace } = stage("sixel", [placedAt(rect(2, 0, 5, 3))]);
    draw();
    expect(print("\x1b[12H\n")).toContain('"1;1;20;12');
    expect(replace([]).match(/\x1b\[5X/g)).toHaveLength(2);
  });

  test("is drawn over text that changes beneath it, and under text if its z is negative", () => {
    const over = stage("sixel", [placedAt(rect(2, 1, 5, 3))]);
    over.draw();
    expect(over.print("\x1b[2;4Hhi")).toMatch(/hi.*"1;1;8;6/);
    expect(stage("sixel", [placedAt(rect(2, 1, 5, 3), { z: -1 })]).print("\x1b[2;4Hhi")).toMatch(/"1;1;20;18.*hi/);
  });
});

describe("kitty graphics", () => {
  test("send the pixels once, then crop and move them, and free them when they go", () => {
    const placed = placedAt(rect(2, 0, 5, 3));
    const { draw, print, replace } = stage("kitty", [placed]);
    const [upload] = commandsIn(draw(), "t");
    expect(upload).toMatchObject({ f: "32", o: "z", s: "20", v: "18", q: "2" });
    expect(new Uint8Array(inflateSync(Buffer.from(upload.payload, "base64")))).toEqual(placed.picture.rgba);

    const scrolled = print("\x1b[12H\n");
    expect(commandsIn(scrolled, "t")).toEqual([]);
    expect(commandsIn(scrolled, "p")).toMatchObject([{ i: upload.i, y: "6", h: "12", r: "2", C: "1", q: "2" }]);
    expect(commandsIn(scrolled, "d")).toMatchObject([{ d: "i", p: "1" }]);
    expect(commandsIn(replace([]), "d").at(-1)).toMatchObject({ d: "I", i: upload.i });
  });

  test("go round a floating pane, and are kept while they are hidden", () => {
    const { renderer, draw, cover } = stage("kitty", [placedAt(rect(2, 1, 20, 9))]);
    draw();
    const sizes = commandsIn(cover(rect(6, 3, 8, 4)), "p").map(({ c, r }) => `${c}x${r}`);
    expect(sizes).toEqual(["20x2", "4x4", "8x4", "20x3"]);
    cover(rect(0, 0, 40, 12));
    expect(commandsIn(draw(), "t")).toEqual([]);
    expect(commandsIn(renderer.teardown(), "d")).toMatchObject([{ d: "I" }]);
  });

  test("are scaled here when the host would have to stretch them", () => {
    const placed = placedAt(rect(2, 1, 5, 3), { picture: pictureOf(100, 75), height: 2.5 });
    expect(commandsIn(stage("kitty", [placed]).draw(), "t")).toMatchObject([{ s: "20", v: "18" }]);
  });

  test("keep their order where they overlap", () => {
    const sent = stage("kitty", [placedAt(rect(2, 1, 5, 3)), placedAt(rect(4, 2, 5, 3))]).draw();
    expect(commandsIn(sent, "p").map(({ z }) => z)).toEqual(["0", "1"]);
  });
});

test("a placeholder is drawn as a blank", async () => {
  const client = new Client();
  await client.draw(sceneOf(WINDOW, [paneAt(rect(0, 0, 40, 12), { text: "a\u{10eeee}\u0305\u030d\u{10eeee}b" })]));
  expect(client.lines[0].trimEnd()).toBe("a  b");
});
