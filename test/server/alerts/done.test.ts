import { expect, test } from "bun:test";
import { crash, eventually, startHeadless, startSession } from "../../support/index.ts";
import { STAND_IN_FILES, standInPath } from "../../support/stand-in-agent.ts";
import { act, ELSEWHERE, FOCUS_IN, FOCUS_OUT, paneOf, report, startOther } from "./fleet.ts";

test("a turn that ends unseen is done, to scripts that read it, until the next turn", async () => {
  await using mux = await startHeadless();
  const { home } = mux;
  await report(home, "test", 0, "idle", "blocked", "idle");
  expect((await paneOf(home, "test", 0)).done).toBe(false);
  const { mark } = await paneOf(home, "test", 0);
  await report(home, "test", 0, "working", "blocked", "idle");
  await mux.action("dump-screen", "-p", "0");
  await mux.action("focus-pane-id", "0");
  expect(await paneOf(home, "test", 0)).toMatchObject({ state: "idle", done: true });
  expect(await mux.action("list-panes")).toMatch(/ DONE\n.* done$/m);
  expect(await mux.run(["wait", "-p", "0", "--done"])).toMatchObject({ status: 0, stdout: "done\n" });
  const later = `${(await paneOf(home, "test", 0)).mark}`;
  expect((await mux.run(["wait", "-p", "0", "--done", "--since", later, "--timeout", "0.05"])).status).toBe(124);

  await report(home, "test", 0, "working");
  expect((await paneOf(home, "test", 0)).done).toBe(false);
  expect(await mux.action("list-panes")).not.toContain("DONE");
  expect((await mux.run(["wait", "-p", "0", "--done", "--since", `${mark}`])).status).toBe(0);
  const events = home.open(["-s", "test", "events", "--since", `${mark}`], { columns: 300 });
  await events.waitFor(
    /"state":"idle","previous":"blocked","done":true.*"pane_done".*"done":true.*"pane_done".*"done":false/s,
  );
});

test("neither a command nor an agent that has only started is done, but its turn is", async () => {
  await using mux = await startHeadless({ files: STAND_IN_FILES });
  const { home } = mux;
  const reach = (state: string, source: string) =>
    eventually(async () => expect(await paneOf(home, "test", 0)).toMatchObject({ state, state_source: source }));
  await mux.action("write-chars", "-p", "0", "sh -c \"printf '\\033]9;4;1;5\\007'; read x\"\n");
  await reach("working", "progress");
  await mux.action("write-chars", "-p", "0", "\n");
  await reach("idle", "process");
  expect((await paneOf(home, "test", 0)).done).toBe(false);

  await mux.action("write-chars", "-p", "0", `${standInPath(home)}\n`);
  await reach("idle", "rule");
  expect((await paneOf(home, "test", 0)).done).toBe(false);
  await mux.action("paste", "-p", "0", "--submit", "HOLD");
  await reach("working", "rule");
  await mux.action("write", "-p", "0", "7");
  expect((await mux.run(["wait", "-p", "0", "--done"])).status).toBe(0);
});

test("only a person whose terminal has the focus looks at a pane, and a crash changes nothing", async () => {
  await using mux = await startSession({ columns: 120 });
  const { home } = mux;
  await report(home, "test", 0, "working", "idle");
  expect((await paneOf(home, "test", 0)).done).toBe(false);
  await mux.action("new-pane");
  await home.open(["watch", "test"], { columns: 120 }).waitFor("Pane #2");
  mux.type(`${FOCUS_OUT}echo $((6*7))\n`);
  await mux.waitFor("42");
  await report(home, "test", 1, "working", "idle");
  await mux.waitFor(/Tab #1 \[done\].*Pane #1 \[idle\].*Pane #2 \[done\]/s);

  await crash(mux);
  await eventually(async () => (await mux.action("list-clients")).includes("terminal_1"));
  expect((await paneOf(home, "test", 1)).done).toBe(true);
  mux.type(FOCUS_IN);
  await mux.waitForGone("[done]");
  expect(await paneOf(home, "test", 1)).toMatchObject({ state: "idle", done: false });
});

test("a pane stays done through an upgrade and a move, and the session manager lists it", async () => {
  await using mux = await startSession({ columns: 120, config: "notify_toast false" });
  const { home } = mux;
  await startOther(home, "from");
  await startOther(home, "to");
  await act(home, "from", "new-pane");
  await report(home, "from", 1, "working", "idle");
  expect((await home.run(["upgrade-session", "from"])).status).toBe(0);
  await act(home, "from", "move-pane-to-session", "to", "-p", "1");
  expect((await paneOf(home, "to", 1)).done).toBe(true);
  await mux.action("launch-or-focus-plugin", "--floating", "session-manager");
  await mux.waitFor(/to +done/);
});

test("Alt a goes round every session of every server, and a script stays in its own", async () => {
  await using mux = await startSession({ columns: 120, config: "notify_toast false" });
  const { home } = mux;
  await mux.action("rename-pane", "-p", "0", "here-blocked");
  await mux.action("new-tab");
  await mux.action("rename-pane", "-p", "1", "start");
  await startOther(home, "near");
  await startOther(home, "far", ELSEWHERE);
  for (const session of ["near", "far"]) {
    await act(home, session, "rename-pane", "-p", "0", `${session}-first`);
    await act(home, session, "new-tab");
    await act(home, session, "rename-pane", "-p", "1", `${session}-second`);
    // The second has the focus there, and must not count as seen on the way to the first.
    for (const pane of [0, 1]) await report(home, session, pane, "working", "idle");
  }
  await mux.action("focus-next-attention");
  expect(await mux.action("list-clients")).toContain("terminal_1");
  await report(home, "test", 0, "blocked");

  for (const title of ["near-first", "near-second", "far-first", "far-second", "here-blocked"]) {
    mux.press("Alt a");
    await mux.waitFor(title);
  }
  mux.press("Alt a");
  await mux.waitFor("No other pane needs you.");
});
