import { expect, test } from "bun:test";
import type { PaneInfo } from "../../src/protocol/info.ts";
import { type AttachedSession, crash, eventually, type Screen, startSession } from "../support/index.ts";
import { STAND_IN_FILES, standInLog, standInPath } from "../support/stand-in-agent.ts";
import { startWeb } from "../support/web.ts";

const QUESTION = "(y/n, Enter for yes)";
/** A turn may be too short to be seen, and is then not done. */
const ANSWERED = /(done|idle) now/;
const PLACED = `layout { pane split_direction="vertical" { pane; pane size=30 borderless=true { plugin location="sidebar"; }; }; }`;
/** A variable that is part of a server's name. */
const OTHER_SERVER = { TZ: "Asia/Tokyo" };

function start(options: Parameters<typeof startSession>[0] = {}): Promise<AttachedSession> {
  return startSession({ columns: 120, rows: 24, ...options, files: { ...STAND_IN_FILES, ...options.files } });
}

async function inOther(mux: AttachedSession, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await mux.home.run(["-s", "other", "action", ...args]);
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.trim();
}

/** Starts the session "other", with a stand-in that is given these words. Returns its pane. */
async function startOther(mux: AttachedSession, words: string[], env = {}): Promise<string> {
  await mux.home.run(["attach", "-b", "other"], { env });
  return inOther(mux, "new-pane", "--", standInPath(mux.home), ...words);
}

function answers(mux: AttachedSession): string[] {
  return standInLog(mux.home).flatMap(({ answer }) => answer ?? []);
}

async function shellColumns(mux: AttachedSession): Promise<unknown> {
  const panes = JSON.parse(await mux.action("list-panes", "--json"));
  return panes.find(({ is_plugin }: { is_plugin: boolean }) => !is_plugin).pane_columns;
}

function sidebarLines(screen: Screen): string[] {
  return screen.lines().map((line) => line.slice(0, 31).trimEnd());
}

test("Alt s opens it beside the panes, Esc goes back to work, and Alt s closes it", async () => {
  await using mux = await start();
  await mux.press("Alt s");
  await mux.waitFor("Esc back");
  expect(await shellColumns(mux)).toBe(88);
  expect(mux.screen.cursor.visible).toBe(false);
  await mux.type("zzz");
  await mux.press("Esc");
  await mux.waitFor("Alt s select");
  await mux.type("echo $((6*7))\r");
  await mux.waitFor("│42");
  await mux.press("Alt s", "Alt s");
  await mux.waitForGone("│42");
  expect(await shellColumns(mux)).toBe(120);
});

test("it lists what needs the user, and then each session with its tabs, branches and agents", async () => {
  await using mux = await start({ files: { "repo/.git/HEAD": "ref: refs/heads/fix-login\n" } });
  await mux.home.run(["attach", "-b", "other"]);
  const agent = ["--cwd", `${mux.home.path}/repo`, "--", standInPath(mux.home)];
  await inOther(mux, "new-pane", ...agent, "HOLD");
  await inOther(mux, "new-pane", ...agent, "ASK");
  await mux.press("Alt s");
  await eventually(() =>
    expect(sidebarLines(mux.screen).slice(0, 11)).toEqual([
      " Needs you ───────────────── 1",
      " ▲ standin other › Tab #1  now",
      "   May I run the command?",
      "",
      " test ────────────────────────",
      "▌ Tab #1",
      "",
      " other ─────────────── ▲ 1 ● 1",
      "  Tab #1             fix-login",
      "  ├ ● standin      working now",
      "  └ ▲ standin      blocked now",
    ]),
  );
});

for (const [where, env] of [
  ["the same server", {}],
  ["another server", OTHER_SERVER],
] as const) {
  test(`a dialog in ${where} is answered in place, and the sidebar follows the client there`, async () => {
    await using mux = await start();
    await startOther(mux, ["ASK"], env);
    const sessions = JSON.parse((await mux.home.run(["list-sessions", "--json"])).stdout);
    expect(sessions[0].server_pid !== sessions[1].server_pid).toBe(env === OTHER_SERVER);
    await mux.press("Alt s");
    await mux.waitFor("Tab answer here");
    await mux.waitFor(QUESTION);
    await mux.type("n");
    await mux.waitFor(ANSWERED);
    expect(answers(mux)).toEqual(["n"]);
    expect(mux.text()).not.toContain("Denied.");
    await mux.press("Enter");
    await mux.waitFor("Denied.");
    await mux.waitFor("Alt s select");
    await mux.waitForGone("Needs you");
  });
}

test("a key that is held down does not answer the dialog that comes next", async () => {
  await using mux = await start();
  await startOther(mux, ["--trust", "ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  await eventually(() => {
    mux.type("yy");
    expect(mux.text()).toMatch(/│ May I run the command\?.*This dialog is new. Nothing was sent./s);
  });
  expect(answers(mux)).toEqual(["y"]);
});

test("an answer is refused unless its token is that of the dialog on the screen", async () => {
  await using mux = await start();
  const pane = await startOther(mux, ["--trust", "ASK"]);
  const { uid } = JSON.parse(await inOther(mux, "list-panes", "--json")).at(-1);
  const follower = mux.home.open(["-s", "other", "action", "follow-dialog", "--uid", uid], { columns: 2000 });
  const tokenFor = async (question: string): Promise<string> => {
    await follower.waitFor(new RegExp(`${question}.*"token":".*"`));
    return JSON.parse(follower.lines().findLast((line) => line.includes(question))!).dialog.token;
  };
  const answer = (token: string) =>
    mux.home.run(["-s", "other", "action", "answer-dialog", "--uid", uid, "--token", token, "--key", "n"]);
  const first = await tokenFor("trust");
  await inOther(mux, "write-chars", "-p", pane, "y");
  const second = await tokenFor("May I");
  expect((await answer(first)).stderr).toContain("The dialog has changed. Nothing was sent.");
  const both = await Promise.all([answer(second), answer(second)]);
  expect(both.map(({ status }) => status).sort()).toEqual([0, 1]);
  expect(answers(mux)).toEqual(["y", "n"]);
});

test("the mouse shows a dialog, answers it, and goes to a tab", async () => {
  await using mux = await start();
  await startOther(mux, ["ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  mux.screen.click({ x: 100, y: 20 });
  await mux.waitForGone(QUESTION);
  mux.screen.click(mux.screen.find("blocked now"));
  await mux.waitFor(QUESTION);
  mux.screen.click(mux.screen.find("n choose"));
  await mux.waitFor(ANSWERED);
  expect(answers(mux)).toEqual(["n"]);
  mux.screen.click(mux.screen.find("  Tab #1   "));
  await mux.waitFor("Denied.");
});

test("it is each client's own, and outlives the server", async () => {
  await using mux = await start({ allowLoggedErrors: true });
  const second = await mux.attach({ columns: 120, rows: 24 });
  await startOther(mux, ["ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  expect(second.text()).not.toContain("Needs you");
  await crash(mux);
  // It keeps the keyboard, and does not pick a dialog for keys that may be on their way.
  await mux.waitFor((screen) => /Needs you.*Esc back/s.test(screen.text()) && !screen.text().includes(QUESTION));
  // The other session may not be listed yet.
  await eventually(() => {
    mux.press("Home");
    expect(mux.text()).toContain(QUESTION);
  });
  await mux.type("y");
  await eventually(() => expect(answers(mux)).toEqual(["y"]));
  expect(second.text()).not.toContain("Needs you");
});

test("in a narrow window it is a rail, which opens over the panes", async () => {
  await using mux = await start({ columns: 60 });
  await startOther(mux, ["ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  expect(await shellColumns(mux)).toBe(56);
  await mux.press("Esc");
  await eventually(() =>
    expect(
      mux
        .lines()
        .slice(0, 6)
        .map((line) => line.slice(0, 4)),
    ).toEqual([" ▲ │", "   │", " T │", "   │", " O │", " ▲ │"]),
  );
  await mux.press("Alt s");
  for (const columns of [30, 9, 3, 1, 120]) {
    await mux.resize(columns, Math.min(24, columns));
    await eventually(async () => expect(await shellColumns(mux)).toBe(columns === 120 ? 88 : columns));
  }
  await mux.waitFor(QUESTION);
});

test("a layout places it, and a watcher sees only its own session there", async () => {
  await using mux = await start({ args: ["--layout-string", PLACED] });
  await startOther(mux, ["ASK"]);
  await mux.waitFor("blocked now");
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  expect(await shellColumns(mux)).toBe(90);
  const watcher = mux.home.open(["watch", "test"], { columns: 120, rows: 24 });
  await watcher.waitFor("▌ Tab #1");
  expect(watcher.text()).not.toMatch(/other|standin|May I/);
  await mux.type("y");
  await eventually(() => expect(answers(mux)).toEqual(["y"]));
});

test("a floating pane is dragged by its title while the sidebar is open", async () => {
  await using mux = await start();
  await mux.press("Alt s", "Esc");
  await mux.action("new-pane", "--floating", "--name", "afloat");
  await mux.waitFor("afloat");
  const from = mux.screen.find("afloat");
  mux.screen.drag(from, { x: from.x + 3, y: from.y + 1 });
  await eventually(() => expect(mux.screen.find("afloat")).toEqual({ x: from.x + 3, y: from.y + 1 }));
});

test("text that a dialog ignores stays on the card, so that Enter confirms nothing", async () => {
  await using mux = await start();
  await startOther(mux, ["ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  await mux.type("\tyou must stop\r");
  await mux.waitFor("The dialog takes no text here.");
  await mux.waitFor("> you must stop");
  await mux.press("Enter");
  await mux.waitForGone("takes no text");
  await mux.waitFor("takes no text");
  expect(answers(mux)).toEqual([]);
});

test("the rest of an answer whose dialog has gone answers no other", async () => {
  await using mux = await start();
  const first = await startOther(mux, ["ASK"]);
  await mux.press("Alt s");
  await mux.waitFor(QUESTION);
  await mux.type("\tuse");
  await mux.waitFor("> use");
  await inOther(mux, "new-pane", "--", standInPath(mux.home), "--trust");
  await mux.waitFor("Do you trust");
  await inOther(mux, "write-chars", "-p", first, "n");
  await mux.waitFor("The dialog has gone.");
  await mux.type(" yarn");
  await mux.press("Esc");
  await mux.waitForGone("The dialog has gone.");
  expect(answers(mux)).toEqual(["n"]);
});

test("a web client sees and answers only the session that is shared", async () => {
  await using mux = await start();
  await startOther(mux, ["ASK"]);
  await mux.action("share-session");
  await mux.action("new-tab", "--", standInPath(mux.home), "--trust");
  const web = await startWeb(mux.home);
  const client = await web.connect("test", { columns: 120, rows: 24 });
  await mux.press("Alt s");
  await mux.waitFor("May I run");
  await eventually(() => expect(client.text()).toContain("Tab #1"));
  client.type("\x1bs");
  await eventually(() => expect(client.text()).toContain("y  n choose"));
  expect(client.text()).not.toMatch(/other|May I/);
  client.type("y");
  await eventually(() => expect(client.text()).toContain("idle now"));
  expect(answers(mux)).toEqual(["y"]);
  expect(mux.text()).toContain("May I run");
});

test("a floating one says that it cannot be, in a pane that can be closed", async () => {
  await using mux = await start();
  await mux.action("launch-plugin", "--floating", "sidebar");
  await mux.waitFor("cannot float");
  await mux.action("close-pane");
  await mux.waitForGone("cannot float");
  await mux.waitForPrompt();
});

test("in a tab template it stays beside new panes, and lists the other sessions at once in each tab", async () => {
  const sidebar = `pane size=30 borderless=true { plugin location="sidebar"; }`;
  const layout = `layout { default_tab_template { pane split_direction="vertical" { ${sidebar}; children; }; }; }`;
  await using mux = await start({ args: ["--layout-string", layout] });
  await startOther(mux, ["HOLD"]);
  await mux.waitFor("working now");
  await mux.action("new-tab", "--name", "second");
  await mux.waitFor("▌ second");
  expect(mux.text()).toContain("working now");
  await mux.action("new-pane");
  await mux.action("new-pane");
  const panes = JSON.parse(await mux.action("list-panes", "--all", "--json"));
  expect(panes.findLast(({ is_plugin }: PaneInfo) => is_plugin)).toMatchObject({
    pane_x: 0,
    pane_columns: 30,
    pane_rows: 24,
  });
  mux.screen.click(mux.screen.find("Tab #1"));
  await mux.waitFor("▌ Tab #1");
});
