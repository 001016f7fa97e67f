// Usage: bun scripts/compile.ts [OUTFILE]
// Compiles girih into one executable: dist/girih unless told otherwise. With dist/girih comes dist/client.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const ROOT = resolve(import.meta.dir, "..");

/** The program, then what its threads run. */
const ENTRIES = ["src/cli/main.ts", "src/plugins/sandbox/thread-main.ts"];

const FLAGS = [
  "--compile",
  // With these three, a call loads only the chunks that it imports, and parses none of them.
  "--bytecode",
  "--format=esm",
  "--splitting",
  // Each chunk has a cost of its own to load, so the small ones are joined.
  "--min-chunk-size=16384",
  // What starting uses lies side by side, so that fewer pages are read. scripts/record-order.ts writes the file.
  "--bytecode-order=scripts/bytecode.order",
  // Code that starts a process runs once, and compiling it costs a sixth of the start. See `releaseJit`.
  "--compile-jit-policy=100",
  // Stack traces name source files and lines. Minifying would cost them their function names, and gains nothing.
  "--sourcemap",
  // Or the executable would read .env, and run what bunfig.toml names, in whatever folder the user is in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

function runBun(...args: string[]): void {
  const run = Bun.spawnSync([process.execPath, ...args], { cwd: ROOT });
  if (!run.success) throw new Error(run.stderr.toString().trim() || `Stopped by ${run.signalCode}.`);
}

/** Builds beside `outfile` and renames, so that nobody runs half a file and several builds can run at once. */
function compile(outfile: string): void {
  mkdirSync(dirname(outfile), { recursive: true });
  const staging = mkdtempSync(join(dirname(outfile), ".compile-"));
  try {
    const staged = join(staging, "girih");
    const date = buildDate();
    // Not a macro: Bun runs none in a package that is installed.
    const page = join(staging, "page");
    mkdirSync(page);
    runBun("scripts/compile-page.ts", page);
    runBun("build", ...FLAGS, ...ENTRIES, `--asset=${page}`, "--outfile", staged);
    utimesSync(staged, date, date);
    renameSync(staged, outfile);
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

// An interrupt stops the build too. Outliving it lets us remove the staging folder, which is large.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

const usual = join(ROOT, "dist/girih");
const outfile = resolve(process.argv[2] ?? usual);
const client =
  outfile === usual
    ? Bun.spawn([process.execPath, "scripts/compile-client.ts"], { cwd: ROOT, stderr: "inherit" })
    : undefined;
try {
  compile(outfile);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
// A first use names the file, and can go on without the library.
if ((await client?.exited) && process.argv[2] === undefined) process.exitCode = 1;
