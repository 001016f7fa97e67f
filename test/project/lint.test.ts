import { expect, test } from "bun:test";
import { join } from "node:path";
import { createHome, PROJECT_ROOT } from "../support/index.ts";
import { copyProject, shareDependencies } from "./package-copy.ts";

const LAYERS = [
  ["cli", "client", "web", "mcp", "sdk"],
  ["server"],
  ["plugins"],
  ["roster"],
  ["actions"],
  ["render"],
  ["session"],
  ["config"],
  ["vt", "layout", "input", "protocol"],
  ["os"],
];
const FOLDERS = LAYERS.flat();
const WITHOUT_IO = ["render", "session", "vt", "layout", "input", "protocol"];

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

test("an upward import fails the lint, and a downward one does not", async () => {
  const depth = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
  const files = {};
  const forbidden = [];
  for (const from of FOLDERS) {
    for (const to of FOLDERS.filter((folder) => folder !== from)) {
      const forms = {
        [`src/${from}/static-${to}.ts`]: `import "../${to}/file.ts";`,
        [`src/${from}/type-${to}.ts`]: `import type { T } from "../${to}/file.ts"; export type U = T;`,
        [`src/${from}/nested/dynamic-${to}.ts`]: `await import("../../${to}/nested/file.ts");`,
      };
      Object.assign(files, forms);
      if (depth(to) < depth(from) || (to === "os" && WITHOUT_IO.includes(from))) forbidden.push(...Object.keys(forms));
    }
  }

  expect(await offenders("noRestrictedImports", files)).toEqual(forbidden.sort());
});

test("an import cycle fails the lint", async () => {
  const files = { "src/vt/one.ts": `import "../input/other.ts";`, "src/input/other.ts": `import "../vt/one.ts";` };

  expect(await offenders("noImportCycles", files)).toEqual(Object.keys(files).sort());
});

test("only src/os may make native calls", async () => {
  const found = await offenders("noRestrictedImports", inEveryFolder(`import "bun:ffi";`));

  expect(found).toEqual(filesOf(FOLDERS.filter((folder) => folder !== "os")));
});

test.each(["node:fs", "node:fs/promises", "node:net", "node:child_process"])(
  "folders without I/O of their own may not import %s",
  async (module) => {
    const found = await offenders("noRestrictedImports", inEveryFolder(`import "${module}";`));

    expect(found).toEqual(filesOf([...WITHOUT_IO, "actions"]));
  },
);

test("source needs return types and may not use any", async () => {
  const files = inEveryFolder("export function echo(value: any) { return value; }");

  expect(await offenders("useExplicitReturnType", files)).toEqual(filesOf(FOLDERS));
  expect(await offenders("noExplicitAny", files)).toEqual(filesOf(FOLDERS));
});
