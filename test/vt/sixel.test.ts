import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { ImageBudget } from "../../src/vt/graphics/budget.ts";
import { TestTerminal } from "./harness.ts";
import { boxes, checkImages, EDITS, imageTerminal, pixel, placed } from "./pictures.ts";

const sixel = (data: string, head = "") => `\x1bP${head}q${data}\x1b\\`;
const block = (rows: number, columns: number) => sixel(`#1;2;100;0;0${`!${columns * 10}~-`.repeat(rows * 2)}`);

describe("decoding", () => {
  test("a sixel is six pixels, with its lowest bit on top", () => {
    const terminal = imageTerminal().feed(sixel("#1;2;100;50;0D"));
    expect([0, 1, 2].map((y) => pixel(terminal, 0, y))).toEqual([
      [255, 128, 0, 255],
      [0, 0, 0, 0],
      [255, 128, 0, 255],
    ]);
  });

  test.each([
    ["#1;1;0;50;100", [0, 0, 255]],
    ["#1;1;120;50;100", [255, 0, 0]],
    ["#1;1;240;50;100", [0, 255, 0]],
    ["#2", [204, 33, 33]],
    ["#900;2;0;100;100#1#900", [0, 255, 255]],
  ])("%s chooses a colour", (color, expected) => {
    expect(pixel(imageTerminal().feed(sixel(`${color}~`)))).toEqual([...expected, 255]);
  });

  test("repeats, returns and bands paint where they should, however the stream is cut", () => {
    const terminal = imageTerminal();
    for (const byte of sixel("#1;2;100;0;0!12~$#2;2;0;0;100?@-\n!3?~")) terminal.feed(byte);
    expect(placed(terminal)[0]!.picture).toMatchObject({ width: 12, height: 12 });
    expect([pixel(terminal, 11, 5), pixel(terminal, 1, 0), pixel(terminal, 3, 11)]).toEqual([
      [255, 0, 0, 255],
      [0, 0, 255, 255],
      [0, 0, 255, 255],
    ]);
  });

  test("raster attributes give the least size", () => {
    expect(placed(imageTerminal().feed(sixel('"1;1;25;18~')))).toMatchObject([
      { width: 2.5, height: 1.5, columns: 3, rows: 2 },
    ]);
  });

  test("a cancelled image is not shown", () => {
    const terminal = imageTerminal().feed("\x1bPq~~\x18ok");
    expect([boxes(terminal), terminal.lines(), terminal.images.version]).toEqual([[], ["ok"], 0]);
  });

  test.each([
    ["?1;1S", "?1;0;1024S"],
    ["?2;1S", "?2;0;100;72S"],
    ["?2;4S", "?2;0;5120;5120S"],
    ["?3;1S", "?3;1;0S"],
    ["?1;9S", "?1;2;0S"],
  ])("XTSMGRAPHICS %s", (query, answer) => {
    expect(imageTerminal().ask(`\x1b[${query}`)).toBe(`\x1b[${answer}`);
  });
});

describe("placing", () => {
  test("the cursor ends in the image's last row, in the same column", () => {
    const terminal = imageTerminal().feed(`\x1b[2;3H${block(3, 2)}`);
    expect([boxes(terminal), terminal.position()]).toEqual([[[1, 2, 3, 2]], [3, 2]]);
  });

  test("an image taller and wider than the screen scrolls it, and is cut at the right", () => {
    expect(boxes(imageTerminal().feed(block(9, 20)))).toEqual([[-3, 0, 9, 10]]);
    const alternate = imageTerminal().feed(`\x1b[?1049h${block(9, 20)}`);
    expect(placed(alternate)).toMatchObject([{ rows: 6, source: { x: 0, y: 36, width: 100, height: 72 } }]);
  });

  test("in mode 80 it goes to the corner, and nothing moves", () => {
    const terminal = imageTerminal().feed(`\x1b[?80h\x1b[3;3H${block(9, 2)}`);
    expect([boxes(terminal), terminal.position()]).toEqual([[[0, 0, 6, 2]], [2, 2]]);
  });

  test("it scrolls with the text at no change of version, and leaves with history", () => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 3, { imageBudget }, 4).feed(block(2, 2));
    const { version } = terminal.images;
    expect(boxes(terminal.feed("\n".repeat(4)))).toEqual([[-3, 0, 2, 2]]);
    expect(terminal.images.version).toBe(version);
    expect(boxes(terminal.feed("\n\n"))).toEqual([[-4, 0, 1, 2]]);
    expect([boxes(terminal.feed("\n")), imageBudget.bytes]).toEqual([[], 0]);
  });

  test("a scrolling region moves and cuts what is in it, and nothing else", () => {
    const images = `\x1b[3H${block(2, 2)}\x1b[6H${block(1, 1)}`;
    expect(boxes(imageTerminal().feed(`${images}\x1b[2;4r\x1b[2S`))).toEqual([
      [1, 0, 1, 2],
      [5, 0, 1, 1],
    ]);
    expect(boxes(imageTerminal().feed(`${images}\x1b[2;4r\x1b[T`))).toEqual([
      [3, 0, 1, 2],
      [5, 0, 1, 1],
    ]);
    expect(boxes(imageTerminal().feed(`${images}\x1b[1;4r\x1b[3S`))).toEqual([
      [-1, 0, 2, 2],
      [5, 0, 1, 1],
    ]);
  });

  test("it follows the text when lines are wrapped again", () => {
    const terminal = imageTerminal().feed(`0123456789\r\n${block(2, 2)}\n`);
    terminal.resize(5, 6);
    expect(boxes(terminal)).toEqual([[2, 0, 2, 2]]);
  });

  test("each screen has its own", () => {
    const terminal = imageTerminal().feed(`${block(1, 1)}\x1b[?1049h`);
    expect(boxes(terminal.feed(block(1, 2)))).toEqual([[0, 0, 1, 2]]);
    expect(boxes(terminal.feed("\x1b[?1049l"))).toEqual([[0, 0, 1, 1]]);
    expect(boxes(terminal.feed("\x1b[?1049h"))).toEqual([]);
  });
});

describe("erasing", () => {
  test.each([["x"], [" "], ["\x1b[X"]])("%j takes a cell from the image", (text) => {
    const terminal = imageTerminal().feed(`${block(2, 3)}\x1b[1;2H${text}`);
    expect(boxes(terminal)).toEqual([
      [0, 0, 1, 1],
      [0, 2, 1, 1],
      [1, 0, 1, 3],
    ]);
    expect(placed(terminal)[1]!.source).toEqual({ x: 20, y: 0, width: 10, height: 12 });
  });

  test("text does so even if it scrolls away in the same write", () => {
    expect(boxes(imageTerminal().feed(`${block(1, 3)}ab${"\n".repeat(7)}`))).toEqual([[-2, 2, 1, 1]]);
  });

  test.each([["\x1b[2J"], ["\x1b[H\x1b[J"], ["\x1bc"], [`${"\n".repeat(9)}\x1b[3J`]])("%j removes it", (erase) => {
    expect(boxes(imageTerminal().feed(block(2, 2)).feed(erase))).toEqual([]);
  });

  test("a transparent image leaves the text of the cells that it does not paint", () => {
    expect(
      imageTerminal()
        .feed(`abc\r${sixel("!10?~", "0;1")}`)
        .lines(),
    ).toEqual(["a c"]);
    expect(
      imageTerminal()
        .feed(`abc\r${sixel("!10?~")}`)
        .lines(),
    ).toEqual(["  c"]);
  });

  test.each([[""], ["0;1"]])("frames of an animation do not pile up (%j)", (head) => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 6, { imageBudget }).feed(`\x1b[H${sixel("!10?!5~", head)}`.repeat(50));
    expect([placed(terminal).length, imageBudget.bytes]).toEqual([1, 15 * 6 * 4]);
  });
});

describe("limits", () => {
  test("10,000 pixels a side are allowed", () => {
    expect(placed(imageTerminal().feed(sixel("!10000~")))[0]!.picture.width).toBe(10_000);
  });

  test.each([
    ["too wide", "!10001~"],
    ["too tall", `${"-".repeat(1667)}~`],
    ["over 100 MiB", '"1;1;6000;6000~'],
    ["painted over without end", "!9999~$".repeat(5000)],
  ])("an image that is %s is dropped", (_, data) => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 6, { imageBudget }).feed(`${sixel(data)}ok`);
    expect([boxes(terminal), terminal.lines(), imageBudget.bytes]).toEqual([[], ["ok"], 0]);
  });

  test("an unfinished image counts against the session until its pane closes", () => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 6, { imageBudget }).feed('\x1bPq"1;1;100;100~');
    expect(imageBudget.bytes).toBe(40_000);
    terminal.release();
    expect(imageBudget.bytes).toBe(0);
  });

  test("a pane that is out of time has images passed over", () => {
    const terminal = imageTerminal(10, 6, { isOutOfTime: () => true }).feed(`${block(2, 2)}ok`);
    expect([boxes(terminal), terminal.lines()]).toEqual([[], ["ok"]]);
  });

  test("after a costly image the pane may pause the terminal", () => {
    const terminal: TestTerminal = imageTerminal(10, 6, { yieldTurn: () => terminal.pause() });
    const bytes = Buffer.from(`${sixel('"1;1;2000;2000~')}\r\nok`);
    const taken = terminal.write(bytes);
    expect(taken).toBeLessThan(bytes.length);
    for (let at = taken; at < bytes.length; ) at = terminal.write(bytes, at);
    expect(terminal.screen().at(-1)).toBe("ok");
  });
});

test("an exact snapshot keeps images, and passes over the rest of one that was half read", () => {
  const terminal = imageTerminal().feed(`${block(2, 3)}x\r\n\x1bPq#1~~`);
  const restored = TestTerminal.from(terminal.snapshot()).feed("~~~\x1b\\ok");
  expect([boxes(restored), pixel(restored), restored.lines()]).toEqual([
    boxes(terminal),
    pixel(terminal),
    ["", "x", "ok"],
  ]);
  expect(boxes(TestTerminal.from(terminal.snapshot({ isLight: true })))).toEqual([]);
});

test("no data, edit or resize breaks the terminal", () => {
  const piece = fc.oneof(
    fc.constantFrom(...'!"#$-;?~N@', "!30~", "--", ";2;", ";1;"),
    fc.nat(40).map((n) => `${n};`),
    fc.string({ maxLength: 2 }),
  );
  const image = fc
    .tuple(fc.array(piece, { maxLength: 30, size: "max" }), fc.constantFrom("", "0;1"))
    .map(([data, head]) => sixel(data.join(""), head));
  const size = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 8 }));
  const steps = fc.array(fc.oneof(image, fc.constantFrom(block(3, 4), ...EDITS), fc.constantFrom(...EDITS), size), {
    maxLength: 25,
    size: "max",
  });
  fc.assert(
    fc.property(steps, (all) => {
      const terminal = imageTerminal(10, 6, {}, 5);
      for (const step of all) {
        if (typeof step === "string") terminal.feed(step);
        else terminal.resize(...step);
        checkImages(terminal);
      }
    }),
    { seed: 6, numRuns: Number(process.env.RUNS ?? 150) },
  );
});
