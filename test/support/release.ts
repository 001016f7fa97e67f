import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./home.ts";

/** The commit of the first release. What it stored, and the sessions that it runs, must open in every later one. */
export const RELEASE = "3acfd5c";

export function hasRelease(): boolean {
  const command = ["git", "cat-file", "-e", `${RELEASE}^{commit}`];
  return Bun.which("git") !== null && Bun.spawnSync(command, { cwd: PROJECT_ROOT }).success;
}

async function run(command: string[], cwd: string): Promise<void> {
  const child = Bun.spawn(command, { cwd, stderr: "pipe" });
  const [status, complaint] = await Promise.all([child.exited, child.stderr.text()]);
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${complaint}`);
}

/**
 * Builds the release from git's history, once, and returns its executable. It uses this checkout's packages, so those that
 * only the release imports, such as @xterm/addon-web-links, stay among the dev dependencies.
 */
export async function buildRelease(): Promise<string> {
  const folder = join(PROJECT_ROOT, "node_modules/.cache/girih", RELEASE);
  const executable = join(folder, "girih");
  if (existsSync(executable)) return executable;
  const source = `/tmp/girih-${RELEASE}-${process.pid}`;
  for (const path of [folder, source]) mkdirSync(path, { recursive: true });
  try {
    await run(["git", "archive", "--output", join(source, "source.tar"), RELEASE], PROJECT_ROOT);
    await run(["tar", "-xf", "source.tar"], source);
    symlinkSync(join(PROJECT_ROOT, "node_modules"), join(source, "node_modules"));
    await run([process.execPath, "scripts/compile.ts", "--quick", `${executable}.new`], source);
    renameSync(`${executable}.new`, executable);
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
  return executable;
}
