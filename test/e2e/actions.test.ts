import { expect, test } from "bun:test";
import { flagName } from "../../src/actions/core/arg.ts";
import { ACTIONS } from "../../src/actions/registry.ts";
import { expectLayout, expectPaneText, expectTabs, startHeadless, startSession } from "../support/index.ts";

test("every action with a target exits 3 when it is missing, and changes nothing", async () => {
  await using mux = await startHeadless();
  const lines = [
    ["go-to-tab", "9"],
    ["go-to-tab-name", "nowhere"],
    ["stack-panes", "0", "999"],
    ["new-pane", "--tab-id", "999"],
    ["new-pane", "-i", "--pane-id", "999"],
    ["focus-pane-id", "plugin_999"],
  ];
  for (const { name, target, args } of ACTIONS.values()) {
    if (target === "none") continue;
    const id = args[`${target}Id`]!.positional ? ["999"] : [`--${target}-id`, "999"];
    const required = Object.entries(args).filter(([key, each]) => each.required && key !== `${target}Id`);
    const words = required.flatMap(([key, each]) => [
      ...(each.positional ? [] : [`--${flagName(key)}`]),
      each.choices?.[0] ?? "1",
    ]);
    lines.push([name, ...id, ...words]);
  }
  for (const line of lines) {
    const stderr = expect.stringMatching(/has no (pane|tab)/);
    expect({ line, ...(await mux.run(["action", ...line])) }).toEqual({ line, status: 3, stdout: "", stderr });
  }
  await expectTabs(mux, ["Tab #1 *"]);
  await expectLayout(mux, ["0 0,1 120x48 *"]);
});

test("text, bytes, keys and pastes reach a pane exactly, with nobody attached", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--no-focus", "--", "sh", "-c", "stty raw -echo; printf ready:; cat -v");
  await expectPaneText(mux, "1", "ready:");
  await mux.action("write-chars", "--pane-id", "1", "--", "-n a;");
  await mux.action("write", "-p1", "65", "9", "66");
  const badKey = await mux.run(["action", "send-keys", "-p1", "x", "Nonsense"]);
  expect(badKey).toMatchObject({ status: 2, stderr: expect.stringContaining('Invalid key at position 2: "Nonsense"') });
  await mux.action("send-keys", "-p1", "Ctrl p", "Up", "Enter");
  await mux.action("paste", "-p1", "$x\\n");
  await expectPaneText(mux, "1", /^ready:-n a;A\s+B\^P\^\[\[A\^M\$x\\n\n$/);
  await expectLayout(mux, ["0 0,1 60x48 *", "1 60,1 60x48"]);
});

test("dump-screen joins wrapped rows, and can add history, keep colours or write a file", async () => {
  await using mux = await startHeadless({ columns: 20, rows: 8 });
  await mux.action(
    "new-tab",
    "--",
    "sh",
    "-c",
    "seq 20; printf '\\033[31mcedar juniper larch maple\\033[m'; read line",
  );
  await expectPaneText(mux, "1", /^17\n18\n19\n20\ncedar juniper larch maple\n$/);
  expect(await mux.action("dump-screen", "--full")).toStartWith("1\n2\n");
  expect(await mux.action("dump-screen", "--ansi")).toMatch(/31mcedar/);
  expect(await mux.action("dump-screen", "--path", "dump")).toBe("");
  expect(mux.home.read("dump")).toBe(await mux.action("dump-screen"));
  await mux.action("clear");
  expect(await mux.action("dump-screen", "--full")).not.toContain("20");
});

test("what an action did to the tabs is seen by the very next command", async () => {
  await using mux = await startHeadless();
  const steps = [
    ["new-tab --name logs", "1\n"],
    ["go-to-tab-name --create build", "2\n"],
    ["go-to-tab-name --create logs", ""],
    ["new-tab --no-focus", "3\n"],
    ["move-tab right", ""],
    ["current-tab-info", "name: logs\nid: 1\nposition: 2\n"],
    ["rename-tab-by-id 0 first", ""],
    ["rename-tab --tab-id 2 oops", ""],
    ["undo-rename-tab --tab-id 2", ""],
    ["close-pane --pane-id 3", ""],
    ["query-tab-names", "first\nbuild\nlogs\n"],
    ["close-tab-by-id 2", ""],
    ["focus-pane-id 0", ""],
    ["focus-pane-id 0", ""],
    ["list-tabs", "TAB_ID  POSITION  NAME\n0  0  first\n1  1  logs\n"],
    ["current-tab-info", "name: first\nid: 0\nposition: 0\n"],
    ["list-panes", "PANE_ID  TYPE  TITLE\nterminal_0  terminal  Pane #1\nterminal_1  terminal  Pane #1\n"],
  ] as const;
  for (const [line, printed] of steps) expect([line, await mux.action(...line.split(" "))]).toEqual([line, printed]);
});

test("a bar cannot be focused, moved, resized or made fullscreen, and the command says so", async () => {
  await using mux = await startHeadless();
  for (const line of [
    "focus-pane-id",
    "move-pane -p",
    "resize + -p",
    "resize + down -p",
    "toggle-fullscreen -p",
    "break-pane -p",
  ]) {
    const result = await mux.run(["action", ...line.split(" "), "plugin_0"]);
    expect({ line, ...result }).toMatchObject({ line, status: 1, stderr: expect.stringContaining("plugin_0") });
  }
});

test("what opens a pane takes --env, and with --json names the pane, which is listed by then", async () => {
  await using mux = await startHeadless({ env: { EDITOR: "sh" }, files: { show: 'echo "[$A$B]"; read line' } });
  const flags = ["--json", "--env", "A=x=1,", "--env=B=2"];
  for (const line of [
    "run -- sh show",
    "action new-pane -- sh show",
    "edit show",
    "action edit show",
    "action new-tab -- sh show",
  ]) {
    const words = line.split(" ");
    const { stdout } = await mux.run(words.toSpliced(words[0] === "action" ? 2 : 1, 0, ...flags));
    const { id, tab_id, uid } = (await mux.panes()).at(-1)!;
    expect(JSON.parse(stdout)).toEqual({ tab_id, pane_id: `terminal_${id}`, uid });
    await expectPaneText(mux, `${id}`, "[x=1,2]");
  }
  await mux.action("new-tab", "--", "sh", "show");
  await expectPaneText(mux, "6", "[]");
});

test("--unique refuses a name that another tab has, and does nothing", async () => {
  await using mux = await startHeadless();
  const status = async (...words) => (await mux.run(["action", ...words, "--unique"])).status;
  expect(await status("new-tab", "-n", "logs")).toBe(0);
  expect(await status("new-tab", "-n", "logs")).toBe(4);
  expect(await status("new-tab", "--layout-string", 'layout { tab name="new"; tab name="logs"; }')).toBe(4);
  expect(await status("rename-tab-by-id", "0", "logs")).toBe(4);
  expect(await status("rename-tab", "Tab #1")).toBe(4);
  expect(await status("rename-tab", "logs")).toBe(0);
  expect(await status("new-tab")).toBe(2);
  await expectTabs(mux, ["Tab #1", "logs *"]);
});

test("--no-focus leaves the tab, the pane, fullscreen and the floating layer as they are", async () => {
  await using mux = await startSession({ columns: 200, rows: 60, env: { EDITOR: "cat" } });
  await mux.action("new-pane");
  await mux.action("toggle-fullscreen");
  const view = async () => {
    const { tab_id, is_fullscreen_active, are_floating_panes_visible } = (await mux.tabs()).find(
      ({ active }) => active,
    )!;
    return [tab_id, is_fullscreen_active, are_floating_panes_visible, await mux.action("list-clients")];
  };
  const before = await view();
  for (const line of [
    "action new-pane --no-focus",
    "action new-pane --no-focus --stacked",
    "run --no-focus -f -- cat",
    "edit --no-focus -",
    "plugin --no-focus -f -- missing",
    "action launch-plugin --no-focus missing",
    "action launch-or-focus-plugin --no-focus missing",
    "action launch-or-focus-plugin --no-focus other",
    "action new-tab --no-focus",
    "action go-to-tab-name --create --no-focus logs",
    "--layout compact --no-focus",
  ]) {
    const { stderr } = await mux.run(line.split(" "));
    expect([line, stderr, ...(await view())]).toEqual([line, "", ...before]);
  }
  expect(await mux.tabs()).toHaveLength(4);
});

test("a plugin opens by each of its commands, and one that cannot load says why", async () => {
  await using mux = await startHeadless();
  const id = (await mux.run(["plugin", "-f", "--width", "70", "--purpose", "p", "--", "file:gone.wasm"])).stdout.trim();
  await expectPaneText(mux, id, "gone.wasm");
  expect((await mux.panes())[0]).toMatchObject({ is_plugin: true, pane_columns: 70, purpose: "p" });
  const other = await mux.action("new-pane", "--plugin", "nowhere", "--configuration", "a=b");
  expect(await mux.action("launch-or-focus-plugin", "nowhere", "-c", "a=b")).toBe(other);
  expect((await mux.run(["action", "new-pane", "-p", "x", "--blocking"])).status).toBe(2);
});

test("are-floating-panes-visible answers on stdout and by its status", async () => {
  await using mux = await startHeadless();
  const ask = () => mux.run(["action", "are-floating-panes-visible"]);
  expect(await ask()).toEqual({ status: 1, stdout: "false\n", stderr: "" });
  await mux.action("toggle-floating-panes");
  expect(await ask()).toEqual({ status: 0, stdout: "true\n", stderr: "" });
});

test("an action that can have no effect says so", async () => {
  await using mux = await startHeadless();
  for (const line of [
    "toggle-fullscreen",
    "move-pane",
    "move-pane-backwards",
    "resize -",
    "move-tab left",
    "toggle-tab",
    "focus-last-pane",
  ])
    expect({ line, ...(await mux.run(["action", ...line.split(" ")])) }).toMatchObject({ line, status: 1, stdout: "" });
});
