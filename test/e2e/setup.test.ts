import { expect, test } from "bun:test";
import { createHome } from "../support/index.ts";

const CHECK = ["setup", "--check"];

test("a check warns of a typo and succeeds, and fails on an error", async () => {
  await using home = createHome();
  const path = home.write("my config/é.kdl", "mouse_mode true\r\npane_frame false\r\n");
  expect(await home.run(["--config", path, ...CHECK])).toEqual({
    status: 0,
    stdout: expect.stringContaining(path),
    stderr: `${path}:2:1: warning: "pane_frame" is not an option, and is ignored. Did you mean "pane_frames"?\n  pane_frame false\n  ^\n`,
  });
  home.write("my config/é.kdl", "mouse_mode 1");
  expect(await home.run(["--config", path, ...CHECK])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${path}:1:12: `),
  });
  expect(await home.run(["--config", path, ...CHECK, "--clean"])).toMatchObject({ status: 0, stderr: "" });
  expect(await home.run(["--config", `${path}x`, ...CHECK])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no such file"),
  });
});

test("the config is looked for in girih's folder, then Zellij's, unless one is named", async () => {
  await using home = createHome();
  const env = { XDG_CONFIG_HOME: home.mkdir("xdg"), ZELLIJ_CONFIG_FILE: undefined, ZELLIJ_CONFIG_DIR: undefined };
  const fileUsed = async (more = {}, flags: string[] = []) =>
    /Config file: +(.*)/.exec((await home.run([...flags, ...CHECK], { env: { ...env, ...more } })).stdout)?.[1];
  for (const folder of ["xdg/zellij", ".config/zellij", "xdg/girih"]) {
    const file = home.write(`${folder}/config.kdl`, "");
    expect(await fileUsed()).toBe(file);
  }
  const [inFolder, named] = [home.write("named/config.kdl", ""), home.write("named.kdl", "")];
  expect(await fileUsed({ ZELLIJ_CONFIG_DIR: home.mkdir("named") })).toBe(inFolder);
  expect(await fileUsed({ ZELLIJ_CONFIG_FILE: named }, ["--config-dir", home.mkdir("named")])).toBe(named);
  expect(await fileUsed({ ZELLIJ_CONFIG_FILE: named }, ["--config", inFolder])).toBe(inFolder);
});

test("a check covers the starting layout and the config inside it", async () => {
  await using home = createHome();
  const check = (...flags: string[]) =>
    home.run(["--config-dir", home.mkdir("c"), ...flags, ...CHECK], { env: { ZELLIJ_CONFIG_FILE: undefined } });
  home.write("c/config.kdl", 'default_layout "work"');
  expect(await check()).toMatchObject({ status: 1, stderr: expect.stringContaining("config.kdl:1:16: ") });
  expect(await check("--layout", "compact")).toMatchObject({ status: 0, stderr: "" });
  expect(await check("--layout-string", "layout {")).toMatchObject({ status: 1 });
  home.write("c/layouts/work.kdl", 'layout { pane; }\ntheme "nrod"');
  expect(await check()).toMatchObject({ status: 0, stderr: expect.stringMatching(/work\.kdl:2:7: warning: .*"nord"/) });
});

test("what is dumped passes the check, and an unknown name fails", async () => {
  await using home = createHome();
  const dump = async (file: string, ...flags: string[]) =>
    home.write(file, (await home.run(["setup", ...flags])).stdout);
  const config = await dump("dumped.kdl", "--dump-config");
  const layout = await dump("c/layouts/mine.kdl", "--dump-layout", "compact");
  await dump("c/layouts/mine.swap.kdl", "--dump-swap-layout", "compact");
  expect(await home.run(["--config", config, "--layout", layout, ...CHECK])).toMatchObject({ status: 0, stderr: "" });
  const mine = await home.run(["--config-dir", home.mkdir("c"), "setup", "--dump-layout", "mine"]);
  expect(mine.stdout).toContain("compact-bar");
  for (const flag of ["--dump-layout", "--dump-swap-layout"]) {
    expect(await home.run(["setup", flag, "compcat"])).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining('"compact"'),
    });
  }
});

test("--dump-plugins says why it writes no plugin, whether or not the folder is there already", async () => {
  await using home = createHome();
  const stdout = `girih's built-in plugins are part of the program, so none was written. Put your own in ${home.path}/data/plugins.\n`;
  const dump = () => home.run(["setup", "--dump-plugins", "data"]);
  expect(await dump()).toMatchObject({ status: 0, stdout });
  expect(await dump()).toMatchObject({ status: 0, stdout });
});
