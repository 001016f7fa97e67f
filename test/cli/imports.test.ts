import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT_ROOT } from "../support/index.ts";

/** The files and packages that these load at once. */
function loadedBy(entries: string[]) {
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const loaded = new Set(entries);
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    for (const { kind, path } of transpiler.scanImports(readFileSync(join(PROJECT_ROOT, file), "utf8"))) {
      if (kind === "import-statement") loaded.add(path.startsWith(".") ? join(dirname(file), path) : path);
    }
  }
  return loaded;
}

test("the command line of an action or of tmux loads no emulator, renderer, server or plugin code, and no package", () => {
  const loaded = loadedBy(["src/main.ts", "src/cli/main.ts", "src/cli/tmux/main.ts", "src/cli/act.ts"]);
  expect(loaded).toContain("src/rpc/client.ts");
  const heavy =
    /^src\/(vt\/terminal\.ts|render\/|server\/|tmux\/|plugins\/|client\/)|^(?!src\/|node:|bun:|package\.json)/;
  expect([...loaded].filter((file) => heavy.test(file))).toEqual([]);
});

test("a server, and a client of girih's own, load nothing of tmux's", () => {
  const loaded = loadedBy(["src/main.ts", "src/server/main.ts", "src/cli/start.ts", "src/client/attach.ts"]);
  expect(loaded).toContain("src/server/session-runtime.ts");
  expect([...loaded].filter((file) => file.includes("/tmux/"))).toEqual([]);
});
