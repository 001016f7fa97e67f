import { afterAll, describe, expect, test } from "bun:test";
import { existsSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { readImageFile } from "../../src/server/panes/image-file.ts";
import { ImageBudget } from "../../src/vt/graphics/budget.ts";
import { DIACRITICS, PLACEHOLDER } from "../../src/vt/graphics/placeholders.ts";
import { MAX_IMAGE_BYTES, MAX_IMAGES, MAX_PLACEMENTS } from "../../src/vt/limits.ts";
import { TestTerminal } from "./harness.ts";
import { boxes, checkImages, EDITS, imageTerminal, pixel, placed } from "./pictures.ts";

const raw = (keys: string, payload = "") => `\x1b_G${keys};${payload}\x1b\\`;
const kitty = (keys: string, data: string | ArrayLike<number> = []) =>
  raw(keys, Buffer.from(data as string).toString("base64"));
const ok = (keys: string) => raw(keys, "OK");
const dot = (keys: string) => kitty(`s=1,v=1,${keys}`, [1, 2, 3, 4]);
/** Four cells by two. */
const wide = (keys: string) => kitty(`s=40,v=24,${keys}`, Buffer.alloc(40 * 24 * 4, 9));
const placeholder = (...numbers: number[]) =>
  String.fromCodePoint(PLACEHOLDER, ...numbers.map((number) => DIACRITICS[number]!));

function png(
  width: number,
  height: number,
  format: number[],
  lines: Uint8Array,
  extra: Record<string, Uint8Array> = {},
) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const [depth = 8, colorType = 6, interlace = 0] = format;
  const IHDR = Buffer.concat([word(width), word(height), Buffer.from([depth, colorType, 0, 0, interlace])]);
  const chunks = Object.entries({ IHDR, ...extra, IDAT: deflateSync(lines), IEND: Buffer.alloc(0) }).flatMap(
    ([name, data]) => {
      const body = Buffer.concat([Buffer.from(name), data]);
      return [word(data.length), body, word(Bun.hash.crc32(body))];
    },
  );
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

describe("transmitting", () => {
  test.each([
    ["f=32", [1, 2, 3, 4], [1, 2, 3, 4]],
    ["f=24", [1, 2, 3], [1, 2, 3, 255]],
    ["f=24,o=z", deflateSync(Buffer.from([1, 2, 3])), [1, 2, 3, 255]],
    ["f=100", png(1, 1, [], Buffer.from([0, 1, 2, 3, 4])), [1, 2, 3, 4]],
  ])("%s", (keys, data, expected) => {
    const terminal = imageTerminal();
    expect(terminal.ask(kitty(`a=T,i=7,s=1,v=1,${keys}`, data))).toBe(ok("i=7"));
    expect(pixel(terminal)).toEqual(expected);
  });

  test("chunks are joined, whether or not each is padded, and answered once", () => {
    for (const [first, second] of [
      ["AQI=", "AwQ="],
      ["AQIDB", "A=="],
    ]) {
      const terminal = imageTerminal();
      expect(terminal.ask(raw("a=T,i=1,s=1,v=1,m=1", first) + raw("m=1", second) + raw("m=0"))).toBe(ok("i=1"));
      expect(pixel(terminal)).toEqual([1, 2, 3, 4]);
    }
  });

  test("a numbered image is given an id, and its number means the newest", () => {
    const terminal = imageTerminal();
    expect(terminal.ask(dot("I=5") + wide("I=5") + kitty("a=p,I=5,p=2"))).toBe(
      ok("i=2147483647,I=5") + ok("i=2147483646,I=5") + ok("i=2147483646,I=5,p=2"),
    );
    expect(boxes(terminal)).toEqual([[0, 0, 2, 4]]);
  });

  test("sending an id again removes its placements", () => {
    expect(boxes(imageTerminal().feed(dot("a=T,i=1") + dot("i=1")))).toEqual([]);
  });

  test.each([
    ["a=p", "ENOENT"],
    ["s=2,v=2", "ENODATA"],
    ["f=100", "EBADPNG"],
    ["f=8", "EINVAL"],
    ["s=x", "EINVAL"],
    ["I=2", "EINVAL"],
    ["t=s", "ENOTSUPPORTED"],
    ["a=f", "ENOTSUPPORTED"],
    ["s=10001", "EFBIG"],
    ["s=6000,v=6000", "EFBIG"],
  ])("%s is answered with %s", (keys, code) => {
    expect(imageTerminal().ask(dot(`i=1,${keys}`))).toContain(`;${code}:`);
  });

  test("quiet levels, and commands with no id, hold replies back", () => {
    const replies = ["i=1,q=1", "i=1,q=1,f=8", "i=1,q=2,f=8", "f=8"].map(
      (keys) => imageTerminal().ask(dot(keys)) !== "",
    );
    expect(replies).toEqual([false, true, false, false]);
  });

  test("a query stores nothing, and is answered only if images would be seen", () => {
    const terminal = imageTerminal();
    expect(terminal.ask(dot("a=q,i=1"))).toBe(ok("i=1"));
    expect(terminal.ask(kitty("a=p,i=1"))).toContain("ENOENT");
    expect(imageTerminal(10, 6, { showsImages: () => false }).ask(dot("a=q,i=1"))).toBe("");
    expect(imageTerminal(10, 6, { allowsKittyGraphics: () => false }).ask(dot("a=q,i=1"))).toBe("");
  });

  const formats = Object.entries({ 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] }).flatMap(
    ([type, depths]) => depths.flatMap((depth) => [0, 1].map((interlace) => [depth, Number(type), interlace])),
  );
  test.each(formats)(
    "a PNG of depth %d, type %d and interlace %d reads as Bun reads it",
    async (depth, type, interlace) => {
      const [width, height] = [11, 9];
      const noise = (length: number, seed: number) =>
        Uint8Array.from({ length }, (_, at) => Bun.hash.crc32(`${seed} ${at}`));
      const passes = interlace ? ["0088", "4088", "0448", "2044", "0224", "1022", "0112"] : ["0011"];
      const lines = passes.flatMap((pass) => {
        const [x, y, across, down] = [...pass].map(Number) as [number, number, number, number];
        const bytes = Math.ceil((Math.ceil((width - x) / across) * depth * [1, 0, 3, 1, 2, 0, 4][type]!) / 8);
        return Array.from({ length: Math.ceil((height - y) / down) }, (_, row) => [
          row % 5,
          ...noise(bytes, row),
        ]).flat();
      });
      const extra = { 0: { tRNS: Buffer.from([0, 1]) }, 3: { PLTE: noise(3 << depth, 1), tRNS: noise(2, 2) } }[
        type as 0
      ];
      const file = png(width, height, [depth, type, interlace], Uint8Array.from(lines), extra);
      const decode = (bytes: Uint8Array) => placed(imageTerminal().feed(kitty("a=T,f=100", bytes)))[0]!.picture.rgba;
      const expected = decode(await new Bun.Image(file).png().bytes());
      expect(Math.max(...[...decode(file)].map((byte, at) => Math.abs(byte - expected[at]!)))).toBeLessThanOrEqual(
        depth === 16 ? 1 : 0,
      );
    },
  );
});

describe("files", () => {
  const folder = mkdtempSync(`${tmpdir()}/girih-images-`);
  afterAll(() => rmSync(folder, { recursive: true }));
  const file = (name: string, bytes: number[]) => {
    writeFileSync(`${folder}/${name}`, Buffer.from(bytes));
    return `${folder}/${name}`;
  };
  const send = (keys: string, path: string) =>
    imageTerminal(10, 6, { readImageFile: (file, answer) => answer(readImageFile(file)) }).feed(
      kitty(`a=T,i=1,s=1,v=1,${keys}`, path),
    );

  test("a part of a file is read", () => {
    expect(pixel(send("t=f,O=1,S=4", file("image", [9, 1, 2, 3, 4, 9])))).toEqual([1, 2, 3, 4]);
  });

  test("a temporary file is deleted only if its name says what it is for", () => {
    const paths = [file("tty-graphics-protocol-1", [1, 2, 3, 4]), file("notes", [1, 2, 3, 4])];
    expect(paths.flatMap((path) => send("t=t", path).replies)).toEqual([ok("i=1"), ok("i=1")]);
    expect(paths.map((path) => existsSync(path))).toEqual([false, true]);
  });

  test("every failure reads the same", () => {
    Bun.spawnSync(["mkfifo", `${folder}/pipe`]);
    truncateSync(file("huge", []), MAX_IMAGE_BYTES + 1);
    const paths = [folder, `${folder}/missing`, `${folder}/pipe`, `${folder}/huge`, file("short", [1]), "relative"];
    expect(paths.flatMap((path) => send("t=f", path).replies)).toEqual(
      paths.map(() => raw("i=1", "EBADF:the file cannot be read as an image")),
    );
  });
});

describe("placing", () => {
  test.each([
    ["", { columns: 4, rows: 2, width: 4, height: 2 }, [1, 4]],
    ["C=1", { columns: 4, rows: 2 }, [0, 0]],
    ["c=2", { columns: 2, rows: 1 }, [0, 2]],
    ["r=4", { columns: 8, rows: 4 }, [3, 8]],
    ["c=10,r=1", { width: 10, height: 1 }, [1, 0]],
    ["X=5,Y=3", { columns: 5, rows: 3, left: 0.5, top: 0.25 }, [2, 5]],
    ["x=25,y=6,w=99,h=6", { source: { x: 25, y: 6, width: 15, height: 6 }, width: 1.5, height: 0.5 }, [0, 2]],
  ])("with %j", (keys, expected, cursor) => {
    const terminal = imageTerminal().feed(wide(`a=T,${keys}`));
    expect(placed(terminal)).toMatchObject([expected]);
    expect(terminal.position()).toEqual(cursor);
  });

  test("a placement id moves its placement, and z orders them", () => {
    const terminal = imageTerminal().feed(dot("a=T,i=1,p=1") + kitty("a=p,i=1,p=1") + kitty("a=p,i=1,z=-1"));
    expect(placed(terminal)).toMatchObject([
      { column: 2, z: -1 },
      { column: 1, z: 0 },
    ]);
  });

  test("text and erasing leave it, until the whole display is erased", () => {
    const terminal = imageTerminal().feed(`${wide("a=T,i=1")}\x1b[Htext\x1b[1;2H\x1b[J\x1b[2K`);
    expect(boxes(terminal)).toEqual([[0, 0, 2, 4]]);
    expect(boxes(terminal.feed("\x1b[2J"))).toEqual([]);
    expect(boxes(terminal.feed(kitty("a=p,i=1")))).toHaveLength(1);
    expect(terminal.ask(`\x1bc${kitty("a=p,i=1")}`)).toContain("ENOENT");
  });

  test("it scrolls off the alternate screen", () => {
    const terminal = imageTerminal().feed(`\x1b[?1049h${wide("a=T")}\x1b[6H\n`);
    expect(placed(terminal)).toMatchObject([{ row: 0, rows: 1, source: { y: 12, height: 12 } }]);
  });

  test.each([
    ["", []],
    ["d=i,i=1", [2]],
    ["d=i,i=1,p=2", [0, 2]],
    ["d=n,I=9", [0, 1]],
    ["d=r,x=1,y=5", [2]],
    ["d=c", [0, 1]],
    ["d=p,x=2,y=2", [0, 2]],
    ["d=q,x=2,y=2,z=5", [0, 1, 2]],
    ["d=x,x=1", [1, 2]],
    ["d=y,y=3", [0, 1]],
    ["d=z,z=5", [0, 1]],
  ])("deleting with %j", (keys, rows) => {
    const terminal = imageTerminal().feed(`${dot("a=T,i=1,p=1")}\n${kitty("a=p,i=1,p=2")}\n${dot("a=T,I=9,z=5,C=1")}`);
    expect(placed(terminal.feed(kitty(`a=d,${keys}`))).map(({ row }) => row)).toEqual(rows);
  });

  test("deleting in capitals frees the image too", () => {
    const putAfter = (letter: string) =>
      imageTerminal().ask(dot("a=T,i=1,q=1") + kitty(`a=d,d=${letter}`) + kitty("a=p,i=1"));
    expect([putAfter("a"), putAfter("A")]).toEqual([ok("i=1"), expect.stringContaining("ENOENT")]);
  });
});

describe("Unicode placeholders", () => {
  test("there are 297 marks", () => {
    expect(DIACRITICS).toHaveLength(297);
  });

  test("cells show their part of the image, and take missing marks from the left", () => {
    const row = (number: number) => placeholder(number, 1) + placeholder(number) + placeholder();
    const terminal = imageTerminal().feed(`${wide("a=T,U=1,i=42")}\x1b[38;5;42m${row(0)}\r\n${row(1)}`);
    expect(placed(terminal)).toMatchObject([{ row: 0, column: 0, rows: 2, columns: 3, source: { x: 10, width: 30 } }]);
    expect(boxes(terminal.feed("\x1b[2K"))).toEqual([[0, 0, 1, 3]]);
    expect(boxes(terminal.feed(`${"\n".repeat(7)}${kitty("a=d")}`))).toEqual([[-3, 0, 1, 3]]);
    expect(boxes(terminal.feed(kitty("a=d,d=i,i=42")))).toEqual([]);
  });

  test("a third mark is the id's high byte, and the underline's colour names the placement", () => {
    const id = 2 * 2 ** 24 + 0x010203;
    const terminal = imageTerminal().feed(wide(`a=T,U=1,i=${id},p=1,c=1,r=1`) + kitty(`a=p,U=1,i=${id},p=2`));
    terminal.feed(`\x1b[38;2;1;2;3;58;5;1m${placeholder(0, 0, 2)}`);
    expect(placed(terminal)).toMatchObject([{ source: { width: 40, height: 24 }, width: 1, height: 0.5, top: 0.25 }]);
  });
});

describe("limits", () => {
  test("inflating stops at the size of the image", () => {
    const zeros = Buffer.alloc(8 << 20);
    const commands = [kitty("i=1,s=1,v=1,o=z", deflateSync(zeros)), kitty("i=1,f=100", png(1, 1, [8, 6, 1], zeros))];
    for (const command of commands) expect(imageTerminal().ask(command)).toContain("larger than the image");
    expect(imageTerminal().ask(kitty("i=1,f=100", png(9000, 9000, [], zeros)))).toContain("EFBIG");
  });

  test("chunks beyond 100 MiB are read and dropped", () => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 6, { imageBudget }).feed(raw("i=1,f=100,m=1"));
    const chunk = Buffer.from(raw("m=1", "A".repeat(1_000_000)));
    for (let sent = 0; sent <= MAX_IMAGE_BYTES; sent += 750_000) terminal.write(chunk);
    expect([imageBudget.bytes, terminal.ask(raw("m=0"))]).toEqual([0, expect.stringContaining("EFBIG")]);
  });

  test("panes have their own ids and share the session's memory, from which the least recently used go", () => {
    const imageBudget = new ImageBudget(8);
    const [one, other] = [imageTerminal(10, 6, { imageBudget }), imageTerminal(10, 6, { imageBudget })];
    one.feed(dot("a=T,i=1"));
    other.feed(dot("a=T,i=1"));
    one.feed(kitty("a=p,i=1") + dot("a=T,i=2"));
    expect([boxes(one).length, boxes(other).length]).toEqual([3, 0]);
    one.release();
    expect(imageBudget.bytes).toBe(0);
  });

  test("the numbers of images and of placements are bounded", () => {
    const imageBudget = new ImageBudget();
    const terminal = imageTerminal(10, 6, { imageBudget }).feed(dot("a=T,C=1,I=1").repeat(MAX_IMAGES + 10));
    expect([placed(terminal).length, imageBudget.bytes]).toEqual([MAX_PLACEMENTS, MAX_IMAGES * 4]);
  });
});

test("an exact snapshot keeps ids, placements and a command that was half read", () => {
  const terminal = imageTerminal().feed(`${dot("a=T,i=1")}${dot("a=T,U=1,i=2")}\x1b[32m${placeholder()}\x1b_Ga=p,`);
  const restored = TestTerminal.from(terminal.snapshot());
  expect(restored.ask("i=1\x1b\\")).toBe(ok("i=1"));
  expect(
    placed(restored)
      .map(({ column }) => column)
      .sort(),
  ).toEqual([0, 1, 2]);
});

describe("fuzzing", () => {
  test("no command, edit or resize breaks the terminal", () => {
    const key = fc.oneof(
      fc.constantFrom(..."a=p a=T a=d a=q d=I d=c d=Z o=z f=24 f=100 m=1 U=1 i=1 i=2 z=-1 c=4294967295 = ,".split(" ")),
      fc.tuple(fc.constantFrom(..."IpxywhXYcrC"), fc.nat(14)).map((pair) => pair.join("=")),
    );
    const keys = fc.array(key, { maxLength: 5 }).map((all) => all.join(","));
    const command = fc.oneof(
      keys.map((more) => wide(`a=T,${more}`)),
      keys.map((more) => kitty(`a=p,i=1,${more}`)),
    );
    const text = fc.constantFrom(...EDITS, `\x1b[31m${placeholder(1, 1)}${placeholder()}`, wide("a=T,U=1,i=1,c=3,r=5"));
    const size = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 8 }));
    fc.assert(
      fc.property(fc.array(fc.oneof(command, text, text, size), { maxLength: 25, size: "max" }), (steps) => {
        const terminal = imageTerminal(10, 6, {}, 5);
        for (const step of steps) {
          if (typeof step === "string") terminal.feed(step);
          else terminal.resize(...step);
          checkImages(terminal);
        }
      }),
      { seed: 6, numRuns: Number(process.env.RUNS ?? 150) },
    );
  });

  test("a PNG with changed bytes is shown or refused", () => {
    const changes = fc.array(fc.tuple(fc.nat(90), fc.nat(255)), { maxLength: 3 });
    const format = fc.constantFrom([8, 6, 0], [16, 4, 0], [8, 6, 1]);
    fc.assert(
      fc.property(changes, format, fc.uint8Array({ minLength: 18, maxLength: 19, max: 5 }), (all, format, lines) => {
        const file = png(2, 2, format, lines, { PLTE: lines, tRNS: lines.subarray(0, 6) });
        for (const [at, byte] of all) file[at] = byte;
        const terminal = imageTerminal();
        expect(terminal.ask(kitty("a=T,i=1,f=100", file))).toMatch(/;(OK|E[A-Z]+:)/);
        checkImages(terminal);
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});
