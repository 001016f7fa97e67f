import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { eventually, expectLayout, expectPaneText, expectTabs, startHeadless, startSession } from "../support/index.ts";

const BAR = 'pane size=1 borderless=true { plugin location="tab-bar"; }';
const withLayout = (layout: string) => ["--layout-string", layout];

test("a layout with no bars has none, and its panes are numbered in order", async () => {
  const layout = 'layout split_direction="vertical" { pane; pane focus=true; pane name="third"; }';
  await using mux = await startSession({ columns: 36, rows: 3, args: withLayout(layout) });
  mux.type("hi");
  await mux.expectScreen([
    "   Pane #1 │   Pane #2 │    third",
    "$          │$ hi       │$",
    "           │           │",
  ]);
});

test("new-tab opens a layout by name, path or text, with all its tabs, and prints the first id", async () => {
  const files = {
    "mine/two.kdl": 'layout { tab name="a"; tab name="b" focus=true; }',
    "one.kdl": 'layout { tab name="path"; }',
  };
  await using mux = await startHeadless({ files });
  expect(await mux.action("new-tab", "--layout", "two", "--layout-dir", "mine")).toBe("1\n");
  await mux.action("new-tab", "--layout", "./one.kdl", "--no-focus");
  await mux.action("new-tab", "--layout-string", "layout", "--name", "text", "--no-focus");
  await expectTabs(mux, ["Tab #1", "a", "b *", "path", "text"]);
});

test("a layout that is bad or missing is refused with status 2, and nothing opens or closes", async () => {
  await using mux = await startHeadless();
  for (const words of [
    ["new-tab", "--layout", "absent"],
    ["new-tab", "--layout-string", "layout { pain; }"],
    ["new-tab", "--layout-string", "layout", "--cwd", "absent"],
    ["override-layout", "--layout-string", "layout {"],
    ["override-layout"],
  ]) {
    expect((await mux.run(["action", ...words])).status).toBe(2);
  }
  await expectLayout(mux, ["0 0,1 120x48 *"]);
});

test("a plugin that cannot be loaded says why, and the rest of the tab starts", async () => {
  await using mux = await startSession();
  await mux.action("new-tab", "--initial-plugin", "zellij:absent");
  await mux.waitFor(/plugin.*absent/);
  await mux.waitFor("LOCK");
});

test("default_cwd is where the session and its new shells start", async () => {
  await using mux = await startHeadless({ config: 'default_cwd "project"', files: { "project/file": "" } });
  await mux.action("write-chars", "cd /; echo moved-$?\n");
  await expectPaneText(mux, "0", "moved-0");
  await mux.action("new-pane");
  await mux.action("new-tab");
  const project = `${mux.home.path}/project`;
  expect((await mux.panes()).map((pane) => pane.pane_cwd)).toEqual(["/", project, project]);
});

test("a pane shows its contents file above the prompt", async () => {
  const files = { "saved.kdl": 'layout { pane contents_file="text"; }', text: "one\ntwo\n" };
  await using mux = await startSession({ columns: 20, rows: 4, files, args: ["--layout", "./saved.kdl"] });
  await mux.expectScreen(["one", "two", "$"]);
});

test("a layout of only bars starts, and a key opens a pane in it", async () => {
  await using mux = await startSession({ args: withLayout(`layout { ${BAR}; }`), ready: "Tab #1" });
  mux.press("Alt n");
  await mux.waitForPrompt();
  await expectLayout(mux, ["0 0,1 80x23 *"]);
});

test("fixed sizes larger than the screen are shrunk, and return when there is room", async () => {
  await using mux = await startSession({ args: withLayout("layout { pane size=30; pane size=20; pane; }") });
  mux.resize(80, 60);
  await expectLayout(mux, ["0 0,0 80x30 *", "1 0,30 80x20", "2 0,50 80x10"]);
});

test("a stack and a floating pane live through a window of two cells, and get their places back", async () => {
  const layout = `layout { ${BAR}; pane stacked=true { pane; pane; }; floating_panes { pane x=5 y=5 width="50%"; }; }`;
  const places = ["0 0,1 80x1", "1 0,3 80x21 *", "2 5,5 40x11 *"];
  await using mux = await startSession({
    columns: 2,
    rows: 1,
    args: withLayout(layout),
    ready: ({ modes }) => modes.alternateScreen,
  });
  mux.resize(80, 24);
  await expectLayout(mux, places);
  await mux.action("change-floating-pane-coordinates", "-p", "2", "-x", "5");
  mux.resize(2, 1);
  await eventually(async () => expect((await mux.tabs())[0].display_area_columns).toBe(2));
  mux.resize(80, 24);
  await expectLayout(mux, places);
});

test("when a directory has gone, shells start nearby and a command refuses to run elsewhere", async () => {
  const layout = 'layout cwd="gone" { pane; }';
  await using mux = await startSession({ files: { "gone/file": "" }, args: withLayout(layout) });
  rmSync(`${mux.home.path}/gone`, { recursive: true });
  const screen = await mux.attach();
  await screen.waitForPrompt();
  await mux.action("new-pane");
  await mux.action("new-tab");
  expect((await mux.panes()).slice(1).map((pane) => pane.pane_cwd)).toEqual([mux.home.path, mux.home.path]);
  expect(await mux.action("dump-layout")).not.toContain("deleted");
  await mux.action("new-tab", "--layout-string", 'layout { pane cwd="gone" command="pwd"; }');
  await screen.waitFor(/EXIT CODE: 127[\s\S]*no such directory/);
});

test("a dump has each shell's directory and its foreground command with exact arguments", async () => {
  await using mux = await startSession({ files: { "a b/file": "" } });
  mux.press("Alt n");
  await mux.waitFor("Pane #2");
  await mux.waitForPrompt();
  mux.type(`cd 'a b' && grep -e 'x "y"' -e ''\r`);
  await eventually(async () => {
    const dump = (await mux.action("dump-layout")).replace(/^ +/gm, "");
    expect(dump).toContain(`cwd "${mux.home.path}"\n`);
    expect(dump).toContain(
      'pane size="50%"\npane command="grep" cwd="a b" focus=true size="50%" {\nargs "-e" "x \\"y\\"" "-e" ""\nstart_suspended true\n}',
    );
  });
});

test("override-layout rearranges a running shell and changes the bars", async () => {
  await using mux = await startSession({ columns: 40, rows: 4 });
  mux.type("kept");
  await mux.waitFor("kept");
  await mux.action(
    "override-layout",
    "--layout-string",
    'layout split_direction="vertical" { pane; pane name="new"; }',
  );
  mux.type(" on");
  await mux.waitFor(/^ +Pane #1 +│ +new\n\$ kept on +│\$\n/);
  await mux.waitForGone("LOCK");
});
