import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { ACTIONS } from "../../src/actions/registry.ts";
import {
  createHome,
  EXECUTABLE,
  eventually,
  expectPaneText,
  type Home,
  needs,
  PROJECT_ROOT,
  startHeadless,
  startSession,
} from "../support/index.ts";

function runScript(home: Home, script: string) {
  return home.run(["-ec", script], { program: "/bin/sh", env: { PATH: `${home.path}/bin:${home.env.PATH}` } });
}

function install(home: Home): void {
  symlinkSync(EXECUTABLE, `${home.mkdir("bin")}/girih`);
}

const manual = readFileSync(`${PROJECT_ROOT}/docs/automation.md`, "utf8");
const recipes = [...manual.matchAll(/^### (.*)\n[^#]*?```sh\n([^`]*)```\n\n```text\n([^`]*)```/gm)].map((match) =>
  match.slice(1),
);

test("every recipe of the manual is found", () => {
  expect(recipes).toHaveLength(manual.match(/^```text$/gm)!.length);
});

test.each(recipes)("the recipe prints what the manual says: %s", async (_, script, stdout) => {
  await using home = createHome();
  install(home);
  expect(await runScript(home, script)).toEqual({ status: 0, stdout, stderr: "" });
});

test("the recipes print the same when they are run one after another in one session", async () => {
  await using home = createHome();
  install(home);
  for (const [, script, stdout] of recipes)
    expect(await runScript(home, script)).toEqual({ status: 0, stdout, stderr: "" });
});

test("whatever takes a pane's id takes its purpose and the guards", () => {
  const lacking = [...ACTIONS.values()].filter(
    ({ args }) => args.paneId?.arity === "one" && !(args.panePurpose && args.ifUid),
  );
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test("a purpose chooses exactly one pane, and a failed guard does nothing", async () => {
  await using mux = await startHeadless();
  for (const purpose of ["one", "twin", "twin"])
    await mux.action("new-pane", "--no-focus", "--purpose", purpose, "--", "cat");
  const { uid } = (await mux.panes())[1];
  const status = async (...args: string[]) => (await mux.run(["action", ...args])).status;

  expect(await status("close-pane", "--pane-purpose", "none")).toBe(3);
  expect(await status("close-pane", "--pane-purpose", "twin")).toBe(4);
  expect(await status("close-pane", "--pane-purpose", "one", "-p", "1")).toBe(2);
  expect(await status("focus-pane-id", "--pane-purpose", "o\tne")).toBe(0);
  const wrong = [
    ["--if-purpose", "twin"],
    ["--if-uid", "x"],
    ["--if-state", "exited,blocked"],
    ["--if-command", "sh"],
    ["--if-tab-name", "x"],
  ];
  for (const guard of wrong)
    expect([guard, await status("write-chars", "-p", "1", ...guard, "no")]).toEqual([guard, 4]);
  expect(await status("close-tab", "--if-tab-name", "x")).toBe(4);
  const right = [
    "--if-purpose",
    "one",
    "--if-uid",
    `${uid}`,
    "--if-state",
    "working",
    "--if-command",
    "cat",
    "--if-tab-name",
    "Tab #1",
  ];
  expect(await status("write-chars", ...right, "yes")).toBe(0);

  await expectPaneText(mux, "1", /^yes\n$/);
  expect(JSON.parse(await mux.action("list-panes", "--json", "--pane-purpose", "twin"))).toMatchObject([
    { id: 2 },
    { id: 3 },
  ]);
});

test("the foreground keys follow nested shells and wrappers, and stop at a program that has a helper", async () => {
  await using mux = await startHeadless();
  const deep = mux.home.mkdir("deep er");
  const expectForeground = (command: string[], cwd: string) =>
    eventually(async () =>
      expect((await mux.panes())[0]).toMatchObject({
        foreground_command: command,
        foreground_cwd: cwd,
        pane_cwd: mux.home.path,
      }),
    );
  await mux.action("write-chars", "sh\rcd 'deep er'\r");
  await expectForeground(["sh"], deep);
  await mux.action("write-chars", "sh -c 'cd /; cat -u; :'\r");
  await expectForeground(["cat", "-u"], "/");
  expect((await mux.panes())[0].pane_command).toBe("sh -c cd /; cat -u; :");
  await mux.action("write-chars", "\x04");
  await expectForeground(["sh"], deep);
  const withHelper = "sleep 60 </dev/null >/dev/null & echo up-$?; read line";
  await mux.action("write-chars", `sh -c '${withHelper}'\r`);
  await expectPaneText(mux, "0", "up-0");
  await expectForeground(["sh", "-c", withHelper], deep);
});

test.if(needs("bash") && process.platform === "linux")(
  "a shell at its prompt is in the foreground, whatever helper it has",
  async () => {
    await using mux = await startHeadless();
    await mux.action("write-chars", "bash --norc\rexec 2> >(cat); cd /usr; echo moved-$?\r");
    await expectPaneText(mux, "0", "moved-0");
    expect((await mux.panes())[0]).toMatchObject({ foreground_command: ["bash", "--norc"], foreground_cwd: "/usr" });
  },
);

test("submissions do not interleave, and one for a program that has ended exits 5", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--", "sh", "-c", "stty -echo; echo ready; head -n 10");
  await expectPaneText(mux, "1", "ready");
  const words = Array.from({ length: 9 }, (_, index) => `word${index}`);
  await Promise.all(words.map((word) => mux.action("write-chars", "--submit", "--submit-delay", "20ms", word)));
  const piped = await mux.run(["action", "paste", "--stdin", "--submit", "--json"], { stdin: "--from stdin" });
  expect(JSON.parse(piped.stdout)).toEqual({ pane_id: "terminal_1", mark: expect.any(Number) });

  await eventually(async () => (await mux.panes())[1].exited);
  expect((await mux.action("dump-screen")).trim().split("\n").sort()).toEqual(["--from stdin", "ready", ...words]);
  expect((await mux.run(["action", "paste", "--submit", "late"])).status).toBe(5);
  await mux.action("new-pane", "--", "sh", "-c", "stty raw; echo ready; head -c 1");
  await expectPaneText(mux, "2", "ready");
  expect((await mux.run(["action", "paste", "--submit", "--submit-delay", "2s", "x"])).status).toBe(5);
});

/** CI runs the short form. The long one is `GIRIH_TEST_ROUNDS=20`. */
const ROUNDS = Number(process.env.GIRIH_TEST_ROUNDS ?? 2);
const SCRIPTS = 50;

test(
  `${SCRIPTS} scripts at once, ${ROUNDS} times over, lose nothing and never move the user's view`,
  async () => {
    await using mux = await startSession();
    install(mux.home);
    mux.type("echo mine-$?\r");
    await mux.waitFor("mine-0\n$");
    const [pane, drawnBefore] = [mux.lines().slice(1), mux.screen.output.length];
    const script = (who: number) => `
      for round in $(seq ${ROUNDS}); do
        tag=s${who}r$round
        tab=$(girih action new-tab --no-focus --unique --name $tag --purpose $tag --env TAG=$tag)
        girih action paste --pane-purpose $tag --if-tab-name $tag --submit -- "echo '<'$tag:\\$TAG'>'"
        girih wait --pane-purpose $tag --regex '<s.*>$' --timeout 120s | grep -o '<s.*>'
        girih action close-tab-by-id $tab --if-tab-name $tag
      done`;

    const results = await Promise.all(Array.from({ length: SCRIPTS }, (_, who) => runScript(mux.home, script(who))));

    for (const [who, result] of results.entries()) {
      const stdout = Array.from({ length: ROUNDS }, (_, round) => `<s${who}r${round + 1}:s${who}r${round + 1}>\n`).join(
        "",
      );
      expect(result).toEqual({ status: 0, stdout, stderr: "" });
    }
    expect(await mux.tabs()).toMatchObject([{ tab_id: 0, active: true }]);
    expect(mux.lines().slice(1)).toEqual(pane);
    // Had the view left, this text would have been drawn again on its return.
    expect(mux.screen.output.slice(drawnBefore)).not.toContain("mine-0");
  },
  ROUNDS * 120_000,
);
