// Usage: bun scripts/compile.ts [--quick] [--if-stale] [OUTFILE]
// Compiles girih into one executable: dist/girih unless told otherwise. With dist/girih comes dist/client.
// It is machine code, or with --quick bytecode, which takes a quarter of the time to make and runs slower.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { takeTurn } from "./compile-turn.ts";

const ROOT = resolve(import.meta.dir, "..");

/** The program, then what its threads run. */
const ENTRIES = ["src/main.ts", "src/plugins/sandbox/thread-main.ts"];

const FLAGS = [
  "--compile",
  // A thread is started by its path from here, which would otherwise depend on where the executable is staged.
  "--root=src",
  // Or the executable would read .env, and run what bunfig.toml names, in whatever folder the user is in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/** Machine code needs no JIT warm-up, so a start, a first key and a short flood all run at full speed. */
const MACHINE_CODE = ["--aot"];

const BYTECODE = [
  // With these three, a call loads only the chunks that it imports, and parses none of them.
  "--bytecode",
  "--format=esm",
  "--splitting",
  // Each chunk has a cost of its own to load, so the small ones are joined.
  "--min-chunk-size=16384",
  // Stack traces name source files and lines. Minifying would cost them their function names, and gains nothing.
  "--sourcemap",
];

function runBun(...args: string[]): void {
  const run = Bun.spawnSync([process.execPath, ...args], { cwd: ROOT });
  if (!run.success) throw new Error(run.stderr.toString().trim() || `Stopped by ${run.signalCode}.`);
}

/** Builds beside `outfile` and renames, so that nobody runs half a file. */
function compile(outfile: string, isQuick: boolean): void {
  const staging = mkdtempSync(join(dirname(outfile), ".compile-"));
  try {
    const staged = join(staging, "girih");
    const date = buildDate();
    // Not a macro: Bun runs none in a package that is installed.
    const page = join(staging, "page");
    mkdirSync(page);
    runBun("scripts/compile-page.ts", page);
    const build = (form: string[]): void =>
      runBun("build", ...FLAGS, ...form, ...ENTRIES, `--asset=${page}`, "--outfile", staged);
    try {
      build(isQuick ? BYTECODE : MACHINE_CODE);
    } catch (error) {
      // Bun calls this compiler experimental, and it refuses code that has type errors.
      if (isQuick || process.env.CI) throw error;
      console.error(
        `${error instanceof Error ? error.message : error}\nCompiling to bytecode instead, which runs slower.`,
      );
      build(BYTECODE);
    }
    // Linux caches a file that is written in one go in larger pieces than the compiler's, and maps it a fifth faster.
    const whole = join(staging, "whole");
    writeFileSync(whole, readFileSync(staged), { mode: statSync(staged).mode });
    utimesSync(whole, date, date);
    renameSync(whole, outfile);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/**
 * bin/girih compiles again when the source is newer than the executable. Dating it from the start of the build catches
 * a change made meanwhile; dating it after the source keeps files from the future from causing a build on every call.
 */
function buildDate(): Date {
  const sources = ["package.json", ".git/logs/HEAD", ...readdirSync(join(ROOT, "src")).map((name) => `src/${name}`)];
  const present = sources.map((path) => join(ROOT, path)).filter((path) => existsSync(path));
  return new Date(Math.max(Date.now(), ...present.map((path) => statSync(path).mtimeMs + 1)));
}

function isStale(outfile: string): boolean {
  const within = (folder: string): string[] =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`);
  const changed = (path: string): number => statSync(resolve(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // Dates do not show that the executable is missing, or has lost its execute bit in a copy.
  if (!Bun.which(outfile)) return true;
  const built = changed(outfile);
  const sources = ["package.json", ".git/logs/HEAD", ...within("src"), ...within("scripts")];
  return sources.some((path) => changed(path) > built);
}

// An interrupt stops the build too. Outliving it lets us remove the staging folder, which is large.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean", default: false }, "if-stale": { type: "boolean", default: false } },
  allowPositionals: true,
});
const [named] = positionals;
const usual = join(ROOT, "dist/girih");
const outfile = resolve(named ?? usual);
const isNeeded = (): boolean => !values["if-stale"] || isStale(outfile);
if (!isNeeded()) process.exit(0);
if (!values.quick && process.stderr.isTTY) console.error("Compiling girih, which takes 5 to 20 seconds.");
await takeTurn(outfile);
if (!isNeeded()) process.exit(0);
const client =
  outfile === usual
    ? Bun.spawn([process.execPath, "scripts/compile-client.ts"], { cwd: ROOT, stderr: "inherit" })
    : undefined;
try {
  compile(outfile, values.quick);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
// A build at first use gives OUTFILE, and must not fail just because the client library did.
if ((await client?.exited) && named === undefined) process.exitCode = 1;
