import { expect, test } from "bun:test";
import { type AttachedSession, eventually, type Screen, startSession } from "../support/index.ts";
import { mouseBytes, type Point } from "../support/keys.ts";
import type { SessionOptions } from "../support/session.ts";

/** The OSC 52 writes that a terminal has had, as `selections:text`. */
function copies(screen: Screen) {
  return [...screen.output.matchAll(/\x1b\]52;(\w*);([^\x1b]*)\x1b\\/g)].map(
    ([, target, data]) => `${target}:${Buffer.from(data!, "base64")}`,
  );
}

const expectCopied = (mux: AttachedSession, text: string) =>
  eventually(() => expect(copies(mux.screen).at(-1)).toBe(`c:${text}`));

/** A session of 40x12 whose pane shows `text` from row 1 of the window. */
async function startShowing(text: string, options: SessionOptions = {}) {
  const files = { ...options.files, text: `${text}\n` };
  // Looking like a client that came by ssh keeps the tests away from the real clipboard.
  const mux = await startSession({ columns: 40, rows: 12, env: { SSH_TTY: "/dev/pts/0" }, ...options, files });
  mux.type("PS1='ready$ '; clear; cat text\r");
  await mux.waitFor(/^ready\$$/m);
  return mux;
}

/** The text of the cells of the pane that are drawn selected, row by row. */
function selected(screen: Screen) {
  const cells = (y: number) => Array.from({ length: screen.columns }, (_, x) => screen.cell(x, y));
  return Array.from({ length: screen.rows - 2 }, (_, row) => cells(row + 1))
    .map((row) => row.flatMap(({ text, background }) => (background === "default" ? [] : text)).join(""))
    .filter((text) => text !== "")
    .map((text) => text.trimEnd())
    .join("\n");
}

const expectSelected = (mux: AttachedSession, text: string) => mux.waitFor((screen) => selected(screen) === text);

/** Clicks several times in one write, so that they always count as quick, and drags on from the last. */
function clickAndDrag(mux: AttachedSession, count: number, at: Point, to = at) {
  const click = mouseBytes("press", at) + mouseBytes("release", at);
  mux.type(click.repeat(count - 1) + mouseBytes("press", at) + mouseBytes("drag", to) + mouseBytes("release", to));
}

const selectFirstWord = (screen: Screen) => screen.drag({ x: 0, y: 1 }, { x: 4, y: 1 });
const osc52 = (target: string, text: string) => `\x1b]52;${target};${Buffer.from(text).toString("base64")}\x07`;

test("a drag selects in either direction, copies on release and says so", async () => {
  await using mux = await startShowing("cedar juniper\nlarch");
  mux.screen.drag({ x: 6, y: 1 }, { x: 2, y: 2 });
  await expectSelected(mux, "juniper\nlar");
  await expectCopied(mux, "juniper\nlar");
  await mux.waitFor("Text copied");
  mux.screen.drag({ x: 4, y: 1 }, { x: 1, y: 1 });
  await expectCopied(mux, "edar");
});

test("a copy has no padding and nothing of the frame or the pane beside it", async () => {
  await using mux = await startShowing("one\n\ntwo", { columns: 80 });
  await mux.action("new-pane", "--direction", "right");
  await mux.action("move-focus", "left");
  await mux.action("set-pane-frame-style", "full");
  await mux.waitFor("│two");
  mux.screen.drag(mux.screen.find("one"), { x: 70, y: mux.screen.find("two").y });
  await expectCopied(mux, "one\n\ntwo");
});

test("wide characters are copied whole, and marks stay with their letters", async () => {
  await using mux = await startShowing("日本語 n\u0303 น้ำ");
  mux.screen.drag({ x: 1, y: 1 }, { x: 2, y: 1 });
  await expectCopied(mux, "日本");
  mux.screen.drag({ x: 7, y: 1 }, { x: 30, y: 1 });
  await expectCopied(mux, "n\u0303 น้ำ");
  clickAndDrag(mux, 2, { x: 3, y: 1 });
  await expectCopied(mux, "日本語");
});

test("a double click takes a word, across a wrap, and dragging on takes more words", async () => {
  const path = `/usr/${"long/".repeat(8)}file.c`;
  await using mux = await startShowing(`call(first-arg) then more\nsee ${path} here`);
  clickAndDrag(mux, 2, { x: 7, y: 1 });
  await expectCopied(mux, "first-arg");
  clickAndDrag(mux, 2, { x: 3, y: 3 });
  await expectCopied(mux, path);
  clickAndDrag(mux, 2, { x: 17, y: 1 }, { x: 1, y: 1 });
  await expectCopied(mux, "call(first-arg) then");
});

test("word_separators says where a word ends", async () => {
  await using mux = await startShowing("key=f(x),next", { config: 'word_separators "=,"' });
  clickAndDrag(mux, 2, { x: 4, y: 1 });
  await expectCopied(mux, "f(x)");
});

test("a triple click takes the whole wrapped line, and dragging on takes more lines", async () => {
  const line = "word ".repeat(19).trim();
  await using mux = await startShowing(`above\n${line}\nbelow it`);
  clickAndDrag(mux, 3, { x: 1, y: 3 });
  await expectCopied(mux, line);
  clickAndDrag(mux, 3, { x: 1, y: 5 }, { x: 9, y: 4 });
  await expectCopied(mux, `${line}\nbelow it`);
});

test("a drag past the edge scrolls for as long as it is held", async () => {
  const lines = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`);
  await using mux = await startShowing(lines.join("\n"));
  mux.type(mouseBytes("press", { x: 20, y: mux.screen.find("line 20").y }) + mouseBytes("drag", { x: 5, y: 0 }));
  await mux.waitFor(/^line 1$/m);
  mux.type(mouseBytes("release", { x: 5, y: 0 }));
  await expectCopied(mux, lines.join("\n"));
  mux.type(mouseBytes("press", mux.screen.find("line 2")) + mouseBytes("drag", { x: 5, y: 11 }));
  await mux.waitFor("ready$");
  mux.type(mouseBytes("release", { x: 5, y: 11 }));
  await expectCopied(mux, [...lines.slice(1), "ready$"].join("\n"));
});

/** Shows "cedar" selected on the second row, and prints `output` when `go` is called. */
async function startSelectedBefore(output: string, config = "") {
  const mux = await startShowing("", { config });
  mux.type(`clear; mkfifo go; printf '\\nan old ced''ar\\n'; cat go; ${output}; echo fini''shed; read line\r`);
  await mux.waitFor(/^an old cedar$/m);
  mux.screen.drag({ x: 7, y: 2 }, { x: 11, y: 2 });
  await expectSelected(mux, "cedar");
  await mux.home.run(["-c", ": > go"], { program: "/bin/sh" });
  await mux.waitFor("finished");
  return mux;
}

test("the selection follows its text through scrolling and resizing", async () => {
  await using mux = await startSelectedBefore("seq 7");
  expect(mux.lines()[1]).toBe("an old cedar");
  await expectSelected(mux, "cedar");
  mux.resize(9, 20);
  await expectSelected(mux, "ce\ndar");
});

test.each([
  ["is behind the alternate screen", "printf '\\033[?1049h'; seq -f 'other text here %g' 5"],
  ["has left the history", "seq 5000"],
])("nothing is selected while the text %s", async (_, output) => {
  await using mux = await startSelectedBefore(output, "scroll_buffer_size 10");
  await expectSelected(mux, "");
  expect((await mux.run(["action", "copy"])).stderr).toContain("No text is selected");
});

test("typing or a click clears the selection, and neither a click nor blanks are copied", async () => {
  await using mux = await startShowing("cedar");
  for (const clear of [() => mux.type("#"), () => mux.screen.click({ x: 2, y: 1 })]) {
    selectFirstWord(mux.screen);
    await expectSelected(mux, "cedar");
    clear();
    await expectSelected(mux, "");
  }
  mux.screen.drag({ x: 5, y: 6 }, { x: 5, y: 8 });
  mux.type("end");
  await mux.waitFor("#end");
  expect(copies(mux.screen)).toEqual(["c:cedar", "c:cedar"]);
});

test("without copy_on_select the Copy action copies, to the selection that copy_clipboard names", async () => {
  const config = 'copy_on_select false\ncopy_clipboard "primary"\nkeybinds { normal { bind "Alt c" { Copy; }; }; }';
  await using mux = await startShowing("cedar", { config, columns: 80 });
  selectFirstWord(mux.screen);
  await expectSelected(mux, "cedar");
  expect(copies(mux.screen)).toEqual([]);
  mux.press("Alt c");
  await mux.waitFor("copied to the primary selection");
  expect(copies(mux.screen)).toEqual(["p:cedar"]);
});

/** A session whose `copy_command` is a script with this body. */
const startWithCommand = (body: string, files = {}) =>
  startShowing("cedar", {
    columns: 100,
    config: 'copy_command "./clip  --to board"',
    files: { clip: `#!/bin/sh\n${body}\n`, ...files },
  });

test("copy_command gets its arguments and the text in place of OSC 52, and may leave a process behind", async () => {
  await using mux = await startWithCommand('{ echo "$#:$*"; cat; } > board; sleep 60 &');
  selectFirstWord(mux.screen);
  await mux.waitFor("Text copied with ./clip");
  expect(mux.home.read("board")).toBe("2:--to board\ncedar");
  expect(copies(mux.screen)).toEqual([]);
});

test.each([
  ["fails", "printf 'no\\033 display\\n' >&2; sleep 60 & exit 3", "./clip exited with status 3: no display"],
  ["is killed", "kill -9 $$", "./clip was killed by SIGKILL"],
  ["hangs", "sleep 60", "./clip did not finish within 5 seconds"],
])("a copy_command that %s shows why", async (_, body, message) => {
  await using mux = await startWithCommand(body);
  selectFirstWord(mux.screen);
  await mux.waitFor(`Copy failed: ${message}`);
});

test.each([
  ["no-such-copier", "was not found"],
  ["./text", "could not be started: Permission denied"],
])("a copy_command of %s that cannot run shows why", async (command, message) => {
  await using mux = await startShowing("cedar", { columns: 100, config: `copy_command "${command}"` });
  selectFirstWord(mux.screen);
  await mux.waitFor(`Copy failed: ${command} ${message}`);
});

test("a large copy that a program writes in pieces arrives whole, by either way", async () => {
  const text = "0123456789é".repeat(30_000);
  const files = { large: osc52("c", text) };
  await using direct = await startShowing("", { files });
  direct.type("dd if=large bs=1000 2>/dev/null\r");
  await expectCopied(direct, text);
  await using piped = await startWithCommand("cat > board", files);
  piped.type("dd if=large bs=1000 2>/dev/null\r");
  await eventually(() => piped.home.read("board") === text);
});

test("a flood of copies runs one process at a time, and the last copy wins", async () => {
  const flood = Array.from({ length: 2000 }, (_, index) => osc52("c", `copy ${index}`)).join("");
  const body = "until [ -e flooded ]; do sleep 0.05; done; cat >> board; echo >> board";
  await using mux = await startWithCommand(body, { flood });
  mux.type("cat flood; echo fini''shed\r");
  await mux.waitFor("finished");
  mux.home.write("flooded", "");
  await eventually(() => expect(mux.home.read("board")).toBe("copy 0\ncopy 1999\n"));
});

const FAKE_DESKTOP = Object.fromEntries(
  ["wl-copy", "xclip", "pbcopy"].map((name) => [
    `desktop/${name}`,
    `#!/bin/sh\necho "${name} $* $(/bin/cat) $WHO" >> "$HOME/board"\n`,
  ]),
);

test("a local client's copy also goes to its desktop's program, with its environment, and one by ssh does not", async () => {
  await using mux = await startShowing("cedar", { files: { ...FAKE_DESKTOP, board: "" } });
  const clients = [
    [{ WHO: "remote", DISPLAY: ":7", SSH_CONNECTION: "a 1 b 22" }, ""],
    [{ WHO: "wayland", WAYLAND_DISPLAY: "w", DISPLAY: ":7" }, "wl-copy  cedar wayland\n"],
    [{ WHO: "x11", DISPLAY: ":7" }, "xclip -selection clipboard cedar x11\n"],
    [{ WHO: "mac" }, "pbcopy  cedar mac\n"],
  ] as const;
  let board = "";
  for (const [variables, line] of clients) {
    const env = { PATH: `${mux.home.path}/desktop`, SSH_TTY: undefined, ...variables };
    const screen = await mux.attach({ columns: 40, rows: 12, env });
    selectFirstWord(screen);
    await screen.waitFor("Text copied");
    expect(copies(screen)).toEqual(["c:cedar"]);
    board += line;
    await eventually(() => expect(mux.home.read("board")).toBe(board));
  }
  expect(copies(mux.screen)).toEqual([]);
});

test("a copy that the terminal has no room for is dropped, and the user is told", async () => {
  const files = { large: osc52("c", "x".repeat(6_000_000)) + osc52("c", "late") };
  await using mux = await startShowing("", { files, columns: 100 });
  mux.type("cat large\r");
  await mux.waitFor("The copy was dropped");
  expect(copies(mux.screen).map((copy) => copy.length)).toEqual([6_000_002]);
});

test("a program's copy that is over the limit is refused aloud", async () => {
  await using mux = await startSession();
  mux.type("printf '\\033]52;c;'; head -c 17000000 /dev/zero | tr '\\0' A; printf '\\a'\r");
  await mux.waitFor("more than 16 MiB");
  expect(mux.screen.output).not.toContain("\x1b]52;");
});
