import { expect, test } from "bun:test";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";

/** A stand-in with a known editor's name, which saves its arguments and waits. */
const EDITOR = 'echo "$@" > "$HOME/arguments"; echo editor is up; read -r _';
const FILES = { vim: EDITOR, "src/vim": EDITOR, "notes.txt": "", "my (old) notes.md": "", "src/main.ts": "" };

async function startWith(output: string, config = "") {
  const files = { ...FILES, output: `${output}\ndone\n` };
  const mux = await startSession({ columns: 90, rows: 20, files, config, env: { EDITOR: "sh vim" } });
  mux.type("clear; cat output\r");
  await mux.waitFor("done\n$");
  return mux;
}

/** All the underlined text on the screen. */
function marked({ screen }: AttachedSession) {
  const cells = screen.lines().flatMap((_, y) => Array.from({ length: screen.columns }, (_, x) => screen.cell(x, y)));
  return cells.flatMap((cell) => (cell.underline ? cell.text : [])).join("");
}

async function expectHover(mux: AttachedSession, under: string, wanted: string) {
  mux.screen.hover(mux.screen.find(under));
  await eventually(() => expect(marked(mux)).toBe(wanted));
}

test("the first motion of the pointer marks the path under it, and leaving or typing unmarks it", async () => {
  await using mux = await startWith("see notes.txt. Or missing.txt");
  await expectHover(mux, "tes.txt", "notes.txt");
  await mux.waitFor("Alt <Click> - Open");
  await expectHover(mux, "missing", "");
  await mux.waitForGone("Open");
  await expectHover(mux, "tes.txt", "notes.txt");
  mux.type("x");
  await eventually(() => expect(marked(mux)).toBe(""));
});

test("paths are found among punctuation, with spaces and across a wrap, and a URL is none", async () => {
  const wrapped = `${"中".repeat(42)} src/main.ts:7`;
  const output = ["at f (src/main.ts:12:3)", "'my (old) notes.md'", "https://example.com/a", "[~/far/away]", wrapped];
  await using mux = await startWith(output.join("\n"));
  await expectHover(mux, "main.ts:12", "src/main.ts:12:3");
  await expectHover(mux, "old", "my (old) notes.md");
  await expectHover(mux, "example", "");
  await expectHover(mux, "far", "~/far/away");
  await expectHover(mux, "ts:7", "src/main.ts:7");
});

test("names are those of the directory that the shell is in now", async () => {
  await using mux = await startWith("main.ts notes.txt");
  await expectHover(mux, "notes.txt", "notes.txt");
  mux.type("cd src; echo mov''ed\r");
  await mux.waitFor("moved");
  await expectHover(mux, "main.ts", "main.ts");
  await expectHover(mux, "notes.txt", "");
});

test.each(["src/main.ts", "~/src/main.ts", "$HOME/src/../src/main.ts"])(
  "a click with Alt opens %s in the editor at its line",
  async (path) => {
    await using mux = await startWith(`${path}:12:3: error`);
    await expectHover(mux, "main.ts", `${path}:12:3`);
    mux.screen.click(mux.screen.find("main.ts"), { alt: true });
    await mux.waitFor("editor is up");
    expect(mux.home.read("arguments")).toMatch(/^\+12 \/\S+\/src\/main\.ts\n$/);
  },
);

test("a click with Alt opens a folder in the file picker", async () => {
  await using mux = await startWith("in src");
  await expectHover(mux, "src", "src");
  mux.screen.click(mux.screen.find("src"), { alt: true });
  await mux.waitFor(/Browse: [\s\S]*main\.ts/);
  mux.type("main\r");
  await mux.waitFor("editor is up");
  expect(mux.home.read("arguments")).toEndWith("/src/main.ts\n");
});

test("a path that leads nowhere is named, and a click elsewhere still groups the pane", async () => {
  await using mux = await startWith("/no/such/place");
  await expectHover(mux, "such", "/no/such/place");
  mux.screen.click(mux.screen.find("such"), { alt: true });
  await mux.waitFor("There is no file or folder /no/such/place.");
  mux.screen.click(mux.screen.find("done"), { alt: true });
  await mux.waitFor(/1 selected/i);
});

test("a mark goes when its text does, or when the program takes the mouse", async () => {
  await using mux = await startWith("notes.txt");
  await expectHover(mux, "notes.txt", "notes.txt");
  await mux.action("write-chars", "printf '\\033[?1000h'\r");
  await eventually(() => expect(marked(mux)).toBe(""));
  await mux.action("write-chars", "printf '\\033[?1000l'; echo o''ff\r");
  await mux.waitFor("off");
  await expectHover(mux, "tes.txt", "notes.txt");
  await mux.action("write-chars", "clear; echo something else\r");
  await eventually(() => expect(marked(mux)).toBe(""));
});
