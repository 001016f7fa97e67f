import { expect, test } from "bun:test";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pluginTypes, TYPES_FILE } from "../../../scripts/plugin-types.ts";
import { createHome, eventually, needs, PROJECT_ROOT, startSession } from "../../support/index.ts";
import { grant } from "../../support/plugin.ts";

const EXAMPLES = join(PROJECT_ROOT, "examples/plugins");

const page = readFileSync(join(PROJECT_ROOT, "docs/writing-plugins.md"), "utf8");
const TUTORIAL = Object.fromEntries(
  [...page.matchAll(/```ts\n(\/\/ (\S+)\n.*?)```/gs)].map(([, code, name]) => [name, code]),
);

const activeTab = async (session) => (await session.tabs()).find(({ active }) => active).name;

test("the published types are current: if not, run scripts/generate-docs.ts", () => {
  expect(readFileSync(TYPES_FILE, "utf8")).toBe(pluginTypes());
});

test.each([[["esnext"]], [["esnext", "dom"]]])(
  "with %j, the examples fit the types, and misuse does not",
  async (lib) => {
    await using project = createHome();
    symlinkSync(PROJECT_ROOT, join(project.mkdir("node_modules"), "girih"));
    cpSync(EXAMPLES, project.path, { recursive: true });
    for (const [name, code] of Object.entries(TUTORIAL)) project.write(name, code);
    const misuses = ['subscribe(["Nope"])', "openFile({})", "goToTabWithId('1')", "getPluginIds().nope", "hideSelf(1)"];
    project.write(
      "bad.ts",
      ['import * as girih from "girih/plugin";', ...misuses.map((each) => `girih.${each};`)].join("\n"),
    );
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "preserve",
      allowImportingTsExtensions: true,
      lib,
      types: [],
    };
    project.write("tsconfig.json", JSON.stringify({ compilerOptions }));

    const { stdout } = await project.run([], { program: join(PROJECT_ROOT, "node_modules/.bin/tsc") });

    const places = [...stdout.matchAll(/^(\S+\(\d+),/gm)].map(([, place]) => place);
    expect(places, stdout).toEqual(misuses.map((_, index) => `bad.ts(${index + 2}`));
  },
);

test("the tutorial's first plugin starts from a shell", async () => {
  await using session = await startSession({ files: TUTORIAL });
  session.type("girih plugin -- file:hello.ts\r");
  await session.waitFor("Hello from a pane");
  expect(session.text()).toMatch(/pane of \d+ by \d+/);
});

test("the tutorial's list of tabs goes to one", async () => {
  await using session = await startSession({ files: TUTORIAL, columns: 160 });
  await session.action("new-tab", "--name", "logs");
  await session.run(["plugin", "--", "file:tabs.ts"]);
  await session.waitFor("See the session");
  session.press("y");
  await session.waitFor("> 2 logs");

  session.press("1");

  await eventually(async () => expect(await activeTab(session)).toBe("Tab #1"));
});

test("the tutorial's note counts seconds, and outlasts its plugin", async () => {
  await using session = await startSession({ files: TUTORIAL });
  await session.run(["plugin", "--", "file:note.ts"]);
  await session.waitFor(/no note \([1-9]\d* s\)/);

  await session.run(["pipe", "--name", "note", "--", "buy milk"]);
  await session.waitFor("buy milk");
  await session.action("close-pane");
  await session.waitForGone("buy milk");
  await session.run(["plugin", "--", "file:note.ts"]);

  await session.waitFor("buy milk");
  expect(session.home.log()).toContain('saved {"note":"buy milk"}');
});

test.if(needs("git"))("the status line shows the mode, tabs, branch and time, and takes clicks", async () => {
  await using session = await startSession();
  const path = join(EXAMPLES, "status-line.ts");
  grant(session.home, path);
  await session.home.run(["init", "--initial-branch=cedar", "project"], { program: "git" });
  const layout = `layout { pane; pane size=1 borderless=true { plugin location="file:${path}"; }; }`;
  await session.action("new-tab", "--name", "work", "--layout", session.home.write("bar.kdl", layout));
  await session.waitFor(/NORMAL {2}Tab #1 {2}work +\d\d:\d\d/);

  session.type("cd project\r");
  await session.waitFor(/cedar {2}\d\d:\d\d/);
  session.press("Ctrl g");
  await session.waitFor("LOCKED");
  session.screen.click({ x: 11, y: 23 });

  await eventually(async () => expect(await activeTab(session)).toBe("Tab #1"));
});

test("the jumper finds a pane by a few letters, and goes back to it by its mark", async () => {
  await using session = await startSession({ columns: 120 });
  const path = join(EXAMPLES, "jumper/jumper.ts");
  grant(session.home, path);
  await session.action("rename-pane", "database");
  await session.action("new-tab", "--name", "other");
  await session.run(["plugin", "--floating", "--", `file:${path}`]);
  await session.waitFor("other / ");

  session.type("dbs");
  await session.waitForGone("other / ");
  session.press("Ctrl a");
  await session.waitFor("1 Tab #1 / database");
  session.press("Enter");
  await eventually(async () => expect(await activeTab(session)).toBe("Tab #1"));

  await session.action("go-to-tab", "2");
  await session.run(["pipe", "--name", "jump", "--", "1"]);
  await eventually(async () => expect(await activeTab(session)).toBe("Tab #1"));
});
