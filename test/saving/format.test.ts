import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { loadLayout } from "../../src/config/layouts/load.ts";
import { examineSave, SAVE_FORMAT } from "../../src/os/saves.ts";
import { decodeSession, encodeSession, savedPanesOf } from "../../src/server/saving/format.ts";
import { createHome, eventually } from "../support/index.ts";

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
  expect(tab!.standing.swaps.tiled.map(({ name }) => name)).toEqual(["beside"]);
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
