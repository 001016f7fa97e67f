import { describe, expect, test } from "bun:test";
import { type AttachedSession, crash, eventually, type Screen, type Session, startSession } from "../support/index.ts";

const ALWAYS = 'mobile_layout "always"';
const PHONE = { columns: 50, rows: 20 };
const DESKTOP = { columns: 120, rows: 40 };
const KEY_ROW = /Esc +Tab +Ctrl +Alt +← +↓ +↑ +→/;

function startDesktop(config = ""): Promise<AttachedSession> {
  return startSession({ ...DESKTOP, config: `${ALWAYS}\n${config}` });
}

function startPhone(config = "", size = PHONE): Promise<AttachedSession> {
  return startSession({ ...size, config: `${ALWAYS}\n${config}` });
}

async function attachPhone(session: Session): Promise<Screen> {
  const phone = await session.attach(PHONE);
  await phone.waitFor(KEY_ROW);
  return phone;
}

async function sizes(session: Session): Promise<string[]> {
  const terminals = (await session.panes()).filter((pane) => !pane.is_plugin);
  return terminals.map((pane) => `${pane.pane_content_columns}x${pane.pane_content_rows}`);
}

function expectSizes(session: Session, wanted: string[]): Promise<unknown> {
  return eventually(async () => expect(await sizes(session)).toEqual(wanted));
}

async function tap(screen: Screen, text: string): Promise<void> {
  await screen.waitFor(text);
  screen.click(screen.find(text));
}

async function choose(phone: Screen, entry: string): Promise<void> {
  await tap(phone, "≡");
  await tap(phone, entry);
}

describe("which terminals are mobile", () => {
  test.each(["", 'mobile_layout "never"'])("none is with the config %p", async (config) => {
    await using session = await startSession({ ...PHONE, config });
    await session.waitFor("Tab #1");
    expect(session.text()).not.toMatch(KEY_ROW);
  });

  test("either threshold is enough, and a resize decides again", async () => {
    await using session = await startDesktop();
    for (const [columns, rows] of [
      [60, 40],
      [120, 30],
    ] as const) {
      session.resize(columns, rows);
      await session.waitFor(KEY_ROW);
      session.resize(61, 31);
      await session.waitFor("Tab #1");
    }
  });

  test("few enough rows make a wide terminal small", async () => {
    await using session = await startDesktop(`mobile_threshold_rows ${DESKTOP.rows}`);
    await session.waitFor(KEY_ROW);
    session.resize(DESKTOP.columns, DESKTOP.rows + 1);
    await session.waitForGone(KEY_ROW);
  });

  test("a threshold of 0 matches any size", async () => {
    await using session = await startDesktop("mobile_threshold_cols 0");
    await session.waitFor(KEY_ROW);
  });

  test("the user's choice, by command or by key, outlasts a resize", async () => {
    await using session = await startSession({
      ...DESKTOP,
      config: 'girih { keybinds { shared { bind "Alt y" { ToggleMobileMode; }; }; }; }',
    });
    await session.action("toggle-mobile-mode");
    await session.waitFor(KEY_ROW);
    session.resize(130, 42);
    await expectSizes(session, ["130x40"]);
    await session.waitFor(KEY_ROW);
    session.press("Alt y");
    await session.waitFor("Tab #1");
  });
});

describe("beside a large client", () => {
  test("a phone sees one pane, and the other's screen and the panes' sizes stay as they were", async () => {
    await using session = await startDesktop();
    await session.action("new-pane", "--direction", "right", "--name", "second");
    await session.waitFor("second");
    await session.waitForPrompt();
    session.type("echo on-the-$((1))st\r");
    await session.waitFor("on-the-1st\n");
    await session.waitForPrompt();
    const [before, screenBefore, layout] = [await sizes(session), session.lines(), await session.action("dump-layout")];

    const phone = await attachPhone(session);
    await phone.waitFor(/^on-the-1st$/m);
    expect(phone.lines()[0]).toContain("second");
    expect(phone.text()).not.toMatch(/│|Tab #1/);
    expect(await sizes(session)).toEqual(before);
    expect(await session.action("dump-layout")).toBe(layout);
    expect(session.lines()).toEqual(screenBefore);
  });

  test("the view follows the cursor, and clicks and selections go through it", async () => {
    await using session = await startDesktop("copy_on_select true");
    const phone = await attachPhone(session);
    phone.type("seq 100\r");
    await phone.waitFor(/^100\n\S*[$#]/m);
    phone.type(`: ${"x".repeat(70)} far-right`);
    await phone.waitFor("far-right");
    const at = phone.find("far-right");
    phone.drag(at, { x: at.x + 8, y: at.y });
    await eventually(() => expect(phone.output).toContain(btoa("far-right")));
    phone.press("Enter");
    await phone.waitFor(/^100$/m);
  });

  test("the wheel goes through the rest of the screen and then the history", async () => {
    await using session = await startDesktop();
    const phone = await attachPhone(session);
    phone.type("seq -f 'line %g.' 60\r");
    await phone.waitFor("line 60.");
    for (let turn = 0; turn < 20; turn++) phone.wheel({ x: 5, y: 5 }, "up");
    await phone.waitFor("line 1.");
    for (let turn = 0; turn < 20; turn++) phone.wheel({ x: 5, y: 5 }, "down");
    await phone.waitFor("line 60.");
  });

  test("a search brings its match into view", async () => {
    await using session = await startDesktop();
    const phone = await attachPhone(session);
    phone.type("printf '%90s\\n' nee''dle; seq 30\r");
    await phone.waitFor(/^30$/m);
    phone.press("Ctrl s", "s");
    phone.type("needle\r");
    await phone.waitFor((screen) => screen.lines().slice(1).join().includes("needle"));
  });

  test("fitting is for the user to ask for, and ends when the phone leaves", async () => {
    await using session = await startDesktop();
    const phone = await attachPhone(session);
    await choose(phone, "Fit to my screen: off");
    await expectSizes(session, ["50x18"]);
    phone.type("stty size\r");
    for (const screen of [session, phone]) await screen.waitFor("18 50");
    await choose(phone, "Detach");
    await expectSizes(session, ["120x38"]);
  });

  test("the pane is fitted while the other client is in another tab", async () => {
    await using session = await startDesktop();
    await attachPhone(session);
    session.press("Ctrl t", "n");
    await expectSizes(session, ["50x18", "120x38"]);
    session.press("Ctrl t", "1");
    await expectSizes(session, ["120x38", "120x38"]);
  });

  test("going to a hidden floating pane, or opening a manager, shows neither to the other client", async () => {
    await using session = await startDesktop();
    await session.action("new-pane", "--floating", "--name", "afloat");
    await session.action("hide-floating-panes");
    const phone = await attachPhone(session);
    await choose(phone, "Panes");
    await tap(phone, "afloat");
    await phone.waitFor((screen) => screen.lines()[0]!.includes("afloat"));
    phone.press("Ctrl o", "w");
    await phone.waitFor(/Session/);
    expect((await session.tabs())[0]!.are_floating_panes_visible).toBe(false);
  });

  test("the key for floating panes takes only the phone there and back", async () => {
    await using session = await startDesktop();
    const phone = await attachPhone(session);
    for (const title of ["Pane #2", "Pane #1", "Pane #2"]) {
      phone.press("Alt f");
      await phone.waitFor((screen) => screen.lines()[0]!.includes(title));
      expect((await session.tabs())[0]!.are_floating_panes_visible).toBe(false);
    }
    await session.action("toggle-floating-panes");
    await session.waitFor("Pane #2");
  });

  test("a phone keeps to its layer when it opens a pane, and when one in its pane's place closes", async () => {
    await using session = await startDesktop();
    await session.action("new-pane", "--floating", "--name", "afloat");
    const phone = await attachPhone(session);
    const expectTitle = (title: string) => phone.waitFor((screen) => screen.lines()[0]!.includes(title));
    phone.press("Alt f", "Alt n");
    await expectTitle("Pane #3");
    expect((await session.panes()).filter((pane) => pane.is_floating)).toHaveLength(1);
    await session.action("new-pane", "--in-place", "--name", "cover");
    await expectTitle("cover");
    await session.action("close-pane");
    await expectTitle("Pane #3");
  });

  test("a tab that a phone opens is as large as the one that it came from", async () => {
    await using session = await startDesktop();
    await choose(await attachPhone(session), "New tab");
    await expectSizes(session, ["120x38", "50x18"]);
    expect((await session.tabs())[1]).toMatchObject({ display_area_columns: 120, display_area_rows: 40 });
  });

  test("a second phone does not take the fitted pane from the first", async () => {
    await using session = await startPhone();
    const second = await session.attach({ columns: 30, rows: 12 });
    await second.waitFor(KEY_ROW);
    expect(await sizes(session)).toEqual(["50x18"]);
  });

  test("a watcher on a phone follows the focused pane", async () => {
    await using session = await startDesktop();
    const watcher = session.home.open(["watch", "test"], PHONE);
    session.type("seq 100\r");
    await watcher.waitFor(/^100$/m);
    expect(await sizes(session)).toEqual(["120x38"]);
  });
});

describe("alone", () => {
  test("only the pane in view is fitted, and the tab keeps its size through a crash and after", async () => {
    await using session = await startDesktop();
    await session.action("new-pane", "--direction", "right");
    const [before, layout] = [await sizes(session), await session.action("dump-layout")];
    const phone = await attachPhone(session);
    session.press("Ctrl o", "d");
    await expectSizes(session, [before[0]!, "50x18"]);
    expect(await session.action("dump-layout")).toBe(layout);

    await crash(session);
    await phone.waitFor("crashed");
    await expectSizes(session, [before[0]!, "50x18"]);
    phone.press("Ctrl o", "d");
    await expectSizes(session, before);
  });

  test("the user's choices survive a crash", async () => {
    await using session = await startSession(DESKTOP);
    await session.action("toggle-mobile-mode");
    await session.action("toggle-mobile-fit");
    await crash(session);
    await session.waitFor("crashed");
    await tap(session.screen, "≡");
    await session.waitFor("Fit to my screen: off");
  });

  test("the key row types, and its modifiers hold for one key", async () => {
    await using session = await startPhone();
    session.type("cat -v\r");
    await session.action("wait", "--pane-id", "0", "--state", "working");
    for (const label of ["Esc", "↑", "Alt"]) await tap(session.screen, label);
    session.type("xx");
    await tap(session.screen, "Ctrl");
    session.type("aa");
    await session.waitFor("^[^[[A^[xx^Aa");
  });

  test("a tapped modifier reaches the bindings", async () => {
    await using session = await startPhone();
    await tap(session.screen, "Ctrl");
    session.type("p");
    await tap(session.screen, "PANE");
    await session.waitFor("NORMAL");
  });

  test("the question before quitting is readable at 30x12, and a tap answers it", async () => {
    await using session = await startPhone("", { columns: 30, rows: 12 });
    session.type("sleep 1000\r");
    await session.action("wait", "--pane-id", "0", "--state", "working");
    session.press("Ctrl q");
    await tap(session.screen, "Esc cancel");
    await session.waitFor(KEY_ROW);
    session.press("Ctrl q");
    await tap(session.screen, "y quit");
    expect(await session.screen.exited).toBe(0);
  });

  test("panes that want the user are counted in the bar and listed first", async () => {
    await using session = await startPhone();
    await session.action("new-pane", "--name", "agent");
    await session.action("new-tab");
    await session.action("set-pane-state", "--pane-id", "1", "blocked");
    await tap(session.screen, "!1");
    await session.waitFor(/> agent +blocked +Tab #1/);
    session.press("Enter");
    await session.waitFor("[blocked] agent");
  });

  test("the menu works from the keyboard, however fast", async () => {
    await using session = await startPhone();
    session.type("\x1bm\x1b[C\x1b[Cnew\r");
    await eventually(async () => expect(await session.tabs()).toHaveLength(2));
    session.type("\x1bmleave\r");
    await session.waitFor("Tab #2");
    expect(session.text()).not.toMatch(KEY_ROW);
  });

  test("another session that is blocked comes first, and a tap goes there", async () => {
    await using session = await startPhone();
    await session.home.run(["attach", "-b", "calm"]);
    await session.home.run(["attach", "-b", "urgent"]);
    await session.home.run(["--session", "urgent", "action", "set-pane-state", "--pane-id", "0", "blocked"]);
    await tap(session.screen, "test");
    await session.waitFor(/> urgent +blocked/);
    await tap(session.screen, "urgent");
    await session.waitFor((screen) => screen.lines()[0]!.startsWith(" urgent"));
  });

  test("any window is large enough", async () => {
    await using session = await startPhone();
    session.press("Alt m");
    for (const side of [1, 2, 3, 6, 9]) {
      session.resize(side * 2, side);
      await session.action("toggle-mobile-menu", "panes");
      await session.action("toggle-mobile-menu", "main");
    }
    session.resize(PHONE.columns, PHONE.rows);
    await session.waitFor("Leave mobile mode");
    expect(session.screen.output).not.toContain("Internal error");
  });
});
