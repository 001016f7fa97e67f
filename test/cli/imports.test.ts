import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT_ROOT } from "../support/index.ts";

test("the command line of an action or of tmux loads no emulator, renderer, server or plugin code, and no package", () => {
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const loaded = new Set(["src/main.ts", "src/cli/main.ts", "src/cli/tmux/main.ts", "src/cli/act.ts"]);
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    for (const { kind, path } of transpiler.scanImports(readFileSync(join(PROJECT_ROOT, file), "utf8"))) {
      if (kind === "import-statement") loaded.add(path.startsWith(".") ? join(dirname(file), path) : path);
    }
  }
  expect(loaded).toContain("src/rpc/client.ts");
  const heavy =
    /^src\/(vt\/terminal\.ts|render\/|server\/|tmux\/|plugins\/|client\/)|^(?!src\/|node:|bun:|package\.json)/;
  expect([...loaded].filter((file) => heavy.test(file))).toEqual([]);
});
