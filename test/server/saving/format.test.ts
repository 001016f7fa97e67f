import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { loadLayout } from "../../../src/config/layouts/load.ts";
import {
  decodeSession,
  encodeSession,
  type SavedPane,
  type SavedSession,
  type SavedTab,
  savedPanesOf,
} from "../../../src/server/saving/format.ts";
import { changeTab } from "../../../src/session/panes/specs.ts";
import { examineSave, SAVE_FORMAT } from "../../../src/storage/saves.ts";
import { createHome, eventually } from "../../support/index.ts";
import { Session } from "../../support/session.ts";

const FIXTURES = `${import.meta.dir}/fixtures`;
const FORMAT_1 = `${FIXTURES}/format-1.kdl`;

function fixture() {
  const save = examineSave(FORMAT_1);
  if (save.state !== "good") throw new Error(`The fixture is ${save.state}.`);
  return decodeSession(save, () => ({}));
}

test("a save of format 1 is still read", () => {
  const [tab] = fixture().tabs;
  expect(savedPanesOf(tab!)).toMatchObject([
    { program: { kind: "command", argv: ["grep", "-e", "two words"] }, attributes: { purpose: "search" } },
    { program: { kind: "shell" }, attributes: { name: "above" }, cwd: "/usr" },
    { program: { kind: "shell" }, attributes: { name: "below" }, contents: "$ echo kept\nkept\n$" },
  ]);
  expect(tab!.savedState.swaps.tiled.map(({ name }) => name)).toEqual(["beside"]);
});

/** Resurrects a fixture, which has every field filled, in a home that has its folders and files. */
async function resurrect(file: string, ...flags: string[]) {
  const text = readFileSync(`${FIXTURES}/${file}`, "utf8");
  const [, header, body] = /^(.*checksum=)\w+\n([\s\S]*)$/.exec(text)!;
  const home = createHome({ env: { EDITOR: "tail -f" } });
  const moved = body!.replaceAll(/"origin":"([^"]+)"/.exec(text)![1]!, home.path);
  const checksum = Bun.hash.crc32(moved).toString(16).padStart(8, "0");
  home.write(".local/state/girih/sessions/test/session-layout.kdl", `${header}${checksum}\n${moved}`);
  for (const path of ["project/notes.txt", "project/a b/file"]) home.write(path, "");
  expect(await home.run(["attach", "-b", "test", "--size", "100x30", ...flags])).toMatchObject({
    status: 0,
    stderr: "",
  });
  const mux = new Session(home);
  const savedAgain = async () => {
    await mux.action("save-session");
    return decode(home.read(".local/state/girih/sessions/test/session-layout.kdl"), SAVE_FORMAT);
  };
  return Object.assign(mux, { savedAgain, original: decode(`\n${moved}`, Number(/format=(\d+)/.exec(text)![1])) });
}

function decode(text: string, format: number) {
  return decodeSession({ format, body: text.slice(text.indexOf("\n") + 1) }, () => ({}));
}

/** Leaves out the panes' text, and the note of a command whose line is not known, which is shown only once. */
function lasting({ tabs, startup, ...session }: SavedSession) {
  const change = ({ found }: SavedPane): Partial<SavedPane> => ({
    contents: undefined,
    // The layout's own form of a line depends on whether a `cd` at its start has been run.
    ...(found?.text && { program: { kind: "shell" }, cwd: found.cwd }),
    ...(found?.argv && { program: { kind: "shell" }, found: undefined, suspended: undefined }),
  });
  const hidden = ({ savedState }: SavedTab) =>
    savedState.hidden.map(({ under, spec }) => ({ under, spec: { ...spec, ...change(spec) } }));
  return {
    ...session,
    tabs: tabs.map((tab) => ({ ...changeTab(tab, change), savedState: { ...tab.savedState, hidden: hidden(tab) } })),
  };
}

test.each(["format-1-full.kdl", "format-2.kdl"])("every field of %s comes back", async (file) => {
  await using mux = await resurrect(file);
  expect(lasting(await mux.savedAgain())).toEqual(lasting(mux.original));
  expect(await mux.tabs()).toMatchObject([
    { name: "code", is_fullscreen_active: true, is_sync_panes_active: true },
    { name: "ops", active: true },
    { name: "more", active_swap_layout_name: "beside" },
  ]);
  expect(await mux.action("dump-screen", "--ansi", "--pane-id", "0")).toContain("31mred");
});

test("format 2 has what the session was started with", async () => {
  await using mux = await resurrect("format-2.kdl");
  const config = { options: { mouse_mode: false }, env: { FROM: "layout" } };
  expect((await mux.savedAgain()).startup).toMatchObject({ config, maxPanes: 9, dataFolder: `${mux.home.path}/data` });
});

test("of format 1, -f runs only the commands that cannot have been typed in a shell, also when saved again", async () => {
  await using mux = await resurrect("format-1-full.kdl");
  await mux.home.run(["kill-session", "test"]);
  await mux.home.run(["attach", "-b", "-f", "test"]);
  const commands = (await mux.panes()).flatMap(({ terminal_command: command, is_held }) =>
    command ? `${is_held ? "waits" : "runs"}: ${command}` : [],
  );
  expect(commands).toEqual([
    "runs: sleep 601",
    "runs: sleep 602",
    "waits: sleep 603",
    "waits: sh -c cat two words  $HOME",
  ]);
});

test("of format 1, arguments that a program had overwritten are only noted", async () => {
  await using mux = await resurrect("format-1-full.kdl", "-f");
  const text = await mux.action("dump-screen", "--full", "--pane-id", "5");
  expect(text.replaceAll("\n", "")).toContain("Was running: npm run dev");
});

test("a save is also an ordinary layout", () => {
  expect(loadLayout({ name: FORMAT_1, cwd: "/" }).tabs.map(({ name }) => name)).toEqual(["work"]);
});

test("any arguments, directory and text come back as they were", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n// girih-details {}", "$HOME", "\u2028", '"', "\\"),
  );
  const property = fc.property(fc.array(text), text, text, (args, folder, contents) => {
    const session = fixture();
    const wanted = { program: { kind: "command", argv: ["run", ...args] }, cwd: `/a${folder.replaceAll("/", "")}` };
    for (const pane of savedPanesOf(session.tabs[0]!)) Object.assign(pane, wanted, { contents: `${contents}.` });
    const panes = savedPanesOf(
      decodeSession({ format: SAVE_FORMAT, body: encodeSession(session) }, () => ({})).tabs[0]!,
    );
    expect(panes).toMatchObject(Array(3).fill({ ...wanted, contents: `${contents}.` }));
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test("a session too large to be read again is not saved", () => {
  const session = fixture();
  savedPanesOf(session.tabs[0]!)[0]!.program = { kind: "command", argv: ["echo", "x".repeat(2 ** 20)] };
  expect(() => encodeSession(session)).toThrow("more than 1 MiB");
});

test("a save that is cut short anywhere is seen to be damaged", async () => {
  await using home = createHome();
  const whole = readFileSync(FORMAT_1, "utf8");
  const states = Array.from(whole, (_, length) => examineSave(home.write("cut", whole.slice(0, length))).state);
  expect(new Set(states)).toEqual(new Set(["damaged"]));
});

test("a session that Zellij saved starts as a layout, with its text", async () => {
  await using home = createHome();
  await home.run(["--layout", `${FIXTURES}/zellij/session-layout.kdl`, "attach", "-b", "moved"]);
  const show = async (pane: string) => (await home.run(["action", "dump-screen", "--pane-id", pane])).stdout;
  await eventually(async () => expect(await show("0")).toContain("from-zellij"));
  expect(await show("1")).toContain("Waiting to run: sleep 1000");
});
