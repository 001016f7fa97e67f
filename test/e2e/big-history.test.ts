import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { eventually, type Home, startSession } from "../support/index.ts";
import type { SessionOptions } from "../support/session.ts";

const COUNT = 120_000;
const LINES = Array.from({ length: COUNT }, (_, at) => `line ${at + 1} of a history that takes many slices`);
const TEXT = `${LINES.join("\n")}\n`;
const PRINT = `seq -f 'line %.0f of a history that takes many slices' ${COUNT}`;

const temporaryFiles = (home: Home) => readdirSync(join(home.path, ".tmp")).filter((name) => name.endsWith(".txt"));

/** A session whose focused pane has printed `TEXT` and nothing else. */
async function withHistory(config = "", options: SessionOptions = {}) {
  const mux = await startSession({ ...options, config: `scroll_buffer_size ${2 * COUNT}\n${config}` });
  const pane = (await mux.action("new-pane", "--in-place", "--", "sh", "-c", `${PRINT}; exec cat`)).trim();
  await mux.waitFor(LINES.at(-1)!);
  const holds = (file: string) =>
    eventually(() => existsSync(join(mux.home.path, file)) && mux.home.read(file).trimEnd() === TEXT.trimEnd());
  return Object.assign(mux, { pane, holds });
}

test("a long history is dumped whole: printed, to a path, in part, and from a key", async () => {
  await using mux = await withHistory(
    'girih { keybinds { normal { bind "Alt d" { DumpScreen path="by-key" full=true; }; }; }; }',
  );
  expect((await mux.action("dump-screen", "--full")) === TEXT).toBe(true);
  expect((await mux.action("dump-screen", "--lines", `${COUNT - 1}`)) === TEXT.slice(LINES[0]!.length + 1)).toBe(true);
  await mux.action("dump-screen", "--full", "--path", "by-command");
  await mux.holds("by-command");
  mux.press("Alt d");
  await mux.holds("by-key");
  await eventually(() => temporaryFiles(mux.home).length === 0);
});

test("the action after a dump in a binding finds the whole file", async () => {
  const binding = 'bind "Alt d" { DumpScreen path="dump" full=true; Run "cp" "dump" "copy"; }';
  await using mux = await withHistory(`girih { keybinds { normal { ${binding}; }; }; }`);
  mux.press("Alt d");
  await mux.holds("copy");
});

test("what is typed while the editor's file is written goes to the editor", async () => {
  await using mux = await withHistory("", {
    files: { vim: 'read -r keys; echo "got $keys"; cat' },
    env: { EDITOR: "sh vim" },
  });
  mux.press("Ctrl s");
  mux.type("e/error\r");
  await mux.waitFor("got /error");
});

test("a dump of a pane that floods and trims its history has no gap and no repeat", async () => {
  await using mux = await startSession({ config: "scroll_buffer_size 100000" });
  const pane = (await mux.action("new-pane", "--", "seq", "1000000000")).trim();
  await mux.waitFor(/\b\d{7,9}\b/);
  const lines = (await mux.action("dump-screen", "--full", "-p", pane)).split("\n").slice(0, -2).map(Number);
  expect(lines.length).toBeGreaterThanOrEqual(100_000);
  expect(lines.findIndex((line, at) => line !== lines[0]! + at)).toBe(-1);
});

test("--since fails when what it asks for has left the history", async () => {
  await using mux = await startSession({ config: "scroll_buffer_size 50" });
  const { mark } = JSON.parse(await mux.action("paste", "--submit", "--json", "seq 500"));
  await mux.waitFor("\n500\n");
  const { status, stdout, stderr } = await mux.run(["action", "dump-screen", "--since", `${mark}`]);
  expect([status, stdout, stderr]).toEqual([5, "", expect.stringContaining("has left the pane's history")]);
  expect(await mux.action("dump-screen", "--since", `${mark}`, "--lines", "3")).toContain("499\n500\n");
});

test("subscribe gives a long history in one delivery, and then what happened meanwhile", async () => {
  await using mux = await withHistory();
  const subscribe = (format: string) =>
    mux.action(
      "new-pane",
      "--floating",
      "--no-focus",
      "--",
      "sh",
      "-c",
      `girih subscribe -p ${mux.pane} -s -f ${format} > ${format}; echo > ${format}-over`,
    );
  for (const format of ["raw", "json"]) {
    await subscribe(format);
    await eventually(() => existsSync(join(mux.home.path, format)) && mux.home.read(format).includes(LINES.at(-1)!));
  }
  await mux.action("close-pane", "-p", mux.pane);
  await eventually(() => existsSync(join(mux.home.path, "json-over")));
  const deliveries = mux.home
    .read("json")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { scrollback, viewport, ...rest } = deliveries[0];
  expect(rest).toEqual({ event: "pane_update", pane_id: mux.pane, is_initial: true });
  expect([...scrollback, ...viewport].join("\n") === TEXT).toBe(true);
  expect(deliveries.at(-1).event).toBe("pane_closed");
  expect(mux.home.read("raw").startsWith(TEXT)).toBe(true);
});

test("a search finds and counts matches all through a long history, with its keys in order", async () => {
  await using mux = await withHistory();
  mux.press("Ctrl s", "s");
  mux.type("line 777\rpp");
  await mux.waitFor("line 777 109/111");
  await mux.waitFor("line 77797 of");
});

test("a long selection reaches the copy command whole, and is too long for the terminal", async () => {
  await using mux = await withHistory('copy_command "sh copier"', { files: { copier: "cat > copied" } });
  mux.press("Ctrl s");
  mux.type("vggVGy");
  await mux.holds("copied");
  await using plain = await withHistory();
  plain.press("Ctrl s");
  plain.type("vggVGy");
  await plain.waitFor("Too much to copy");
});

test("keys wait for a long move in copy mode", async () => {
  await using mux = await withHistory('copy_command "sh copier"', { files: { copier: "cat > copied" } });
  mux.press("Ctrl s");
  mux.type("vgg90001wvey");
  await eventually(() => existsSync(join(mux.home.path, "copied")) && mux.home.read("copied") === "10001");
});

test("the editor gets a long history whole, at the viewed line", async () => {
  const files = { vim: 'cp "$2" seen; echo "at $1"; read -r _' };
  await using mux = await withHistory("", { files, env: { EDITOR: "sh vim" } });
  mux.press("Ctrl s");
  mux.type("v500gg");
  await mux.waitFor("line 500 of");
  await mux.action("edit-scrollback");
  await mux.waitFor("at +500");
  await mux.holds("seen");
});

test("a long history is saved, and comes back whole", async () => {
  await using mux = await withHistory("serialize_pane_viewport true\nscrollback_lines_to_serialize 0");
  await mux.action("save-session");
  await mux.home.run(["kill-session", "test"]);
  expect(temporaryFiles(mux.home)).toEqual([]);
  await mux.home.run(["attach", "--create-background", "test"]);
  await eventually(async () => (await mux.action("dump-screen", "--full")).startsWith(TEXT));
});

test("the editor's file goes when the session ends", async () => {
  await using mux = await startSession({ files: { vim: "echo editor is up; read -r _" }, env: { EDITOR: "sh vim" } });
  await mux.action("edit-scrollback");
  await mux.waitFor("editor is up");
  expect(temporaryFiles(mux.home)).toHaveLength(1);
  await mux.home.run(["kill-session", "test"]);
  await eventually(() => temporaryFiles(mux.home).length === 0);
});

test.each(["clear", "printf '\\033c'"])(
  "--since goes on from what %s has left, even after an upgrade",
  async (clear) => {
    await using mux = await startSession();
    const line = `echo first$?; ${clear}; echo second$?`;
    const { mark } = JSON.parse(await mux.action("paste", "--submit", "--json", line));
    await mux.waitFor("second0");
    await mux.home.run(["upgrade-session", "test"]);
    const wait = ["wait", "-p", "0", "--since", `${mark}`, "--text"];
    expect(await mux.action("dump-screen", "--since", `${mark}`)).toStartWith("second0\n");
    expect((await mux.run([...wait, "second0"])).status).toBe(0);
    expect((await mux.run(["action", "dump-screen", "--since", "99999999"])).stderr).toContain("has not reached");
  },
);
