import { expect, test } from "bun:test";
import { expectTabs, startSession } from "../../support/index.ts";
import { Driver } from "../command-driver.ts";

const CONFIG = ".config/girih/config.kdl";

test("a plugin may reconfigure a client again and again, and the last word counts", async () => {
  await using mux = await startSession();
  const driver = await new Driver(mux).open();
  const binding = (action: string) => ({ config: `keybinds { normal { bind "F2" { ${action}; }; }; }` });
  for (let count = 0; count < 120; count++) driver.post("Reconfigure", binding(`WriteChars "${count}"`));
  await driver.send("Reconfigure", binding("NewTab"));
  mux.press("F2");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  expect((await driver.attempt("Reconfigure", binding("NewTba"))).refusal).toContain("NewTba");
});

test("saved keys create the file, and a later edit of the file still reaches the client", async () => {
  await using mux = await startSession();
  const driver = await new Driver(mux).open();
  await driver.send("Subscribe", ["ConfigWasWrittenToDisk"]);
  const bind = [{ mode: "normal", key: "F2", actions: [{ name: "detach" }] }];
  await driver.send("RebindKeys", { bind, unbind: [{ mode: "normal", key: "Ctrl q" }], save: true });
  const saved = mux.home.read(CONFIG);
  expect(saved).toBe('keybinds {\n    normal {\n        unbind "Ctrl q"\n        bind "F2" { Detach; }\n    }\n}\n');
  await driver.send("GetPluginIds");
  expect(driver.events("ConfigWasWrittenToDisk")).toHaveLength(1);
  mux.home.write(CONFIG, `${saved.replace("Detach", "NewTab")}misspelt 1\n`);
  await mux.waitFor("config.kdl:");
  mux.press("F2");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
});

test("a save that fails is told, and the client has the change all the same", async () => {
  await using mux = await startSession();
  const driver = await new Driver(mux).open();
  await driver.send("Subscribe", ["FailedToWriteConfigToDisk"]);
  const file = mux.home.mkdir(CONFIG);
  await driver.attempt("Reconfigure", { config: 'keybinds { normal { bind "F2" { NewTab; }; }; }', save: true });
  expect(await driver.event("FailedToWriteConfigToDisk")).toEqual({ file });
  mux.press("F2");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
});

test("a plugin hears when the settings of its alias change, and keeps those that it was opened with", async () => {
  await using mux = await startSession();
  const driver = await new Driver(mux).open("--configuration", "own=1");
  await driver.send("Subscribe", ["PluginConfigurationChanged"]);
  const alias = (size: string) => `plugins { mine location="${driver.url}" { size "${size}"; }; }`;
  mux.home.write(CONFIG, alias("small"));
  expect(await driver.event("PluginConfigurationChanged")).toEqual({ size: "small", own: "1" });
  await driver.send("Reconfigure", { config: "simplified_ui true" });
  await driver.send("Reconfigure", { config: alias("large") });
  expect(await driver.event("PluginConfigurationChanged", 1)).toEqual({ size: "large", own: "1" });
});
