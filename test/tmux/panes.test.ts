// The commands on panes and layouts. The places in STORIES are those that tmux 3.6a gives.

import { expect, test } from "bun:test";
import { crash, eventually, startSession } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

const PLACES = "#S:#I#F#{P: #D#{?pane_active,*,} #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}}";

const STORIES: Record<string, [command: string, places: string][]> = {
  "splits take a size, a percentage, a side or the whole window": [
    ["splitw -h -l 30% cat", "a:0* %0 55x24+0+0 %1* 24x24+56+0"],
    ["splitw -b cat", "a:0* %0 55x24+0+0 %1 24x11+56+13 %2* 24x12+56+0"],
    ["splitw -f -l 5 cat", "a:0* %0 55x18+0+0 %1 24x8+56+10 %2 24x9+56+0 %3* 80x5+0+19"],
    ["splitw -hbf -p 25 -d cat", "a:0* %0 40x18+21+0 %1 18x8+62+10 %2 18x9+62+0 %3* 59x5+21+19 %4 20x24+0+0"],
  ],
  "a closed pane's room goes to the one before it": [
    ["splitw -h cat ; splitw -h cat ; splitw cat", "a:0* %0 40x24+0+0 %1 19x24+41+0 %2 19x12+61+0 %3* 19x11+61+13"],
    ["killp -t %1", "a:0* %0 60x24+0+0 %2 19x12+61+0 %3* 19x11+61+13"],
    ["killp -t %3", "a:0* %0 60x24+0+0 %2* 19x24+61+0"],
    ["killp -a -t %0", "a:0* %0* 80x24+0+0"],
  ],
  "a border pushes the panes in its way down to one cell": [
    ["splitw -h cat ; splitw -h cat", "a:0* %0 40x24+0+0 %1 19x24+41+0 %2* 19x24+61+0"],
    ["resizep -t %0 -R 70", "a:0* %0 76x24+0+0 %1 1x24+77+0 %2* 1x24+79+0"],
    ["resizep -t %2 -x 50%", "a:0* %0 37x24+0+0 %1 1x24+38+0 %2* 40x24+40+0"],
    ["resizep -t %1 -L 99", "a:0* %0 1x24+0+0 %1 1x24+2+0 %2* 76x24+4+0"],
    ["selectl -E", "a:0* %0 26x24+0+0 %1 26x24+27+0 %2* 26x24+54+0"],
  ],
  "a window shares out a change of size, and keeps the room that its panes need": [
    ["splitw -h cat ; splitw -h cat ; splitw cat", "a:0* %0 40x24+0+0 %1 19x24+41+0 %2 19x12+61+0 %3* 19x11+61+13"],
    ["resizew -x 100 -y 31", "a:0* %0 47x31+0+0 %1 26x31+48+0 %2 25x16+75+0 %3* 25x14+75+17"],
    ["resizew -x 2 -y 2", "a:0* %0 1x3+0+0 %1 1x3+2+0 %2 1x1+4+0 %3* 1x1+4+2"],
    ["resizew -A", "a:0* %0 26x24+0+0 %1 26x24+27+0 %2 26x12+54+0 %3* 26x11+54+13"],
  ],
  "the named layouts follow each other, and the last change is undone": [
    [
      "set main-pane-width 50% ; set other-pane-height 5 ; set main-pane-height 9 ; splitw -h cat ; splitw cat ; splitw -h cat",
      "a:0* %0 40x24+0+0 %1 39x12+41+0 %2 19x11+41+13 %3* 19x11+61+13",
    ],
    ["nextl", "a:0* %0 20x24+0+0 %1 19x24+21+0 %2 19x24+41+0 %3* 19x24+61+0"],
    ["nextl", "a:0* %0 80x6+0+0 %1 80x5+0+7 %2 80x5+0+13 %3* 80x5+0+19"],
    ["nextl", "a:0* %0 80x18+0+0 %1 26x5+0+19 %2 26x5+27+19 %3* 26x5+54+19"],
    ["nextl", "a:0* %0 80x18+0+6 %1 26x5+0+0 %2 26x5+27+0 %3* 26x5+54+0"],
    ["nextl", "a:0* %0 39x24+0+0 %1 40x8+40+0 %2 40x7+40+9 %3* 40x7+40+17"],
    ["nextl", "a:0* %0 39x24+41+0 %1 40x8+0+0 %2 40x7+0+9 %3* 40x7+0+17"],
    ["nextl", "a:0* %0 39x11+0+0 %1 40x11+40+0 %2 39x12+0+12 %3* 40x12+40+12"],
    ["selectl -o", "a:0* %0 40x8+0+0 %1 40x7+0+9 %2 40x7+0+17 %3* 39x24+41+0"],
    ["set tiled-layout-max-columns 1 ; selectl til", "a:0* %0 80x5+0+0 %1 80x5+0+6 %2 80x5+0+12 %3* 80x6+0+18"],
  ],
  "the status of borders takes a row at the window's edge": [
    ["set pane-border-status top ; splitw cat ; splitw -h cat", "a:0* %0 80x11+0+1 %1 40x11+0+13 %2* 39x11+41+13"],
    ["resizep -t %0 -y 3", "a:0* %0 80x3+0+1 %1 40x19+0+5 %2* 39x19+41+5"],
    ["selectl even-v", "a:0* %0 80x7+0+1 %1 80x7+0+9 %2* 80x7+0+17"],
    ["set pane-border-status bottom", "a:0* %0 80x8+0+0 %1 80x7+0+9 %2* 80x6+0+17"],
    ["resizep -Z", "a:0*Z %0 80x8+0+0 %1 80x7+0+9 %2* 80x23+0+0"],
  ],
  "selecting goes round the window, to the pane that was active last": [
    ["splitw -h cat ; splitw cat", "a:0* %0 40x24+0+0 %1 39x12+41+0 %2* 39x11+41+13"],
    ["selectp -R", "a:0* %0* 40x24+0+0 %1 39x12+41+0 %2 39x11+41+13"],
    ["selectp -L", "a:0* %0 40x24+0+0 %1 39x12+41+0 %2* 39x11+41+13"],
    ["selectp -U", "a:0* %0 40x24+0+0 %1* 39x12+41+0 %2 39x11+41+13"],
    ["lastp", "a:0* %0 40x24+0+0 %1 39x12+41+0 %2* 39x11+41+13"],
    ["resizep -Z ; selectp -Z -t %0", "a:0*Z %0* 80x24+0+0 %1 39x12+41+0 %2 39x11+41+13"],
    ["selectp -t %1", "a:0* %0 40x24+0+0 %1* 39x12+41+0 %2 39x11+41+13"],
  ],
  "a pane that opens behind a zoomed one has the window's size until that ends": [
    ["splitw -dZ cat", "a:0*Z %0* 80x24+0+0 %1 80x24+0+0"],
    ["resizep -Z", "a:0* %0* 80x12+0+0 %1 80x11+0+13"],
  ],
  "panes are swapped and rotated": [
    ["splitw -h cat ; splitw cat", "a:0* %0 40x24+0+0 %1 39x12+41+0 %2* 39x11+41+13"],
    ["swapp -U", "a:0* %0 40x24+0+0 %1 39x11+41+13 %2* 39x12+41+0"],
    ["swapp -dD", "a:0* %0 40x24+0+0 %1* 39x12+41+0 %2 39x11+41+13"],
    ["rotatew", "a:0* %0 39x11+41+13 %1 40x24+0+0 %2* 39x12+41+0"],
    ["rotatew -D", "a:0* %0 40x24+0+0 %1* 39x12+41+0 %2 39x11+41+13"],
    ["selectp -m -t %0 ; swapp", "a:0*M %0 39x12+41+0 %1* 40x24+0+0 %2 39x11+41+13"],
  ],
  "panes move between windows and sessions": [
    ["splitw -h cat ; splitw cat", "a:0* %0 40x24+0+0 %1 39x12+41+0 %2* 39x11+41+13"],
    ["breakp", "a:0- %0 40x24+0+0 %1* 39x24+41+0 | a:1* %2* 80x24+0+0"],
    ["joinp -b -s %0", "a:0- %1* 80x24+0+0 | a:1* %0* 80x12+0+0 %2 80x11+0+13"],
    ["new -ds b cat ; swapp -s %3 -t %1", "a:0- %3* 80x24+0+0 | a:1* %0* 80x12+0+0 %2 80x11+0+13 | b:0* %1* 80x24+0+0"],
    ["joinp -dh -s %2 -t %1", "a:0- %3* 80x24+0+0 | a:1* %0* 80x24+0+0 | b:0* %1* 40x24+0+0 %2 39x24+41+0"],
    ["breakp -d -s %2 -t a:5", "a:0- %3* 80x24+0+0 | a:1* %0* 80x24+0+0 | a:5 %2* 80x24+0+0 | b:0* %1* 80x24+0+0"],
    ["movep -s %1 -t %0", "a:0- %3* 80x24+0+0 | a:1* %0 80x12+0+0 %1* 80x11+0+13 | a:5 %2* 80x24+0+0"],
  ],
};

const run = (tmux: Tmux, line: string) => tmux.ok(...line.split(" "));
const places = async (tmux: Tmux) => (await tmux.ok("lsw", "-aF", PLACES)).replaceAll("\n", " | ");
const comesTo = (read: () => Promise<string>, wanted: string) =>
  eventually(async () => expect(await read()).toBe(wanted) ?? true);

test.each(Object.entries(STORIES))("%s", async (_, steps) => {
  await using tmux = createTmux();
  await run(tmux, "new -ds a cat");
  for (const [command, wanted] of steps) {
    await run(tmux, command);
    expect([command, await places(tmux)]).toEqual([command, wanted]);
  }
});

test("a bad size or layout is refused, and uses up no id", async () => {
  await using tmux = createTmux();
  await run(tmux, "new -d -x 2 -y 9 cat");
  const errors = {
    "splitw -h": "no space for new pane",
    "splitw -l 101%": "size too large",
    "resizep -x x": "width invalid",
    "resizep -U 0": "adjustment too small",
    "resizew -y 0": "height too small",
    "selectl main": "invalid layout: main",
    "joinp -s %0": "source and target panes must be different",
    "breakp -t :0": "same index: 0",
    lastp: "no last pane",
  };
  for (const [command, error] of Object.entries(errors)) expect(await tmux.error(...command.split(" "))).toBe(error);
  expect(await run(tmux, "splitw -PF #D cat")).toBe("%1");
});

test("a program starts at its final size, and an exit closes the gap as tmux does", async () => {
  await using tmux = createTmux();
  await run(tmux, "new -ds a cat ; splitw -h cat");
  await tmux.ok("splitw", "-hb", "-l", "9", "stty size; read line");
  await comesTo(async () => (await run(tmux, "capturep -p")).trim(), "24 9");
  await run(tmux, "resizep -Z -t %1 ; send -t %2 Enter");
  await comesTo(() => places(tmux), "a:0* %0 50x24+0+0 %1* 29x24+51+0");
});

test("a tiling that girih changes becomes the layout, and a stack stays one", async () => {
  await using tmux = createTmux();
  const action = async (...words: string[]) =>
    expect(await tmux.home.run(["-s", "a", "action", ...words])).toMatchObject({ status: 0 });
  const layout = async () => (await run(tmux, "display -p #{window_layout}")).slice(5);
  await run(tmux, "new -ds a cat");
  await action("new-pane", "--direction", "right");
  expect(await layout()).toBe("80x24,0,0{39x24,0,0,0,40x24,40,0,1}");
  await action("new-pane", "--stacked");
  await run(tmux, "resizep -t %0 -x 20");
  expect(await layout()).toBe("80x24,0,0{20x24,0,0,0,59x24,21,0,2}");
  await run(tmux, "joinp -s %2 -t %0");
  expect(await layout()).toBe("80x24,0,0{20x24,0,0[20x12,0,0,0,20x11,0,13,2],59x24,21,0,1}");
  await action("new-pane", "--stacked");
  await run(tmux, "selectl even-horizontal");
  expect(await layout()).toBe("80x24,0,0{20x24,0,0,0,19x24,21,0,2,19x24,41,0,1,19x24,61,0,3}");
});

test("panes that are swapped and joined across sessions keep their programs and viewers, through a crash", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-ds", "a", "sed s/^/first:/", ";", "new", "-ds", "b", "sed s/^/second:/");
  const screen = tmux.open(["attach", "-t", "a"], { columns: 60, rows: 21 });
  await screen.waitFor("[a]");
  await run(tmux, "swapp -s %0 -t %1");
  screen.type("one\r");
  await screen.waitFor("second:one");
  await run(tmux, "joinp -h -s %0 -t %1");
  process.kill(Number(await run(tmux, "display -p #{pid}")), "SIGKILL");
  await eventually(async () => (await tmux.run(["send", "two", "Enter"])).status === 0);
  await screen.waitFor("first:two");
  await comesTo(() => places(tmux), "a:0* %0* 29x20+31+0 %1 30x20+0+0");
});

test("a window follows its clients as window-size says", async () => {
  await using tmux = createTmux();
  const size = () => run(tmux, "display -pt a #{window_width}x#{window_height}");
  await run(tmux, "new -ds a cat ; splitw -h cat");
  const wide = tmux.open(["attach"], { columns: 100, rows: 20 });
  await comesTo(size, "100x19");
  tmux.open(["attach"], { columns: 60, rows: 30 });
  await comesTo(size, "60x29");
  wide.type("x");
  await comesTo(size, "100x19");
  await run(tmux, "set window-size largest");
  expect(await size()).toBe("100x29");
  await run(tmux, "set window-size smallest ; set status 2");
  expect(await size()).toBe("60x18");
  await run(tmux, "resizew -x 70");
  wide.resize(50, 10);
  await comesTo(() => run(tmux, "lsc -F #{client_width}"), "50\n60");
  expect(await size()).toBe("70x18");
});

test("a border is dragged with the mouse", async () => {
  await using tmux = createTmux();
  await run(tmux, "new -ds a cat ; splitw -h cat ; set mouse on");
  const screen = tmux.open(["attach"], { columns: 80, rows: 25 });
  await screen.waitFor("│");
  screen.drag({ x: 40, y: 5 }, { x: 25, y: 5 });
  await comesTo(() => places(tmux), "a:0* %0 25x24+0+0 %1* 54x24+26+0");
});

test("an empty pane shows the caller's input, and trimming brings history back", async () => {
  await using tmux = createTmux();
  await run(tmux, "new -d -y 7 cat");
  expect(await tmux.run(["splitw", "-I"], { stdin: "1\n2\n3\n4\n5\x1b[H" })).toMatchObject({ status: 0 });
  expect(await run(tmux, "capturep -p")).toBe("3\n4\n5");
  await run(tmux, "resizep -T");
  expect(await run(tmux, "capturep -p ; display -p #{history_size},#{cursor_y}")).toBe("1\n2\n3\n0,2");
});

test("a pane is given a title, a mark and no input", async () => {
  await using tmux = createTmux();
  await run(tmux, "new -d cat ; selectp -T #D-x ; selectp -m ; selectp -d");
  expect(await run(tmux, "display -p #T,#{pane_marked},#{pane_input_off}")).toBe("%0-x,1,1");
  await run(tmux, "send lost ; selectp -e ; send kept");
  await comesTo(async () => (await run(tmux, "capturep -p")).trim(), "kept");
});

test("in an ordinary session the panes are laid out between the bars, also after a crash", async () => {
  await using mux = await startSession({ config: "tmux_shim true", columns: 100, rows: 30 });
  const report = "tmux display -pt %0 '#{pane_height} #{pane_width} in #{window_height}' > said";
  mux.screen.type("tmux splitw -dh cat; tmux splitw -dt %1 cat; tmux selectl main-vertical; tmux resizep -x 40\r");
  mux.screen.type(`${report}; echo "$(cat said) is $(stty size)"\r`);
  await mux.screen.waitFor(/(\d+) 40 in 28 is \1 40/);
  await crash(mux);
  mux.screen.type(`clear; tmux killp -t %1; tmux resizep -R 3; echo "now $(stty size)"\r`);
  await mux.screen.waitFor(/now \d+ 43/);
  await mux.screen.waitFor("Tab #1");
});

test("in an ordinary session panes are broken out, joined, swapped and zoomed, and each tab keeps its bars", async () => {
  await using mux = await startSession({ config: "tmux_shim true", columns: 100, rows: 30 });
  const steps = [
    "splitw -h cat",
    "splitw cat",
    "breakp",
    "swapp -s %1 -t %2",
    "joinp -b -s %1 -t %0",
    "rotatew",
    "resizew -x 60 -y 20",
    "resizep -Z -t %0",
  ];
  const report = "tmux lsw -F 'has #I#F #{window_width}x#{window_height} #{window_panes} #D'";
  mux.screen.type(`${steps.map((step) => `tmux ${step}`).join(" && ")} && clear && ${report}\r`);
  await mux.screen.waitFor("has 0- 100x28 1 %2");
  await mux.screen.waitFor("has 1*Z 60x20 2 %0");
  await mux.screen.waitFor("Tab #2");
});

test("a zoomed pane is split by a percentage of its zoomed size, and a bad size leaves it zoomed", async () => {
  await using tmux = createTmux();
  await tmux.ok(..."new -d cat ; splitw -h cat ; resizep -Z".split(" "));
  expect(await tmux.error("splitw", "-l", "x")).toBe("size invalid");
  await tmux.ok("splitw", "-h", "-l", "25%", "cat");
  expect(await tmux.ok("list-panes", "-F", "#{pane_width}")).toBe("40\n18\n20");
});
