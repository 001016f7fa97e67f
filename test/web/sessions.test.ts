import { expect, test } from "bun:test";
import { type Admission, CLOSE_REASONS } from "../../src/protocol/web.ts";
import {
  crash,
  createHome,
  eventually,
  keeperPid,
  killOutright,
  SESSION_NAME,
  startHeadless,
} from "../support/index.ts";
import { Session } from "../support/session.ts";
import { startWeb, WebClient } from "../support/web.ts";

test("a name creates a shared session in the home, free of the place where the server was started", async () => {
  await using home = createHome();
  const env = {
    ZELLIJ: "0",
    ZELLIJ_SESSION_NAME: "outer",
    TMUX: "outer",
    KITTY_WINDOW_ID: "7",
    TERM: "dumb",
    MINE: "kept",
  };
  const web = await startWeb(home, {
    env: { ...env, PATH: `/x/links-abcdef/bin:${home.env.PATH}` },
    cwd: home.mkdir("elsewhere"),
  });
  const client = await web.connect("naïve one");
  await client.waitForPrompt();
  client.type('echo "[$ZELLIJ_SESSION_NAME|$TMUX$KITTY_WINDOW_ID|$MINE|$(echo $PATH | grep -c abcdef)]"; pwd\r');
  await client.waitFor("[naïve one||kept|0]");
  await client.waitFor(new RegExp(`${home.path}\\b(?!/)`));
  expect(client.admission).toMatchObject({
    is_read_only: false,
    session_name: "naïve one",
    config: { font: "monospace" },
  });
  await client.waitForControl("SetConfig");
});

test("a session started in a terminal is refused until it is shared, and unsharing sends the client away", async () => {
  await using session = await startHeadless();
  const web = await startWeb(session.home);
  const refused = await web.connect(SESSION_NAME);
  expect(await refused.waitForClose()).toMatchObject({ code: 4001, reason: expect.stringContaining("not shared") });
  expect(refused.output).toContain("not shared");

  await session.action("share-session");
  const client = await web.connect(SESSION_NAME);
  await client.waitForPrompt();
  await session.action("unshare-session");
  expect((await client.waitForClose()).code).toBe(4001);
});

test("detaching and quitting say so, and a name resurrects a session that has exited", async () => {
  await using home = createHome();
  const [web, session] = [await startWeb(home), new Session(home)];
  const first = await web.connect(SESSION_NAME);
  await first.waitForPrompt();
  await session.action("rename-tab", "remembered");
  first.press("Ctrl o", "d");
  expect(await first.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.detached });

  const second = await web.connect(SESSION_NAME);
  await second.waitForPrompt();
  await home.run(["kill-session", SESSION_NAME]);
  expect(await second.waitForClose()).toEqual({ code: 4001, reason: CLOSE_REASONS.quit });
  await (await web.connect(SESSION_NAME)).waitFor("remembered");
});

test.each([false, true])(
  "no name gives the welcome screen, unlisted and not left behind (no metadata: %p)",
  async (off) => {
    await using home = createHome();
    home.write(".config/girih/config.kdl", `disable_session_metadata ${off}`);
    const web = await startWeb(home);
    const cookie = await web.login();
    await (await web.connect("", { cookie })).waitFor("Welcome to girih");
    expect(await web.sessions(cookie)).toEqual([]);
    await home.run(["web", "--stop"]);
    await eventually(() => expect(home.processes()).toEqual([]));
  },
);

test("with welcome=false, no name gives an ordinary session, whose name a client is told", async () => {
  await using home = createHome();
  const web = await startWeb(home);
  const cookie = await web.login();
  const admission = (await (
    await web.fetch("/session?welcome=false", { method: "POST", headers: { cookie } })
  ).json()) as Admission;
  const id = `web_client_id=${admission.web_client_id}`;
  const client = new WebClient(admission, web.socket(`/ws/control?${id}`, { cookie }), 80, 24);
  await client.open(() => web.socket(`/ws/terminal?${id}`, { cookie }));
  await client.waitForPrompt();
  expect((await client.waitForControl("SwitchedSession")).new_session_name).toBe(admission.session_name);
  await client.waitForControl("QueryTerminalSize");
});

test("Zellij's own client, which opens the terminal socket first and types in binary, is served", async () => {
  await using home = createHome();
  const web = await startWeb(home);
  const cookie = await web.login();
  const headers = { cookie, "Content-Type": "application/json", "User-Agent": "http-terminal-client/1.0" };
  const answer = await web.fetch("/session?session=far%20away", { method: "POST", headers, body: "{}" });
  const admission = (await answer.json()) as Admission;
  const id = `web_client_id=${admission.web_client_id}`;
  const terminal = web.socket(`/ws/terminal/far%20away?${id}&rows=30&cols=100`, { cookie });
  await new Promise((resolve) => terminal.addEventListener("open", resolve));
  const client = new WebClient(admission, web.socket(`/ws/control?${id}`, { cookie }), 100, 30);
  await client.listen(terminal);
  await client.waitForControl("SetConfig");
  client.resize(90, 30);
  await client.waitForPrompt();
  client.type(Buffer.from("stty size\r"));
  await client.waitFor("28 90");
});

test("a client is followed to the session that it switches to", async () => {
  await using home = createHome();
  const client = await (await startWeb(home)).connect(SESSION_NAME);
  await client.waitForPrompt();
  await new Session(home).action("switch-session", "other");
  await client.waitForControl("SwitchedSession", (control) => control.new_session_name === "other");
  client.type("echo in-$ZELLIJ_SESSION_NAME\r");
  await client.waitFor("in-other");
});

test("a crash and an upgrade of the session's server are ridden out", async () => {
  await using home = createHome();
  const session = new Session(home);
  const client = await (await startWeb(home)).connect(SESSION_NAME);
  await client.waitForPrompt();
  client.type("kept=yes; echo set-$kept\r");
  await client.waitFor("set-yes");
  await keeperPid(session);
  await crash(session);
  client.type("echo crashed-$kept\r");
  await client.waitFor("crashed-yes");
  expect((await home.run(["upgrade-session", SESSION_NAME])).status).toBe(0);
  await eventually(async () => expect(await session.action("list-clients")).toContain("terminal_"));
  client.type("echo upgraded-$kept\r");
  await client.waitFor("upgraded-yes");
  expect(client.closure).toBeUndefined();
});

test("a session that dies with its keeper is not started again unasked", async () => {
  await using home = createHome();
  const client = await (await startWeb(home)).connect(SESSION_NAME);
  await client.waitForPrompt();
  await killOutright(new Session(home));
  expect(await client.waitForClose()).toMatchObject({ code: 4001, reason: expect.stringContaining("unexpectedly") });
});

test("a full token lists exited sessions and who wants the user; a read-only one, only what is shared", async () => {
  await using session = await startHeadless();
  const { home } = session;
  for (const name of ["private", "ended"]) await home.run(["attach", "-b", name]);
  await home.run(["kill-session", "ended"]);
  await session.action("share-session");
  await session.action("set-pane-state", "blocked", "--pane-id", "terminal_0");
  const web = await startWeb(home);
  expect(await web.sessions(await web.login())).toMatchObject([
    { name: "private", web_clients_allowed: false, tab_count: 1, pane_count: 1, blocked: 0, attention: 0 },
    { name: SESSION_NAME, web_clients_allowed: true, connected_clients: 0, blocked: 1 },
    { name: "ended", exited: true },
  ]);
  expect((await web.sessions(await web.login({ readOnly: true }))).map(({ name }) => name)).toEqual([SESSION_NAME]);
});

test("a phone's state carries the sessions that its token may know", async () => {
  await using session = await startHeadless({ config: 'web_sharing "on"' });
  await session.home.run(["attach", "-b", "private", "options", "--web-sharing", "off"]);
  const web = await startWeb(session.home);
  for (const [readOnly, names] of [
    [false, ["private", SESSION_NAME]],
    [true, [SESSION_NAME]],
  ] as const) {
    const client = await web.connect(SESSION_NAME, { readOnly });
    client.send({ type: "DescribeDevice", is_phone: true });
    // The sessions are listed as they answer.
    const { payload } = await client.waitForControl(
      "MobileState",
      (state) => state.payload.sessions.length >= names.length,
    );
    expect(payload.sessions.map(({ name }) => name)).toEqual([...names]);
  }
});
