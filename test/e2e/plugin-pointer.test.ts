import { expect, test } from "bun:test";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";

/** It lists the events that it gets, and runs the commands that are piped to it. */
const PLUGIN = `
import * as api from "girih/plugin";
const seen = [];
export function load() {
  api.requestPluginPermissions(["ReadApplicationState", "ChangeApplicationState"]);
  api.subscribe(["Mouse", "HighlightClicked", "CopyToClipboard", "SystemClipboardFailure"]);
}
export function update({ type, data }) {
  if (type === "Mouse" && data.action !== "hover") seen.push(data.action + " " + data.x + "," + data.y);
  else if (type === "HighlightClicked") seen.push("clicked " + data.matched + " " + data.context.who);
  else if (type !== "Mouse") seen.push(type + " " + data);
  return true;
}
export function pipe({ name, payload }) {
  try {
    if (payload) api[name](JSON.parse(payload));
  } catch (error) {
    seen.push(error.message);
  }
  return true;
}
export const render = () => ["cedar juniper", ...seen].join("\\n");
`;
const LAYOUT =
  'layout { pane split_direction="vertical" { pane; pane focus=true { plugin location="file:~/p.js"; }; }; }';

async function startWithPlugin(config = "") {
  const mux = await startSession({
    columns: 120,
    rows: 20,
    config,
    files: { "p.js": PLUGIN, "layout.kdl": LAYOUT },
    args: ["--new-session-with-layout", "layout.kdl"],
    // Looking like a client that came by ssh keeps the tests away from the real clipboard.
    env: { SSH_TTY: "/dev/null" },
    ready: "Allow",
  });
  mux.press("y");
  await mux.waitFor("cedar juniper");
  return mux;
}

const command = (mux: AttachedSession, name: string, payload: unknown) =>
  mux.action("pipe", "--name", name, "--", JSON.stringify(payload));
const highlight = (mux: AttachedSession, ...highlights: object[]) =>
  command(mux, "setPaneRegexHighlights", { paneId: "terminal_0", highlights });
const colored = (foreground: number) => ({ indexed: { foreground } });

async function print(mux: AttachedSession, text: string) {
  mux.home.write("text", `${text}\n`);
  await mux.action("write-chars", "--pane-id", "0", "clear; cat text\r");
  await mux.waitFor(text.slice(-4));
}

/** The text that has a colour. */
function expectColored({ screen }: AttachedSession, color: number, wanted: string) {
  return eventually(() => {
    const cells = screen.lines().flatMap((_, y) => Array.from({ length: screen.columns }, (_, x) => screen.cell(x, y)));
    expect(cells.flatMap((cell) => (cell.foreground === color ? cell.text : [])).join("")).toBe(wanted);
  });
}

test("a plugin gets clicks, drags that leave its pane, releases, and the wheel both ways", async () => {
  await using mux = await startWithPlugin();
  const { x, y } = mux.screen.find("cedar");
  mux.screen.drag({ x: x + 2, y: y + 1 }, { x: 3, y: y + 4 });
  mux.screen.click({ x: x + 5, y }, { button: "right" });
  mux.type([64, 65, 66, 67].map((code) => `\x1b[<${code};${x + 1};${y + 1}M`).join(""));
  await mux.waitFor("wheel-right");
  expect(mux.text().match(/[a-z-]+ \d+,\d+/g)).toEqual([
    "click 2,1",
    "drag 0,4",
    "release 0,4",
    "right-click 5,0",
    ...["up", "down", "left", "right"].map((way) => `wheel-${way} 0,0`),
  ]);
});

test("a plugin that asks for it has its text selected and copied, and hears of the copy", async () => {
  await using mux = await startWithPlugin();
  await command(mux, "setSelfMouseSelectionSupport", true);
  const { x, y } = mux.screen.find("juniper");
  mux.screen.drag({ x, y }, { x: x + 3, y });
  await mux.waitFor("CopyToClipboard system");
  expect(mux.screen.output).toContain(`\x1b]52;c;${btoa("juni")}`);
  expect(mux.text()).not.toContain("click");
  const isSelected = () => mux.screen.cell(x, y).background !== "default";
  expect(isSelected()).toBe(true);
  mux.screen.click({ x, y: y + 5 });
  await eventually(() => !isSelected());
});

test("a plugin hears of a copy that fails", async () => {
  await using mux = await startWithPlugin('copy_command "false"');
  await command(mux, "setSelfMouseSelectionSupport", true);
  mux.screen.drag(mux.screen.find("cedar"), mux.screen.find("juniper"));
  await mux.waitFor("SystemClipboardFailure");
});

test("a plugin's cursor shows only while its pane has the focus", async () => {
  await using mux = await startWithPlugin();
  const { x, y } = mux.screen.find("cedar");
  expect(mux.screen.cursor.visible).toBe(false);
  await command(mux, "showCursor", { x: 3, y: 2 });
  await eventually(() => expect(mux.screen.cursor).toEqual({ x: x + 3, y: y + 2, visible: true }));
  await mux.action("move-focus", "left");
  await eventually(() => expect(mux.screen.cursor.x).toBeLessThan(x));
});

test("a pane that a plugin highlights has a frame that stands out", async () => {
  await using mux = await startWithPlugin();
  const title = mux.screen.find("Pane #1");
  await command(mux, "highlightAndUnhighlightPanes", { add: ["terminal_0"] });
  await eventually(() => expect(mux.screen.cell(title.x, title.y).foreground).toBe(166));
});

test("highlights follow output across wrapped rows, mark the first group, and can be replaced and cleared", async () => {
  await using mux = await startWithPlugin();
  await highlight(mux, { pattern: "id=(?P<id>[0-9a-f]+)", style: colored(101) });
  await print(mux, `${"中".repeat(26)} id=0123456789 id=ff end.`);
  await expectColored(mux, 101, "0123456789ff");
  await highlight(mux, { pattern: "id=(?P<id>[0-9a-f]+)", style: colored(102) });
  await expectColored(mux, 102, "0123456789ff");
  await command(mux, "clearPaneHighlights", { paneId: "terminal_0" });
  await expectColored(mux, 102, "");
});

test("the higher layer is seen and clicked, and highlights go with their plugin", async () => {
  await using mux = await startWithPlugin();
  await print(mux, "larch maple");
  await highlight(
    mux,
    { pattern: "larch maple", style: colored(101), bold: true, context: { who: "low" } },
    { pattern: "ch ma", style: colored(102), layer: "tool", context: { who: "high" } },
  );
  await expectColored(mux, 101, "larple");
  await expectColored(mux, 102, "ch ma");
  const overlap = mux.screen.find("ch ma");
  expect(mux.screen.cell(overlap.x, overlap.y).bold).toBe(false);
  mux.screen.click(overlap, { alt: true });
  mux.screen.click(mux.screen.find("larch"), { alt: true });
  await mux.waitFor(/clicked ch ma high[\s\S]*clicked larch maple low/);
  await mux.action("close-pane");
  await expectColored(mux, 101, "");
});

test("a hover highlight shows under the pointer alone, with its tooltip, also if it comes after the pointer", async () => {
  await using mux = await startWithPlugin();
  await print(mux, "bug-1 bug-22");
  mux.screen.hover(mux.screen.find("22"));
  await highlight(mux, { pattern: "bug-\\d+", style: colored(101), onHover: true, tooltip: "Look\x1b[2J up" });
  await expectColored(mux, 101, "bug-22");
  await mux.waitFor("Alt <Click> - Look[2J up");
  mux.screen.hover(mux.screen.find("bug-1"));
  await expectColored(mux, 101, "bug-1");
});

test("a wrong pattern is named and the others stand, also one that backtracking would never finish", async () => {
  await using mux = await startWithPlugin();
  await print(mux, `${"a".repeat(200)} pine`);
  const patterns = ["(", "(a+)+b", "pine"].map((pattern) => ({ pattern, style: colored(101) }));
  await highlight(mux, ...patterns);
  await expectColored(mux, 101, "pine");
  await mux.waitFor('Cannot highlight "("');
});

test.each([
  ["too many patterns", Array.from({ length: 1025 }, (_, index) => ({ pattern: `p${index}` })), "at most 1024 high"],
  ["a pattern that is too long", [{ pattern: "a".repeat(1025) }], "at most 1024 char"],
  ["a look at the user's files", [{ pattern: "", paths: true }], "Only a built-in"],
])("a plugin is refused %s", async (_, highlights, reason) => {
  await using mux = await startWithPlugin();
  mux.resize(240, 20);
  await highlight(mux, ...highlights);
  await mux.waitFor(reason);
});
