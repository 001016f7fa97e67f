import { expect, test } from "bun:test";
import fc from "fast-check";
import { MainLoop } from "../../../src/os/loop/loop.ts";
import { Arena } from "../../../src/server/recovery/arena.ts";
import { screenKey } from "../../../src/server/recovery/checkpoint.ts";
import { LOG_BYTES } from "../../../src/server/recovery/output-log.ts";
import { PaneMemory } from "../../../src/server/recovery/pane-memory.ts";
import { createJournal } from "../../../src/server/recovery/recovery.ts";
import { ScreenCheckpoints } from "../../../src/server/recovery/screen-checkpoints.ts";
import { recoverScreen } from "../../../src/server/recovery/screen-recovery.ts";
import { DRAWING_ONLY } from "../../../src/vt/inert.ts";
import { Terminal } from "../../../src/vt/terminal.ts";
import { readLines } from "../../../src/vt/text.ts";

const loop = new MainLoop(() => {});
const quiet = { grew() {}, warn() {} };
const size = { columns: 20, rows: 4 };

const contents = (terminal: Terminal) => ({
  lines: readLines(terminal, terminal.firstRow, terminal.screenTop + terminal.rows, { ansi: true }),
  rows: [terminal.firstRow, terminal.screenTop],
  cursor: { ...terminal.cursor },
});
const numbered = (from: number, count: number) => Array.from({ length: count }, (_, at) => `line ${from + at}`);

/** A pane as a server keeps it. `crash` gives what the next server would make of it at that moment. */
function keptPane(historyLimit: number) {
  const [arena, journal] = [new Arena(loop, quiet), createJournal()];
  const screens = new ScreenCheckpoints(loop, arena, journal, (write) => write());
  const memory = screens.memoryFor("uid");
  const terminal = new Terminal({ ...size, historyLimit, callbacks: DRAWING_ONLY, historyStore: memory });
  const kept = { uid: "uid", memory, terminal, heldOutput: () => new Uint8Array() };
  screens.follow(kept);
  screens.commit();
  return {
    terminal,
    memory,
    screens,
    journal,
    print(text: string | Uint8Array) {
      const bytes = Buffer.from(text);
      screens.willPrint(kept, terminal.stamp, bytes, bytes.length);
      terminal.write(bytes);
    },
    crash() {
      const next = new PaneMemory(new Arena(loop, quiet, new Map(arena.descriptors())), "uid");
      const { snapshot, losses } = recoverScreen(journal.get(screenKey("uid")), { memory: next, size, historyLimit });
      const restored = Terminal.restore(snapshot, { historyLimit, callbacks: DRAWING_ONLY, historyStore: next });
      return {
        restored,
        losses,
        lines: readLines(restored, restored.firstRow, restored.screenTop + restored.rows, {}),
      };
    },
  };
}

test("after any output, resizes and clearings, a crash leaves the terminal as it was", () => {
  const text = fc.constantFrom(
    "cedar ",
    "漢字",
    "\r\n",
    "\x1b[31m",
    "\x1b[2J",
    "\x1b[3J",
    "\x1b[?1049h",
    "\x1b[?1049l",
    "\x1b[",
  );
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(fc.array(text, { minLength: 1 }), fc.constantFrom(1, 1, 40)) },
    {
      weight: 2,
      arbitrary: fc.record({ columns: fc.integer({ min: 2, max: 30 }), rows: fc.integer({ min: 1, max: 6 }) }),
    },
    { weight: 1, arbitrary: fc.constant("clear") },
  );
  const property = fc.property(fc.array(step, { size: "medium" }), (steps) => {
    const { terminal, screens, print, crash } = keptPane(5000);
    for (const each of steps) {
      if (each === "clear") terminal.clear();
      else if (Array.isArray(each)) print(each[0].join("").repeat(each[1]));
      else terminal.resize(each.columns, each.rows);
      screens.commit();
    }
    const before = contents(terminal);
    const { restored, losses } = crash();
    expect([contents(restored), losses]).toEqual([before, []]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("output that outruns the log costs the last screenful, and that is owned up to", () => {
  const { print, crash } = keptPane(100_000);
  const lines = numbered(0, LOG_BYTES / 4);
  print(lines.join("\r\n"));

  const after = crash();

  expect(after.losses).toEqual(["some output"]);
  expect(after.lines.filter(Boolean)).toEqual(lines.slice(0, -size.rows));
});

test("a read that may not have reached the log is owned up to", () => {
  const { print, crash, memory } = keptPane(10);
  print("cedar");
  memory.log.setReading(true);
  expect(crash()).toMatchObject({ losses: ["some output"], lines: expect.arrayContaining(["cedar"]) });
});

test("with a damaged snapshot the history comes back", () => {
  const { print, crash, journal } = keptPane(100);
  print(numbered(0, 50).join("\r\n"));
  journal.put(screenKey("uid"), Buffer.from("nonsense"));

  const { losses, lines } = crash();

  expect([losses, lines.filter(Boolean)]).toEqual([["some output"], numbered(0, 46)]);
});

test("a damaged chunk costs only its own rows", () => {
  const { print, crash, memory, terminal, screens } = keptPane(100_000);
  print(numbered(0, 5000).join("\r\n"));
  terminal.resize(21, 4);
  screens.commit();
  memory.blocks()[1].bytes.fill(0);

  const { losses, lines } = crash();

  expect([losses, lines[0], lines.at(-1)]).toEqual([["some output"], "line 0", "line 4999"]);
  expect(lines.length).toBeWithin(3500, 4500);
});
