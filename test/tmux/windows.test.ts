// Each step's output or error is that of tmux 3.6a.

import { expect, test } from "bun:test";
import { createTmux } from "../support/tmux.ts";

const WINDOWS = ["lsw", "-a", "-F", "#S:#I#F #W #{window_id}"];
const where = (target: string) => ["display", "-p", "-t", target, "#S:#I.#P"];

const SCRIPTS: Record<string, [words: string[], output: string][]> = {
  "indexes have gaps, and follow base-index and renumbering": [
    [["set", "-g", "base-index", "1", ";", "new", "-d", "-s", "a", "-n", "one"], ""],
    [["neww", "-d", "-n", "five", "-t", "a:5"], ""],
    [["neww", "-d", "-n", "two"], ""],
    [["neww", "-d", "-n", "again", "-t", "a:5"], "error: create window failed: index 5 in use"],
    [["neww", "-d", "-a", "-t", "a:1", "-n", "after"], ""],
    [["neww", "-d", "-b", "-t", "a:5", "-n", "before"], ""],
    [WINDOWS, "a:1* one @0, a:2 after @3, a:3 two @2, a:5 before @4, a:6 five @1"],
    [["movew", "-r", "-t", "a"], ""],
    [WINDOWS, "a:1* one @0, a:2 after @3, a:3 two @2, a:4 before @4, a:5 five @1"],
    [["set", "-g", "renumber-windows", "on", ";", "killw", "-t", "a:2"], ""],
    [WINDOWS, "a:1* one @0, a:2 two @2, a:3 before @4, a:4 five @1"],
    [["neww", "-k", "-t", "a:2", "-n", "over"], ""],
    [WINDOWS, "a:1- one @0, a:2* over @5, a:3 before @4, a:4 five @1"],
  ],
  "the current and the last window": [
    [
      [
        "new",
        "-d",
        "-s",
        "a",
        "-n",
        "w0",
        ";",
        "neww",
        "-n",
        "w1",
        ";",
        "neww",
        "-n",
        "w2",
        ";",
        "neww",
        "-d",
        "-n",
        "w3",
      ],
      "",
    ],
    [["next"], ""],
    [["next"], ""],
    [WINDOWS, "a:0* w0 @0, a:1 w1 @1, a:2 w2 @2, a:3- w3 @3"],
    [["last"], ""],
    [["prev"], ""],
    [["selectw", "-T", "-t", "a:2"], ""],
    [WINDOWS, "a:0 w0 @0, a:1 w1 @1, a:2- w2 @2, a:3* w3 @3"],
    [["killw"], ""],
    [WINDOWS, "a:0- w0 @0, a:1 w1 @1, a:2* w2 @2"],
    [["neww", "-S", "-n", "w3"], ""],
    [["next", "-a"], "error: no next window"],
    [["killw", "-a"], ""],
    [["last"], "error: no last window"],
    [["next"], "error: no next window"],
    [WINDOWS, "a:3* w3 @4"],
  ],
  "a window is linked, moved and swapped between sessions": [
    [["new", "-d", "-s", "a", "-n", "a0", ";", "neww", "-n", "a1", ";", "new", "-d", "-s", "b", "-n", "b0"], ""],
    [["linkw", "-s", "a:1", "-t", "b:7"], ""],
    [["linkw", "-s", "a:1", "-t", "b:7"], "error: same index: 7"],
    [["linkw", "-s", "a:0", "-t", "b:7"], "error: index in use: 7"],
    [WINDOWS, "a:0- a0 @0, a:1* a1 @1, b:0- b0 @2, b:7* a1 @1"],
    [["unlinkw", "-t", "a:0"], "error: window only linked to one session"],
    [["unlinkw", "-t", "a:1"], ""],
    [WINDOWS, "a:0* a0 @0, b:0- b0 @2, b:7* a1 @1"],
    [["swapw", "-s", "a:0", "-t", "b:0"], ""],
    [WINDOWS, "a:0* b0 @2, b:0- a0 @0, b:7* a1 @1"],
    [["movew", "-s", "b:7", "-t", "a:"], ""],
    [["movew", "-k", "-s", "b:0", "-t", "a:0"], ""],
    [WINDOWS, "a:0* a0 @0, a:1- a1 @1"],
    [["ls", "-F", "#S"], "a"],
  ],
  "a group shares its windows, and outlives its first session": [
    [
      [
        "new",
        "-d",
        "-s",
        "a",
        "-n",
        "w0",
        ";",
        "neww",
        "-d",
        "-n",
        "w1",
        ";",
        "new",
        "-d",
        "-t",
        "a",
        "-s",
        "b",
        ";",
        "new",
        "-d",
        "-t",
        "a",
      ],
      "",
    ],
    [["neww", "-t", "b", "-n", "w2"], ""],
    [
      WINDOWS,
      "a:0* w0 @0, a:1 w1 @1, a:2 w2 @4, a-2:0* w0 @0, a-2:1 w1 @1, a-2:2 w2 @4, b:0- w0 @0, b:1 w1 @1, b:2* w2 @4",
    ],
    [["new", "-d", "-t", "a", "-n", "name"], "error: command or window name given with target"],
    [["movew", "-s", "a:0", "-t", "b:9"], "error: sessions are grouped"],
    [["swapw", "-s", "a:0", "-t", "b:1"], "error: can't move window, sessions are grouped"],
    [["kill-session", "-t", "=a"], ""],
    [["neww", "-d", "-t", "b", "-n", "w3"], ""],
    [["killw", "-t", "b:0"], ""],
    [WINDOWS, "a-2:1 w1 @1, a-2:2 w2 @4, a-2:3* w3 @5, b:1 w1 @1, b:2* w2 @4, b:3 w3 @5"],
    [["ls", "-F", "#S #{session_group} #{session_group_size}"], "a-2 a 2, b a 2"],
  ],
  "targets are ids, names, prefixes, patterns and tokens": [
    [
      [
        "new",
        "-d",
        "-s",
        "alpha",
        "-n",
        "edit",
        ";",
        "neww",
        "-n",
        "editor",
        ";",
        "neww",
        "-n",
        "logs",
        ";",
        "new",
        "-d",
        "-s",
        "alpine",
        "-n",
        "x",
        ";",
        "new",
        "-d",
        "-s",
        "beta",
        "-n",
        "y",
      ],
      "",
    ],
    [where("$1"), "alpine:0.0"],
    [where("@2"), "alpha:2.0"],
    [where("%1"), "alpha:1.0"],
    [where("be"), "beta:0.0"],
    [where("alpha:lo"), "alpha:2.0"],
    [where("alpha:edit"), "alpha:0.0"],
    [where("alpha:*tor"), "alpha:1.0"],
    [where("alpha:^"), "alpha:0.0"],
    [where("alpha:{end}"), "alpha:2.0"],
    [where("alpha:!"), "alpha:1.0"],
    [where("alpha:+2"), "alpha:1.0"],
    [where("alpha:-"), "alpha:1.0"],
    [where("alpha:1.0"), "alpha:1.0"],
    [["has", "-t", "alp"], "error: can't find session: alp"],
    [["has", "-t", "=bet"], "error: can't find session: bet"],
    [["has", "-t", "alpha:edi"], "error: can't find window: edi"],
    [["has", "-t", "alpha:9"], "error: can't find window: 9"],
    [["has", "-t", "alpha:0.3"], "error: can't find pane: 3"],
    [["has", "-t", "beta:@0"], "error: can't find window: @0"],
    [["has", "-t", "%9"], "error: can't find pane: %9"],
    [["has", "-t", "~"], "error: no marked target"],
    [["has", "-t", "="], "error: no mouse target"],
    [["neww", "-t", "alpha:0.0"], "error: can't specify pane here"],
  ],
  "names are made safe, and are unique": [
    [["new", "-d", "-P", "-s", "a.b:c"], "a_b_c:"],
    [["new", "-d", "-P", "-s", "a_b_c"], "error: duplicate session: a_b_c"],
    [["new", "-d", "-s", ""], "error: invalid session: "],
    [["new", "-d", "-P"], "1:"],
    [["new", "-d", "-P", "-s", "with space/and é"], "with space/and é:"],
    [["rename", "-t", "with", "a_b_c"], "error: duplicate session: a_b_c"],
    [["rename", "-t", "with", "#{session_id}x"], ""],
    [["renamew", "-t", "a_b_c", "tab\there"], ""],
    [["ls", "-F", "#S #{session_id}"], "$2x $2, 1 $1, a_b_c $0"],
    [["display", "-p", "-t", "a_b_c", "#W #{automatic-rename}"], "tab\\there 0"],
    [["new", "-d", "-x", "0"], "error: width too small"],
    [["new", "-d", "-y", "wide"], "error: height invalid"],
  ],
};

test.each(Object.entries(SCRIPTS))("%s", async (_, steps) => {
  await using tmux = createTmux();
  for (const [words, output] of steps) {
    const { status, stdout, stderr } = await tmux.run(words);
    const said = `${stdout}${status === 0 ? stderr : `error: ${stderr}`}`.replace(/\n$/, "").replaceAll("\n", ", ");
    expect([words, said]).toEqual([words, output]);
  }
});

test("zooming a pane leaves a linked window the current one", async () => {
  await using tmux = createTmux();
  await tmux.ok(..."new -d -s a cat ; splitw cat ; new -d -s b cat ; linkw -s b:0 -t a:3".split(" "));
  await tmux.ok("resize-pane", "-Z", "-t", "%0");
  expect(await tmux.ok("list-windows", "-t", "a", "-F", "#I#F")).toBe("0-Z\n3*");
});

test("a session or a window of the config file starts where the server was started", async () => {
  await using tmux = createTmux();
  const cwd = tmux.home.mkdir("project");
  tmux.home.write(".tmux.conf", "new -d -s early\nneww -d\n");
  await tmux.run(["start"], { cwd });
  expect(await tmux.ok("lsp", "-a", "-F", "#{b:session_path} #{b:pane_start_path}")).toBe(
    "project project\nproject project",
  );
});

test("the targets of later versions of tmux are only names", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat");
  for (const name of ["@", "{active}", "{current}"])
    expect(await tmux.error("lsp", "-t", name)).toBe(`can't find window: ${name}`);
});
