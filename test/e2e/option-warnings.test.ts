import { describe, expect, test } from "bun:test";
import { crash, createHome, type Screen, startHeadless, startSession } from "../support/index.ts";

const CONFIG = ".config/girih/config.kdl";
const WIDE = { columns: 200 };
const notApplied = (names: string) => `Not applied: ${names} (only read when a session starts).`;
const GREEN_THEME = `themes { mine { fg 1; bg 2; black 3; white 4; red 5; green "#010101"; yellow 6; blue 7; magenta 8; cyan 9; orange 10; }; }`;
/** The active tab's ribbon has the theme's green behind it. */
const hasGreenTheme = (screen: Screen) =>
  screen.text().includes("Tab #1") && screen.cell(screen.find("Tab #1").x, 0).background === "#010101";
/** The hints share their row with notices, so they show that there is none. */
const HINTS = "QUIT";

describe("a flag that names what does not exist", () => {
  const cases: [string[], string | RegExp][] = [
    [["--theme", "nrod"], 'There is no theme named "nrod", so the default is used. Did you mean "nord"?'],
    [["--theme-dark", "nord", "--theme-light", "daifox"], 'There is no theme named "daifox"'],
    [["--theme-dark", "nord"], "theme_dark is ignored unless both theme_dark and theme_light are set."],
    [["--layout-dir", "nowhere"], /There is no folder \/.*\/nowhere\./],
    [["--default-cwd", "nowhere"], /There is no folder \/.*\/nowhere\./],
    [["--default-layout", "compcat"], /There is no layout "compcat".*Did you mean "compact"\?/],
    [["--client-async-worker-tasks", "2"], "client_async_worker_tasks has no effect"],
  ];

  test.each(cases)("%p is told of at a start, in the background and on attaching", async (flags, warning) => {
    await using home = createHome();
    await home.open(["--layout", "default", "--session", "one", "options", ...flags], WIDE).waitFor(warning);
    await home.open(["attach", "one", "options", ...flags], WIDE).waitFor(warning);
    const { status, stdout, stderr } = await home.run(["-l", "default", "attach", "-b", "two", "options", ...flags]);
    expect([status, stdout]).toEqual([0, ""]);
    expect(stderr).toMatch(warning);
  });

  test("a theme of the config file or the theme folder is found", async () => {
    for (const file of [CONFIG, ".config/girih/themes/mine.kdl"]) {
      await using mux = await startSession({ files: { [file]: GREEN_THEME }, args: ["options", "--theme", "mine"] });
      const other = mux.home.open(["attach", "test", "options", "--theme", "mine"], WIDE);
      for (const screen of [mux.screen, other]) await screen.waitFor(hasGreenTheme);
      expect(mux.text() + other.text()).not.toContain("no theme");
    }
  });

  test("a layout that a session needs to start stops the start", async () => {
    await using home = createHome();
    for (const words of [
      ["attach", "-b", "x", "options", "--default-layout", "compcat"],
      ["--layout", "compcat", "attach", "-b", "x"],
    ])
      expect(await home.run(words)).toMatchObject({ status: 1, stderr: expect.stringContaining('mean "compact"?') });
  });
});

describe("what only a start reads", () => {
  test("is named on attaching, while the other options are applied", async () => {
    await using mux = await startHeadless({ config: GREEN_THEME });
    const flags = ["--scroll-buffer-size", "5", "--theme", "mine", "--mirror-session", "true"];
    const screen = mux.home.open(
      ["--max-panes", "3", "-l", "compact", "attach", "-c", "test", "options", ...flags],
      WIDE,
    );
    await screen.waitFor(notApplied("--layout, --max-panes, --scroll-buffer-size, --mirror-session"));
    await screen.waitFor(hasGreenTheme);
  });

  test("is not named again when the client reconnects", async () => {
    await using mux = await startHeadless();
    const screen = mux.home.open(["--debug", "attach", "test"], WIDE);
    await screen.waitFor(notApplied("--debug"));
    await crash(mux);
    await screen.waitForGone("Not applied");
  });

  test("is not named if the session has that value, or a client can have its own", async () => {
    await using mux = await startHeadless({ config: "scroll_buffer_size 5" });
    const flags = ["--scroll-buffer-size", "5", "--mouse-mode", "false", "--attach-to-session", "true"];
    const screen = mux.home.open(["options", "--session-name", "test", ...flags], WIDE);
    await screen.waitFor(HINTS);
    expect(screen.output).not.toContain("?1006h");
  });

  test("is named on standard error by --if-missing, which still succeeds", async () => {
    await using mux = await startHeadless();
    const words = ["attach", "-b", "--if-missing", "test"];
    expect(await mux.home.run(words)).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(await mux.home.run([...words, "--size", "80x24", "options", "--theme", "nord"])).toEqual({
      status: 0,
      stdout: "",
      stderr: `${notApplied("--size, --theme")}\n`,
    });
  });

  test("is named to a watcher outside the session, where it does not stay in the way", async () => {
    await using mux = await startHeadless();
    const screen = mux.home.open(["--debug", "watch", "test"], WIDE);
    await screen.waitForPrompt();
    screen.press("Ctrl c");
    expect(await screen.exited).toBe(0);
    await screen.waitFor(notApplied("--debug"));
  });

  test("is named when the file changes it", async () => {
    await using mux = await startSession({ ...WIDE, config: "mirror_session true" });
    mux.home.write(CONFIG, "mirror_session true\nscroll_buffer_size 5\nmouse_mode false\nvisual_bell false");
    await mux.waitFor(notApplied("scroll_buffer_size, mouse_mode"));
  });
});

test("a layout that is given for a session that is resurrected is said not to be applied", async () => {
  await using mux = await startHeadless();
  await mux.action("save-session");
  await mux.home.run(["kill-session", "test"]);
  expect(await mux.home.run(["--layout", "compact", "attach", "-b", "test"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("The layout is not applied"),
  });
});

test("reconfigure tells the client of what has no effect", async () => {
  await using mux = await startSession(WIDE);
  await mux.action("reconfigure", 'theme "nrod"; scroll_buffer_size 5');
  await mux.waitFor(/no theme named "nrod".*Not applied: scroll_buffer_size /);
  await mux.action("reconfigure", 'theme "nord"');
  await mux.waitFor(HINTS);
});

test.each([
  ["changed", { [CONFIG]: "" }, CONFIG, `${GREEN_THEME}\ntheme "mine"`],
  ["made", {}, CONFIG, `${GREEN_THEME}\ntheme "mine"`],
  [
    "changed in the theme folder",
    { [CONFIG]: 'theme_dir "t"\ntheme "mine"', "t/a.kdl": "themes {}" },
    "t/a.kdl",
    GREEN_THEME,
  ],
])(
  "a file that is %s after the config is read and before it is watched is not missed",
  async (_, files, path, text) => {
    await using home = createHome();
    for (const [name, contents] of Object.entries(files)) home.write(name, contents);
    // A session downloads its layout between the two.
    await using site = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch() {
        home.write(path, text);
        return new Response('layout { pane size=1 borderless=true { plugin location="tab-bar"; }; pane; }');
      },
    });
    await home.open(["--layout", `${site.url}slow.kdl`]).waitFor(hasGreenTheme);
  },
);
