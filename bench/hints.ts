/**
 * Measures the time from the key that asks for hints to the end of the frame that has them, on a full 200x50 screen.
 *
 *   bun bench/hints.ts [--executable dist/girih] [--runs 100] [--pattern REGEX]
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PtyProgram } from "./support/pty-program.ts";
import { Sandbox } from "./support/sandbox.ts";
import { percentile } from "./support/statistics.ts";

const WINDOW = { columns: 200, rows: 50 };
const LAYOUT = `layout {
  pane size=1 borderless=true { plugin location="tab-bar"; }
  pane command="cat" { args "screen.txt" "-"; }
  pane size=1 borderless=true { plugin location="status-bar"; }
}`;

/** Six different things to label in each row. */
function row(_: unknown, index: number): string {
  const hash = Bun.SHA256.hash(`${index}`, "hex");
  const things = `${hash.slice(0, 7)} src/part${index}/main.ts:${index + 1}:5 https://example.com/${hash.slice(7, 19)}`;
  const more = `${crypto.randomUUID()} 10.0.${index}.7:8080 ~/logs/${index}.log`;
  return `\x1b[3${1 + (index % 6)}m${`${things} ${more} `.padEnd(WINDOW.columns - 1, "and so on ")}\x1b[m\n`;
}

const { values: flags } = parseArgs({
  options: {
    executable: { type: "string", default: join(import.meta.dir, "../dist/girih") },
    runs: { type: "string", default: "100" },
    pattern: { type: "string" },
  },
});

await using sandbox = new Sandbox(flags.executable);
sandbox.write("screen.txt", `${Array.from({ length: WINDOW.rows }, row).join("")}ready`);
const config = flags.pattern === undefined ? "" : `hint_patterns ${JSON.stringify(flags.pattern)}`;
const start = ["-c", sandbox.write("config.kdl", config), "-n", sandbox.write("layout.kdl", LAYOUT)];
await using typist = new PtyProgram([sandbox.executable, ...start], sandbox.spawnOptions, WINDOW);
await typist.waitFor("ready");
await Bun.sleep(1000);

const times: number[] = [];
for (let run = 0; run < Number(flags.runs); run++) {
  // The prompt is in the bottom row, which a frame draws last.
  times.push(await typist.timeUntil("leaves", () => typist.type("\x1by")));
  typist.type("q");
  await Bun.sleep(50);
}
const [first, median, worst] = [times[0]!, percentile(times, 50), percentile(times, 99)].map((time) => time.toFixed(1));
console.log(`Hints: first ${first} ms, median ${median} ms, 99th percentile ${worst} ms`);
