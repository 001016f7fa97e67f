import { expect, test } from "bun:test";
import { createHome, eventually } from "../support/index.ts";

test("an orchestrator written for Zellij opens a tab, drives it and cleans up, with nobody attached", async () => {
  await using home = createHome();
  await home.run(["setup", "--link-zellij", "bin"]);
  const run = (...words: string[]) => home.run(words, { program: `${home.path}/bin/zellij` });
  const action = async (...words: string[]) => {
    const { status, stdout, stderr } = await run("--session", "fleet", "action", ...words);
    expect([status, stderr]).toEqual([0, ""]);
    return stdout;
  };
  expect((await run("--version")).stdout).toMatch(/^zellij [\d.]+\n$/);
  expect(await run("list-sessions")).toMatchObject({ status: 1, stderr: "No active zellij sessions found.\n" });
  await run("attach", "-b", "fleet");
  expect((await run("attach", "-b", "fleet")).status).toBe(1);
  expect((await run("list-sessions", "--short", "--no-formatting")).stdout).toBe("fleet\n");

  expect(await action("new-tab", "--cwd", home.mkdir("task"), "--name", "task")).toBe("1\n");
  expect(await action("new-tab", "--name", "task")).toBe("2\n");
  expect(JSON.parse(await action("list-panes", "--json"))[1]).toMatchObject({ id: 1, tab_id: 1, is_plugin: false });
  await action("go-to-tab-by-id", "0");
  await eventually(async () => expect(await action("dump-screen", "--pane-id", "1")).toContain("$"));
  for (const text of ["pwd; echo ", "--help"]) await action("paste", "--pane-id", "1", "--", text);
  await action("send-keys", "--pane-id", "1", "Enter");
  await eventually(async () => {
    const lines = (await action("dump-screen", "--pane-id", "1")).split("\n");
    expect(lines).toEqual(expect.arrayContaining([`${home.path}/task`, "--help"]));
  });

  await action("close-pane", "--pane-id", "1");
  expect(await action("query-tab-names")).toBe("Tab #1\ntask\n");
  expect((await run("delete-session", "fleet", "--force")).status).toBe(0);
});
