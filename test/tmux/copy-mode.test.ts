import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

const TEXT =
  'printf "line %s foo(bar) x.y\\n" 1 2 3 4 5 6 7 8 9; printf "\\n  indented (a {b}\\n  c) end\\n\\nFoo foo 中文\\nlast one\\n$ "; cat';

async function waitForText(tmux: Tmux, text: string): Promise<void> {
  await eventually(async () => (await tmux.ok("capture-pane", "-p")).includes(text));
}

async function start(program: string = TEXT, last: string = "$"): Promise<Tmux> {
  const tmux = createTmux();
  await tmux.ok("new", "-d", "-x30", "-y8", program);
  await waitForText(tmux, last);
  return tmux;
}

/** Runs commands of copy mode, and then expands a format. */
function after(tmux: Tmux, commands: string, format: string): Promise<string> {
  const sends = commands.split(", ").flatMap((command) => ["send", "-X", ...command.split(" "), ";"]);
  return tmux.ok(...sends, "display", "-p", format);
}

test("moves, selects and copies as tmux does, with no client", async () => {
  await using tmux = await start();
  const cases = [
    ["emacs", "page-up", "0,7 6 -"],
    ["vi", "history-top, halfpage-down, end-of-line", "19,0 4 -"],
    ["emacs", "previous-paragraph, previous-word, previous-word", "3,3 0 -"],
    ["vi", "history-top, next-word, begin-selection, next-word-end, next-word-end, copy-selection", "10,0 8 1 foo("],
    ["emacs", "history-top, next-word, begin-selection, next-word-end, next-word-end, copy-selection", "10,0 8 1 foo"],
    ["vi", "cursor-up, select-line, cursor-up, copy-selection", "0,5 0 Foo foo 中文\\nlast one\\n"],
    ["emacs", "cursor-up, select-line, cursor-up, copy-selection", "0,5 0 Foo foo 中文\\nlast one"],
    [
      "vi",
      "history-top, next-word, begin-selection, rectangle-on, cursor-down, next-word, copy-selection",
      "7,1 8 1 f\\n2 f",
    ],
    ["emacs", "search-backward indented, next-word, next-matching-bracket", "3,3 0 -"],
    ["vi", "search-backward b.r, search-again, select-word, copy-selection", "13,7 8 bar"],
    ["emacs", "search-forward-text x.y, search-again, copy-selection", "19,1 8 x.y"],
    ["vi", "search-backward Foo, jump-forward 文, copy-end-of-line", "10,5 0 文\\n"],
    ["vi", "history-top, jump-to-forward o, jump-again, set-mark, history-bottom, jump-to-mark", "8,0 8 -"],
    [
      "vi",
      "top-line, begin-selection, next-space, stop-selection, cursor-down, other-end, cursor-right, copy-selection",
      "6,0 0 line 9 ",
    ],
    [
      "emacs",
      "history-top, select-line, cursor-down, copy-end-of-line",
      "19,1 8 line 1 foo(bar) x.y\\nline 2 foo(bar) x.y",
    ],
    ["emacs", "goto-line 4, middle-line, scroll-top, copy-line", "0,0 1 line 8 foo(bar) x.y"],
    ["emacs", "search-backward-incremental =f, search-backward-incremental =fo", "4,5 0 -"],
  ];
  for (const [keys, commands, expected] of cases) {
    await tmux.ok("copy-mode", "-q", ";", "setb", "-", ";", "set", "mode-keys", keys, ";", "copy-mode");
    const found = await after(tmux, commands, "#{copy_cursor_x},#{copy_cursor_y} #{scroll_position} #{buffer_sample}");
    expect(`${commands}: ${found}`).toBe(`${commands}: ${expected}`);
  }
});

test("holds its text still until it is refreshed, and wraps it again on a resize", async () => {
  await using tmux = await start(
    "echo first-word second-word; until [ -e go ]; do sleep 0.05; done; seq 50; cat",
    "first",
  );
  await tmux.ok("copy-mode", ";", "send", "-X", "search-backward", "second");
  tmux.home.write("go", "");
  await waitForText(tmux, "50");
  await tmux.ok("resize-window", "-x", "8");
  expect(await after(tmux, "set-mark", "#{copy_cursor_word} #{pane_unseen_changes}")).toBe("second 1");
  const format = "#{copy_cursor_line} #{pane_unseen_changes}";
  expect(await after(tmux, "refresh-from-pane, history-bottom, cursor-up", format)).toBe("50 0");
});

test("reaches the history from the alternate screen, and moves between prompts", async () => {
  const command = (n: number) =>
    String.raw`printf '\033]133;A\007$ \033]133;B\007run${n}\n\033]133;C\007out${n}\n'; seq 9`;
  await using tmux = await start(`${command(1)}; ${command(2)}; printf '\\033[?1049hfull'; cat`, "full");
  await tmux.ok("copy-mode");
  expect(await after(tmux, "previous-prompt, previous-prompt", "#{copy_cursor_line}")).toBe("$ run1");
  expect(await after(tmux, "next-prompt -o, next-prompt -o", "#{copy_cursor_line}")).toBe("out2");
});

test("searches follow wrap-search, and count their matches", async () => {
  await using tmux = await start();
  await tmux.ok("set", "wrap-search", "off", ";", "copy-mode");
  expect(await after(tmux, "search-forward line", "#{search_present} #{scroll_position}")).toBe("0 0");
  const format = "#{search_count} #{search_match} #{pane_search_string}";
  expect(await after(tmux, "search-backward [[:digit:]].f", format)).toBe("9 9 f [[:digit:]].f");
});

test("pipes to a command or to copy-command, and names buffers by a prefix", async () => {
  await using tmux = await start();
  await tmux.ok("set", "-s", "copy-command", "cat > piped", ";", "copy-mode", ";", "send", "-X", "cursor-up");
  await tmux.ok(
    "send",
    "-X",
    "copy-pipe-line",
    "",
    "mine",
    ";",
    "send",
    "-X",
    "copy-pipe-line",
    "-P",
    "cat > '#{pane_id}'",
  );
  await eventually(() => tmux.home.read("piped") === "last one" && tmux.home.read("%0") === "last one");
  expect(await tmux.ok("lsb", "-F", "#{buffer_name}")).toBe("mine0");
  expect(await tmux.error("send", "-X", "no-such")).toBe("unknown copy-mode command: no-such");
});

test("is shared by its viewers, and drawn with its styles", async () => {
  await using tmux = await start();
  await tmux.ok("set", "-g", "mode-keys", "vi", ";", "set", "-g", "mode-style", "bg=red");
  const [one, other] = [0, 1].map(() => tmux.open(["attach"], { columns: 30, rows: 9 }));
  for (const screen of [one, other]) await screen.waitFor("last one");
  one.type("\x02[3k?line 2\r");
  await other.waitFor("[8/8] (1 results)");
  other.type("V");
  await one.waitFor((screen) => screen.cell(0, 1).background === 1);
  one.type("\r");
  await other.waitFor("last one");
  expect(await tmux.ok("showb")).toBe("line 2 foo(bar) x.y");
  await eventually(() => one.output.includes(`]52;c;${btoa("line 2 foo(bar) x.y\n")}`));
});

test("has a scrollbar that can be clicked and dragged", async () => {
  await using tmux = await start("seq 107; cat", "107");
  const screen = tmux.open(["set", "-g", "mouse", "on", ";", "set", "pane-scrollbars", "modal", ";", "attach"], {
    columns: 30,
    rows: 9,
  });
  await screen.waitFor("107");
  screen.type("\x02[");
  await screen.waitFor(() => screen.cell(29, 7).background === 7 && screen.cell(29, 3).background === 0);
  screen.click({ x: 29, y: 2 });
  await screen.waitFor("[6/100]");
  screen.drag({ x: 29, y: 7 }, { x: 29, y: 0 });
  await screen.waitFor("[100/100]");
});

test("ends when its pane is respawned", async () => {
  await using tmux = await start();
  expect(await tmux.ok("copy-mode", ";", "respawnp", "-k", ";", "display", "-p", "#{pane_in_mode}")).toBe("0");
});

test("a binding's output is shown in view mode", async () => {
  await using tmux = await start();
  const screen = tmux.open(["attach"], { columns: 70, rows: 9 });
  await screen.waitFor("last one");
  screen.type("\x02?");
  await screen.waitFor(/^C-b Space +Go on to the next layout +\[79\/79\]/);
  expect(await tmux.ok("display", "-p", "#{pane_mode}")).toBe("view-mode");
  screen.type("q");
  await screen.waitFor("last one");
});

test("with noattr, which mode-style has by default, a selection hides the attributes of its text", async () => {
  await using tmux = await start(String.raw`printf '\033[1mbold\033[m\n'; cat`, "bold");
  const screen = tmux.open(["attach"], { columns: 30, rows: 9 });
  await tmux.ok("copy-mode", ";", "send", "-X", "cursor-up", ";", "send", "-X", "select-line");
  await eventually(() => expect(screen.cell(1, 0)).toMatchObject({ text: "o", background: 3, bold: false }));
  await tmux.ok("set", "-g", "mode-style", "bg=yellow");
  await eventually(() => expect(screen.cell(1, 0)).toMatchObject({ background: 3, bold: true }));
});

test("selection-mode takes a unit's name or its first letter, and nothing else", async () => {
  await using tmux = await start("echo aaa bbb; cat", "bbb");
  for (const [name, copied] of Object.entries({ wine: "a", word: "aaa", W: "aaa", char: "a", line: "aaa bbb" })) {
    await tmux.ok("copy-mode");
    const commands = `history-top, begin-selection, selection-mode ${name}, cursor-right, copy-selection-and-cancel`;
    expect(await after(tmux, commands, "#{buffer_sample}")).toBe(copied);
  }
});

test("appending keeps a buffer's bytes that are not UTF-8", async () => {
  await using tmux = await start("echo aaa; cat", "aaa");
  await tmux.ok("run", String.raw`printf '\377' | tmux load-buffer -`, ";", "copy-mode");
  await after(tmux, "history-top, select-word, append-selection", "");
  expect(await tmux.ok("list-buffers", "-F", "#{buffer_size} #{buffer_sample}")).toBe(String.raw`4 \377aaa`);
});
