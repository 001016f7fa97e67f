import { expect, test } from "bun:test";
import { eventually, type Screen, startSession } from "../support/index.ts";

/** A session whose pane holds `text` and nothing else, and prints the file `later` once `go` is written to. */
async function showing(text: string, later = "") {
  // The scrollbar colours cells as a match does.
  const config = "scrollbar false";
  const mux = await startSession({ columns: 62, rows: 14, config, files: { text: `${text}\nEND\n`, later } });
  await mux.action("set-pane-frame-style", "full");
  mux.type("mkfifo go; printf '\\033[H\\033[2J\\033[3J'; cat text go later; cat\r");
  await mux.waitFor("END");
  return mux;
}

/** The highlighted runs of text in the pane, by their colour. */
function lit(screen: Screen): string[][] {
  const runs = new Map<unknown, string[]>();
  for (let y = 2; y < screen.rows - 2; y++) {
    let before: unknown;
    for (let x = 0; x < screen.columns; x++) {
      const { background, text, width } = screen.cell(x, y);
      if (width === 0) continue;
      const list = runs.get(background) ?? [];
      list.push((background === before ? (list.pop() ?? "") : "") + text);
      if (background !== "default") runs.set(background, list);
      before = background;
    }
  }
  return [...runs.values()];
}

const lights = (expected: string[][]) => (screen: Screen) => Bun.deepEquals(lit(screen), expected);
const filler = (count: number) => "filler\n".repeat(count);

test("typing highlights every match in view and the current one differently, until the mode is left", async () => {
  await using mux = await showing("plum\nplume\nplan");
  mux.press("Ctrl s", "s");
  await mux.waitFor("Enter search...");
  mux.type("pl");
  await mux.waitFor("SEARCHING: pl 3/3");
  await mux.waitFor(lights([["pl", "pl"], ["pl"]]));
  mux.type("ux");
  await mux.waitFor("SEARCHING: plux no match");
  mux.press("Backspace");
  await mux.waitFor(lights([["plu"], ["plu"]]));
  mux.press("Ctrl c");
  await mux.waitFor(lights([]));
  await mux.waitForGone("SEARCHING");
});

test("p and n step through history, wrap only if asked, and leave the view where it is", async () => {
  await using mux = await showing(["hit A", "hit B", "hit C"].map((line) => `${line}\n${filler(30)}`).join(""));
  mux.type("\x13shit\r");
  await mux.waitFor(/hit 3\/3[\s\S]*hit C/);
  mux.press("n", "p");
  await mux.waitFor(/hit 2\/3[\s\S]*hit B/);
  mux.press("p", "p", "w");
  await mux.waitFor(/hit \[w\] 1\/3[\s\S]*hit A/);
  mux.press("p");
  await mux.waitFor(/3\/3[\s\S]*hit C/);
  mux.press("n", "n");
  await mux.waitFor(/2\/3[\s\S]*hit B/);
  mux.press("Ctrl s");
  await mux.waitFor(lights([]));
  expect(mux.text()).toContain("hit B");
});

test("options change what matches and show in the title", async () => {
  await using mux = await showing("c.t C.T c.ts cat");
  mux.type("\x13sc.t\r");
  await mux.waitFor("c.t 3/3");
  for (const [key, title] of [
    ["c", "c.t [c] 3/3"],
    ["c", "c.t [C] 2/2"],
    ["c", "c.t 3/3"],
    ["c", "c.t [c] 3/3"],
    ["o", "c.t [c, o] 2/2"],
    ["r", "c.t [c, o, r] 3/3"],
  ] as const) {
    mux.press(key);
    await mux.waitFor(title);
  }
});

test("a bad expression is named, and one that would backtrack for ever does not stall the session", async () => {
  await using mux = await showing(`${"a".repeat(200)}!`);
  mux.type("\x13sa*a*a*a*(a+)+(\rr");
  await mux.waitFor("[r] invalid regex");
  await mux.action("search-input", "127", "36");
  await mux.waitFor("(a+)+$ [r] no match");
});

test("a match is found across a wrap with wide characters and accents, and stays lit after a resize", async () => {
  await using mux = await showing(`${"-".repeat(57)}日本e\u0301!`);
  mux.type("\x13s日本\u00e9\r");
  await mux.waitFor(lights([["日", "本e\u0301"]]));
  mux.resize(80, 14);
  await mux.waitFor(lights([["日本e\u0301"]]));
  await mux.waitFor("1/1");
});

test("the current match stays in view during a flood, whose matches the next key finds", async () => {
  await using mux = await showing("hit first", `${filler(8000)}hit last\n`);
  mux.type("\x13shit\r");
  await mux.waitFor("hit 1/1");
  await mux.home.run(["-c", ": > go"], { program: "/bin/sh" });
  await eventually(async () => (await mux.action("dump-screen", "--full")).includes("hit last"));
  await mux.waitFor(/SCROLL[\s\S]*hit first/);
  mux.press("n");
  await mux.waitFor(/hit 2\/2[\s\S]*hit last/);
});

test("a search ends when its client leaves", async () => {
  await using mux = await showing("plum");
  const other = await mux.attach({ columns: 62, rows: 14 });
  other.type("\x13splum");
  await mux.waitFor(lights([["plum"]]));
  other.close();
  await mux.waitFor(lights([]));
});

test.each([[[]], [["--layout-string", "layout"]]])(
  "a pane with no title row still shows what is searched for: %j",
  async (args) => {
    await using mux = await startSession({ args });
    mux.type("echo needle\r");
    await mux.waitFor("\nneedle\n");
    mux.press("Ctrl s", "s");
    mux.type("need");
    await mux.waitFor(/SEARCHING: need.*\/2/);
  },
);
