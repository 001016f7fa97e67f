import { expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createHome, eventually, type Home, startHeadless } from "../support/index.ts";

const KINDS = ["claude", "codex", "gemini", "opencode", "pi"];
const THEIR_HOOK = { type: "command", command: "say done" };
const OPENCODE_LIBRARY = ".config/opencode/node_modules/@opencode-ai/plugin";
const SETTINGS = {
  ".claude/settings.json": `${JSON.stringify({ model: "x", hooks: { Stop: [{ hooks: [THEIR_HOOK] }] } }, null, 4)}\n`,
  ".claude.json": '{\n  "mcpServers": {},\n  "projects": {}\n}',
  ".codex/config.toml": '# mine\r\nmodel = "x" # best\r\n\r\n[tui]\r\nscale = 1.0',
  ".gemini/settings.json": "\ufeff{ }",
  ".config/opencode/opencode.jsonc": '{\n\t// mine\n\t"theme": "x", // dark\n}\n',
};

/** Every file and folder but girih's own state, with its mode and bytes. */
function snapshot(home: Home) {
  const paths = readdirSync(home.path, { recursive: true }).filter((path) => /^(\.(cl|co|ge|pi)|dotfiles)/.test(path));
  return Object.fromEntries(
    paths.sort().map((path) => {
      const stats = lstatSync(join(home.path, path));
      return [path, [stats.mode, stats.isFile() && readFileSync(join(home.path, path), "latin1")]];
    }),
  );
}

async function agent(home: Home, ...words: string[]) {
  const { status, stdout, stderr } = await home.run(["agent", ...words]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

async function states(home: Home, ...kinds: string[]) {
  const setups = JSON.parse(await agent(home, "status", "--json", ...kinds));
  return setups.map(({ hooks, mcp, skill }) => [hooks, mcp, skill].map((part) => part?.state ?? "-").join(" "));
}

test("installing is idempotent, and uninstalling gives back every byte, mode and link", async () => {
  await using home = createHome();
  for (const [path, text] of Object.entries(SETTINGS)) home.write(path, text);
  home.mkdir(OPENCODE_LIBRARY);
  chmodSync(join(home.path, ".claude.json"), 0o600);
  symlinkSync(home.write("dotfiles/hooks.json", '{"hooks": {}}'), join(home.path, ".codex/hooks.json"));
  const before = snapshot(home);

  await agent(home, "install", "--yes", ...KINDS);

  const whole = "installed installed installed";
  expect(await states(home, ...KINDS)).toEqual([whole, whole, whole, whole, "installed - installed"]);
  expect(JSON.parse(home.read(".claude/settings.json")).hooks.Stop).toMatchObject([{ hooks: [THEIR_HOOK] }, {}]);
  expect(Bun.TOML.parse(home.read(".codex/config.toml")).mcp_servers.girih.args).toEqual(["mcp"]);
  expect(home.read("dotfiles/hooks.json")).toContain("girih agent hook");
  expect(home.read(".pi/agent/skills/girih/SKILL.md")).toMatch(/^---\n+name: girih\n/);
  expect(await agent(home, "install", ...KINDS)).toStartWith("Nothing to change");

  await agent(home, "uninstall", "--yes");

  expect(snapshot(home)).toEqual(before);
});

test("opencode gets no plugin while one would make it wait for a download at each start", async () => {
  await using home = createHome();

  expect(await agent(home, "install", "--yes", "opencode")).toContain("The hooks of opencode are left out");

  expect(await states(home, "opencode")).toEqual(["unavailable installed installed"]);
  expect(existsSync(join(home.path, ".config/opencode/plugins"))).toBe(false);
  home.mkdir(OPENCODE_LIBRARY);
  expect(await states(home, "opencode")).toEqual(["missing installed installed"]);
});

test("the change is shown first, and a script makes none without --yes", async () => {
  await using home = createHome();
  home.write(".gemini/settings.json", "{}\n");
  const before = snapshot(home);

  const unasked = await home.run(["agent", "install", "gemini"], { stdin: "y\n" });
  expect(unasked).toMatchObject({ status: 2, stdout: expect.stringContaining('+  "mcpServers": {') });
  expect(JSON.parse(await agent(home, "install", "gemini", "--dry-run", "--json"))).toMatchObject({ applied: false });
  expect(snapshot(home)).toEqual(before);

  const screen = home.open(["agent", "install", "gemini"]);
  await screen.waitFor("Change 2 files? [y/N]");
  home.write(".gemini/settings.json", '{"saved": "meanwhile"}');
  await screen.type("y\r");
  await screen.waitFor("Changed 2 files.");
  expect(JSON.parse(home.read(".gemini/settings.json"))).toMatchObject({ saved: "meanwhile", hooks: {} });
});

test("one file that does not parse, or is read-only, stops every change", async () => {
  await using home = createHome();
  home.mkdir(".claude");
  const path = home.write(".gemini/settings.json", '{\n"a": 1\n"b": 2}');
  const before = snapshot(home);

  const { status, stderr } = await home.run(["agent", "install", "--yes"]);

  expect(status).toBe(1);
  expect(stderr).toContain(`${path}: it is not valid JSON: comma expected on line 3.`);
  expect(snapshot(home)).toEqual(before);
  expect(await states(home, "gemini")).toEqual(["unreadable unreadable missing"]);
  chmodSync(home.write(".gemini/settings.json", "{}"), 0o444);
  expect((await home.run(["agent", "install", "--yes"])).stderr).toContain("is read-only");
  expect(existsSync(join(home.path, ".claude.json"))).toBe(false);
});

test("the hooks of the old manual are replaced, and the user's own server and skill are left alone", async () => {
  await using home = createHome();
  const old = { type: "command", command: '[ -z "$GIRIH" ] || girih action set-pane-state idle' };
  const hooks = {
    Stop: [{ hooks: [old, THEIR_HOOK] }],
    Notification: [{ matcher: "permission_prompt", hooks: [old] }],
  };
  home.write(".claude/settings.json", JSON.stringify({ hooks }, null, 2));
  const theirs = '{"mcpServers": {"girih": {"command": "girih", "args": ["mcp", "--read-only"]}}}';
  home.write(".claude.json", theirs);
  home.write(".claude/skills/girih/SKILL.md", "mine");
  expect(await states(home, "claude")).toEqual(["outdated custom custom"]);

  await agent(home, "install", "--yes", "claude");
  expect(home.read(".claude/settings.json")).not.toContain("set-pane-state");
  await agent(home, "uninstall", "--yes", "claude");

  expect(JSON.parse(home.read(".claude/settings.json"))).toEqual({ hooks: { Stop: [{ hooks: [THEIR_HOOK] }] } });
  expect([home.read(".claude.json"), home.read(".claude/skills/girih/SKILL.md")]).toEqual([theirs, "mine"]);
});

test("an agent's variable moves its files, and a user's declaration says what to install", async () => {
  await using home = createHome();
  home.write(".config/girih/agents.kdl", 'agent "mine" { install folder="$MINE|~/.mine" skills="skills"; }');
  const env = { CLAUDE_CONFIG_DIR: join(home.path, "work"), MINE: join(home.path, "other") };

  const { stdout } = await home.run(["agent", "install", "--yes", "--json", "claude", "mine"], { env });

  expect(JSON.parse(stdout).changes.map(({ path }) => path.slice(home.path.length))).toEqual([
    "/other/skills/girih/SKILL.md",
    "/work/settings.json",
    "/work/.claude.json",
    "/work/skills/girih/SKILL.md",
  ]);
  expect(await home.run(["agent", "install", "cloude"])).toMatchObject({ status: 2, stdout: "" });
});

test("an installed hook reports in a pane, and elsewhere is silent and succeeds", async () => {
  await using mux = await startHeadless();
  const { home } = mux;
  await agent(home, "install", "--yes", "claude");
  const [{ command }] = JSON.parse(home.read(".claude/settings.json")).hooks.PermissionRequest[0].hooks;

  await mux.action("new-pane", "--", "sh", "-c", `echo 'not JSON' | { ${command}; }; exec cat`);

  await eventually(async () => expect(await mux.panes()).toMatchObject([{}, { state: "blocked" }]));
  const quiet = { status: 0, stdout: "", stderr: "" };
  expect(await home.run(["-c", command], { program: "sh" })).toEqual(quiet);
  expect(await home.run(["agent", "hook", "idle"], { env: { GIRIH: "1", ZELLIJ_SESSION_NAME: "gone" } })).toEqual(
    quiet,
  );
});
