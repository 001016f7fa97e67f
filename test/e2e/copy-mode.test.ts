import { expect, test } from "bun:test";
import { eventually, type Screen, startSession } from "../support/index.ts";

/** Prints `text`, and 500 lines more once `go` is written to. */
async function showing(text: string, config = "") {
  const mux = await startSession({ columns: 60, rows: 12, config, files: { text: `${text}\nEND\n` } });
  mux.type("mkfifo go; printf '\\033[H\\033[2J\\033[3J'; cat text go; seq 500; cat\r");
  await mux.waitFor("END");
  return mux;
}

function copied(screen: Screen): string | undefined {
  const last = [...screen.output.matchAll(/\x1b\]52;c;([\w+/=]*)/g)].at(-1);
  return last && Buffer.from(last[1]!, "base64").toString();
}

const hasCopied = (text: string) => (screen: Screen) => copied(screen) === text;
const cursorOn = (text: string) => (screen: Screen) =>
  screen.cursor.visible && screen.slice(screen.cursor.y, screen.cursor.x).startsWith(text);
const LONG = `${"long ".repeat(14)}line`;
const NUMBERED = Array.from({ length: 100 }, (_, index) => `row${index + 1}`).join("\n");

test("the cursor moves by vi's keys through the whole scrollback", async () => {
  await using mux = await showing(`  one 日本語 two\n${NUMBERED}`);
  mux.press("Ctrl s", "v");
  for (const [keys, text] of [
    [["k"], "END"],
    [["g", "g", "^"], "one"],
    [["w", "l"], "本語"],
    [["e"], "語"],
    [["$", "b"], "two"],
    [["0"], "  one"],
    [["4", "2", "j"], "row42"],
    [["PageUp"], "row33"],
    [["Ctrl d"], "row37"],
    [["Down", "Right"], "ow38"],
    [["G", "2", "Up"], "row100"],
  ] as const) {
    mux.press(...keys);
    await mux.waitFor(cursorOn(text));
  }
});

test.each([
  ["characters", "ggwvjy", "cd\nef g"],
  ["whole wrapped lines", "ggjjjVk\r", LONG],
  ["a block", "ggl\x16j2l\r", "b c\nf g"],
  ["the cursor's line if nothing is selected", "ggjyy", "ef gh"],
])("y or Enter copies %s and returns to the base mode", async (_, keys, text) => {
  await using mux = await showing(`ab cd\nef gh\n${LONG}`);
  mux.type(`\x13v${keys}`);
  await mux.waitFor(hasCopied(text));
  await mux.waitFor(/NORMAL.*Text copied/);
});

test("a selection is shown, and Esc drops it without copying", async () => {
  await using mux = await showing("ab cd");
  const isLit = (screen: Screen) => screen.cell(1, 1).background !== "default";
  mux.type("\x13vggve");
  await mux.waitFor(isLit);
  mux.press("Esc");
  await mux.waitFor((screen) => !isLit(screen) && screen.cursor.y === 3);
  expect(copied(mux.screen)).toBeUndefined();
});

test("from a search the cursor starts on the current match", async () => {
  await using mux = await showing(`see the needle here\n${NUMBERED}`);
  mux.type("\x13sneed\rv");
  await mux.waitFor(cursorOn("needle"));
  mux.type("vey");
  await mux.waitFor(hasCopied("needle"));
  await mux.waitFor(/SCROLL[\s\S]*see the needle/);
});

test("the cursor and the selection follow their text while the program prints and the window changes", async () => {
  await using mux = await showing(LONG);
  mux.type("\x13vgg$v2b");
  await mux.waitFor(cursorOn("long line"));
  await mux.home.run(["-c", ": > go"], { program: "/bin/sh" });
  await eventually(async () => (await mux.action("dump-screen", "--full")).includes("\n500"));
  mux.resize(40, 10);
  await mux.waitFor((screen) => screen.cursor.x === 25 && cursorOn("long line")(screen));
  mux.type("y");
  await mux.waitFor(hasCopied("long line"));
});

test("the prefix and [ gives a cursor, and a search there is typed text that extends the selection", async () => {
  await using mux = await showing(`9627b74 (HEAD) one error here\n${NUMBERED}`);
  mux.type("\x02[?error");
  await mux.waitFor(/SEARCHING: error.* 1\/1[\s\S]*one error here/);
  mux.type("\rev?head\ry");
  await mux.waitFor(hasCopied("HEAD) one error"));
  mux.type("\x02/9627\rviwy");
  await mux.waitFor(hasCopied("9627b74"));
});

test("search mode starts another search, brings back an earlier one, and copies its match", async () => {
  await using mux = await showing("an Error, and a warning");
  mux.type("\x13serror\rswarn\rs");
  await mux.waitFor("Enter search");
  mux.press("Up", "Up", "Enter", "y");
  await mux.waitFor(hasCopied("Error"));
});

test("copy_mode_keys gives Emacs's keys", async () => {
  await using mux = await showing("one two three", 'copy_mode_keys "emacs"');
  mux.press("Ctrl b", "[", "Ctrl r", "t", "Ctrl r", "Enter", "Ctrl Space", "Alt f", "Alt w");
  await mux.waitFor(hasCopied("two"));
});

test("a search and a copy from locked mode end in locked mode", async () => {
  await using mux = await showing("one two three", 'prefix "Ctrl a"');
  mux.type("\x07\x01[?two\ryiw");
  await mux.waitFor(hasCopied("two"));
  await mux.waitFor(/LOCK.*Text copied/);
});
