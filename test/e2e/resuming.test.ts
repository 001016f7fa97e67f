import { describe, expect, test } from "bun:test";
import { createConnection } from "node:net";
import { encodeMessage, FrameReader } from "../../src/protocol/frames.ts";
import { crash, createHome, EXECUTABLE, eventually, killOutright } from "../support/index.ts";
import { Reader, runScript, sendLine } from "../support/reader.ts";
import { Session } from "../support/session.ts";

async function upgrade(mux: Session): Promise<void> {
  expect(await mux.run(["upgrade-session"])).toMatchObject({ status: 0 });
}

/** With --debug the server logs each request, which shows when one has begun. */
async function start(): Promise<Session> {
  const home = createHome({ allowLoggedErrors: true });
  await home.run(["--debug", "attach", "-b", "test"]);
  return new Session(home);
}

async function begin(mux: Session, ...args: string[]): Promise<Reader> {
  const count = (): number => mux.home.log().split(`"${args.at(-1)}"]`).length;
  const before = count();
  const reader = new Reader(mux, ...args);
  await eventually(() => count() > before);
  // Its cursor has been sent by the time that a later request is answered.
  await mux.panes();
  return reader;
}

describe.each([
  ["a crash", (mux: Session) => crash(mux)],
  ["an upgrade", upgrade],
])("across %s", (_, replace) => {
  /** Replaces the server, and does something before the readers can come back. */
  async function inTheGap(mux: Session, readers: Reader[], act: () => Promise<unknown>): Promise<void> {
    for (const { child } of readers) child.kill("SIGSTOP");
    await replace(mux);
    await act();
    for (const { child } of readers) child.kill("SIGCONT");
  }

  test("waits go on, and are met by what happened while they were away", async () => {
    await using mux = await start();
    const pane = await runScript(mux, "read _; echo done-$((6*7)); read _; exit 7", "-c");
    await using text = await begin(mux, "wait", "-p", pane, "--text", "done-42");
    await using regex = await begin(mux, "wait", "-p", pane, "--regex", "^done-[0-9]+$");
    await using state = await begin(mux, "wait", "-p", pane, "--state", "blocked");
    await using exit = await begin(mux, "wait", "-p", pane, "--exit");
    await replace(mux);
    await inTheGap(mux, [text, regex, state, exit], async () => {
      await mux.action("set-pane-state", "blocked", "-p", pane);
      await mux.action("set-pane-state", "idle", "-p", pane);
      await sendLine(mux, pane, "\n");
      await mux.action("wait", "-p", pane, "--exit");
    });
    for (const [reader, line] of [
      [text, "done-42"],
      [regex, "done-42"],
      [state, "blocked"],
      [exit, "7"],
    ] as const)
      expect([await reader.status, reader.lines]).toEqual([0, [line]]);
  });

  test("a wait for several panes goes on for all of them", async () => {
    await using mux = await start();
    const [first, second] = [await runScript(mux, "read _"), await runScript(mux, "read _; exit 7", "-c")];
    await using reader = await begin(mux, "wait", "-p", first, second, "--exit");
    await replace(mux);
    await inTheGap(mux, [reader], async () => {
      await sendLine(mux, second, "\n");
      await mux.action("wait", "-p", second, "--exit");
    });
    expect([await reader.status, reader.lines]).toEqual([0, [`${second}\t7`]]);
  });

  test("a wait keeps its deadline and its silence, however often the server is replaced", async () => {
    await using mux = await start();
    const pane = await runScript(mux, "read _");
    await using timeout = await begin(mux, "wait", "-p", pane, "--exit", "--timeout", "2s");
    await using quiet = await begin(mux, "wait", "-p", pane, "--quiet", "3s");
    while (timeout.child.exitCode === null || quiet.child.exitCode === null) await replace(mux);
    expect([await timeout.status, await quiet.status]).toEqual([124, 0]);
  });

  test("attention from before a wait's mark does not meet it afterwards", async () => {
    await using mux = await start();
    const pane = await runScript(mux, "read _; printf '\\a'; read _", "--no-focus");
    await sendLine(mux, pane);
    const { mark } = JSON.parse(await mux.action("wait", "-p", pane, "--attention", "--json"));
    await replace(mux);
    const waited = await mux.run(["wait", "-p", pane, "--attention", "--since", `${mark}`, "--timeout", "10ms"]);
    expect(waited.status).toBe(124);
  });

  test("a stream of events has each once, and the log can be replayed", async () => {
    await using mux = await start();
    const screen = await mux.attach();
    await using events = new Reader(mux, "events");
    await events.sees({ event: "snapshot" });
    await mux.action("new-tab", "--name", "before");
    await inTheGap(mux, [events], () => mux.action("new-tab", "--name", "between"));
    await replace(mux);
    await mux.action("new-tab", "--name", "after");
    await screen.waitFor("after");
    await events.sees({ name: "after" });

    await using replay = new Reader(mux, "events", "--since", `${events.items[0]!.mark}`);
    await replay.sees({ name: "after" });
    await mux.home.run(["kill-session", "test"]);
    expect([await events.status, await replay.status]).toEqual([0, 0]);
    expect(events.items.slice(1)).toEqual(replay.items.slice(1));
    const told = events.items.filter(({ event }) => /snapshot|gap|client|tab_opened/.test(`${event}`));
    expect(told.map(({ event, name }) => name ?? event)).toEqual(["snapshot", "before", "between", "after"]);
  });

  test("a subscription starts once, and gets the last screen of a pane that closed while it was away", async () => {
    await using mux = await start();
    const pane = await runScript(mux, "stty -echo; echo one; read _; echo two; read _; echo three", "-c");
    await using updates = new Reader(mux, "subscribe", "-p", pane, "--format", "json");
    const shows = (text: string): Promise<boolean> => eventually(() => updates.lines.at(-1)?.includes(text) === true);
    await shows("one");
    await replace(mux);
    await sendLine(mux, pane);
    await shows("two");
    await inTheGap(mux, [updates], async () => {
      await sendLine(mux, pane);
      await mux.action("wait", "-p", pane, "--exit");
    });
    expect(await updates.status).toBe(0);
    expect(updates.items.filter(({ is_initial }) => is_initial)).toHaveLength(1);
    expect(updates.items.slice(-2)).toMatchObject([
      { viewport: expect.arrayContaining(["three"]) },
      { event: "pane_closed" },
    ]);
  });

  test("a blocking run starts once and gets its status, although its pane has closed", async () => {
    await using mux = await start();
    const script = `echo run >> ${mux.home.path}/runs; read _; exit 7`;
    await using run = await begin(mux, "run", "--purpose", "job", "-c", "--blocking", "--", "sh", "-c", script);
    await replace(mux);
    await inTheGap(mux, [run], async () => {
      await mux.action("write-chars", "--pane-purpose", "job", "\n");
      await mux.action("wait", "--pane-purpose", "job", "--exit");
      await replace(mux);
    });
    expect([await run.status, mux.home.read("runs")]).toEqual([7, "run\n"]);
  });

  test("text that is being submitted is sent once, and so is its Enter", async () => {
    await using mux = await start();
    const pane = await runScript(mux, `cat > ${mux.home.path}/typed`);
    await using paste = await begin(mux, "action", "paste", "-p", pane, "--submit", "--submit-delay", "2s", "hello");
    await replace(mux);
    expect(await paste.status).toBe(0);
    await sendLine(mux, pane, "end");
    await eventually(() => expect(mux.home.read("typed")).toBe("hello\nend\n"));
  });

  test("a pipe goes on reading its input", async () => {
    await using mux = await start();
    const pipe = Bun.spawn([EXECUTABLE, "-s", "test", "pipe", "--name", "log"], { env: mux.home.env, stdin: "pipe" });
    pipe.stdin.write("first\n");
    await eventually(() => mux.home.log().includes("first"));
    await replace(mux);
    pipe.stdin.write("second\n");
    await pipe.stdin.end();
    expect(await pipe.exited).toBe(0);
    await eventually(() => expect(mux.home.log().match(/first|second/g)).toEqual(["first", "second"]));
  });
});

test("waits see a line that a flood scrolls away right after a crash", async () => {
  await using mux = await start();
  const script = "until [ -e go ]; do sleep 0.01; done; echo needle; touch printed; seq 400000";
  const pane = await runScript(mux, `cd ${mux.home.path}; ${script}`);
  await using stack = new AsyncDisposableStack();
  const waits: Reader[] = [];
  while (waits.length < 12) waits.push(stack.use(await begin(mux, "wait", "-p", pane, "--text", "needle")));
  const pid = await mux.serverPid();
  process.kill(pid, "SIGSTOP");
  mux.home.write("go", "");
  await eventually(() => mux.home.read("printed") === "");
  process.kill(pid, "SIGKILL");
  expect(await Promise.all(waits.map(({ status }) => status))).toEqual(waits.map(() => 0));
});

test("a request that may have been carried out is never carried out again", async () => {
  await using mux = await start();
  const replies: object[] = [];
  const frames = new FrameReader(1e6, { message: (message) => replies.push(message) });
  const socket = createConnection(`${mux.home.env.ZELLIJ_SOCKET_DIR}/girih/test.sock`);
  socket.on("data", (bytes: Buffer) => frames.feed(bytes));
  const resumptions = [
    { resumes: { type: "request", action: { name: "new-tab" } } },
    { resumes: { type: "request", action: { name: "query-tab-names" } } },
    { resumes: { type: "request", action: { name: "events" } }, cursor: { session: 1, at: { mark: 1 } } },
    { resumes: null },
  ];
  for (const [id, each] of resumptions.entries()) socket.write(encodeMessage({ type: "request", id, ...each }));
  await eventually(() => replies.length === resumptions.length);
  socket.destroy();
  expect(replies).toMatchObject([
    { error: { code: "invalid" } },
    { result: ["Tab #1"] },
    { error: { code: "no_session" } },
    { error: { code: "invalid" } },
  ]);
});

test("a wait says so when its session is killed outright", async () => {
  await using mux = await start();
  await using wait = await begin(mux, "wait", "-p", "0", "--exit");
  await killOutright(mux);
  expect([await wait.status, await wait.child.stderr.text()]).toEqual([1, expect.stringContaining("ended before")]);
});
