import { expect, test } from "bun:test";
import { candidateFolders, findConfig } from "../../src/config/find.ts";
import { readPluginUrl } from "../../src/config/kdl/plugins.ts";
import { loadLayout } from "../../src/config/layouts/load.ts";
import { currentVariables, withVariables } from "../../src/os/process/variables.ts";

test("a session's variables say where its config is", () => {
  expect(withVariables({ XDG_CONFIG_HOME: "/one" }, () => candidateFolders({}))).toContain("/one/girih");
  expect(withVariables({ ZELLIJ_CONFIG_DIR: "/two" }, () => candidateFolders({}))).toEqual(["/two"]);
  expect(withVariables({ ZELLIJ_CONFIG_FILE: "/three.kdl" }, () => findConfig({})).file).toBe("/three.kdl");
});

test("paths take a session's variables, and none of the process's", () => {
  const load = (text: string) => withVariables({ PROJECT: "/cedar" }, () => loadLayout({ text, cwd: "/" }));
  expect(JSON.stringify(load('layout { pane cwd="$PROJECT/src"; }'))).toContain("/cedar/src");
  expect(() => load('layout { pane cwd="$PATH"; }')).toThrow("The variable PATH is not set.");
  expect(withVariables({ PLUGINS: "/p" }, () => readPluginUrl("file:$PLUGINS/a.wasm"))).toBe("file:/p/a.wasm");
});

test("the variables stop applying even if the reading throws", () => {
  expect(() => withVariables({}, () => loadLayout({ text: "layout {", cwd: "/" }))).toThrow();
  expect(currentVariables()).toBe(process.env);
});
