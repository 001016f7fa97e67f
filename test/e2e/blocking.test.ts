import { expect, test } from "bun:test";
import { eventually, expectPaneText, startHeadless } from "../support/index.ts";

const ended = (status) => ({ status, stdout: "", stderr: "" });
const heldWith = (mux, status) => eventually(async () => expect((await mux.panes())[1]?.exit_status).toBe(status));

test("a blocking run exits as its command did, and prints nothing", async () => {
  await using mux = await startHeadless();
  for (const opener of [
    ["run", "-f"],
    ["action", "new-pane", "-f"],
    ["action", "new-tab"],
  ]) {
    const run = (...command) => mux.run([...opener, "--block-until-exit", "--", ...command]);
    expect(await run("true")).toEqual(ended(0));
    expect(await run("sh", "-c", "exit 7")).toEqual(ended(7));
    expect(await run("sh", "-c", "kill -TERM $$")).toEqual(ended(143));
    expect(await run("no-such-program")).toEqual(ended(127));
  }
  expect(await mux.run(["action", "new-pane", "-bc", "--", "sh", "-c", "exit 3"])).toEqual(ended(3));
  const { stdout } = await mux.run(["run", "--json", "--block-until-exit-failure", "--", "false"]);
  expect(JSON.parse(stdout)).toMatchObject({ pane_id: "terminal_14", exit_status: 1 });
  expect((await mux.run(["run", "--blocking", "--block-until-exit", "--", "true"])).status).toBe(2);
});

test("waiting for success outlasts the runs that fail", async () => {
  await using mux = await startHeadless();
  const waiting = mux.run(["run", "--block-until-exit-success", "--", "test", "-e", "fixed"]);
  await heldWith(mux, 1);
  mux.home.write("fixed", "");
  await mux.action("send-keys", "-p1", "Enter");
  expect(await waiting).toEqual(ended(0));
});

test("--blocking waits for the pane to close, and gives the last status", async () => {
  await using mux = await startHeadless();
  const waiting = mux.run(["run", "--blocking", "--", "sh", "-c", "exit 9"]);
  await heldWith(mux, 9);
  expect(await Promise.race([waiting, mux.action("list-tabs").then(() => "waiting")])).toBe("waiting");
  await mux.action("close-pane", "-p1");
  expect(await waiting).toEqual(ended(9));
});

test("a pane or a session that goes before the command has ended exits 5", async () => {
  await using mux = await startHeadless();
  for (const [id, closing] of [
    [1, ["action", "close-pane", "-p1"]],
    [2, ["kill-session", "test"]],
  ] as const) {
    const waiting = mux.run(["run", "--block-until-exit", "--", "sh", "-c", "echo started; read line"]);
    await eventually(async () => expect(await mux.panes()).toHaveLength(2));
    await expectPaneText(mux, `${id}`, "started");
    await mux.run(closing);
    expect(await waiting).toMatchObject({ status: 5, stdout: "" });
  }
});

test("a run that is closed does not get the success of the run before it", async () => {
  await using mux = await startHeadless();
  const script = "[ -e ran ] && echo again && exec cat; touch ran";
  const blocked = mux.run(["run", "--blocking", "--", "sh", "-c", script]);
  await eventually(() => mux.action("wait", "--pane-id", "1", "--exit"));
  await mux.action("send-keys", "--pane-id", "1", "Enter");
  await mux.action("wait", "--pane-id", "1", "--text", "again");
  await mux.action("close-pane", "--pane-id", "1");
  expect((await blocked).status).toBe(5);
});
