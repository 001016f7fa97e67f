import { describe, expect, test } from "bun:test";
import { colorDepthFrom } from "../../src/render/abilities.ts";
import { CAPABLE_HOST, Client, clientShowing, paneAt, rect, sceneOf } from "./support.ts";

const window = rect(0, 0, 60, 8);

/** A drawn pane, and a way to see what the host is sent when it prints. */
async function shell(text = "", abilities = {}, style = "none") {
  const pane = paneAt(window, { text, style });
  const scene = sceneOf(window, [pane], { cursor: { pane } });
  const client = await clientShowing(scene, abilities);
  const print = (output) => {
    pane.content.terminal.writeText(output);
    return client.draw(scene);
  };
  return { client, scene, print };
}

describe("only changes are sent", () => {
  test("nothing for the same screen, even from a new scene", async () => {
    const { client, scene, print } = await shell("$ ls", {}, "full");
    expect([await client.draw(scene), await client.draw({ ...scene }), await print("\r$ ls")]).toEqual(["", "", ""]);
  });

  test("one byte for an echo", async () => {
    const { print } = await shell("$ ", {}, "full");
    expect([await print("l"), await print("s"), await print("\b")]).toEqual(["l", "s", "\b"]);
  });

  test("the changed cells of a row that is written again", async () => {
    const { print } = await shell("progress: 19% of 1.5 GB, 10 s left");
    expect(await print("\rprogress: 20% of 1.5 GB, 9 s left\x1b[K")).toBe("\x1b[11G20\x1b[13C9 s left\x1b[K");
  });

  test("one new row when a pane as wide as the window scrolls, either way", async () => {
    const lines = Array.from({ length: 8 }, (_, index) => String(index).repeat(40));
    const { client, print } = await shell(lines.join("\r\n"));
    expect((await print("\r\nnew")).length).toBeLessThan(50);
    expect(client.lines.map((line) => line.trim())).toEqual([...lines.slice(1), "new"]);
    expect((await print("\x1b[H\x1bMold")).length).toBeLessThan(50);
    expect(client.lines.map((line) => line.trim())).toEqual(["old", ...lines.slice(1)]);
  });

  test("the parts of a style that differ", async () => {
    const { print } = await shell();
    expect(await print("\x1b[1;31ma\x1b[1;32mb\x1b[22;2mc\x1b[0;44md\x1b[0me")).toBe(
      "\x1b[1;31ma\x1b[32mb\x1b[22;2mc\x1b[0;44md\x1b[me",
    );
  });

  test("everything again once the host's screen is unknown", async () => {
    const { client, scene } = await shell("text");
    client.host.write("\x1b[2;3r\x1b[41m\x1b[2Jnoise");
    client.renderer.invalidate();
    await client.draw(scene);
    expect([client.lines.join("").trim(), client.cell(9, 0).isBgDefault()]).toEqual(["text", true]);
  });
});

describe("a large update", () => {
  const page = "0123456789".repeat(30);

  test("is synchronised where the host can do that", async () => {
    expect(await (await shell()).print(page)).toMatch(/^\x1b\[\?2026h0.*\x1b\[\?2026l$/s);
  });

  test("hides the cursor meanwhile elsewhere", async () => {
    expect(await (await shell("", { synchronizedOutput: false })).print(page)).toMatch(/^\x1b\[\?25l0.*\x1b\[\?25h$/s);
  });
});

describe("a host is sent no more than it can show", () => {
  const sent = async (abilities, output) => (await shell("", abilities)).print(output);

  test("of colours", async () => {
    const colors = "\x1b[38;2;255;0;0ma\x1b[38;2;128;128;128mb\x1b[38;5;154mc\x1b[94md";
    expect(await sent({}, colors)).toBe(colors);
    expect(await sent({ colors: 256 }, colors)).toBe("\x1b[38;5;196ma\x1b[38;5;244mb\x1b[38;5;154mc\x1b[94md");
    expect(await sent({ colors: 16 }, colors)).toBe("\x1b[91ma\x1b[90mb\x1b[92mc\x1b[94md");
  });

  test("of underlines", async () => {
    const curly = "\x1b[4:3;58:2::255:0:0ma";
    expect(await sent({}, curly)).toBe(curly);
    expect(await sent({ colors: 256 }, curly)).toBe("\x1b[4:3;58:5:196ma");
    expect(await sent({ styledUnderlines: false }, curly)).toBe("\x1b[4ma");
  });

  test("of links", async () => {
    const link = "\x1b]8;;https://example.com\x1b\\a";
    expect(await sent({}, link)).toMatch(/^\x1b\]8;id=[\d-]+;https:\/\/example.com\x1b\\a\x1b\]8;;\x1b\\$/);
    expect(await sent({ hyperlinks: false }, link)).toBe("a");
  });

  test("and is repainted when it turns out to show more", async () => {
    const { client, scene } = await shell("\x1b[38;2;1;2;3ma", { colors: 256 });
    client.renderer.setAbilities({ ...CAPABLE_HOST, colors: 256, synchronizedOutput: false });
    expect(await client.draw(scene)).toBe("");
    client.renderer.setAbilities(CAPABLE_HOST);
    await client.draw(scene);
    expect(client.cell(0, 0).getFgColor()).toBe(0x010203);
  });
});

test("the same link in two panes has two ids", async () => {
  const text = "\x1b]8;id=1;https://example.com\x1b\\link";
  const panes = [rect(0, 0, 30, 8), rect(30, 0, 30, 8)].map((area) => paneAt(area, { viewport: window, text }));
  const sent = await new Client().draw(sceneOf(window, panes));
  expect(new Set(sent.match(/id=[^;]+/g)).size).toBe(2);
});

test("the window's title is set without its control characters", async () => {
  const client = await clientShowing(sceneOf(window, [], { title: "wörk\x07\x1b\\\x9c\n" }));
  expect([client.title, client.lines.join("").trim()]).toEqual(["wörk\\", ""]);
});

test.each([
  [{ TERM: "xterm-256color", COLORTERM: "truecolor" }, "rgb"],
  [{ TERM: "xterm-kitty" }, "rgb"],
  [{ TERM: "xterm-256color", TERM_PROGRAM: "iTerm.app" }, "rgb"],
  [{ TERM: "screen-256color", TERM_PROGRAM: "iTerm.app" }, 256],
  [{ TERM: "xterm-256color", TERM_PROGRAM: "Apple_Terminal" }, 256],
  [{ TERM: "linux" }, 16],
  [{}, 16],
])("the colours of %j are %p", (env, depth) => {
  expect(colorDepthFrom(env)).toBe(depth);
});
