import { expect, test } from "bun:test";
import { expectTabs, startHeadless, startSession } from "../support/index.ts";

const bar = (name, { rows = 1, settings = "" } = {}) =>
  `pane size=${rows} borderless=true { plugin location="${name}" { ${settings} }; }`;
const layoutOf = (...panes) => ["--layout-string", `layout {\n${panes.join("\n")}\n}`];
const REFUSAL = "Only a floating pane can be pinned.";
const rowsWith = (mux, text) => mux.lines().flatMap((line, row) => (line.includes(text) ? [row] : []));

test("the compact bar shows the mode and the tabs, and a click selects one", async () => {
  await using mux = await startSession({ args: layoutOf("pane", bar("compact-bar")) });
  await mux.waitFor(/girih \(test\) NORMAL . Tab #1/);
  mux.press("Ctrl t");
  await mux.waitFor("(test) TAB");
  mux.press("n");
  await mux.waitFor(/NORMAL . Tab #1 .. Tab #2/);
  mux.screen.click({ x: mux.lines()[23].indexOf("Tab #1"), y: 23 });
  await expectTabs(mux, ["Tab #1 *", "Tab #2"]);
});

test("the tooltip comes with a mode, and its key keeps it in every tab", async () => {
  await using mux = await startSession({ args: layoutOf("pane", bar("compact-bar", { settings: 'tooltip "F1";' })) });
  await mux.waitFor(/F1 . Tooltip/);
  mux.press("Ctrl p");
  await mux.waitFor(/<x> +Close/);
  mux.press("Enter");
  await mux.waitForGone(/<x> +Close/);

  mux.press("F1");
  await mux.waitFor(/Ctrl \+ <p> +PANE/);
  await mux.action("new-tab");
  await mux.waitFor(/Ctrl \+ <p> +PANE.*Tab #2/s);
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
  mux.press("F1");
  await mux.waitForGone("PANE");
});

test("the classic status bar has two rows", async () => {
  const args = layoutOf("pane", bar("status-bar", { rows: 2, settings: "classic true;" }));
  await using mux = await startSession({ args, columns: 120 });
  await mux.waitFor(/<p> PANE.*\n Tip: Alt \+ <n> New Pane/);
  mux.press("Ctrl t");
  await mux.waitFor(/<p> PANE.*\n <n> New \/ .* <x> Close/);
});

test.each([
  ["the status bar, if there is one", [bar("status-bar"), "pane", bar("compact-bar"), bar("tab-bar")], 0],
  ["the compact bar", [bar("tab-bar"), "pane", bar("compact-bar")], 23],
  ["the tab bar, if it is alone", [bar("tab-bar"), "pane"], 0],
])("a notice shows once, in %s", async (_, panes, row) => {
  await using mux = await startSession({ args: layoutOf(...panes) });
  mux.press("Ctrl p", "i");
  await mux.waitFor(REFUSAL);
  expect(rowsWith(mux, REFUSAL)).toEqual([row]);
  mux.type("x");
  await mux.waitForGone(REFUSAL);
});

test.each(["status-bar", "compact-bar", "tab-bar"])("%s asks before quitting", async (name) => {
  await using mux = await startSession({ args: layoutOf(bar(name), "pane"), columns: 120 });
  mux.type("echo $((6 * 7)) > answer; cat answer -\r");
  await mux.waitFor("42");
  mux.press("Ctrl q");
  await mux.waitFor(/y . quit . d . detach . Esc . cancel/);
  expect(rowsWith(mux, "detach")).toEqual([0]);
  mux.press("Esc");
  await mux.waitForGone("detach");
});

test("hide_session_name takes the name out of the tab bar", async () => {
  await using mux = await startSession({ config: "ui { pane_frames { hide_session_name true; }; }" });
  expect(mux.lines()[0]).toMatch(/^ girih . Tab #1/);
});

test("a bell in another tab marks it until it is visited", async () => {
  await using mux = await startSession();
  await mux.action("new-tab");
  await mux.action("write-chars", "--pane-id", "0", "printf '\\a'\r");
  await mux.waitFor("Tab #1 [!]");
  await mux.action("go-to-tab", "1");
  await mux.waitForGone("[!]");
});

test("the tab bar says what the mouse can do on a pane with no frame to say it", async () => {
  await using mux = await startSession({ columns: 140, config: "pane_frames false" });
  await mux.action("new-pane");
  await mux.waitFor("VERTICAL");
  mux.screen.hover({ x: 10, y: 10 });
  await mux.waitFor((screen) => /click/i.test(screen.lines()[0]));
});

test("a bar can be read in a session that nobody has looked at", async () => {
  await using mux = await startHeadless();
  expect(await mux.action("dump-screen", "--pane-id", "plugin_0")).toMatch(/girih \(test\) . Tab #1/);
  await mux.action("new-tab", "--name", "logs");
  expect(await mux.action("dump-screen", "--pane-id", "plugin_0")).toContain("logs");
  expect(await mux.action("dump-screen", "--pane-id", "plugin_1")).toContain("PANE");
});
