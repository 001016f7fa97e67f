import { expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { dependencies } from "../../package.json";
import { createHome, PROJECT_ROOT } from "../support/index.ts";
import { copyProject, PACKAGE_SOURCES } from "./package-copy.ts";

test("the first use of an installed girih emits the client library, with no development dependencies", async () => {
  await using home = createHome();
  const root = copyProject(home, "node_modules/girih", PACKAGE_SOURCES);
  for (const name of [...Object.keys(dependencies), "@oven"]) {
    home.mkdir(join("node_modules", name, ".."));
    symlinkSync(join(PROJECT_ROOT, "node_modules", name), join(home.path, "node_modules", name));
  }

  expect(await home.run(["--version"], { program: join(root, "bin/girih") })).toMatchObject({ status: 0, stderr: "" });

  const script = home.write("use.mjs", `import { connect } from "girih/client"; console.log(typeof connect);`);
  expect(await home.run([script], { program: "node" })).toMatchObject({ stdout: "function\n" });
  const declarations = home.read(join(root, "dist/client/results.d.ts"));
  expect(declarations).toMatch(/listPanes: .*PaneInfo\[\]/);
  expect(declarations).not.toMatch(/\bany\b/);

  const packing = await home.run(["pack", "--dry-run", "--json"], { program: "npm", cwd: root });
  const packed = JSON.parse(packing.stdout)[0].files.map(({ path }) => path);
  const emitted = readdirSync(join(root, "dist/client")).map((name) => `dist/client/${name}`);
  expect(packed.filter((path) => path.startsWith("dist/")).sort()).toEqual(emitted.sort());
}, 180_000);
