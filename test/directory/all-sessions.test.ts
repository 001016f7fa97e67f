import { expect, test } from "bun:test";
import { crash, createHome, eventually, type Home, killOutright, startHeadless } from "../support/index.ts";
import { Reader } from "../support/reader.ts";
import { Session } from "../support/session.ts";

async function succeed(home: Home, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await home.run(args);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

/** The sessions "test" and "other". */
async function startTwo(): Promise<Session> {
  const home = createHome({ allowLoggedErrors: true });
  for (const name of ["test", "other"]) await succeed(home, "attach", "-b", name);
  return new Session(home);
}

test("list-panes lists the panes of every session, oldest first", async () => {
  await using mux = await startTwo();
  await succeed(mux.home, "-s", "other", "run", "--purpose", "build", "--", "cat");
  const list = (...flags: string[]) => succeed(mux.home, "action", "list-panes", "--all-sessions", ...flags);

  expect(JSON.parse(await list("--json"))).toMatchObject([
    { session: "test", id: 0 },
    { session: "other", id: 0 },
    { session: "other", id: 1, purpose: "build" },
  ]);
  expect(await list("--pane-purpose", "build")).toBe(
    "SESSION  PANE_ID  TYPE  TITLE\nother  terminal_1  terminal  cat\n",
  );
});

test("with no session there are no panes, and a wait times out", async () => {
  await using home = createHome();

  expect(JSON.parse(await succeed(home, "action", "list-panes", "--all-sessions", "-j"))).toEqual([]);
  expect(await home.run(["wait", "--all-sessions", "--exit", "--timeout", "50ms"])).toMatchObject({ status: 124 });
});

test.each([
  [["wait", "--all-sessions"], "Say what to wait for"],
  [["wait", "--all-sessions", "--exit", "--since", "3"], "--since cannot be used with --all-sessions."],
  [["events", "--all-sessions", "--if-uid", "x"], "--if-uid cannot be used with --all-sessions."],
  [["action", "list-tabs", "--all-sessions"], "--all-sessions"],
])("%j is refused", async (args, reason) => {
  await using home = createHome();

  expect(await home.run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});

test("events follows sessions that start, are renamed and end", async () => {
  await using mux = await startHeadless();
  await using events = new Reader(mux, "events", "--all-sessions");
  await events.sees({ event: "snapshot", session: "test" });

  await succeed(mux.home, "attach", "-b", "late");
  await events.sees({ event: "pane_opened", session: "late", pane_id: "terminal_0" });
  await succeed(mux.home, "-s", "late", "action", "rename-session", "later");
  await succeed(mux.home, "attach", "-b", "late");
  await succeed(mux.home, "-s", "later", "action", "rename-tab", "logs");
  await events.sees({ event: "tab_renamed", session: "later", name: "logs" });
  await succeed(mux.home, "kill-session", "later");
  await events.sees({ event: "session_ended", session: "later" });

  const snapshots = () => events.items.filter(({ event }) => event === "snapshot").map(({ session }) => session);
  await eventually(() => expect(snapshots()).toEqual(["test", "late", "late"]));
});

test("a session that is killed with its keeper is said to have ended", async () => {
  await using mux = await startHeadless();
  await using events = new Reader(mux, "events", "--all-sessions");
  await events.sees({ event: "snapshot" });

  await killOutright(mux);

  await events.sees({ event: "session_ended", session: "test" });
});

test.each([
  ["a crash", (mux: Session) => crash(mux)],
  ["an upgrade", (mux: Session) => succeed(mux.home, "upgrade-session", "--all")],
])("no event is lost or doubled by %s", async (_, replace) => {
  await using mux = await startTwo();
  await using events = new Reader(mux, "events", "--all-sessions", "--type", "tab_renamed");
  await using wait = new Reader(mux, "wait", "--all-sessions", "--state", "blocked");
  for (const session of ["test", "other"]) await events.sees({ event: "snapshot", session });
  const renameTabs = async (name: string) => {
    for (const session of ["test", "other"]) await succeed(mux.home, "-s", session, "action", "rename-tab", name);
  };

  await renameTabs("before");
  events.child.kill("SIGSTOP");
  await replace(mux);
  await renameTabs("between");
  events.child.kill("SIGCONT");
  await renameTabs("after");
  await succeed(mux.home, "-s", "other", "action", "set-pane-state", "blocked", "-p", "0");

  for (const session of ["test", "other"]) {
    await events.sees({ session, name: "after" });
    const names = events.items.filter((item) => item.session === session).map(({ name, event }) => name ?? event);
    expect(names).toEqual(["snapshot", "before", "between", "after"]);
  }
  expect(await wait.status).toBe(0);
  expect(wait.lines).toEqual(["other\tterminal_0\tblocked"]);
});

test("wait is met by a pane of a session that starts later, and outlasts panes that end", async () => {
  await using mux = await startHeadless();
  await using wait = new Reader(mux, "wait", "--all-sessions", "--pane-purpose", "job", "--text", "done-42", "--json");

  await succeed(mux.home, "run", "-c", "--purpose", "job", "--", "true");
  await succeed(mux.home, "run", "--", "echo", "done-42");
  await succeed(mux.home, "attach", "-b", "late");
  await succeed(mux.home, "-s", "late", "run", "-c", "--purpose", "job", "--", "echo", "done-42");

  expect(await wait.status).toBe(0);
  expect(wait.items).toMatchObject([{ session: "late", pane_id: "terminal_1", matched: "text" }]);
});

test("a wait with no time to spare still sees what is already true", async () => {
  await using mux = await startTwo();
  const wait = () => mux.home.run(["wait", "--all-sessions", "--state", "blocked", "--timeout", "0s"]);
  expect(await wait()).toMatchObject({ status: 124, stderr: "The wait timed out after 0 s.\n" });

  await succeed(mux.home, "-s", "other", "action", "set-pane-state", "blocked", "-p", "0");

  expect(await wait()).toMatchObject({ status: 0, stdout: "other\tterminal_0\tblocked\n" });
});

test("a session that does not answer is named, and joins when it does", async () => {
  await using mux = await startHeadless();
  const pid = await mux.serverPid();
  process.kill(pid, "SIGSTOP");
  await using events = new Reader(mux, "events", "--all-sessions");

  const [listed, waited] = await Promise.all([
    mux.home.run(["action", "list-panes", "--all-sessions"]),
    mux.home.run(["wait", "--all-sessions", "--exit", "--timeout", "1s"]),
    events.sees({ event: "session_silent", session: "test" }),
  ]).finally(() => process.kill(pid, "SIGCONT"));

  expect(listed).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining('"test" is not answering') });
  expect(waited).toMatchObject({
    status: 124,
    stderr: expect.stringContaining('1 s. Session "test" is not answering'),
  });
  await events.sees({ event: "snapshot", session: "test" });
});
