// Types the same seeded keys at copy mode and at real Vim, over the same text, and compares cursors and yanks.

import { describe, expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { firstRowOfLine, readPieces } from "../../../src/vt/text.ts";
import { needs } from "../../support/needs.ts";
import { copying, splitKeys } from "./support.ts";

const SEED = Number(process.env.GIRIH_TEST_SEED ?? 16);
const CASES = Number(process.env.GIRIH_TEST_CASES ?? 150);
/** Of Vim's window, which holds any text whole. */
const [COLUMNS, ROWS] = [120, 20];

interface Case {
  lines: string[];
  /** The last one copies. */
  steps: string[];
}

interface Outcome {
  /** The line and the byte in it, after each step but the last. */
  cursors: [number, number][];
  yanked: string;
}

// With these cpoptions, brackets pair whatever quotes and backslashes stand near them.
const SCRIPT = `
set encoding=utf-8 cpoptions+=%M lines=${ROWS} columns=${COLUMNS} virtualedit=block nomore noshowmode lazyredraw
let results = []
for case in json_decode(join(readfile("cases.json")))
  enew!
  call setline(1, case.lines)
  call setcharsearch({"char": "a", "forward": 1, "until": 0})
  let [@", @/, cursors] = ["", "\\\\%^\\\\%$x", []]
  for step in case.steps
    try
      silent execute "normal! " .. step
    catch /E486\\|E348\\|E20/
    endtry
    call add(cursors, [line("."), col(".")])
  endfor
  execute "normal! \\<Esc>"
  call add(results, {"cursors": cursors[:-2], "yanked": @"})
endfor
call writefile([json_encode(results)], "results.json")
qall!
`;
const VIM_KEYS = { "<Enter>": "\r", "<Ctrl v>": "\x16" };

function inVim(cases: Case[]): Outcome[] {
  const folder = mkdtempSync(join(tmpdir(), "girih-vim-"));
  try {
    const spell = (step: string) => splitKeys(step).reduce((all, key) => all + (VIM_KEYS[key] ?? key), "");
    const spelt = cases.map(({ lines, steps }) => ({ lines, steps: steps.map(spell) }));
    writeFileSync(join(folder, "cases.json"), JSON.stringify(spelt));
    writeFileSync(join(folder, "run.vim"), SCRIPT);
    const command = ["vim", "-Nu", "NONE", "-i", "NONE", "-n", "--not-a-term", "-T", "dumb", "-S", "run.vim"];
    Bun.spawnSync(command, {
      cwd: folder,
      stdout: "ignore",
      env: { PATH: process.env.PATH, HOME: folder },
      timeout: 30_000,
    });
    return JSON.parse(readFileSync(join(folder, "results.json"), "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function inCopyMode({ lines, steps }: Case, columns: number, rows: number): Outcome {
  const { terminal, screen, press } = copying(lines.join("\n"), { columns, rows });
  const read = (from, to) => [...readPieces(terminal, from, to, { join: true, tabs: true, keepsEnd: true })].join("");
  press("fa");
  const cursors = steps.slice(0, -1).map((step): [number, number] => {
    press(step);
    const at = screen.copyCursor!.scan().position;
    const start = { row: firstRowOfLine(terminal, at.row), column: 0 };
    return [read({ row: 0, column: 0 }, start).split("\n").length, Buffer.byteLength(read(start, at)) + 1];
  });
  return { cursors, yanked: press(steps.at(-1)!) ?? "" };
}

/** Copy mode leaves out a final newline, since pasting it would run a command. */
function tidy({ cursors, yanked }: Outcome): Outcome {
  return { cursors, yanked: yanked.replace(/\n+$/, "") };
}

const yankOnly = ({ yanked }: Outcome) => tidy({ cursors: [], yanked });

function compare(cases: fc.Arbitrary<Case>, columns: number, rows = 5, adjust = tidy): void {
  const all = fc.sample(cases, { seed: SEED, numRuns: CASES });
  const outcomes = inVim(all);
  const differences = all.flatMap((each, index) => {
    const [vim, girih] = [adjust(outcomes[index]!), adjust(inCopyMode(each, columns, rows))];
    return Bun.deepEquals(vim, girih) ? [] : [JSON.stringify({ ...each, vim, girih })];
  });
  expect(differences.sort((a, b) => a.length - b.length).slice(0, 5)).toEqual([]);
  expect(outcomes.filter(({ yanked }) => yanked !== "").length).toBeGreaterThan(CASES / 10);
}

const words = (text: string) => text.split(" ");
const pick = (choices: string[]) => fc.constantFrom(...choices);
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((each) => each.join(""));
const list = <Item>(item: fc.Arbitrary<Item>, minLength: number, maxLength: number) =>
  fc.array(item, { minLength, maxLength, size: "max" });

const NARROW = [" ", " ", " ", "  ", ...words('a ab foo bar_1 9627b74 é . -> , ( ) ( ) [ ] { } " " \'')];
const ANY = [...NARROW, ...words("日本語 かな 😀 q\u0301")];
const line = (pieces: string[]) => list(pick(pieces), 1, 12).map((each) => each.join("").trimEnd());
const text = (pieces: string[]) =>
  list(fc.oneof({ weight: 4, arbitrary: line(pieces) }, fc.constant("")), 2, 7).map((lines) => [
    "top",
    ...lines,
    "end",
  ]);
const solidText = (pieces: string[]) => text(pieces).map((lines) => lines.map((each) => each || "x"));

const count = pick(["", "", "", "2", "3"]);
const MOTION = fc.oneof(
  { weight: 6, arbitrary: joined(count, pick(words("h l w b e W B E w e $ + - { } ; ,"))) },
  { weight: 2, arbitrary: joined(count, pick(words("f F t T")), pick([..."ao( .本"])) },
  { weight: 2, arbitrary: pick(words("0 ^ % % gg G")) },
);
const SEARCH = fc.oneof(
  joined(count, pick(["/", "?"]), pick(words("a foo 本 ab ( nowhere")), fc.constant("<Enter>")),
  joined(count, pick(words("n N"))),
);
const ROW_MOTION = fc.oneof(joined(count, pick(words("j k j k l w $"))), pick(words("2G 3gg H M L 2H 2L 50%")));
const OBJECT = (keys: string[]) => joined(pick(["i", "a"]), pick(keys));
const wander = list(MOTION, 1, 4).map((steps) => ["gg", "+", ...steps]);

function script(lines: fc.Arbitrary<string[]>, ...parts: fc.Arbitrary<string | string[]>[]): fc.Arbitrary<Case> {
  return fc.record({ lines, steps: fc.tuple(...parts).map((steps) => steps.flat()) });
}

const keys = (...steps: string[]) => fc.constant(steps);
const select = pick(["v", "v", "V"]);
const yankOf = (motion: fc.Arbitrary<string>) => joined(fc.constant("y"), motion);

describe.if(needs("vim"))("copy mode does as Vim does", () => {
  test("in selecting by motions, over wrapped lines and wide characters", () => {
    const moves = list(fc.oneof({ weight: 6, arbitrary: MOTION }, fc.constant("o")), 1, 4);
    compare(script(text(ANY), wander, select, moves, keys("y")), 9);
  });

  test("in y with a motion", () => {
    compare(script(text(ANY), wander, yankOf(fc.oneof({ weight: 8, arbitrary: MOTION }, pick(words("y 2y j k"))))), 9);
  });

  test("over tabs", () => {
    const yank = yankOf(fc.oneof(MOTION, OBJECT(words("w W"))));
    compare(script(solidText([...ANY, "\t", "\t", "\t"]), wander, yank), COLUMNS);
  });

  test("in searching", () => {
    const first = keys("/a<Enter>");
    compare(script(text(ANY), wander, first, select, list(SEARCH, 1, 4), keys("y")), 9);
    compare(script(text(ANY), wander, first, yankOf(SEARCH)), 9);
  });

  test("in searching for the word at the cursor", () => {
    const star = joined(count, pick(words("* #")));
    compare(script(text(words("a ab foo 日本 . ,").concat(" ", " ")), wander, star, pick(words("n N")), keys("yy")), 9);
  });

  test("in brackets and quotes", () => {
    const nested = text([...ANY, "(a (b) c)", "((", "))", '"x y"', '"x y"', "{ a }"]);
    compare(script(nested, wander, yankOf(joined(count, OBJECT(words('( ) b B { " "'))))), 9);
  });

  test("in words and paragraphs", () => {
    compare(script(text(ANY), wander, yankOf(joined(count, OBJECT(["p"])))), 9);
    compare(script(text(ANY), wander, keys("v"), OBJECT(["p"]), keys("y")), 9);
    compare(script(solidText(ANY), wander, yankOf(joined(count, OBJECT(words("w W"))))), 9);
    compare(script(solidText(ANY), wander, keys("v"), list(OBJECT(words("w W")), 1, 2), keys("y")), 9, 5, yankOnly);
  });

  test("in moving by rows, where a row is a line", () => {
    compare(script(text(ANY), wander, select, list(ROW_MOTION, 1, 5), keys("y")), COLUMNS, ROWS);
  });

  test("in blocks", () => {
    const moves = list(joined(count, pick(words("j k l l h o O"))), 1, 5);
    // Vim pads the short rows of a block.
    const trimmed = ({ yanked }: Outcome) => tidy({ cursors: [], yanked: yanked.replace(/ +$/gm, "") });
    compare(script(text(NARROW), wander, keys("<Ctrl v>"), moves, pick(["y", "$y"])), COLUMNS, ROWS, trimmed);
  });
});
