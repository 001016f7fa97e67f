import { expect, test } from "bun:test";
import { join } from "node:path";
import { createHome, PROJECT_ROOT } from "../support/index.ts";
import { copyProject, shareDependencies } from "./package-copy.ts";

const FOLDERS = ["cli", "server", "session", "vt", "os"];

/** Lints these files under the project's rules, and returns the paths of those that break `rule`. */
async function offenders(rule, files) {
  await using home = createHome();
  const root = copyProject(home, "project", ["biome.json", "package.json", ".gitignore"]);
  shareDependencies(root);
  for (const [path, text] of Object.entries(files)) home.write(join(root, path), text);

  const { status, stdout } = await home.run(["lint", "--reporter=github", "--max-diagnostics=none", "src"], {
    program: join(PROJECT_ROOT, "node_modules/.bin/biome"),
    cwd: root,
  });

  expect(status).toBe(1);
  const reports = stdout.matchAll(new RegExp(`^::error title=lint/\\w+/${rule},file=[^,]*?(src/[^,]+)`, "gm"));
  return [...new Set([...reports].map((report) => report[1]))].sort();
}

const inEveryFolder = (text) => Object.fromEntries(FOLDERS.map((folder) => [`src/${folder}/file.ts`, text]));
const filesOf = (folders) => folders.map((folder) => `src/${folder}/file.ts`).sort();

test("only src/os may make native calls", async () => {
  const found = await offenders("noRestrictedImports", inEveryFolder(`import "bun:ffi";`));

  expect(found).toEqual(filesOf(FOLDERS.filter((folder) => folder !== "os")));
});

test("source needs return types and may not use any", async () => {
  const files = inEveryFolder("export function echo(value: any) { return value; }");

  expect(await offenders("useExplicitReturnType", files)).toEqual(filesOf(FOLDERS));
  expect(await offenders("noExplicitAny", files)).toEqual(filesOf(FOLDERS));
});
