// Holds the layers of docs/architecture.md. Type imports and lazy ones count like any other.

import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT_ROOT } from "../support/index.ts";

/** What each folder of src/ may import besides itself. `system` is Node's and Bun's modules that do I/O. */
const BELOW_CONFIG = "vt layout input protocol base";
const BELOW_ACTIONS = `render session config ${BELOW_CONFIG}`;
const WITH_IO = `actions ${BELOW_ACTIONS} storage os system`;
const WAYS_IN = `cli client web mcp sdk server tmux ui plugins directory rpc ${WITH_IO}`;
const ALLOWED: Record<string, string> = {
  "main.ts": WAYS_IN,
  cli: WAYS_IN,
  client: WAYS_IN,
  web: WAYS_IN,
  mcp: WAYS_IN,
  sdk: WAYS_IN,
  server: `tmux ui plugins directory rpc ${WITH_IO}`,
  tmux: `ui plugins directory rpc ${WITH_IO}`,
  ui: `plugins directory rpc ${WITH_IO}`,
  plugins: `directory rpc ${WITH_IO}`,
  directory: `rpc ${WITH_IO}`,
  rpc: WITH_IO,
  actions: `${BELOW_ACTIONS} storage os`,
  render: `session config ${BELOW_CONFIG}`,
  session: `config ${BELOW_CONFIG}`,
  config: `${BELOW_CONFIG} storage os system`,
  storage: `${BELOW_CONFIG} os system`,
  vt: "input base",
  layout: "base",
  input: "base",
  protocol: "base",
  os: "base system",
  base: "",
};
const PURE_MODULES = ["bun:jsc", "node:buffer", "node:path", "node:util", "node:zlib"];
const SPECIFIER = /(?:\bfrom |^import |\bimport\(|\brequire\()"([^"]+)"/gm;

type Graph = Map<string, string[]>;

function graphOf(files: Record<string, string>): Graph {
  const importsOf = (file: string) =>
    [...files[file].matchAll(SPECIFIER)].map(([, path]) => (path.startsWith(".") ? join(dirname(file), path) : path));
  return new Map(Object.keys(files).map((file) => [file, importsOf(file)]));
}

function forbiddenImports(graph: Graph): string[] {
  const layerOf = (path: string) => {
    if (path.startsWith("src/")) return path.split("/")[1];
    return /^(node:|bun\b)/.test(path) && !PURE_MODULES.includes(path) ? "system" : undefined;
  };
  return [...graph].flatMap(([file, paths]) => {
    const allowed = [undefined, layerOf(file), ...(ALLOWED[layerOf(file)]?.split(" ") ?? [])];
    return paths.filter((path) => !allowed.includes(layerOf(path))).map((path) => `${file} > ${path}`);
  });
}

/** One circle for each import that closes one. */
function circles(graph: Graph): string[] {
  const [found, done] = [[] as string[], new Set<string>()];
  const visit = (trail: string[], file: string) => {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (trail.includes(file) || done.has(file)) return;
    for (const path of new Set(graph.get(file))) visit([...trail, file], path);
    done.add(file);
  };
  for (const file of graph.keys()) visit([], file);
  return found;
}

const source = graphOf(
  Object.fromEntries(
    [...new Bun.Glob("src/**/*.ts").scanSync(PROJECT_ROOT)]
      .sort()
      .map((file) => [file, readFileSync(join(PROJECT_ROOT, file), "utf8")]),
  ),
);

test("every import points downwards", () => {
  expect(forbiddenImports(source)).toEqual([]);
});

test("no files import each other in a circle", () => {
  expect(circles(source)).toEqual([]);
});

test("the check sees type imports, lazy ones, I/O and unknown folders", () => {
  const graph = graphOf({
    "src/vt/a.ts": 'import type { B } from "../session/b.ts";\nimport "node:fs";',
    "src/session/b.ts": 'await import("./c.ts");',
    "src/session/c.ts": 'require("../vt/a.ts");',
    "src/new/d.ts": 'import "../base/e.ts";',
  });
  expect(forbiddenImports(graph)).toEqual([
    "src/vt/a.ts > src/session/b.ts",
    "src/vt/a.ts > node:fs",
    "src/new/d.ts > src/base/e.ts",
  ]);
  expect(circles(graph)).toEqual(["src/vt/a.ts > src/session/b.ts > src/session/c.ts > src/vt/a.ts"]);
});
